package segment

import "github.com/lore/lore/search/internal/wire"

// A postingsBuilder records occurrences in input order and sorts them into posting lists at the end. Appending to thousands of lists
// directly would cause a cache miss for most occurrences.
type postingsBuilder struct {
	names       []string
	short       map[[shortNameBytes]byte]int32 // most names: a key without a pointer is much faster to look up
	long        map[string]int32
	occurrences []occurrence
}

const shortNameBytes = 16

type occurrence struct {
	name     int32
	field    field
	position int32
}

// A field is a document's number times two, plus one for its head.
type field int32

func bodyField(doc int) field { return field(2 * doc) }
func headField(doc int) field { return field(2*doc + 1) }

func (f field) doc() int { return int(f / 2) }

func newPostingsBuilder(expected int) *postingsBuilder {
	return &postingsBuilder{short: map[[shortNameBytes]byte]int32{}, long: map[string]int32{}, occurrences: make([]occurrence, 0, expected)}
}

func (c *postingsBuilder) add(name []byte, f field, position int) {
	c.occurrences = append(c.occurrences, occurrence{c.intern(name), f, int32(position)})
}

// intern returns the index of name in c.names, appending it if it is new.
func (c *postingsBuilder) intern(name []byte) (n int32) {
	var known bool
	if len(name) < shortNameBytes {
		key := [shortNameBytes]byte{byte(len(name))}
		copy(key[1:], name)
		if n, known = c.short[key]; !known {
			n = c.appendName(name)
			c.short[key] = n
		}
	} else if n, known = c.long[string(name)]; !known {
		n = c.appendName(name)
		c.long[c.names[n]] = n
	}
	return n
}

func (c *postingsBuilder) appendName(name []byte) int32 {
	c.names = append(c.names, string(name))
	return int32(len(c.names) - 1)
}

// rename maps every name through to, and merges names that become equal.
func (c *postingsBuilder) rename(to func(name string) string) {
	renamed := newPostingsBuilder(0)
	numbers := make([]int32, len(c.names))
	for n, name := range c.names {
		numbers[n] = renamed.intern([]byte(to(name)))
	}
	for i, o := range c.occurrences {
		c.occurrences[i].name = numbers[o.name]
	}
	c.names, c.short, c.long = renamed.names, renamed.short, renamed.long
}

// A encodedEntry is an encoded entry.
type encodedEntry struct {
	key                 string
	postings, positions []byte
}

// appendLists encodes an entry for each name.
func (c *postingsBuilder) appendLists(lists []encodedEntry, space Space) []encodedEntry {
	order, ends := c.sortByName()
	var postings, positions wire.Writer
	start := int32(0)
	for n, name := range c.names {
		postings, positions = postings[:0], positions[:0]
		c.encode(&postings, &positions, order[start:ends[n]])
		if !space.hasPositions() {
			positions = positions[:0]
		}
		both := append(append(make([]byte, 0, len(postings)+len(positions)), postings...), positions...)
		lists, start = append(lists, encodedEntry{space.key(name), both[:len(postings)], both[len(postings):]}), ends[n]
	}
	return lists
}

// sortByName is a counting sort: it returns the occurrences' indexes name by name, and where those of each name end.
func (c *postingsBuilder) sortByName() (order, ends []int32) {
	order, ends = make([]int32, len(c.occurrences)), make([]int32, len(c.names))
	for _, o := range c.occurrences {
		ends[o.name]++
	}
	var start int32
	for n, count := range ends {
		ends[n], start = start, start+count
	}
	for i, o := range c.occurrences {
		order[ends[o.name]] = int32(i)
		ends[o.name]++
	}
	return order, ends
}

func (c *postingsBuilder) encode(postings, positions *wire.Writer, order []int32) {
	lastDoc, lastPosition := 0, int32(0)
	for len(order) > 0 {
		doc, head, all := c.occurrences[order[0]].field.doc(), 0, 0
		for ; all < len(order); all++ {
			o := c.occurrences[order[all]]
			if o.field.doc() != doc {
				break
			}
			head += int(o.field - bodyField(doc))
			positions.Int(int(o.position - lastPosition))
			lastPosition = o.position
		}
		appendPosting(postings, doc-lastDoc, head, all-head)
		lastDoc, order = doc, order[all:]
	}
}

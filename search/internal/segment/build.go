package segment

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lore/lore/search/internal/analysis"
	"github.com/lore/lore/search/internal/blobs"
	"github.com/lore/lore/search/internal/wire"
)

// blockBytes is the size at which reading a block costs about as much as the query for it.
const blockBytes = 4 << 10

// A Builder collects documents for one segment.
type Builder struct {
	rows      []byte
	digests   []byte
	spans     wire.Writer
	position  int // the next unused position
	documents blockList[int]
	scratch   wire.Writer

	words, outlineWords, tags *postingsBuilder
}

// NewBuilder returns an empty Builder with capacity for about textBytes of text.
func NewBuilder(textBytes int) *Builder {
	const typicalWordBytes = 7
	return &Builder{words: newPostingsBuilder(textBytes / typicalWordBytes), outlineWords: newPostingsBuilder(0), tags: newPostingsBuilder(0)}
}

// Len returns the number of documents added, which is the number of the next.
func (b *Builder) Len() int { return len(b.rows) / rowBytes }

// Add analyses and stores a document.
func (b *Builder) Add(d *Document) {
	length, start := 0, b.position
	if d.Outline {
		analysis.Scan(d.Body, func(w analysis.Word) { b.outlineWords.add(w.Text, bodyField(b.Len()), 0) })
	} else {
		length = b.addFields(d)
	}
	b.spans.Int(b.position - start)
	b.scratch = b.scratch[:0]
	d.encode(&b.scratch)
	b.documents.reserve(b.Len(), len(b.scratch)).Bytes(b.scratch)
	b.rows = newRow(d, length).appendTo(b.rows)
	b.digests = ComputeDigest(d.Title, d.Body).AppendTo(b.digests)
}

// addFields indexes the fields of d, and returns the length of its body.
func (b *Builder) addFields(d *Document) int {
	head, body := headField(b.Len()), bodyField(b.Len())
	for _, tag := range d.Tags {
		b.tags.add([]byte(tag), body, 0)
	}
	b.addText(d.Title, head)
	for _, keyword := range d.Keywords {
		b.addText(keyword, head)
	}
	return b.addText(d.Body, body) + b.addText(d.Context, body)
}

// addText indexes text as field f, and returns its length. The gap after it keeps a phrase from spanning fields.
func (b *Builder) addText(text string, f field) int {
	length := analysis.Scan(text, func(w analysis.Word) { b.words.add(w.Text, f, b.position+w.Position) })
	b.position += length + 1
	return length
}

// A EncodedSegment is a finished segment that is not stored yet: its blobs, in order.
type EncodedSegment []wire.Writer

// Finish encodes the segment. The Builder must not be used afterwards.
func (b *Builder) Finish() EncodedSegment {
	dictionary := b.encodeDictionary()
	var head wire.Writer
	head.Bytes(b.rows)
	head.Int(b.position)
	head.Texts(dictionary.firstKeys)
	head.Int(len(b.documents.firstKeys))
	for _, first := range b.documents.firstKeys {
		head.Int(first)
	}
	return slices.Concat(EncodedSegment{head, b.digests, b.spans}, dictionary.blocks, b.documents.blocks)
}

// Store writes the segment under id.
func (d EncodedSegment) Store(w blobs.Writer, id ID) error {
	for n, data := range d {
		if err := w.Put(id.key(n), data); err != nil {
			return err
		}
	}
	return nil
}

func (b *Builder) encodeDictionary() blockList[string] {
	lists := slices.Grow(encodeVocabulary(b.words.names), len(b.words.names)+len(b.outlineWords.names)+len(b.tags.names))
	lists = b.words.appendLists(lists, Words)
	lists = b.outlineWords.appendLists(lists, OutlineWords)
	lists = b.tags.appendLists(lists, Tags)
	b.words.rename(getInitialKey)
	lists = b.words.appendLists(lists, Initials)
	b.words, b.outlineWords, b.tags = nil, nil, nil // so that they can be collected
	slices.SortFunc(lists, func(a, b encodedEntry) int { return strings.Compare(a.key, b.key) })
	var dictionary blockList[string]
	for _, l := range lists {
		w := dictionary.reserve(l.key, len(l.key)+len(l.postings)+len(l.positions))
		w.Text(l.key)
		w.Bytes(l.postings)
		w.Bytes(l.positions)
	}
	return dictionary
}

// getInitialKey returns the key of word in Initials. Non-ASCII words share the key "", which is never read.
func getInitialKey(word string) string {
	switch {
	case word[0] >= utf8.RuneSelf:
		return ""
	case len(word) == 1 || analysis.IsEnglishStopWord(word):
		return word[:1]
	}
	return word[:1] + ContentWordSuffix
}

func encodeVocabulary(words []string) (lists []encodedEntry) {
	var byInitial [256]wire.Writer
	for _, word := range words {
		if analysis.IsCorrectable(word) {
			byInitial[word[0]] = appendSpelling(byInitial[word[0]], word)
		}
	}
	for initial, spellings := range byInitial {
		if spellings != nil {
			lists = append(lists, encodedEntry{key: Vocabulary.key(string([]byte{byte(initial)})), postings: spellings})
		}
	}
	return lists
}

// A blockList packs records into blocks, and notes the first key of each.
type blockList[K any] struct {
	firstKeys []K
	blocks    EncodedSegment
}

// reserve returns the block to which a record of size bytes is appended. A large record gets its own block.
func (l *blockList[K]) reserve(key K, size int) *wire.Writer {
	const framing = 16
	if n := len(l.blocks); n == 0 || len(l.blocks[n-1])+size+framing > blockBytes {
		l.firstKeys = append(l.firstKeys, key)
		l.blocks = append(l.blocks, make(wire.Writer, 0, max(size+framing, blockBytes)))
	}
	return &l.blocks[len(l.blocks)-1]
}

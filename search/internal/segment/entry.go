package segment

import (
	"encoding/binary"
	"strings"

	"github.com/lore/lore/search/internal/analysis"
	"github.com/lore/lore/search/internal/spell"
	"github.com/lore/lore/search/internal/wire"
)

// A Space is a namespace of the dictionary.
type Space string

// The spaces. Only Words has stems.
const (
	Words        Space = "w"
	Initials     Space = "i" // one entry for all words with the same first letter, so that a first keystroke reads one list
	OutlineWords Space = "o"
	Tags         Space = "t"
	Vocabulary   Space = "v" // the words that a typo may be repaired to
)

// EndOfStem follows the stem in the names of Words: a scan for stem+EndOfStem finds just its forms.
const EndOfStem = "\x00"

// ContentWordSuffix follows the letter in the name of the Initials entry for longer words that are no function words.
// The entry of the letter alone has the other words.
const ContentWordSuffix = "+"

func (s Space) hasPositions() bool { return s == Words || s == Initials }

func (s Space) key(name string) string {
	if s != Words {
		return string(s) + name
	}
	stem := analysis.Stem(name)
	if stem == name {
		name = ""
	}
	return string(s) + stem + EndOfStem + name
}

func (s Space) split(name string) (stem, word string) {
	if s != Words {
		return name, name
	}
	if stem, word, _ = strings.Cut(name, EndOfStem); word == "" {
		return stem, stem
	}
	return stem, word
}

// An Entry is a word or a tag, and the documents of one segment that hold it.
type Entry struct {
	Stem, Word          string
	postings, positions string
	base, end           int
}

// A Posting is a document that holds an entry, and how often.
type Posting struct {
	Doc        int
	Head, Body int // in the title and keywords, and in the body
}

// Postings yields the entry's postings in ascending document order.
func (e *Entry) Postings(yield func(Posting) bool) {
	var batch [16]Posting
	for r := e.Reader(); r.More(); {
		for _, p := range r.Read(batch[:]) {
			if !yield(p) {
				return
			}
		}
	}
}

// A PostingReader decodes postings in batches, for loops that cannot afford a call for each.
type PostingReader struct {
	data     string
	doc, end uint64
}

// Reader starts at the entry's first posting.
func (e *Entry) Reader() PostingReader {
	return PostingReader{e.postings, uint64(e.base), uint64(e.end)}
}

// More reports whether any are left.
func (r *PostingReader) More() bool { return r.data != "" }

// Read decodes the next postings into batch, and returns the part of it that they fill.
func (r *PostingReader) Read(batch []Posting) []Posting {
	data, doc, i, n := r.data, r.doc, 0, 0
	for ; n < len(batch) && i < len(data); n++ {
		var code uint64
		code, i = wire.DecodeVarint(data, i)
		head, body := code>>bodyBits&(1<<headBits-1), code&(1<<bodyBits-1)
		if head+body == 0 {
			head, i = wire.DecodeVarint(data, i)
			body, i = wire.DecodeVarint(data, i)
		}
		if doc += code >> (headBits + bodyBits); doc >= r.end {
			i = len(data)
			break
		}
		batch[n] = Posting{int(doc), int(head), int(body)}
	}
	r.data, r.doc = data[i:], doc
	return batch[:n]
}

// Most counts fit in the low bits of a posting.
const headBits, bodyBits = 1, 3

func appendPosting(w *wire.Writer, gap, head, body int) {
	if head < 1<<headBits && body < 1<<bodyBits {
		w.Int((gap<<headBits|head)<<bodyBits | body)
		return
	}
	w.Int(gap << (headBits + bodyBits))
	w.Int(head)
	w.Int(body)
}

// VisitSpellings visits the words of a Vocabulary entry whose letter sets checker allows. Some may occur only in deleted documents.
func (e *Entry) VisitSpellings(checker *spell.Checker, visit func(word string)) {
	const header = 5
	for data := e.postings; len(data) > header; {
		letters := spell.LetterSet(binary.LittleEndian.Uint32([]byte(data[:4])))
		end := min(header+int(data[4]), len(data))
		if checker.Allows(letters) && end > header {
			visit(data[header:end])
		}
		data = data[end:]
	}
}

func appendSpelling(w wire.Writer, word string) wire.Writer {
	w = binary.LittleEndian.AppendUint32(w, uint32(spell.Letters(word)))
	return append(append(w, byte(len(word))), word...)
}

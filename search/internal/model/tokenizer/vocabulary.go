// Package tokenizer converts text to the token ids of a model.
//
// It returns the same ids as Hugging Face's tokenizers for lore's models, except that a special token such as "[SEP]" in the input
// is encoded as text. The Go ports of that library parse megabytes of JSON at startup, whereas a Vocabulary is used directly from
// a memory-mapped file.
package tokenizer

import (
	"cmp"
	"encoding/json"
	"slices"
	"sort"
	"strings"
)

// A Vocabulary is a list of subword pieces, sorted by text.
type Vocabulary struct {
	Text   []byte // of all pieces
	Pieces []Piece
}

// A Piece is one entry of a Vocabulary. It is serialised in its memory layout.
type Piece struct {
	Score      float64 // the logarithm of its probability; 0 for EncodeWordPiece
	ID         int32
	Start, End uint32 // in Vocabulary.Text
	_          uint32
}

type entry struct {
	text  string
	id    int32
	score float64
}

// UnmarshalJSON reads a Unigram entry: ["text", score].
func (e *entry) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&e.text, &e.score})
}

// Parse reads the vocabulary from data, the content of a tokenizer.json, and omits its special tokens.
func Parse(data []byte) (Vocabulary, error) {
	var file struct {
		Markers []struct{ ID int32 } `json:"added_tokens"`
		Model   struct {
			Type  string
			Vocab json.RawMessage
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return Vocabulary{}, err
	}
	entries, err := parseEntries(file.Model.Type, file.Model.Vocab)
	if err != nil {
		return Vocabulary{}, err
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.text, b.text) })
	var v Vocabulary
	for _, e := range entries {
		if !slices.Contains(file.Markers, struct{ ID int32 }{e.id}) {
			start := len(v.Text)
			v.Text = append(v.Text, e.text...)
			v.Pieces = append(v.Pieces, Piece{Score: e.score, ID: e.id, Start: uint32(start), End: uint32(len(v.Text))})
		}
	}
	return v, nil
}

func parseEntries(kind string, data []byte) (entries []entry, err error) {
	if kind == "Unigram" {
		err = json.Unmarshal(data, &entries)
		for i := range entries {
			entries[i].id = int32(i)
		}
		return entries, err
	}
	var ids map[string]int32
	err = json.Unmarshal(data, &ids)
	for text, id := range ids {
		entries = append(entries, entry{text: text, id: id})
	}
	return entries, err
}

// findPrefixPieces returns the pieces that text begins with, shortest first.
func (v Vocabulary) findPrefixPieces(text string) (found []Piece) {
	candidates := v.Pieces
	for offset := 0; offset < len(text) && len(candidates) > 0; offset++ {
		// Every candidate starts with text[:offset] and is longer, so they are sorted by their next byte.
		findLowerBound := func(b int) int {
			return sort.Search(len(candidates), func(i int) bool { return int(v.Text[int(candidates[i].Start)+offset]) >= b })
		}
		candidates = candidates[findLowerBound(int(text[offset])):findLowerBound(int(text[offset])+1)]
		if len(candidates) > 0 && candidates[0].length() == offset+1 {
			found, candidates = append(found, candidates[0]), candidates[1:]
		}
	}
	return found
}

func (p Piece) length() int { return int(p.End - p.Start) }

// maxTextBytes bounds the work on a huge text, of which a model reads only the start.
const maxTextBytes = 16 << 10

func truncateInput(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "\uFFFD")
}

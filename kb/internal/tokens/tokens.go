// Package tokens counts the language model tokens in a text.
//
// It uses the cl100k_base encoding, which is loaded on first use. Models with
// other encodings count differently.
package tokens

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

var encoding = sync.OnceValue(codec.NewCl100kBase)

// Load initialises the encoding, so that a caller can do so concurrently with other work.
func Load() { encoding() }

// maxRunLength limits the length of a run of space or non-space characters, because encoding time is quadratic in it. A longer run
// is counted in chunks, which adds at most one token per chunk.
const maxRunLength = 256

// Count returns the number of tokens in text. It is safe for concurrent use.
func Count(text string) int {
	total, start, runLength, inSpace := 0, 0, 0, false
	for i, r := range text {
		if space := unicode.IsSpace(r); space != inSpace {
			runLength, inSpace = 0, space
		}
		if runLength++; runLength > maxRunLength {
			total += countChunk(text[start:i])
			start, runLength = i, 1
		}
	}
	return total + countChunk(text[start:])
}

// A Counter caches token counts by line, for texts that are repeatedly assembled from the same lines.
type Counter map[string]int

// Count returns the same result as the function Count. It splits text before unindented lines, which no token spans.
func (c Counter) Count(text string) (total int) {
	start := 0
	for end := 1; end <= len(text); end++ {
		if end < len(text) && (text[end-1] != '\n' || text[end] <= ' ' || text[end] >= utf8.RuneSelf) {
			continue
		}
		lines := text[start:end]
		if c[lines] == 0 {
			c[lines] = Count(lines)
		}
		total, start = total+c[lines], end
	}
	return total
}

func countChunk(text string) int {
	if text == "" {
		return 0
	}
	n, err := encoding().Count(text)
	if err != nil {
		return len(text) // an upper bound, as a token has at least one byte
	}
	return n
}

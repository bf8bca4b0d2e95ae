// Package benchbase generates knowledge bases of any size for benchmarks. It is under testdata so that every package can
// import it without it becoming public API.
package benchbase

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Sizes are the entry counts to benchmark: a large base, and ten times that.
var Sizes = []int{10_000, 100_000}

// LastDay is the date of a base's newest entries.
var LastDay = time.Date(2026, time.April, 21, 0, 0, 0, 0, time.UTC)

const (
	vocabularySize = 30_000
	entriesPerDay  = 10
	maxDays        = 3650
)

// commonWords are the most frequent words of the vocabulary. The rest are generated from syllables.
const commonWords = `the to a of and in is for that it on with not we be as when this by from
	test file error request client build cache server config retry import token version release query
	index user service timeout lock schema queue batch deploy session migration handler worker`

var loadVocabulary = sync.OnceValue(func() []string {
	onsets, vowels := strings.Fields("b c d f g h j k l m n p r s t v w br cl st tr"), "aeiou"
	endings := []string{"", "", "", "n", "r", "t", "s", "ed", "ing"}
	random := rand.New(rand.NewPCG(1, 1))
	words, seen := strings.Fields(commonWords), map[string]bool{}
	for len(words) < vocabularySize {
		word := ""
		for range 2 + random.IntN(2) {
			word += onsets[random.IntN(len(onsets))] + string(vowels[random.IntN(len(vowels))])
		}
		if word += endings[random.IntN(len(endings))]; !seen[word] {
			words, seen[word] = append(words, word), true
		}
	}
	return words
})

// FirstContentWordRank is the rank of the most frequent word that is not a stop word.
const FirstContentWordRank = 20

// GetWord returns the word at rank, from 0. Word frequencies follow Zipf's law.
func GetWord(rank int) string { return loadVocabulary()[rank] }

// RunForEachSize calls run as a sub-benchmark with the project root of a new base, for each of Sizes.
func RunForEachSize(b *testing.B, run func(b *testing.B, root string)) {
	for _, size := range Sizes {
		b.Run(fmt.Sprint(size), func(b *testing.B) { run(b, New(b, size)) })
	}
}

// New generates a base of entryCount entries in a temporary directory, and returns its project root. The text is
// deterministic: entries of 50 to 70 words, ten or more a day over at most ten years, with their indexes.
func New(tb testing.TB, entryCount int) string {
	tb.Helper()
	root := tb.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "knowledge-base", "daily-log"), 0o755); err != nil {
		tb.Fatal(err)
	}
	files := &fileBuffer{dir: filepath.Join(root, "knowledge-base"), buffers: map[string]*bytes.Buffer{}}
	if err := generateBase(files, entryCount); err != nil {
		tb.Fatal(err)
	}
	return root
}

// fileBuffer buffers one month of files at a time, because on Linux a child's peak memory includes its parent's.
type fileBuffer struct {
	dir     string
	buffers map[string]*bytes.Buffer
	err     error
}

// getBuffer returns the buffer of the file name, and whether it created the buffer with title as its heading.
func (f *fileBuffer) getBuffer(name, title string) (text *bytes.Buffer, created bool) {
	if created = f.buffers[name] == nil; created {
		f.buffers[name] = bytes.NewBufferString("# " + title + "\n")
	}
	return f.buffers[name], created
}

func (f *fileBuffer) flush() {
	for name, text := range f.buffers {
		f.err = errors.Join(f.err, os.WriteFile(filepath.Join(f.dir, name), text.Bytes(), 0o644))
	}
	clear(f.buffers)
}

func generateBase(f *fileBuffer, entryCount int) error {
	random := rand.New(rand.NewPCG(uint64(entryCount), 0))
	w := textGenerator{random, rand.NewZipf(random, 1.01, 2, vocabularySize-1)}
	f.getBuffer("CONTEXT.md", "Context\n\n## Goal\n\nA base to measure with.")
	f.getBuffer("CONVENTIONS.md", "Conventions\n\n## Commits\n\nKeep them small.")
	var index []string
	dayCount := min(max(entryCount/entriesPerDay, 1), maxDays)
	minute := 0
	for n := range entryCount {
		day := LastDay.AddDate(0, 0, 1-dayCount+n*dayCount/entryCount)
		date, month := day.Format(time.DateOnly), day.Format("2006-01")
		if line := fmt.Sprintf("- [%s](%s.md)", month, month); len(index) == 0 || index[len(index)-1] != line {
			index = append(index, line)
			f.flush()
		}
		log, created := f.getBuffer("daily-log/"+date+".md", date)
		if minute += 17; created {
			minute = 8 * 60
		}
		topic, keywords := w.generateSentence(4, 7), w.generateKeywords()
		fmt.Fprintf(log, "\n## %02d:%02d | %s\n", minute/60%24, minute%60, topic)
		for _, label := range []string{"Background", "Conclusion", "Evidence", "Next steps"} {
			fmt.Fprintf(log, "- **%s**: %s.\n", label, w.generateSentence(11, 15))
		}
		fmt.Fprintf(log, "\nKeywords: %s\n", keywords)
		lines, _ := f.getBuffer("daily-log/"+month+".md", month+"\n")
		fmt.Fprintf(lines, "- %s | %s | %s\n", date, topic, keywords)
	}
	f.getBuffer("daily-log/INDEX.md", "Index\n\n"+strings.Join(index, "\n"))
	f.flush()
	return f.err
}

type textGenerator struct {
	random *rand.Rand
	ranks  *rand.Zipf
}

func (w textGenerator) generateSentence(minWords, maxWords int) string {
	words := make([]string, minWords+w.random.IntN(maxWords-minWords+1))
	for i := range words {
		words[i] = GetWord(int(w.ranks.Uint64()))
	}
	text := strings.Join(words, " ")
	return strings.ToUpper(text[:1]) + text[1:]
}

func (w textGenerator) generateKeywords() string {
	var words []string
	for len(words) < 3 {
		if rank := int(w.ranks.Uint64()); rank >= FirstContentWordRank && !slices.Contains(words, GetWord(rank)) {
			words = append(words, GetWord(rank))
		}
	}
	return strings.Join(words, " / ")
}

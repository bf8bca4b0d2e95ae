package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/model"
	"github.com/lore/lore/search/internal/rank"
	"github.com/lore/lore/search/internal/segment"
	"github.com/lore/lore/search/internal/vectors"
)

// fakeModels stands in for the models. To it, a text means its words, and "car" means "automobile".
type fakeModels struct {
	embedded []string
	broken   bool
}

func (m *fakeModels) vector(text string) []float32 {
	vector, squares := make([]float32, model.Dimensions), 0.0
	for word := range strings.FieldsSeq(strings.NewReplacer("car", "automobile", ".", "").Replace(strings.ToLower(text))) {
		for spread := range 32 {
			digest := segment.ComputeDigest(fmt.Sprint(spread), word)
			vector[digest>>8%model.Dimensions] += float32(digest>>4&1)*2 - 1
		}
	}
	for _, x := range vector {
		squares += float64(x * x)
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(squares))
	}
	return vector
}

func (m *fakeModels) Embed(_ context.Context, texts []string) (all [][]float32, err error) {
	if m.broken {
		return nil, errors.New("damaged")
	}
	m.embedded = append(m.embedded, texts...)
	for _, text := range texts {
		all = append(all, m.vector(text))
	}
	return all, nil
}

func (m *fakeModels) Rerank(_ context.Context, question string, passages []string) (logits []float32, err error) {
	for _, p := range passages {
		logit, vector := float32(-4), m.vector(p)
		for i, x := range m.vector(question) {
			logit += 10 * x * vector[i]
		}
		logits = append(logits, logit)
	}
	return logits, nil
}

func (m *fakeModels) InVocabulary(word string) bool { return !strings.HasSuffix(word, "ung") }

// notes is a Source with one document a file: a title, a line break and a body. A file's name is its date.
type notes map[string]string

func (n notes) open(t *testing.T, directory string) *Shard {
	x := OpenShard(filepath.Join(directory, "index"), ShardOptions{})
	t.Cleanup(func() { must(t, x.Close()) })
	var files []cache.File
	for path, text := range n {
		files = append(files, cache.File{Path: path, ModTime: int64(segment.ComputeDigest(text) >> 8)})
	}
	_, err := x.Sync(t.Context(), files, n.load, nil)
	must(t, err)
	return x
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func embedAll(t *testing.T, x *Shard, e EmbedOptions) []string {
	t.Helper()
	m := &fakeModels{}
	must(t, x.Embed(t.Context(), m, e))
	return m.embedded
}

func searchTitles(t *testing.T, x *Shard, models Inference, query string, limit int) (all []string) {
	t.Helper()
	result, err := Index{[]*Shard{x}, models}.Retrieve(t.Context(), rank.Query{Text: query, Limit: limit})
	must(t, err)
	for _, hit := range result.Hits {
		all = append(all, hit.Title)
	}
	return all
}

func newSampleNotes() notes {
	return notes{"2026-01-01": "Automobile\nautomobile parking", "2026-01-02": "Bicycle\nbicycle racks", "2026-01-03": "Ferry\nferry parking"}
}

func TestMeaningFindsWhatSharesNoWord(t *testing.T) {
	x := newSampleNotes().open(t, t.TempDir())
	embedAll(t, x, EmbedOptions{})
	for query, expected := range map[string][]string{
		"car": {"Automobile"}, "car parking": {"Automobile", "Ferry"}, "car since:2026-01-02": nil, `"car"`: nil, "volcano": nil,
	} {
		if got := searchTitles(t, x, &fakeModels{}, query, 0); !slices.Equal(got, expected) {
			t.Errorf("%s finds %q, expected %q", query, got, expected)
		}
	}
	if got := searchTitles(t, x, &fakeModels{broken: true}, "car parking", 0); !slices.Equal(got, searchTitles(t, x, nil, "car parking", 0)) {
		t.Errorf("a damaged model gives %q, which words do not", got)
	}
}

func TestWhatIsLeftToWords(t *testing.T) {
	for query, expected := range map[string]string{
		"why are imports keyed in:log": "why are imports keyed", "why does parse_config skip empty files": "why does parse_config skip empty files",
		"parse_config": "", "why parseConfig fails": "", `why "the key" expires`: "", "Zahlung Buchung Import": "",
		"warum ist die Zahlung doppelt": "", "为什么导入重复": "", "in:log": "",
	} {
		if got := rank.ExtractModelInput(query, (&fakeModels{}).InVocabulary); got != expected {
			t.Errorf("of %s the models read %q, expected %q", query, got, expected)
		}
	}
}

func TestOnlyNewPassagesAreEmbedded(t *testing.T) {
	directory, n := t.TempDir(), newSampleNotes()
	long := "Plan\n" + strings.Repeat("One thing. ", 50) + "\n\n" + strings.Repeat("Two things. ", 50)
	n["2026-01-04"] = long
	if got := embedAll(t, n.open(t, directory), EmbedOptions{}); len(got) != 5 {
		t.Fatalf("embedded %q at first", got)
	}
	n["2026-01-04"] = long + "Three."
	if got := embedAll(t, n.open(t, directory), EmbedOptions{}); len(got) != 1 || !strings.HasSuffix(got[0], "Three.") {
		t.Errorf("embedded %q after an edit", got)
	}
	n["2026-01-04"] = long
	if got := embedAll(t, n.open(t, directory), EmbedOptions{}); len(got) != 0 {
		t.Errorf("embedded %q after going back", got)
	}
}

func TestABoundedShareTakesTheNewestAndAddsUp(t *testing.T) {
	x := newSampleNotes().open(t, t.TempDir())
	for i, title := range []string{"Ferry", "Bicycle", "Automobile"} {
		got := embedAll(t, x, EmbedOptions{Bytes: 1})
		waiting, err := x.CountPending(t.Context())
		if len(got) != 1 || !strings.HasPrefix(got[0], title) || waiting != 2-i || err != nil {
			t.Errorf("share %d embedded %q and left %d waiting (%v)", i, got, waiting, err)
		}
	}
}

func TestPurgedOrDamagedVectorsAreMadeAgain(t *testing.T) {
	directory := t.TempDir()
	x, other := newSampleNotes().open(t, directory), newSampleNotes().open(t, directory)
	embedAll(t, x, EmbedOptions{})
	must(t, other.vectors.Purge(t.Context()))
	if got := embedAll(t, x, EmbedOptions{}); len(got) != 3 {
		t.Errorf("embedded %q after another process's purge", got)
	}
	must(t, errors.Join(x.vectors.Close(), other.vectors.Close(), os.WriteFile(filepath.Join(directory, "index.vectors"), []byte("noise"), 0o666)))
	if got := embedAll(t, newSampleNotes().open(t, directory), EmbedOptions{}); len(got) != 3 {
		t.Errorf("embedded %q after damage", got)
	}
}

func TestVectorsOfLongGoneTextAreDropped(t *testing.T) {
	directory := t.TempDir()
	x := newSampleNotes().open(t, directory)
	var old vectors.Batch
	old.AddPassage(1, (&fakeModels{}).vector("old"))
	for n := range segment.Digest(20_000) {
		old.AddDocument(n, []segment.Digest{1})
	}
	must(t, x.vectors.Add(t.Context(), old))
	embedAll(t, x, EmbedOptions{})
	table, release, err := x.vectors.Acquire(t.Context())
	must(t, err)
	if table.HasPassage(1) {
		t.Error("an unused vector is still there")
	}
	release()
	if got := searchTitles(t, x, &fakeModels{}, "car", 0); !slices.Equal(got, []string{"Automobile"}) {
		t.Errorf("car finds %q afterwards", got)
	}
}

func TestALimitOnlyCutsTheListByMeaningToo(t *testing.T) {
	n := notes{}
	for i := range 90 {
		n[fmt.Sprintf("20%02d-01-01", i)] = fmt.Sprintf("N%d\n%s %s", i, []string{"parking", "automobile", "ferry parking"}[i%3], strings.Repeat("lot ", i%7))
	}
	x := n.open(t, t.TempDir())
	embedAll(t, x, EmbedOptions{Bytes: 1200})
	all := searchTitles(t, x, &fakeModels{}, "car parking", 0)
	for _, limit := range []int{1, 10, 45, 61} {
		if got := searchTitles(t, x, &fakeModels{}, "car parking", limit); !slices.Equal(got, all[:limit]) {
			t.Errorf("the first %d are %q, but the whole list is %q", limit, got, all)
		}
	}
}

func (n notes) load(path string) ([]Document, uint64, error) {
	title, body, _ := strings.Cut(n[path], "\n")
	return []Document{{ID: title, Date: path, Title: title, Body: body}}, uint64(segment.ComputeDigest(n[path])), nil
}

func TestAQuestionRanksPassagesOfAllShardsEvenWithoutVectors(t *testing.T) {
	n := newSampleNotes()
	n["2026-01-04"] = "Plan\n" + strings.Repeat("One thing. ", 57) + "\n\nDecks flood at high tide."
	history := notes{"2025-01-01": "Paint\npaint the decks"}
	index := Index{[]*Shard{n.open(t, t.TempDir()), history.open(t, t.TempDir())}, &fakeModels{}}
	result, err := index.Retrieve(t.Context(), Query{Text: "why do decks flood", Method: Question, Explains: func(string) bool { return false }})
	must(t, err)
	if result.RerankedCount == 0 || !slices.ContainsFunc(result.Hits, func(h Hit) bool { return h.ID == "Paint" }) {
		t.Fatalf("got %+v", result)
	}
	if expected := (Passage{Text: "Decks flood at high tide.", FirstLine: 2, LastLine: 2}); result.Hits[0].Passage != expected {
		t.Errorf("got %+v", result.Hits)
	}
}

package search_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/search"
)

// The words share stems, beginnings and near spellings, so that a dead one would show in the answers.
var vocabulary = strings.Fields(`retry retries retrying retired import imports important cache caches cached catch
	token tokens taken parseConfig parse config configuration lock-file lock file the of 数据库 数据 idempotency`)

type author struct{ *rand.Rand }

func (a author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a author) words(most int) string {
	words := make([]string, a.IntN(most+1))
	for i := range words {
		words[i] = a.pick(vocabulary...)
	}
	return strings.Join(words, " ")
}

func (a author) line() string {
	return fmt.Sprintf("id%d | %s | %s | %s | %s %s", a.IntN(100),
		a.pick("", "2026-01-05 09:00", "2026-01-05 10:00", "2026-02-01", "2026-03-09 09:00"), a.words(2), a.words(5),
		a.pick("kind:a", "kind:b", "#cache"), a.pick("", "", "", "retired", "outline", "outline", "token=lock+file", "cache=import"))
}

func (a author) edit(f *fakeSource) {
	path := fmt.Sprint("file", a.IntN(20))
	switch a.IntN(6) {
	case 0:
		f.remove(path)
	case 1:
		f.write(path, f.texts[fmt.Sprint("file", a.IntN(20))])
	case 2, 3:
		f.write(path, a.line(), a.line())
	default:
		f.write(path, f.texts[path], a.line())
	}
}

func (a author) query() search.Query {
	text := a.words(3) + " " + a.pick("", "", `"lock file"`, "not:cache", "kind:a", "since:2026-02", "retri", "cahce", "tokn", "idmptncy", "imp")
	return search.Query{Text: text, Typing: a.IntN(2) == 0, Month: a.pick("", "", "2026-01"), Limit: a.IntN(8)}
}

// answers holds all that an index can say about one query.
type answers struct {
	Result      search.Result
	Similar     search.Result
	List        []search.Ref
	Days, Tags  []search.Count
	Documents   int
	Frequencies []int
}

func answer(t *testing.T, x *testIndex, q search.Query) (a answers) {
	ctx, all := t.Context(), search.Filter{}
	var errs [6]error
	a.Result, errs[0] = x.Retrieve(ctx, q)
	a.Similar, errs[1] = x.Retrieve(ctx, search.Query{Text: q.Text, Method: search.Lexical, Limit: q.Limit})
	a.List, errs[2] = x.List(ctx, all, 1, q.Limit)
	a.Days, errs[3] = x.Days(ctx, all)
	a.Tags, errs[4] = x.Tags(ctx, "")
	a.Documents, a.Frequencies, errs[5] = x.Frequencies(ctx, []string{"retri", "cach", "数据"})
	if err := errors.Join(errs[:]...); err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAnUpdatedCacheEqualsAFreshOne(t *testing.T) {
	for seed := range uint64(12) {
		a, f, path := author{rand.New(rand.NewPCG(seed, 0))}, newFakeSource(), cachePath(t)
		sharers := []*testIndex{f.open(t, path), f.open(t, path)}
		for step := range 50 {
			for range 1 + a.IntN(3) {
				a.edit(f)
			}
			updated, fresh := sharers[a.IntN(2)], f.open(t, "")
			f.sync(t, updated)
			for range 3 {
				q := a.query()
				if got, expected := answer(t, updated, q), answer(t, fresh, q); !reflect.DeepEqual(got, expected) {
					t.Fatalf("seed %d, step %d, %+v:\nupdated %+v\n  fresh %+v", seed, step, q, got, expected)
				}
			}
		}
	}
}

// Phrases and first letters have entries of their own, so they are checked against the text itself.
func TestTypedPhrasesFindWhatTheTextHas(t *testing.T) {
	a, f := author{rand.New(rand.NewPCG(1, 0))}, newFakeSource()
	sentence := func(most int) string {
		text := " "
		for range 1 + a.IntN(most) {
			text += a.pick("the", "to", "t", "test", "token", "a", "of", "cache", "über", "7") + " "
		}
		return text
	}
	x, fields := f.open(t, ""), map[string][2]string{}
	for range 40 { // each in a segment of its own at first, and some in place of another
		id, title, body := fmt.Sprint("id", a.IntN(25)), sentence(3), sentence(90)
		fields[id] = [2]string{title, body}
		f.write(id, id+" | | "+title+" | "+body)
		f.sync(t, x)
	}
	for range 200 {
		phrase := []rune(strings.TrimSpace(sentence(4)))
		typed := strings.TrimSpace(string(phrase[:len(phrase)-a.IntN(min(len(phrase), 4))]))
		var expected []string
		for id, texts := range fields {
			if strings.Contains(texts[0], " "+typed) || strings.Contains(texts[1], " "+typed) {
				expected = append(expected, id)
			}
		}
		got := strings.Fields(joinIDs(mustRetrieve(t, x, search.Query{Text: `"` + typed, Typing: true}).Hits))
		slices.Sort(got)
		slices.Sort(expected)
		if !slices.Equal(got, expected) {
			t.Fatalf("%q finds %v, expected %v", typed, got, expected)
		}
	}
}

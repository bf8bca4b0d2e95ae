package query

import (
	"reflect"
	"testing"
)

func TestParse(t *testing.T) {
	got := Parse(`-x "a b" not:"c d" KIND:Shim in:log kind:note since:2026-3 before:2027 before:2026-05-01 http://e since:then not: "f`)
	expected := Query{
		Clauses:  []Clause{{"-x", 0, false}, {"a b", 4, true}, {"http://e", 89, false}, {"since:then", 98, false}, {"f", 115, true}},
		Excluded: []string{"c d"},
		Tags:     [][]string{{"kind:shim", "kind:note"}, {"in:log"}},
		Since:    20260300,
		Before:   20260501,
	}
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("\n got %+v\nwant %+v", got, expected)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`a "b c" not:"d" kind:e since:2026-01 "`)
	f.Add("not:\"\xff before:99999-1-1-1 in:")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, c := range Parse(text).Clauses {
			if c.Start < end || text[c.Start:c.Start+len(c.Text)] != c.Text {
				t.Fatalf("%+v is out of place", c)
			}
			end = c.Start + len(c.Text)
		}
	})
}

func TestUnquoteKeepsOperators(t *testing.T) {
	unquoted, wordCount := Unquote(`why "lock file" not:"old one" stays "open`)
	if unquoted != `why lock file not:"old one" stays open` || wordCount != 2 {
		t.Errorf("got %q with %d words", unquoted, wordCount)
	}
}

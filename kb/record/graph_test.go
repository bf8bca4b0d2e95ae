package record

import (
	"fmt"
	"testing"
)

func TestGraph(t *testing.T) {
	const a, b, c = "aaaaaaaa", "bbbbbbbb", "cccccccc"
	idsByReference := map[string][]string{"1": {a}, "2": {b}, "3": {c}, "shared": {a, b}}
	for name, test := range map[string]struct {
		items    [3]Item
		expected string // for each item, the initials of what it replaces and of what replaces it
	}{
		"said by the newer": {[3]Item{1: {Supersedes: []string{"1"}}}, "[][b] [a][] [][] "},
		"said by the older": {[3]Item{0: {SupersededBy: []string{b}}}, "[][b] [a][] [][] "},
		"a shared number":   {[3]Item{2: {Supersedes: []string{"shared"}}}, "[][] [][] [][] "},
		"a proposal":        {[3]Item{1: {Supersedes: []string{a}, Status: StatusProposed}}, "[][] [a][] [][] "},
		"a static section":  {[3]Item{{Layer: Static}, {Supersedes: []string{a}}}, "[][] [a][] [][] "},
		"a circle": {
			[3]Item{{Supersedes: []string{"3"}}, {Supersedes: []string{"1"}}, {Supersedes: []string{"2"}}}, "[][] [][] [][] ",
		},
		"a chain into a circle": {
			[3]Item{1: {Supersedes: []string{"1", "3"}}, 2: {Supersedes: []string{"2"}}}, "[][b] [a][] [][] ",
		},
	} {
		var claims []Claim
		for i, id := range []string{a, b, c} {
			test.items[i].ID = id
			claims = append(claims, ListClaims(test.items[i])...)
		}
		graph, actual := NewGraph(idsByReference, claims), ""
		for _, it := range test.items {
			it = graph.ResolveRelations(it)
			actual += fmt.Sprintf("%.1s%.1s ", it.Supersedes, it.SupersededBy)
		}
		if actual != test.expected {
			t.Errorf("%s: actual %q, expected %q", name, actual, test.expected)
		}
	}
}

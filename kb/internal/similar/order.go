package similar

import "slices"

// An ordering relates two groups of terms: by time, by precedence, or as the arguments of a directed verb.
type ordering struct {
	kind          string
	ahead, behind []term
}

// maxOrderings bounds the orderings that are extracted from a long text.
const maxOrderings = 8

// findOrderings parses "A before B", "after A, B", "A overrides B" and "from A to B".
func findOrderings(terms []term) (found []ordering) {
	for len(terms) > 0 && len(found) < maxOrderings {
		end := findRole(terms, roleStop)
		if end < 0 {
			end = len(terms)
		}
		for i := 0; i < end && len(found) < maxOrderings; i++ {
			if o, ok := parseOrdering(terms[:end], i); ok {
				found = append(found, o)
			}
		}
		terms = terms[min(end+1, len(terms)):]
	}
	return found
}

var pivots = []role{roleBefore, roleThen, roleAfter, roleFormerly, roleOver, roleFrom}

func parseOrdering(sentence []term, index int) (o ordering, ok bool) {
	pivot, left, right := sentence[index], sentence[:index], sentence[index+1:]
	if pivot.text == "first" && len(right) > 0 && (right[0].role == roleAnd || right[0].role == rolePause) {
		pivot.role = roleThen
	}
	if pivot.verb&verbDirected == 0 && !slices.Contains(pivots, pivot.role) {
		return o, false
	}
	if index == 0 && (pivot.role == roleBefore || pivot.role == roleAfter) { // "Before B, A"
		if comma := findRole(right, rolePause); comma > 0 {
			left, right = right[comma:], right[:comma]
		}
	}
	left, right = findAdjacentClause(left, true), findAdjacentClause(right, false)
	switch {
	case pivot.role == roleBefore, pivot.role == roleThen:
		return ordering{"time", left, right}, true
	case pivot.role == roleAfter, pivot.role == roleFormerly:
		return ordering{"time", right, left}, true
	case pivot.role == roleOver:
		return ordering{"rank", left, right}, true
	case pivot.role == roleFrom:
		if to := slices.IndexFunc(right, func(t term) bool { return t.text == "to" || t.text == "into" || t.text == "到" }); to > 0 {
			return ordering{"way", right[:to], right[to:]}, true
		}
	case pivot.verb&verbDirected != 0:
		if len(right) > 0 && right[0].role == roleBy {
			left, right = right, left
		}
		return ordering{pivot.key, left, right}, true
	}
	return o, false
}

// findAdjacentClause returns the first clause of terms that has a content word, or the last such clause if fromEnd is set.
func findAdjacentClause(terms []term, fromEnd bool) []term {
	if len(terms) == 0 {
		return nil
	}
	edge, step := 0, 1
	if fromEnd {
		edge, step = len(terms)-1, -1
	}
	for edge+step >= 0 && edge+step < len(terms) && terms[edge].key == "" {
		edge += step
	}
	from, to := edge, edge
	for from > 0 && terms[from-1].clause == terms[edge].clause {
		from--
	}
	for to < len(terms) && terms[to].clause == terms[edge].clause {
		to++
	}
	return terms[from:to]
}

// hasOppositeOrder reports whether the statements order the same terms in opposite directions.
func (c *comparison) hasOppositeOrder() bool {
	if c.earlier.negations != c.later.negations { // "never B before A" agrees with "A before B"
		return false
	}
	for _, a := range c.earlier.orderings {
		for _, b := range c.later.orderings {
			if a.kind == b.kind && isReversed(a, b) {
				return true
			}
		}
	}
	return c.hasSwappedTerms()
}

func isReversed(a, b ordering) bool {
	first, second := a.mapPositions(), b.mapPositions()
	var forward, backward, kept int
	for key, position := range first {
		switch other := second[key]; {
		case position == 0 || other == 0:
		case position == other:
			kept++
		case position < 0:
			backward++
		default:
			forward++
		}
	}
	return forward > 0 && backward > 0 && forward+backward >= kept/2
}

// mapPositions maps each key to -1 if it is ahead, 1 if it is behind, and 0 if it is both.
func (o ordering) mapPositions() map[string]int {
	positions := map[string]int{}
	for _, t := range o.ahead {
		if t.isContent() {
			positions[t.key] = -1
		}
	}
	for _, t := range o.behind {
		if position, seen := positions[t.key]; t.isContent() && !seen {
			positions[t.key] = 1
		} else if position < 0 {
			positions[t.key] = 0
		}
	}
	return positions
}

// hasSwappedTerms reports whether the statements differ only by two swapped terms: "reads go to the replica, writes to the
// primary". Swapped list members do not count.
func (c *comparison) hasSwappedTerms() bool {
	a, b := c.earlier.terms, c.later.terms
	var differing []int
	for i := range min(len(a), len(b)) {
		if a[i].key != b[i].key || a[i].role != b[i].role {
			differing = append(differing, i)
		}
	}
	if len(differing) != 2 || a[differing[0]].key != b[differing[1]].key || a[differing[1]].key != b[differing[0]].key ||
		!a[differing[0]].isContent() || !a[differing[1]].isContent() {
		return false
	}
	return slices.ContainsFunc(a[differing[0]+1:differing[1]], func(t term) bool {
		return t.role.isPreposition() || t.key != "" && differing[1]-differing[0] > 2 || t.verb != 0
	})
}

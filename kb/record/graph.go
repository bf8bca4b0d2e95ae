package record

import "slices"

// A Claim is an item's statement that it supersedes another, or is superseded by it. Authors often record only one direction, and
// both items must reflect it.
type Claim struct {
	By       string // the id of the item that makes the claim
	Other    string // an id, or a reference such as a decision record's number or path
	Replaces bool   // By is the newer of the two
}

// ListClaims returns the supersession claims in the item's own file. A proposed, rejected or retracted item supersedes nothing.
func ListClaims(it Item) []Claim {
	var claims []Claim
	if CanSupersede(it) {
		for _, other := range it.Supersedes {
			claims = append(claims, Claim{By: it.ID, Other: other, Replaces: true})
		}
	}
	for _, other := range it.SupersededBy {
		claims = append(claims, Claim{By: it.ID, Other: other})
	}
	return claims
}

// CanSupersede reports whether the item's status allows it to supersede another.
func CanSupersede(it Item) bool {
	return it.Status != StatusRetracted && it.Status != StatusProposed && it.Status != StatusRejected
}

// A Graph records which items supersede which. It ignores ambiguous references and claims that form a cycle. The zero Graph is
// empty.
type Graph struct {
	idsByReference map[string][]string // maps a reference to the ids of the matching records
	successors     map[string][]string // maps an id to the ids that claim to supersede it
	predecessors   map[string][]string // maps an id to the ids that claim to be superseded by it
	cyclicClaims   map[Claim]bool      // claims in a cycle, with Other resolved to an id
}

// NewGraph builds the graph of claims. idsByReference maps each reference to the ids of the matching records.
func NewGraph(idsByReference map[string][]string, claims []Claim) Graph {
	g := Graph{
		idsByReference: idsByReference,
		successors:     map[string][]string{}, predecessors: map[string][]string{}, cyclicClaims: map[Claim]bool{},
	}
	for _, c := range claims {
		switch other := g.resolveReference(c.Other); {
		case other == "" || other == c.By:
		case c.Replaces:
			g.successors[other] = appendUnique(g.successors[other], c.By)
		default:
			g.predecessors[other] = appendUnique(g.predecessors[other], c.By)
		}
	}
	g.removeCycles()
	return g
}

// removeCycles removes each claim that is part of a cycle.
func (g Graph) removeCycles() {
	for old := range g.findIDsReachingCycles() {
		for _, successor := range g.successors[old] {
			if g.hasPath(successor, old) {
				g.cyclicClaims[Claim{By: successor, Other: old, Replaces: true}] = true
			}
		}
	}
	for c := range g.cyclicClaims {
		g.successors[c.Other] = slices.DeleteFunc(g.successors[c.Other], func(id string) bool { return id == c.By })
	}
}

// findIDsReachingCycles returns the ids from which a cycle is reachable, in time linear in the number of claims.
func (g Graph) findIDsReachingCycles() map[string]bool {
	seen, reachesCycle := map[string]bool{}, map[string]bool{}
	var visit func(id string) bool
	visit = func(id string) bool {
		if !seen[id] {
			seen[id], reachesCycle[id] = true, true // a path that returns to id is a cycle
			if !slices.ContainsFunc(g.successors[id], visit) {
				delete(reachesCycle, id)
			}
		}
		return reachesCycle[id]
	}
	for id := range g.successors {
		visit(id)
	}
	return reachesCycle
}

func (g Graph) hasPath(from, to string) bool {
	seen := map[string]bool{from: true}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g.successors[queue[0]] {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return seen[to]
}

// LookUpReference returns the ids of the records that match reference. An id matches itself, even if no item has it.
func (g Graph) LookUpReference(reference string) []string {
	if IsID(reference) {
		return []string{reference}
	}
	return g.idsByReference[reference]
}

// resolveReference returns the only id that matches reference, or "".
func (g Graph) resolveReference(reference string) string {
	if ids := g.LookUpReference(reference); len(ids) == 1 {
		return ids[0]
	}
	return ""
}

// IsCyclic reports whether the claim c was ignored because it is part of a cycle.
func (g Graph) IsCyclic(c Claim) bool {
	c.Other = g.resolveReference(c.Other)
	return g.cyclicClaims[c]
}

// ListSuccessors returns the ids of the items that claim to supersede the item. An entry can supersede one line of a static section,
// but never the section.
func (g Graph) ListSuccessors(it Item) []string {
	if it.Layer == Static {
		return nil
	}
	return g.successors[it.ID]
}

// ResolveRelations adds the claims of other files to the item, and resolves its references to ids.
func (g Graph) ResolveRelations(it Item) Item {
	replaced := slices.DeleteFunc(g.resolveReferences(it.Supersedes, it.ID), func(id string) bool {
		return g.cyclicClaims[Claim{By: it.ID, Other: id, Replaces: true}]
	})
	it.Supersedes = g.resolveReferences(append(replaced, g.predecessors[it.ID]...), it.ID)
	it.SupersededBy = g.resolveReferences(it.SupersededBy, it.ID)
	for _, id := range g.ListSuccessors(it) {
		it.SupersedeBy(id)
	}
	return it
}

// resolveReferences resolves references, and drops those that do not match exactly one item other than self.
func (g Graph) resolveReferences(references []string, self string) []string {
	var ids []string
	for _, reference := range references {
		if id := g.resolveReference(reference); id != self {
			ids = appendUnique(ids, id)
		}
	}
	return ids
}

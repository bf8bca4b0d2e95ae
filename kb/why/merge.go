package why

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

const (
	// Two passages say the same if they share sameTextOverlap of their terms, as a Dice coefficient.
	sameTextOverlap = 0.6
	// A passage with fewer terms than minMergedTerms says too little to be a copy of a different text.
	minMergedTerms = 4
)

// A Location is another place that states the same as a Claim.
type Location struct {
	ID       string       `json:"id"`
	Layer    record.Layer `json:"layer"`
	Location string       `json:"location"` // PATH:LINE, a URL, or a commit's id
}

// rankedClaims collects claims in order of rank, and merges those that say the same.
type rankedClaims struct {
	claims []Claim
	terms  [][]language.TermSet // of each claim
	seen   []string             // the ids of the items that were added
}

// add appends claim if there are fewer than limit, unless it is of an item that was added or repeats an earlier claim.
// An active item of the base takes the place of a read-only item that it repeats. Two items of the base stay apart.
func (r *rankedClaims) add(claim Claim, limit int) {
	if slices.Contains(r.seen, claim.ID) || isUnfilledSection(claim.Item) {
		return
	}
	r.seen = append(r.seen, claim.ID)
	terms := claim.listTermSets()
	for i, earlier := range r.claims {
		isSame := haveSimilarSet(terms, r.terms[i]) || claim.Text == earlier.Text
		switch {
		case !isSame || !claim.Traits.ReadOnly && !earlier.Traits.ReadOnly:
			continue
		case !claim.Traits.ReadOnly && claim.IsActive():
			claim.Also = append([]Location{earlier.getLocation()}, earlier.Also...)
			r.claims[i] = claim
		default:
			r.claims[i].Also = append(r.claims[i].Also, claim.getLocation())
		}
		return
	}
	if len(r.claims) < limit {
		r.claims, r.terms = append(r.claims, claim), append(r.terms, terms)
	}
}

// listTermSets returns the terms by which c is compared with other claims. A quote from the base can span
// several paragraphs, so each of those also counts alone.
func (c Claim) listTermSets() []language.TermSet {
	sets := []language.TermSet{language.ExtractTerms(cmp.Or(c.Quote, c.Title+"\n"+c.Conclusion+"\n"+c.Reason))}
	if !c.Traits.ReadOnly {
		for paragraph := range strings.SplitSeq(c.Quote, "\n\n") {
			sets = append(sets, language.ExtractTerms(paragraph))
		}
	}
	return sets
}

func haveSimilarSet(first, second []language.TermSet) bool {
	for _, a := range first {
		for _, b := range second {
			if shared := a.CountShared(b); shared >= minMergedTerms && 2*float64(shared) >= sameTextOverlap*float64(len(a)+len(b)) {
				return true
			}
		}
	}
	return false
}

func (c Claim) getLocation() Location {
	if c.Path == "" && c.URL == "" {
		return Location{c.ID, c.Layer, c.Traits.Label + " " + c.ID}
	}
	return Location{c.ID, c.Layer, c.FormatLocation()}
}

// isUnfilledSection reports whether item is a static section that holds only its template's prompt, which is a comment.
func isUnfilledSection(item record.Item) bool {
	return item.Layer == record.Static && item.MainText() != "" &&
		markdown.IsBlank(strings.Join(markdown.StripTemplatePrompts(item.MainText()), ""))
}

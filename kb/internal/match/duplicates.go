package match

import (
	"iter"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/parallel"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/kb/record"
)

const (
	// RepeatOverlap is the minimum term overlap of a statement and its repeat.
	RepeatOverlap = 0.6
	// ConflictOverlap is the minimum term overlap of a conflict, which may share only its subject.
	ConflictOverlap = 0.25
	// minTermCount prevents a conclusion such as "It works now" from matching across topics.
	minTermCount = 3
)

// CompareLexically classifies the relation of later to earlier lexically.
func CompareLexically(earlier, later string) similar.Verdict {
	return similar.Compare(similar.Parse(earlier), similar.Parse(later))
}

// A Summary holds the fields of an item that duplicate detection reads. It is small enough to keep for an entire log.
type Summary struct {
	ID, Title, Background, Gist string
	IsRejection                 bool
}

// Summarize returns the summary of item. It clones the id and the title, which would otherwise retain the entire file in memory.
func Summarize(item *record.Item) Summary {
	s := Summary{ID: strings.Clone(item.ID), Title: strings.Clone(item.Title), Background: item.Fields.Background,
		IsRejection: item.IsRejection()}
	if s.Gist = item.MainText(); s.Gist == item.Title {
		s.Gist = s.Title
	}
	return s
}

// GetClaim returns the first paragraph of the item's conclusion.
func (s *Summary) GetClaim() string {
	first, _, _ := strings.Cut(s.Gist, "\n\n")
	return plaintext.TruncateBytes(first, MaxComparedBytes)
}

// FindDuplicates yields the index of each item that repeats an earlier one, and the index of that one. It favours precision over
// recall.
func FindDuplicates(items []*Summary) iter.Seq2[int, int] {
	claims := make([]string, len(items))
	for i, item := range items {
		claims[i] = item.GetClaim()
	}
	neighbours := FindNeighbours(claims, RepeatOverlap)
	hasSameSubject, first := newSameSubjectPredicate(items, neighbours), make([]int, len(items))
	parallel.ForEach(len(items), func(i int) {
		first[i] = slices.IndexFunc(neighbours[i], func(j int) bool { return hasSameSubject(j, i) && hasSameConclusion(items[j], items[i]) })
	})
	return func(yield func(later, earlier int) bool) {
		for i, index := range first {
			if index >= 0 && !yield(i, neighbours[i][index]) {
				return
			}
		}
	}
}

// newSameSubjectPredicate returns a predicate that is false for two neighbours with the same conclusion but different subjects.
func newSameSubjectPredicate(items []*Summary, neighbours [][]int) func(earlier, later int) bool {
	titleTexts, causeTexts := make([]string, len(items)), make([]string, len(items))
	for i, neighbours := range neighbours {
		for _, j := range neighbours {
			titleTexts[i], causeTexts[i] = items[i].Title, items[i].Background
			titleTexts[j], causeTexts[j] = items[j].Title, items[j].Background
		}
	}
	titles, causes := buildTermSets(titleTexts), buildTermSets(causeTexts)
	return func(i, j int) bool {
		sameCause := len(causes[i]) == 0 || len(causes[j]) == 0 || causes[i].computeOverlap(causes[j]) >= RepeatOverlap
		return titles[i].computeOverlap(titles[j]) >= RepeatOverlap ||
			sameCause && len(language.ExtractTerms(plaintext.TruncateBytes(items[j].Gist, MaxComparedBytes))) >= minTermCount
	}
}

func hasSameConclusion(earlier, later *Summary) bool {
	if earlier.ID == later.ID || earlier.IsRejection != later.IsRejection {
		return false
	}
	a, b := earlier.Gist, later.Gist
	if a == b || len(a)+len(b) > MaxComparedBytes {
		return a == b
	}
	verdict := CompareLexically(a, b)
	return verdict.Exact && !verdict.DifferentSpecifics
}

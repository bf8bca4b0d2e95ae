// Package match detects duplicates for every operation. It finds the items that a new statement repeats, contradicts, revives or
// resembles.
package match

import (
	"cmp"
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/parallel"
	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/kb/record"
)

const (
	maxMatches = 5
	// strongOverlap is the overlap from which an item is related regardless of other matches.
	strongOverlap = 0.4
	// minSimilarity is the minimum similarity of a related item: one rare word shared by two short sentences.
	minSimilarity = 0.12
	// minRelativeScore drops a weak match that is below this fraction of the best score.
	minRelativeScore = 0.5
	// defaultIDF is used when there is no index to compute document frequencies from.
	defaultIDF = 0.6

	// The maximum bytes of earlier text that are embedded for one claim.
	findBudget, compareBudget = 3 << 10, 16 << 10
)

// A Match is an item that a new one repeats, contradicts, revives or resembles.
type Match struct {
	record.Item
	Relation record.Relation `json:"relation"`
	Strength float64         `json:"strength"` // from 0 to 1
	// Unsure marks a low-confidence repeat, conflict or rejection. It is displayed, but does not block a write.
	Unsure bool `json:"unsure"`
	// Statement is the part of the item that matched, and Claim that of the new one.
	Statement string `json:"statement"`
	Claim     string `json:"-"`
	// Why is the reason that a rejected proposal failed.
	Why string `json:"why,omitempty"`

	// The words that differ, in Statement and in Claim.
	StatementMarks, ClaimMarks []similar.Span `json:"-"`

	source assertion
	exact  bool // a repeat in which no number, name or negation differs
}

// IsBlocking reports whether m blocks a write that has no option to resolve duplicates.
func (m Match) IsBlocking() bool {
	return !m.Unsure && (m.Relation == record.RelationRepeat || m.Relation == record.RelationConflict)
}

// IsIdentical reports whether m repeats its item verbatim. Only such a match may be merged automatically.
func IsIdentical(m Match) bool { return m.exact && language.AreEquivalent(m.Statement, m.Claim) }

// A Scope selects the items that a claim is compared with, and the comparison method.
type Scope struct {
	catalog.Selection
	// Today holds today's entries as staged by a write. The latest are always compared, because the index lacks staged entries
	// and cannot retrieve a note that consists of stop words.
	Today   []record.Item
	Matcher *SemanticMatcher // runs the models, so it must be nil under the lock; nil compares lexically
	// Precomputed replaces the matcher under the lock.
	Precomputed Precomputed
}

func (s Scope) isToday(item record.Item) bool {
	return slices.ContainsFunc(s.Today, func(entry record.Item) bool { return entry.ID == item.ID })
}

// Find returns up to maxMatches items in scope that match c, blocking matches first.
func Find(ctx context.Context, cat *catalog.Snapshot, c Claim, scope Scope) ([]Match, error) {
	matches, err := c.compareCandidates(ctx, cat, scope)
	return scope.rankMatches(matches), err
}

// compareCandidates retrieves the candidates in scope, and returns one match for each.
func (c Claim) compareCandidates(ctx context.Context, cat *catalog.Snapshot, scope Scope) ([]Match, error) {
	var group errgroup.Group
	var getIDF func(term string) float64
	group.Go(func() (err error) {
		getIDF, err = loadIDF(ctx, cat, c.full.Text())
		return err
	})
	items, err := retrieveCandidates(ctx, cat, c, scope)
	if err = cmp.Or(group.Wait(), err); err != nil {
		return nil, err
	}
	c.getIDF = getIDF
	return c.compareItems(ctx, items, scope, findBudget), ctx.Err()
}

// A Verdict is the match of a statement with one of several earlier ones.
type Verdict struct {
	Index int // of the earlier statement
	Match
}

// Compare returns the earlier statements that later repeats, contradicts, revives or resembles, ordered as by [Find].
// A non-nil matcher embeds up to compareBudget bytes of earlier; the remaining statements are compared lexically.
func Compare(ctx context.Context, matcher *SemanticMatcher, earlier []string, later string) []Verdict {
	return rankVerdicts(compareTexts(ctx, Scope{Matcher: matcher}, earlier, later))
}

// compareTexts returns one match for each earlier text. The Line of a match is the index of its text.
func compareTexts(ctx context.Context, scope Scope, earlier []string, later string) []Match {
	c := NewNoteClaim("", record.Fields{Conclusion: later}, false)
	c.getIDF = func(string) float64 { return defaultIDF }
	items := make([]record.Item, len(earlier))
	for i, text := range earlier {
		items[i] = record.Item{Layer: record.Log, Line: i, Text: text, Fields: record.Fields{Conclusion: text}}
	}
	return c.compareItems(ctx, items, scope, compareBudget)
}

func rankVerdicts(matches []Match) []Verdict {
	var verdicts []Verdict
	for _, m := range (Scope{}).rankMatches(matches) {
		verdicts = append(verdicts, Verdict{m.Line, m})
	}
	return verdicts
}

// compareItems returns one match for each of items, which are in priority order. It embeds at most budget bytes.
func (c Claim) compareItems(ctx context.Context, items []record.Item, scope Scope, budget int) []Match {
	matches := make([]Match, len(items))
	parallel.ForEach(len(items), func(i int) {
		var found bool
		if matches[i], found = scope.Precomputed.getMatch(c, items[i]); !found {
			matches[i] = c.compareItem(items[i])
		}
	})
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(scope.getPriority(b), scope.getPriority(a)) })
	scope.Matcher.refineMatches(ctx, c, matches, budget)
	return matches
}

// rankMatches returns the best maxMatches of matches, blocking ones first.
func (s Scope) rankMatches(matches []Match) []Match {
	matches = dropWeakMatches(slices.DeleteFunc(matches, func(m Match) bool { return m.Relation == record.RelationNone }))
	slices.SortStableFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(s.getPriority(b), s.getPriority(a)), cmp.Compare(b.Strength, a.Strength))
	})
	matches = matches[:min(len(matches), maxMatches)]
	for i, m := range matches {
		matches[i].Strength, matches[i].source = math.Round(m.Strength*100)/100, assertion{}
	}
	return matches
}

// dropWeakMatches removes related matches that score far below the best match, or that accompany a blocking one.
func dropWeakMatches(matches []Match) []Match {
	var threshold float64
	for _, m := range matches {
		if threshold = max(threshold, minRelativeScore*m.Strength); m.IsBlocking() {
			threshold = strongOverlap
		}
	}
	return slices.DeleteFunc(matches, func(m Match) bool {
		return m.Relation == record.RelationRelated && m.Strength < min(threshold, strongOverlap)
	})
}

// getPriority returns the sort priority of m. An exact repeat precedes a conflict, because the base already contains that
// conflict.
func (s Scope) getPriority(m Match) int {
	switch {
	case IsIdentical(m) && s.isToday(m.Item):
		return 4
	case m.exact:
		return 3
	case m.IsBlocking():
		return 2
	case m.Relation == record.RelationRejected, m.Unsure:
		return 1
	}
	return 0
}

// compareItem returns the best match of c with any assertion of original.
func (c Claim) compareItem(original record.Item) Match {
	item := stripTemplateComments(original)
	if item.Status == record.StatusRetracted || item.Layer == record.Static && item.Fields.Prose == "" {
		return Match{Item: original}
	}
	all := c.extractAssertions(item)
	var best, revival Match
	for _, p := range all {
		for _, form := range c.forms {
			m := c.compareAssertion(p, form)
			if m.Relation == record.RelationRejected && m.Strength > revival.Strength {
				revival = m
			} else if m.Relation != record.RelationRejected && m.outranks(best) {
				best = m
			}
		}
	}
	// A revival also conflicts with the chosen option, but the rejection's reason is more informative.
	if revival.Relation != record.RelationNone && best.Relation != record.RelationRepeat {
		best = revival
	}
	if best.Relation == record.RelationNone {
		best = c.matchByTopic(item)
	}
	if best.exact && item.Layer == record.Log && similar.Compare(all[0].statement, c.full).DifferentSpecifics {
		best.exact = false
	}
	best.Item = original
	return c.downgradeMatch(best)
}

// downgradeMatch makes m merely related if its item is inactive, or is a log entry that a decision restates.
func (c Claim) downgradeMatch(m Match) Match {
	restatesLog := c.mayRepeatLog && m.Layer == record.Log && m.Relation == record.RelationRepeat
	if m.Relation != record.RelationNone && !m.IsActive() || restatesLog {
		m.Relation, m.Why, m.Unsure, m.exact = record.RelationRelated, "", false, false
	}
	return m
}

// matchByTopic returns item as related if it is topically similar to c, although none of its assertions matches.
func (c Claim) matchByTopic(item record.Item) Match {
	about := buildTopicAssertion(item)
	similarity := similar.ComputeSimilarity(about.statement, c.topic, c.getIDF)
	if similarity < minSimilarity || item.Layer == record.Static && similarity < 2*minSimilarity { // a static section covers many topics
		return Match{}
	}
	m := c.buildMatch(about, c.full)
	m.Relation, m.Strength, m.exact = record.RelationRelated, similarity, false
	return m
}

func (m Match) outranks(other Match) bool {
	switch {
	case m.Relation == record.RelationNone:
		return false
	case m.exact != other.exact:
		return m.exact
	case m.IsBlocking() != other.IsBlocking():
		return m.IsBlocking()
	}
	return other.Relation == record.RelationNone || m.Strength > other.Strength
}

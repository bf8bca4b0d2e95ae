package match

import (
	"cmp"
	"context"
	"slices"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// These limit the inference cost, which is proportional to the input length.
const (
	maxModelInputBytes  = 320 // bytes of one statement
	maxEmbeddedPerItem  = 12
	maxEntailedByRank   = 2 // items passed to the entailment model for their cosine
	maxEntailedBlocking = 2 // additional items passed to it because they block the write lexically
)

// Cosine thresholds.
const (
	unrelatedCosine     = 0.2  // below it, a few shared words are coincidental
	relatedCosine       = 0.25 // from it, the most similar items are shown
	maxShownByCosine    = 3
	shownCosineMargin   = 0.1 // maximum distance from the best cosine
	minEntailmentCosine = 0.3 // below it, the entailment model classifies most pairs as contradictions
	// The threshold for a revival is lenient if the claim is imperative or the item is the most similar, and strict otherwise.
	lenientRevivalCosine, strictRevivalCosine = 0.27, 0.42
)

// Probability thresholds for a repeat or a conflict. A false warning costs less than a false block.
const (
	warningProbability  = 0.2 // warns about the most similar item
	likelyProbability   = 0.5 // warns about any item, and confirms a lexical block
	blockingProbability = 0.7 // blocks the write
)

// A scoredAssertion is an assertion of a matched item, with its cosine to the claim.
type scoredAssertion struct {
	match *Match
	assertion
	cosine float64
}

// refineMatches updates the lexical matches, which are in priority order, using the models. It embeds at most budget bytes.
func (j *SemanticMatcher) refineMatches(ctx context.Context, c Claim, matches []Match, budget int) {
	if !j.supportsText(c.modelInput) {
		return
	}
	all := j.scoreAssertions(ctx, c, matches, budget)
	var nearest []scoredAssertion
	for _, r := range all {
		// For a lexically blocking match, confirm the assertion that caused it.
		if !slices.ContainsFunc(nearest, func(n scoredAssertion) bool { return n.match == r.match }) &&
			(!r.match.IsBlocking() || r.modelInput == r.match.source.modelInput) {
			nearest = append(nearest, r)
		}
	}
	var pairs []search.Pair
	var entailed []int
	for rank, r := range nearest {
		byRank, blocksLexically := rank < maxEntailedByRank, r.match.IsBlocking() && len(entailed) < maxEntailedByRank+maxEntailedBlocking
		if (byRank || blocksLexically) && r.cosine >= minEntailmentCosine && r.binding && !r.match.exact &&
			r.match.Relation != record.RelationRejected {
			pairs, entailed = append(pairs, buildBidirectionalPairs(r.modelInput, c.modelInput)...), append(entailed, rank)
		}
	}
	j.entailments.computeMissingOutputs(ctx, pairs, j.entail)
	for rank, r := range nearest {
		c.applyCosine(r, rank < maxShownByCosine && r.cosine >= nearest[0].cosine-shownCosineMargin)
		if slices.Contains(entailed, rank) {
			j.applyEntailment(c, r, rank)
		}
	}
	j.findRevival(c, all)
}

// scoreAssertions embeds c and the assertions of the matched items, and returns the assertions by descending cosine.
func (j *SemanticMatcher) scoreAssertions(ctx context.Context, c Claim, matches []Match, budget int) []scoredAssertion {
	var all []scoredAssertion
	texts := []string{c.modelInput}
	for i := 0; i < len(matches) && budget > 0; i++ {
		for _, p := range c.selectAssertions(matches[i]) {
			if j.supportsText(p.modelInput) {
				all, texts = append(all, scoredAssertion{match: &matches[i], assertion: p}), append(texts, p.modelInput)
				if proposal := p.statement.GetRevivableOption(c.full); proposal != "" {
					texts = append(texts, proposal)
				}
				budget -= len(p.modelInput)
			}
		}
	}
	j.vectors.computeMissingOutputs(ctx, texts, j.embed)
	known := all[:0]
	for _, r := range all {
		if cosine, found := j.getCosine(r.modelInput, c.modelInput); found {
			known = append(known, scoredAssertion{r.match, r.assertion, cosine})
		}
	}
	slices.SortStableFunc(known, func(a, b scoredAssertion) int { return cmp.Compare(b.cosine, a.cosine) })
	return known
}

// selectAssertions returns the assertions of m to embed: those that are binding or are rejections.
func (c Claim) selectAssertions(m Match) []assertion {
	item := stripTemplateComments(m.Item)
	if item.Status == record.StatusRetracted {
		return nil
	}
	c.stems = nil // disable the stem filter
	all := c.extractAssertions(item)
	if item.Layer == record.Log && all[0].binding && !all[0].statement.IsRejection() && len(item.MainText()) <= maxModelInputBytes {
		all = all[:1]
	}
	all = slices.DeleteFunc(all, func(p assertion) bool { return !p.binding && !p.statement.IsRejection() })
	if len(all) > maxEmbeddedPerItem {
		terms := language.ExtractTerms(c.modelInput)
		shared := map[string]int{}
		for _, p := range all {
			shared[p.modelInput] = terms.CountShared(language.ExtractTerms(p.modelInput))
		}
		slices.SortStableFunc(all, func(a, b assertion) int { return cmp.Compare(shared[b.modelInput], shared[a.modelInput]) })
		all = all[:maxEmbeddedPerItem]
	}
	if m.IsBlocking() {
		all = append(all, m.source)
	}
	return all
}

// applyCosine marks a similar item as related even without shared words, and drops one whose shared words are coincidental.
func (c Claim) applyCosine(r scoredAssertion, amongNearest bool) {
	switch m := r.match; {
	case m.Relation != record.RelationNone && m.Relation != record.RelationRelated:
	case r.cosine >= relatedCosine && (amongNearest || m.Relation == record.RelationRelated):
		c.setRelation(r, record.RelationRelated, false)
	case r.cosine < unrelatedCosine && m.Strength < strongOverlap:
		m.Relation = record.RelationNone
	}
}

// applyEntailment combines the output of the entailment model with the lexical relation.
func (j *SemanticMatcher) applyEntailment(c Claim, r scoredAssertion, rank int) {
	contradiction, entailment, known := j.averageEntailmentLogits(r.modelInput, c.modelInput)
	if !known {
		return
	}
	lexicalRelation := r.match.Relation
	repeat, conflict := newPairFeatures(r.cosine, contradiction, entailment, similar.Compare(r.statement, c.full),
		lexicalRelation).computeProbabilities()
	if !r.statement.CanConflictWith(c.full) {
		conflict = 0
	}
	relation, probability := record.RelationRepeat, repeat
	if conflict > repeat {
		relation, probability = record.RelationConflict, conflict
	}
	// The regression was fitted on single statements, so a truncated text never blocks a write by itself.
	blocks := probability >= blockingProbability && len(r.modelInput) < maxModelInputBytes && len(c.modelInput) < maxModelInputBytes ||
		probability >= likelyProbability && relation == lexicalRelation
	switch {
	case blocks && relation == lexicalRelation:
	case blocks, repeat+conflict >= likelyProbability, repeat+conflict >= warningProbability && rank == 0:
		c.setRelation(r, relation, !blocks)
	default:
		c.setRelation(r, record.RelationRelated, false)
	}
}

// findRevival marks the rejected proposal that is most similar to c, unless the lexical rules have found one.
func (j *SemanticMatcher) findRevival(c Claim, all []scoredAssertion) {
	var best scoredAssertion
	for _, r := range all {
		if r.match.Relation == record.RelationRejected {
			return
		}
		threshold := strictRevivalCosine
		if r.match == all[0].match || c.full.IsProposal() {
			threshold = lenientRevivalCosine
		}
		cosine, _ := j.getCosine(r.statement.GetRevivableOption(c.full), c.modelInput)
		if cosine >= threshold && cosine > best.cosine && !r.match.IsBlocking() {
			best = scoredAssertion{r.match, r.assertion, cosine}
		}
	}
	if best.match != nil {
		c.setRelation(best, record.RelationRejected, true)
	}
}

// setRelation replaces the match of r with one that has relation to the assertion of r.
func (c Claim) setRelation(r scoredAssertion, relation record.Relation, unsure bool) {
	m := c.buildMatch(r.assertion, c.full)
	m.Item, m.Relation, m.Unsure, m.Strength, m.exact = r.match.Item, relation, unsure, r.cosine, false
	if relation == record.RelationRejected {
		m.Why = cmp.Or(r.reason, m.Statement)
	}
	*r.match = c.downgradeMatch(m)
}

package rank

import (
	"bytes"
	"slices"

	"github.com/lore/lore/search/internal/analysis"
	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/query"
	"github.com/lore/lore/search/internal/segment"
)

// A term is one term of a query, with all the variants that match it.
type term struct {
	analysis.Lexeme
	weight           float32
	admitsDocument   bool // a match makes a document a hit, instead of only raising its score
	isConversational bool // a conversational word in a sentence
	quoted           bool
	variants         []variant // in descending order of confidence
	idfWeight        float32   // its weight times its inverse document frequency, once scored; 0 if nothing matches
}

// A variant is one way to match a term: a phrase whose words may each be any of several entries, or any word with a prefix.
type variant struct {
	weight float32
	words  [][]segment.Entry
	prefix string
}

func (c *term) addVariant(weight float32, words ...[]segment.Entry) {
	if len(words) > 0 && !slices.ContainsFunc(words, func(w []segment.Entry) bool { return len(w) == 0 }) {
		c.variants = append(c.variants, variant{weight: weight, words: words})
	}
}

// A analyzedQuery is a parsed query with its analysed terms.
type analyzedQuery struct {
	text      string
	parsed    query.Query
	sequence  []analysis.Lexeme // the words that occupy a position, including stop words
	terms     []*term
	prefixEnd int // the end offset of the word being typed, or -1
}

// analyzeQuery parses and analyses text without reading the index.
func analyzeQuery(text string, typing bool) *analyzedQuery {
	q := &analyzedQuery{text: text, parsed: query.Parse(text), prefixEnd: -1}
	if typing {
		q.prefixEnd = len(text)
	}
	blanked := bytes.Repeat([]byte{' '}, len(text))
	for _, clause := range q.parsed.Clauses {
		copy(blanked[clause.Start:], clause.Text)
	}
	lexemes := analysis.ExtractLexemes(string(blanked))
	for _, l := range lexemes {
		if l.Role.OccupiesPosition() {
			q.sequence = append(q.sequence, l)
		}
	}
	q.terms = q.removeRedundantTerms(createTerms(lexemes))
	return q
}

// createTerms creates a term for each lexeme, and reduces the weight of an identifier's parts.
func createTerms(lexemes []analysis.Lexeme) []*term {
	terms := make([]*term, len(lexemes))
	wholeEnd := 0
	isSentence := slices.ContainsFunc(lexemes, func(l analysis.Lexeme) bool { return l.Stop })
	for i, l := range lexemes {
		c := &term{Lexeme: l, weight: 1, admitsDocument: true}
		paired := l.End <= wholeEnd || i+1 < len(lexemes) && lexemes[i+1].Role == analysis.Pair
		switch {
		case l.Role == analysis.Character && paired:
			// Most texts share some character, so a single character does not admit a document.
			c.weight, c.admitsDocument = partWeight, false
		case l.Role == analysis.Pair:
			c.weight = partWeight
		case l.End <= wholeEnd:
			c.weight = partWeight
		case isSentence && analysis.IsConversational(l.Word):
			c.weight, c.isConversational = conversationalWeight, true
		}
		terms[i], wholeEnd = c, max(wholeEnd, l.End)
	}
	return terms
}

// removeRedundantTerms removes duplicate terms, and stop words unless they are quoted or the query has nothing else.
func (q *analyzedQuery) removeRedundantTerms(all []*term) (kept []*term) {
	hasSubject := slices.ContainsFunc(all, func(c *term) bool { return !c.Stop && c.admitsDocument })
	hasTopic := slices.ContainsFunc(all, func(c *term) bool { return !c.Stop && c.admitsDocument && !c.isConversational })
	seen := map[string]*term{}
	for _, c := range all {
		c.quoted = slices.ContainsFunc(q.parsed.Clauses, func(clause query.Clause) bool {
			return clause.Phrase && clause.Start <= c.Start && c.Start < clause.Start+len(clause.Text)
		})
		if c.Stop && hasSubject && !c.quoted {
			if !q.isBeingTyped(c.Lexeme) {
				continue
			}
			c.admitsDocument = false // "in" may be an incomplete "index"
		}
		if c.isConversational && hasTopic && !c.quoted {
			c.admitsDocument = false // "why do we use Kafka" is not answered by "use"
		}
		if earlier := seen[c.Term]; earlier != nil && !q.isBeingTyped(c.Lexeme) {
			earlier.admitsDocument = earlier.admitsDocument || c.admitsDocument
			continue
		}
		seen[c.Term] = c
		kept = append(kept, c)
	}
	return kept
}

func (q *analyzedQuery) isBeingTyped(l analysis.Lexeme) bool {
	return l.End == q.prefixEnd && l.Role != analysis.Character && l.Role != analysis.Pair
}

// resolveVariants looks up the variants of every term in v.
func (q *analyzedQuery) resolveVariants(v *cache.View) {
	for _, c := range q.terms {
		if c.admitsDocument || !c.Stop {
			c.addVariant(1, lookUpStem(v, c.Term))
		}
		// After other terms, completing a single letter would only add noise.
		if q.isBeingTyped(c.Lexeme) && (len(c.Word) > 1 || len(q.terms) == 1) && hasCompletion(v, c.Word) {
			c.variants = append(c.variants, variant{weight: completionWeight, prefix: c.Word})
		}
	}
	q.addSynonymVariants(v)
	q.addJoinedVariants(v)
	q.addSplitVariants(v)
}

// listAbsentWords returns the words of the query, as typed, that no document contains in any variant.
func (q *analyzedQuery) listAbsentWords() (words []string) {
	for _, c := range q.terms {
		if c.isTopic() && len(c.variants) == 0 {
			words = append(words, q.text[c.Start:c.End])
		}
	}
	return words
}

func (c *term) isTopic() bool { return c.admitsDocument && c.Role == analysis.Plain }

// applyConstraints restricts chosen to the documents that contain the query's phrases and none of its excluded words.
func (q *analyzedQuery) applyConstraints(v *cache.View, selected selection) {
	for _, clause := range q.parsed.Clauses {
		if !clause.Phrase {
			continue
		}
		run := analysis.ExtractPhrase(clause.Text)
		if len(run) == 0 {
			continue
		}
		words, last := lookUpExactPhrase(v, run), run[len(run)-1]
		if last.End += clause.Start; q.isBeingTyped(last) {
			words[len(run)-1] = lookUpCompletions(v, last.Word)
		}
		selected.keepMatches(v, words)
	}
	for _, text := range q.parsed.Excluded {
		selected.dropMatches(v, lookUpInflections(v, analysis.ExtractPhrase(text)))
	}
}

// Package similar classifies the relation of a later statement to an earlier one: repeat, conflict, revival of a rejected option,
// or related.
//
// Shared words only indicate a shared topic; the differences determine the relation. A different subject means a different fact.
// With the same subject, a different number, choice, order or polarity is a conflict. A repeat has none of these differences.
// Ambiguous cases are [record.RelationRelated].
//
// The rules cover English and Chinese, using the word lists in the words directory. Other languages are compared by words and
// numbers only.
package similar

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// A Span is a range of bytes in a statement's text.
type Span = search.Span

// A Verdict is the result of a comparison.
type Verdict struct {
	Relation           record.Relation
	Strength           float64 // the term overlap, from 0 to 1
	Exact              bool    // a repeat in which no number, name or negation differs
	DifferentSpecifics bool    // each has a number or name that the other lacks, including in asides
	// SameFirstWord is true if both statements start with the same content word.
	SameFirstWord bool
	Earlier       []Span // the words of the earlier statement that differ
	Later         []Span // the words of the later statement that differ
}

// A Statement is a parsed text of one or a few sentences. It is safe for concurrent use.
type Statement struct {
	text        string
	terms       []term
	distinct    []*term // one for each key, in order
	byKey       map[string]*term
	weight      float64
	verb        *term // the main verb, if one was found
	hasVerb     bool  // true also for a copula
	negations   int
	significant []string   // its function words that can change the meaning
	subjects    subjectSet // the subjects that at least two terms match
	orderings   []ordering
	imperative  bool // it has no subject: an imperative, a proposal, or "we did"
	question    bool
	rejection   bool
	explicit    bool   // the rejection has a trial or verdict cue
	setback     bool   // it describes a failure without stating the outcome
	proposal    []term // the rejected option
}

// Parse analyses text once, for any number of comparisons. It detects a rejection from cue words.
func Parse(text string) *Statement { return parseStatement(text, false) }

// ParseRejected is [Parse] for a text that is known to be a rejection, such as a decision's rejected option. text must contain
// the option first, then the reason.
func ParseRejected(text string) *Statement { return parseStatement(text, true) }

func parseStatement(text string, rejection bool) *Statement {
	s := &Statement{text: text, terms: readTerms(scanTokens(text))}
	clauses := splitClauses(s.terms)
	s.markSubject(clauses)
	for _, clause := range clauses {
		markNegations(clause)
	}
	s.indexTerms()
	_, s.subjects = collectSubjects(s.distinct)
	s.orderings = findOrderings(s.terms)
	s.question = strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？")
	s.imperative = s.imperative || hasRole(s.terms, rolePropose)
	if !s.question {
		s.detectRejection(clauses)
	}
	if s.rejection = s.rejection || rejection; s.rejection || s.setback {
		s.proposal = extractProposal(clauses)
	}
	return s
}

func (s *Statement) indexTerms() {
	s.byKey = make(map[string]*term, len(s.terms))
	for i := range s.terms {
		t := &s.terms[i]
		if t.role.isNegation() {
			s.negations++
		}
		if getLexicon().significant[t.text] && !slices.Contains(s.significant, t.text) {
			s.significant = append(s.significant, t.text)
		}
		if t.key != "" && s.byKey[t.key] == nil {
			s.byKey[t.key] = t
			s.distinct = append(s.distinct, t)
			s.weight += t.getEffectiveWeight()
		}
	}
}

// Text returns the text that was parsed.
func (s *Statement) Text() string { return s.text }

// HasVerb reports whether s has a predicate, as opposed to being a noun phrase.
func (s *Statement) HasVerb() bool { return s.hasVerb }

// HasQuantity reports whether s contains a quantity, such as "90 days".
func (s *Statement) HasQuantity() bool { return slices.ContainsFunc(s.distinct, (*term).isQuantity) }

// IsRejection reports whether s describes a rejected option.
func (s *Statement) IsRejection() bool { return s.rejection }

// IsExplicitRejection reports whether s states a rejection explicitly. "Removed X, because…" only implies one, and "not using X was a
// mistake" rejects no option.
func (s *Statement) IsExplicitRejection() bool {
	return s.rejection && s.explicit && !slices.ContainsFunc(s.proposal, func(t term) bool { return t.negated && !t.isDisplaced })
}

// IsProposal reports whether s is an imperative or a plan.
func (s *Statement) IsProposal() bool { return s.imperative }

// CanConflictWith returns false if s or later is a question, or if s is a rejection.
func (s *Statement) CanConflictWith(later *Statement) bool {
	return !s.rejection && !s.question && !later.question
}

// GetRevivableOption returns the text of the option that s rejects, or "" if later cannot be a proposal.
func (s *Statement) GetRevivableOption(later *Statement) string {
	if len(s.proposal) == 0 || later.rejection || later.startsWithNegation() || !s.rejection && !later.imperative {
		return ""
	}
	return s.text[s.proposal[0].Start:s.proposal[len(s.proposal)-1].End]
}

func (s *Statement) startsWithNegation() bool {
	return slices.ContainsFunc(s.terms, func(t term) bool { return t.clause == 0 && t.role == roleNot })
}

// Compare classifies the relation of later to earlier.
func Compare(earlier, later *Statement) Verdict {
	c := alignStatements(earlier, later)
	v := Verdict{
		Relation: c.classifyRelation(), Strength: c.overlap,
		DifferentSpecifics: c.hasDifferentSpecifics(), SameFirstWord: c.hasSameFirstWord(),
	}
	if v.Relation != record.RelationNone {
		v.Exact = v.Relation == record.RelationRepeat && c.isExact()
		v.Earlier, v.Later = c.earlier.findDifferences(&c.later), c.later.findDifferences(&c.earlier)
	}
	return v
}

func (c *comparison) classifyRelation() record.Relation {
	switch {
	case c.earlier.rejection == c.later.rejection && c.later.text != "" && language.AreEquivalent(c.earlier.text, c.later.text):
		return record.RelationRepeat
	case c.sharedWeight == 0:
		return record.RelationNone
	case c.isRevival():
		return record.RelationRejected
	case c.isConflict():
		if c.earlier.rejection { // a rejection asserts nothing that could be contradicted
			return record.RelationRelated
		}
		return record.RelationConflict
	case c.isRepeat():
		return record.RelationRepeat
	case c.isRelated():
		return record.RelationRelated
	}
	return record.RelationNone
}

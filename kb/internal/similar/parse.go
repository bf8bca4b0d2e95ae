package similar

import (
	"slices"
	"strings"

	"github.com/lore/lore/search"
)

// Term weights estimate the fraction of a statement's meaning that a term carries.
const (
	weightWord   = 1.0
	weightName   = 1.3  // a name narrows the subject more than a common word does
	weightPart   = 0.8  // a part of a compound or identifier, whose parts would otherwise dominate
	weightBigram = 0.6  // Chinese bigrams overlap, so there are nearly two per word
	weightLight  = 0.25 // "use", "make" or a single Chinese character, which paraphrases often replace
	asideFactor  = 0.6  // discounts a reason or parenthesis, which only supports the claim
)

// A term is one element of a statement: a word, a listed phrase, a quantity or a grammar word.
type term struct {
	Span
	sense
	key       string // equal for synonyms; "" for function words
	text      string
	role      role
	dimension string // set for a quantity
	weight    float64
	isName    bool
	isBigram  bool

	clause        int
	isAside       bool // in a reason or a parenthesis
	isSubject     bool
	preposition   role // the preposition that governs it
	negated       bool // the direct object of a negation
	underNegation bool // in a clause that contains a negation
	isDisplaced   bool // negated in favour of an alternative: "instead of it"
	unchosen      bool // in the phrase that names the discarded alternative
}

// isContent reports whether t is a content term, so that a difference in t changes the meaning.
func (t *term) isContent() bool { return t.key != "" && t.weight > weightLight }

func (t *term) isQuantity() bool { return t.dimension != "" && t.dimension != dimLabel }

// findFirstWord returns the index of the first term that is neither a function word nor punctuation, or -1.
func findFirstWord(terms []term) int {
	return slices.IndexFunc(terms, func(t term) bool { return t.key != "" })
}

// findRole returns the index of the first term that has one of roles, or -1.
func findRole(terms []term, roles ...role) int {
	return slices.IndexFunc(terms, func(t term) bool { return slices.Contains(roles, t.role) })
}

func hasRole(terms []term, roles ...role) bool { return findRole(terms, roles...) >= 0 }

func getTokenText(t token) string { return t.text }
func getTokenStem(t token) string { return t.stem }

// matchLongestPrefix returns the value of the longest phrase in table that tokens start with, and its token count.
func matchLongestPrefix[V any](tokens []token, table map[string]V, getKey func(token) string) (found V, n int) {
	phrase := make([]byte, 0, 64)
	for i, t := range tokens[:min(maxPhrase, len(tokens))] {
		if t.mark != "" {
			break
		}
		if i > 0 {
			phrase = append(phrase, ' ')
		}
		phrase = append(phrase, getKey(t)...)
		if v, ok := table[string(phrase)]; ok {
			found, n = v, i+1
		}
	}
	return found, n
}

func readTerms(tokens []token) []term {
	terms := make([]term, 0, len(tokens))
	for index := 0; index < len(tokens); {
		t, n := readTerm(tokens, index)
		t.Span, t.text = Span{Start: tokens[index].Start, End: tokens[index+n-1].End}, tokens[index].text
		terms = append(terms, t)
		index += n
	}
	return terms
}

func readTerm(tokens []token, index int) (term, int) {
	first := tokens[index]
	if first.mark != "" {
		return term{role: first.mark}, 1
	}
	r, roleLen := matchLongestPrefix(tokens[index:], getLexicon().roles, getTokenText)
	s, senseLen := matchLongestPrefix(tokens[index:], getLexicon().senses, getTokenStem)
	if exact, ok := getLexicon().senses["="+singularize(first.text)]; ok && senseLen <= 1 {
		s, senseLen = exact, 1
	}
	if t, n := parseQuantity(tokens, index); n > 0 && n >= max(roleLen, senseLen) && !first.isName {
		t.weight = weightWord
		return t, n
	}
	midSentence := index > 0 && tokens[index-1].mark == ""
	value := midSentence && first.capital && (first.text == "a" || r == roleFiller && first.text != "i") // plan A, policy Always
	if roleLen == 1 && (value || first.joined && first.text != "non") {
		r, roleLen = "", 0
	}
	if roleLen < senseLen {
		r = ""
	} else if roleLen > senseLen && roleLen > 1 || roleLen > 0 && !r.isCue() {
		return term{role: r}, roleLen
	}
	if senseLen == 0 {
		s = inferSense(first)
	}
	t := term{sense: s, key: s.key, role: r, isBigram: first.isBigram}
	t.isName = first.isName || first.capital && midSentence
	t.weight = computeWeight(t, first)
	return t, max(senseLen, 1)
}

// inferSense returns the sense of a word that is not in the lexicon. The key is its stem; "unsigned" is the antonym of "signed".
func inferSense(t token) sense {
	root, negative := strings.CutPrefix(t.text, "un")
	adjective := strings.HasSuffix(root, "ed") || strings.HasSuffix(root, "able")
	if !negative || !adjective || strings.HasPrefix(root, "i") || strings.HasPrefix(root, "der") {
		return sense{key: t.stem}
	}
	s, listed := getLexicon().senses[search.Stem(root)]
	if !listed {
		s.key = search.Stem(root)
	}
	return sense{key: s.key, isAntonym: !s.isAntonym}
}

func computeWeight(t term, first token) float64 {
	switch {
	case t.verb&(verbChoosing|verbLight) != 0 && !t.isName, first.isBigram && len(first.text) <= len("字"):
		return weightLight
	case first.isBigram:
		return weightBigram
	case first.joined:
		return weightPart
	case t.isName:
		return weightName
	}
	return weightWord
}

// splitClauses splits terms into clauses, and sets the clause index, aside flag and preposition of each term.
func splitClauses(terms []term) (clauses [][]term) {
	var (
		start, depth int
		reason       bool
		preposition  role
	)
	for i := range terms {
		t := &terms[i]
		t.clause = len(clauses)
		switch t.role {
		case roleOpen:
			depth++
		case roleClose:
			depth = max(depth-1, 0)
		case rolePause, roleColon, roleStop, roleBut, roleBecause:
			reason = t.role == roleBecause && t.text != "所以" && t.text != "因此" ||
				t.role == roleColon && i > 0 && terms[i-1].text == "why" // the label of a promoted line's reason
		default:
			if t.role.isPreposition() && (t.text != "of" || preposition == "") {
				preposition = t.role
			}
			t.isAside, t.preposition = reason || depth > 0, preposition
			continue
		}
		if i > start {
			clauses = append(clauses, terms[start:i])
		}
		start, preposition = i+1, ""
	}
	if start < len(terms) {
		clauses = append(clauses, terms[start:])
	}
	return clauses
}

// findVerb returns the index of the verb in clause, or -1. It takes the first auxiliary, or the first word with the inflection
// and position of a verb.
func findVerb(clause []term) int {
	first := findFirstWord(clause)
	if first < 0 {
		return -1
	}
	auxiliary := slices.IndexFunc(clause, func(t term) bool { return t.role.isAuxiliary() || t.role == roleNot })
	if auxiliary > first && auxiliary-first <= maxSubjectLength && !hasRole(clause[first:auxiliary], roleArticle) {
		return auxiliary
	}
	if startsWithVerb(clause, first) {
		return first
	}
	for i := first + 1; i < len(clause); i++ {
		if i == auxiliary || actsAsVerb(clause, i) {
			return i
		}
	}
	return -1
}

// maxSubjectLength is the maximum number of words before an auxiliary that is assumed to be the main verb.
const maxSubjectLength = 5

// startsWithVerb detects "Use X", "Pin the image" and "We deploy on Fridays".
func startsWithVerb(clause []term, first int) bool {
	t := clause[first]
	switch {
	case first > 0:
		before := clause[first-1]
		return before.role != roleArticle && !before.role.isPreposition() && before.text != "our"
	case len(clause) > 1 && clause[1].role == roleArticle:
		return true
	}
	return t.verb&verbChoosing != 0 && !strings.HasSuffix(t.text, "s") && t.text != "default" ||
		t.verb != 0 && strings.HasSuffix(t.text, "ed")
}

func actsAsVerb(clause []term, i int) bool {
	t, before := clause[i], clause[i-1]
	if t.key == "" || t.isName || t.dimension != "" || before.role == roleArticle || before.role.isPreposition() {
		return false
	}
	if startsWithHan(t.text) {
		return t.verb != 0
	}
	inflected := strings.HasSuffix(t.text, "s") || strings.HasSuffix(t.text, "ed")
	if t.verb&verbAdditive != 0 && i+1 < len(clause) && clause[i+1].verb&verbChoosing != 0 {
		return false // "unit tests use"
	}
	if t.verb != 0 {
		return inflected || strings.HasSuffix(before.text, "s")
	}
	return inflected && i+1 < len(clause) && (clause[i+1].role == roleArticle || clause[i+1].isQuantity())
}

// markSubject marks the terms before the first verb as the subject, and sets the main verb.
func (s *Statement) markSubject(clauses [][]term) {
	for _, clause := range clauses {
		verb := findVerb(clause)
		if verb < 0 || clause[0].isAside {
			continue
		}
		s.imperative = true
		for i := range clause[:verb] {
			clause[i].isSubject = true
			s.imperative = s.imperative && clause[i].key == ""
		}
		s.hasVerb = true
		if i := findFirstWord(clause[verb:]); i >= 0 {
			if t := &clause[verb+i]; clause[verb].role != roleBe || t.verb != 0 && !t.isName || strings.HasSuffix(t.text, "ed") {
				s.verb = t
			}
		}
		return
	}
	if len(clauses) == 0 {
		return
	}
	// Without a verb, the text is a setting ("read timeout 30 s") or possibly an imperative ("cache search results").
	value := slices.IndexFunc(clauses[0], func(t term) bool { return t.isQuantity() })
	for i := range max(0, value) {
		clauses[0][i].isSubject = true
	}
	s.imperative = value < 0 && clauses[0][0].verb != 0
}

// markNegations marks the object of each negation in clause: the next content term or, in "X is not used", the previous one.
func markNegations(clause []term) {
	underNegation := false
	conditional := findRole(clause, roleUnless)
	for i := range clause {
		displace := clause[i].role == roleWithout || isDisplacementCue(clause, i) || clause[i].role == roleNot && i == 0 && clause[i].clause > 0
		if clause[i].role != roleNot && !displace {
			continue
		}
		if i < conditional && !displace { // "cannot merge until approved" forbids nothing
			clause[i].role = roleModal
			continue
		}
		underNegation = underNegation || !displace
		if t := findNegatedTerm(clause, i); t != nil {
			t.negated, t.isDisplaced = true, displace
		}
		if displace && clause[i].text != "without" {
			markUnchosen(clause[i+1:])
		}
	}
	for i := range clause { // the rest of a displaced phrase is not affirmed either
		clause[i].underNegation = underNegation || clause[i].unchosen && !clause[i].isDisplaced ||
			i > 0 && clause[i].key != "" && (clause[i-1].isDisplaced || clause[i-1].underNegation)
	}
}

// markUnchosen marks the noun phrase that terms start with.
func markUnchosen(terms []term) {
	first := findFirstWord(terms)
	for i := first; first >= 0 && i < len(terms) && terms[i].isSubject == terms[first].isSubject; i++ {
		if terms[i].key == "" && terms[i].text != "or" {
			return
		}
		terms[i].unchosen = true
	}
}

// negationWindow is the maximum distance in terms between a negation and its object.
const negationWindow = 6

func findNegatedTerm(clause []term, index int) *term {
	for i := index + 1; i < min(len(clause), index+negationWindow); i++ {
		if clause[i].isContent() {
			return &clause[i]
		}
	}
	for i := index - 1; i >= max(0, index-negationWindow); i-- {
		if clause[i].isContent() {
			return &clause[i]
		}
	}
	return nil
}

// isDisplacementCue detects the word before X in "moved from X to Y", "chose Y over X" and "replaced X with Y".
func isDisplacementCue(clause []term, index int) bool {
	follows := func(stems ...string) bool {
		return slices.ContainsFunc(clause[max(0, index-negationWindow):index], func(t term) bool { return slices.Contains(stems, t.key) })
	}
	switch t := clause[index]; {
	case t.role == roleFrom:
		return follows("switch", "move", "migrat", "chang", "rais", "lower", "bump", "increas", "reduc")
	case t.text == "over":
		return follows("choos", "chose", "chosen", "pick", "prefer")
	default:
		return t.key == "replac" && index+1 < len(clause) && clause[index+1].role != roleBy
	}
}

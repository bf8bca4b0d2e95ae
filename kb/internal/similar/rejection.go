package similar

import "slices"

// detectRejection sets whether s describes a rejected option. A verdict cue ("ruled out") or a trial without success is
// sufficient. Weaker cues need a second cue, since "removed the old endpoint" and "the build failed" reject nothing. A single
// weak cue that is followed by another clause marks a setback.
func (s *Statement) detectRejection(clauses [][]term) {
	cueCounts, isOwnVerdict := map[role]int{}, false
	for n, clause := range clauses {
		for i, t := range clause {
			switch {
			case t.role == roleTrial && i+1 < len(clause) && (clause[i+1].text == "why" || clause[i+1].text == "how"):
				// "looked into why" is an investigation, not a trial
			case t.text == "too" && i+1 < len(clause):
				cueCounts[roleFailure]++
			case t.role.isCue() && reportsEvent(clause, i):
				cueCounts[t.role]++
				isOwnVerdict = isOwnVerdict || t.role == roleVerdict && !describesDomain(clause, i)
				if t.role == roleRemoval && t.clause > 0 && len(clause) <= 3 { // "Dropped it."
					cueCounts[roleVerdict]++
					isOwnVerdict = true
				}
			}
		}
		if n < 2 && !clause[0].isAside { // a failure in a later clause or a reason does not apply to the first clause
			s.setback = cueCounts[roleFailure]+cueCounts[roleRemoval] > 0 && len(clauses) > 1
		}
	}
	explained := hasRole(s.terms, roleColon, roleBecause)
	switch {
	case cueCounts[roleVerdict] > 0:
		s.rejection = true
	case cueCounts[roleTrial] > 0:
		s.rejection = cueCounts[roleSuccess] == 0 || cueCounts[roleFailure] > 0
	case cueCounts[roleRemoval] > 0:
		s.rejection = cueCounts[roleFailure] > 0 || explained
	default:
		s.rejection = cueCounts[roleFailure] > 1 && cueCounts[roleSuccess] == 0
	}
	s.explicit = isOwnVerdict || cueCounts[roleTrial] > 0 || cueCounts[roleRemoval] > 0 && cueCounts[roleFailure] > 0
}

// describesDomain reports whether the verdict at index may describe the system's data instead of a decision by the writer.
// That is so in a relative clause ("claims that were rejected go…"), after another subject ("the bank declined the card"),
// and where it modifies the subject of a later verb ("rejected uploads go…").
func describesDomain(clause []term, index int) bool {
	before, after := clause[:index], clause[index+1:]
	switch {
	case slices.ContainsFunc(before, isRelativePronoun):
		return true
	case clause[index].key == "" || startsWithHan(clause[index].text) || len(after) == 0:
		return false
	case findFirstWord(before) >= 0:
		return !hasRole(before, roleWas, roleAnd)
	}
	for i := 1; index == 0 && i < len(after) && after[i-1].key != "" && after[i].key != ""; i++ {
		followsPlural := isPlural(after[i-1].text) && !after[i-1].isName
		precedesComplement := isPlural(after[i].text) && i+1 < len(after) && after[i+1].role == roleLink // "mail goes to"
		if !after[i].isName && (followsPlural || precedesComplement || actsAsVerb(after, i)) {
			return true
		}
	}
	return false
}

func isRelativePronoun(t term) bool { return t.text == "who" || t.text == "that" || t.text == "which" }

// reportsEvent distinguishes an event ("we rejected it") from a rule ("uploads are rejected") and from an adjective ("rejected
// uploads are logged").
func reportsEvent(clause []term, index int) bool {
	if clause[index].role == roleVerdict && clause[index].text == "a" { // "was a mistake", unlike "had a mistake"
		return index == 0 || hasRole(clause[max(0, index-2):index], roleBe, roleWas)
	}
	if clause[index].key == "" || startsWithHan(clause[index].text) {
		return true
	}
	if describesSubject(clause, index) {
		return false
	}
	for _, t := range slices.Backward(clause[max(0, index-2):index]) {
		if t.role == roleBe || t.role == roleNot {
			return clause[index].role == roleFailure || index == len(clause)-1 && len(clause) <= 3
		}
	}
	if index+1 == len(clause) || clause[index+1].key == "" {
		return true
	}
	if index > 0 {
		before := clause[index-1]
		return before.role != roleArticle && !before.role.isPreposition() && !before.isQuantity()
	}
	return !hasRole(clause[:min(len(clause), maxSubjectLength+2)], roleBe, roleModal)
}

// describesSubject reports whether the term at index only restricts the subject: "customers who tried the beta keep…", "payments
// declined by the bank are retried".
func describesSubject(clause []term, index int) bool {
	noun := findFirstWord(clause[:index])
	if noun < 0 || slices.ContainsFunc(clause[:index], func(t term) bool {
		return t.role.isCue() || t.role.isAuxiliary() ||
			t.role == roleAnd
	}) {
		return false
	}
	if slices.ContainsFunc(clause[noun:index], isRelativePronoun) {
		return true
	}
	for _, t := range clause[index+1:] {
		if t.role == roleAnd || t.role == roleFiller || t.text == "as" || t.text == "that" {
			return false // the remainder has its own subject
		}
		if t.role == roleBe || t.role == roleModal && t.text != "had" && t.text != "did" {
			return true
		}
	}
	return false
}

// extractProposal returns the terms that name the rejected option, without the reason.
func extractProposal(clauses [][]term) []term {
	tried := slices.IndexFunc(clauses, func(clause []term) bool { return hasRole(clause, roleTrial) })
	if tried < 0 || !slices.ContainsFunc(clauses[tried], func(t term) bool { return t.isContent() && !t.role.isCue() }) {
		tried = 0 // "X: we tried it"
	}
	for _, clause := range clauses[tried:] {
		var found []term
		for i, t := range clause {
			takesObject := i+1 < len(clause) && (clause[i+1].key != "" || clause[i+1].role == roleArticle || clause[i+1].text == "to")
			if (t.role == roleVerdict || t.role == roleTrial) && takesObject && len(found) == 1 {
				found = nil // in "the team ruled out X", "team" is the subject
			}
			if len(found) > 0 && (t.role.isCue() || t.role == roleWas) {
				break
			}
			if t.isContent() && !t.role.isCue() {
				found = append(found, t)
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

const (
	// minProposedCoverage is the fraction of a rejected proposal that an imperative must contain to revive it. It is low because
	// proposals are usually reworded.
	minProposedCoverage = 0.25
	// minRestatedCoverage is that fraction if the later statement is not imperative, or the earlier one is only a setback.
	minRestatedCoverage = 0.45
	// minNoteCoverage is the fraction of the later statement that must match the proposal, to exclude an incidental mention.
	minNoteCoverage = 0.22
)

// isRevival reports whether the later statement proposes what the earlier one rejected.
func (c *comparison) isRevival() bool {
	proposes := c.later.imperative && !c.later.setback && c.earlier.coverage < minRepeatOverlap
	if c.later.rejection || !c.earlier.rejection && (!c.earlier.setback || !proposes) {
		return false
	}
	e := c.matchProposal()
	minCoverage := minRestatedCoverage
	if c.earlier.rejection && (c.later.imperative || e.named) {
		minCoverage = minProposedCoverage
	}
	switch {
	case e.isNegated, e.shared == 0, e.shared+e.related < minCoverage*e.total, !e.named &&
		e.shared+e.related < minNoteCoverage*c.later.computeClaimWeight():
		return false
	case c.sharedWeight+e.related < min(e.total, weightWord+sameSubjectScore) && (!e.named || !c.later.imperative):
		return false // one common word
	case len(c.earlier.proposal) == 1 && !c.later.imperative && !c.later.hasExclusiveVerb():
		return false // a mention is not a proposal
	}
	// A shared purpose ("for the session cache") is sufficient for an imperative, unless the means has a name that it omits.
	return e.means || c.later.imperative && !e.unnamed
}

// A proposalMatch records which parts of a rejected proposal a later statement repeats.
type proposalMatch struct {
	total, shared, related float64 // weights of the proposal's terms
	means                  bool    // it shares a term of the means, not only of the purpose
	named, unnamed         bool    // it contains, or omits, a name in the means
	isNegated              bool    // it negates the means, or chooses an alternative
}

func (c *comparison) matchProposal() (e proposalMatch) {
	relatedTerms := c.pairRelatedTerms()
	for _, t := range c.earlier.proposal {
		e.total += t.weight
		isMeans := t.preposition != roleFor && t.preposition != roleIn
		switch other := c.earlier.partner[t.key]; {
		case other == nil:
			e.related += t.weight * relatedTerms[c.earlier.byKey[t.key]].similarity
			e.unnamed = e.unnamed || isMeans && (t.isName || t.choice != 0)
			e.isNegated = e.isNegated || t.choice != 0 && slices.ContainsFunc(c.later.unmatched, func(o *term) bool { return o.choice == t.choice })
		case other.isAside:
		case isMeans && other.negated && !t.negated:
			e.isNegated = true
		default:
			e.shared += t.weight
			e.means, e.named = e.means || isMeans, e.named || isMeans && (isDistinctiveName(t) || isDistinctiveName(*other))
		}
	}
	return e
}

// isDistinctiveName distinguishes a proper name from a short, common acronym such as API or UI.
func isDistinctiveName(t term) bool {
	return t.purpose != "" || t.isName && len(t.text) >= minRootLength
}

// computeClaimWeight returns the weight of s without its asides.
func (s *Statement) computeClaimWeight() (weight float64) {
	for _, t := range s.distinct {
		if !t.isAside {
			weight += t.weight
		}
	}
	return weight
}

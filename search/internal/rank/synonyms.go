package rank

import (
	"slices"
	"strings"
	"sync"

	"github.com/lore/lore/search/internal/analysis"
	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/segment"
)

// listAbbreviations returns groups of abbreviations that are too common among programmers for a glossary to list.
var listAbbreviations = sync.OnceValue(func() (groups [][][]analysis.Lexeme) {
	const list = `admin=administrator app=application arg=argument auth=authentication cert=certificate config=configuration
		db=database dep=dependency dev=development dir=directory=folder doc=documentation env=environment func=function
		impl=implementation info=information infra=infrastructure init=initialize=initialise js=javascript k8s=kubernetes
		lib=library max=maximum min=minimum msg=message param=parameter perf=performance pkg=package postgres=postgresql
		pr=pull-request prod=production repo=repository spec=specification stats=statistics sync=synchronize=synchronise
		temp=tmp=temporary ts=typescript util=utility var=variable`
	for group := range strings.FieldsSeq(list) {
		groups = append(groups, analyseGroup(strings.Split(group, "=")))
	}
	return groups
})

// particles end compounds that are written both as one word and as two, such as "rollback" and "roll back".
var particles = []string{"up", "down", "in", "out", "off", "over", "back"}

// addJoinedVariants lets two adjacent words match their concatenation.
func (q *analyzedQuery) addJoinedVariants(v *cache.View) {
	for i := 1; i < len(q.sequence); i++ {
		a, b := q.sequence[i-1], q.sequence[i]
		if a.Role == analysis.Plain && b.Role == analysis.Plain && !a.Stop && (!b.Stop || slices.Contains(particles, b.Word)) &&
			q.text[a.End:b.Start] == " " {
			q.addPhraseVariant(q.sequence[i-1:i+1], joinedWeight, lookUpStem(v, analysis.Stem(a.Word+b.Word)))
		}
	}
}

// addSplitVariants lets "backup" match "back up".
func (q *analyzedQuery) addSplitVariants(v *cache.View) {
	for _, c := range q.terms {
		for _, particle := range particles {
			if verb, found := strings.CutSuffix(c.Term, particle); found && len(verb) >= minHalfBytes {
				if words := [][]segment.Entry{lookUpStem(v, analysis.Stem(verb)), lookUpStem(v, particle)}; containsPhrase(v, words) {
					c.addVariant(joinedWeight, words...)
				}
			}
		}
	}
}

// addPhraseVariant adds a variant to each term within run.
func (q *analyzedQuery) addPhraseVariant(run []analysis.Lexeme, weight float32, words ...[]segment.Entry) {
	for _, c := range q.terms {
		if run[0].Start <= c.Start && c.End <= run[len(run)-1].End {
			c.addVariant(weight, words...)
		}
	}
}

// addSynonymVariants lets a member of a glossary group match the other members.
func (q *analyzedQuery) addSynonymVariants(v *cache.View) {
	for _, group := range listAbbreviations() {
		q.addGroupVariants(v, group)
	}
	glossaries := slices.SortedFunc(slices.Values(v.Glossaries), v.CompareRecency)
	for _, n := range glossaries {
		for _, group := range v.Document(n).Synonyms {
			q.addGroupVariants(v, analyseGroup(group))
		}
	}
}

func analyseGroup(group []string) [][]analysis.Lexeme {
	members := make([][]analysis.Lexeme, len(group))
	for i, member := range group {
		members[i] = analysis.ExtractPhrase(member)
	}
	return members
}

func (q *analyzedQuery) addGroupVariants(v *cache.View, members [][]analysis.Lexeme) {
	for i, member := range members {
		run := q.findPhrase(member)
		for j, other := range members {
			if len(run) > 0 && j != i {
				q.addPhraseVariant(run, synonymWeight, lookUpInflections(v, other)...)
			}
		}
	}
}

// findPhrase returns the first run of the query's words that has the same terms as phrase.
func (q *analyzedQuery) findPhrase(phrase []analysis.Lexeme) []analysis.Lexeme {
	for i := range len(q.sequence) - len(phrase) + 1 {
		run := q.sequence[i : i+len(phrase)]
		if slices.EqualFunc(run, phrase, func(a, b analysis.Lexeme) bool { return a.Term == b.Term }) {
			return run
		}
	}
	return nil
}

package similar

import (
	"embed"
	"strconv"
	"strings"
	"sync"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/search"
)

//go:embed words
var wordFiles embed.FS

// A role is the grammatical function of a word, as named in words/grammar.txt.
type role string

const (
	roleFiller   role = "filler"
	roleArticle  role = "article"
	roleAnd      role = "and"
	roleBe       role = "be"
	roleWas      role = "was"
	roleModal    role = "modal"
	rolePropose  role = "propose"
	roleNot      role = "not"
	roleWithout  role = "without"
	roleLink     role = "link"
	roleBy       role = "by"
	roleFrom     role = "from"
	roleOver     role = "over"
	roleFor      role = "for"
	roleIn       role = "in"
	roleBefore   role = "before"
	roleAfter    role = "after"
	roleThen     role = "then"
	roleFormerly role = "formerly" // Chinese "before", which follows the later event
	roleBecause  role = "because"
	roleBut      role = "but"
	roleUnless   role = "unless"
	roleTrial    role = "trial"
	roleVerdict  role = "verdict"
	roleRemoval  role = "retreat"
	roleFailure  role = "harm"
	roleSuccess  role = "success"
	rolePause    role = ","
	roleColon    role = ":"
	roleStop     role = "."
	roleOpen     role = "("
	roleClose    role = ")"
)

func (r role) isPreposition() bool {
	switch r {
	case roleLink, roleBy, roleFrom, roleOver, roleFor, roleIn, roleBefore, roleAfter, roleWithout, roleUnless:
		return true
	default:
		return false
	}
}

func (r role) isNegation() bool { return r == roleNot || r == roleWithout }

func (r role) isAuxiliary() bool { return r == roleBe || r == roleWas || r == roleModal }

// isCue reports whether r is a rejection cue. A cue may also be a content word: "failed logins", "uploads are rejected".
func (r role) isCue() bool {
	return r == roleTrial || r == roleVerdict || r == roleRemoval || r == roleFailure || r == roleSuccess
}

// A verbClass is a set of the classes in words/verbs.txt.
type verbClass uint8

const (
	verbChoosing verbClass = 1 << iota
	verbLight
	verbExclusive
	verbAdditive
	verbDirected
	verbOther
)

// A sense is the lexicon entry of a word.
type sense struct {
	key       string // shared by its synonyms and antonyms
	isAntonym bool   // it is an antonym, listed after the "|"
	purpose   string // the key of the category of its alternatives
	choice    int    // its line number in words/choices.txt, or 0
	verb      verbClass
	subjects  subjectSet
}

// A measure is a line of words/measures.txt.
type measure struct {
	dimension string
	size      float64
}

type lexicon struct {
	roles        map[string]role    // by lower-case phrase
	senses       map[string]sense   // by stemmed phrase, or by "=" and a word as written
	measures     map[string]measure // by lower-case phrase
	synonyms     map[string]string  // the line of each key
	vocabularies []string           // the words of each subject
	significant  map[string]bool
	han          map[string]bool // every Chinese word in the maps above
}

// maxPhrase is the length of the longest listed phrase: in words, or in Chinese characters.
const maxPhrase = 4

var getLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		roles:       make(map[string]role, 1024),
		senses:      make(map[string]sense, 2048),
		measures:    make(map[string]measure, 256),
		synonyms:    make(map[string]string, 256),
		significant: map[string]bool{},
		han:         make(map[string]bool, 512),
	}
	l.loadGrammar()
	l.loadSenses()
	l.loadSubjects()
	return l
})

func (l *lexicon) loadGrammar() {
	for r, shared := range map[role]language.Phrases{roleNot: language.Negations, roleBecause: language.Reasons + "|" + language.Results} {
		for _, phrase := range l.splitPhrases(strings.ReplaceAll(string(shared), "|", ",")) {
			l.roles[phrase] = r
		}
	}
	for _, line := range readWordList("grammar") {
		name, list, _ := strings.Cut(line, ":")
		for _, phrase := range l.splitPhrases(list) {
			if name == "significant" {
				l.significant[phrase] = true
			} else {
				l.roles[phrase] = role(name)
			}
		}
	}
	for _, line := range readWordList("measures") {
		head, list, _ := strings.Cut(line, ":")
		dimension, number, _ := strings.Cut(head, " ")
		size, _ := strconv.ParseFloat(number, 64)
		for _, phrase := range l.splitPhrases(list) {
			l.measures[phrase] = measure{dimension, size}
		}
	}
}

func (l *lexicon) loadSenses() {
	for _, line := range readWordList("synonyms") {
		key := ""
		for side, list := range strings.Split(line, "|") {
			l.updateSenses(list, func(s *sense) {
				if key == "" {
					key = s.key
				}
				s.key, s.isAntonym = key, side > 0
			})
		}
		l.synonyms[key] = line
	}
	for i, line := range readWordList("choices") {
		purpose := ""
		if word, list, found := strings.Cut(line, ":"); found {
			l.updateSenses(word, func(s *sense) { purpose = s.key })
			line = list
		}
		l.updateSenses(line, func(s *sense) { s.choice, s.purpose = i+1, purpose })
	}
	classes := map[string]verbClass{
		"choosing": verbChoosing, "light": verbLight, "exclusive": verbExclusive,
		"additive": verbAdditive, "directed": verbDirected, "other": verbOther,
	}
	for _, line := range readWordList("verbs") {
		name, list, _ := strings.Cut(line, ":")
		l.updateSenses(list, func(s *sense) { s.verb |= classes[name] })
	}
}

// loadSubjects assigns each sense the subjects that list its key or its purpose.
func (l *lexicon) loadSubjects() {
	byKey := make(map[string]subjectSet, 512)
	l.vocabularies = readWordList("subjects")
	for i, line := range l.vocabularies {
		l.updateSenses(line, func(s *sense) { byKey[s.key] |= 1 << i })
	}
	for phrase, s := range l.senses {
		if s.subjects = byKey[s.key] | byKey[s.purpose]; s.subjects != 0 {
			l.senses[phrase] = s
		}
	}
}

// updateSenses applies change to the sense of each phrase in list.
func (l *lexicon) updateSenses(list string, change func(*sense)) {
	for _, phrase := range l.splitPhrases(list) {
		parts := strings.Split(phrase, " ")
		for i, part := range parts {
			if part[0] != '=' {
				parts[i] = search.Stem(part)
			}
		}
		stemmed := strings.Join(parts, " ")
		s, known := l.senses[stemmed]
		if !known {
			s.key = stemmed
		}
		change(&s)
		l.senses[stemmed] = s
	}
}

// splitPhrases splits a comma-separated list, and registers its Chinese phrases for the scanner.
func (l *lexicon) splitPhrases(list string) []string {
	phrases := strings.Split(list, ",")
	for i := range phrases {
		if phrases[i] = strings.TrimSpace(phrases[i]); startsWithHan(phrases[i]) {
			l.han[phrases[i]] = true
		}
	}
	return phrases
}

// readWordList returns the lines of the word list name, without comments and blank lines.
func readWordList(name string) (kept []string) {
	data, _ := wordFiles.ReadFile("words/" + name + ".txt") // embedded, so reading cannot fail
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			kept = append(kept, line)
		}
	}
	return kept
}

func singularize(word string) string {
	if head, ok := strings.CutSuffix(word, "ies"); ok {
		return head + "y"
	}
	return strings.TrimSuffix(word, "s")
}

// Load parses the word lists eagerly. Otherwise the first call to Parse does.
func Load() { getLexicon() }

package decision

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/record"
)

// A role is the purpose of a field.
type role int

const (
	roleNone role = iota
	roleTitle
	roleStatus
	roleDate
	roleUpdated
	roleChangelog
	roleSupersedes
	roleSupersededBy
	roleKeywords
	roleOrigin
	roleLinks

	roleBackground
	roleOptions      // includes the chosen option
	roleAlternatives // may include the chosen option
	roleRejected     // rejected options only
	roleConclusion
	roleImpact
	roleNotes
)

// isContent is true for sections such as the context and the decision, and false for metadata such as the status.
func (r role) isContent() bool { return r >= roleBackground }

func (r role) listsOptions() bool { return r >= roleOptions && r <= roleRejected }

func (p phrases) getPrimary() string {
	first, _, _ := strings.Cut(string(p), "|")
	return first
}

// A term is a folded phrase with its meaning.
type term[T any] struct {
	text    string
	meaning T
	locale  *locale
}

// terms are ordered longest first, so that "superseded by" is found before "superseded".
type terms[T any] []term[T]

func (ts *terms[T]) add(p phrases, meaning T, l *locale) {
	for phrase := range strings.FieldsFuncSeq(string(p), func(r rune) bool { return r == '|' }) {
		t := term[T]{foldText(phrase), meaning, l}
		at, _ := slices.BinarySearchFunc(*ts, len(t.text)-1, func(other term[T], size int) int { return size - len(other.text) })
		*ts = slices.Insert(*ts, at, t)
	}
}

// findFirst returns the first term that occurs as whole words in the folded text, and its offset or -1.
func (ts terms[T]) findFirst(text string) (found term[T], at int) {
	at = -1
	for _, t := range ts {
		if i := indexWord(text, t.text); i >= 0 && (at < 0 || i < at) {
			found, at = t, i
		}
	}
	return found, at
}

func (ts terms[T]) occursIn(text string) bool {
	_, at := ts.findFirst(text)
	return at >= 0
}

type vocabulary struct {
	roles      map[string]term[role] // by key
	statuses   terms[record.Status]
	links      terms[role] // roleSupersedes or roleSupersededBy
	verdicts   terms[verdict]
	polarities terms[polarity]
	months     terms[int]

	inPart, and, template terms[struct{}]
}

var loadVocabulary = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{roles: map[string]term[role]{}}
	for _, l := range locales {
		v.addLocale(l)
	}
	return v
})

func (v *vocabulary) addLocale(l *locale) {
	var labels terms[role]
	for r, p := range l.labels {
		labels.add(p, r, l)
	}
	for _, ts := range []*terms[role]{&labels, &v.links} {
		ts.add(l.supersedes, roleSupersedes, l)
		ts.add(l.supersededBy+"|"+l.endedBy, roleSupersededBy, l)
	}
	for _, t := range labels {
		if _, taken := v.roles[normalizeLabel(t.text)]; !taken {
			v.roles[normalizeLabel(t.text)] = t
		}
	}
	v.statuses.add(l.accepted, record.StatusAccepted, l)
	v.statuses.add(l.proposed, record.StatusProposed, l)
	v.statuses.add(l.rejected, record.StatusRejected, l)
	v.statuses.add(l.deprecated, record.StatusDeprecated, l)
	v.statuses.add(l.supersededBy, record.StatusSuperseded, l)
	v.verdicts.add(l.chosen, verdictChosen, l)
	v.verdicts.add(l.rejected, verdictRejected, l)
	v.polarities.add(l.against, against, l)
	v.polarities.add(l.inFavour, inFavour, l)
	v.inPart.add(l.inPart, struct{}{}, l)
	v.and.add(l.and, struct{}{}, l)
	v.template.add(l.template, struct{}{}, l)
	for i, month := range strings.Split(string(l.months), "|") {
		v.months.add(phrases(month), i+1, l)
	}
}

// maxLabelBytes exceeds the length of any label or heading with its markup. Longer text is not looked up.
const maxLabelBytes = 120

// lookUpLabel looks up text as a whole, or else without a parenthesis: "Status (draft)".
func (v *vocabulary) lookUpLabel(text string) term[role] {
	if len(text) > maxLabelBytes {
		return term[role]{}
	}
	text = maskDecoration(text)
	if t, ok := v.roles[normalizeLabel(text)]; ok {
		return t
	}
	if i := strings.IndexAny(text, "(（/"); i > 0 {
		return v.roles[normalizeLabel(text[:i])]
	}
	return term[role]{}
}

// lookUpHeading looks up text as a label, or else by its first conjunct: "Context and problem statement".
func (v *vocabulary) lookUpHeading(text string) term[role] {
	if t := v.lookUpLabel(text); t.meaning != roleNone {
		return t
	}
	text = foldText(plaintext.TruncateBytes(text, 2*maxLabelBytes))
	if i := strings.IndexAny(text, ":：&,、・–—"); i > 0 {
		text = text[:i]
	}
	if _, at := v.and.findFirst(text); at > 0 {
		text = text[:at]
	}
	return v.lookUpLabel(text)
}

// IsPart reports whether heading names a field of a record, such as its status or context, in any supported language.
func IsPart(heading string) bool { return loadVocabulary().lookUpHeading(heading).meaning != roleNone }

// foldText returns text in lower case, without diacritics.
func foldText(text string) string {
	text = strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return norm.NFC.String(text)
}

// normalizeLabel returns the letters and digits of label, so that markup, emoji and a leading number are ignored. A later number
// is significant: "Alternative 2" names one option.
func normalizeLabel(label string) string {
	label = strings.TrimLeftFunc(foldText(label), func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.Join(language.SplitWords(label), "")
}

func isWordRune(r rune) bool { return language.IsWordRune(r) || isUnspaced(r) }

// isUnspaced reports whether r belongs to a script whose words do not end at spaces.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

func indexWord(text, word string) int {
	first, _ := utf8.DecodeRuneInString(word)
	joins := func(r rune, _ int) bool { return isWordRune(r) && !isUnspaced(r) && !isUnspaced(first) }
	for from := 0; ; from++ {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return -1
		}
		from += i
		if !joins(utf8.DecodeLastRuneInString(text[:from])) && !joins(utf8.DecodeRuneInString(text[from+len(word):])) {
			return from
		}
	}
}

// startsLower reports whether the first letter of text is in lower case.
func startsLower(text string) bool {
	i := strings.IndexFunc(text, unicode.IsLetter)
	return i >= 0 && strings.IndexFunc(text, unicode.IsLower) == i
}

// IsContentHeading reports whether heading names a section of a record's argument, and not its metadata.
func IsContentHeading(heading string) bool {
	return loadVocabulary().lookUpHeading(heading).meaning.isContent()
}

// IsReasonHeading reports whether heading names a section that gives reasons: the context, or the rejected options.
func IsReasonHeading(heading string) bool {
	r := loadVocabulary().lookUpHeading(heading).meaning
	return r == roleBackground || r == roleRejected || r == roleAlternatives
}

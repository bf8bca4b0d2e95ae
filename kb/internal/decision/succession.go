package decision

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Ambiguity is an ambiguous statement about the status of a record. It supersedes nothing.
type Ambiguity struct {
	Line           int    // from 1
	Text           string // without markup
	Reason, Remedy string
}

// FindAmbiguities returns the ambiguous status statements in f, the record at path.
func FindAmbiguities(path string, f *markdown.File) []Ambiguity {
	d := parseDocument(path, f)
	doubts := d.parseSuccession().doubts
	status, _ := d.resolveStatus()
	for _, field := range d.findFields(roleStatus) { // for example, only the front matter was updated
		v, _ := d.findStatusValue(field)
		if other := parseStatus(v.text); other != "" && status != "" && other != status && len(parseStatusChoices(d.lines[v.line])) == 0 {
			doubts = append(doubts, Ambiguity{v.line + 1, formatStatusText(v.text),
				"differs from the status above it, which counts", "make the two agree"})
		}
	}
	return doubts
}

// A succession lists the records that one record supersedes and is superseded by.
type succession struct {
	supersedes, supersededBy []string
	statusText               string // of the first line that names a successor
	doubts                   []Ambiguity
}

func (d *document) parseSuccession() succession {
	var s succession
	status, _ := d.resolveStatus()
	for _, f := range d.findFields(roleStatus) {
		for i, v := range d.listStatements(f) {
			position := inStatusField
			if i == 0 && status == "" {
				position = asOnlyStatus
			}
			s.addStatement(d, v, position)
		}
	}
	for _, f := range d.findFields(roleSupersedes, roleSupersededBy) {
		for _, v := range d.listStatements(f) {
			if f.text != "" || f.syntax != inLine || isListItem(d.prose[v.line]) && !strings.Contains(maskLinks(v.text), ":") {
				v.text = strings.ReplaceAll(f.label, "-", " ") + ": " + v.text
				s.addStatement(d, v, outsideStatusField)
			}
		}
	}
	preamble := field{syntax: underHeading, body: d.findBodyStart(), end: max(d.contentStart, d.findBodyStart())}
	for _, f := range append([]field{preamble}, d.findFields(roleLinks)...) {
		for _, v := range d.listStatements(f) {
			isDetail := f.role == roleLinks && strings.HasPrefix(d.prose[v.line], "  ") // of the link above it
			if !isDetail {
				s.addStatement(d, v, outsideStatusField)
			}
		}
	}
	return s
}

var thisRecord = lazy.Regexp(`^[ >*!\[]*(?:(?:note|update|warning|important|caution)[\]:* ]+)?` +
	`(?:this (?:adr|decision|record|proposal|document|rfc) (?:has been |is |was )?(?:now )?)?`)

// A statementPosition is the location of a statement relative to the record's status.
type statementPosition int

const (
	outsideStatusField statementPosition = iota // the statement must start with the link phrase
	inStatusField
	asOnlyStatus // first in the status field of a record that states no known status
)

// passiveClause matches a clause "PREDICATE by RECORD" in tokenized text.
var passiveClause = lazy.Regexp(`(?:^|[.,;:(])[^\pL\d]*([\pL ]+) by (?:the )?[\[*\x60"(]*(?:#\d|0\d|` + mentionPattern + `)`)

// nonEndingVerbs relate two records that both stay active. They are the exceptions to the rule in normalizePassive.
var nonEndingVerbs = strings.Fields("extended refined clarified updated modified complemented supplemented blocked required")

// normalizePassive rewrites "PREDICATE by RECORD" in text as "superseded by RECORD" if the predicate ends the record:
// if it contains a status that does ("made obsolete"), or if it is the record's only status ("cancelled").
func normalizePassive(text string, position statementPosition) string {
	for _, m := range slices.Backward(passiveClause().FindAllStringSubmatchIndex(text, -1)) {
		predicate := slices.DeleteFunc(strings.Fields(text[m[2]:m[3]]), func(word string) bool { return slices.Contains(selfWords, word) })
		// A second word must be a complement ("rendered moot"). Otherwise the first is a subject or a qualifier.
		hasComplement := len(predicate) == 2 && (predicate[0] == "made" || strings.HasSuffix(predicate[0], "ed"))
		if len(predicate) != 1 && !hasComplement || loadVocabulary().inPart.occursIn(text[m[2]:m[3]]) {
			continue
		}
		status, _ := loadVocabulary().statuses.findFirst(strings.Join(predicate, " "))
		isSoleStatus := position == asOnlyStatus && m[0] == 0 && status.meaning == "" && !slices.Contains(nonEndingVerbs, predicate[0])
		if isEndedStatus(status.meaning) || isSoleStatus {
			text = text[:m[2]] + "superseded" + text[m[3]:]
		}
	}
	return text
}

// addStatement adds the records that statement v names after "supersedes" or "superseded by".
func (s *succession) addStatement(d *document, v value, position statementPosition) {
	text, refs := tokenize(d.path, v.text)
	text = normalizePassive(text[len(thisRecord().FindString(text)):], position)
	for from, opening := 0, position == outsideStatusField; ; opening = false {
		t, at := loadVocabulary().links.findFirst(text[from:])
		before := text[:from+max(at, 0)]
		if at < 0 || opening && (strings.ContainsFunc(before, unicode.IsLetter) || anyMention().MatchString(before)) {
			return
		}
		from = len(before) + len(t.text)
		clause := text[from:]
		if _, next := loadVocabulary().links.findFirst(clause); next >= 0 {
			clause = trimLastClause(clause[:next])
		}
		named := parseMentionList(d.path, clause, refs)
		isReported := slices.ContainsFunc(s.doubts, func(other Ambiguity) bool { return other.Line == v.line+1 })
		switch result := d.interpretPhrase(t, before, named); {
		case result == ambiguous && !isReported:
			s.doubts = append(s.doubts, Ambiguity{v.line + 1, formatStatusText(v.text),
				"can be read two ways, so it retires no record",
				`write "Supersedes ADR N" or "Superseded by ADR N", or else add "in part"`})
		case result != endsRecord:
		case t.meaning == roleSupersedes:
			s.supersedes = appendUnique(s.supersedes, named.refs)
		default:
			s.supersededBy = appendUnique(s.supersededBy, named.refs)
			s.statusText = cmp.Or(s.statusText, formatStatusText(v.text))
		}
	}
}

// An interpretation is whether a phrase such as "superseded by" ends a whole record. Greater values are more cautious.
type interpretation int

const (
	endsRecord interpretation = iota
	ambiguous
	notApplicable // it is about a part, about other records, or hypothetical
)

// interpretPhrase interprets phrase, given the text before it and the records named after it.
func (d *document) interpretPhrase(phrase term[role], before string, named mentionList) interpretation {
	switch {
	case len(named.refs) == 0 || noneValue().MatchString(named.before):
		return notApplicable
	case phrase.meaning == roleSupersedes:
		return max(interpretSubject(phrase, before), interpretObject(phrase, named))
	case loadVocabulary().inPart.occursIn(named.before) || isPartialReplacement(named.after):
		return notApplicable
	}
	// In "Accepted. Superseded ADR 1", the writer may have meant "supersedes".
	if phrase.locale == &english && !strings.Contains(phrase.text, " ") && strings.TrimSpace(named.before) == "" {
		if status, _ := d.resolveStatus(); status == record.StatusAccepted {
			return max(ambiguous, interpretSubject(phrase, before))
		}
	}
	return interpretSubject(phrase, before)
}

var (
	noneValue = lazy.Regexp(`^\PL*(?:none|nothing|nobody|no|not|n/?a|nil|null|tbd|aucune?|keine?|ningun[oa]?|nenhuma?)\b` +
		`|^\W*(?:[无無—–]|なし|- )\W*[(（]`)
	clauseBreak   = lazy.Regexp(`[.;。；!](?:\s|$|[^\x00-\x7f])|[,:(，：（|–—]|\s-\s|\b(?:and|but)\b`)
	sentenceBreak = lazy.Regexp(`[.;](?:\s|$)|[。；|]`)
	// selfWords may precede "superseded by" in a clause whose subject is the record itself.
	selfWords = strings.Fields(`this it itself adr decision record proposal document rfc one status is was has been got now since later then
		also fully wholly entirely completely effectively officially subsequently meanwhile hereby thereby therefore as of on in`)
	// otherWords mark a clause as negated, hypothetical or about another record.
	otherWords = strings.Fields(`which that who not never neither nor nothing if unless until will would may might could should`)
)

// trimLastClause removes the last clause of text, unless it is the only one or names a record.
func trimLastClause(text string) string {
	if before, mark, last := cutAtLast(text, clauseBreak()); mark != "" && !anyMention().MatchString(last) {
		return before
	}
	return text
}

// cutAtLast splits text around the last match of pattern. Without a match, all of text is returned as after.
func cutAtLast(text string, pattern *regexp.Regexp) (before, mark, after string) {
	matches := pattern.FindAllStringIndex(text, -1)
	if len(matches) == 0 {
		return "", "", text
	}
	m := matches[len(matches)-1]
	return text[:m[0]], text[m[0]:m[1]], text[m[1]:]
}

// interpretSubject determines from the text before phrase whether its subject is the whole record.
func interpretSubject(phrase term[role], before string) interpretation {
	_, _, sentence := cutAtLast(before, sentenceBreak())
	earlier, mark, clause := cutAtLast(sentence, clauseBreak())
	tokens := language.SplitWords(clause)
	isOther := func(word string) bool { return slices.Contains(otherWords, word) }
	if loadVocabulary().inPart.occursIn(clause) || anyMention().MatchString(clause) || slices.ContainsFunc(tokens, isOther) {
		return notApplicable
	}
	isActive := phrase.meaning == roleSupersedes
	if anyMention().MatchString(earlier) && !slices.Contains(tokens, "this") && !slices.Contains(tokens, "itself") {
		switch {
		case mark == "," && !isActive: // extends ADR 2, superseded by ADR 5
			return ambiguous
		case mark != "," && mark != "and" && mark != "but":
			return notApplicable
		}
	}
	subject := slices.DeleteFunc(tokens, func(word string) bool {
		return slices.Contains(selfWords, word) || isOnlyStatus(word) || strings.Trim(word, "0123456789") == "" || parseMonth(word) != "0"
	})
	const maxAdverbCount = 2 // for the languages without an adverb list
	if isActive || len(subject) == 0 || phrase.locale != &english && len(subject) <= maxAdverbCount {
		return endsRecord
	}
	return notApplicable
}

var (
	partName = lazy.Regexp(`§|\b(?:sections?|parts?|portions?|paragraphs?|clauses?|points?|items?|aspects?|chapters?|appendix|some)\b`)
	// narrowing matches text after a record's name that restricts the scope, unlike a title or a reason.
	narrowing = lazy.Regexp(`^[\]*\x60]*(?:['’]s\b|[\s,(]*(?:§|(?:sections?|parts?|paragraphs?|clauses?|points?|items?|decision \d|` +
		`regarding|concerning|with (?:respect|regard)|as (?:far as|regards)|insofar|where|for|on the|in the)\b))`)
	exclusive = lazy.Regexp(`^[^.;:"“]*?(?:[\s(,]only\s*(?:$|[).,;]|(?:for|in|on|where|as)\b)|` +
		`\bexcept\b|\([^()]*\b(?:sections?|portion)\))`)
	// remainder matches a statement, in the same sentence, that part of a record is still active.
	remainder = lazy.Regexp(`^[^.\d\x{e000}-\x{e3e8}]*\b(?:the rest|otherwise|still (?:stands?|holds?|appl)|` +
		`(?:remains?|stays?) (?:accepted|valid|active|intact|unchanged|in (?:force|effect|place)))`)
	// nextWord matches a word directly after a record's name, without punctuation.
	nextWord = lazy.Regexp(`^[\]*\x60]* +(\pL+)`)
	// linkingWords may be that word without naming a part, as "storage" does in "supersedes ADR 4 storage model".
	linkingWords = strings.Fields(`and but because since as on in with after from per by to following due which that whose so while
		entirely completely fully wholly altogether now too`)
	// wholeWords may occur between "supersedes" and a record without naming a part of it.
	wholeWords = strings.Fields(`the a an all both of in from by earlier previous prior original old older former existing whole entire
		one decision decisions record records adr adrs rfc proposal draft made recorded taken described and replaces extends no nr see`)
)

// interpretObject determines whether the object of phrase is whole records.
func interpretObject(phrase term[role], named mentionList) interpretation {
	isNarrowed := narrowing().MatchString(named.after) || isPartialReplacement(named.after)
	next := nextWord().FindStringSubmatch(named.after)
	switch {
	case partName().MatchString(named.before) || loadVocabulary().inPart.occursIn(named.before) || isNarrowed && len(named.refs) == 1:
		return notApplicable
	case isNarrowed: // all of them, or only the last?
		return ambiguous
	case phrase.locale == &english && (remainder().MatchString(named.after) || next != nil && !slices.Contains(linkingWords, next[1])):
		return ambiguous
	case phrase.locale == &english &&
		slices.ContainsFunc(language.SplitWords(named.before), func(word string) bool { return !slices.Contains(wholeWords, word) }):
		return ambiguous // "the polling in ADR 1" may be all of it
	}
	return endsRecord
}

// isPartialReplacement reports whether after, the text that follows a record's name, restricts the replacement.
func isPartialReplacement(after string) bool {
	if rest := after[len(firstMention().FindString(after)):]; narrowing().MatchString(rest) && remainder().MatchString(rest) {
		return true
	}
	if end := sentenceBreak().FindStringIndex(after); end != nil {
		after = after[:end[0]]
	}
	isTitle := strings.IndexAny(strings.TrimLeft(after, "]*` "), `:"“`) == 0
	return !isTitle && loadVocabulary().inPart.occursIn(after) || exclusive().MatchString(after)
}

// listStatements returns the values of f with wrapped lines joined. Each has the position of its first line.
func (d *document) listStatements(f field) []value {
	values := d.listValues(f)
	if f.text != "" && f.syntax == inLine { // the value may continue below the label
		values = append(values, d.listValues(field{syntax: underHeading, body: f.body, end: f.end})...)
	}
	var joined []value
	for i, v := range values {
		last := len(joined) - 1
		switch {
		case i > 0 && v.line == values[i-1].line+1 && continuesStatement(values[i-1].text, d.lines[v.line]):
			joined[last].text += " " + strings.TrimLeft(v.text, "> ")
		case i > 0 && f.text != "" && f.syntax == inLine:
			return joined
		case !strings.HasPrefix(v.text, "[ ]"):
			joined = append(joined, v)
		default:
			joined = append(joined, value{line: v.line})
		}
	}
	return slices.DeleteFunc(joined, func(v value) bool { return v.text == "" })
}

var anyLabelStart = lazy.Regexp(`^[\s>*_]*[\pL -]{1,30}[*_]*[:：]`)

// continuesStatement reports whether line continues the statement in above.
func continuesStatement(above, line string) bool {
	if isListItem(line) || splitCells(line) != nil || anyLabelStart().MatchString(line) || strings.HasPrefix(line, "#") {
		return false
	}
	folded := strings.TrimLeft(foldText(line), "> *_")
	_, linkAt := loadVocabulary().links.findFirst(folded)
	_, statusAt := loadVocabulary().statuses.findFirst(folded)
	if linkAt == 0 || statusAt == 0 {
		_, linkAbove := loadVocabulary().links.findFirst(strings.TrimLeft(foldText(above), "> *_"))
		isComplete := isOnlyStatus(above) || linkAbove == 0 && len(language.SplitWords(maskLinks(above))) <= maxStatusWords
		return startsLower(line) && !isComplete
	}
	return startsLower(line) && !startsLower(above) || strings.HasPrefix(strings.TrimSpace(line), "by ") ||
		!isOnlyStatus(above) || loadVocabulary().links.occursIn(foldText(above))
}

func appendUnique(list, more []string) []string {
	for _, s := range more {
		if !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return list
}

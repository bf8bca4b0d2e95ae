package classify

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

type field int

const (
	conclusion field = iota
	background
	evidence
	nextSteps
	fieldCount
)

// labels name a field before a colon. They are removed from the text.
var labels = [fieldCount]cues{
	conclusion: "conclusion|decision|outcome|fix|solution|结论|决定|解决办法",
	background: "background|context|reason|why|problem|symptom|背景|原因|问题",
	evidence:   "evidence|proof|source|证据|依据",
	nextSteps:  "next steps|next step|next up|next|todo|to do|to-do|follow-up|follow up|action item|下一步|接下来|待办|后续",
}

var (
	// reasonCues omits "since" and "so that", which may also state a time or a result. Such a note is not split.
	reasonCues = cues("because|as they|as it|as we|as there|因为|由于|原因是")
	// boundReasons precede a noun, which cannot stand alone in a field.
	boundReasons = cues("because of")
	// alternativeCues introduce a reason. They are kept, because removing them would invert the clause.
	alternativeCues  = cues("otherwise|or else|否则|不然")
	presentTenseCues = cues("is|are|be|isn't|aren't|get|gets|has|have|must|should|will|can|now")
	pastForms        = set("was were had did came went took ran got began grew fell rose broke lost wrote")
	resultCues       = language.Results + "|that's why|it turns out that|it turns out|turns out that|turns out|turned out|于是"
	// boundResults introduce a purpose or a degree, not a result.
	boundResults = cues("so that|so far|so as|so long|so much|so many|so on|turned out to|turns out to")
	purposeWords = cues("can|can't|cannot|could|won't|doesn't|don't|never")

	evidenceCues = cues("measured|we measured|i measured|verified|confirmed|reproduced|tested|benchmarked|profiled|checked with|" +
		"see|seen in|as shown|as seen|as measured|according to|实测|经测试|测试表明|测试显示|压测|日志显示|监控显示|数据显示|已验证|验证过|参见|详见")
	evidenceNouns = cues("benchmark|benchmarks|profile|profiler|profiling|logs|trace|traces|test|tests|metrics|graph|flamegraph|" +
		"pprof|dashboard")
	evidenceVerbs   = cues("show|shows|showed|confirm|confirms|confirmed|prove|proves|proved")
	generalisations = cues("every|all|none of|most of|in every case|in all cases")
	changeVerbs     = cues("dropped|fell|went|rose|down from|up from|improved|took|takes|grew|shrank|faster|slower|smaller|larger|" +
		"降到|降至|下降|提升|耗时")

	// nextLabels are removed, because they duplicate the field name.
	nextLabels = cues("the next step is to|next step is to|next steps are to|next we need to|next we should|next we will|" +
		"next we'll|下一步是|下一步|接下来")
	nextCues = cues("still need to|we still need to|still needs|still have to|still to do|need to|we need to|i need to|" +
		"we should|i should|will add|will write|will check|will try|remember to|don't forget to|we will|we'll|i will|i'll|" +
		"will need to|then we|tomorrow|follow up|revisit|后续|之后要|之后再|还需要|还要|记得|待确认|明天")
	conjunctions    = cues("and|but|also")
	imperativeVerbs = set("add write check run fix remove test try update move ask we i migrate measure")
)

// An assignedClause is a clause with its destination field.
type assignedClause struct {
	language.Clause
	field  field
	hasCue bool // the field was assigned by a cue in this clause
}

type fieldAssigner struct {
	text              string
	clauses           []assignedClause
	keepReasons       bool // reasons and results stay in the field of the preceding clause
	hasBlocks         bool // the text has a list or code, so only a label at the start of a line splits it
	movedToBackground bool // the clauses before a result were moved to Background
}

func (s *fieldAssigner) assignClauses() {
	for _, c := range language.SplitClauses(s.text) {
		s.assignClause(c)
	}
}

// conclusionNeedsBackground reports whether the conclusion is meaningless without the background: "Dropped it."
func (s *fieldAssigner) conclusionNeedsBackground() bool {
	text := s.joinField(conclusion)
	if text == "" || s.joinField(background) == "" {
		return false
	}
	hasNoun := slices.ContainsFunc(similar.Parse(text).ExtractWords(), func(w similar.Word) bool { return !w.Verb })
	hasPronoun := slices.ContainsFunc(strings.Fields(text), isPronoun)
	return hasPronoun && !hasNoun || s.movedToBackground && needsContext(strings.TrimSuffix(text, "."))
}

func assignFields(text string, isRejection bool) record.Fields {
	s := fieldAssigner{text: text, hasBlocks: hasBlocks(text)}
	if _, label := parseLabel(text); s.hasBlocks && label == 0 {
		return record.Fields{Conclusion: text}
	}
	if s.assignClauses(); !s.hasBlocks && (s.conclusionNeedsBackground() || isRejection && s.movedToBackground) {
		s = fieldAssigner{text: text, keepReasons: true}
		s.assignClauses()
	}
	fields := record.Fields{
		Background: s.joinField(background), Conclusion: s.joinField(conclusion), Evidence: s.joinField(evidence),
		NextSteps: s.joinField(nextSteps),
	}
	if fields.Conclusion == "" && fields.NextSteps == "" || fields.Conclusion != "" && !s.hasCue() {
		return record.Fields{Conclusion: text}
	}
	return fields
}

// hasBlocks reports whether text has several lines, including a list item, a table row or code.
func hasBlocks(text string) bool {
	lines := strings.Split(text, "\n")
	return len(lines) > 1 && slices.ContainsFunc(lines, func(line string) bool {
		return markdown.ParseListMarker(line) != "" || line != "" && strings.ContainsAny(line[:1], "`~| \t")
	})
}

// hasCue reports whether any clause had a cue. Otherwise the note is stored verbatim.
func (s *fieldAssigner) hasCue() bool {
	return slices.ContainsFunc(s.clauses, func(p assignedClause) bool { return p.hasCue })
}

// assignClause assigns c to a field: by its cue, or else the field of the clause that it continues.
func (s *fieldAssigner) assignClause(c language.Clause) {
	text := c.Slice(s.text)
	p := assignedClause{Clause: c, hasCue: true}
	prefixLength := 0
	if f, n := parseLabel(text); n > 0 && (!s.hasBlocks || c.Start == 0 || s.text[c.Start-1] == '\n') {
		p.field, prefixLength = f, n
	} else if s.hasBlocks {
		p.field, p.hasCue = s.getLastClause().field, false
	} else if n, ok := s.matchNextStep(c, text); ok {
		p.field, prefixLength = nextSteps, n
	} else if n, ok := s.matchReason(c, text); ok {
		p.field, prefixLength = background, n
	} else if n := s.matchResult(c, text); n > 0 {
		s.moveToBackground()
		prefixLength = n
	} else if len(s.clauses) > 0 && s.isEvidence(c, text) {
		p.field = evidence
	} else {
		p.field, p.hasCue = s.inheritField(c), false
	}
	p.Start = c.End - len(strings.TrimLeft(text[prefixLength:], " :：,"))
	s.clauses = append(s.clauses, p)
}

// parseLabel parses a label such as "Evidence:", optionally after a bullet, or a bare "TODO". It returns the field and the
// label's length.
func parseLabel(text string) (field, int) {
	name := strings.TrimLeft(text, "-* ")
	for f, list := range labels {
		label := list.MatchPrefix(name)
		rest := strings.TrimLeft(name[len(label):], "* ")
		if label != "" && (strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "：") || label == "TODO") {
			return field(f), len(text) - len(rest)
		}
	}
	return conclusion, 0
}

func (s *fieldAssigner) matchNextStep(c language.Clause, text string) (prefixLength int, ok bool) {
	rest := strings.TrimSpace(text[len(conjunctions.MatchPrefix(text)):])
	if label := nextLabels.MatchPrefix(rest); label != "" && len(label) < len(rest) {
		return len(text) - len(rest) + len(label), true
	}
	if len(s.clauses) == 0 {
		return 0, false
	}
	if first, after, _ := strings.Cut(rest, " "); strings.EqualFold(first, "next") {
		verb, _, _ := strings.Cut(after, " ")
		isImperative := imperativeVerbs.Has(language.NormalizeWord(verb)) || similar.IsVerb(verb) && verb != "time" && verb != "release"
		return len(text) - len(after), after == "" || isImperative
	}
	isMainClause := c.After != language.FullStop && isSubordinate(s.getLastClause().Slice(s.text)) // "After X, we will Y"
	return len(text) - len(rest), nextCues.MatchesPrefix(rest) && !isMainClause
}

func (s *fieldAssigner) matchReason(c language.Clause, text string) (prefixLength int, ok bool) {
	cue := strings.ToLower(reasonCues.MatchPrefix(text))
	rest := strings.Fields(text[len(reasonCues.MatchPrefix(text)):])
	switch {
	case s.keepReasons, s.getLastClause().field != conclusion && c.After != language.FullStop:
		return 0, false
	case len(s.clauses) > 0 && alternativeCues.MatchesPrefix(text):
		return 0, true
	case cue == "" || len(rest) == 0 || boundReasons.MatchesPrefix(text):
		return 0, false
	case strings.HasPrefix(cue, "as "):
		return len("as "), c.After == language.Pause && !isPastTense(text)
	}
	return len(cue), true
}

// isPastTense reports whether text is in the past tense.
func isPastTense(text string) bool {
	return !presentTenseCues.OccursIn(text) && slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		return pastForms.Has(language.NormalizeWord(word)) || strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed")
	})
}

func (s *fieldAssigner) matchResult(c language.Clause, text string) (prefixLength int) {
	cue := resultCues.MatchPrefix(text)
	if s.keepReasons || cue == "" || len(cue) == len(text) || len(s.clauses) == 0 ||
		boundResults.MatchesPrefix(text) || s.getLastClause().field == nextSteps {
		return 0
	}
	// In "Pin the image, so builds don't drift", "so" introduces the purpose of an imperative.
	opener, _, _ := strings.Cut(s.getLastClause().Slice(s.text), " ")
	if c.After != language.FullStop && strings.EqualFold(cue, "so") && purposeWords.OccursIn(text) && s.getLastClause().field == conclusion &&
		(similar.IsVerb(opener) && !strings.HasSuffix(opener, "s") || strings.EqualFold(opener, "we")) {
		return 0
	}
	return len(cue)
}

// moveToBackground reassigns the sentence that precedes a result to Background.
func (s *fieldAssigner) moveToBackground() {
	s.movedToBackground = true
	for i := len(s.clauses) - 1; i >= 0; i-- {
		p := &s.clauses[i]
		if p.field == conclusion {
			p.field = background
		}
		if p.After == language.FullStop || p.hasCue && p.After != language.NoBreak {
			return
		}
	}
}

func (s *fieldAssigner) isEvidence(c language.Clause, text string) bool {
	switch {
	case evidenceCues.MatchesPrefix(text), evidenceNouns.OccursIn(text) && evidenceVerbs.OccursIn(text):
		return true
	case c.After == language.FullStop && generalisations.MatchesPrefix(text): // "Every crash followed a deploy"
		return isPastTense(text)
	}
	afterChange := c.After == language.Pause && editVerbs.MatchesPrefix(trimFillerPrefixes(s.getLastClause().Slice(s.text))) &&
		!conjunctions.MatchesPrefix(text)
	return (c.After == language.FullStop || afterChange) && changeVerbs.OccursIn(text) && strings.ContainsAny(text, "0123456789")
}

// inheritField returns the field of a clause that has no cue.
func (s *fieldAssigner) inheritField(c language.Clause) field {
	last := s.getLastClause()
	switch {
	case last.hasCue && last.Start == last.End: // a label on a line of its own
		return last.field
	case c.After == language.FullStop:
		return conclusion
	case last.field == background && last.hasCue && last.After == language.FullStop &&
		!strings.ContainsAny(s.text[max(0, last.Start-4):last.Start], ":："):
		return conclusion // "Because X, Y"
	case last.field == background && strings.HasSuffix(s.text[:c.Start], "，"):
		return conclusion // a Chinese reason ends at its comma
	}
	return last.field
}

func (s *fieldAssigner) getLastClause() assignedClause {
	if len(s.clauses) == 0 {
		return assignedClause{}
	}
	return s.clauses[len(s.clauses)-1]
}

// joinField joins the clauses of f. Adjacent clauses keep the punctuation between them.
func (s *fieldAssigner) joinField(f field) string {
	var sentences []string
	for i := 0; i < len(s.clauses); i++ {
		if s.clauses[i].field != f {
			continue
		}
		start := s.clauses[i].Start
		for i+1 < len(s.clauses) && s.clauses[i+1].field == f && !s.clauses[i+1].hasCue {
			i++
		}
		end := s.clauses[i].End
		if mark, size := utf8.DecodeRuneInString(s.text[end:]); end > start && strings.ContainsRune("?!？！", mark) {
			end += size
		}
		if text := strings.TrimLeft(s.text[start:end], " \n,，"); text != "" {
			sentences = append(sentences, language.FormatSentence(text))
		}
	}
	return strings.ReplaceAll(strings.Join(sentences, " "), "。 ", "。")
}

package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

// A routing is the destination of a piece, with its details.
type routing struct {
	destination  Destination
	field        savefile.Field // in a save file
	kind         record.Kind    // in the log, which also takes the overflow of other layers
	note         string         // explains an unexpected destination
	isUserChoice bool           // by the user
}

// Patterns that classify a section by its heading, in English and Chinese.
var (
	rejectionHeading = lazy.Regexp(`(?i)\b(?:rejected|ruled out|dead ends?|(?:failed|abandoned) (?:approach|attempt)\w*|` +
		`already tried|did(?: not|n't) work)\b|已否决|失败的尝试`)
	pitfallHeading    = lazy.Regexp(`(?i)\b(?:gotchas?|pitfalls?|caveats?|traps?|lessons?)\b|踩坑|教训`)
	decisionHeading   = lazy.Regexp(`(?i)\bdecisions?\b|决策|决定`)
	conventionHeading = lazy.Regexp(`(?i)\b(?:conventions?|preferences?|(?:coding|code) (?:style|standards?|patterns?)|` +
		`guidelines?|rules|naming)\b|约定|规范|偏好`)
	factHeading = lazy.Regexp(`(?i)\b(?:architecture|tech(?:nology)? stack|glossary|off-limits|` +
		`repo(?:sitory)? layout|commands)\b|架构|技术栈|术语`)
)

// A headingRule maps the headings that match pattern to a value.
type headingRule[T any] struct {
	value   T
	pattern func() *regexp.Regexp
}

// matchHeading returns the value of the first of rules that matches heading, or the zero value.
func matchHeading[T any](rules []headingRule[T], heading string) (none T) {
	for _, c := range rules {
		if c.pattern().MatchString(heading) {
			return c.value
		}
	}
	return none
}

var kindRules = []headingRule[record.Kind]{
	{record.KindRejected, rejectionHeading}, {record.KindPitfall, pitfallHeading}, {record.KindDecision, decisionHeading},
}

var stateFieldRules = []headingRule[savefile.Field]{
	{savefile.Next, lazy.Regexp(`(?i)\b(?:next(?: steps?| up| actions?| milestone| session)|` +
		`(?:what'?s|what is|up) next|to-?dos?|remaining work|left to)\b|^\W*next\W*$|下一步|待办`)},
	{savefile.Failures, lazy.Regexp(`(?i)\b(?:blockers?(?:\W*$|\s*[/&(]| and )|blocked|known (?:issues|bugs)|` +
		`open (?:issues|questions|problems)|failing)|已知问题|阻塞`)},
	{savefile.Current, lazy.Regexp(`(?i)\b(?:current(?:ly)? (?:work|focus|tasks?|stat(?:e|us)|sprint|position)|` +
		`in progress|tl;?dr|where (?:we are|things stand))|^\W*(?:status|state|now)\W*$|当前|进行中`)},
	{savefile.Changes, lazy.Regexp(`(?i)\brecent changes\b|\bchanges made\b|最近的?(?:变更|改动)`)},
	{savefile.Files, lazy.Regexp(`(?i)\b(?:key|relevant|important) files\b|关键文件`)},
	{savefile.Constraints, lazy.Regexp(`(?i)\bconstraints\b|约束`)},
	{savefile.Goal, lazy.Regexp(`(?i)^[\W\d]*(?:the |current )?(?:goals?|objectives?|task)\W*$|^目标$`)},
}

func matchStateField(heading string) savefile.Field { return matchHeading(stateFieldRules, heading) }

// contextSections maps the headings of other layouts to the sections of a new CONTEXT.md.
var contextSections = []headingRule[string]{
	{"Goal", lazy.Regexp(`(?i)^\W*(?:project |core )?(?:overview|goals?|purpose)\W*$`)},
	{"Definition of done", lazy.Regexp(`(?i)^\W*success criteria\W*$`)},
	{"Stack", lazy.Regexp(`(?i)^\W*(?:technologies used|tech(?:nology)? stack|技术栈)`)},
	{"Layout", lazy.Regexp(`(?i)^\W*(?:project|repo|repository|directory|folder) (?:structure|layout)`)},
	{"Commands", lazy.Regexp(`(?i)^\W*(?:\w+ )?commands\W*$`)},
}

// findStandardSection returns the title of the standard section that p belongs in, or "".
func findStandardSection(p piece) string {
	if p.destination != Context {
		return ""
	}
	return matchHeading(contextSections, p.title)
}

// routePiece chooses a destination from the category, date and heading of p. The default is the log, which costs no context until
// it is searched, and from which an entry can be promoted.
func routePiece(p piece) routing {
	d := routing{destination: Log, kind: cmp.Or(matchHeading(kindRules, p.title), record.KindNote), field: matchStateField(p.title)}
	note, static := p.source.frontMatter.kind, Context
	if note == feedbackNote || note == personalNote || conventionHeading().MatchString(p.title) || statesRules(p) {
		static = Conventions
	}
	switch {
	case p.isTemplate:
		d.destination, d.note = Dropped, "it is a blank form"
	case !p.isEmpty() && len(markdown.StripTemplatePrompts(p.text())) == 0 && strings.Contains(p.text(), "<!--"):
		d.destination, d.note = Dropped, "it holds only comments"
	case p.isFrontMatter && p.source.frontMatter.inclusion == "always" && len(p.lines()) == 1:
		d.destination, d.note = Dropped, "it contains only a setting"
	case p.isDecision():
		d.destination = Decision
	case cmp.Or(p.source.frontMatter.inclusion, "always") != "always":
		d.note = "its source is loaded only for some tasks"
	case p.category == categoryDecisionLog:
		d.kind = record.KindNote // it introduces decisions and is not one
	case p.hasOwnDate || p.category == categoryOutdatedState || note == projectNote || isIndex(p),
		d.kind == record.KindRejected && note == "":
	case isInactive(p):
		d.kind, d.note = record.KindNote, "it says that it no longer holds"
	case note != "":
		d.destination = static
	case d.field != "" && slices.ContainsFunc(strings.Split(p.title, ": "), isDoneHeading):
	case p.isFrontMatter, p.isPreamble && selfDescription().MatchString(p.text()):
	case p.category == categoryFacts && d.field == savefile.Next:
		d.destination = State
	case p.category == categoryFacts:
		d.destination = static
	case d.kind == record.KindPitfall:
	case p.category == categoryState && d.field != "":
		d.destination = State
	case static == Conventions || factHeading().MatchString(p.title):
		d.destination = static
	case p.category == categoryState && p.isPreamble && len(p.headingPath) == 0:
		d.destination, d.field = State, savefile.Current
	}
	return d
}

var (
	ruleWord        = lazy.Regexp(`(?i)\b(?:do not|don['’]t|never|always)\b`)
	selfDescription = lazy.Regexp(`(?i)^\W*this (?:file|document) \w+s\b[^\n]*(?:\n[^\n]*){0,3}$`)
	rulePrefix      = lazy.Regexp(`(?i)^\W*(?:do not|don['’]t|never|always|must|prefer|avoid)\b|^\W*(?:不要|禁止|必须)`)
)

// statesRules reports whether the heading of p, or most of its statements, are worded as rules.
func statesRules(p piece) bool {
	statements := markdown.ParseStatements(p.lines())
	rules := countMatching(statements, func(s markdown.Statement) bool { return rulePrefix().MatchString(s.Text) })
	return ruleWord().MatchString(p.title) || 2*rules > len(statements)
}

var revisionWord = lazy.Regexp(`(?i)\b(?:updated|revised|latest)\b`)

// routeOutdatedToLog reroutes the pieces that a later section updates, as "Next steps (updated)" does "Next steps".
func routeOutdatedToLog(pieces []piece) {
	isUpdated := false
	for i, p := range slices.Backward(pieces) {
		if p.destination != State || p.field != savefile.Next {
			continue
		}
		if isUpdated {
			pieces[i].destination, pieces[i].note = Log, "a later section updates it"
		}
		isUpdated = isUpdated || revisionWord().MatchString(p.title)
	}
}

// isInactive reports whether the title or first paragraph of p has a status such as "superseded".
func isInactive(p piece) bool {
	opening, _, _ := strings.Cut(p.text(), "\n\n")
	p.headingPath = nil
	return !parseFragment("Status: "+cutStatus(&p)).IsActive() || !parseFragment(opening).IsActive()
}

// isIndex reports whether p is only a list of links to other notes.
func isIndex(p piece) bool {
	return !p.isEmpty() && !slices.ContainsFunc(p.lines(), func(line string) bool {
		isLink := slices.ContainsFunc(markdown.ParseLinks(line), func(l record.Link) bool { return record.IsMarkdown(l.Href) })
		isLink = isLink && strings.HasPrefix(trimListMarker(line), "[")
		return !isLink && !markdown.IsBlank(line) && !strings.HasPrefix(line, "#")
	})
}

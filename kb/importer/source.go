package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

// A sourceCategory classifies the main content of a file.
type sourceCategory int

const (
	categoryNotes         sourceCategory = iota // unclassified text
	categoryFacts                               // lasting facts
	categoryState                               // the current state of the work, and lessons
	categoryDecisionLog                         // one decision per section
	categoryRecord                              // a single decision record
	categoryJournal                             // one day's history
	categoryOutdatedState                       // an outdated state of the work
)

// knownFiles are in order of priority for the limited space in the static layer and the save file.
var knownFiles = []struct {
	key      string
	category sourceCategory
}{
	{"projectbrief", categoryFacts}, {"memory", categoryFacts}, {"techcontext", categoryFacts},
	{"productcontext", categoryFacts}, {"systempatterns", categoryFacts},
	{"handoff", categoryState}, {"activecontext", categoryState}, {"progress", categoryState}, {"state", categoryState},
	{"decisions", categoryDecisionLog}, {"decisionlog", categoryDecisionLog}, {"dreams", categoryJournal},
}

// normalizeName returns the letters of the stem of name in lower case, so that projectBrief.md equals project-brief.md.
func normalizeName(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(record.GetStem(name), func(r rune) bool { return !unicode.IsLetter(r) }), ""))
}

// classifyByName returns the category that name, a slash-separated path, implies.
func classifyByName(name string) sourceCategory {
	key, isDated := normalizeName(name), parseDateFromPath(name) != ""
	for _, known := range knownFiles {
		if key == known.key && !isDated || known.key == "handoff" && strings.HasPrefix(key, known.key) && daylog.ParseFileDate(name) == "" {
			return known.category
		}
	}
	switch {
	case isDated:
		return categoryJournal
	case decision.AcceptsNewRecords(record.GetStem(name)):
		return categoryDecisionLog
	}
	return categoryNotes
}

// instructionFile matches the names of assistants' instruction files.
var instructionFile = lazy.Regexp(`(?i)^(?:claude|agents?|gemini)\b|(?:rules|instructions|conventions)(?:\.\w+)?$|\.mdc$`)

// classifySource returns the category from name, or from text if name is not conclusive.
func classifySource(name, text string) sourceCategory {
	named := classifyByName(name)
	if named != categoryNotes && named != categoryJournal {
		return named
	}
	f := markdown.Parse([]byte(text))
	headings := markdown.Scan(f.Lines).Headings
	isOnePage := countMatching(headings, func(h markdown.Heading) bool { return h.Level == 1 }) == 1 &&
		countMatching(headings, func(h markdown.Heading) bool { return !isPart(h.Text) && h.Level == 2 }) < 2
	switch likeness, _ := decision.Recognise(path.Base(name), f, true); {
	case likeness == decision.Certain && (isOnePage || named == categoryNotes && decision.IsOrdered(path.Base(name))):
		return categoryRecord
	case named == categoryJournal:
		return categoryJournal
	case instructionFile().MatchString(path.Base(name)):
		return categoryFacts
	case len(headings) > 0 && headings[0].Level == 1 && decision.AcceptsNewRecords(headings[0].Text):
		return categoryDecisionLog
	case slices.ContainsFunc(headings, func(h markdown.Heading) bool {
		return h.Level <= 2 && slices.Contains([]savefile.Field{savefile.Next, savefile.Current}, matchStateField(h.Text))
	}):
		return categoryState
	}
	return categoryNotes
}

// The types of Claude Code's notes.
const (
	personalNote  = "user"
	feedbackNote  = "feedback"
	projectNote   = "project"
	referenceNote = "reference"
)

// A source is a file to import.
type source struct {
	origin      string // its name as written into the base
	text        string
	category    sourceCategory
	pathDate    string // the date in its path, or ""
	frontMatter frontMatter
	modTime     time.Time
	projectPath string // its path from the project root, or "" if it is outside
	index       int    // among the result's sources
	inScope     []bool // for each line, whether it applies to this project; nil if all lines do
}

// newSource returns the source for text. name is the file's full slash-separated path.
func newSource(name, origin, text string, modified time.Time) *source {
	text = clearGeneratedBlock(text)
	return &source{
		origin: origin, text: text, category: classifySource(name, text), pathDate: parseDateFromPath(name),
		frontMatter: readFrontMatter(text), modTime: modified,
	}
}

// clearGeneratedBlock empties the lines that "lore connect" wrote in an instruction file. Line numbers are preserved.
func clearGeneratedBlock(text string) string {
	lines := strings.Split(text, "\n")
	first := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), markdown.BlockBegin) })
	last := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == markdown.BlockEnd })
	if first >= 0 && last > first {
		clear(lines[first : last+1])
	}
	return strings.Join(lines, "\n")
}

// handoffSortKey orders hand-offs by the date in their names, with an undated HANDOFF.md last.
func (s *source) handoffSortKey() string {
	switch key := normalizeName(s.origin); {
	case key == "handoff":
		return cmp.Or(s.pathDate, "now")
	case strings.HasPrefix(key, "handoff"):
		return s.pathDate
	}
	return ""
}

func (s *source) computeRank() int {
	if s.frontMatter.kind != "" {
		return 1 // short and curated, like MEMORY.md
	}
	for i, known := range knownFiles {
		if normalizeName(s.origin) == known.key {
			return i
		}
	}
	return len(knownFiles)
}

// clearIndexLines empties the lines that link to one of names. Line numbers are preserved.
func (s *source) clearIndexLines(names []string) {
	lines := strings.Split(s.text, "\n")
	for i, line := range lines {
		if slices.ContainsFunc(markdown.ParseLinks(line), func(l record.Link) bool { return slices.Contains(names, path.Base(l.Href)) }) {
			lines[i] = ""
		}
	}
	s.text = strings.Join(lines, "\n")
}

type frontMatter struct {
	name      string
	kind      string // one of the types of note, or ""
	inclusion string // when Kiro loads a steering file: "always", "fileMatch", "manual" or ""
}

func readFrontMatter(text string) frontMatter {
	var front frontMatter
	lines := strings.Split(text, "\n")
	for _, line := range lines[:markdown.Scan(lines).FrontMatterEnd()] {
		// Parsed per line, because an unquoted colon in one value makes the whole block invalid YAML.
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		if yaml.Unmarshal([]byte(value), &value) != nil {
			value = strings.TrimSpace(value)
		}
		switch {
		case key == "name":
			front.name = markdown.CollapseWhitespace(value)
		case key == "inclusion":
			front.inclusion = value
		case key == "type" && slices.Contains([]string{personalNote, feedbackNote, projectNote, referenceNote}, value):
			front.kind = value
		}
	}
	return front
}

package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/internal/tokens"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Size is the length of the static layer.
type Size struct {
	Lines  int `json:"lines"`
	Tokens int `json:"tokens"`
	Guide  int `json:"guide"` // the recommended maximum line count
}

// A staticLayer is a snapshot of CONTEXT.md and CONVENTIONS.md.
type staticLayer struct {
	paths    map[Target]string
	files    map[string]*markdown.File
	sections []record.Item
	lines    []ageing.Line
	guide    int
}

func loadStatic(snapshot *kb.Snapshot, draft *store.Draft) (*staticLayer, error) {
	s := &staticLayer{
		paths: map[Target]string{
			ToContext: snapshot.Catalog.ResolveCase(record.ContextFile), ToConventions: snapshot.Catalog.ResolveCase(record.ConventionsFile),
		},
		files: map[string]*markdown.File{}, guide: snapshot.Config().Limits.StaticLines,
	}
	for _, name := range []string{s.paths[ToContext], s.paths[ToConventions]} {
		data, err := draft.Read(name)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w; make it a readable file inside the project", name, store.UnwrapPathError(err))
		}
		s.files[name] = markdown.Parse(data)
		s.sections = append(s.sections, catalog.Parse(name, catalog.StaticFile, s.files[name])...)
	}
	for _, section := range s.sections {
		s.lines = append(s.lines, ageing.ParseLines(section)...)
	}
	return s, nil
}

func (s *staticLayer) measureSize() Size {
	size := Size{Guide: s.guide}
	for _, f := range s.files {
		size.Lines += len(f.Lines)
		size.Tokens += tokens.Count(f.Text())
	}
	return size
}

func (s *staticLayer) listTexts() []string {
	texts := make([]string, len(s.lines))
	for i, line := range s.lines {
		texts[i] = line.Text
	}
	return texts
}

// listHeadings returns the headings below the title in the file of target. For a decision it uses CONTEXT.md.
func (s *staticLayer) listHeadings(to Target) []string {
	name := cmp.Or(s.paths[to], s.paths[ToContext])
	var titles []string
	for i, h := range markdown.Scan(s.files[name].Lines).Headings {
		if i > 0 || h.Level > 1 {
			titles = append(titles, markdown.UnescapeInline(h.Text))
		}
	}
	return titles
}

// findLine returns the line that equals text. Unlike a line number, the text is unaffected by other edits.
func (s *staticLayer) findLine(text string) (ageing.Line, error) {
	i := slices.IndexFunc(s.lines, func(line ageing.Line) bool { return line.Text == text })
	if i < 0 {
		return ageing.Line{}, fmt.Errorf("the static layer no longer contains the line %.60q; reload it and choose again", text)
	}
	return s.lines[i], nil
}

// findSection returns the section of the file name that contains line.
func (s *staticLayer) findSection(name string, line int) record.Item {
	var found record.Item
	for _, section := range s.sections {
		if section.Path == name && section.Line <= line {
			found = section
		}
	}
	return found
}

// A LineMatch is a static line, or the conclusion of a decision, that a promotion repeats or contradicts.
type LineMatch struct {
	ageing.Line
	Relation record.Relation `json:"relation"` // repeat, conflict or rejected
	Unsure   bool            `json:"unsure"`   // low confidence; it does not block the promotion
}

func (c LineMatch) isBlocking() bool { return !c.Unsure && c.Relation != record.RelationRejected }

// addLine appends text as a list item to the content directly under heading, creating heading if necessary. It returns the item's
// line number.
func addLine(f *markdown.File, name, heading, text string) int {
	if len(markdown.TrimBlank(f.Lines)) == 0 {
		f.Append("# " + language.Capitalise(strings.ToLower(record.GetStem(name))))
	}
	headings := markdown.Scan(f.Lines).Headings
	index := slices.IndexFunc(headings, func(h markdown.Heading) bool { return strings.EqualFold(markdown.UnescapeInline(h.Text), heading) })
	if index < 0 {
		f.AppendBlock("## "+markdown.EscapeInline(heading), "", "- "+text)
		return len(f.Lines)
	}
	start, end := headings[index].Index, len(f.Lines)
	if index+1 < len(headings) {
		end = headings[index+1].Index
	}
	for end > start+1 && (markdown.IsBlank(f.Lines[end-1]) || isAnnotation(f.Lines[end-1])) {
		end--
	}
	added := []string{"", "- " + text}
	if own := markdown.ParseStatements(f.Lines[start:end]); len(own) > 0 && skipIndentedCode(f, start+own[len(own)-1].End) == end {
		if bullet := strings.TrimSpace(own[len(own)-1].Marker); len(bullet) == 1 {
			added = []string{bullet + " " + text}
		}
	}
	lineNumber := end + len(added)
	if index+1 < len(headings) && headings[index+1].Underlined && headings[index+1].Index == end {
		added = append(added, "") // otherwise the heading would continue the list item
	}
	f.Splice(end, end, added...)
	return lineNumber
}

func isAnnotation(line string) bool {
	_, ok := markdown.ParseAnnotation(line, 0)
	return ok
}

// replaceLine replaces old with text, and returns its line number. A table row is removed, and text is appended to section.
func replaceLine(f *markdown.File, old ageing.Line, section, text string) int {
	if old.Marker == "" && strings.HasPrefix(f.Lines[old.Line-1], "|") {
		f.Splice(old.Line-1, old.EndLine)
		return addLine(f, old.Path, section, text)
	}
	f.Splice(old.Line-1, skipIndentedCode(f, old.EndLine), old.Marker+text)
	return old.Line
}

// maxSourceLinks limits the links of one line, which cost tokens in every briefing. Every source still links back to the line.
const maxSourceLinks = 3

// appendSourceLinks returns text followed by links to the first and the latest of sources.
func appendSourceLinks(text string, sources []record.Link) string {
	var links []string
	for i, link := range sources {
		if i == 0 || i > len(sources)-maxSourceLinks {
			links = append(links, markdown.FormatLink(link))
		}
	}
	return markdown.EscapeLine(text) + " (" + strings.Join(links, ", ") + ")"
}

// seeAlsoPrefix starts the single line of a section that collects links to decision records.
const seeAlsoPrefix = "See also: "

func addReference(f *markdown.File, s *staticLayer, name, heading string, to record.Item) {
	link := markdown.FormatLink(record.NewLink(name, to))
	for _, line := range s.lines {
		if line.Path == name && strings.HasPrefix(line.Text, seeAlsoPrefix) && strings.EqualFold(s.findSection(name, line.Line).Title, heading) {
			f.SetLine(line.EndLine-1, f.Lines[line.EndLine-1]+", "+link)
			return
		}
	}
	addLine(f, name, heading, seeAlsoPrefix+link)
}

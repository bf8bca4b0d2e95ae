package decision

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Spec describes a record to be written.
type Spec struct {
	record.DecisionInput
	ID, Date, Commit string // only an imported record has no date
	Status           string // as an imported record words it; "" means accepted
	Supersedes       []record.Item
}

// A PathSet holds file paths, keyed in lower case because some file systems ignore case.
type PathSet map[string]string

// NewPathSet returns the set of paths.
func NewPathSet(paths []string) PathSet {
	set := PathSet{}
	for _, file := range paths {
		set.Add(file)
	}
	return set
}

// Add inserts file into the set.
func (s PathSet) Add(file string) { s[strings.ToLower(file)] = file }

// Format returns the path and content of a new record in directory: in lore's own style in knowledge-base/decisions, and
// elsewhere in the directory's style. siblings contains the existing and staged files there.
func Format(root fs.FS, directory string, siblings PathSet, s Spec) (path string, data []byte, err error) {
	if markdown.IsBlank(s.Title) {
		return "", nil, errors.New("a decision needs a title")
	}
	if slices.ContainsFunc(s.Options, func(o record.Option) bool { return markdown.IsBlank(o.Name) }) {
		return "", nil, errors.New(`a rejected option needs a name; write it as "OPTION: REASON"`)
	}
	w := recordFormatter{Spec: s, style: newOwnStyle()}
	if !isInBase(directory) {
		w.style = inferStyle(root, directory, slices.Collect(maps.Values(siblings)))
	}
	w.path = w.findUnusedPath(directory, siblings)
	lines := w.formatLines()
	if m := detectMarkup(w.path); m.hasOwnSyntax() {
		translated := m.convertFromMarkdown(lines)
		if parsesIdentically(w.path, translated, lines) && !slices.Contains(markdown.ScanBlocks(lines), markdown.Code) {
			lines = translated
		} else { // the text contains code, or syntax of that markup
			w.extension = ""
			w.path = w.findUnusedPath(directory, siblings)
			lines = w.formatLines()
		}
	}
	newline := "\n"
	if w.crlf {
		newline = "\r\n"
	}
	return w.path, []byte(strings.Join(lines, newline) + newline), nil
}

// parsesIdentically reports whether translated, in the markup of path, parses to the same record as the Markdown in original.
func parsesIdentically(path string, translated, original []string) bool {
	actual, _ := Parse(path, markdown.Parse([]byte(strings.Join(translated, "\n"))))
	expected, _ := Parse(path+".md", markdown.Parse([]byte(strings.Join(original, "\n"))))
	return actual.ID == expected.ID && actual.Title == expected.Title && actual.Status == expected.Status &&
		actual.Fields == expected.Fields && slices.Equal(actual.Options, expected.Options)
}

type recordFormatter struct {
	Spec
	style
	path string
}

// findUnusedPath returns a path in directory that is not among siblings.
func (w recordFormatter) findUnusedPath(directory string, siblings PathSet) string {
	order := w.name.digits
	if w.name.date != "" {
		order = strings.ReplaceAll(w.Date, "-", w.name.dateSeparator)
	}
	stem := slugify(w.Title)
	if strings.Contains(w.name.titleSlug, "_") && !strings.Contains(w.name.titleSlug, "-") {
		stem = strings.ReplaceAll(stem, "-", "_")
	}
	extension := cmp.Or(w.extension, ".md")
	hasDirectory := w.mainPage != "" && w.name.digits != "" // a new number cannot collide with another record's directory
	switch {
	case hasDirectory && w.name.titleSlug == "":
		return path.Join(directory, w.name.prefix+order, w.mainPage+extension)
	case hasDirectory:
		return path.Join(directory, w.name.prefix+order+w.name.separator+stem, w.mainPage+extension)
	case order != "":
		stem = w.name.prefix + order + w.name.separator + stem
	case isDeviceName().MatchString(stem):
		stem += "-decision"
	}
	file := path.Join(directory, stem+extension)
	for n := 2; siblings[strings.ToLower(file)] != ""; n++ {
		file = path.Join(directory, fmt.Sprintf("%s-%d%s", stem, n, extension))
	}
	return file
}

// isDeviceName matches the names that no file can have on Windows.
var isDeviceName = lazy.Regexp(`^(?:con|prn|aux|nul|(?:com|lpt)\d)$`)

// maxSlugBytes keeps a full path well under the Windows limit of 260 characters.
const maxSlugBytes = 60

func slugify(title string) string {
	title = norm.NFC.String(strings.ToLower(strings.NewReplacer("'", "", "’", "").Replace(title)))
	whole := strings.Join(strings.FieldsFunc(title, func(r rune) bool { return !isWordRune(r) }), "-")
	short := plaintext.TruncateBytes(whole, maxSlugBytes)
	if i := strings.LastIndex(short, "-"); i > 0 && len(short) < len(whole) && whole[len(short)] != '-' {
		short = short[:i]
	}
	return cmp.Or(short, "decision")
}

// A metadataField is a field about the record, such as its status, with the text to write.
type metadataField struct {
	field
	newText string
}

func (w recordFormatter) formatLines() []string {
	metadata := w.buildMetadata()
	title := markdown.FormatInline(w.Title)
	if strings.HasSuffix(title, "#") {
		title += " #" // a closing sequence, so that the title's own "#" is preserved
	}
	out := markdown.Parse(nil)
	out.Append(w.formatFrontMatter(metadata)...)
	out.AppendBlock("# " + w.titlePrefix + title)
	var previous fieldSyntax
	for _, f := range metadata {
		switch line := f.formatLine(f.newText); {
		case f.syntax == inTable && previous != inTable:
			out.AppendBlock("| | |", "| --- | --- |", line)
		case f.syntax == inTable, f.syntax == inLine && previous == inLine && isListItem(line):
			out.Append(line)
		case f.syntax == inLine:
			out.AppendBlock(line)
		case f.syntax == underHeading:
			out.AppendBlock("## "+f.label, "", f.newText)
		}
		previous = f.syntax
	}
	for _, part := range w.formatSections() {
		out.AppendBlock(part...)
	}
	out.AppendBlock(markdown.FormatFooter(w.ID, w.Commit))
	return strings.Split(strings.TrimSuffix(out.Text(), "\n"), "\n")
}

func (w recordFormatter) formatFrontMatter(metadata []metadataField) []string {
	var lines []string
	if title := w.model.findBestField(roleTitle); title.role == roleTitle && title.syntax == inFrontMatter {
		lines = append(lines, title.formatLine(w.titlePrefix+markdown.CollapseWhitespace(w.Title)))
	}
	for _, f := range metadata {
		if f.syntax == inFrontMatter {
			lines = append(lines, f.formatLine(f.newText))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	fence := strings.TrimSpace(w.model.lines[0])
	return slices.Concat([]string{fence}, lines, []string{fence})
}

// formatLine returns the label of f followed by text.
func (f field) formatLine(text string) string {
	prefix := f.prefix
	if strings.TrimRight(prefix, " ：") == prefix {
		prefix += " "
	}
	if f.syntax == inLine && strings.Count(prefix, "**") == 1 {
		prefix = strings.TrimRight(prefix, " ") + "** "
	}
	if f.syntax == inTable {
		return prefix + f.quoteValue(text) + " |"
	}
	return prefix + f.quoteValue(text)
}

var bareScalar = lazy.Regexp(`^(?:\d{4}-\d\d-\d\d|\pL[\pL ]*\pL)$`)

// quoteValue escapes text for use as the value of f.
func (f field) quoteValue(text string) string {
	switch {
	case f.syntax == inTable:
		return strings.ReplaceAll(text, "|", `\|`)
	case f.syntax != inFrontMatter, bareScalar().MatchString(text) && !strings.Contains(f.prefix, "="):
		return text
	case f.role == roleKeywords:
		keywords := strings.Split(text, ", ")
		for i, keyword := range keywords {
			keywords[i] = strconv.Quote(keyword)
		}
		return "[" + strings.Join(keywords, ", ") + "]"
	}
	return strconv.Quote(text)
}

// buildMetadata returns the record's metadata fields, in the syntax and order of the model.
func (w recordFormatter) buildMetadata() []metadataField {
	var links []string
	for _, old := range w.Supersedes {
		links = append(links, formatLink(w.path, old))
	}
	separator := ", "
	if isInBase(w.path) {
		separator = " / "
	}
	accepted := w.model.matchStatusCase(w.model.detectLocale().accepted.getPrimary())
	status := metadataField{w.model.resolveField(roleStatus), cmp.Or(markdown.FormatInline(w.Status), accepted)}
	date := metadataField{w.model.resolveField(roleDate), w.Date}
	if log := w.model.findBestField(roleChangelog); log.syntax == underHeading && !w.model.hasField(roleDate) && w.Date != "" {
		date = metadataField{log, w.model.detectBullet() + " " + w.Date + ": " + status.newText}
	}
	supersedes := metadataField{w.model.resolveField(roleSupersedes), strings.Join(links, ", ")}
	if status.syntax == underHeading && len(links) > 0 { // as adr-tools does
		status.newText += "\n\n" + supersedes.label + " " + supersedes.newText
		supersedes.newText = ""
	}
	metadata := []metadataField{
		status, date, supersedes,
		{w.model.resolveField(roleKeywords), markdown.FormatInline(strings.Join(w.Keywords, separator))},
		{w.model.resolveField(roleOrigin), markdown.FormatInline(w.Fields.Origin)},
	}
	slices.SortStableFunc(metadata, func(a, b metadataField) int {
		return cmp.Or(cmp.Compare(a.syntax, b.syntax), cmp.Compare(a.line, b.line))
	})
	return slices.DeleteFunc(metadata, func(f metadataField) bool { return f.newText == "" })
}

// resolveField returns the document's field for role r, or else a new one in the syntax of its other metadata.
func (d *document) resolveField(r role) field {
	own := getFirst(d.findFields(r))
	if own.role == r && (own.syntax != underHeading || r == roleStatus || r == roleDate) {
		if own.syntax == underHeading {
			own.label, _, _ = strings.Cut(own.label, ":")
		}
		return own
	}
	prototype := field{syntax: inLine, label: "Status", prefix: "Status: "}
	if d.outline.FrontMatterEnd() > 0 && strings.TrimSpace(d.lines[0]) == "---" {
		prototype = field{syntax: inFrontMatter, label: "status", prefix: "status: "}
	}
	for _, f := range slices.Backward(d.findFields(roleStatus, roleDate)) {
		if f.syntax != underHeading {
			prototype = f
		}
	}
	label := d.getLabel(r)
	if !startsLower(prototype.label) {
		label = language.Capitalise(label)
	}
	prototype.role, prototype.label, prototype.prefix = r, label, strings.Replace(prototype.prefix, prototype.label, label, 1)
	prototype.value = value{line: len(d.lines)}
	return prototype
}

// getLabel returns the label for role r in the document's language, or else in English.
func (d *document) getLabel(r role) string {
	l := d.detectLocale()
	if r == roleSupersedes {
		return cmp.Or(l.supersedes, english.supersedes).getPrimary()
	}
	return cmp.Or(l.labels[r], english.labels[r]).getPrimary()
}

// detectBullet returns the marker of the document's first list.
func (d *document) detectBullet() string {
	for _, line := range d.prose {
		if (strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "- ")) && !markdown.IsRule(line) {
			return line[:1]
		}
	}
	return "-"
}

// formatSections returns the non-empty content sections, with the headings and order of the model.
func (w recordFormatter) formatSections() [][]string {
	var options []string
	for _, o := range w.Options {
		options = append(options, formatOption(w.model.detectBullet(), o))
	}
	type section struct {
		field
		lines []string
	}
	sections := []section{
		{w.model.resolveHeading(roleBackground), escapeProse(w.Fields.Background)},
		{w.model.resolveHeading(roleConclusion), escapeProse(w.Fields.Conclusion)},
		{w.model.resolveHeading(roleRejected, roleAlternatives, roleOptions), options},
		{w.model.resolveHeading(roleImpact), escapeProse(w.Fields.Impact)},
		{field{label: "Notes", level: 2, value: value{line: len(w.model.lines)}}, markdown.NestBlocks(w.Fields.Prose)},
	}
	if sections[0].line == len(w.model.lines) {
		sections[0].line = 0
	}
	slices.SortStableFunc(sections, func(a, b section) int { return a.line - b.line })
	var parts [][]string
	outer := roleNone
	for _, s := range sections {
		if len(markdown.TrimBlank(s.lines)) == 0 {
			continue
		}
		marks := "## "
		if s.role == roleImpact && s.level == 3 && outer == roleConclusion { // as MADR does
			marks = "### "
		}
		parts, outer = append(parts, append([]string{marks + s.label, ""}, s.lines...)), s.role
	}
	return parts
}

// resolveHeading returns the document's heading for the first of roles that it has, or else a new one at its end.
func (d *document) resolveHeading(roles ...role) field {
	for _, r := range roles {
		// "Positive consequences" is not reused, since the new text may not be positive.
		if f := d.findBestField(r); f.syntax == underHeading && f.text == "" && !strings.HasPrefix(normalizeLabel(f.label), "positive") {
			f.label = strings.TrimLeft(f.label, "0123456789. ")
			return f
		}
	}
	return field{role: roles[0], label: language.Capitalise(d.getLabel(roles[0])), level: 2, value: value{line: len(d.lines)}}
}

// formatLink returns a link from the file from to the item to. Between records outside the base it follows their tools'
// convention: the target's heading and file name, without an id.
func formatLink(from string, to record.Item) string {
	link := record.NewLink(from, to)
	if to.Layer == record.Decision && !isInBase(from) && !isInBase(to.Path) {
		// An item's text is Markdown, whatever the markup of its file.
		d := parseDocument(strings.TrimSuffix(to.Path, path.Ext(to.Path))+".md", markdown.Parse([]byte(to.Text)))
		link.ID, link.Title = "", d.extractTitlePrefix()+to.Title
	}
	return markdown.FormatLink(link)
}

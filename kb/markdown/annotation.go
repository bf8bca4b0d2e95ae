package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/record"
)

// lineBreak encodes a line ending inside an annotation. An annotation is one line, so that a merge cannot separate its text from
// its target id.
const lineBreak = " <br> "

// FormatAnnotation writes an annotation as a list item:
//
//   - **Superseded** 2026-05-02 (k3f9a2c1) → [Title](2026-05-02.md#7hq2m0xd): text
func FormatAnnotation(a record.Annotation) string {
	line := fmt.Sprintf("- **%s** %s (%s)", a.Verb, a.Date, a.Target)
	if a.Link != (record.Link{}) {
		line += " → " + FormatLink(a.Link)
	}
	parts := Lines(a.Text)
	for i, part := range parts {
		parts[i] = EscapeInline(part)
	}
	text := strings.Join(parts, lineBreak)
	// Earlier releases parse a signature as part of the text, so it is omitted for the verbs whose text they interpret.
	if a.By != "" && a.Verb != record.Guarded && a.Verb != record.Withdrawn {
		text = strings.TrimSpace(text + " <!-- by: " + a.By + " -->")
	}
	if text == "" {
		return line
	}
	return line + ": " + text
}

var signature = lazy.Regexp(`(?:^| )<!-- by: (\S+) -->$`)

// cutSignature removes the trailing author comment from text, and returns the remainder and the author.
func cutSignature(text string) (rest, author string) {
	if !strings.HasSuffix(text, " -->") {
		return text, ""
	}
	m := signature().FindStringSubmatch(text)
	if m == nil {
		return text, ""
	}
	return strings.TrimSuffix(text, m[0]), m[1]
}

var annotationLine = lazy.Regexp(`^(\d{4}-\d\d-\d\d) \(([0-9a-z]+)\)(?: → ` + linkPattern + `)?(?::\s*(.*))?$`)

// ParseAnnotation parses line, whose 0-based index is i, if it has the format of FormatAnnotation.
func ParseAnnotation(line string, i int) (record.Annotation, bool) {
	verb, rest, ok := cutVerb(line)
	if !ok {
		return record.Annotation{}, false
	}
	m := annotationLine().FindStringSubmatch(strings.TrimSpace(rest))
	if m == nil {
		return record.Annotation{}, false
	}
	text, author := cutSignature(m[7])
	parts := strings.Split(text, lineBreak)
	for i, part := range parts {
		parts[i] = UnescapeInline(part)
	}
	return record.Annotation{
		Verb: verb, Date: m[1], Target: m[2], Link: newLink(m[3], m[4]+m[5], m[6]),
		Text: strings.Join(parts, "\n"), By: author, Line: i + 1,
	}, true
}

func cutVerb(line string) (verb record.Verb, rest string, ok bool) {
	if rest, ok = strings.CutPrefix(line, "- **"); !ok {
		rest, ok = strings.CutPrefix(line, "* **") // a formatter may have changed the bullet
	}
	if !ok {
		return "", "", false
	}
	for _, verb := range record.ListVerbs() {
		if after, ok := strings.CutPrefix(rest, string(verb)); ok && strings.HasPrefix(after, "** ") {
			return verb, after[len("** "):], true
		}
	}
	return "", "", false
}

// ParseAnnotationAt parses the possibly wrapped annotation that starts at lines[i]. end is the index after its last line, or i if there
// is none.
func ParseAnnotationAt(lines []string, blocks []Block, i int) (a record.Annotation, end int) {
	if _, _, ok := cutVerb(lines[i]); !ok || blocks[i] != Prose {
		return a, i
	}
	line, end := UnwrapListItem(lines, blocks, i)
	if a, ok := ParseAnnotation(line, i); ok {
		return a, end
	}
	if a, ok := ParseAnnotation(lines[i], i); ok { // the indented lines that follow are not part of it
		return a, i + 1
	}
	return a, i
}

// ParseAnnotations returns every annotation among the prose lines, oldest first.
func ParseAnnotations(lines []string, blocks []Block) []record.Annotation {
	var found []record.Annotation
	for i := range lines {
		if a, end := ParseAnnotationAt(lines, blocks, i); end > i {
			found = append(found, a)
		}
	}
	slices.SortStableFunc(found, func(a, b record.Annotation) int { return strings.Compare(a.Date, b.Date) })
	return found
}

// InsertAnnotation inserts line into f after endLine, the 1-based number of an item's last line.
func InsertAnnotation(f *File, endLine int, line string) {
	lines := []string{line}
	if endLine > 0 {
		if _, followsAnnotation := ParseAnnotation(f.Lines[endLine-1], 0); !followsAnnotation {
			lines = []string{"", line}
		}
	}
	f.Splice(endLine, endLine, lines...)
}

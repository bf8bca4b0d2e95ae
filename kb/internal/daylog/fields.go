package daylog

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

type field int

const (
	noField field = iota
	background
	conclusion
	evidence
	nextSteps
	kind
	files
	until
	guard
	origin
	supersedes
	keywords
	fieldCount
)

// labels lists the accepted names of each field. lore writes the first.
var labels = [fieldCount][]string{
	background: {"Background", "Context", "背景"},
	conclusion: {"Conclusion", "Conclusions", "Decision", "结论", "結論", "决定"},
	evidence:   {"Evidence", "证据", "證據", "依据", "依據"},
	nextSteps:  {"Next steps", "Next step", "Next", "下一步", "后续", "後續", "后续步骤", "后续行动", "下一步计划"},
	kind:       {"Kind", "类型", "類型"},
	files:      {"Files", "File", "文件"},
	until:      {"Until"},
	guard:      {"Guard"},
	origin:     {"Origin"},
	supersedes: {"Supersedes"},
	keywords:   {"Keywords", "Keyword", "Tags", "关键词", "关键字", "關鍵詞", "關鍵字", "标签"},
}

func lookUpField(name string) field {
	name = strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || r == '*' || r == '_' })
	for f, names := range labels {
		if slices.ContainsFunc(names, func(label string) bool { return len(label) == len(name) && strings.EqualFold(label, name) }) {
			return field(f)
		}
	}
	return noField
}

// maxLabelBytes limits the search for a label's colon, in bytes.
const maxLabelBytes = 32

// cutLabel splits a line such as "- **Background**: text", in any accepted syntax, into its field and value.
func cutLabel(line string) (field, string) {
	text := strings.TrimLeft(line, " \t")
	if rest, ok := cutBullet(text); ok {
		text = rest
	} else if isIndented(line) {
		return noField, "" // a continuation line
	} else if strings.HasPrefix(text, "##") {
		return lookUpField(strings.Trim(text, "#:： ")), ""
	}
	colon := strings.IndexFunc(text[:min(len(text), maxLabelBytes)], func(r rune) bool { return r == ':' || r == '：' })
	if colon < 0 {
		return noField, ""
	}
	_, size := utf8.DecodeRuneInString(text[colon:])
	name, value := text[:colon], text[colon+size:]
	// In "**Background:** text" the emphasis closes after the colon.
	if opening := name[:len(name)-len(strings.TrimLeft(name, "*_"))]; !strings.HasSuffix(strings.TrimSpace(name), opening) {
		value = strings.TrimPrefix(value, opening)
	}
	return lookUpField(name), strings.TrimSpace(value)
}

// IsKeywordLine reports whether line is a keyword line or a tag line.
func IsKeywordLine(line string) bool {
	f, _ := cutLabel(line)
	return f == keywords || isTagLine(line)
}

func cutBullet(text string) (string, bool) {
	for _, bullet := range []string{"- ", "* ", "+ ", "-\t", "*\t", "• ", "– ", "-\u00a0"} {
		if rest, ok := strings.CutPrefix(text, bullet); ok {
			return strings.TrimLeft(rest, " \t"), true
		}
	}
	return text, false
}

func isIndented(line string) bool {
	return strings.HasPrefix(line, continuationIndent) || strings.HasPrefix(line, "\t")
}

// A bodyReader assigns an entry's lines to fields. Lines of noField are prose.
type bodyReader struct {
	values         [fieldCount]strings.Builder
	current        field
	isLabelAlone   bool // the current label was alone on its line, so the following paragraphs are its value
	blankLineCount int  // blank lines since the last text
}

func readBody(item *record.Item, lines []string, blocks []markdown.Block) {
	var r bodyReader
	for i := 0; i < len(lines); i++ {
		if line := lines[i]; blocks[i] != markdown.Prose {
			r.addVerbatim(line)
		} else if footer, ok := markdown.ParseFooter(line); ok {
			if item.ID == "" || item.ID == footer.ID {
				item.ID, item.IDWritten, item.Commit, item.By = footer.ID, true, footer.Commit, footer.By
			}
			r.current = noField
		} else if _, end := markdown.ParseAnnotationAt(lines, blocks, i); end > i {
			r.current, i = noField, end-1
		} else if r.continuesKeywords(lines[i-min(i, 1)], lines[i:]) {
			r.values[keywords].WriteString(" " + markdown.UnescapeInline(strings.TrimSpace(line)))
		} else if !markdown.IsAnchor(line) {
			r.readLine(strings.TrimRightFunc(markdown.TrimIDMarker(line), unicode.IsSpace))
		}
	}
	r.populateItem(item)
}

// continuesKeywords reports whether lines[0] is the continuation of a keyword line that a formatter has wrapped.
func (r *bodyReader) continuesKeywords(previous string, lines []string) bool {
	if r.current != keywords || r.isLabelAlone || r.blankLineCount > 0 || markdown.IsBlank(lines[0]) {
		return false
	}
	line := lines[0]
	if label, _ := cutLabel(line); label != noField || markdown.ParseListMarker(line) != "" || markdown.IsAnchor(line) {
		return false
	}
	atSeparator := strings.HasSuffix(previous, " /") || strings.HasSuffix(previous, ",") || strings.Contains(" "+line+" ", keywordSeparator)
	// lore writes the footer right after the keywords, and a formatter may add a blank line.
	return atSeparator || slices.ContainsFunc(lines[1:min(len(lines), 3)], markdown.IsFooter) && strings.Contains(previous, keywordSeparator)
}

func (r *bodyReader) readLine(line string) {
	if line == "" {
		r.blankLineCount++
		return
	}
	if f, value := cutLabel(line); f != noField {
		r.current, r.isLabelAlone, r.blankLineCount = f, value == "", 0
		r.appendText(markdown.UnescapeInline(value))
		return
	}
	if isTagLine(line) {
		r.current, r.isLabelAlone = keywords, false
		r.appendText(line)
		return
	}
	_, bullet := cutBullet(line)
	if !isIndented(line) && !r.isLabelAlone && (r.blankLineCount > 0 || bullet || r.current >= kind) {
		r.current = noField
	}
	if r.current != noField {
		line = markdown.UnescapeLine(strings.TrimPrefix(line, continuationIndent))
	}
	r.appendText(line)
}

func (r *bodyReader) addVerbatim(line string) {
	if r.current >= kind {
		r.current = noField
	}
	if r.current != noField {
		line = strings.TrimPrefix(line, continuationIndent)
	}
	r.appendText(line)
}

func (r *bodyReader) appendText(text string) {
	value := &r.values[r.current]
	if value.Len() > 0 {
		value.WriteString(strings.Repeat("\n", r.blankLineCount+1))
	}
	value.WriteString(text)
	r.blankLineCount = 0
}

func (r *bodyReader) populateItem(item *record.Item) {
	text := func(f field) string { return strings.TrimSpace(r.values[f].String()) }
	item.Fields = record.Fields{
		Background: text(background), Conclusion: text(conclusion), Evidence: text(evidence), NextSteps: text(nextSteps),
		Until: text(until), Guard: strings.Trim(text(guard), "`"), Origin: text(origin), Prose: text(noField),
	}
	item.Keywords = SplitKeywords(text(keywords))
	item.Files = splitFiles(text(files))
	item.Supersedes = parseLinkedIDs(text(supersedes))
	// A value that cannot be parsed is preserved as prose.
	keepAsProse := func(f field) {
		item.Fields.Prose = strings.TrimSpace(item.Fields.Prose + "\n" + labels[f][0] + ": " + text(f))
	}
	if text(supersedes) != "" && item.Supersedes == nil {
		keepAsProse(supersedes)
	}
	if text(kind) == "" {
		return
	}
	if parsed, err := record.ParseKind(strings.Trim(text(kind), "`*.")); err == nil {
		item.Kind = parsed
	} else {
		keepAsProse(kind)
	}
}

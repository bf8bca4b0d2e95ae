package daylog

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// MonthLayout is the time layout of a month.
const MonthLayout = "2006-01"

// GetMonth returns the month of a YYYY-MM-DD date.
func GetMonth(date string) string { return date[:len(MonthLayout)] }

// An IndexLine represents one entry in a month's index: "- 2026-04-22 | Topic | keyword / keyword".
type IndexLine struct {
	Date     string
	Topic    string
	Keywords []string
	Index    int // of its line, from 0
	WrapEnd  int // the index of the line after it and after any continuation lines
	End      int // the index of the line after it and after any continuation lines and notes indented below it
}

// IsIndex reports whether path, in the log directory, is INDEX.md or a month's index.
func IsIndex(path string) bool {
	return strings.EqualFold(record.GetStem(path), "index") || ParseFileMonth(path) != ""
}

// ParseFileMonth returns the month whose index is at path, or "".
func ParseFileMonth(path string) string {
	stem := record.GetStem(path)
	if len(stem) != len(MonthLayout) {
		return ""
	}
	if _, err := time.Parse(MonthLayout, stem); err != nil {
		return ""
	}
	return stem
}

// NewIndexLine returns the expected index line of item.
func NewIndexLine(item record.Item) IndexLine {
	return IndexLine{Date: item.Date, Topic: item.Title, Keywords: item.Keywords}
}

// Key identifies the entry of an index line. It ignores keywords, case, Unicode normalization and the emphasis marker.
func (l IndexLine) Key() string {
	return l.Date + " " + strings.ReplaceAll(strings.ToLower(markdown.CollapseWhitespace(norm.NFC.String(l.Topic))), "*", "_")
}

var (
	cellEscaper   = strings.NewReplacer(`\`, `\\`, "|", `\|`, "｜", `\｜`, "<", `\<`)
	cellUnescaper = strings.NewReplacer(`\\`, `\`, `\|`, "|", `\｜`, "｜", `\<`, "<")
)

func unescapeCell(cell string) string {
	if !strings.Contains(cell, `\`) { // avoid the replacer's allocation
		return cell
	}
	return cellUnescaper.Replace(cell)
}

func (l IndexLine) String() string {
	line := fmt.Sprintf("- %s | %s", l.Date, cellEscaper.Replace(markdown.CollapseWhitespace(l.Topic)))
	if len(l.Keywords) > 0 {
		line += " | " + cellEscaper.Replace(strings.Join(l.Keywords, keywordSeparator))
	}
	return strings.TrimSpace(line)
}

// ParseIndex returns the entry lines of a month's index, or of an INDEX.md that holds them itself.
func ParseIndex(f *markdown.File) (lines []IndexLine) {
	blocks := markdown.Scan(f.Lines).Blocks
	for i := range f.Lines {
		_, end := markdown.UnwrapListItem(f.Lines, blocks, i)
		if line := (IndexLine{Index: i, End: end}).Unwrap(f); line.Date != "" && blocks[i] == markdown.Prose {
			lines = append(lines, line)
		}
	}
	return lines
}

// maxWrappedLines bounds the number of lines over which a formatter is assumed to wrap one index line.
const maxWrappedLines = 8

// Unwrap parses l from f with its continuation lines, and without a person's note. Both are indented, so a line is a
// continuation only if it completes the topic or the keywords of one of expected, or if the line break is at a separator.
func (l IndexLine) Unwrap(f *markdown.File, expected ...IndexLine) IndexLine {
	text := f.Lines[l.Index]
	best := l.parseText(text, l.Index+1)
	for i := l.Index + 1; i < min(l.End, l.Index+maxWrappedLines); i++ {
		next := " " + strings.TrimSpace(f.Lines[i])
		text = strings.TrimSpace(text)
		isAtSeparator := strings.HasSuffix(text, " /") || strings.HasSuffix(text, " |") || strings.HasPrefix(next, " / ") ||
			len(best.Keywords) == 0 && strings.Contains(next+" ", " | ")
		text += next
		candidate := l.parseText(text, i+1)
		gain := candidate.countMatchingCells(expected) - best.countMatchingCells(expected)
		if gain > 0 || gain == 0 && isAtSeparator && best.WrapEnd == i {
			best = candidate
		}
	}
	return best
}

// parseText returns l with the cells of text, which is its lines up to wrapEnd.
func (l IndexLine) parseText(text string, wrapEnd int) IndexLine {
	date, topic, keywords := cutIndexLine(text)
	l.Date, l.Topic, l.Keywords, l.WrapEnd = date, topic, SplitKeywords(unescapeCell(keywords)), wrapEnd
	return l
}

// countMatchingCells returns 2 if one of expected has the topic and the keywords of l, 1 if one has its topic, and otherwise 0.
func (l IndexLine) countMatchingCells(expected []IndexLine) (count int) {
	for _, other := range expected {
		if other.Key() != l.Key() {
			continue
		}
		if count = 1; slices.Equal(other.Keywords, l.Keywords) {
			return 2
		}
	}
	return count
}

func cutIndexLine(text string) (date, topic, keywords string) {
	text, _ = cutBullet(strings.TrimSpace(text))
	first, rest, split := cutCell(strings.TrimPrefix(text, "|"))
	date = strings.TrimLeft(first, "[*` ")
	date = date[:min(len(date), len(time.DateOnly))]
	if _, err := time.Parse(time.DateOnly, date); !split || err != nil {
		return "", "", ""
	}
	topic, rest, _ = cutCell(rest)
	// A topic with an unescaped "|" spans several cells. The last cell holds the keywords.
	for {
		cell, after, more := cutCell(rest)
		if !more || markdown.IsBlank(after) {
			return date, unescapeCell(topic), cell
		}
		topic, rest = topic+" | "+cell, after
	}
}

// cutCell splits text at its first unescaped "|".
func cutCell(text string) (cell, rest string, found bool) {
	escaped := false
	for i, r := range text {
		if !escaped && (r == '|' || r == '｜') {
			return strings.TrimSpace(text[:i]), text[i+len(string(r)):], true
		}
		escaped = r == '\\' && !escaped
	}
	return strings.TrimSpace(text), "", false
}

// AddIndexLines inserts lines, sorted by date, into the month's index f, after the lines of the same or an earlier date.
func AddIndexLines(f *markdown.File, month string, lines ...IndexLine) {
	var listed []keyedLine
	for _, line := range ParseIndex(f) {
		listed = append(listed, keyedLine{key: line.Date, index: line.Index, end: line.End})
	}
	added := make([]keyedLine, len(lines))
	for i, line := range lines {
		added[i] = keyedLine{key: line.Date, text: line.String()}
	}
	insertInOrder(f, "# "+month, listed, added)
}

// A MonthLine is a line of INDEX.md that links to a month's index.
type MonthLine struct {
	Month string
	Index int // of its line, from 0
}

var monthLinkPattern = lazy.Regexp(`[(/\[]\s*(\d{4}-\d\d)(?i:\.md\s*\)|\]\])`)

// ParseMonths returns the lines of INDEX.md that link to a month's index.
func ParseMonths(f *markdown.File) []MonthLine {
	var months []MonthLine
	for i, line := range f.Lines {
		if m := monthLinkPattern().FindStringSubmatch(line); m != nil {
			months = append(months, MonthLine{Month: m[1], Index: i})
		}
	}
	return months
}

// AddMonth adds month to INDEX.md if it is missing. The line has no entry count, so two branches write identical lines.
func AddMonth(f *markdown.File, month string) {
	var listed []keyedLine
	for _, line := range ParseMonths(f) {
		if line.Month == month {
			return
		}
		listed = append(listed, keyedLine{key: line.Month, index: line.Index, end: line.Index + 1})
	}
	insertInOrder(f, "# Index", listed, []keyedLine{{key: month, text: fmt.Sprintf("- [%s](%s.md)", month, month)}})
}

type keyedLine struct {
	key, text  string
	index, end int
}

// insertInOrder merges the sorted lines added into listed, and writes title to an empty file.
func insertInOrder(f *markdown.File, title string, listed, added []keyedLine) {
	if len(markdown.TrimBlank(f.Lines)) == 0 {
		f.Append(title)
	}
	if len(listed) == 0 {
		f.AppendBlock()
		for _, line := range added {
			f.Append(line.text)
		}
		return
	}
	// Iterate backwards, so that an insertion shifts no pending index.
	next := len(listed)
	for _, line := range slices.Backward(added) {
		for next > 0 && listed[next-1].key > line.key {
			next--
		}
		index := listed[0].index
		if next > 0 {
			index = listed[next-1].end
		}
		f.Splice(index, index, line.text)
	}
}

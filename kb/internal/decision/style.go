package decision

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// ownModel is the style of the records in knowledge-base/decisions.
const ownModel = `# Model

- **Status**: accepted
- **Date**: 2026-04-22
- **Keywords**: a / b

## Background
## Conclusion
## Rejected options
## Impact
`

// nygardModel is the style for an empty record directory.
const nygardModel = `# 1. Model

Date: 2026-04-22

## Status

Accepted

## Context
## Decision
## Consequences
`

// log4brainsModel is the style for an empty log4brains directory.
const log4brainsModel = `# Model

- Status: accepted
- Date: 2026-04-22
- Tags: a, b

## Context and Problem Statement
## Considered Options
## Decision Outcome
`

// A style is the naming and layout of a directory's next record.
type style struct {
	name        recordName // with the next number, and no slug
	titlePrefix string     // with the next number
	model       *document  // its fields define the syntax
	extension   string     // of a markup other than Markdown, or ""
	mainPage    string     // such as "README", if each record has its own directory
	crlf        bool
}

func parseBuiltInModel(directory, model string) *document {
	return parseDocument(directory+"/0001-model.md", markdown.Parse([]byte(model)))
}

func newOwnStyle() style {
	return style{name: recordName{date: "dated", dateSeparator: "-", separator: "-"}, model: parseBuiltInModel(record.DecisionDir, ownModel)}
}

// styleSampleSize is the number of latest records from which a directory's style is inferred.
const styleSampleSize = 9

// inferStyle returns the style of the template in directory, or else of the majority of its latest records.
func inferStyle(root fs.FS, directory string, siblings []string) style {
	siblings = slices.DeleteFunc(slices.Clone(siblings), func(file string) bool { return !IsDocument(file) })
	siblings = append(siblings, listNestedRecords(root, directory)...)
	slices.SortFunc(siblings, func(a, b string) int { // the latest first
		x, y := parseName(a), parseName(b)
		return cmp.Or(cmp.Compare(y.date, x.date), cmp.Compare(y.parseDigits(), x.parseDigits()),
			cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	var s style
	var templates, records []*document
	for _, file := range siblings {
		if isCompanionName(file) || len(records) == styleSampleSize && !isTemplateName(file) {
			continue
		}
		f := readOptionalFile(root, file)
		switch d := parseDocument(file, f); {
		case len(f.Lines) == 0: // staged, and not yet on disk
		case d.isRecord():
			records = append(records, d)
			s.crlf = s.crlf || len(records) == 1 && strings.Contains(string(f.Bytes()), "\r\n")
		case d.isTemplate() && d.hasField(roleConclusion):
			templates = append(templates, d)
		}
	}
	fallback := nygardModel
	s.name = recordName{digits: "0001", separator: "-"}
	if slices.ContainsFunc(readLog4brainsDirectories(root), func(named string) bool { return path.Clean(named) == directory }) {
		fallback, s.name = log4brainsModel, recordName{date: "dated", separator: "-"}
	}
	s.name = inferNextName(directory, siblings, s.name)
	mostCommon := findMostCommon(records, func(d *document) string { return path.Ext(d.path) })
	if mostCommon != nil && detectMarkup(mostCommon.path).hasOwnSyntax() {
		s.extension = path.Ext(mostCommon.path)
	}
	if mostCommon := findMostCommon(records, func(d *document) string { return "/" + getMainPage(d.path) }); mostCommon != nil {
		s.mainPage = getMainPage(mostCommon.path)
	}
	s.model = cmp.Or(getFirst(templates), findMostCommon(records, (*document).computeLayoutKey), parseBuiltInModel(directory, fallback))
	s.titlePrefix = cmp.Or(findMostCommon(records, (*document).computeTitleKey), s.model).formatTitlePrefix(s.name)
	return s
}

// getMainPage returns the stem of file if the record has its own directory, and otherwise "".
func getMainPage(file string) string {
	if stem := record.GetStem(file); hasOwnDirectory(file) && slices.Contains(mainPages, strings.ToLower(stem)) {
		return stem
	}
	return ""
}

// listNestedRecords returns the documents of the series in directory that are in per-record, status or year subdirectories.
func listNestedRecords(root fs.FS, directory string) []string {
	var found []string
	entries, _ := fs.ReadDir(root, directory) // an unreadable directory does not affect the style
	for _, entry := range entries {
		below := path.Join(directory, entry.Name())
		if !entry.IsDir() || ResolveSeriesDirectory(below+"/README.md") != directory {
			continue
		}
		files, _ := fs.ReadDir(root, below)
		for _, f := range files {
			if file := path.Join(below, f.Name()); IsDocument(file) && ResolveSeriesDirectory(file) == directory {
				found = append(found, file)
			}
		}
	}
	return found
}

func getFirst[T any](list []T) (zero T) {
	if len(list) == 0 {
		return zero
	}
	return list[0]
}

// findMostCommon returns the first of items that has the most frequent key. Items with an empty key are skipped.
func findMostCommon[T any](items []T, computeKey func(T) string) (best T) {
	keys, counts := make([]string, len(items)), map[string]int{}
	for i, item := range items {
		keys[i] = computeKey(item)
		counts[keys[i]]++
	}
	maxCount := 0
	for i, item := range items {
		if keys[i] != "" && counts[keys[i]] > maxCount {
			best, maxCount = item, counts[keys[i]]
		}
	}
	return best
}

func (d *document) computeLayoutKey() string {
	status := d.findBestField(roleStatus)
	return status.prefix + status.label + d.findBestField(roleConclusion).label
}

var numberPattern = lazy.Regexp(`\d+(?:-\d\d-\d\d)?|\b(?:N{3,}|X{3,}|NUMBER)\b`)

// extractTitlePrefix returns the text that precedes the title in the heading.
func (d *document) extractTitlePrefix() string {
	heading := numberPattern().ReplaceAllStringFunc(toPlainText(d.heading.Text), func(n string) string {
		return strings.NewReplacer("NUMBER", "1", "N", "0", "X", "0").Replace(n) // a template's placeholders
	})
	return strings.TrimSuffix(heading, d.trimTitlePrefix(heading))
}

func (d *document) computeTitleKey() string {
	return "#" + numberPattern().ReplaceAllString(d.extractTitlePrefix(), "0")
}

// formatTitlePrefix returns the document's title prefix with the number of next.
func (d *document) formatTitlePrefix(next recordName) string {
	prefix := d.extractTitlePrefix()
	written := numberPattern().FindString(prefix)
	switch {
	case prefix == "" || written != "" && next.digits == "" || strings.Contains(written, "-"):
		return ""
	case written == "":
	case written[0] == '0' || len(written) == len(next.digits):
		prefix = strings.Replace(prefix, written, next.digits, 1)
	default:
		prefix = strings.Replace(prefix, written, trimLeadingZeros(next.digits), 1)
	}
	if strings.TrimRight(prefix, " -：") == prefix {
		prefix += ": "
	}
	return prefix
}

func (n recordName) parseDigits() int {
	number, _ := strconv.Atoi(n.digits)
	return number
}

// inferNextName continues the most common naming scheme of files, which are sorted latest first.
func inferNextName(directory string, files []string, fallback recordName) recordName {
	var names []recordName
	highest := 0
	for _, file := range files {
		if n := parseName(file); (ResolveDirectory(file) == directory || ResolveSeriesDirectory(file) == directory) && !isCompanionName(file) &&
			(n.isOrdered() || !isTemplateName(file)) {
			names, highest = append(names, n), max(highest, n.parseDigits())
		}
	}
	if len(names) == 0 {
		return fallback
	}
	if slices.ContainsFunc(names, recordName.isOrdered) {
		names = slices.DeleteFunc(names, func(n recordName) bool { return !n.isOrdered() })
	}
	next := findMostCommon(names, func(n recordName) string { return fmt.Sprint(n.prefix, n.date != "", n.dateSeparator) })
	if next.digits != "" {
		next.digits = fmt.Sprintf("%0*d", len(next.digits), highest+1)
	}
	if next.isOrdered() {
		next.separator = cmp.Or(next.separator, "-")
	}
	return next
}

// detectLocale returns the locale of the record's status, else of its status label, else of its conclusion.
func (d *document) detectLocale() *locale {
	for _, v := range d.listStatusValues() {
		if t, at := loadVocabulary().statuses.findFirst(normalizeStatusText(v.text)); at >= 0 {
			return t.locale
		}
	}
	return cmp.Or(d.findBestField(roleStatus).locale, d.findBestField(roleConclusion).locale, &english)
}

// matchStatusCase returns status capitalised or not, like the record's own status.
func (d *document) matchStatusCase(status string) string {
	if example := getFirst(d.listStatusValues()).text; startsLower(example) || example == "" && d.outline.FrontMatterEnd() > 0 {
		return status
	}
	return language.Capitalise(status)
}

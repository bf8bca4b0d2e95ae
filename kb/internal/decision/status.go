package decision

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

var (
	checkbox = lazy.Regexp(`^\[[ xX]\]\s*`)
	// formerStatus matches the start of "Proposed → Accepted". In "Superseded → ADR 9" the arrow points to a record.
	formerStatus = lazy.Regexp(`(?i)^\W*(?:proposed|draft)\W*(?:→|->)`)
	badge        = lazy.Regexp(`!\[[^\]]*\]\([^)]*/badge/([^)?]*)`)
)

// parseStatus returns the first status in text, or "".
func parseStatus(text string) record.Status {
	text = normalizeStatusText(text)
	t, at := loadVocabulary().statuses.findFirst(text)
	if isEndedStatus(t.meaning) {
		before, after := text[:at], text[at+len(t.text):]
		switch {
		case loadVocabulary().inPart.occursIn(before) || isPartialReplacement(after):
			return record.StatusAccepted // the remainder is still active
		case interpretSubject(term[role]{t.text, roleSupersededBy, t.locale}, before) != endsRecord:
			return ""
		}
	}
	link, _ := loadVocabulary().links.findFirst(text)
	namesRecord := strings.ContainsFunc(text, unicode.IsDigit) || anyMention().MatchString(text)
	if link.meaning == roleSupersedes && link.text == t.text && namesRecord {
		return "" // "remplace 5" is not "remplacé"
	}
	return t.meaning
}

// normalizeStatusText returns text folded, without links, struck-out text and a former status.
func normalizeStatusText(text string) string {
	text = plaintext.TruncateBytes(text, maxPlainBytes)
	if m := badge().FindStringSubmatch(text); m != nil {
		text = m[1]
	}
	text = markdown.ReplaceLinks(text, func(string, record.Link) string { return string(firstToken) })
	text = strikethrough().ReplaceAllString(text, "")
	return normalizeText(text[len(formerStatus().FindString(text)):])
}

// successorFirst matches the Chinese and Japanese word order, in which the successor precedes the verb.
var successorFirst = lazy.Regexp(`被([^，。；,;]{0,60}?)(?:取代|替代)|` +
	`((?:adr\W*)?[\d\x{e000}-\x{e3e8}]+)\s*(?:により|によって|で)(?:置換|置き換え)`)

// normalizeText returns text in the form in which vocabulary terms are matched.
func normalizeText(text string) string {
	text = strings.ReplaceAll(foldText(text), "_", " ")
	if strings.ContainsFunc(text, isUnspaced) {
		return successorFirst().ReplaceAllString(text, ", superseded by $1$2")
	}
	return text
}

func isEndedStatus(status record.Status) bool {
	return status == record.StatusSuperseded || status == record.StatusDeprecated
}

// listStatusValues returns the values of all status fields, except unchecked boxes.
func (d *document) listStatusValues() []value {
	var found []value
	for _, f := range d.findFields(roleStatus) {
		found = append(found, d.listValues(f)...)
	}
	return slices.DeleteFunc(found, func(v value) bool { return strings.HasPrefix(v.text, "[ ]") })
}

// maxStatusWords is the maximum length of an unknown status. Longer text is a sentence.
const maxStatusWords = 4

// findStatusValue returns the value of f that states the current status.
func (d *document) findStatusValue(f field) (value, bool) {
	if f.text != "" {
		return getFirst(d.listStatements(f)), true
	}
	values := slices.DeleteFunc(d.listStatements(f), func(v value) bool {
		label, labelled := parseLabel(v.text, v.line, span{0, len(v.text)})
		return labelled && label.role != roleSupersededBy && !label.role.isContent()
	})
	var latest value // a list of dated statuses is a history
	for _, v := range values {
		date := FindDate(latest.text)
		isLater := date != "" && !isEndedStatus(parseStatus(latest.text)) && FindDate(v.text) > date
		if parseStatus(v.text) != "" && (latest.text == "" || isLater) {
			latest = v
		}
	}
	if latest.text != "" {
		return latest, true
	}
	if len(values) > 0 && f.syntax != inLine &&
		len(language.SplitWords(values[0].text)) <= maxStatusWords && !loadVocabulary().links.occursIn(foldText(values[0].text)) {
		return values[0], true
	}
	return value{}, false
}

// resolveStatus returns the record's status and its original wording, from the most explicit source in the record.
func (d *document) resolveStatus() (record.Status, string) {
	for _, f := range d.findFields(roleStatus) {
		if v, ok := d.findStatusValue(f); ok {
			if selected := parseStatusChoices(d.lines[v.line]); len(selected) == 1 {
				v.text = selected[0]
			}
			return parseStatus(v.text), formatStatusText(v.text)
		}
	}
	text := cmp.Or(d.findBadgeStatus(), d.findDirectoryStatus(), d.findUnlabelledStatus())
	return parseStatus(text), formatStatusText(text)
}

// parseStatusChoices parses a template's "proposed | accepted | rejected" in line. If exactly one is bold, it returns only that.
func parseStatusChoices(line string) []string {
	line = maskLinks(plaintext.TruncateBytes(line, maxPlainBytes))
	choices := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("|/,:", r) })
	choices = slices.DeleteFunc(choices, func(choice string) bool {
		return parseStatus(choice) == "" || len(language.SplitWords(choice)) > 2*maxStatusWords || strings.ContainsFunc(choice, unicode.IsDigit)
	})
	if len(choices) < 3 {
		return nil
	}
	bold := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return strings.Count(choice, "**") < 2 })
	if len(bold) == 1 {
		return bold
	}
	return choices
}

func (d *document) findBadgeStatus() string {
	for _, line := range d.prose[:d.contentStart] {
		if badge().MatchString(line) && parseStatus(line) != "" && strings.Contains(foldText(line), "status") {
			return line
		}
	}
	return ""
}

// findDirectoryStatus returns the name of the record's directory if that is an inactive status, such as "superseded".
func (d *document) findDirectoryStatus() string {
	directory := strings.Trim(path.Base(ResolveDirectory(d.path)), "._")
	if status := parseStatus(directory); isOnlyStatus(directory) && (isEndedStatus(status) || status == record.StatusRejected) {
		return directory
	}
	return ""
}

// findUnlabelledStatus returns the latest line that contains only a status and a date: below the title, in a changelog, or as a
// subheading of the status section.
func (d *document) findUnlabelledStatus() (status string) {
	var lines []string
	if line := d.findByline(); !strings.HasPrefix(line, "#") {
		lines = append(lines, line)
	}
	for _, f := range d.findFields(roleChangelog, roleStatus) {
		for _, v := range d.listValues(f) {
			lines = append(lines, v.text)
		}
		next := d.findNextHeading(f.end)
		if f.syntax == underHeading && next < len(d.outline.Headings) && d.outline.Headings[next].Level > f.level {
			lines = append(lines, d.outline.Headings[next].Text)
		}
	}
	var latest string
	for _, line := range lines {
		line = toPlainText(line)
		if date := FindDate(line); isOnlyStatus(datePattern().ReplaceAllString(foldText(line), "")) && date >= latest {
			status, latest = line, date
		}
	}
	return status
}

func isOnlyStatus(text string) bool {
	text = strings.TrimFunc(foldText(text), func(r rune) bool { return !isWordRune(r) })
	t, at := loadVocabulary().statuses.findFirst(text)
	return at == 0 && t.text == text
}

func formatStatusText(text string) string {
	if badge().MatchString(text) {
		if t, at := loadVocabulary().statuses.findFirst(normalizeStatusText(text)); at >= 0 {
			return t.text
		}
	}
	text = strikethrough().ReplaceAllString(checkbox().ReplaceAllString(text, ""), "")
	return strings.Trim(toPlainText(text), "*>|\\: ")
}

// HasStatusTerm reports whether text contains a known status or a phrase that links to another record.
func HasStatusTerm(text string) bool {
	text = normalizeStatusText(text)
	return loadVocabulary().statuses.occursIn(text) || loadVocabulary().links.occursIn(text)
}

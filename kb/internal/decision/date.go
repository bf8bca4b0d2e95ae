package decision

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
)

var datePattern = lazy.Regexp(strings.Join([]string{
	`\b(?P<a>\d{4}|\d\d?) ?(?P<mark>[-/.年년–‑‐]) ?(?P<b>\d\d?) ?[-/.月월–‑‐] ?(?P<c>\d{4}|\d\d?)(?:\D|$)`,
	`\b(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)\b`,
	`\b(?P<day>\d\d?)(?:st|nd|rd|th|er|o|\.)?[ /-]*(?:de |of )?(?P<name>\pL{3,})[.,]*[ /-]*(?:del? )?(?P<year>\d{4})\b`,
	`(?P<name>\pL{3,})\.?[ /-]*(?P<day>\d\d?)(?:st|nd|rd|th)?[, /-]+(?P<year>\d{4})\b`,
	`\b(?P<year>\d{4})[, /-]+(?P<name>\pL{3,})\.?[ /-]+(?P<day>\d\d?)\b`,
}, "|"))

// FindDate returns the first date in text as YYYY-MM-DD, or "" if there is none or it is ambiguous.
func FindDate(text string) string { return findDate(text, false) }

// findDate is FindDate, but parses 03.04.2026 as April if dottedDayFirst is set.
func findDate(text string, dottedDayFirst bool) string {
	text = strings.ReplaceAll(foldText(plaintext.TruncateBytes(text, maxPlainBytes)), "_", " ")
	for _, m := range datePattern().FindAllStringSubmatch(text, -1) {
		parts := map[string]string{}
		for i, name := range datePattern().SubexpNames() {
			parts[name] += m[i]
		}
		switch dates := listCandidateDates(parts, dottedDayFirst); len(dates) {
		case 0:
		case 1:
			return dates[0]
		default:
			return ""
		}
	}
	return ""
}

// listCandidateDates returns the distinct valid dates that parts can denote.
func listCandidateDates(parts map[string]string, dottedDayFirst bool) []string {
	a, b, c := parts["a"], parts["b"], parts["c"]
	var dates []string
	switch {
	case parts["name"] != "":
		dates = []string{formatValidDate(parts["year"], parseMonth(parts["name"]), parts["day"])}
	case a == "":
		dates = []string{formatValidDate(parts["year"], parts["month"], parts["day"])}
	case len(c) == 4 && parts["mark"] == "." && dottedDayFirst:
		dates = []string{formatValidDate(c, b, a)}
	case parts["mark"] == "." && len(a) < 4 && len(c) < 4 && len(a+b+c) < 6: // a version
	default:
		dates = []string{formatValidDate(a, b, c), formatValidDate(c, b, a), formatValidDate(c, a, b)}
	}
	slices.Sort(dates)
	return slices.DeleteFunc(slices.Compact(dates), func(date string) bool { return date == "" })
}

func formatValidDate(year, month, day string) string {
	if len(year) == 2 {
		year = "20" + year
	}
	date, err := time.Parse("2006-1-2", year+"-"+month+"-"+day)
	if err != nil || date.Year() < 1970 || date.Year() > 2199 {
		return ""
	}
	return date.Format(time.DateOnly)
}

// parseMonth returns the number of the month that name is a prefix of: "0" if there is none, and "" if there are several.
func parseMonth(name string) string {
	number := 0
	for _, month := range loadVocabulary().months {
		if strings.HasPrefix(month.text, name) {
			if number != 0 && number != month.meaning {
				return ""
			}
			number = month.meaning
		}
	}
	return strconv.Itoa(number)
}

// parseDate returns the date of the decision, from the most explicit source in the record.
func (d *document) parseDate() string {
	if d.hasField(roleDate) {
		return cmp.Or(d.findLabelledDate(roleDate), d.name.date)
	}
	for _, find := range []func() string{d.findStatusDate, d.findChangelogDate, d.findBylineDate} {
		if date := find(); date != "" {
			return date
		}
	}
	return cmp.Or(d.name.date, d.findLabelledDate(roleUpdated))
}

func (d *document) findLabelledDate(r role) string {
	for _, f := range d.findFields(r) {
		if date := findDate(toPlainText(getFirst(d.listValues(f)).text), f.locale != &english); date != "" {
			return date
		}
	}
	return ""
}

// findStatusDate parses "Accepted on 2026-04-22". It skips "Superseded on …", which is not the date of the decision.
func (d *document) findStatusDate() string {
	for _, v := range d.listStatusValues() {
		text := maskLinks(v.text)
		if isEndedStatus(parseStatus(text)) {
			text = strikethrough().FindString(text)
		}
		if date := FindDate(text); date != "" {
			return date
		}
	}
	return ""
}

// findChangelogDate returns the earliest date in the changelog.
func (d *document) findChangelogDate() string {
	var dates []string
	for _, f := range d.findFields(roleChangelog) {
		for _, v := range d.listValues(f) {
			if text := maskLinks(v.text); datePattern().MatchString(foldText(plaintext.TruncateBytes(text, maxPlainBytes))) {
				dates = append(dates, FindDate(text))
			}
		}
	}
	if len(dates) == 0 {
		return ""
	}
	return slices.Min(dates) // "" if any date is ambiguous
}

// maxBylineWords allows a weekday or a name beside a date, but not a sentence.
const maxBylineWords = 6

// findBylineDate returns a date that starts the title or is alone on the line below it.
func (d *document) findBylineDate() string {
	if date := leadingDate().FindString(d.heading.Text); date != "" && d.id == "" {
		return FindDate(date)
	}
	if line := d.findByline(); len(language.SplitWords(line)) <= maxBylineWords && !strings.Contains(line, ":") {
		return FindDate(line)
	}
	return ""
}

// findByline returns the first non-empty line between the title and the content sections.
func (d *document) findByline() string {
	for _, line := range d.prose[d.findBodyStart():max(d.contentStart, d.findBodyStart())] {
		if strings.ContainsFunc(line, isWordRune) {
			return line
		}
	}
	return ""
}

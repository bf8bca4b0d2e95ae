package decision

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

const titleSeparators = `[\s:：.、·|｜–—)\]-]`

var (
	leadingDate = lazy.Regexp(`^\d{4}-\d\d-\d\d` + titleSeparators + `+`)
	// "ADR 5: ", "[ADR-0005] ", "ODH-ADR-Operator-0005 - ", "Architecture Decision Record: "
	recordPrefix = lazy.Regexp(`^\[?(?:[A-Z]+-)*(?i:adr|(?:architectur(?:e|al) )?decision record(?: \(adr\))?|decision)` +
		`(?:(?:-[A-Za-z]+)?[\s#№:_‑–-]*\d+(?:-\d+)*[a-z]?(?:` + titleSeparators + `+|$)|\s*(?:[:：–—\]]|- |$)` + titleSeparators + `*)`)
	titleNumber  = lazy.Regexp(`\d+(?:-\d+)*`)
	numberPrefix = lazy.Regexp(`^[\[#]?([A-Z]{1,6}[- ]?|N[or°º]\.? ?|№ ?)?(\d+)(` + titleSeparators + `+)`)
)

// trimTitlePrefix removes a leading record number, date or "ADR" from heading.
func (d *document) trimTitlePrefix(heading string) string {
	if prefix := recordPrefix().FindString(heading) + leadingDate().FindString(heading); prefix != "" {
		return heading[len(prefix):]
	}
	m := numberPrefix().FindStringSubmatch(heading)
	if m == nil {
		return heading
	}
	code, digits, marks, rest := m[1], m[2], m[3], heading[len(m[0]):]
	isPadded := len(digits) > 1 && digits[0] == '0'
	isDelimited := strings.TrimSpace(marks) != "" && marks != "." && marks != "-" // unlike 3.5 inch, 2-phase or 12 factors
	if isPadded || isDelimited && (code == "" || d.name.digits != "" && trimLeadingZeros(d.name.digits) == trimLeadingZeros(digits)) {
		return rest
	}
	return heading
}

// parseRecordNumber returns the number in the file name, or else in a title such as "ADR 7: Queue the mail".
func (d *document) parseRecordNumber() string {
	digits := d.name.digits
	if digits == "" && !isInBase(d.path) {
		digits = titleNumber().FindString(recordPrefix().FindString(toPlainText(d.heading.Text)))
	}
	if digits == "" || strings.Contains(digits, "-") {
		return ""
	}
	return trimLeadingZeros(digits)
}

// parseTitle returns the first title that is more than a number: from the heading, a field or the file name.
func (d *document) parseTitle() string {
	if d.id != "" && d.heading.Level > 0 { // lore's own titles round-trip unchanged
		if isInBase(d.path) {
			return markdown.UnescapeInline(d.heading.Text)
		}
		if title := d.trimTitlePrefix(d.heading.Text); title != "" {
			return markdown.UnescapeInline(title)
		}
	}
	var labelled []string
	for _, f := range d.findFields(roleTitle) {
		labelled = append(labelled, getFirst(d.listValues(f)).text)
	}
	candidates := append([]string{d.heading.Text}, labelled...)
	if d.heading.Level > 1 || d.isFirstHeadingSection() {
		candidates = slices.Concat(labelled, []string{d.heading.Text})
	}
	if d.isIntroduction(d.heading) {
		candidates = labelled
	}
	if next := d.findNextHeading(d.findBodyStart()); next < len(d.outline.Headings) {
		h := d.outline.Headings[next]
		followsTitle := h.Index < d.contentStart && d.joinLines("", d.findBodyStart(), h.Index) == ""
		if followsTitle && !d.isIntroduction(h) && loadVocabulary().lookUpHeading(h.Text).meaning == roleNone {
			candidates = append(candidates, h.Text)
		}
	}
	for _, candidate := range candidates {
		if title := d.trimTitlePrefix(toPlainText(candidate)); title != "" {
			return title
		}
	}
	if slug := markdown.CollapseWhitespace(strings.NewReplacer("-", " ", "_", " ").Replace(d.name.titleSlug)); slug != "" {
		return language.Capitalise(slug)
	}
	return markdown.CollapseWhitespace(record.GetStem(d.path))
}

var introductionHeading = lazy.Regexp(`(?i)^\W*(?:summary|abstract|overview|introduction)\W*$`)

// isIntroduction reports whether h is the first section of a record that has no title heading.
func (d *document) isIntroduction(h markdown.Heading) bool {
	return introductionHeading().MatchString(h.Text) && slices.ContainsFunc(d.fields, func(f field) bool { return f.level == h.Level })
}

var amendment = lazy.Regexp(`(?i)^\W*(?:amendment|addendum|update|revision|erratum)s?\W*(?:\d|$)`)

// isFirstHeadingSection reports whether the first heading starts an ordinary section, below a title in the front matter.
func (d *document) isFirstHeadingSection() bool {
	if title := d.findBestField(roleTitle); title.role != roleTitle || title.syntax != inFrontMatter {
		return false
	}
	return amendment().MatchString(d.heading.Text) ||
		slices.ContainsFunc(d.fields, func(f field) bool { return f.level == 1 && f.role.isContent() })
}

// findBodyStart returns the index of the line after the title, or after the front matter if there is no title.
func (d *document) findBodyStart() int {
	if d.heading.Level == 0 {
		return d.outline.FrontMatterEnd()
	}
	return d.heading.Body()
}

package decision

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// MarkSuperseded records in f, the file of old, that by supersedes it. It rewrites the status in place and in the file's style,
// or adds one, and changes no other byte.
func MarkSuperseded(f *markdown.File, old, by record.Item, date string) {
	d := parseDocument(old.Path, f)
	isBy := func(ref string) bool {
		return ref == by.ID || by.Layer == record.Decision && slices.Contains(ListReferences(by), ref)
	}
	if slices.ContainsFunc(d.parseSuccession().supersededBy, isBy) {
		return
	}
	status := d.matchStatusCase(cmp.Or(d.detectLocale().supersededBy, english.supersededBy).getPrimary()) + " " + formatLink(old.Path, by)
	if isInBase(old.Path) && d.detectLocale() == &english {
		status += " on " + date
	}
	d.setStatus(f, status)
}

// SetStatus sets the status in f, the file of item, to accepted, rejected or deprecated, in the file's position, language and
// case. Lore's own records also get date. It fails if f would not then parse with that status.
func SetStatus(f *markdown.File, item record.Item, status record.Status, date string) error {
	d := parseDocument(item.Path, f)
	word := cmp.Or(d.detectLocale().getStatusPhrases(status), english.getStatusPhrases(status)).getPrimary()
	if word == "" {
		return fmt.Errorf("a record cannot be made %s; it can be accepted, rejected or deprecated", status)
	}
	if current, _ := d.resolveStatus(); current == status {
		return nil
	}
	word = d.matchStatusCase(word)
	if isInBase(item.Path) && d.detectLocale() == &english && d.hasField(roleDate) {
		word += " on " + date
	}
	if !d.moveBold(f, word, status) {
		d.setStatus(f, word)
	}
	if after, _ := Parse(item.Path, f); after.Status != status {
		return fmt.Errorf("%s would still read as %s; change its status in an editor", item.Path, cmp.Or(after.Status, "having no status"))
	}
	return nil
}

// moveBold updates a line such as "Proposed | **Accepted** | Rejected", and reports whether the record has one.
func (d *document) moveBold(f *markdown.File, word string, status record.Status) bool {
	at := getFirst(d.listStatusValues()).line
	if len(d.listStatusValues()) == 0 || len(parseStatusChoices(f.Lines[at])) != 1 {
		return false
	}
	bold := strings.TrimSpace(parseStatusChoices(f.Lines[at])[0])
	line := strings.Replace(f.Lines[at], bold, strings.ReplaceAll(bold, "**", ""), 1)
	choices := parseStatusChoices(line)
	if i := slices.IndexFunc(choices, func(choice string) bool { return parseStatus(choice) == status }); i >= 0 {
		choice := strings.TrimSpace(choices[i])
		f.SetLine(at, strings.Replace(line, choice, "**"+choice+"**", 1))
	} else {
		f.SetLine(at, strings.Replace(f.Lines[at], bold, "**"+word+"**", 1))
	}
	return true
}

func (l *locale) getStatusPhrases(status record.Status) phrases {
	return map[record.Status]phrases{
		record.StatusAccepted: l.accepted, record.StatusRejected: l.rejected, record.StatusDeprecated: l.deprecated,
	}[status]
}

func (d *document) setStatus(f *markdown.File, status string) {
	fields := d.findFields(roleStatus)
	switch {
	case detectMarkup(d.path).hasOwnSyntax():
		d.replaceStatusInMarkup(f, getFirst(fields), detectMarkup(d.path).convertLinks(status))
	case len(fields) == 0:
		d.addStatus(f, status)
	default:
		// The status may be in both the front matter and the body. The later is edited first, because lines may shift.
		if fields[0].syntax == inFrontMatter && len(fields) > 1 && fields[1].syntax != inFrontMatter {
			d.replaceStatus(f, fields[1], status)
		}
		d.replaceStatus(f, fields[0], status)
	}
}

// replaceStatusInMarkup is replaceStatus for reStructuredText and AsciiDoc, whose lines differ from the parsed ones. Neither has
// strikethrough, so a former status of several words is kept in parentheses.
func (d *document) replaceStatusInMarkup(f *markdown.File, field field, status string) {
	if v, hasStatus := d.findStatusValue(field); hasStatus && v.from < v.to && strings.Contains(f.Lines[v.line], v.slice(d.lines[v.line])) {
		text := v.slice(d.lines[v.line])
		at := strings.LastIndex(f.Lines[v.line], text)
		if !isOnlyStatus(text) {
			status += " (" + text + ")"
		}
		f.SetLine(v.line, f.Lines[v.line][:at]+status+f.Lines[v.line][at+len(text):])
		return
	}
	if field.syntax == underHeading {
		insertBlock(f, field.body, status)
		return
	}
	at := d.findBodyStart()
	for detectMarkup(d.path) == &asciiDoc && at < len(f.Lines) && !markdown.IsBlank(f.Lines[at]) { // the document header must not be split
		at++
	}
	insertBlock(f, at, language.Capitalise(d.getLabel(roleStatus))+": "+status)
}

// replaceStatus overwrites a bare status such as "Accepted" in field. A longer one is kept beside the new status.
func (d *document) replaceStatus(f *markdown.File, field field, status string) {
	v, hasStatus := d.findStatusValue(field)
	if hasStatus && field.syntax != inFrontMatter {
		v.text = v.slice(d.lines[v.line]) // only the first of its lines is rewritten
	}
	t, _ := loadVocabulary().statuses.findFirst(normalizeStatusText(v.text))
	next, _ := loadVocabulary().statuses.findFirst(normalizeStatusText(status))
	isBare := hasStatus && normalizeLabel(v.text) == normalizeLabel(t.text) && !strings.ContainsAny(v.text, "0123456789[")
	switch {
	case field.text == "" && field.syntax == underHeading && !isBare:
		insertBlock(f, field.body, status)
		return
	case field.syntax == inFrontMatter && field.body < field.end && (field.text == "" || field.from == field.to): // a multi-line value
		f.Splice(field.line, field.end, field.formatLine(strings.TrimSpace(status+" "+strikeThrough(v.text))))
		return
	case f.Lines[max(v.line, field.line)] != d.lines[max(v.line, field.line)]: // the line has MDX tags, which must be preserved
		insertBlock(f, d.findBodyStart(), field.label+": "+status)
		return
	case !hasStatus:
		v = field.value
	case isBare:
	case t.meaning == record.StatusSuperseded && next.meaning == t.meaning: // a second successor
		status += "; " + v.text
	default:
		status += " " + strikeThrough(v.text)
	}
	line := f.Lines[v.line]
	if v.from == v.to && !strings.HasSuffix(line[:v.from], " ") {
		status = " " + field.quoteValue(status)
	} else {
		status = field.quoteValue(strings.ReplaceAll(status, `\|`, "|"))
	}
	f.SetLine(v.line, line[:v.from]+status+line[v.to:])
}

func strikeThrough(text string) string {
	if text == "" {
		return ""
	}
	return "~~" + strings.ReplaceAll(text, "~~", "") + "~~"
}

// addStatus inserts status beside the date, else in the front matter, else below the title.
func (d *document) addStatus(f *markdown.File, status string) {
	field := d.resolveField(roleStatus)
	if field.syntax == inFrontMatter {
		f.Splice(d.outline.FrontMatterEnd()-1, d.outline.FrontMatterEnd()-1, field.formatLine(status))
		return
	}
	if date := getFirst(d.findFields(roleDate)); date.syntax == inLine && isListItem(date.prefix) {
		f.Splice(date.line, date.line, field.formatLine(status))
		return
	}
	if field.syntax == inTable {
		field.syntax, field.prefix = inLine, field.label+": "
	}
	at := d.findBodyStart()
	if FindDate(d.findByline()) != "" && d.findBylineDate() != "" { // an unlabelled date is parsed only directly below the title
		at = d.findNextText(at) + 1
	}
	insertBlock(f, at, field.formatLine(status))
}

// insertBlock inserts paragraph before line at, with the necessary blank lines.
func insertBlock(f *markdown.File, at int, paragraph string) {
	lines := []string{paragraph}
	if at > 0 {
		lines = []string{"", paragraph}
	}
	if at < len(f.Lines) && !markdown.IsBlank(f.Lines[at]) {
		lines = append(lines, "")
	}
	f.Splice(at, at, lines...)
}

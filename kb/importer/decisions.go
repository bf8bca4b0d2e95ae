package importer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

var (
	decisionNumber = lazy.Regexp(`^[*\[]*(?:((?i:adr|dec|decision)|[A-Z]{1,2}(?:R|D)?)[ #-]*(\d+)[*\]]*(?:[.:)：]|\s[-–—|·])?|` +
		`#?(\d+)(?:[.:)]|\s[-–—]))[*\]]*(?:\s+|$)`)
	// informalPartHeading matches the part names that decision logs use and records do not.
	informalPartHeading = lazy.Regexp(`(?i)^\W*(?:rationale|reason(?:s|ing)?|implementation(?: details| notes)?|details|pros|cons|` +
		`(?:what|why) we \w+(?: \w+)?|理由|原因)\W*$`)
	decisionLabel           = lazy.Regexp(`(?i)^[*_]*decision[*_]*:[*_]*\s+`)
	specificDecisionHeading = lazy.Regexp(`[:：]\s*\pL.*\s|\d`)
)

// cutNumber removes a leading decision number from title: "ADR-7", "D7" or "7".
func cutNumber(title string) (number, rest string) {
	if label := decisionLabel().FindString(title); label != "" {
		return "", language.Capitalise(title[len(label):])
	}
	m := decisionNumber().FindStringSubmatch(title)
	// "S3 holds the uploads" has no number.
	if m == nil || len(m[1]) <= 2 && m[1] != "" && !strings.ContainsAny(m[0], "-.:)：–—") && len(m[0]) < len(title) {
		return "", title
	}
	return cmp.Or(m[1], "adr") + "-" + m[2] + m[3], title[len(m[0]):]
}

// A headingIndex answers questions about all of a document's headings in constant time.
type headingIndex struct {
	numbers     map[string]bool // the decision numbers in headings, as trimNumber returns them
	suffixes    map[string]bool // each suffix of a heading that starts at a word
	labelCounts map[string]int  // how often each heading occurs, as normalizeLabel returns it
}

func indexHeadings(d *document) headingIndex {
	index := headingIndex{map[string]bool{}, map[string]bool{}, map[string]int{}}
	for _, s := range d.headings {
		if number, _ := cutNumber(s.Text); number != "" {
			index.numbers[trimNumber(number)] = true
		}
		for suffix := s.Text; suffix != ""; _, suffix, _ = strings.Cut(suffix, " ") {
			index.suffixes[suffix] = true
		}
		index.labelCounts[normalizeLabel(s.Text)]++
	}
	return index
}

// trimNumber returns the digits of a decision number, without its prefix and padding.
func trimNumber(number string) string {
	return strings.TrimLeft(number[strings.IndexByte(number, '-')+1:], "0")
}

// normalizeLabel returns heading in lower case, without its section number.
func normalizeLabel(heading string) string {
	return strings.ToLower(heading[len(sectionNumber().FindString(heading)):])
}

// conclusionLabel matches a reworded "Decision" heading: "The decision", "Decision taken".
var conclusionLabel = lazy.Regexp(`^(?:\pL+ )?decision(?: \pL+)?$`)

// hasParts reports whether the subsections of s are the parts of one decision: one has a part's name,
// or most have headings that recur in the document, as a template's do.
func (c *splitter) hasParts(s *section) bool {
	isNamed := func(child *section) bool {
		return isPart(child.Text) || conclusionLabel().MatchString(normalizeLabel(child.Text))
	}
	recurringCount := countMatching(s.children, func(child *section) bool { return c.labelCounts[normalizeLabel(child.Text)] > 1 })
	_, _, title := c.cutTimestamp(s.Text) // topics may recur under plain dates
	return slices.ContainsFunc(s.children, isNamed) || title != "" && recurringCount >= 2 && 2*recurringCount > len(s.children)
}

// isPart reports whether heading names a part of a decision ("Context and problem") rather than a decision ("Decision 4").
func isPart(heading string) bool {
	return decision.IsPart(heading) && !specificDecisionHeading().MatchString(heading[len(sectionNumber().FindString(heading)):]) ||
		informalPartHeading().MatchString(heading)
}

// isItem reports whether b is a list item with its own statement, unlike "- Status: accepted".
func isItem(b block) bool {
	label, _, hasLabel := strings.Cut(markdown.Plain(trimListMarker(b.lines[0])), ":")
	return listItem().MatchString(b.lines[0]) && !b.isEmpty() && (!hasLabel || !isPart(label))
}

// isOneDecision reports whether s is a single decision rather than a group of decisions.
func (c *splitter) isOneDecision(s *section) bool {
	isNumbered := func(s *section) bool { number, _ := cutNumber(s.Text); return number != "" && !isPart(s.Text) }
	switch {
	case c.containsDecisions(s):
		return c.statesDecision(s)
	case c.hasParts(s), c.statesDecision(s):
		return true
	}
	return isNumbered(s) && !slices.ContainsFunc(s.children, isNumbered) && !areLinesEmpty(c.lines[s.body:s.ownEnd()])
}

// statesDecision reports whether the text directly in s has a status or decision label.
func (c *splitter) statesDecision(s *section) bool {
	lines := c.lines[s.body:s.ownEnd()]
	if countMatching(lines, func(line string) bool { return leadingDate().MatchString(trimListMarker(line)) }) > 1 {
		return false // the labels belong to the listed decisions
	}
	parsed := parseFragment(strings.Join(lines, "\n"))
	return parsed.StatusText != "" || parsed.Fields.Conclusion != ""
}

// listsDecisions reports whether s is a decision log inside a file with other content.
func (c *splitter) listsDecisions(s *section) bool {
	return decisionHeading().MatchString(s.Text) && c.containsDecisions(s)
}

// containsDecisions reports whether a child of s is itself a decision.
func (c *splitter) containsDecisions(s *section) bool {
	return slices.ContainsFunc(s.children, func(child *section) bool { return !isPart(child.Text) && c.statesDecision(child) })
}

// continuesDecision reports whether s is a further part of the decision in last, as when "## Rationale" follows "## Decision".
func continuesDecision(last piece, s *section) bool {
	return last.isDecision() && isPart(s.Text) && !decisionHeading().MatchString(s.Text)
}

var (
	decisionColumn = lazy.Regexp(`(?i)^(?:(?:key )?decision(?: made| taken)?|title|choice|` +
		`what(?: (?:was|we) decided)?|summary|决策|决定)$`)
	numberColumn = lazy.Regexp(`(?i)^(?:#|id|no\.?|nr\.?|number|adr|编号)$`)
	dateColumn   = lazy.Regexp(`(?i)\b(?:date|when|decided)\b|日期`)
)

// parseDecisionRows returns a copy of prototype for each row of table, if it has a decision column.
func (c *splitter) parseDecisionRows(prototype piece, table block) (rows []piece) {
	first := table.findFirstRow()
	if first == 0 || c.source.category != categoryDecisionLog {
		return nil
	}
	header := splitCells(table.lines[first-2])
	for i, name := range header {
		header[i] = markdown.Plain(name)
	}
	decisionIndex := slices.IndexFunc(header, decisionColumn().MatchString)
	for i, line := range table.lines[first:] {
		row, index := splitCells(line), table.line+first+i
		if areLinesEmpty(row) {
			continue
		}
		if decisionIndex < 0 || decisionIndex >= len(row) || c.isIndexCell(row[decisionIndex]) {
			return nil
		}
		p := prototype
		var metadata, reasons []string
		p.line, p.title = index, extractTopic(row[decisionIndex])
		if strings.HasPrefix(row[decisionIndex], "~~") {
			p.title = "~~" + strings.Trim(p.title, "~") + "~~"
		}
		for column, cell := range row {
			name := header[min(column, len(header)-1)]
			switch {
			case column == decisionIndex || emptyLine().MatchString(cell):
				continue
			case numberColumn().MatchString(name):
				p.number, _ = cutNumber(markdown.Plain(cell) + ".")
			case dateColumn().MatchString(name) && c.findPastDate(cell) != "":
				p.date, p.timeOfDay, p.hasOwnDate = c.findPastDate(cell), "", true
			}
			// Text after the decision label is parsed as part of the decision.
			if line := "- **" + name + ":** " + cell; informalPartHeading().MatchString(name) || strings.EqualFold(name, "why") {
				reasons = append(reasons, line)
			} else {
				metadata = append(metadata, line)
			}
		}
		if p.number != "" && c.numbers[trimNumber(p.number)] {
			return nil // the table summarizes the sections
		}
		lines := slices.Concat(metadata, []string{"- **Decision:** " + row[decisionIndex]}, reasons, []string{""})
		p.blocks = []block{{lines: lines, line: index, end: index + 1}}
		rows = append(rows, p)
	}
	return rows
}

// isIndexCell reports whether cell links to a record or repeats a heading.
func (c *splitter) isIndexCell(cell string) bool {
	return strings.HasPrefix(cell, "[") && len(markdown.ParseLinks(cell)) > 0 || c.suffixes[markdown.Plain(cell)]
}

func splitCells(row string) []string {
	const bar = "\x00"
	row = strings.TrimSpace(strings.ReplaceAll(row, `\|`, bar))
	found := strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	for i, cell := range found {
		found[i] = strings.ReplaceAll(strings.TrimSpace(cell), bar, "|")
	}
	return found
}

// parseAsRecord parses text as if it were the record file name. For a template the ID is empty.
func parseAsRecord(name, text string) record.Item {
	parsed, _ := decision.Parse(name, markdown.Parse([]byte("# Imported\n\n"+text)))
	return parsed
}

// parseFragment is parseAsRecord for text that no other record refers to.
func parseFragment(text string) record.Item { return parseAsRecord("entry.md", text) }

var (
	logMetadataHeading = lazy.Regexp(`(?i)^\W*(?:(?:table of )?contents|index|summary|overview|introduction|purpose|` +
		`about|(?:entry )?format|legend|references|how to \w+(?: \w+){0,3}|decisions?(?:\.md| log)?)\W*$`)
	undecidedHeading = lazy.Regexp(`(?i)^\W*(?:open questions|undecided|(?:future|upcoming) decisions|decisions to (?:make|be made))\W*$`)
)

// parseDecisions parses each decision, and marks as preamble the sections of a log that are not decisions: those about the log
// itself, and those without a number, date or labels where most sections have them.
func (c *splitter) parseDecisions() {
	isFormal := func(p piece) bool {
		return p.isDecision() && (p.number != "" || p.hasOwnDate || p.parsed.StatusText+p.parsed.Fields.Conclusion != "")
	}
	for i, p := range c.pieces {
		if p.isDecision() {
			c.parseDecision(&c.pieces[i])
		}
	}
	const formalRatio = 4 // formal decisions for each other section
	formal := countMatching(c.pieces, isFormal)
	mostlyFormal := formal >= formalRatio*(countMatching(c.pieces, piece.isDecision)-formal)
	for i, p := range c.pieces {
		isLogMetadata := logMetadataHeading().MatchString(p.title) && p.number == "" && !p.hasOwnDate
		isOpen := undecidedHeading().MatchString(p.title) || slices.ContainsFunc(p.headingPath, undecidedHeading().MatchString)
		if p.category == categoryDecisionLog && (isLogMetadata || !isFormal(p) && (mostlyFormal || isOpen)) {
			c.pieces[i].isPreamble = true
		}
	}
}

// parseDecision sets the status, date and links of p, wherever its log states them.
func (c *splitter) parseDecision(p *piece) {
	if p.category == categoryRecord {
		p.parsed, _ = decision.Parse("records/"+path.Base(p.source.origin), markdown.Parse([]byte(p.source.text)))
		if p.title = p.parsed.Title; len(c.root.children) == 1 {
			p.blocks = slices.DeleteFunc(p.blocks, func(b block) bool { return b.heading == c.root.children[0] })
		}
	} else {
		name := fmt.Sprintf("log%d/%s.md", p.source.index, strings.TrimPrefix(p.number+"-entry", "-"))
		text := p.text()
		if status := cutStatus(p); status != "" {
			text = "Status: " + status + "\n\n" + text
		}
		p.parsed = parseAsRecord(name, text)
		likeness, _ := decision.Recognise("entry.md", markdown.Parse([]byte("# "+cmp.Or(p.title, "Imported")+"\n\n"+text)), false)
		p.isTemplate = p.parsed.Date == "" && !p.hasOwnDate &&
			(likeness == decision.Template || likeness == decision.Unfilled || datePlaceholder().MatchString(p.title+"\n"+text))
	}
	if date := c.findPastDate(p.parsed.Date); date != "" && !p.hasOwnDate {
		p.date, p.timeOfDay, p.hasOwnDate = date, "", true
	}
}

var (
	datePlaceholder = lazy.Regexp(`(?im)^\W*(?:date\W*)?yyyy\W?mm\W?dd\b`)
	titleRemark     = lazy.Regexp(`^\[([^\]]+)\]:?\s+|\s*[(\[]([^()\[\]]+)[)\]]$|\s+[-–—]\s+([^-–—]+(?:-\d+)*)$`)
	struckTitle     = lazy.Regexp(`^~~(.+)~~`)
)

// cutStatus returns the status in the title of p or in a heading above it, and removes it from the title: "Use cups (superseded
// by ADR-4)", "~~Use cups~~", "## Rejected decisions".
func cutStatus(p *piece) (status string) {
	if index := titleRemark().FindStringSubmatchIndex(p.title); index != nil {
		if remark := string(titleRemark().ExpandString(nil, "$1$2$3", p.title, index)); isStatus(remark) {
			p.headingPath = append(slices.Clone(p.headingPath), remark)
			p.title, status = p.title[:index[0]]+p.title[index[1]:], remark
		}
	}
	if m := struckTitle().FindStringSubmatch(p.title); m != nil {
		number, rest := cutNumber(m[1] + p.title[len(m[0]):])
		p.number, p.title = cmp.Or(p.number, number), rest
		if parseFragment(p.text()).IsActive() {
			status = cmp.Or(status, string(record.StatusDeprecated))
		}
	}
	for _, heading := range p.headingPath {
		group := strings.TrimSpace(decisionHeading().ReplaceAllString(heading, ""))
		if status == "" && isStatus(group) && parseFragment(p.text()).StatusText == "" {
			status = group
		}
	}
	return status
}

// isStatus reports whether text is a status and little else. "Dead letter queues" is not one.
func isStatus(text string) bool {
	if !decision.HasStatusTerm(text) { // without a status label, "prompted by ADR-4" is only a remark
		return false
	}
	parsed := parseFragment("Status: " + text)
	words := countMatching(language.SplitWords(text), func(word string) bool { return strings.Trim(word, "0123456789") != "" })
	namesSuccessor := parsed.Status == record.StatusSuperseded && words <= 3 && strings.ContainsAny(text, "0123456789")
	return parsed.Status != "" && words == 1 || namesSuccessor || len(parsed.Supersedes)+len(parsed.SupersededBy) > 0
}

package importer

import (
	"cmp"
	"slices"
	"time"

	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

type splitter struct {
	*document
	today string
	headingIndex
	pieces []piece
}

// splitDocument returns pieces that together contain every word of d, each with its destination.
func splitDocument(d *document, now time.Time) []piece {
	c, s := splitter{document: d, today: now.Format(time.DateOnly), headingIndex: indexHeadings(d)}, d.source
	file := piece{source: s, category: s.category, line: -1, title: s.frontMatter.name, hasOwnDate: s.category == categoryJournal}
	if file.date, file.timeOfDay = s.resolveDefaultDate(d.lines, now); !file.hasOwnDate {
		file.title = cmp.Or(file.title, record.GetStem(s.origin))
	}
	if s.frontMatter.kind != "" || s.category == categoryRecord { // the file has a single topic
		file.blocks = c.splitParagraphs(0, len(d.lines))
		c.pieces = []piece{file}
	} else {
		c.splitSection(d.root, file, true)
	}
	c.parseDecisions()
	var pieces []piece
	for _, p := range c.pieces {
		c.assignTitle(&p)
		p.routing = routePiece(p)
		pieces = append(pieces, c.splitCompleted(p)...)
	}
	routeOutdatedToLog(pieces)
	return pieces
}

// maxTitleBytes limits a title to about one line. A longer heading is also kept in the text.
const maxTitleBytes = 160

// assignTitle gives p a non-empty, single-line title.
func (c *splitter) assignTitle(p *piece) {
	if p.title == "" {
		p.title = cmp.Or(c.deriveTitle(p.parsed.Fields.Conclusion), c.deriveTitle(p.text()), "Imported note")
	}
	if p.title = markdown.CollapseWhitespace(flattenLinks(p.title)); len(p.title) > maxTitleBytes {
		p.blocks = slices.Insert(p.blocks, 0, block{lines: []string{p.title, ""}, line: p.line, end: p.line + 1, isTitle: true})
		p.title = truncateText(p.title, maxTitleBytes) + "…"
	}
}

// splitSection makes one piece of s, or one of its own text and further pieces of its children. isTop is true for the root
// section, and for a title that spans the whole file.
func (c *splitter) splitSection(s *section, p piece, isTop bool) {
	if p.category != categoryJournal && c.listsDecisions(s) {
		p.category = categoryDecisionLog
	}
	if from := c.findFirstUpdate(s); from >= 0 && isTop {
		c.splitSection(s.truncateAt(from), p, true)
		c.splitUpdates(s, p, from)
		return
	}
	if !isTop && !c.isGroup(s, p) || len(s.children) == 0 {
		p.blocks, p.isPreamble = c.splitParagraphs(s.body, s.end), isTop
		c.addPiece(p, s, false)
		return
	}
	p.blocks, p.isPreamble = c.splitParagraphs(s.body, s.ownEnd()), true
	p.isFrontMatter = s.Level == 0 && areLinesEmpty(c.lines[min(c.outline.FrontMatterEnd(), s.ownEnd()):s.ownEnd()])
	c.addPiece(p, s, true)
	for _, child := range s.children {
		if last := len(c.pieces) - 1; last >= 0 && continuesDecision(c.pieces[last], child) {
			c.pieces[last].blocks = append(c.pieces[last].blocks, c.splitParagraphs(child.Index, child.end)...)
			continue
		}
		next := c.newChildPiece(p, s, child)
		if !isTop && !next.hasOwnDate && p.category != categoryDecisionLog && p.title != "" && next.title != "" {
			next.title = p.title + ": " + next.title
		}
		c.splitSection(child, next, s.Level == 0 && len(s.children) == 1 && (child.Level == 1 || c.listsDecisions(child)))
	}
}

// longSectionLines is the line count above which a section is split at its subsections.
const longSectionLines = 60

// isGroup reports whether the children of s are independent items rather than parts of one item.
func (c *splitter) isGroup(s *section, p piece) bool {
	isEvent := func(s *section) bool {
		_, timeOfDay, _ := c.cutTimestamp(s.Text)
		return timeOfDay != "" || c.findSectionDate(s) != ""
	}
	_, _, rest := c.cutTimestamp(s.Text)
	switch {
	case len(s.children) == 0:
		return false
	case p.category == categoryDecisionLog:
		return !c.isOneDecision(s)
	case slices.ContainsFunc(s.children, isEvent), s.Level == 1:
		return true
	case p.category == categoryState && !p.hasOwnDate && matchStateField(s.Text) == "" && slices.ContainsFunc(s.children, listsOpenWork):
		return true
	}
	return rest == "" || s.end-s.body > longSectionLines && p.category != categoryJournal
}

// sectionNumber matches "3. " and "10.2 ", but not the count in "3 things to know".
var sectionNumber = lazy.Regexp(`^\d{1,2}(?:[.)]|\.\d{1,2}\.?)\s+`)

// newChildPiece returns an empty piece for child, a subsection of parent. p is the piece of parent.
func (c *splitter) newChildPiece(p piece, parent, child *section) piece {
	next := p.newSibling(parent, child.Index)
	date, timeOfDay, title := c.cutTimestamp(child.Text)
	if !p.hasOwnDate || p.category == categoryDecisionLog {
		date = c.findSectionDate(child)
	}
	if date != "" {
		next.date, next.timeOfDay, next.hasOwnDate = date, "", true
	}
	next.timeOfDay = cmp.Or(timeOfDay, next.timeOfDay)
	if p.category == categoryDecisionLog {
		if next.number, title = cutNumber(title); isPart(title) && len(child.children) == 0 {
			title = "" // as in "## Decision", with the decision beneath it
		}
	} else if rest := title[len(sectionNumber().FindString(title)):]; !startsLower().MatchString(rest) {
		title = rest
	}
	if next.title = title; title != child.Text && child.Text != next.date {
		next.headingPath = append(next.headingPath, child.Text)
	}
	return next
}

var startsLower = lazy.Regexp(`^\p{Ll}`)

// newSibling returns an empty piece that starts at line in s, the section of p.
func (p piece) newSibling(s *section, line int) piece {
	next := piece{
		source: p.source, category: p.category, line: line, headingPath: slices.Clone(p.headingPath),
		date: p.date, timeOfDay: p.timeOfDay, hasOwnDate: p.hasOwnDate,
	}
	if s.Level > 0 && !slices.Contains(next.headingPath, s.Text) && s.Text != p.date {
		next.headingPath = append(next.headingPath, s.Text)
	}
	return next
}

var emptyItem = lazy.Regexp(`^[-*+]\s*$`)

// addPiece appends p, and a separate piece for each event or decision that p lists.
func (c *splitter) addPiece(p piece, s *section, hasChildren bool) {
	listed := c.extractListedItems(&p, s, hasChildren)
	switch last := len(c.pieces) - 1; {
	case !p.isEmpty():
		p.isPreamble = p.isPreamble || len(listed) > 0 && p.category == categoryDecisionLog
		c.pieces = append(c.pieces, p)
	case hasChildren || len(listed) > 0 || s.Level == 0 || p.title == "": // the heading is in their paths, or is only a date
	case slices.ContainsFunc(c.lines[s.body:s.end], emptyItem().MatchString): // a template's heading, not yet filled in
	case last >= 0 && p.category != categoryJournal && p.category != categoryDecisionLog && !p.hasOwnDate &&
		slices.Equal(c.pieces[last].headingPath, p.headingPath):
		c.pieces[last].blocks = append(c.pieces[last].blocks, c.splitBlocks(s.Index, s.body)...)
	default: // the heading is the whole content
		c.pieces = append(c.pieces, p)
	}
	c.pieces = append(c.pieces, listed...)
}

// extractListedItems removes and returns the dated lines of p and, in a decision log, each row or item that states a decision.
func (c *splitter) extractListedItems(p *piece, s *section, hasChildren bool) (listed []piece) {
	isLog := p.category == categoryDecisionLog
	if isLog && !p.isPreamble && c.isOneDecision(s) || !isLog && conventionHeading().MatchString(p.title) {
		return nil
	}
	// A single timestamp above a file's sections is the file's creation date.
	isCreationDate := hasChildren && countMatching(p.blocks, c.isDated) == 1
	isList := isLog && !hasChildren && (p.isPreamble || p.title == "" && p.hasOwnDate) && countMatching(p.blocks, isItem) > 1
	isOpen := p.category == categoryState && isOpenWork(matchStateField(p.title)) // there an item's date is its start date
	var rest []block
	for _, b := range p.blocks {
		next := p.newSibling(s, b.line)
		date, timeOfDay, text := c.cutBlockTimestamp(b)
		switch rows := c.parseDecisionRows(next, b); {
		case len(rows) > 0:
			if listed = append(listed, rows...); b.findFirstRow() > 2 { // a line above the table's header
				rest = append(rest, block{lines: b.lines[:b.findFirstRow()-2], line: b.line, end: b.line + 1})
			}
		case date != "" && !p.hasOwnDate && !isCreationDate && (!isOpen || c.startsUpdate(b)):
			next.date, next.timeOfDay, next.hasOwnDate = date, timeOfDay, true
			fallthrough
		case isList && isItem(b):
			if isLog {
				next.number, text = cutNumber(text)
			}
			next.title, next.blocks = extractTopic(text), []block{b}
			listed = append(listed, next)
		case len(listed) > 0 && (isLog || p.category != categoryFacts && c.startsUpdate(listed[len(listed)-1].blocks[0])):
			listed[len(listed)-1].blocks = append(listed[len(listed)-1].blocks, b) // its details or reasons
		default:
			rest = append(rest, b)
		}
	}
	p.blocks = rest
	return listed
}

func countMatching[T any](all []T, predicate func(T) bool) (n int) {
	for _, element := range all {
		if predicate(element) {
			n++
		}
	}
	return n
}

var listMarker = lazy.Regexp(`^[\s#>]*(?:(?:[-*+]|\d{1,9}[.)])\s+)?(?:\[[ xX]\]\s+)?`)

func trimListMarker(line string) string { return line[len(listMarker().FindString(line)):] }

// deriveTitle returns a title made from the first statement in text.
func (c *splitter) deriveTitle(text string) string {
	for _, s := range markdown.ParseStatements(markdown.Lines(text)) {
		_, _, rest := c.cutTimestamp(trimListMarker(markdown.StripComments(s.Text)))
		if extractTopic(rest) != "" && !dateLabel().MatchString(rest) {
			return extractTopic(rest)
		}
	}
	return ""
}

func extractTopic(line string) string {
	if emptyLine().MatchString(line) {
		return ""
	}
	return classify.ExtractTopic(markdown.Plain(truncateText(line, 4*maxTitleBytes)))
}

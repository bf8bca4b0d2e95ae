package importer

import (
	"slices"
	"strings"
)

// Some files grow by updates: a timestamped line, followed by the same headings again. Such a file is split at the timestamps,
// and the headings only label the parts of each update.

// findFirstUpdate returns the line of the first timestamp after which the subheadings of s repeat, or -1.
func (c *splitter) findFirstUpdate(s *section) int {
	for i := 1; i < len(s.children); i++ {
		if !strings.EqualFold(s.children[i].Text, s.children[0].Text) {
			continue
		}
		before := slices.DeleteFunc(c.splitParagraphs(s.children[i-1].body, s.children[i].Index), block.isEmpty)
		if n := len(before); n > 0 && c.startsUpdate(before[n-1]) {
			return before[n-1].line
		}
	}
	return -1
}

func (c *splitter) startsUpdate(b block) bool {
	return c.isDated(b) && !listItem().MatchString(b.lines[0])
}

// splitUpdates makes a piece of each update between line from and the end of s, the section of p.
func (c *splitter) splitUpdates(s *section, p piece, from int) {
	for _, b := range c.splitParagraphs(from, s.end) {
		if c.startsUpdate(b) {
			update := p.newSibling(s, b.line)
			date, timeOfDay, text := c.cutBlockTimestamp(b)
			update.date, update.timeOfDay, update.hasOwnDate, update.title = date, timeOfDay, true, extractTopic(text)
			c.pieces = append(c.pieces, update)
		}
		last := &c.pieces[len(c.pieces)-1]
		last.blocks = append(last.blocks, b)
	}
}

// truncateAt returns a copy of s as if the file ended at line.
func (s *section) truncateAt(line int) *section {
	truncated := *s
	truncated.end, truncated.children = min(s.end, line), nil
	for _, child := range s.children {
		if child.Index < line {
			truncated.children = append(truncated.children, child.truncateAt(line))
		}
	}
	return &truncated
}

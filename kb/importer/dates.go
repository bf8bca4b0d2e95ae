package importer

import (
	"path"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

const timeLayout = "15:04"

var (
	// 2024-03-05, 2024_03_05 or 20240305 in a file's name; or else 2024/03/05 or 2024-03/5, which ends in the name.
	dateInName        = lazy.Regexp(`(?:^|\D)((?:19|20)\d\d)[-_. ]?(\d\d)[-_. ]?(\d\d)(?:\D|$)`)
	dateInDirectories = lazy.Regexp(`(?:^|/)((?:19|20)\d\d)[-_/](\d\d?)[-_/](\d\d?)(?:[-_ ][^/]*|/[^/]*)?$`)
)

// parseDateFromPath returns the date in the file name or directories of name, or "".
func parseDateFromPath(name string) string {
	stem := record.GetStem(name)
	fullStem := path.Dir(name) + "/" + stem
	for _, m := range [][]string{dateInName().FindStringSubmatch(stem), dateInDirectories().FindStringSubmatch(fullStem)} {
		if m == nil {
			continue
		}
		if day, err := time.Parse("2006-1-2", strings.Join(m[1:], "-")); err == nil {
			return day.Format(time.DateOnly)
		}
	}
	return decision.FindDate(strings.ReplaceAll(stem, "_", " "))
}

var (
	updatedLabel = lazy.Regexp(`(?i)^\W*(?:last[ _]updated|last[ _]modified|updated|modified|date|as of|` +
		`更新时间|最后更新|更新日期|日期)\W`)
	dateLabel = lazy.Regexp(`(?i)^\W*(?:date|日期)[*_]*[:：]`)
)

// metadataLineCount is the number of lines at either end of a file that are searched for its date.
const metadataLineCount = 15

// linkText returns the date for undated text: the one in the file's name, else the one that lines state, else the
// modification time.
func (s *source) resolveDefaultDate(lines []string, now time.Time) (date, timeOfDay string) {
	if s.pathDate != "" {
		return s.pathDate, ""
	}
	for i, line := range lines {
		if (i < metadataLineCount || i >= len(lines)-metadataLineCount) && updatedLabel().MatchString(line) {
			if date := decision.FindDate(line); date != "" && date <= now.Format(time.DateOnly) {
				return date, ""
			}
		}
	}
	if s.modTime.Before(now) {
		now = s.modTime.In(now.Location())
	}
	return now.Format(time.DateOnly), now.Format(timeLayout)
}

var (
	leadingDate     = lazy.Regexp(`^[\[(*_]*(\d{4}[-/.年]\d\d?[-/.月]\d\d?)日?[T ]?`)
	timestampSuffix = lazy.Regexp(`^(?:\s?(?:UTC|Z)\b)?[\])]*(?:\*\*)?(?:\s*[|:：·–—-]+|\s|$)\s*`)
	// "Session 09:05" and "Tuesday, 5 March 2024" are timestamps without a topic.
	timeOnlyHeading = lazy.Regexp(`^\pL+ (?:at )?(\d\d?:\d\d)$`)
	dateOnlyHeading = lazy.Regexp(`(?i)^(?:(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|` +
		`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|session|\d+(?:st|nd|rd|th)?)\b[\s\pP]*)+$`)
)

// cutTimestamp removes a leading date and time from text.
func (c *splitter) cutTimestamp(text string) (date, timeOfDay, rest string) {
	rest = text
	if m := timeOnlyHeading().FindStringSubmatch(text); m != nil {
		rest = m[1]
	} else if m := leadingDate().FindStringSubmatch(text); m != nil {
		if date = c.findPastDate(m[1]); date == "" {
			return "", "", text
		}
		rest = text[len(m[0]):]
	} else if dateOnlyHeading().MatchString(text) && c.findPastDate(text) != "" {
		return c.findPastDate(text), "", ""
	}
	if timeOfDay, rest = daylog.CutTime(rest); date != "" {
		rest = rest[len(timestampSuffix().FindString(rest)):]
	}
	return date, timeOfDay, strings.TrimSpace(rest)
}

// findPastDate returns the first date in text, or "" if it is in the future and thus not history.
func (c *splitter) findPastDate(text string) string {
	if date := decision.FindDate(text); date <= c.today {
		return date
	}
	return ""
}

// findSectionDate returns the date of the event that s describes, from its heading or a label below it. A date beside "Current
// status" or "Rules" is only that of the last update, and is ignored.
func (c *splitter) findSectionDate(s *section) string {
	if date, _, _ := c.cutTimestamp(s.Text); date != "" || matchStateField(s.Text) != "" || conventionHeading().MatchString(s.Text) {
		return date
	}
	if date := c.findPastDate(s.Text); date != "" || s.Level == 1 || c.source.category == categoryFacts {
		return date
	}
	for _, line := range c.lines[s.body:min(s.ownEnd(), s.body+metadataLineCount)] {
		if dateLabel().MatchString(line) {
			return c.findPastDate(line)
		}
	}
	return ""
}

func (c *splitter) cutBlockTimestamp(b block) (date, timeOfDay, rest string) {
	if b.heading != nil || c.outline.Blocks[b.line] != markdown.Prose {
		return "", "", ""
	}
	return c.cutTimestamp(trimListMarker(b.lines[0]))
}

func (c *splitter) isDated(b block) bool {
	date, _, _ := c.cutBlockTimestamp(b)
	return date != ""
}

// splitParagraphs is like splitBlocks, but joins a wrapped line that starts with a date to its sentence.
func (c *splitter) splitParagraphs(from, to int) []block {
	var joined []block
	for _, b := range c.splitBlocks(from, to) {
		if last := len(joined) - 1; last >= 0 && c.isWrappedLine(joined[last], b) {
			joined[last].lines, joined[last].end = append(joined[last].lines, b.lines...), b.end
		} else {
			joined = append(joined, b)
		}
	}
	return joined
}

var (
	unfinishedSentence = lazy.Regexp(`[\pL\d,]\s*$`)
	dateInSentence     = lazy.Regexp(`^[\d/.-]+(?:[,.;)]| \p{Ll}|$)`)
)

func (c *splitter) isWrappedLine(before, b block) bool {
	if before.heading != nil || listItem().MatchString(b.lines[0]) || !leadingDate().MatchString(b.lines[0]) {
		return false
	}
	isPlainLog := c.isDated(before) && !listItem().MatchString(before.lines[0]) // one event per line
	return !isPlainLog && unfinishedSentence().MatchString(before.lines[len(before.lines)-1]) && dateInSentence().MatchString(b.lines[0])
}

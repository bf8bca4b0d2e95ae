package daylog

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
)

// An entryHeading is a heading that may start an entry.
type entryHeading struct {
	index, body     int // indexes of the heading's line and of the line after it
	level           int
	underlined      bool
	time, topic, id string
}

func parseHeading(h markdown.Heading) entryHeading {
	heading := entryHeading{index: h.Index, body: h.Body(), level: h.Level, underlined: h.Underlined}
	text, id := markdown.CutAnchor(h.Text)
	if inner := strings.Trim(text, "*"); id == "" && text == "**"+inner+"**" && !strings.Contains(inner, "**") {
		text = inner
	}
	heading.time, text = CutTime(text)
	heading.topic, heading.id = markdown.UnescapeInline(strings.TrimSpace(text)), id
	return heading
}

// endsEntry reports whether h starts a new entry, and is not a heading inside the current one.
func (h entryHeading) endsEntry(current entryHeading) bool {
	switch {
	case h.level >= markdown.NestedLevel && current.id != "":
		return false // lore wrote the current entry, and demoted its headings to this level
	case h.time != "" || h.id != "":
		return true
	}
	return h.level <= current.level && !h.underlined && lookUpField(h.topic) == noField
}

const (
	space           = `[\s\p{Zs}]*`
	meridiemPattern = `(?:` + space + `(?i:([ap])(?:m\b|\.m\.)))?`
	// Suffixes of a time that are not part of the topic: the end of a range, and a time zone.
	rangeEndPattern = `(?:` + space + `[-–~]` + space + `\d\d?:\d\d` + meridiemPattern + `)?`
	zone            = space + `(?:Z|UTC|GMT|[CEMP][SD]T|[BIJK]ST|[CEW]ES?T)?(?:[-+]\d\d?(?::?\d\d)?)?` + space + `[|｜]`
)

// timePrefixPattern matches a heading's time prefix: 9:05, 2:37 PM, 14:37:05, [14:37] or 下午2：37, optionally after a date.
var timePrefixPattern = lazy.Regexp(`^[\[(*\x60]*(?:\d{4}-\d\d-\d\d[ T])?(上午|下午|晚上)?` + space +
	`(\d\d?)([:：h.])(\d\d)(?:[:：]\d\d)?` + meridiemPattern + rangeEndPattern + `[\])*\x60]*` +
	`(?:` + zone + `|--?|` + space + `(?:[|｜:：·–—]|--?(?:\s|$))|[\s\p{Zs}]|$)`)

// CutTime splits a heading into its time, as HH:MM or "", and the rest.
func CutTime(text string) (time, rest string) {
	if len(text) > len("00:00 | ") && text[5:8] == " | " && isValidTime(text[:5]) {
		return text[:5], text[8:]
	}
	m := timePrefixPattern().FindStringSubmatch(text)
	// Without a "|" separator, 14.37 is more likely a version number.
	if m == nil || m[3] == "." && !strings.ContainsAny(m[0], "|｜") {
		return "", text
	}
	hour, _ := strconv.Atoi(m[2])
	switch meridiem := strings.ToLower(cmp.Or(m[1], m[5])); {
	case hour < 12 && (meridiem == "p" || meridiem == "下午" || meridiem == "晚上"):
		hour += 12
	case hour == 12 && meridiem == "a":
		hour = 0
	}
	if time = fmt.Sprintf("%02d:%s", hour, m[4]); !isValidTime(time) {
		return "", text
	}
	return time, text[len(m[0]):]
}

func isValidTime(s string) bool {
	const digits = "0123456789"
	return s[2] == ':' && strings.Trim(s[:2], digits) == "" && strings.Trim(s[3:], digits) == "" && s[:2] < "24" && s[3:] < "60"
}

// formatHeading returns a heading that ends with an anchor, so that links resolve and no two entries share a first line.
func formatHeading(time, topic, id string) string {
	return fmt.Sprintf("## %s | %s %s", time, markdown.FormatInline(topic), markdown.FormatAnchor(id))
}

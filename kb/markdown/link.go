package markdown

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/record"
)

var (
	labelEscaper   = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "`", "\\`")
	labelUnescaper = strings.NewReplacer(`\\`, `\`, `\[`, "[", `\]`, "]", `\<`, "<", "\\`", "`")
	hrefEscaper    = strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "<", "%3C", ">", "%3E", "\n", "%0A")
)

// FormatLink writes [title](file#id) where the item has its id as an anchor, and otherwise
// [title](file#heading "id"). Only the id is used to resolve the link.
func FormatLink(link record.Link) string {
	href := hrefEscaper.Replace(link.Href)
	if link.Heading != "" {
		href += "#" + link.Heading
	}
	if link.ID != "" && link.Unanchored {
		href += ` "` + link.ID + `"`
	} else if link.ID != "" {
		href += "#" + link.ID
	}
	return fmt.Sprintf("[%s](%s)", labelEscaper.Replace(CollapseWhitespace(link.Title)), href)
}

// linkPattern has four groups: the label, the destination with or without angle brackets, and the quoted title.
const linkPattern = `\[((?:[^\[\]\\]|\\.|\[[^\[\]]*\])*)\]\(\s*(?:<([^<>]*)>|([^\s()]*))(?:\s+("[^"]*"|'[^']*'))?\s*\)`

var inlineLink = lazy.Regexp(linkPattern)

// ParseLinks returns the inline links of one line.
func ParseLinks(line string) []record.Link {
	if !strings.Contains(line, "](") {
		return nil
	}
	var links []record.Link
	for _, m := range inlineLink().FindAllStringSubmatch(line, -1) {
		links = append(links, newLink(m[1], m[2]+m[3], m[4]))
	}
	return links
}

func newLink(label, destination, quoted string) record.Link {
	link := ParseDestination(destination)
	link.Title = labelUnescaper.Replace(label)
	if id := strings.Trim(quoted, `"'`); record.IsID(id) {
		_, link.Heading, _ = strings.Cut(destination, "#")
		link.ID, link.Unanchored = id, true
	}
	return link
}

// ParseDestination parses a link destination into its path and its id fragment.
func ParseDestination(destination string) record.Link {
	href, fragment, _ := strings.Cut(destination, "#")
	if plain, err := url.PathUnescape(href); err == nil {
		href = plain
	}
	if !record.IsID(fragment) {
		fragment = ""
	}
	return record.Link{ID: fragment, Href: href}
}

// ReplaceLinks replaces each inline link in line with the result of replace.
func ReplaceLinks(line string, replace func(source string, link record.Link) string) string {
	if !strings.Contains(line, "](") {
		return line
	}
	return inlineLink().ReplaceAllStringFunc(line, func(source string) string {
		return replace(source, ParseLinks(source)[0])
	})
}

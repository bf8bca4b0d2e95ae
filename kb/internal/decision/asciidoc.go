package decision

import (
	"cmp"
	"path"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/record"
)

var asciiDoc = markup{
	toMarkdown: readASCIIDoc,
	heading:    func(level int, text string) []string { return []string{strings.Repeat("=", level) + " " + text} },
	link: func(link record.Link) string {
		return "link:" + link.Href + "[" + strings.ReplaceAll(link.Title, "]", `\]`) + "]"
	},
	comment: "//",
}

var (
	adocHeading   = lazy.Regexp(`^(={1,6})\s+(.*?)(?:\s+=+)?$`)
	adocListItem  = lazy.Regexp(`^\s*(\*{1,5}|\.{1,5})\s+`)
	adocTerm      = lazy.Regexp(`^([\pL*_][\pL *_-]*)::(?:\s|$)`)
	adocAttribute = lazy.Regexp(`\{[\w-]+\}`)
	adocLink      = lazy.Regexp(`(?:(link|xref):([^\s\[]+)|(https?://[^\s\[]+))\[((?:[^\]\\]|\\.)*)\]|<<([^,<>]+)(?:,\s*([^<>]*))?>>`)
	// adocLayout matches a layout-only line: an anchor, a block style, an include, or a block or table delimiter.
	adocLayout = lazy.Regexp(`^(?:\[.*\]|\w+::\S*\[.*\]|\+|--|={4,}|\*{4,}|_{4,}|\|={3,}|<<<)$`)
)

func readASCIIDoc(lines []string) []string {
	out := make([]string, len(lines))
	attributes := map[string]string{}
	closer := "" // the delimiter of the open code or comment block
	for i, line := range lines {
		line = strings.TrimRight(line, spaces)
		isDelimiter := len(line) >= 4 && strings.ContainsAny(line[:1], "-./+") && strings.Trim(line, line[:1]) == ""
		isFence := isDelimiter || strings.HasPrefix(line, "```")
		switch {
		case closer == "" && isFence, closer != "" && line == closer:
			if closer == "" {
				closer = strings.TrimRightFunc(line, isWordRune)
			} else {
				closer = ""
			}
			if line[0] != '/' {
				out[i] = "```"
			}
		case closer == "":
			out[i] = convertASCIIDocLine(line, attributes)
		case closer[0] != '/':
			out[i] = line
		}
	}
	return out
}

// convertASCIIDocLine converts a prose line to Markdown, and stores any attribute that it sets in attributes.
func convertASCIIDocLine(line string, attributes map[string]string) string {
	if !strings.ContainsAny(line, "/[]{<:=*_+") && !strings.HasPrefix(strings.TrimSpace(line), ".") && line != "--" {
		return line // most lines have no markup
	}
	if text, isComment := strings.CutPrefix(line, "//"); isComment {
		return convertComment(text)
	}
	if adocLayout().MatchString(line) && !strings.HasSuffix(line, ")") {
		return ""
	}
	if len(line) <= maxPlainBytes { // limits the expansion of attributes that reference each other
		line = adocAttribute().ReplaceAllStringFunc(line, func(name string) string { return cmp.Or(attributes[name], name) })
	}
	line = adocLink().ReplaceAllStringFunc(line, convertASCIIDocLink)
	if m := fieldStart().FindStringSubmatch(line); m != nil {
		attributes["{"+m[1]+"}"] = plaintext.TruncateBytes(m[2], maxLabelBytes*2)
		return convertField(m[1], m[2])
	}
	if m := adocHeading().FindStringSubmatch(line); m != nil {
		return strings.Repeat("#", len(m[1])) + " " + m[2]
	}
	if m := adocListItem().FindStringSubmatch(line); m != nil {
		marker := "* "
		if m[1][0] == '.' {
			marker = "1. "
		}
		return strings.Repeat("  ", len(m[1])-1) + marker + line[len(m[0]):]
	}
	return adocTerm().ReplaceAllString(strings.TrimSuffix(line, " +"), "$1: ")
}

func convertASCIIDocLink(written string) string {
	m := adocLink().FindStringSubmatch(written)
	target, label := m[2]+m[3]+m[5], strings.TrimSuffix(m[4]+m[6], "^")
	if m[1] == "xref" || m[5] != "" { // a site resolves these from its own root
		if target, _, _ = strings.Cut(path.Base(target), "#"); path.Ext(target) != ".adoc" {
			return cmp.Or(label, m[2]+m[5])
		}
	}
	return "[" + cmp.Or(label, target) + "](" + target + ")"
}

package decision

import (
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A markup is a record format other than Markdown. It is converted to Markdown line by line, so that line numbers are preserved.
type markup struct {
	toMarkdown func(lines []string) []string

	// These format the text that lore adds. They are nil if Markdown syntax is valid.
	heading func(level int, text string) []string
	link    func(record.Link) string
	comment string // the prefix of a comment line
}

var mdx = markup{toMarkdown: readMDX}

// detectMarkup returns the markup that the extension of file implies, or nil for Markdown.
func detectMarkup(file string) *markup {
	switch strings.ToLower(path.Ext(file)) {
	case ".rst":
		return &restructuredText
	case ".adoc", ".asciidoc":
		return &asciiDoc
	case ".mdx":
		return &mdx
	}
	return nil
}

// IsDocument reports whether file has the extension of Markdown, MDX, reStructuredText or AsciiDoc.
func IsDocument(file string) bool { return record.IsMarkdown(file) || detectMarkup(file) != nil }

// AsMarkdown converts lines from the markup of file to Markdown, preserving their count.
func AsMarkdown(file string, lines []string) []string {
	if m := detectMarkup(file); m != nil {
		return m.toMarkdown(lines)
	}
	return lines
}

// hasOwnSyntax reports whether Markdown syntax is invalid in m.
func (m *markup) hasOwnSyntax() bool { return m != nil && m.link != nil }

// convertLinks rewrites the Markdown links in line in the syntax of m.
func (m *markup) convertLinks(line string) string {
	if !m.hasOwnSyntax() {
		return line
	}
	return markdown.ReplaceLinks(line, func(written string, link record.Link) string {
		_, destination, _ := strings.Cut(written[len(link.Title):], "](")
		link.Href = strings.TrimSuffix(destination, ")")
		return m.link(link)
	})
}

// convertFromMarkdown converts the lines of a new record to m.
func (m *markup) convertFromMarkdown(lines []string) []string {
	var out []string
	headings := markdown.Scan(lines).Headings
	for i, line := range lines {
		at := slices.IndexFunc(headings, func(h markdown.Heading) bool { return h.Index == i })
		switch {
		case markdown.IsFooter(line):
			out = append(out, m.comment+strings.TrimSuffix(strings.TrimPrefix(line, "<!--"), " -->"))
		case at >= 0:
			out = append(out, m.heading(headings[at].Level, headings[at].Text)...)
		default:
			out = append(out, m.convertLinks(line))
		}
	}
	return out
}

// convertComment returns text as an HTML comment if it is lore's footer, and otherwise "".
func convertComment(text string) string {
	if footer := "<!-- " + strings.TrimSpace(text) + " -->"; markdown.IsFooter(footer) {
		return footer
	}
	return ""
}

// convertField converts ":status: accepted" to a labelled list item. It returns "" for a page setting.
func convertField(name, text string) string {
	name = strings.TrimPrefix(name, "page-")
	if name == "revdate" {
		name = "date"
	}
	if loadVocabulary().lookUpLabel(name).meaning == roleNone {
		return ""
	}
	return "- " + name + ": " + text
}

var (
	fieldStart = lazy.Regexp(`^\s*:([\pL!][\pL\d _-]*):(?:\s+(.*)|$)`)
	mdxModule  = lazy.Regexp(`^(?:import\s.*\bfrom\s|import\s+["'{]|export\s+(?:const|let|default|function)\b)`)
	mdxMarkup  = lazy.Regexp("`[^`]*`" + `|\{/\*.*?\*/\}|</?[A-Z][\w.]*(?:\s[^<>]*)?/?>`)
)

// readMDX removes imports, comments and component tags from lines, and keeps the text between the tags.
func readMDX(lines []string) []string {
	out := slices.Clone(lines)
	blocks := markdown.Scan(lines).Blocks
	inModule := false
	for i, line := range lines {
		if inModule = !markdown.IsBlank(line) && (inModule || blocks[i] == markdown.Prose && mdxModule().MatchString(line)); inModule {
			out[i] = ""
		} else if blocks[i] == markdown.Prose && strings.ContainsAny(line, "<{") {
			out[i] = mdxMarkup().ReplaceAllStringFunc(line, func(written string) string {
				if written[0] == '`' {
					return written
				}
				return ""
			})
		}
	}
	return out
}

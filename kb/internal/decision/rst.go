package decision

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

var restructuredText = markup{
	toMarkdown: readRST,
	heading: func(level int, text string) []string {
		mark := []string{"=", "-", "~", "^"}[min(level, 4)-1]
		return []string{text, strings.Repeat(mark, max(len(text), minAdornment))} // text has at least as many bytes as columns
	},
	link: func(link record.Link) string {
		return "`" + strings.ReplaceAll(link.Title, "`", "") + " <" + link.Href + ">`__"
	},
	comment: "..",
}

const minAdornment = 3

// isAdornment reports whether line is the overline or underline of a heading.
func isAdornment(line string) bool {
	line = strings.TrimRight(line, spaces)
	return len(line) >= minAdornment && strings.ContainsAny(line[:1], "=-~^\"'`#*+_.:") && strings.Trim(line, line[:1]) == ""
}

var (
	rstDirective = lazy.Regexp(`^\s*\.\. +([\w:-]+)::\s*(.*)`)
	rstComment   = lazy.Regexp(`^\s*\.\.(?:\s|$)`)
	rstInline    = lazy.Regexp("``(.+?)``|(:[\\w:-]+:)?`([^`<]*?)\\s*(?:<([^`<>]+)>)?`(_{0,2})")
)

// readRST converts lines to Markdown. Heading levels follow the order in which their adornments first appear.
func readRST(lines []string) []string {
	out := make([]string, len(lines))
	var adornments []string
	at := func(i int) string {
		if i < 0 || i >= len(lines) {
			return ""
		}
		return strings.TrimRight(lines[i], spaces)
	}
	for i := 0; i < len(lines); i++ {
		line := at(i)
		hasOverline := isAdornment(at(i-1)) && at(i-1) == at(i+1) && (i < 2 || !strings.HasPrefix(out[i-2], "#"))
		opensBlock := len(plaintext.GetIndent(line)) == 0 && (i == 0 || out[i-1] == "" || out[i-1] == "```")
		if line != "" && !isAdornment(line) && isAdornment(at(i+1)) && (hasOverline || opensBlock) {
			adornment := at(i + 1)[:1]
			if hasOverline {
				adornment, out[i-1] = adornment+adornment, ""
			}
			if !slices.Contains(adornments, adornment) {
				adornments = append(adornments, adornment)
			}
			out[i] = strings.Repeat("#", min(slices.Index(adornments, adornment)+1, 6)) + " " + convertRSTInline(strings.TrimSpace(line))
			i++
		} else {
			i = readRSTBlock(lines, out, i) - 1
		}
	}
	return out
}

// readRSTBlock converts line i, with any code or comment block that it starts, into out. It returns the index of the next line.
func readRSTBlock(lines, out []string, i int) int {
	line := strings.TrimRight(lines[i], spaces)
	var directive, field []string
	isExplicit := strings.HasPrefix(strings.TrimSpace(line), "..")
	if isExplicit || strings.HasPrefix(strings.TrimSpace(line), ":") {
		directive, field = rstDirective().FindStringSubmatch(line), fieldStart().FindStringSubmatch(line)
	}
	switch {
	case directive != nil && (strings.Contains(directive[1], "code") || slices.Contains(rstFigures, directive[1])):
		return fenceLines(lines, out, i, findIndentedEnd(lines, i))
	case directive != nil: // such as a note, whose text is content
		out[i] = convertRSTInline(directive[2])
	case isExplicit && rstComment().MatchString(line):
		out[i] = convertComment(strings.TrimLeft(line, ". "))
		return findIndentedEnd(lines, i)
	case field != nil:
		out[i] = convertField(field[1], convertRSTInline(field[2]))
	case isAdornment(line):
		out[i] = "***"
	case strings.HasSuffix(line, "::"):
		out[i] = convertRSTInline(strings.TrimSuffix(strings.TrimSuffix(line, " ::"), ":"))
		if i+1 < len(lines) && markdown.IsBlank(lines[i+1]) && findIndentedEnd(lines, i) > i+1 {
			return fenceLines(lines, out, i+1, findIndentedEnd(lines, i))
		}
	case strings.HasPrefix(line, "+-") || strings.HasPrefix(line, "+="): // a table border
	default:
		out[i] = convertRSTInline(strings.Replace(line, "#. ", "1. ", 1))
	}
	return i + 1
}

// rstFigures are the directives, other than code, whose content is not prose.
var rstFigures = strings.Fields("literalinclude math raw toctree contents image uml mermaid graphviz parsed-literal")

// findIndentedEnd returns the end of the lines that are indented under line i.
func findIndentedEnd(lines []string, i int) int {
	end := i + 1
	for end < len(lines) && (markdown.IsBlank(lines[end]) || len(plaintext.GetIndent(lines[end])) > len(plaintext.GetIndent(lines[i]))) {
		end++
	}
	return markdown.FindContentEnd(lines, i+1, end)
}

// fenceLines writes the lines between open and end to out as a code block. The closing fence replaces the following blank line,
// if any.
func fenceLines(lines, out []string, open, end int) int {
	copy(out[open+1:end], lines[open+1:end])
	if end == open+1 || end == len(lines) || !markdown.IsBlank(lines[end]) {
		return end
	}
	out[open], out[end] = "```", "```"
	return end + 1
}

// convertRSTInline translates literals, links and roles.
func convertRSTInline(text string) string {
	if !strings.Contains(text, "`") {
		return text
	}
	return rstInline().ReplaceAllStringFunc(text, func(written string) string {
		m := rstInline().FindStringSubmatch(written)
		literal, role, label, target, isLink := m[1], m[2], m[3], m[4], m[5] != ""
		switch {
		case literal != "":
			return "`" + literal + "`"
		case role == ":doc:":
			return "[" + cmp.Or(label, target) + "](" + cmp.Or(target, label) + ".rst)"
		case isLink && target != "":
			return "[" + cmp.Or(label, target) + "](" + target + ")"
		case isLink || role == ":ref:":
			return cmp.Or(label, target)
		}
		return written[len(role):]
	})
}

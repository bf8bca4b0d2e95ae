package catalog

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// extractBody returns the text of item without its title and markup. It preserves line numbers, so that a passage maps to the
// file.
func extractBody(item record.Item) string {
	text := markdown.HTMLComment().ReplaceAllStringFunc(item.Text, func(comment string) string {
		return strings.Repeat("\n", strings.Count(comment, "\n"))
	})
	lines := strings.Split(text, "\n")
	if title := item.Line - item.FirstLine(); title >= 0 && title < len(lines) && strings.HasPrefix(lines[title], "#") {
		lines[title] = ""
	}
	for i, line := range lines {
		if lines[i] = stripMarkup(line); len(item.Keywords) > 0 && strings.HasPrefix(lines[i], "- Keywords: ") {
			lines[i] = "" // they are searched as keywords, and make a poor passage
		}
	}
	return strings.Join(lines, "\n")
}

// stripMarkup returns line as plain text. It keeps URLs, which users search for, and ends a heading with a colon, by which the
// passage splitter recognises it.
func stripMarkup(line string) string {
	if strings.Trim(line, "|-:=`~ \t") == "" {
		return ""
	}
	if heading, ok := strings.CutPrefix(strings.TrimLeft(line, "#"), " "); ok && line[0] == '#' {
		line = strings.TrimRight(heading, ":?") + ":"
	}
	line = markdown.ReplaceLinks(line, func(_ string, link record.Link) string {
		if strings.Contains(link.Href, "://") && link.Href != link.Title {
			return link.Title + " (" + link.Href + ")"
		}
		return link.Title
	})
	return strings.ReplaceAll(line, "**", "")
}

// formatOpeningSnippet returns the snippet for a record that matches only by its title. Its text would begin with status and date.
func formatOpeningSnippet(item record.Item) string {
	const snippetBytes = 200
	return language.TruncateAtBoundary(markdown.RenderPlainText(item.MainText(), snippetBytes), snippetBytes)
}

// extractFileNameWords returns the words of the file name of item that its title lacks.
func extractFileNameWords(item record.Item) (words []string) {
	title := search.Tokens(item.Title)
	for word := range strings.FieldsFuncSeq(record.GetStem(item.Path), func(r rune) bool { return strings.ContainsRune("-_ ", r) }) {
		tokens := search.Tokens(word)
		known := len(tokens) == 0 || slices.ContainsFunc(title, func(t search.Token) bool { return t.Term == tokens[0].Term })
		if !known && strings.Trim(word, "0123456789") != "" {
			words = append(words, word)
		}
	}
	return words
}

// maxLabelBytes is the maximum length of a metadata line such as "Accepted" or "Date: 2026-04-22".
const maxLabelBytes = 40

var labelPattern = lazy.Regexp(`^[\pL -]{2,24}[:：|]`)

// splitMetadata separates the body of a decision record from the metadata that precedes its first sentence: short
// lines, and before the first heading any line that starts with a label. It preserves the line numbers of the rest.
func splitMetadata(body string) (metadata, rest string) {
	lines := strings.Split(body, "\n")
	end, heading := 0, -1
	for ; end < len(lines); end++ {
		line := strings.TrimLeft(markdown.TrimListMarker(lines[end]), "| ")
		isShort := len(line) <= maxLabelBytes && !strings.HasSuffix(line, ".")
		if isShort && strings.HasSuffix(line, ":") {
			if heading = end; decision.IsContentHeading(line) {
				break
			}
		} else if !isShort && (heading >= 0 || !labelPattern().MatchString(line)) {
			break
		}
	}
	if end == len(lines) {
		return "", body
	}
	return strings.Join(lines[:end], "\n"), strings.Repeat("\n", end) + strings.Join(lines[end:], "\n")
}

// statesReason reports whether passage has a causal phrase, or a heading such as "Context:" under which records give reasons.
func statesReason(passage string) bool {
	for line := range strings.Lines(passage) {
		if line = strings.TrimSpace(line); strings.HasSuffix(line, ":") && decision.IsReasonHeading(line) {
			return true
		}
	}
	return language.Reasons.OccursIn(passage)
}

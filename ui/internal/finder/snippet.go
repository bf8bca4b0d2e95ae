package finder

import (
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/search"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
)

// snippetContextWidth is the width of the context kept before the first highlight.
const snippetContextWidth = 20

// renderSnippet renders the snippet of hit in at most height lines, trimming its start so that the first highlight is visible.
func renderSnippet(styles *style.Styles, hit catalog.Hit, width, height int) []string {
	if hit.Snippet == "" {
		return nil
	}
	if hit.Traits.ReadOnly && !hit.Traits.PlainText { // its snippet is Markdown source
		var terms []string
		for _, span := range hit.SnippetMarks {
			terms = append(terms, hit.Snippet[span.Start:span.End])
		}
		hit.Snippet = markdown.Plain(hit.Snippet)
		hit.SnippetMarks = search.Mark(hit.Snippet, strings.Join(terms, " "))
	}
	line := style.HighlightSpans(styles.Muted.Render(style.SanitizeLine(hit.Snippet)), hit.SnippetMarks, styles.Match)
	before, _, marked := strings.Cut(line, style.GetStartCode(styles.Match))
	if before = layout.StripCodes(before); marked && layout.Width(before) > width*height-snippetContextWidth {
		prefix := layout.TakeSuffix(before, min(snippetContextWidth, width/3))
		if _, terms, ok := strings.Cut(prefix, " "); ok {
			prefix = terms
		}
		line = styles.Muted.Render("…"+prefix) + layout.Split(line, len(before))[1]
	}
	lines := layout.Wrap(line, width)
	if len(lines) > height {
		lines = append(lines[:height-1], layout.Truncate(strings.Join(lines[height-1:], " "), width))
	}
	return lines
}

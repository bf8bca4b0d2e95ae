package reader

import (
	"math"
	"strconv"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/syntax"
)

// keptCommentLines are shown at each end of an abbreviated comment.
const keptCommentLines = 2

// A fileExcerpt is an excerpt with, if it is code, the tokens of each line.
type fileExcerpt struct {
	browse.Excerpt
	codeLines []syntax.Line
}

func loadExcerpt(base *kb.Base, item record.Item) (excerpt fileExcerpt, err error) {
	if excerpt.Excerpt, err = browse.LoadExcerpt(base, item); item.Traits.PlainText {
		excerpt.codeLines = syntax.Tokenize(item.Path, excerpt.Lines, 0, len(excerpt.Lines))
	}
	return excerpt, err
}

// addExcerpt adds the document or the code around item. If omitsComment is true, a long comment is abbreviated.
func (s *PageBuilder) addExcerpt(item record.Item, excerpt fileExcerpt, omitsComment bool) {
	if !item.Traits.PlainText {
		text := strings.Join(excerpt.Lines, "\n")
		if excerpt.FirstLine == 1 {
			text = stripFrontMatter(text)
		}
		s.AddLinked(func(s *PageBuilder) { s.AddMarkdown(text, excerpt.FirstLine) })
		return
	}
	styles, gutterWidth := s.Env.Styles, len(strconv.Itoa(excerpt.FirstLine+len(excerpt.Lines)))
	for i, line := range excerpt.codeLines {
		number, text := excerpt.FirstLine+i, line.Render(styles)
		isComment := item.Line <= number && number <= item.EndLine
		gutter := styles.Muted.Render(layout.AlignRight(strconv.Itoa(number), gutterWidth)) + " "
		s.sourceMap = append(s.sourceMap, sourceMapping{len(s.lines), number})
		switch {
		case omitsComment && item.Line+keptCommentLines <= number && number <= item.EndLine-keptCommentLines:
			if number == item.Line+keptCommentLines {
				s.AddText(layout.RepeatSpace(gutterWidth+1) + styles.Muted.Render("…"))
			}
		case isComment && !omitsComment: // the text to read is wrapped, and not muted
			plain := layout.StripCodes(text)
			words := strings.TrimLeft(plain, " ")
			prefix := gutter + layout.RepeatSpace(min(len(plain)-len(words), s.Width/3))
			s.AddIndented(prefix, func(s *PageBuilder) { s.AddLinked(func(s *PageBuilder) { s.AddText(words) }) })
		default:
			s.lines = append(s.lines, layout.Truncate(gutter+text, s.Width))
		}
	}
	s.sourceMap = append(s.sourceMap, sourceMapping{len(s.lines), math.MaxInt})
}

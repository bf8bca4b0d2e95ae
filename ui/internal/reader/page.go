package reader

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/render"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

const (
	// maxTextBytes limits the rendered text, because rendering uses about 50 times its size in memory.
	maxTextBytes = 512 << 10
	// labelWidth fits "Replaced by" and a space.
	labelWidth = 12
	// minInlineLabelWidth is the width below which a label is placed above its text.
	minInlineLabelWidth = 42
	// minInlineLinksWidth is the same threshold for links, which are truncated to one line and so need more width.
	linksBesideWidth = 60
)

// A PageBuilder accumulates the lines and links of a reader's page.
type PageBuilder struct {
	Env    *screen.Env
	Width  int
	Height int // of the viewport
	// Remote is the forge to which AddLinked links references.
	Remote browse.Remote

	lines          []string
	links          []render.Link
	sourceMap      []sourceMapping
	hasPlaceholder bool // some content is not loaded or rendered yet
}

// A sourceMapping maps a line of the page to the file line at which its block starts.
type sourceMapping struct{ pageLine, sourceLine int }

// Lines returns the lines added so far.
func (s *PageBuilder) Lines() []string { return s.lines }

// AddText adds styled text, wrapped to the page width.
func (s *PageBuilder) AddText(text string) { s.lines = append(s.lines, layout.Wrap(text, s.Width)...) }

// AddBlankLine adds an empty line, unless the page is empty or already ends with one.
func (s *PageBuilder) AddBlankLine() {
	if len(s.lines) > 0 && s.lines[len(s.lines)-1] != "" {
		s.lines = append(s.lines, "")
	}
}

// AddMarkdown adds text rendered as Markdown. firstLine is its first line in the source file, or 0 if it has no file.
func (s *PageBuilder) AddMarkdown(text string, firstLine int) {
	page := s.Env.Pages.GetPage(s.Env.Styles, text[:min(len(text), maxTextBytes)], s.Width)
	s.hasPlaceholder = s.hasPlaceholder || !page.IsReady()
	for i, source := range page.Sources {
		if firstLine > 0 && (i == 0 || source != page.Sources[i-1]) {
			s.sourceMap = append(s.sourceMap, sourceMapping{len(s.lines) + i, firstLine + source})
		}
	}
	s.appendLines(page.Lines, page.Links, "", "")
	if firstLine > 0 { // subsequent lines are not from the file
		s.sourceMap = append(s.sourceMap, sourceMapping{len(s.lines), math.MaxInt})
	}
	if len(text) > maxTextBytes {
		s.AddBlankLine()
		s.AddText(s.Env.Styles.Warning.Render("The rest is too long to show. ") + s.Env.FormatHint("edit", "opens all of it"))
	}
}

// AddAnchorWithNote adds prefix, title as a link to the item with id, and note in the muted style.
func (s *PageBuilder) AddAnchorWithNote(prefix, title, note, id string) {
	if layout.Width(prefix) > s.Width/2 {
		s.AddText(prefix)
		prefix = ""
	}
	text := style.Apply(style.SanitizeLine(title), s.Env.Styles.Link)
	end := len(layout.StripCodes(text))
	if note != "" {
		text += "  " + s.Env.Styles.Muted.Render(style.PreventWrap(note))
	}
	lines := layout.Wrap(text, s.Width-layout.Width(prefix))
	s.appendLines(
		lines, []render.Link{{End: min(end, len(layout.StripCodes(lines[0]))), Href: "#" + id}}, prefix, layout.RepeatSpace(layout.Width(prefix)),
	)
}

// AddURL adds url as a link, unless it is "".
func (s *PageBuilder) AddURL(url string) {
	if text := layout.Truncate(style.SanitizeLine(url), s.Width); text != "" {
		s.appendLines([]string{style.Apply(text, s.Env.Styles.Link)}, []render.Link{{End: len(text), Href: url}}, "", "")
	}
}

// AddItemLink adds the badge, title and date of item, as a link to it.
func (s *PageBuilder) AddItemLink(item record.Item) {
	s.AddAnchorWithNote(s.Env.Styles.RenderGlyph(item)+" ", item.Title, PrependScope(item, style.FormatDate(item.Date, s.Env.Now())), item.ID)
}

// AddItemLinks adds a field with label and one link for each of items, unless items is empty.
func (s *PageBuilder) AddItemLinks(label string, items []record.Item) {
	if len(items) == 0 {
		return
	}
	styles, dateWidth := s.Env.Styles, 0
	for _, item := range items {
		dateWidth = max(dateWidth, layout.Width(style.FormatDate(item.Date, s.Env.Now())))
	}
	draw := func(s *PageBuilder) {
		for _, item := range items {
			prefix := styles.RenderGlyph(item) + " "
			if dateWidth > 0 {
				prefix = styles.Muted.Render(layout.Fit(style.FormatDate(item.Date, s.Env.Now()), dateWidth)) + " " + prefix
			}
			scope := PrependScope(item, "")
			titleWidth := max(s.Width-layout.Width(prefix+screen.TextIf(scope != "", "  "+scope)), s.Width/2)
			s.AddAnchorWithNote(prefix, layout.Truncate(style.SanitizeLine(item.Title), titleWidth), scope, item.ID)
		}
	}
	if s.Width >= linksBesideWidth {
		s.AddField(label, draw)
		return
	}
	s.AddText(s.Env.Styles.Heading.Render(label))
	draw(s)
}

// AddField adds label, and next to it the content that draw produces.
func (s *PageBuilder) AddField(label string, draw func(*PageBuilder)) {
	label = s.Env.Styles.Heading.Render(label)
	if s.Width < minInlineLabelWidth {
		s.AddText(label)
		s.AddIndented("  ", draw)
		return
	}
	s.AddIndented(layout.Fit(label, labelWidth), draw)
}

// AddIndented adds the content that draw produces, with prefix before its first line and the other lines indented to match.
func (s *PageBuilder) AddIndented(prefix string, draw func(*PageBuilder)) {
	s.AddPrefixed(prefix, layout.RepeatSpace(layout.Width(prefix)), draw)
}

// AddPrefixed adds the content that draw produces, with prefix before its first line and continuation, of the same width, before the
// others.
func (s *PageBuilder) AddPrefixed(prefix, continuation string, draw func(*PageBuilder)) {
	inner := PageBuilder{Env: s.Env, Width: max(s.Width-layout.Width(prefix), 1), Height: s.Height, Remote: s.Remote}
	draw(&inner)
	s.hasPlaceholder = s.hasPlaceholder || inner.hasPlaceholder
	for _, o := range inner.sourceMap {
		s.sourceMap = append(s.sourceMap, sourceMapping{len(s.lines) + o.pageLine, o.sourceLine})
	}
	s.appendLines(inner.lines, inner.links, prefix, continuation)
}

// AddLinked adds the content that draw produces, with its issue numbers and commit hashes as links to the forge.
func (s *PageBuilder) AddLinked(draw func(*PageBuilder)) {
	start := len(s.lines)
	draw(s)
	for i := start; i < len(s.lines); i++ {
		for _, r := range browse.FindReferences(s.Remote, layout.StripCodes(s.lines[i])) {
			if !slices.ContainsFunc(s.links, func(l render.Link) bool { return l.Line == i && l.Start < r.End && r.Start < l.End }) {
				s.links = append(s.links, render.Link{Line: i, Start: r.Start, End: r.End, Href: r.URL})
				s.lines[i] = style.HighlightSpans(s.lines[i], []struct{ Start, End int }{{r.Start, r.End}}, s.Env.Styles.Link)
			}
		}
	}
	slices.SortStableFunc(s.links, func(a, b render.Link) int { return cmp.Or(a.Line-b.Line, a.Start-b.Start) })
}

func (s *PageBuilder) appendLines(lines []string, links []render.Link, prefix, continuation string) {
	for _, link := range links {
		shift := len(layout.StripCodes(continuation))
		if link.Line == 0 {
			shift = len(layout.StripCodes(prefix))
		}
		link.Line, link.Start, link.End = len(s.lines)+link.Line, link.Start+shift, link.End+shift
		s.links = append(s.links, link)
	}
	for _, line := range lines {
		s.lines, prefix = append(s.lines, prefix+line), continuation
	}
}

// findQuoteRange returns the page lines of q, with end exclusive. The range is empty if the page does not contain q.
func (s *PageBuilder) findQuoteRange(q Quote) (start, end int) {
	if q.First > 0 {
		return s.findPageRange(q.First, q.Last)
	}
	// Rendering changes line breaks and markup, so only letters and digits are compared, at both ends of the quote.
	const anchorBytes, maxSearchedLines = 32, 1000
	var page strings.Builder
	var lineEnds []int
	for _, line := range s.lines[:min(len(s.lines), maxSearchedLines)] {
		page.WriteString(keepAlphanumerics(layout.StripCodes(line)))
		lineEnds = append(lineEnds, page.Len())
	}
	quote := keepAlphanumerics(q.Text)
	first := strings.Index(page.String(), quote)
	if first < 0 {
		first = strings.Index(page.String(), quote[:min(len(quote), anchorBytes)])
	}
	if first < 0 || quote == "" {
		return 0, 0
	}
	suffix := quote[max(len(quote)-anchorBytes, 0):]
	last := first + max(strings.Index(page.String()[first:], suffix), 0) + len(suffix)
	return sort.SearchInts(lineEnds, first+1), min(sort.SearchInts(lineEnds, last)+1, len(lineEnds))
}

func keepAlphanumerics(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
}

// findPageRange returns the page lines, with end exclusive, of the blocks that cover the file lines first to last.
func (s *PageBuilder) findPageRange(first, last int) (start, end int) {
	if len(s.sourceMap) == 0 {
		return 0, 0
	}
	start, end = max(s.findPageLine(first), s.sourceMap[0].pageLine), len(s.lines)
	if i := slices.IndexFunc(s.sourceMap, func(o sourceMapping) bool { return o.sourceLine > last }); i >= 0 {
		end = min(s.sourceMap[i].pageLine, end)
	}
	return start, s.trimTrailingBlanks(start, end)
}

// trimTrailingBlanks returns end, reduced to exclude trailing empty lines.
func (s *PageBuilder) trimTrailingBlanks(start, end int) int {
	for end > start && strings.TrimSpace(s.lines[end-1]) == "" {
		end--
	}
	return end
}

// findPageLine returns the page line at which the block containing the file line source starts.
func (s *PageBuilder) findPageLine(source int) int {
	for _, o := range slices.Backward(s.sourceMap) {
		if o.sourceLine <= source {
			return o.pageLine
		}
	}
	return 0
}

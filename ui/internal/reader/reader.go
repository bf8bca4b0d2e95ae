// Package reader is the pane that displays an item, follows its links and keeps a navigation history.
package reader

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/render"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

const (
	// maxLineWidth limits the line length, for readability.
	maxLineWidth = 100
	// contextLines is the number of lines kept visible above a scroll target.
	contextLines = 2
	// quoteMargin reserves space for the bar next to a quoted passage.
	quoteMargin = "  "
)

// Content is what a reader displays: Item if it is set, and otherwise the output of Draw.
type Content struct {
	Item record.Item // a whole file if it has no ID
	// PreferredPath is the file that a commit's diff shows first.
	PreferredPath string

	Key         string // distinguishes contents with the same Title
	Title, Note string
	Draw        func(*PageBuilder)
	// Follow, if set, overrides link navigation. It receives the id of the target item.
	Follow func(id string) tea.Cmd
}

// hasSameIdentity reports whether c and other are versions of the same content.
func (c Content) hasSameIdentity(other Content) bool {
	return c.Item.ID == other.Item.ID && c.Item.Path == other.Item.Path && c.Title == other.Title && c.Key == other.Key
}

// A historyEntry is a content with its scroll position and selection.
type historyEntry struct {
	Content
	card       card
	pager      widget.Pager
	linkNumber int    // the selected link, from 1; 0 for none
	query      string // its terms are highlighted
	targetLine int    // the file line to scroll to at the next render, or 0
	quote      Quote
}

func (v *historyEntry) hasQuote() bool {
	return v.quote.First > 0 || v.quote.Text != "" && !v.quote.IsShownElsewhere
}

// A Quote is the part of an item that matched a question. The zero value is none.
type Quote struct {
	First, Last int    // its file lines; First is 0 if the item has no file
	Text        string // locates the quote if First is 0
	Question    string
	// IsShownElsewhere makes the reader omit the text of a commit or a comment, and show only its code.
	IsShownElsewhere bool
}

// A Reader displays one content, and keeps the history of links followed from it.
type Reader struct {
	env        *screen.Env
	history    []*historyEntry // the last entry is displayed
	page       PageBuilder     // from the last render
	remote     browse.Remote   // from the last card that had one
	cardLoader screen.Loader
	linkLoader screen.Loader
}

// New returns an empty reader.
func New(env *screen.Env) *Reader { return &Reader{env: env, history: []*historyEntry{{}}} }

func (r *Reader) currentEntry() *historyEntry { return r.history[len(r.history)-1] }

// Item returns the displayed item, if the content is an item.
func (r *Reader) Item() (record.Item, bool) {
	item := r.currentEntry().Item
	return item, item.ID != ""
}

// SetContent displays c. If c is a newer version of the current root content, the history and scroll position are kept.
func (r *Reader) SetContent(c Content) tea.Cmd {
	first := r.history[0]
	if first.hasSameIdentity(c) {
		first.Content, first.card.item = c, c.Item
		return nil
	}
	r.linkLoader.Cancel()
	r.history = nil
	return r.pushHistory(c)
}

func (r *Reader) pushHistory(c Content) tea.Cmd {
	entry := &historyEntry{Content: c, card: card{item: c.Item}}
	if IsFilePassage(c.Item) {
		entry.quote, entry.targetLine = Quote{First: c.Item.Line, Last: c.Item.EndLine}, c.Item.Line
	}
	r.history = append(r.history, entry)
	r.page = PageBuilder{}
	return r.Reload()
}

// Seek returns to the root content, highlights the terms of query, and scrolls to line of its file.
func (r *Reader) Seek(query string, line int) {
	r.history = r.history[:1]
	r.currentEntry().query, r.currentEntry().targetLine = query, line
}

// ShowQuote returns to the root content, marks q in the margin, and scrolls to it.
func (r *Reader) ShowQuote(q Quote) {
	r.Seek("", max(q.First, 1))
	r.currentEntry().quote = q
}

// Reload reloads the linked items, and also the displayed item if it was reached through a link.
func (r *Reader) Reload() tea.Cmd {
	v, base, followed := r.currentEntry(), r.env.Base, len(r.history) > 1
	item, preferredPath := v.Item, v.PreferredPath
	if item.ID == "" {
		r.cardLoader.Cancel()
		return nil
	}
	work := func(ctx context.Context) (card, error) {
		if !IsFilePassage(item) { // looking one up scans the repository, and its excerpt is read from the file anyway
			if reloaded, err := browse.Show(ctx, base, item.ID); err == nil && reloaded.Path == item.Path {
				item = reloaded
			}
		}
		return loadCard(ctx, base, item, preferredPath)
	}
	return screen.Load(r.env, &r.cardLoader, work, func(c card, err error) tea.Cmd {
		if followed {
			v.Item = c.item
		}
		if v.card.diff.Files != nil { // a commit is immutable, so the fold state remains valid
			c.diff = v.card.diff
		}
		v.card, v.card.item = c, v.Item
		r.remote = cmp.Or(c.remote, r.remote)
		if errors.Is(err, kb.ErrNoBase) {
			return nil
		}
		return r.env.ShowError(err)
	})
}

// GetRemote returns the forge of the repository, once a read-only item has been loaded.
func (r *Reader) GetRemote() browse.Remote { return r.remote }

// IsScrolled reports whether the first line of the page is hidden.
func (r *Reader) IsScrolled() bool { return r.currentEntry().pager.Offset() > 0 }

// CanGoBack reports whether a link was followed.
func (r *Reader) CanGoBack() bool { return len(r.history) > 1 }

// GoBack returns from the last link that was followed.
func (r *Reader) GoBack() tea.Cmd {
	r.history = r.history[:max(len(r.history)-1, 1)]
	return r.Reload()
}

// Hide marks the reader as not rendered, so that it ignores mouse events.
func (r *Reader) Hide() { r.currentEntry().pager.Hide() }

// View renders the reader in a box that fills area.
func (r *Reader) View(area layout.Rect, focused bool) string {
	v := r.currentEntry()
	frame := style.Frame{Title: v.Title, Note: v.Note, Focused: focused}
	draw := v.Draw
	if v.Item.Path != "" || v.Item.Traits.ReadOnly {
		frame.Title, frame.Note = formatHeading(v.Item), PrependScope(v.Item, v.Item.ID)
		draw = func(s *PageBuilder) { v.card.draw(s, v.quote.IsShownElsewhere) }
		if IsFilePassage(v.Item) {
			frame.Note = layout.Truncate(style.SanitizeLine(v.Item.Title), area.Width/3)
		} else if v.pager.Offset() > contextLines { // the title has scrolled away
			frame.Title = style.SanitizeLine(v.Item.Title)
		}
	}
	if r.CanGoBack() {
		frame.Title = "‹ " + frame.Title
	}
	if link, ok := r.selectedLink(); ok && focused && !strings.HasPrefix(link.Href, "#") {
		frame.Footer = layout.Truncate(style.SanitizeLine(link.Href), area.Width-8)
	}
	return v.pager.View(r.env.Styles, frame, area, func(width int) []string {
		margin := layout.RepeatSpace(min((width-maxLineWidth/2)/10, 2))
		if v.hasQuote() {
			margin = quoteMargin
		}
		r.page = PageBuilder{Env: r.env, Width: min(width-len(margin), maxLineWidth), Height: area.Height, Remote: r.remote}
		r.page.lines = make([]string, ComputeTopMargin(area.Height-2))
		if draw != nil {
			r.page.AddIndented(margin, draw)
			r.page.lines = r.page.lines[:r.page.trimTrailingBlanks(0, len(r.page.lines))]
		}
		r.scrollToTarget(v)
		return r.applyHighlights(v, focused)
	})
}

// ComputeTopMargin returns the number of empty lines above a page with height visible lines.
func ComputeTopMargin(height int) int {
	const minHeightForMargin = 23
	if height < minHeightForMargin {
		return 0
	}
	return 1
}

// scrollToTarget scrolls to the target line of v, once the page is fully rendered.
func (r *Reader) scrollToTarget(v *historyEntry) {
	if v.targetLine == 0 || r.page.hasPlaceholder {
		return
	}
	line, terms := r.page.findPageLine(v.targetLine), v.query
	end := line
	if v.targetLine = 0; v.hasQuote() {
		line, end = r.page.findQuoteRange(v.quote)
		terms = screen.TextIf(end-line > v.pager.Height()-contextLines, v.quote.Question)
	}
	// Within a long block or an entry, advance to the first line that contains a query term.
	for i := line; i < min(len(r.page.lines), line+maxLineWidth) && terms != ""; i++ {
		if len(search.Mark(layout.StripCodes(r.page.lines[i]), terms)) > 0 {
			line = i
			break
		}
	}
	if line < v.pager.Height()*2/3 && end <= v.pager.Height() {
		line = 0
	}
	v.pager.ScrollTo(line - contextLines)
}

// applyHighlights returns the page's lines with the query terms, the selected link and the quote highlighted.
func (r *Reader) applyHighlights(v *historyEntry, focused bool) []string {
	lines := slices.Clone(r.page.lines)
	if v.query != "" {
		end := min(v.pager.Offset()+v.pager.Height(), len(lines))
		for i := max(end-v.pager.Height(), 0); i < end; i++ {
			lines[i] = style.HighlightSpans(lines[i], search.Mark(layout.StripCodes(lines[i]), v.query), r.env.Styles.Match)
		}
	}
	if link, ok := r.selectedLink(); ok && focused {
		lines[link.Line] = style.HighlightSpans(lines[link.Line], []struct{ Start, End int }{{link.Start, link.End}}, r.env.Styles.Reverse)
	}
	if v.hasQuote() && !r.page.hasPlaceholder {
		start, end := r.page.findQuoteRange(v.quote)
		for i := start; i < end; i++ {
			lines[i] = r.env.Styles.Accent.Render("▌") + strings.TrimPrefix(lines[i], " ")
		}
	}
	return lines
}

// HasSelectedLink reports whether a link is selected.
func (r *Reader) HasSelectedLink() bool {
	_, ok := r.selectedLink()
	return ok
}

func (r *Reader) selectedLink() (render.Link, bool) {
	if i := r.currentEntry().linkNumber; i > 0 && i <= len(r.page.links) {
		return r.page.links[i-1], true
	}
	return render.Link{}, false
}

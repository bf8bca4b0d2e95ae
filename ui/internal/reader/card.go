package reader

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

// maxRelatedItems is the number of related items that fit below an entry in a typical window.
const maxRelatedItems = 4

// A card is an item with its context and the items that it links to.
type card struct {
	item                                        record.Item
	replacedBy, replaces, promotedTo, relatedTo []record.Item

	isLoaded     bool
	remote       browse.Remote
	diff         foldedDiff    // of a commit
	excerpt      fileExcerpt   // around a comment or a passage of a document
	discussion   []record.Item // the fetched pull request of a commit, or the other passages of a pull request
	contextError error         // why diff or excerpt is missing
}

// loadCard loads the card of item. If item is a commit, its diff starts with the file at preferredPath.
func loadCard(ctx context.Context, base *kb.Base, item record.Item, preferredPath string) (card, error) {
	var loadErr error
	loadItems := func(ids []string) (items []record.Item) {
		for _, id := range ids {
			if other, err := browse.Show(ctx, base, id); err == nil {
				items = append(items, other)
			} else if !errors.Is(err, catalog.ErrNotFound) {
				loadErr = err
			}
		}
		return items
	}
	c := card{item: item, isLoaded: true}
	if item.Traits.ReadOnly { // the base's own items are previewed on every keystroke, which must not start git
		c.remote, _ = base.Git.FindRemote(ctx)
	}
	if item.Hash != "" {
		diff, err := browse.LoadDiff(ctx, base, item.Hash)
		c.diff, c.contextError = newFoldedDiff(diff, preferredPath), err
	} else if IsFilePassage(item) {
		c.excerpt, c.contextError = loadExcerpt(base, item)
	}
	if commits := append(slices.Clone(item.Commits), screen.TextIf(item.Hash != "", item.ID)); commits[0] != "" {
		c.discussion, loadErr = browse.ListDiscussion(ctx, base, commits[0])
	}
	c.replacedBy, c.replaces, c.promotedTo = loadItems(item.SupersededBy), loadItems(item.Supersedes), loadItems(item.PromotedTo)
	related, err := browse.ListRelated(ctx, base, item, maxRelatedItems)
	c.relatedTo = related
	return c, errors.Join(loadErr, err)
}

// IsFilePassage reports whether item is a read-only part of a file, such as a comment.
func IsFilePassage(item record.Item) bool { return item.Traits.ReadOnly && item.Path != "" }

// FormatOrigin returns the source of item and its date or file, for the end of a row. A log entry has only its date.
func FormatOrigin(item record.Item, now time.Time) string {
	detail := style.FormatDate(item.Date, now)
	switch {
	case item.Layer == record.Log:
		return PrependScope(item, detail)
	case IsFilePassage(item):
		detail = style.SanitizeLine(path.Base(item.Path))
	}
	return PrependScope(item, strings.TrimSuffix(cmp.Or(item.Traits.Label, string(item.Layer))+" · "+detail, " · "))
}

// PrependScope returns text, which may be "", after the scope of item if it is a personal note.
func PrependScope(item record.Item, text string) string {
	if !item.Scope.IsPersonal() {
		return text
	}
	return strings.TrimSuffix(item.Scope.String()+" note · "+text, " · ")
}

// formatHeading returns the border title for item.
func formatHeading(item record.Item) string {
	if item.Traits.ReadOnly {
		detail := style.FormatFullDate(item.Date)
		if item.Path != "" {
			detail = style.SanitizeLine(path.Base(item.Path))
		}
		return strings.TrimSuffix(style.FormatSentence(item.Traits.Label)+" · "+detail, " · ")
	}
	switch item.Layer {
	case record.Log:
		if item.Date != "" {
			return strings.TrimSpace(style.FormatFullDate(item.Date) + " " + style.SanitizeLine(item.Time))
		}
	case record.Decision:
		return strings.TrimSuffix("Decision · "+style.FormatFullDate(item.Date), " · ")
	case record.State:
		return "Save file"
	}
	return style.SanitizeLine(path.Base(item.Path))
}

// draw draws the card. If omitsQuote is true, another pane shows the item's text, so a commit or a comment shows only its code.
func (c card) draw(s *PageBuilder, omitsQuote bool) {
	s.hasPlaceholder = IsFilePassage(c.item) && c.item.ID != "" && !c.isLoaded
	switch {
	case c.excerpt.Lines != nil:
		s.addExcerpt(c.item, c.excerpt, omitsQuote)
	case s.hasPlaceholder:
		return
	case !omitsQuote || c.item.Hash == "":
		c.drawText(s)
	}
	s.AddBlankLine()
	c.drawDiscussion(s)
	if c.contextError != nil {
		s.AddText(s.Env.Styles.RenderError(c.contextError))
	}
	c.diff.draw(s)
	s.AddBlankLine()
	s.AddItemLinks("Related", c.relatedTo)
	s.AddBlankLine()
	if c.item.Path != "" {
		location := style.SanitizeLine(c.item.FormatLocation())
		if layout.Width(location) > s.Width {
			location = "…" + layout.TakeSuffix(location, s.Width-1)
		}
		s.AddText(s.Env.Styles.Muted.Render(location))
	}
}

// drawDiscussion draws a link to each passage of the discussion, with its author and its first words.
func (c card) drawDiscussion(s *PageBuilder) {
	const maxListed = 12
	passages := slices.DeleteFunc(slices.Clone(c.discussion), func(other record.Item) bool { return other.ID == c.item.ID })
	passages = passages[:min(len(passages), maxListed)]
	for i, passage := range passages {
		passages[i].Title = passage.Author + ": " + passage.MainText()
	}
	s.AddItemLinks("Discussion", passages)
	s.AddBlankLine()
}

// drawText draws the item's title, status and text, and its links to successors and predecessors.
func (c card) drawText(s *PageBuilder) {
	styles, item := s.Env.Styles, c.item
	body, hasSeparateTitle := extractBody(item)
	if hasSeparateTitle {
		s.AddLinked(func(s *PageBuilder) { s.AddText(styles.Strong.Render(style.SanitizeLine(item.Title))) })
	}
	if item.Author != "" {
		byline := style.SanitizeLine(item.Author) + screen.TextIf(item.Hash != "", " · "+item.ID)
		s.AddLinked(func(s *PageBuilder) { s.AddText(styles.Muted.Render(byline)) })
	}
	s.AddURL(item.URL)
	if glyph, word := styles.RenderBadge(item); word != "" && (!item.Traits.ReadOnly || !item.IsActive()) { // the border has the label
		s.AddText(glyph + " " + word)
	}
	successorLabel, predecessorLabel := "Replaced by", "Replaces"
	if item.Hash != "" {
		successorLabel, predecessorLabel = "Reverted by", "Reverts"
	}
	s.AddBlankLine()
	s.AddItemLinks(successorLabel, c.replacedBy)
	s.AddBlankLine()
	switch {
	case item.Layer == record.Log:
		s.addEntry(item)
	case item.Traits.PlainText:
		s.AddLinked(func(s *PageBuilder) { s.addPlainText(item) })
	default:
		s.AddLinked(func(s *PageBuilder) { s.AddMarkdown(body, item.FirstLine()) })
	}
	if item.Layer == record.Decision {
		s.addKeywords(item)
	}
	s.AddBlankLine()
	s.AddItemLinks(predecessorLabel, c.replaces)
	s.AddItemLinks("Promoted to", c.promotedTo)
	if c.diff.Files == nil && item.Traits.ReadOnly {
		s.addFiles(item.Files)
	}
}

// maxListedFiles limits the file list of an item, such as a commit that changes a whole tree.
const maxListedFiles = 50

func (s *PageBuilder) addFiles(files []string) {
	if len(files) == 0 {
		return
	}
	s.AddField("Files", func(s *PageBuilder) {
		for _, file := range files[:min(len(files), maxListedFiles)] {
			s.AddText(s.Env.Styles.Code.Render(style.SanitizeLine(file)))
		}
		if len(files) > maxListedFiles {
			s.AddText(s.Env.Styles.Muted.Render("and " + style.FormatNumber(len(files)-maxListedFiles) + " more"))
		}
	})
}

// AddItem adds the content of item, without its linked items.
func (s *PageBuilder) AddItem(item record.Item) {
	if item.Traits.PlainText {
		s.addPlainText(item)
		return
	}
	if item.Layer != record.Log {
		s.AddMarkdown(browse.FormatText(item), 0)
		return
	}
	title := s.Env.Styles.Strong.Render(style.SanitizeLine(item.Title))
	if glyph, word := s.Env.Styles.RenderBadge(item); word != "" {
		title += "  " + style.PreventWrap(glyph+" "+word)
	}
	s.AddText(title)
	s.addEntry(item)
}

// addEntry adds a log entry's fields, annotations and keywords.
func (s *PageBuilder) addEntry(item record.Item) {
	styles, f := s.Env.Styles, item.Fields
	s.AddMarkdown(f.Prose, 0)
	s.AddBlankLine()
	for _, field := range [][2]string{
		{"Background", f.Background}, {"Conclusion", f.Conclusion}, {"Evidence", f.Evidence}, {"Impact", f.Impact},
		{"Next steps", f.NextSteps}, {"Until", f.Until}, {"Guard", f.Guard}, {"Origin", f.Origin},
	} {
		if field[1] != "" {
			s.AddField(field[0], func(s *PageBuilder) { s.AddMarkdown(field[1], 0) })
		}
	}
	s.addFiles(item.Files)
	s.AddBlankLine()
	for _, a := range item.Annotations {
		if a.Link.ID == "" { // annotations with a link are rendered as links
			s.AddField(string(a.Verb), func(s *PageBuilder) {
				s.AddText(styles.Muted.Render(style.FormatFullDate(a.Date)))
				s.AddMarkdown(a.Text, 0)
			})
		}
	}
	s.addKeywords(item)
}

func (s *PageBuilder) addKeywords(item record.Item) {
	if len(item.Keywords) == 0 {
		return
	}
	styles, words := s.Env.Styles, make([]string, len(item.Keywords))
	for i, word := range item.Keywords {
		words[i] = styles.Accent.Render(style.PreventWrap(style.SanitizeLine(word)))
	}
	s.AddBlankLine()
	s.AddText(strings.Join(words, styles.Muted.Render("\u00a0· ")))
}

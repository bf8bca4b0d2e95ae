package style

import (
	"cmp"

	"github.com/charmbracelet/lipgloss"

	"github.com/lore/lore/kb/record"
)

// RenderBadge returns a glyph and a label for the status of it, or else its kind. Both are empty for a plain note.
func (l *Styles) RenderBadge(it record.Item) (glyph, word string) {
	glyph, word, style := l.selectBadge(it)
	if word == "" {
		return "", ""
	}
	return style.Render(glyph), style.Render(word)
}

// RenderGlyph returns the glyph of the item's badge, or a dot if it has none.
func (l *Styles) RenderGlyph(it record.Item) string {
	glyph, _ := l.RenderBadge(it)
	return cmp.Or(glyph, l.Muted.Render("·"))
}

func (l *Styles) selectBadge(it record.Item) (glyph, word string, style lipgloss.Style) {
	status, kind := string(it.Status), string(it.Kind)
	switch {
	case it.Traits.ReadOnly && !it.IsActive():
		return "→", cmp.Or(it.StatusText, status), l.Warning
	case it.Traits.ReadOnly:
		return "◇", it.Traits.Label, l.Muted
	case it.Status == record.StatusSuperseded:
		return "→", status, l.Muted
	case !it.IsActive():
		return "○", status, l.Muted
	case it.IsRejection():
		return "✗", "rejected", l.Bad
	case it.Status == record.StatusAccepted:
		return "✓", status, l.Good
	case it.Status == record.StatusProposed:
		return "?", status, l.Warning
	case it.Kind == record.KindBlocker:
		return "!", "open " + kind, l.Bad
	case it.Kind == record.KindShim:
		return "!", "open " + kind, l.Warning
	case it.Kind == record.KindDecision && it.Layer != record.Decision:
		return "◆", kind, l.Accent
	case it.Kind == record.KindConstraint:
		return "■", kind, l.Accent
	case it.Kind == record.KindPitfall:
		return "▲", kind, l.Warning
	}
	return "", "", l.Text
}

// FormatNumberedTitle returns the item's title, prefixed with its decision record number if it has one.
func FormatNumberedTitle(it record.Item) string {
	if it.Number == "" {
		return it.Title
	}
	return it.Number + ". " + it.Title
}

// RenderTitle returns the item's title on one line, muted if the item is inactive. The scope of a personal item precedes it.
func (l *Styles) RenderTitle(it record.Item) string {
	title := SanitizeLine(it.Title)
	if !it.IsActive() {
		title = l.Muted.Render(title)
	}
	if it.Scope.IsPersonal() {
		return l.Accent.Render("["+it.Scope.String()+"]") + " " + title
	}
	return title
}

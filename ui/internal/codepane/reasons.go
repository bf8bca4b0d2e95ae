package codepane

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/ui/internal/compose"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

const (
	// traceDelay is how long the cursor must rest before its lines are traced.
	traceDelay = 150 * time.Millisecond
	// An excerpt has at most maxExcerptLines, so that the next reason stays in view. The comment is limited to half of the
	// viewport, but to no fewer than minCommentLines.
	maxExcerptLines, minCommentLines = 8, 3
)

// explainSelection displays the last change of the selected lines at once, and replaces it with their trace when that has loaded.
func (f *fileView) explainSelection() tea.Cmd {
	f.traceLoader.Cancel()
	selection := f.getSelection()
	if traced, found := f.traces[selection]; found {
		return f.showExplanation(traced)
	}
	summary := f.history.Summarize(selection)
	if f.isCancelled || f.historyLoader.IsBusy() {
		return f.showExplanation(summary)
	}
	work := screen.Debounce(traceDelay, screen.Bind(code.Trace, f.env.Base, selection))
	trace := screen.Load(f.env, &f.traceLoader, work, func(traced code.Explanation, err error) tea.Cmd {
		if err != nil {
			if traced = summary; !errors.Is(err, kb.ErrNoBase) {
				traced.Warning = style.FormatSentence(err.Error())
			}
		}
		f.traces[selection] = traced
		return f.showExplanation(traced)
	})
	return tea.Batch(f.showExplanation(summary), trace)
}

func (f *fileView) showExplanation(explanation code.Explanation) tea.Cmd {
	f.explanation = explanation
	content := reader.Content{Title: "Why this file", Draw: f.drawExplanation, Follow: f.openItem}
	if selection := f.getSelection(); selection.To > selection.From {
		content.Title = fmt.Sprintf("Why lines %d–%d", selection.From, selection.To)
	} else if selection.From > 0 {
		content.Title = fmt.Sprintf("Why line %d", selection.From)
	}
	if f.isLoadingHistory() {
		content.Note = "loading history…"
	} else if f.isCancelled {
		content.Note = "history stopped"
	}
	return f.reasons.SetContent(content)
}

func (f *fileView) openItem(id string) tea.Cmd {
	return f.env.Open(reader.NewScreen(f.env, id, compose.BuildCommitActions))
}

func (f *fileView) listReasons() []code.Reason {
	return slices.Concat(f.explanation.LineReasons, f.explanation.FileReasons)
}

func (f *fileView) drawExplanation(page *reader.PageBuilder) {
	styles, e := f.env.Styles, f.explanation
	if e.Warning != "" {
		page.AddText(styles.Warning.Render(style.SanitizeLine(e.Warning)))
	}
	if e.Comment != "" {
		addExcerpt(page, styles.Muted.Render("▎ "), strings.Join(strings.Fields(e.Comment), " "), max(page.Height/2-1, minCommentLines))
	}
	f.drawReasons(page, e.LineReasons)
	if len(e.FileReasons) > 0 && len(f.Lines) > 0 {
		page.AddBlankLine()
		page.AddText(styles.Heading.Render("About this file"))
	}
	f.drawReasons(page, e.FileReasons)
	for i, event := range e.OtherCommits {
		if i == 0 {
			page.AddBlankLine()
			page.AddText(styles.Heading.Render("Also changed by"))
		}
		page.AddAnchorWithNote(styles.Muted.Render(commitMark)+" ", event.Title, style.FormatDate(event.Date, f.env.Now()), event.Commit)
	}
	if len(page.Lines()) == 0 && !f.isLoadingHistory() && !f.isCancelled {
		page.AddText(styles.Muted.Render("Nothing is recorded about this."))
	}
}

func (f *fileView) drawReasons(page *reader.PageBuilder, reasons []code.Reason) {
	styles := f.env.Styles
	for i, reason := range reasons {
		if i > 0 {
			page.AddBlankLine()
		}
		_, kind := styles.RenderBadge(reason.Item)
		details := []string{layout.StripCodes(kind), style.FormatDate(reason.Date, f.env.Now()), style.SanitizeLine(reason.Author)}
		if reason.Hash != "" && reason.IsActive() {
			details[0] = reason.ID
		}
		page.AddAnchorWithNote(styles.RenderGlyph(reason.Item)+" ", reason.Title, "", reason.ID)
		details = slices.DeleteFunc(details, func(detail string) bool { return detail == "" })
		page.AddText("  " + styles.Muted.Render(layout.Truncate(strings.Join(details, " · "), page.Width-2)))
		if reason.Excerpt != "" {
			addExcerpt(page, "  ", reason.Excerpt, maxExcerptLines)
		}
	}
}

// addExcerpt adds the first maxLines lines of the wrapped text, each after prefix.
func addExcerpt(page *reader.PageBuilder, prefix, text string, maxLines int) {
	width := page.Width - layout.Width(prefix)
	lines := layout.Wrap(style.Sanitize(text[:min(len(text), max(width, 1)*(maxLines+1)*utf8.UTFMax)]), width)
	if len(lines) > maxLines {
		lines = append(lines[:maxLines-1], layout.Truncate(lines[maxLines-1]+" …", width))
	}
	for _, line := range lines {
		page.AddText(prefix + line)
	}
}

package inbox

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	proposalui "github.com/lore/lore/ui/internal/proposal"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

const listPercent = 45

func (s *model) View(width, height int) string {
	styles, area := s.env.Styles, layout.NewRect(width, height)
	frame := style.Frame{Title: s.Title(), Focused: true}
	r, selected := widget.GetSelected(&s.list, s.rows)
	if !selected {
		s.list.EmptyText = screen.TextIf(s.loaded, styles.Good.Render("✓ ")+"Nothing waits for you.\n\n"+
			styles.Muted.Render("What assistants write comes here, as do unanswered questions and proposals.")+"\n\n"+
			s.env.FormatHint("back", "goes back"))
		s.pager.Hide()
		return s.list.View(styles, frame, area, s.renderRow)
	}
	frame.Note = style.FormatPosition(s.list.Index(), len(s.rows))
	left, right := area.SplitPanes(listPercent)
	return area.JoinPanes(s.list.View(styles, frame, left, s.renderRow), s.renderDetail(&s.pager, r, right))
}

func (s *model) renderDetail(pager *widget.Pager, r row, area layout.Rect) string {
	if p := r.proposal; p != nil {
		return pager.View(s.env.Styles, proposalui.BuildFrame(*p), area, func(width int) []string {
			return proposalui.RenderPair(s.env, *p, width)
		})
	}
	return pager.View(s.env.Styles, s.buildDetailFrame(r), area, func(width int) []string {
		page := &reader.PageBuilder{Env: s.env, Width: width}
		if r.write != nil {
			drawWrite(page, *r.write)
		} else {
			drawQuestion(page, *r.question)
		}
		return page.Lines()
	})
}

func (s *model) renderRow(i, width int) widget.Row {
	styles, r := s.env.Styles, s.rows[i]
	if r.proposal != nil {
		return widget.Row{Group: "Proposals", Lines: []string{proposalui.RenderRow(s.env, *r.proposal, width)}}
	}
	if q := r.question; q != nil {
		line := styles.Warning.Render("? ") + style.SanitizeLine(q.Text)
		return widget.Row{Group: "Unanswered", Lines: []string{layout.Truncate(line, width)}}
	}
	line := styles.RenderGlyph(r.write.Item) + " " + styles.RenderTitle(r.write.Item)
	return widget.Row{
		Group: style.FormatDate(r.write.Date, s.env.Now()),
		Lines: []string{layout.Justify(line, styles.Muted.Render(strings.ToLower(string(r.write.Verb))), width)},
	}
}

func (s *model) buildDetailFrame(r row) style.Frame {
	if r.write != nil {
		return style.Frame{Title: "By " + style.SanitizeLine(r.write.By), Note: r.write.Item.ID}
	}
	day := style.FormatDate(r.question.Asked.Format(time.DateOnly), s.env.Now())
	return style.Frame{Title: "Asked by " + style.SanitizeLine(cmp.Or(r.question.By, "you")), Note: day}
}

func drawWrite(page *reader.PageBuilder, w inbox.Write) {
	styles := page.Env.Styles
	if w.Verb != "" {
		page.AddText(styles.Accent.Render(strings.TrimSuffix(string(w.Verb)+": "+style.SanitizeLine(w.Text), ": ")))
		for _, line := range w.RemovedLines {
			page.AddText(styles.Bad.Render("- " + style.SanitizeLine(line)))
		}
		for _, line := range w.AddedLines {
			page.AddText(styles.Good.Render("+ " + style.SanitizeLine(line)))
		}
		page.AddText(styles.Border.Render(strings.Repeat("─", page.Width)))
	}
	if w.Item.Layer == record.Log && len(w.Item.Supersedes) > 0 {
		page.AddText(styles.Warning.Render("Replaces " + style.SanitizeLine(strings.Join(w.Item.Supersedes, ", "))))
	}
	page.AddItem(w.Item)
}

func drawQuestion(page *reader.PageBuilder, q inbox.Question) {
	styles := page.Env.Styles
	page.AddText(styles.Strong.Render(style.SanitizeLine(q.Text)))
	page.AddBlankLine()
	page.AddText(styles.Muted.Render("It found no answer" + screen.TextIf(q.Count > 1, fmt.Sprintf(", %d times", q.Count)) + "."))
	page.AddBlankLine()
	page.AddText(page.Env.FormatHint("inbox-answer", "logs the answer, for whoever asks next"))
}

package codepane

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/syntax"
	"github.com/lore/lore/ui/internal/widget"
)

const (
	// The marks of a line or file that an entry or record cites, and of a line whose commit gives a reason.
	itemMark, commitMark = "◆", "◇"
	ageWidth             = len("11mo")
	// titleMargin is the width of a box that its title cannot use.
	titleMargin = 6
	// chunkLines is the number of lines that are highlighted at a time.
	chunkLines = 200
	// blameDelay keeps git from starting for each file that the tree's cursor passes.
	blameDelay = 60 * time.Millisecond
)

// A fileView displays one version of a file, and the reasons for its selected lines.
type fileView struct {
	code.File
	env         *screen.Env
	list        widget.List
	anchorLine  int                   // the end of the selected range opposite the cursor; 0 for no range
	firstColumn int                   // the horizontal scroll offset
	chunks      map[int][]syntax.Line // by the index of the first line divided by chunkLines

	history     code.History
	isCancelled bool // the history does not load until it is requested again
	traces      map[code.Location]code.Explanation
	explanation code.Explanation // of the selection
	reasons     *reader.Reader

	highlightLoader, historyLoader, traceLoader screen.Loader
}

func newFileView(env *screen.Env, file code.File) *fileView {
	return &fileView{File: file, env: env, chunks: map[int][]syntax.Line{}, reasons: reader.New(env)}
}

func (f *fileView) getCursorLine() int { return f.list.Index() + 1 }

// getSelection returns the selected range, or else the cursor's line. For a file without lines it returns the whole file.
func (f *fileView) getSelection() code.Location {
	if len(f.Lines) == 0 {
		return code.Location{Path: f.Path}
	}
	cursor := f.getCursorLine()
	anchor := cmp.Or(f.anchorLine, cursor)
	return code.Location{Path: f.Path, From: min(anchor, cursor), To: max(anchor, cursor)}
}

// selectLines moves the cursor to the first line of location, in the middle of the view, and selects its range if it has one.
func (f *fileView) selectLines(location code.Location) {
	f.list.SelectCentered(location.From - 1)
	if f.anchorLine = 0; location.To > location.From {
		f.anchorLine = min(location.To, len(f.Lines))
	}
}

// jumpToMark moves the cursor in direction, 1 or -1, to the first line of the nearest run of marked lines with the same reasons.
func (f *fileView) jumpToMark(direction int) tea.Cmd {
	for number := f.getCursorLine() + direction; number >= 1 && number <= len(f.Lines); number += direction {
		line, previous := f.history.GetLine(number), f.history.GetLine(number-1)
		startsItems := len(line.Items) > 0 && !slices.Equal(line.Items, previous.Items)
		if startsItems || line.Change != nil && line.Change.HasExplanation && line.Change != previous.Change {
			f.list.SelectCentered(number - 1)
			return f.followCursor()
		}
	}
	return f.env.Warn("No more lines with a recorded reason")
}

// followCursor updates the highlighting and the reasons. Call it after every change of the selection.
func (f *fileView) followCursor() tea.Cmd {
	return tea.Batch(f.highlightNearCursor(), f.explainSelection())
}

// highlightNearCursor tokenises the chunks within one page of the cursor, one at a time.
func (f *fileView) highlightNearCursor() tea.Cmd {
	if f.highlightLoader.IsBusy() || len(f.Lines) == 0 {
		return nil
	}
	cursor, radius := f.list.Index(), max(f.list.Height(), chunkLines/2)
	for _, index := range []int{cursor, min(cursor+radius, len(f.Lines)-1), max(cursor-radius, 0)} {
		chunk, file := index/chunkLines, f.File
		if f.chunks[chunk] != nil {
			continue
		}
		work := func(context.Context) ([]syntax.Line, error) {
			return syntax.Tokenize(file.Path, file.Lines, chunk*chunkLines, min((chunk+1)*chunkLines, len(file.Lines))), nil
		}
		return screen.Load(f.env, &f.highlightLoader, work, func(lines []syntax.Line, _ error) tea.Cmd {
			f.chunks[chunk] = lines
			return f.highlightNearCursor()
		})
	}
	return nil
}

// loadHistory loads the ages and marks, and discards the cached traces. The previous history stays visible meanwhile.
func (f *fileView) loadHistory() tea.Cmd {
	f.isCancelled, f.traces = false, map[code.Location]code.Explanation{}
	if len(f.Lines) == 0 {
		return f.followCursor()
	}
	work := screen.Debounce(blameDelay, screen.Bind(code.LoadHistory, f.env.Base, f.File))
	load := screen.Load(f.env, &f.historyLoader, work, func(history code.History, err error) tea.Cmd {
		f.history = history
		return tea.Batch(f.explainSelection(), f.env.ShowError(err))
	})
	return tea.Batch(f.followCursor(), load)
}

func (f *fileView) isLoadingHistory() bool { return f.historyLoader.IsBusy() || f.traceLoader.IsBusy() }

func (f *fileView) cancelHistory() {
	f.historyLoader.Cancel()
	f.traceLoader.Cancel()
}

func (f *fileView) render(area layout.Rect, isFocused bool) string {
	styles, selection := f.env.Styles, f.getSelection()
	frame := style.Frame{Title: style.SanitizeLine(f.Path), Focused: isFocused}
	if titleWidth := max(area.Width-titleMargin, 1); layout.Width(frame.Title) > titleWidth { // keep the file name
		frame.Title = "…" + layout.TakeSuffix(frame.Title, titleWidth-1)
	}
	if len(f.Lines) > 0 {
		frame.Footer = fmt.Sprintf("%d of %d", f.getCursorLine(), len(f.Lines))
	}
	f.list.EmptyText = styles.Muted.Render(f.Notice)
	return f.list.View(styles, frame, area, func(i, width int) widget.Row {
		line := syntax.NewPlainLine(f.Lines[i])
		if chunk := f.chunks[i/chunkLines]; chunk != nil {
			line = chunk[i%chunkLines]
		}
		text := line.Render(styles)
		if f.firstColumn > 0 {
			text = layout.TakeSuffix(text, max(layout.Width(text)-f.firstColumn, 0))
		}
		text = f.renderGutter(i+1) + text
		if f.anchorLine > 0 && selection.From <= i+1 && i+1 <= selection.To && i != f.list.Index() {
			text = styles.RenderSelected(layout.Fit(text, width))
		}
		return widget.NewRow(text)
	})
}

// renderGutter renders the mark, age and number of a line. The age is emphasised on the lines of the cursor's commit.
func (f *fileView) renderGutter(number int) string {
	styles, line := f.env.Styles, f.history.GetLine(number)
	mark, age := " ", ""
	switch {
	case len(line.Items) > 0:
		mark = styles.Accent.Render(itemMark)
	case line.Change != nil && line.Change.HasExplanation:
		mark = styles.Muted.Render(commitMark)
	}
	switch {
	case line.IsUncommitted:
		age = styles.Warning.Render("new")
	case line.Change == nil:
	case line.Change == f.history.GetLine(f.getCursorLine()).Change:
		age = styles.Key.Render(code.FormatAge(line.Change.When, f.env.Now()))
	default:
		age = styles.Muted.Render(code.FormatAge(line.Change.When, f.env.Now()))
	}
	lineNumber := fmt.Sprintf(" %*d │", len(strconv.Itoa(len(f.Lines))), number)
	return mark + " " + layout.AlignRight(age, ageWidth) + styles.Muted.Render(lineNumber) + " "
}

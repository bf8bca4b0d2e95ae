package codepane

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/syntax"
	"github.com/lore/lore/ui/internal/widget"
)

const pickerWidth, pickerHeight, inputHeight = 90, 24, 3

// A picker is an overlay that finds a file, or a line of the open file, as the user types.
type picker struct {
	pane        *Pane
	heading     string
	input       *widget.Input
	findMatches func(query string) []match // runs in the background
	renderMatch func(m match, width int) string

	matches       []match
	list          widget.List
	loader        screen.Loader
	isOpenPending bool // Enter was pressed before the matches had loaded
}

type match struct {
	code.Location
	offsets []int // of the characters of Path that match, in bytes
}

func (p *Pane) newFilePicker() *picker {
	root, styles := p.tree.root, p.env.Styles
	return &picker{
		pane: p, heading: "Find a file", input: widget.NewInput("part of a path, and optionally :LINE"),
		findMatches: func(query string) []match { return matchFiles(root.appendFiles(nil), query) },
		renderMatch: func(m match, width int) string {
			spans := make([]struct{ Start, End int }, len(m.offsets))
			for i, offset := range m.offsets {
				_, size := utf8.DecodeRuneInString(m.Path[offset:])
				spans[i].Start, spans[i].End = offset, offset+size
			}
			mark := screen.TextIf(p.tree.isCited[m.Path], styles.Accent.Render(itemMark))
			return layout.Justify(style.HighlightSpans(style.SanitizeLine(m.Path), spans, styles.Match), mark, width)
		},
	}
}

// matchFiles returns the paths that match query fuzzily. Those whose base name contains it are first, then those whose path does.
func matchFiles(paths []string, query string) (matches []match) {
	location := code.ParseLocation(strings.ReplaceAll(query, " ", ""))
	pattern := strings.ToLower(location.Path)
	if pattern == "" {
		for _, name := range paths {
			matches = append(matches, match{Location: code.Location{Path: name}})
		}
		return matches
	}
	var inName, inPath, scattered []match
	for _, found := range fuzzy.Find(pattern, paths) {
		location.Path = found.Str
		switch m, name := (match{location, found.MatchedIndexes}), strings.ToLower(found.Str); {
		case strings.Contains(path.Base(name), pattern):
			inName = append(inName, m)
		case strings.Contains(name, pattern):
			inPath = append(inPath, m)
		default:
			scattered = append(scattered, m)
		}
	}
	return slices.Concat(inName, inPath, scattered)
}

func (p *Pane) newLinePicker(file code.File, query string) *picker {
	input, styles := widget.NewInput("text, or :LINE"), p.env.Styles
	input.SetValue(query)
	return &picker{
		pane: p, heading: "Find in " + style.SanitizeLine(path.Base(file.Path)), input: input,
		findMatches: func(query string) []match { return matchLines(file, query) },
		renderMatch: func(m match, _ int) string {
			return styles.Muted.Render(fmt.Sprintf("%5d ", m.From)) + syntax.NewPlainLine(strings.TrimSpace(file.Lines[m.From-1])).Render(styles)
		},
	}
}

// matchLines returns the lines that a query such as ":40-52" names, or else those that contain query, ignoring case.
func matchLines(file code.File, query string) (matches []match) {
	if location := code.ParseLocation(query); location.Path == "" {
		location.Path, location.From = file.Path, min(location.From, len(file.Lines))
		if location.From == 0 {
			return nil
		}
		return []match{{Location: location}}
	}
	query = strings.ToLower(query)
	for i, line := range file.Lines {
		if strings.Contains(strings.ToLower(line), query) {
			matches = append(matches, match{Location: code.Location{Path: file.Path, From: i + 1}})
		}
	}
	return matches
}

func (s *picker) Title() string  { return "Code finder" }
func (s *picker) IsTyping() bool { return true }
func (s *picker) MarkOverlay()   {}

// IsWaiting implements screen.InputBlocker, so that Enter never opens a match of an earlier query.
func (s *picker) IsWaiting() bool { return s.isOpenPending }

func (s *picker) Init() tea.Cmd {
	findMatches, query := s.findMatches, s.input.Value()
	work := func(context.Context) ([]match, error) { return findMatches(query), nil }
	return screen.Load(s.pane.env, &s.loader, work, func(matches []match, _ error) tea.Cmd {
		s.matches = matches
		s.list.SetLen(len(matches))
		s.list.Select(0)
		s.list.EmptyText = screen.TextIf(strings.Trim(query, ":") != "", s.pane.env.Styles.Muted.Render("Nothing matches."))
		if s.isOpenPending {
			return s.openSelected()
		}
		return nil
	})
}

func (s *picker) Actions() []screen.Action {
	open := screen.Action{Name: "code-open-match", Keys: []string{"enter"}, Title: "Open the match", Hint: "open", Run: s.openSelected}
	return append([]screen.Action{open}, s.list.Actions()...)
}

func (s *picker) openSelected() tea.Cmd {
	selected, ok := widget.GetSelected(&s.list, s.matches)
	if s.isOpenPending = s.loader.IsBusy(); s.isOpenPending || !ok {
		return nil
	}
	return tea.Batch(s.pane.env.Close(s), s.pane.openLocation(selected.Location))
}

func (s *picker) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok && s.list.HandleMouse(mouse) == widget.Activated {
		return s.openSelected()
	}
	cmd, changed := s.input.Update(msg)
	if changed {
		return tea.Batch(cmd, s.Init())
	}
	return cmd
}

func (s *picker) View(width, height int) string {
	styles := s.pane.env.Styles
	top, rest := layout.NewRect(min(width-4, pickerWidth), min(height-2, pickerHeight)).CutTop(inputHeight)
	innerWidth, _ := style.ComputeInnerSize(top.Width, 0)
	frame := style.Frame{Title: s.heading, Note: style.FormatCount(len(s.matches), "match", "matches"), Focused: true}
	return layout.JoinVertical(
		styles.RenderBox(frame, s.input.View(styles, innerWidth, true), top.Width, top.Height),
		s.list.View(styles, style.Frame{Focused: true}, rest, func(i, width int) widget.Row {
			return widget.NewRow(s.renderMatch(s.matches[i], width))
		}),
	)
}

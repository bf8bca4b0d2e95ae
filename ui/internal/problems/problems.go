// Package problems is the screen that lists the findings of a check, opens their locations and applies automatic fixes.
package problems

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/check"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// Feature returns the action that checks the base.
func Feature() screen.Feature {
	open := screen.Action{Name: "check", Keys: []string{"C"}, Title: "Check the base for problems"}
	return screen.NewFeature(open, func(env *screen.Env) screen.Screen { return &model{env: env} })
}

type model struct {
	env      *screen.Env
	report   check.Report
	findings []check.Finding // errors first
	checked  bool
	err      error
	list     widget.List
	pager    widget.Pager
	excerpt  excerpt

	checkLoader, excerptLoader screen.Loader
}

func (s *model) Title() string   { return "Problems" }
func (s *model) IsWaiting() bool { return !s.checked }
func (s *model) IsTyping() bool  { return false }

func (s *model) Init() tea.Cmd {
	work := screen.Bind(check.Run, s.env.Base, check.Options{})
	return screen.Load(s.env, &s.checkLoader, work, func(report check.Report, err error) tea.Cmd {
		s.report, s.checked, s.err = report, true, err
		findings := slices.Clone(report.Problems)
		slices.SortStableFunc(findings, func(a, b check.Finding) int { return getSeverityRank(a) - getSeverityRank(b) })
		// The key leaves out the line number, which changes with any edit above it.
		widget.ReplaceItems(&s.list, &s.findings, findings, func(f check.Finding) string { return f.Path + f.Rule + f.Message + f.Remedy })
		return s.loadExcerpt()
	})
}

func getSeverityRank(f check.Finding) int {
	if f.Severity == record.Error {
		return 0
	}
	return 1
}

// An excerpt is the text around a finding.
type excerpt struct {
	finding check.Finding
	check.Excerpt
}

func (s *model) loadExcerpt() tea.Cmd {
	f, ok := widget.GetSelected(&s.list, s.findings)
	if !ok {
		return nil
	}
	base := s.env.Base
	work := func(context.Context) (check.Excerpt, error) { return check.ReadExcerpt(base, f.Problem), nil }
	return screen.Load(s.env, &s.excerptLoader, work, func(text check.Excerpt, _ error) tea.Cmd {
		s.excerpt = excerpt{f, text}
		s.pager.ScrollTo(0)
		return nil
	})
}

func (s *model) Actions() []screen.Action {
	_, _, fixable := s.report.CountFindings()
	noFindings := screen.TextIf(len(s.findings) == 0, "There is no problem to go to")
	unfixable := screen.TextIf(fixable == 0, "No problem has an automatic fix")
	return slices.Concat([]screen.Action{
		{Name: "check-open", Keys: []string{"enter"}, Title: "Go to the location", Hint: "go to", Blocked: noFindings, Run: s.openFinding},
		{Name: "edit", Keys: []string{"e"}, Title: "Open the location in your editor", Hint: "edit", Blocked: noFindings, Run: s.editFinding},
		{Name: "check-fix", Keys: []string{"f"}, Title: "Apply all automatic fixes", Hint: "fix", Blocked: unfixable, Run: s.applyFixes},
		{Name: "check-restore", Keys: []string{"b"}, Title: "Restore missing entries", Blocked: noFindings, Run: s.restoreEntries},
		{Name: "check-again", Keys: []string{"r"}, Title: "Check again", Hint: "recheck", Run: s.Init},
	}, screen.ChainActions(s.list.Actions(), s.loadExcerpt), s.pager.SideActions())
}

// openFinding displays the item that contains the selected finding. A finding outside any item opens in the editor.
func (s *model) openFinding() tea.Cmd {
	f, _ := widget.GetSelected(&s.list, s.findings)
	base := s.env.Base
	work := func(context.Context) (check.Excerpt, error) { return check.ReadExcerpt(base, f.Problem), nil }
	return screen.Await(s.env, work, func(text check.Excerpt, _ error) tea.Cmd {
		if text.ItemID == "" {
			return s.env.Edit(f.Path, f.Line)
		}
		return s.env.ShowItem(text.ItemID)
	})
}

func (s *model) editFinding() tea.Cmd {
	f, _ := widget.GetSelected(&s.list, s.findings)
	return s.env.Edit(f.Path, f.Line)
}

func (s *model) applyFixes() tea.Cmd {
	return screen.AwaitSuccess(s.env, check.Fix(s.env.Base).Apply, func(report check.Report) tea.Cmd {
		return tea.Batch(s.env.Refresh(), s.env.Notify("Fixed "+style.FormatCount(len(report.Fixed), "problem", "problems")))
	})
}

func (s *model) restoreEntries() tea.Cmd {
	return screen.AwaitSuccess(s.env, check.Restore(s.env.Base).Apply, func(report check.Report) tea.Cmd {
		return tea.Batch(s.env.Refresh(), s.env.Notify("Restored "+style.FormatCount(len(report.Fixed), "entry", "entries")))
	})
}

func (s *model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		return s.Init()
	case tea.MouseMsg:
		switch s.list.HandleMouse(msg) {
		case widget.Missed:
			s.pager.HandleMouse(msg)
		case widget.Activated:
			return s.openFinding()
		default:
			return s.loadExcerpt()
		}
	}
	return nil
}

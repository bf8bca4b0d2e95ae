package quarter

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/review"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

func (s *model) Actions() []screen.Action {
	return append(screen.EnableIf(!s.isShowingProposals(), s.buildAgendaActions()...), s.buildProposalActions()...)
}

func (s *model) buildAgendaActions() []screen.Action {
	r, selected := widget.GetSelected(&s.list, s.rows)
	promoteTo := func(target review.Target) func() tea.Cmd {
		return func() tea.Cmd { return s.openPromotionForm(r, target) }
	}
	stageAction := func(action review.Action) func() tea.Cmd {
		return func() tea.Cmd { return s.stageChoice(s.newChoice(r, action)) }
	}
	isClosable := r.Concern == review.StillOpen || r.Concern == review.FilesMissing || r.Concern == review.StaleLine
	choices := screen.EnableIf(selected,
		screen.Action{
			Name: "quarter-promote", Keys: []string{"enter"}, Title: "Promote it as suggested",
			Hint: screen.TextIf(!isClosable || r.Suggestion != nil, "promote"), Run: promoteTo(""),
		},
		screen.Action{
			Name: "quarter-close", Keys: []string{"x"}, Title: "Close it, or remove the stale line",
			Hint: screen.TextIf(isClosable, cmp.Or(screen.TextIf(r.Line != nil, "remove"), "close")), Run: func() tea.Cmd { return s.closeRow(r) },
		},
		screen.Action{
			Name: "quarter-keep", Keys: []string{"l"}, Title: "Keep it in the log, as it is", Hint: "keep", Run: stageAction(review.DoKeep),
		},
		screen.Action{Name: "quarter-skip", Keys: []string{"s"}, Title: "Skip it for now", Hint: "skip", Run: stageAction(review.DoSkip)},
		screen.Action{
			Name: "quarter-mark", Keys: []string{"space"}, Title: "Mark it, to choose for several at once", Hint: "mark",
			Run: func() tea.Cmd { return s.toggleMark(r) },
		},
		screen.Action{Name: "quarter-context", Keys: []string{"c"}, Title: "Promote it to CONTEXT.md", Run: promoteTo(review.ToContext)},
		screen.Action{
			Name: "quarter-conventions", Keys: []string{"v"}, Title: "Promote it to CONVENTIONS.md", Run: promoteTo(review.ToConventions),
		},
		screen.Action{Name: "quarter-decision", Keys: []string{"d"}, Title: "Make a decision record of it", Run: promoteTo(review.ToDecision)},
		screen.Action{
			Name: "quarter-merge", Keys: []string{"m"}, Title: "Merge duplicates into the oldest",
			Run: func() tea.Cmd { return s.mergeRows(r) },
		},
		screen.Action{
			Name: "guard", Keys: []string{"X"}, Title: "Say that a test now pins it", Run: func() tea.Cmd { return s.promptForGuard(r) },
		},
		screen.Action{
			Name: "quarter-unstage", Keys: []string{"u", "backspace"}, Title: "Take back its choice",
			Run: func() tea.Cmd { return s.setSession(s.session.WithoutChoices(r.listIDs(), r.staleLine())) },
		},
		screen.Action{Name: "edit", Keys: []string{"e"}, Title: "Open it in your editor", Run: func() tea.Cmd { return s.editRow(r) }},
		screen.Action{
			Name: "quarter-read", Keys: []string{"o"}, Title: "Open it in the reader",
			Run: func() tea.Cmd { return s.env.ShowItem(r.Items[0].ID) },
		},
	)
	movementActions := append(s.list.Actions(),
		screen.Action{
			Name: "quarter-next-group", Keys: []string{"tab"}, Title: "Go to the next group", Run: screen.AdaptFunc(func() { s.jumpToGroup(1) }),
		},
		screen.Action{
			Name: "quarter-previous-group", Keys: []string{"shift+tab"}, Title: "Go to the previous group",
			Run: screen.AdaptFunc(func() { s.jumpToGroup(-1) }),
		},
	)
	return slices.Concat(choices, []screen.Action{
		{
			Name: "quarter-apply", Keys: []string{"a"}, Title: "See all choices as one diff, and apply them", Hint: "apply",
			Disabled: len(s.rows) == 0, Run: func() tea.Cmd { return s.env.Open(newSummary(s)) },
		},
		{
			Name: "quarter-later", Keys: []string{"]"}, Title: "Go to the next quarter that is not archived",
			Run: func() tea.Cmd { return s.switchQuarter(1) },
		},
		{
			Name: "quarter-earlier", Keys: []string{"["}, Title: "Go to the previous quarter that is not archived",
			Run: func() tea.Cmd { return s.switchQuarter(-1) },
		},
	}, screen.ChainActions(movementActions, screen.AdaptFunc(func() { s.pager.ScrollTo(0) })), s.pager.SideActions())
}

// newChoice returns a choice of action for the marked rows or, if none is marked, for r.
func (s *model) newChoice(r row, action review.Action) review.Choice {
	if len(s.marked) == 0 || r.Line != nil {
		return review.Choice{Action: action, IDs: r.listIDs(), Line: r.staleLine()}
	}
	var items []record.Item
	for _, other := range s.rows {
		if s.marked[other.key()] {
			items = append(items, other.Items...)
		}
	}
	slices.SortFunc(items, func(a, b record.Item) int { return cmp.Compare(a.Date+a.Time+a.ID, b.Date+b.Time+b.ID) })
	return review.Choice{Action: action, IDs: slices.Compact(row{Point: review.Point{Items: items}}.listIDs())}
}

func (s *model) toggleMark(r row) tea.Cmd {
	switch {
	case r.Line != nil:
		return s.env.Warn("A stale line is decided by itself")
	case s.marked[r.key()]:
		delete(s.marked, r.key())
	default:
		s.marked[r.key()] = true
	}
	s.list.Select(s.list.Index() + 1)
	return nil
}

// openPromotionForm opens the form for r. If target is "", it uses the staged promotion, or else the suggested one.
func (s *model) openPromotionForm(r row, target review.Target) tea.Cmd {
	c := s.newChoice(r, review.DoPromote)
	if staged, ok := s.findChoice(r); ok && staged.Action == review.DoPromote && len(s.marked) == 0 {
		c = staged
	} else if r.Suggestion != nil && slices.Equal(r.Suggestion.IDs, c.IDs) {
		c.Promotion = *r.Suggestion
	}
	if target != "" && target != c.Promotion.To {
		c.Promotion = review.Promotion{To: target, Text: c.Promotion.Text, Code: c.Promotion.Code}
	}
	c.Promotion.IDs, c.Promotion.To = c.IDs, cmp.Or(c.Promotion.To, review.ToContext)
	if c.Line != "" {
		c.Promotion.Replace = c.Line
	}
	return s.env.Open(newForm(s, c))
}

func (s *model) editRow(r row) tea.Cmd { return s.env.Edit(r.Items[0].Path, r.Items[0].Line) }

func (s *model) mergeRows(r row) tea.Cmd {
	c := s.newChoice(r, review.DoMerge)
	if len(c.IDs) < 2 {
		return s.env.Warn("Mark the duplicates first, with " + s.env.LookUpKey("quarter-mark"))
	}
	return s.validateAndStage(c)
}

func (s *model) promptForGuard(r row) tea.Cmd {
	return s.promptAndStage(s.newChoice(r, review.DoGuard), "Guard "+s.describeSubject(r), "Which test pins it? Give PATH or PATH:TEST.")
}

func (s *model) closeRow(r row) tea.Cmd {
	if r.Line != nil {
		return s.stageChoice(s.newChoice(r, review.DoRemove))
	}
	return s.promptAndStage(s.newChoice(r, review.DoClose), "Close "+s.describeSubject(r), "How did it end? This may stay empty.")
}

// describeSubject returns the title of r, or a label for the marked rows.
func (s *model) describeSubject(r row) string {
	if len(s.marked) > 0 {
		return "what is marked"
	}
	return style.Quote(r.Title)
}

func (s *model) promptAndStage(c review.Choice, title, question string) tea.Cmd {
	return s.env.Open(widget.NewPrompt(s.env, title, widget.NewTextBody(question), "", func(answer string) tea.Cmd {
		if c.Text = answer; answer == "" && c.Action == review.DoGuard {
			return s.env.Warn("No test was named, so nothing is staged")
		}
		return s.validateAndStage(c)
	}))
}

// validateAndStage dry-runs c before staging it, so that an invalid choice fails now instead of when the session is applied.
func (s *model) validateAndStage(c review.Choice) tea.Cmd {
	preview := review.ApplySession(s.env.Base, s.session.WithChoice(c), false).Preview
	return screen.AwaitSuccess(s.env, preview, func(review.SessionResult) tea.Cmd { return s.stageChoice(c) })
}

// stageChoice adds c to the session, and selects the next undecided row.
func (s *model) stageChoice(c review.Choice) tea.Cmd {
	saveCmd := s.setSession(s.session.WithChoice(c))
	clear(s.marked)
	s.pager.ScrollTo(0)
	index := s.list.Index()
	if index >= len(s.listAgendaRows()) {
		s.list.Select(index + 1)
		return saveCmd
	}
	if next := s.findNextUndecided(index); next >= 0 {
		s.list.Select(next)
		return saveCmd
	}
	return tea.Batch(saveCmd, s.env.Notify("All decided; press "+s.env.LookUpKey("quarter-apply")+" to see the changes and apply them"))
}

func (s *model) setSession(session review.Session) tea.Cmd {
	s.session, s.isDirty = session, true
	return s.saveSession()
}

// jumpToGroup selects the first row of the next group in the direction of delta, wrapping around.
func (s *model) jumpToGroup(delta int) {
	for step := 1; step <= len(s.rows); step++ {
		i := (s.list.Index() + delta*step + len(s.rows)) % len(s.rows)
		if i == 0 || s.rows[i].group != s.rows[i-1].group {
			s.list.Select(i)
			return
		}
	}
}

func (s *model) switchQuarter(delta int) tea.Cmd {
	index, pending := slices.BinarySearch(s.review.Pending, s.review.Quarter)
	if pending || delta < 0 {
		index += delta
	}
	if index < 0 || index >= len(s.review.Pending) {
		return s.env.Warn("No further quarter awaits review")
	}
	return s.loadQuarter(s.review.Pending[index])
}

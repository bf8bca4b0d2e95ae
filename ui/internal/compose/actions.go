package compose

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/ui/internal/screen"
)

func (s *model) Actions() []screen.Action {
	save := func() tea.Cmd { return s.save(resolution{}) }
	// While a match blocks the write, the footer lists the keys that resolve it instead.
	hint := screen.TextIf(s.preview.result.Outcome != capture.Refused, "save")
	return slices.Concat(
		screen.EnableIf(s.isSentence(), screen.Action{
			Name: "compose-log", Keys: []string{"enter"}, Title: "Log the line", Hint: hint, Run: save,
		}),
		[]screen.Action{{Name: "save", Keys: []string{"ctrl+s"}, Title: "Save", Hint: screen.TextIf(!s.isSentence(), hint), Run: save}},
		screen.EnableIf(s.preview.result.Secret != nil,
			screen.Action{Name: "compose-blank", Keys: []string{"ctrl+x"}, Title: "Blank the secret", Hint: "blank it", Run: s.redactSecrets}),
		s.buildMatchActions(),
		screen.EnableIf(s.isSentence(), screen.Action{
			Name: "compose-expand", Keys: []string{"tab"}, Title: "Show all the fields", Hint: "all fields", Run: s.expandForm,
		}),
		screen.EnableIf(s.env.Base.SupportsPersonalNotes() && !s.isDecision() && s.replaces.ID == "", screen.Action{
			Name: "compose-scope", Keys: []string{"ctrl+t"}, Title: "Change the scope: project, private or user", Hint: "scope", Run: s.cycleScope,
		}),
		[]screen.Action{{
			Name: "compose-clear", Keys: []string{"ctrl+l"}, Title: "Clear the form, or bring back what was cleared", Run: s.toggleClear,
		}},
		screen.EnableIf(!s.isSentence(), s.form.widget().Actions()...),
		s.reader.SideActions(),
	)
}

// buildMatchActions returns the actions on the selected match. The footer lists them only while a match blocks the write.
func (s *model) buildMatchActions() []screen.Action {
	match, matched := s.preview.selectedMatch()
	isRefused := s.preview.result.Outcome == capture.Refused
	saveWith := func(c resolution) func() tea.Cmd { return func() tea.Cmd { return s.save(c) } }
	selectBy := func(delta int) func() tea.Cmd {
		return func() tea.Cmd {
			v, count := s.preview, max(len(s.preview.result.Matches), 1)
			v.selectedIndex = (v.selectedIndex + delta + count) % count
			return s.setPreview(v)
		}
	}
	canResolve := matched && s.replaces.ID == ""
	canLink := canResolve && match.Scope == s.scope
	return slices.Concat(
		screen.EnableIf(canLink && !s.isDecision(), screen.Action{
			Name: "compose-merge", Keys: []string{"ctrl+g"}, Title: "Same thing: add it to the picked match",
			Hint: screen.TextIf(isRefused, "same thing"), Run: saveWith(resolution{mergeID: match.ID}),
		}),
		screen.EnableIf(canLink, screen.Action{
			Name: "compose-replace", Keys: []string{"ctrl+r"}, Title: "Replaces it: save, and retire the picked match",
			Hint: screen.TextIf(isRefused, "replaces it"), Run: saveWith(resolution{supersedeID: match.ID}),
		}),
		screen.EnableIf(canResolve, screen.Action{
			Name: "compose-keep", Keys: []string{"ctrl+o"}, Title: "Different: save, and keep both",
			Hint: screen.TextIf(isRefused, "different"), Run: saveWith(resolution{keepBoth: true}),
		}),
		screen.EnableIf(len(s.preview.result.Matches) > 1,
			screen.Action{
				Name: "compose-next-match", Keys: []string{"ctrl+n"}, Title: "Pick the next match", Hint: "next match", Run: selectBy(1),
			},
			screen.Action{Name: "compose-previous-match", Keys: []string{"ctrl+p"}, Title: "Pick the previous match", Run: selectBy(-1)},
		),
	)
}

// loadCompletions loads suggestions for the last keyword or path in the focused field.
func (s *model) loadCompletions() tea.Cmd {
	entry, ok := s.form.(*entryForm)
	field := s.form.widget().FocusedField()
	if !ok || field != entry.keywords && field != entry.files && field != entry.guard {
		return nil
	}
	base, isKeyword, value := s.env.Base, field == entry.keywords, field.Value()
	last := strings.TrimLeft(value[strings.LastIndex(value, ",")+1:], " ")
	work := func(ctx context.Context) ([]string, error) {
		switch {
		case last == "":
			return nil, nil
		case isKeyword:
			return browse.CompleteKeyword(ctx, base, last)
		}
		return browse.CompletePath(base, last), nil
	}
	return screen.Load(s.env, &s.completionLoader, work, func(words []string, _ error) tea.Cmd {
		for i, word := range words {
			words[i] = strings.TrimSuffix(value, last) + word
		}
		field.Input.Suggestions = words
		return nil
	})
}

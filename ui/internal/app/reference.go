package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/themes"
	"github.com/lore/lore/ui/internal/browser"
	"github.com/lore/lore/ui/internal/features"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// A Section is a screen's title and all of its actions, with their default keys.
type Section struct {
	Title   string
	Actions []screen.Action
}

// ListSections collects the actions of a placeholder instance of every screen. The first section holds the global actions.
func ListSections() []Section {
	m := &Model{}
	m.env = &screen.Env{Frame: m, Context: context.Background(), Styles: style.New(themes.Theme{}, style.Terminal{}), Now: time.Now}
	allFeatures := features.All()
	m.browser = browser.New(m.env, allFeatures)
	m.stack = []screen.Screen{m.browser}

	screens := m.browser.Screens()
	for _, feature := range allFeatures {
		if feature.Screens != nil {
			screens = append(screens, feature.Screens(m.env)...)
		}
	}
	screens = append(
		screens, newMenu(m, "", nil), widget.NewConfirmDialog(m.env, "Dialogs", nil, "", nil), widget.NewPrompt(m.env, "Dialogs", nil, "", nil),
	)

	var pager widget.Pager
	sections := []Section{{"Everywhere", slices.Concat(m.buildGlobalActions(m.browser), pager.Actions(), pager.SideActions())}}
	for _, s := range screens {
		i := slices.IndexFunc(sections, func(section Section) bool { return section.Title == s.Title() })
		if i < 0 {
			i, sections = len(sections), append(sections, Section{Title: s.Title()})
		}
		sections[i].Actions = append(sections[i].Actions, s.Actions()...)
	}
	return sections
}

const referenceHeader = "# Keys\n\n<!-- Generated from the UI's action tables by \"make docs\". -->\n\n" +
	"`?` lists the keys of the screen that you are on, and runs any of them. While you type, letters go to the text, so use `f1`.\n" +
	"The names are for [remapping](ui.md#remapping-keys).\n"

// GenerateReference returns every action and its default keys as Markdown. An action that is already listed appears by name only.
func GenerateReference() string {
	var out strings.Builder
	out.WriteString(referenceHeader)
	sections := ListSections()
	written := map[string]bool{} // the rows already written
	for i, section := range sections {
		listed := map[string]bool{}
		for _, a := range sections[0].Actions {
			listed[a.Name] = i > 0
		}
		var rows, repeatedNames []string
		for _, a := range section.Actions {
			row := fmt.Sprintf("| %s | %s | `%s` |\n", formatKeyList(a.Keys), a.Title, a.Name)
			switch {
			case listed[a.Name]:
			case written[row]:
				repeatedNames = append(repeatedNames, a.Name)
			default:
				rows, written[row] = append(rows, row), true
			}
			listed[a.Name] = true
		}
		if len(rows)+len(repeatedNames) > 0 {
			fmt.Fprintf(&out, "\n## %s\n", section.Title)
		}
		if len(rows) > 0 {
			fmt.Fprintf(&out, "\n| Keys | Action | Name |\n|---|---|---|\n%s", strings.Join(rows, ""))
		}
		if len(repeatedNames) > 0 {
			fmt.Fprintf(&out, "\nAs above: `%s`.\n", strings.Join(repeatedNames, "`, `"))
		}
	}
	return out.String()
}

func formatKeyList(keys []string) string {
	if len(keys) == 0 {
		return "menu only"
	}
	return "`" + strings.ReplaceAll(strings.Join(keys, "` `"), "|", `\|`) + "`"
}

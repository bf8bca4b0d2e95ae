// Package themepicker is the theme picker, which previews the selected theme.
package themepicker

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/lore/lore/themes"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
	"github.com/lore/lore/ui/settings"
)

// Feature adds the picker to the browser.
func Feature() screen.Feature {
	open := screen.Action{Name: "theme", Keys: []string{"t"}, Title: "Pick a theme", WorksWithoutBase: true}
	return screen.NewFeature(open, func(env *screen.Env) screen.Screen { return &picker{env: env} })
}

// A themeOption is a loaded theme, or the error from loading it.
type themeOption struct {
	name  string
	theme themes.Theme
	err   error
}

type picker struct {
	env        *screen.Env
	savedTheme themes.Theme // restored when the picker closes
	options    []themeOption
	list       widget.List
}

func (p *picker) Title() string  { return "Themes" }
func (p *picker) IsTyping() bool { return false }
func (p *picker) MarkOverlay()   {}

func (p *picker) Init() tea.Cmd {
	p.savedTheme = p.env.Styles.Theme
	dir := settings.ResolveThemeDirectory(p.env.ConfigDir)
	read := func(context.Context) (options []themeOption, _ error) {
		for _, name := range themes.ListNames(dir) {
			theme, err := themes.Load(dir, name)
			options = append(options, themeOption{name, theme, err})
		}
		return options, nil
	}
	return screen.Await(p.env, read, func(options []themeOption, _ error) tea.Cmd {
		p.options = options
		p.list.SetLen(len(options))
		p.list.Select(slices.IndexFunc(options, func(c themeOption) bool { return c.name == p.savedTheme.Name }))
		return nil
	})
}

func (p *picker) Finalize() tea.Cmd {
	p.applyTheme(p.savedTheme)
	return nil
}

func (p *picker) applyTheme(theme themes.Theme) {
	*p.env.Styles = *style.New(theme, p.env.Styles.Terminal)
}

func (p *picker) Actions() []screen.Action {
	keep := screen.Action{Name: "theme-keep", Keys: []string{"enter"}, Title: "Keep this theme", Hint: "keep", Run: p.saveSelected}
	return append([]screen.Action{keep}, screen.ChainActions(p.list.Actions(), p.previewSelected)...)
}

func (p *picker) previewSelected() tea.Cmd {
	c, ok := widget.GetSelected(&p.list, p.options)
	if ok && c.err == nil {
		p.applyTheme(c.theme)
	}
	return p.env.ShowError(c.err)
}

func (p *picker) saveSelected() tea.Cmd {
	c, ok := widget.GetSelected(&p.list, p.options)
	if !ok || c.err != nil {
		return p.env.ShowError(c.err)
	}
	p.savedTheme = c.theme
	dir := p.env.ConfigDir
	save := func(context.Context) (string, error) { return settings.SaveTheme(dir, c.name) }
	return tea.Batch(p.env.Close(p), screen.AwaitSuccess(p.env, save, func(path string) tea.Cmd {
		return p.env.Notify("Kept " + c.name + " in " + path)
	}))
}

func (p *picker) Update(msg tea.Msg) tea.Cmd {
	mouse, ok := msg.(tea.MouseMsg)
	if !ok {
		return nil
	}
	if p.list.HandleMouse(mouse) == widget.Activated {
		return p.saveSelected()
	}
	return p.previewSelected()
}

func (p *picker) View(width, height int) string {
	styles := p.env.Styles
	area := layout.NewRect(min(width, 36), min(height, len(p.options)+2))
	return p.list.View(styles, style.Frame{Title: p.Title(), Focused: true}, area, func(i, width int) widget.Row {
		c := p.options[i]
		if c.err != nil {
			return widget.NewRow(layout.Justify(style.SanitizeLine(c.name), styles.Bad.Render("✗ faulty"), width))
		}
		return widget.NewRow(layout.Justify(style.SanitizeLine(c.name), renderSwatch(style.New(c.theme, styles.Terminal)), width))
	})
}

func renderSwatch(styles *style.Styles) (dots string) {
	for _, textStyle := range []lipgloss.Style{styles.Accent, styles.Heading, styles.Code, styles.Good, styles.Warning, styles.Bad} {
		dots += textStyle.Render("●")
	}
	return dots
}

// PreservesBackdrop prevents the browser from being dimmed, so that it serves as the preview.
func (p *picker) PreservesBackdrop() {}

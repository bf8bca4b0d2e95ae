// Package screen defines the interfaces between the UI's frame and its screens.
//
// The frame keeps a stack of screens above the browser. It dispatches key and mouse events to the top screen, renders the
// footer and the key menu from that screen's actions, applies the user's key remapping, and closes the screen on Esc.
//
// # Adding a screen
//
// Create a package under ui/internal that exports a [Feature], and register it in ui/internal/features/features.go.
// Then run "go test ./ui -update", which regenerates docs/keys.md.
//
//	func Feature() screen.Feature {
//		open := screen.Action{Name: "stats", Keys: []string{"T"}, Title: "Show whether the memory works"}
//		return screen.NewFeature(open, func(env *screen.Env) screen.Screen { return &model{env: env} })
//	}
//
//	func (s *model) Init() tea.Cmd {
//		return screen.Load(s.env, &s.loader, screen.BindBase(stats.Compute, s.env.Base), func(result stats.Stats, err error) tea.Cmd {
//			s.stats = result
//			return s.env.ShowError(err)
//		})
//	}
//
//	func (s *model) Update(msg tea.Msg) tea.Cmd {
//		switch msg := msg.(type) {
//		case screen.ChangedMsg:
//			return s.Init()
//		case tea.MouseMsg:
//			s.pager.HandleMouse(msg)
//		}
//		return nil
//	}
//
//	func (s *model) Actions() []screen.Action { return s.pager.Actions() }
//
//	func (s *model) View(width, height int) string {
//		frame := style.Frame{Title: s.Title(), Focused: true}
//		return s.pager.View(s.env.Styles, frame, layout.NewRect(width, height), s.renderLines)
//	}
//
// # Rules
//
//   - A constructor, Actions, Update and View do no I/O. Read with [Load], write with [AwaitSuccess] or [Await],
//     and call [Frame.Refresh] after a write.
//   - Pass text from files and users through style.SanitizeLine, style.Sanitize or a reader.PageBuilder before rendering it.
//   - Get key names from [Frame.LookUpKey], because keys can be remapped.
//   - An empty state names the key to press next.
//
// # Related packages
//
//	layout   measuring, wrapping, truncating and joining text; Rect
//	style    styles by role; boxes, highlights, diffs, charts, dates and badges
//	widget   List, Pager, Input, Form and dialogs
//	caret    places the terminal's cursor in the focused field
//	uitest   runs the whole application in a test, and compares golden screens
package screen

package screen

import (
	"context"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/ui/internal/render"
	"github.com/lore/lore/ui/internal/style"
)

// An Env holds the dependencies that the frame provides to every screen. Screens must not modify it.
type Env struct {
	Frame

	// Context is cancelled when the program exits.
	Context context.Context
	// Base is nil in the placeholder screens that generate the key reference.
	Base *kb.Base
	// Styles is overwritten when the theme changes, so read it during rendering.
	Styles *style.Styles
	// Now is the base's clock.
	Now func() time.Time
	// ConfigDir is the user's directory of settings and themes.
	ConfigDir string

	// Pages caches rendered Markdown.
	Pages render.Cache

	blockCount int
}

// FormatHint returns the key bound to action, followed by title.
func (e *Env) FormatHint(action, title string) string {
	return e.Styles.FormatHint(e.LookUpKey(action), title)
}

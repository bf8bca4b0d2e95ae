// Package features lists the features that add keys and screens to the browser.
package features

import (
	"github.com/lore/lore/ui/internal/assist"
	"github.com/lore/lore/ui/internal/change"
	"github.com/lore/lore/ui/internal/compose"
	"github.com/lore/lore/ui/internal/handoff"
	"github.com/lore/lore/ui/internal/inbox"
	"github.com/lore/lore/ui/internal/intake"
	"github.com/lore/lore/ui/internal/problems"
	"github.com/lore/lore/ui/internal/quarter"
	"github.com/lore/lore/ui/internal/revise"
	"github.com/lore/lore/ui/internal/saveform"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/stats"
	"github.com/lore/lore/ui/internal/themepicker"
)

// All returns the features in the order of the footer, the key menu and the key reference.
func All() []screen.Feature {
	return []screen.Feature{
		compose.Feature(),
		revise.Feature(),
		handoff.Feature(),
		inbox.Feature(),
		intake.Feature(),
		quarter.Feature(),
		saveform.Feature(),
		problems.Feature(),
		change.Feature(),
		stats.Feature(),
		themepicker.Feature(),
		assist.Feature(),
	}
}

package change_test

import (
	"testing"

	"github.com/lore/lore/ui/internal/uitest"
)

func TestScreenShowsReasonForRemovedLine(t *testing.T) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, "knowledge-base/daily-log/2026-04-22.md", "# 2026-04-22\n")
	uitest.WriteFile(t, dir, "pool.go", "package pool\n\nconst idleSeconds = 55\n")
	uitest.Commit(t, dir, "Expire idle connections\n\nThe load balancer resets them at one minute.")
	ui := uitest.Start(t, dir)
	ui.Press("D")
	ui.Expect("Nothing recorded applies to this change.")

	uitest.WriteFile(t, dir, "pool.go", "package pool\n")
	ui.Press("r")
	ui.Expect("Expire idle connections", "- const idleSeconds = 55", "The load balancer resets them")
	ui.Press("enter")
	ui.ExpectNo("Uncommitted changes")
	ui.Expect("The load balancer resets them")
}

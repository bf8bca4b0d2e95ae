package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/savefile"
)

func (a *app) newStateDoneCommand(name *string) *cobra.Command {
	return a.addDryRunFlag(&cobra.Command{
		Use:   "done",
		Short: "Log what lasts, and remove the save file",
		Long: `Move decisions, constraints, rejected approaches, ruled-out causes and open failures into the log, and remove the save file.
An open failure becomes a blocker. A conflict or a secret stops it, and the file stays.`,
		Example: "  lore state done --dry-run\n  lore state done --name feat/retries",
		Args:    expectArgCount(0, 0),
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, _ []string) error {
			done, w, err := runWrite(ctx, a, savefile.Finish(base, *name))
			switch {
			case err != nil:
				return err
			case a.isJSON:
				a.stdout.printJSON(struct {
					savefile.FinishResult
					writeReport
				}{done, w})
			case len(done.Conflicts) > 0:
				a.stderr.printStateConflicts(done)
			default:
				a.stdout.printStateDone(done)
				if !a.showDryRun(w) {
					a.stdout.printf("Removed %s; \"lore undo\" brings it back.\n", done.Path)
				}
			}
			if len(done.Conflicts) > 0 {
				return exitDuplicate
			}
			return nil
		}),
	})
}

func (p *printer) printStateDone(done savefile.FinishResult) {
	if len(done.Moved) > 0 {
		p.printf("%s\n", p.formatBold("Kept:"))
	}
	for _, moved := range done.Moved {
		p.printf("  %s  %s: %s %s\n", p.formatAccent(moved.Item.ID), moved.Heading, moved.Text, p.formatFaint("("+string(moved.Outcome)+")"))
	}
	if len(done.Dropped) > 0 {
		p.printf("%s\n", p.formatBold("Dropped:"))
	}
	for _, note := range done.Dropped {
		p.printf("  %s: %s\n", note.Heading, note.Text)
	}
}

func (p *printer) printStateConflicts(done savefile.FinishResult) {
	p.printf("lore: nothing was written, and %s stays: it contradicts what is recorded.\n", done.Path)
	for _, c := range done.Conflicts {
		p.printf("  %s: %s\n    against %s: %s\n", c.Heading, c.Text, p.formatAccent(c.Match.ID), c.Match.Statement)
	}
	p.printf("Take it out with \"lore state remove\", or record it first with \"lore log TEXT --supersedes ID\" or \"--new\".\n")
}

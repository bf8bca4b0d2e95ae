package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/scaffold"
)

func (a *app) newInitCommand() *cobra.Command {
	var timezone string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Start a knowledge base in this project",
		Long: `Start knowledge-base/ at the project's root, with the stack and commands
filled in from go.mod, package.json, Makefile and the like. It never overwrites:
run again, it adds only the files that are missing.`,
		Example: "  lore init\n  lore init --timezone Europe/Berlin",
		Args:    expectArgCount(0, 0),
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, _ []string) error {
			result, w, err := runWrite(ctx, a, scaffold.Init(base, timezone))
			if err != nil {
				return err
			}
			if timezone != "" && timezone != result.Timezone {
				a.stderr.printf("knowledge-base/lore.toml is there already; edit it to change the timezone.\n")
			}
			if a.isJSON {
				a.stdout.printJSON(struct {
					scaffold.Result
					writeReport
				}{result, w})
			} else if !a.showDryRun(w) {
				a.printInit(base, result, w)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&timezone, "timezone", "", "date entries in this IANA `ZONE` (default: this machine's)")
	return a.addDryRunFlag(cmd)
}

func (a *app) printInit(base *kb.Base, result scaffold.Result, w writeReport) {
	if len(result.Created) == 0 {
		a.stderr.printf("The knowledge base in %s is complete; nothing was changed.\n", base.Root())
		a.printRecordDirectories(result.Records)
		return
	}
	a.stdout.printChanges(w.Changes)
	a.printRecordDirectories(result.Records)
	a.stderr.printf(`
Next, in %s:
  knowledge-base/CONTEXT.md    write down the goal, and what is off-limits
  lore log "one sentence"      record a decision and its reason
  lore connect                 give your coding assistant this memory
  lore                         browse and search it
`, base.Root())
}

// printRecordDirectories lists the directories in which decision records were found.
func (a *app) printRecordDirectories(directories []record.DirectoryCount) {
	const maxLines = 10
	if len(directories) == 0 {
		return
	}
	a.stderr.printf("Decision records, read in place (decision_folders in lore.toml changes this):\n")
	for _, directory := range directories[:min(len(directories), maxLines)] {
		a.stderr.printf("%6d in %s/\n", directory.Records, oneLine(directory.Directory))
	}
	if len(directories) > maxLines {
		a.stderr.printf("       and more; --json lists all %d directories\n", len(directories))
	}
}

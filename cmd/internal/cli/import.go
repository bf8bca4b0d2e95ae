package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/importer"
	"github.com/lore/lore/kb/record"
)

func (a *app) newImportCommand() *cobra.Command {
	var scope record.Scope
	cmd := a.addDryRunFlag(&cobra.Command{
		Use:   "import PATH",
		Short: "Bring in a memory bank, MEMORY.md, hand-offs or a list of decisions",
		Long: `Bring in other memory: a memory bank, MEMORY.md, daily notes, hand-offs or a log of
decisions. PATH is one file, or a directory to search. Rules, state, decisions and
history each go to their own layer, with secrets redacted. --dry-run lists each piece
with its destination. The sources are only read, and a second run adds only what is new.`,
		Example: "  lore import . --dry-run\n  lore import memory-bank\n  lore import CLAUDE.local.md --scope private\n" +
			"  lore import ~/.claude/projects/PROJECT/memory",
		Args: expectArgCount(1, 1),
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, args []string) error {
			result, w, err := runWrite(ctx, a, importer.Import(base, a.resolvePathArgument(args[0]), nil).RouteByScope(scope))
			if err != nil {
				return err
			}
			if a.isJSON {
				a.stdout.printJSON(struct {
					importer.Result
					writeReport
				}{result, w})
			} else {
				a.printImport(result, w)
			}
			return nil
		}),
	})
	addScopeFlag(cmd, &scope)
	return cmd
}

func (a *app) printImport(result importer.Result, w writeReport) {
	if w.DryRun {
		for _, change := range w.Changes {
			a.stdout.printDiff(change.FormatDiff())
		}
	}
	piecesBySource := map[string][]importer.Piece{}
	for _, piece := range result.Pieces {
		piecesBySource[piece.Source] = append(piecesBySource[piece.Source], piece)
	}
	for _, source := range result.Sources {
		counts := map[record.Layer]int{}
		for _, added := range source.Added {
			counts[added.Layer]++
		}
		a.stdout.printf("%s: %s\n", a.stdout.formatBold(source.Path), formatLayerCounts(counts))
		for _, piece := range piecesBySource[source.Path] {
			if w.DryRun || piece.Note != "" {
				a.printPiece(piece)
			}
		}
	}
	for _, skipped := range result.Skipped {
		a.stderr.printf("%s: skipped: %s\n", skipped.Path, skipped.Reason)
	}
	for _, redaction := range result.Redactions {
		a.stderr.printf("%s:%d: a secret (%s) is redacted in the copy; the source still contains it\n",
			redaction.Path, redaction.Line, redaction.Rule)
	}
	if w.DryRun {
		a.stderr.printf(dryRunNotice)
	} else if len(w.Changes) > 0 {
		a.stderr.printf("Imported. \"lore search\" finds it now, and \"lore undo\" takes it back.\n")
	}
}

func (a *app) printPiece(p importer.Piece) {
	a.stdout.printf("  %-14s  %s", p.Destination.Label(), p.Title)
	for _, remark := range []string{p.Note, p.Recorded} {
		if remark != "" {
			a.stdout.printf("  %s", a.stdout.formatFaint("["+remark+"]"))
		}
	}
	a.stdout.printf("\n")
}

func formatLayerCounts(counts map[record.Layer]int) string {
	var parts []string
	for _, layer := range []record.Layer{record.Static, record.State, record.Decision, record.Log} {
		if counts[layer] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[layer], layer))
		}
	}
	if len(parts) == 0 {
		return "nothing new"
	}
	return strings.Join(parts, ", ")
}

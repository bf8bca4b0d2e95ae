package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/check"
	"github.com/lore/lore/kb/record"
)

type checkFlags struct {
	check.Options
	fix, restore, github, installHook bool
}

func (a *app) newCheckCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Find and fix problems in the base",
		Long: `Check reads the whole base and prints each problem as "path:line: rule: message; remedy".
It exits with 1 if there is an error. Warnings do not fail it.`,
		Example: `  lore check --fix
  lore check --against origin/main
  lore check --install-hook`,
		SuggestFor: []string{"lint", "doctor"},
		Args:       expectArgCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := flags.validateCombination(cmd); err != nil {
				return err
			}
			if flags.installHook {
				return a.withBase(a.installHook)(cmd, nil)
			}
			return a.check(cmd.Context(), flags)
		},
	}
	cmd.Flags().BoolVar(&flags.fix, "fix", false, "fix the problems that have exactly one correct fix")
	cmd.Flags().BoolVar(&flags.restore, "restore", false, "restore missing entries from git or the undo data")
	cmd.Flags().BoolVar(&flags.Staged, "staged", false, "check the files as they are staged in git")
	cmd.Flags().StringVar(&flags.Against, "against", "", "also report log text of `REV` that has been deleted or rewritten")
	cmd.Flags().BoolVar(&flags.github, "github", false, "print GitHub annotations too (the default under GitHub Actions)")
	cmd.Flags().BoolVar(&flags.installHook, "install-hook", false, "check before each commit; an existing hook is left alone")
	registerFlagCompletions(cmd, "against", "HEAD", "@{upstream}")
	return a.addDryRunFlag(cmd)
}

func (f *checkFlags) validateCombination(cmd *cobra.Command) error {
	usesGit := f.Options != check.Options{}
	switch {
	case f.Against == "" && cmd.Flags().Changed("against"): // an unset variable in CI must not skip the comparison
		return usageErrorf("--against needs a revision")
	case f.fix && usesGit:
		return usageErrorf("--fix edits the working tree, so it goes with neither --staged nor --against")
	case f.restore && (f.fix || f.installHook || usesGit):
		return usageErrorf("--restore goes with none of --fix, --staged, --against and --install-hook")
	case f.installHook && (f.fix || usesGit):
		return usageErrorf("--install-hook goes with none of --fix, --staged and --against")
	}
	if !cmd.Flags().Changed("github") {
		f.github = os.Getenv("GITHUB_ACTIONS") == "true"
	}
	return nil
}

func (a *app) check(ctx context.Context, flags checkFlags) error {
	report, w, err := a.checkOrFix(ctx, flags)
	if problem, ok := errors.AsType[record.Problem](err); ok { // an invalid lore.toml, which prevents opening the base
		report.Problems = []check.Finding{{Problem: problem}}
	} else if err != nil {
		return err
	}
	if a.isJSON {
		a.stdout.printJSON(struct {
			check.Report
			writeReport
		}{report, w})
	} else {
		a.printReport(report, w, flags.github)
		a.offerHook(ctx)
	}
	if errorCount, _, _ := report.CountFindings(); errorCount > 0 {
		return exitProblems
	}
	return nil
}

func (a *app) checkOrFix(ctx context.Context, flags checkFlags) (check.Report, writeReport, error) {
	base, err := a.openBase()
	if err != nil {
		return check.Report{}, writeReport{}, err
	}
	if flags.fix {
		return runWrite(ctx, a, check.Fix(base))
	}
	if flags.restore {
		return runWrite(ctx, a, check.Restore(base))
	}
	report, err := check.Run(ctx, base, flags.Options)
	return report, writeReport{}, err
}

func (a *app) printReport(report check.Report, w writeReport, github bool) {
	if !a.showDryRun(w) {
		for _, f := range report.Fixed {
			a.stderr.printf("%s %s:%d: %s: %s\n", a.stderr.formatSuccess("fixed"), f.Path, f.Line, f.Rule, f.Message)
		}
	}
	for _, f := range report.Problems {
		rule, message := a.stdout.formatError(f.Rule), f.Message
		if f.Severity == record.Warning {
			rule, message = a.stdout.formatAccent(f.Rule), "warning: "+message
		}
		a.stdout.printf("%s:%d: %s: %s; %s\n", oneLine(f.Path), max(f.Line, 1), rule, oneLine(message), a.stdout.formatFaint(f.Remedy))
		if github {
			a.stdout.printf("%s\n", formatGitHubAnnotation(f.Problem, a.makeWorkspacePath(f.Path)))
		}
	}
	a.printRecordDirectories(report.Records)
	a.stderr.printf("%s\n", report.FormatSummary())
}

// oneLine escapes the newlines in text, so that a file name cannot start a line that a CI runner would parse as a command.
func oneLine(text string) string { return strings.ReplaceAll(text, "\n", `\n`) }

// formatGitHubAnnotation returns the GitHub Actions workflow command that displays problem at its line in file.
func formatGitHubAnnotation(problem record.Problem, file string) string {
	dataEscaper := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty := func(text string) string {
		return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(dataEscaper.Replace(text))
	}
	return fmt.Sprintf("::%s file=%s,line=%d,title=%s::%s",
		problem.Severity, escapeProperty(file), max(problem.Line, 1), escapeProperty("lore "+problem.Rule),
		dataEscaper.Replace(problem.Message+"; "+problem.Remedy))
}

// makeWorkspacePath returns name relative to GITHUB_WORKSPACE, as annotations require.
func (a *app) makeWorkspacePath(name string) string {
	workspace, err := filepath.EvalSymlinks(os.Getenv("GITHUB_WORKSPACE"))
	if err != nil || a.base == nil {
		return name
	}
	if rel, err := filepath.Rel(workspace, filepath.Join(a.base.Root(), name)); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return name
}

func (a *app) offerHook(ctx context.Context) {
	if !a.stderr.isTerminal || a.base == nil {
		return
	}
	if hook, err := check.FindHook(ctx, a.base); err == nil && !hook.Exists {
		a.stderr.printf("%s\n", a.stderr.formatFaint(`To check before each commit, run "lore check --install-hook".`))
	}
}

func (a *app) installHook(ctx context.Context, base *kb.Base, _ []string) error {
	hook, err := check.InstallHook(ctx, base, a.isDryRun)
	switch {
	case err != nil:
		return err
	case a.isJSON:
		outcome := "written"
		if hook.RunsCheck {
			outcome = "unchanged"
		}
		a.stdout.printJSON(struct {
			Outcome string `json:"outcome"`
			Path    string `json:"path"`
			DryRun  bool   `json:"dry_run"`
		}{outcome, hook.Path, a.isDryRun})
	case hook.RunsCheck:
		a.stdout.printf("%s runs the check already.\n", hook.Path)
	case a.isDryRun:
		a.stdout.printf("%s would be:\n\n%s", hook.Path, hook.Script)
		a.stderr.printf(dryRunNotice)
	default:
		a.stdout.printf("Installed %s. Each commit now checks what is staged.\n", hook.Path)
	}
	return nil
}

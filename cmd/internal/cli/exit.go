package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
)

// An exitCode is an error that sets the exit status and prints no message.
type exitCode int

const (
	exitProblems  exitCode = 1 // the command found problems, or no results
	exitFailure   exitCode = 2
	exitDuplicate exitCode = 3
	exitSecret    exitCode = 4
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// A usageError reports invalid flags or arguments.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

type errorReport struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// handleError prints err, the result of cmd, and returns the exit code.
func (a *app) handleError(cmd *cobra.Command, err error) int {
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	report, code := classifyError(err)
	if report.Code == "usage" && !strings.HasSuffix(report.Message, "?") {
		report.Message += fmt.Sprintf("; see %q", cmd.CommandPath()+" --help")
	}
	a.printError(report, a.isJSON || a.hasRawFlag("--json"))
	return int(code)
}

func (a *app) printError(report errorReport, asJSON bool) {
	a.stderr.printf("lore: %s\n", report.Message)
	if asJSON {
		a.stdout.printJSON(struct {
			Error errorReport `json:"error"`
		}{report})
	}
}

func classifyError(err error) (errorReport, exitCode) {
	report := errorReport{Code: "failed", Message: strings.ReplaceAll(err.Error(), "\n", "; ")}
	if _, ok := errors.AsType[*kb.SecretError](err); ok {
		report.Code = "secret"
		return report, exitSecret
	}
	if _, ok := errors.AsType[usageError](err); ok {
		report.Code = "usage"
	}
	for code, sentinel := range map[string]error{"no_base": kb.ErrNoBase, "not_found": catalog.ErrNotFound, "changed": record.ErrChanged} {
		if errors.Is(err, sentinel) {
			report.Code = code
		}
	}
	return report, exitFailure
}

// hasRawFlag reports whether the raw arguments set a boolean flag, which parsing may have failed to reach.
func (a *app) hasRawFlag(flag string) bool {
	args := a.args
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, flag) || slices.Contains(args, flag+"=true")
}

func formatFlagError(cmd *cobra.Command, err error) error {
	unknownFlag, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return usageError{err}
	}
	if unknownFlag.GetSpecifiedShortnames() != "" {
		// Omit the rest of the argument: it may be an entry's text that contains a secret.
		return usageErrorf(`unknown flag -%s; put "--" before text that begins with a dash`, unknownFlag.GetSpecifiedName())
	}
	name, _, _ := strings.Cut(unknownFlag.GetSpecifiedName(), " ")
	// Cobra computes suggestions only for commands, so each flag is wrapped in a placeholder command.
	flags := &cobra.Command{SuggestionsMinimumDistance: 2}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		flags.AddCommand(&cobra.Command{Use: flag.Name, Hidden: flag.Hidden, Run: func(*cobra.Command, []string) {}})
	})
	if suggestions := flags.SuggestionsFor(name); len(suggestions) > 0 {
		return usageErrorf("unknown flag --%s; did you mean --%s?", name, suggestions[0])
	}
	if strings.Contains(cmd.Use, "QUERY") {
		return usageErrorf(`unknown flag --%s; to search for it as text, put "--" before it`, name)
	}
	return usageErrorf("unknown flag --%s", name)
}

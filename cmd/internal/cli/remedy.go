package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/markdown"
)

// A remedy is a suggested command that resolves a duplicate or a conflict.
type remedy struct {
	Purpose string `json:"purpose"`
	Command string `json:"command"` // for a POSIX shell
}

// A retryCommand is the current command line, to be printed with additional flags.
type retryCommand struct {
	words    []string // the command path and the flags, shell-quoted
	text     string
	canMerge bool
}

// newRetryCommand reconstructs the invocation of cmd. text becomes an argument even if it was read from stdin, so the command is
// self-contained.
func newRetryCommand(cmd *cobra.Command, text string) retryCommand {
	r := retryCommand{words: []string{cmd.CommandPath()}, text: text, canMerge: cmd.Flags().Lookup("merge") != nil}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			if flag.Value.Type() != "bool" {
				r.words = append(r.words, "--"+flag.Name, shellQuote(value))
			} else if value == "true" && flag.Name != "dry-run" {
				r.words = append(r.words, "--"+flag.Name)
			}
		}
	})
	return r
}

func (r retryCommand) formatWithFlags(flags ...string) string {
	words := slices.Concat(r.words[:1], flags, r.words[1:])
	if strings.HasPrefix(r.text, "-") {
		words = append(words, "--")
	}
	if r.text != "" {
		words = append(words, shellQuote(r.text))
	}
	return strings.Join(words, " ")
}

// listRemedies returns the commands that resolve a refused write, most probable first, or that link a written entry to a possible
// duplicate.
func (r retryCommand) listRemedies(result capture.Result) []remedy {
	if other, found := result.FindUncertainMatch(); found && !result.DryRun {
		return []remedy{
			{"If it is the same thing", "lore correct " + result.Item.ID + " --same-as " + other.ID},
			{"If it replaces that", "lore correct " + other.ID + " --replaced-by " + result.Item.ID},
		}
	}
	if result.Outcome != capture.Refused || len(result.Matches) == 0 {
		return nil
	}
	bestMatch := result.Matches[0]
	if bestMatch.Scope != result.Item.Scope {
		return []remedy{{"If the project should have it", "lore share " + bestMatch.ID}, {"If it is different", r.formatWithFlags("--new")}}
	}
	var supersedes []string
	for _, m := range result.Matches {
		if m.IsBlocking() && m.Relation == bestMatch.Relation && m.Scope == bestMatch.Scope {
			supersedes = append(supersedes, "--supersedes", m.ID)
		}
	}
	mergeRemedy := remedy{"If it is the same thing", r.formatWithFlags("--merge", bestMatch.ID)}
	supersedeRemedy := remedy{"If it replaces that", r.formatWithFlags(supersedes...)}
	newEntryRemedy := remedy{"If it is different", r.formatWithFlags("--new")}
	switch {
	case !r.canMerge:
		return []remedy{supersedeRemedy, newEntryRemedy}
	case result.Reason == capture.ReasonRepeat:
		return []remedy{mergeRemedy, newEntryRemedy, supersedeRemedy}
	}
	return []remedy{supersedeRemedy, newEntryRemedy, mergeRemedy}
}

// shellQuote quotes text as one POSIX shell word. Control characters become printf escapes, because the printer would replace
// them.
func shellQuote(text string) string {
	const safeCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,"
	if text != "" && strings.Trim(text, safeCharacters) == "" {
		return text
	}
	var quoted strings.Builder
	for _, r := range text {
		switch s := string(r); {
		case r == '\'':
			quoted.WriteString(`'\''`)
		case markdown.ReplaceControls(s) != s:
			quoted.WriteString(`'"$(printf '`)
			for _, b := range []byte(s) {
				fmt.Fprintf(&quoted, `\%03o`, b)
			}
			quoted.WriteString(`')"'`)
		default:
			quoted.WriteString(s)
		}
	}
	return "'" + quoted.String() + "'"
}

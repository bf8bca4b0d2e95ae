package savefile

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
)

// A Check is the latest result of a command. Command is only displayed, and never executed from the file.
type Check struct {
	Command     string `json:"command"`
	ExitCode    int    `json:"exit_code"`
	Time        string `json:"time"`        // YYYY-MM-DD HH:MM
	Commit      string `json:"commit"`      // "" outside git, or before the first commit
	Fingerprint string `json:"fingerprint"` // a hash of the working tree's difference from Commit; "" outside git
}

// FormatOutcome returns "passed" or, for example, "failed (exit 2)".
func (c Check) FormatOutcome() string {
	if c.ExitCode == 0 {
		return "passed"
	}
	return fmt.Sprintf("failed (exit %d)", c.ExitCode)
}

// FormatCommand returns the command as a Markdown code span.
func (c Check) FormatCommand() string {
	fence, pad := "`", ""
	for strings.Contains(c.Command, fence) {
		fence, pad = fence+"`", " "
	}
	return fence + pad + c.Command + pad + fence
}

func (c Check) formatLine() string {
	line := fmt.Sprintf("- %s %s on %s", c.FormatCommand(), c.FormatOutcome(), c.Time)
	if c.Commit != "" {
		line += " at " + c.Commit
	}
	if c.Fingerprint != "" {
		line += " <!-- tree: " + c.Fingerprint + " -->"
	}
	return line
}

var checkLinePattern = lazy.Regexp("^[-*] `+ ?(.*?) ?`+ " +
	`(?:passed|failed \(exit (-?\d+)\)) on (\d{4}-\d\d-\d\d \d\d:\d\d)(?: at ([0-9a-f]{4,64}))?(?: <!-- tree: ([0-9a-z ]+) -->)?\s*$`)

func parseCheck(line string) (Check, bool) {
	if !strings.Contains(line, "` ") {
		return Check{}, false
	}
	m := checkLinePattern().FindStringSubmatch(line)
	if m == nil {
		return Check{}, false
	}
	code, _ := strconv.Atoi(m[2]) // an empty match is exit code 0
	return Check{Command: m[1], ExitCode: code, Time: m[3], Commit: m[4], Fingerprint: m[5]}, true
}

// BeginCheck captures the state of the working tree before the caller runs command.
// The function that it returns records the result in the save file called name. No lock is held in between.
func BeginCheck(ctx context.Context, base *kb.Base, name string, command []string) func(exitCode int) *kb.Write[State] {
	name, commit := ResolveName(ctx, base.Git, name), base.Git.GetShortHead(ctx)
	before, treeErr := readTreeDiff(ctx, base, commit)
	return func(exitCode int) *kb.Write[State] {
		return kb.NewWrite(base, kb.NeedsBase, func(ctx context.Context, tx *kb.Tx) (State, error) {
			check := Check{Command: formatCommandLine(base, command), ExitCode: exitCode, Time: tx.Now().Format("2006-01-02 15:04"), Commit: commit}
			if after, err := readTreeDiff(ctx, base, commit); err == nil && treeErr == nil {
				check.Fingerprint = before.addCommandOutput(after).computeFingerprint()
			}
			return stageCheck(tx, name, check)
		})
	}
}

// stageCheck adds check to the save file called name, replacing the previous result of the same command.
func stageCheck(tx *kb.Tx, name string, check Check) (State, error) {
	tx.SetSummary("state run " + check.Command)
	return StageChange(tx, name, func(f *markdown.File) error {
		for _, v := range listFieldValues(f, Checks) {
			if old, ok := parseCheck(f.Lines[v.start]); ok && old.Command == check.Command {
				f.SetLine(v.start, check.formatLine())
				return nil
			}
		}
		appendBlocks(f, Checks, [][]string{{check.formatLine()}})
		return nil
	})
}

// maxCommandRunes is the maximum length of a recorded command line, in runes.
const maxCommandRunes = 400

// formatCommandLine returns command with shell quoting and with secrets redacted.
func formatCommandLine(base *kb.Base, command []string) string {
	words := slices.Clone(command)
	for i, word := range words {
		word = markdown.CollapseWhitespace(base.RedactSecrets(word))
		if word == "" || strings.ContainsAny(word, " '\"\\$`&|;<>(){}*?#!~") {
			word = plaintext.ShellQuote(word)
		}
		words[i] = word
	}
	line := base.RedactSecrets(strings.Join(words, " ")) // a flag can identify the next argument as a secret
	if runes := []rune(line); len(runes) > maxCommandRunes {
		line = base.RedactSecrets(string(runes[:maxCommandRunes])) + "…"
	}
	return line
}

package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
)

// sanitizedCommands are the commands whose output consists of stored text. The briefing is sanitized when it is assembled.
var sanitizedCommands = []string{"list", "search", "show", "state", "why"}

// sanitizeOutput buffers the text output of cmd if an assistant runs it, and returns the function that prints it sanitized.
// JSON output is unchanged, since programs rely on its text matching the files.
func (a *app) sanitizeOutput(cmd *cobra.Command, base *kb.Base) (flush func()) {
	if a.isJSON || a.author() == "" || !slices.Contains(sanitizedCommands, cmd.Name()) {
		return func() {}
	}
	var buffer strings.Builder
	stdout := a.stdout
	a.stdout = newPrinter(&buffer)
	return func() {
		a.stdout = stdout
		stdout.write(base.SanitizeForModel(buffer.String()))
	}
}

// sanitizeSnippets replaces the snippets that sanitizeOutput could not clean, because they were cut from a longer text.
func (a *app) sanitizeSnippets(base *kb.Base, hits []catalog.Hit) {
	if a.author() == "" {
		return
	}
	for i, hit := range hits {
		if snippet := base.SanitizeSnippet(hit.Snippet, hit.Text); snippet != hit.Snippet {
			hits[i].Snippet, hits[i].SnippetMarks = snippet, nil
		}
	}
}

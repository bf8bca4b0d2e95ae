package kb

import (
	"path"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lore/lore/kb/internal/secret"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
)

// A FileChange is the effect of a write on one file.
type FileChange struct {
	Path   string `json:"path"`
	Action string `json:"action"` // created, changed or removed

	edit store.Edit
	base *Base
}

// FormatDiff returns the change as a unified diff, with secrets redacted.
func (c FileChange) FormatDiff() string {
	rawBefore, rawAfter := markdown.DecodeText(c.edit.Before), markdown.DecodeText(c.edit.After)
	before, after := c.base.RedactSecrets(rawBefore), c.base.RedactSecrets(rawAfter)
	if strings.Count(rawAfter, secret.Placeholder) > strings.Count(rawBefore, secret.Placeholder) {
		before = maskRedactedLines(rawBefore, after)
	}
	return udiff.Unified(path.Join("a", c.Path), path.Join("b", c.Path), before, after)
}

// maskRedactedLines masks the lines of before that are not in after, since they may contain a secret that the scanner misses.
func maskRedactedLines(before, after string) string {
	keptLines := map[string]bool{}
	for line := range strings.Lines(after) {
		keptLines[line] = true
	}
	var masked strings.Builder
	for line := range strings.Lines(before) {
		if !keptLines[line] {
			line = "(not shown)\n"
		}
		masked.WriteString(line)
	}
	return masked.String()
}

package check

import (
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/secret"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// An Excerpt is the text around a problem, with secrets redacted.
type Excerpt struct {
	FirstLine int // the line number of Lines[0]
	Lines     []string
	Redacted  bool   // the file contains a secret
	ItemID    string // the id of the item that contains the problem, or ""
}

const contextLinesBefore, contextLinesAfter = 2, 40

// ReadExcerpt returns the lines around problem. The result is empty if its file is not Markdown or cannot be read.
func ReadExcerpt(base *kb.Base, problem record.Problem) Excerpt {
	data, err := base.Dir.ReadFile(problem.Path)
	if err != nil || !decision.IsDocument(problem.Path) {
		return Excerpt{}
	}
	parsed := parsePage(problem.Path, catalog.ClassifyFile(problem.Path, base.Records()), markdown.Parse(data))
	text := parsed.Text()
	secrets := base.FindSecrets(text)
	redacted := newRedactor(extractSecretValues(text, secrets)).Replace(secret.Redact(text, secrets))
	lines := strings.Split(strings.TrimSuffix(redacted, "\n"), "\n")
	from := min(max(problem.Line-1-contextLinesBefore, 0), len(lines))
	excerpt := Excerpt{FirstLine: from + 1, Redacted: len(secrets) > 0, Lines: lines[from:min(problem.Line+contextLinesAfter, len(lines))]}
	// A duplicate id would open the wrong item, and a conflict marker can only be resolved in the file.
	if item := parsed.findItemAtLine(problem.Line); item != nil && problem.Rule != duplicateID.name && problem.Rule != conflictMarker.name {
		excerpt.ItemID = item.ID
	}
	return excerpt
}

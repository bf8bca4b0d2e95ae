package kb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/secret"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A SecretError rejects a write that contains a secret. It names the rule and the location, never the value.
type SecretError struct {
	Rule     string `json:"rule"`
	Location string `json:"place"`
	Hash     string `json:"hash"` // identifies the value in the allow list of lore.toml
}

func (e *SecretError) Error() string {
	return fmt.Sprintf(`not written: %s holds a secret (%s); leave the value out, `+
		`or if it is harmless add %q to "allow" under [secrets] in %s`,
		e.Location, e.Rule, e.Hash, record.ConfigFile)
}

// A LabeledText is one user-supplied Value, with the label by which an error message refers to it.
type LabeledText struct{ Label, Value string }

func listFieldTexts(f record.Fields) []LabeledText {
	return []LabeledText{
		{"the background", f.Background}, {"the conclusion", f.Conclusion}, {"the evidence", f.Evidence},
		{"the next steps", f.NextSteps}, {"the impact", f.Impact}, {"the end condition", f.Until},
		{"the guard", f.Guard}, {"the origin", f.Origin}, {"the text", f.Prose},
	}
}

// FindSecrets returns the secrets in text that lore.toml does not allow.
func (b *Base) FindSecrets(text string) []secret.Finding {
	return secret.Scan(text, b.Config().Secrets.Allow)
}

// RedactSecrets returns text with each secret that lore.toml does not allow replaced by a placeholder.
func (b *Base) RedactSecrets(text string) string { return secret.Redact(text, b.FindSecrets(text)) }

// ValidateText validates the texts of one new item. It returns an error if their total size exceeds the limit, or a *SecretError. It scans
// texts before escaping, which could hide a secret from scanEdits.
func (b *Base) ValidateText(texts ...LabeledText) error {
	size := 0
	for _, text := range texts {
		size += len(text.Value)
	}
	if size > record.MaxEntryBytes {
		return fmt.Errorf("not written: the text is over the limit of %d KiB for one entry; "+
			"keep the conclusion here, and cite a file for the rest", record.MaxEntryBytes>>10)
	}
	for _, text := range texts {
		if text.Value == "" {
			continue
		}
		if findings := b.FindSecrets(text.Value); len(findings) > 0 {
			return &SecretError{Rule: findings[0].Rule, Location: text.Label, Hash: findings[0].Hash}
		}
	}
	return nil
}

// SkipSecretScan exempts the file name from the secret scan, because the write adds only text that the project already contains, as in an
// index rebuild or an undo.
func (tx *Tx) SkipSecretScan(name string) { tx.copied[name] = true }

// scanEdits returns a *SecretError if an added line contains a secret, whether or not the operation validated its input.
func (tx *Tx) scanEdits() error {
	for _, edit := range tx.change.Edits {
		if tx.copied[edit.Path] {
			continue
		}
		if err := tx.scanEdit(edit); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) scanEdit(edit store.Edit) error {
	before := markdown.Parse(edit.Before)
	added, lineNumbers := findAddedLines(before.Lines, markdown.Parse(edit.After).Lines)
	findings := tx.FindSecrets(strings.Join(added, "\n"))
	if len(findings) == 0 {
		return nil
	}
	// A secret that the file already contained does not block an edit of its line.
	existingFindings := tx.FindSecrets(before.Text())
	for _, finding := range findings {
		if !slices.ContainsFunc(existingFindings, func(old secret.Finding) bool { return old.Hash == finding.Hash }) {
			return &SecretError{Rule: finding.Rule, Location: fmt.Sprintf("%s:%d", edit.Path, lineNumbers[finding.Line-1]), Hash: finding.Hash}
		}
	}
	return nil
}

// findAddedLines returns the lines of after that are not in before, and their 1-based line numbers.
func findAddedLines(before, after []string) (lines []string, lineNumbers []int) {
	start := 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	isExisting := map[string]bool{}
	for _, line := range before[start:] {
		isExisting[line] = true
	}
	for i := start; i < len(after); i++ {
		if !isExisting[after[i]] {
			lines, lineNumbers = append(lines, after[i]), append(lineNumbers, i+1)
		}
	}
	return lines, lineNumbers
}

package browse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/record"
)

// Limits on the displayed part of a diff.
const (
	maxDiffFiles     = 100
	maxFileDiffLines = 300
	maxDiffLines     = 3000
	maxDiffLineBytes = 300
)

const submoduleMode = 0o160000

// A Diff is the change that a commit made, limited in size and with secrets redacted.
type Diff struct {
	Files       []FileDiff
	IsTruncated bool // more files were changed
}

// A FileDiff is the change to one file.
type FileDiff struct {
	Path                     string
	Status                   string // such as "deleted, binary or over 1 MiB"; "" for an edited text file
	AddedCount, DeletedCount int
	Hunks                    []Hunk
	LineCount, OmittedCount  int // the lines in Hunks, and those beyond the limits
}

// A Hunk is a range of changed lines with their context.
type Hunk struct {
	Header string   // its first line number and enclosing definition
	Lines  []string // each starts with "+", "-" or " "
}

// LoadDiff returns the diff of the commit with the full hash against its first parent.
func LoadDiff(ctx context.Context, base *kb.Base, hash string) (Diff, error) {
	patch, err := base.Git.DiffCommit(ctx, hash)
	diff := Diff{IsTruncated: patch.IsTruncated || len(patch.Files) > maxDiffFiles}
	// The base's own files come last, because they rarely are what the commit message explains.
	isInBase := func(file *gitdiff.File) bool {
		return record.IsWithin(cmp.Or(file.NewName, file.OldName), record.BaseDir)
	}
	baseFiles := slices.DeleteFunc(slices.Clone(patch.Files), func(file *gitdiff.File) bool { return !isInBase(file) })
	patch.Files = append(slices.DeleteFunc(patch.Files, isInBase), baseFiles...)
	remainingLines := maxDiffLines
	for _, file := range patch.Files[:min(len(patch.Files), maxDiffFiles)] {
		converted := convertFileDiff(base, file, min(remainingLines, maxFileDiffLines))
		diff.Files, remainingLines = append(diff.Files, converted), remainingLines-converted.LineCount
	}
	return diff, err
}

// convertFileDiff returns the FileDiff for file, with at most lineLimit lines.
func convertFileDiff(base *kb.Base, file *gitdiff.File, lineLimit int) FileDiff {
	diff := FileDiff{Path: cmp.Or(file.NewName, file.OldName), Status: describeFileChange(file)}
	for _, fragment := range file.TextFragments {
		diff.AddedCount += int(fragment.LinesAdded)
		diff.DeletedCount += int(fragment.LinesDeleted)
		count := min(len(fragment.Lines), lineLimit-diff.LineCount)
		diff.LineCount += count
		diff.OmittedCount += len(fragment.Lines) - count
		if count == 0 {
			continue
		}
		texts := make([]string, len(fragment.Lines))
		for i, line := range fragment.Lines {
			texts[i] = strings.TrimRight(line.Line, "\r\n")
		}
		lines := base.RedactLineRange(texts, 0, count)
		for i, text := range lines {
			lines[i] = fragment.Lines[i].Op.String() + truncateLine(text, maxDiffLineBytes)
		}
		header := fmt.Sprintf("line %d  %s", max(fragment.NewPosition, 1), base.RedactSecrets(fragment.Comment))
		diff.Hunks = append(diff.Hunks, Hunk{header, lines})
	}
	return diff
}

func describeFileChange(file *gitdiff.File) string {
	var parts []string
	switch {
	case file.IsNew:
		parts = append(parts, "new")
	case file.IsDelete:
		parts = append(parts, "deleted")
	case file.IsRename:
		parts = append(parts, "renamed from "+file.OldName)
	case file.NewMode != 0 && file.NewMode != file.OldMode:
		parts = append(parts, "mode changed")
	}
	switch {
	case file.IsBinary:
		parts = append(parts, "binary or over 1 MiB")
	case file.OldMode == submoduleMode || file.NewMode == submoduleMode:
		parts = append(parts, "submodule")
	}
	return strings.Join(parts, ", ")
}

// truncateLine shortens line to maxBytes and an ellipsis, if it is longer.
func truncateLine(line string, maxBytes int) string {
	if len(line) <= maxBytes {
		return line
	}
	return strings.ToValidUTF8(line[:maxBytes], "") + "…"
}

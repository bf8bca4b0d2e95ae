package capture

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/source/commits"
)

const (
	// maxCommitFiles is the number of changed files above which a note cites none of them.
	maxCommitFiles = 5
	// commitBackgroundBytes limits the quoted commit body. The note cites the commit for the remainder.
	commitBackgroundBytes = 1500
)

// DraftNoteFromCommit returns a draft note that quotes the commit id and cites it as evidence.
func DraftNoteFromCommit(ctx context.Context, base *kb.Base, id string) (Note, error) {
	commit, err := browse.Show(ctx, base, id)
	if err != nil {
		return Note{}, err
	}
	if commit.Hash == "" {
		return Note{}, fmt.Errorf("%s is not a commit: it is already an item of the base", commit.ID)
	}
	subject := commits.ExtractSubject(commit)
	note := Note{
		Topic: language.Capitalise(subject), Conclusion: language.FormatSentence(subject),
		Background: language.TruncateAtBoundary(commits.UnwrapBody(commit), commitBackgroundBytes),
		Evidence:   fmt.Sprintf("Commit %s by %s, %s", commit.ID, commit.Author, commit.Date),
	}
	if len(commit.SupersededBy) > 0 {
		note.Evidence += ", reverted by " + strings.Join(commit.SupersededBy, ", ")
	}
	note.Evidence += "."
	if files := slices.DeleteFunc(commit.Files, func(file string) bool { return !base.Dir.Exists(file) }); len(files) <= maxCommitFiles {
		note.Files = files
	}
	return note, nil
}

package code

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
)

// maxCitingItems bounds the items that are loaded for one file. The newest are kept.
const maxCitingItems = 200

// A Change is a commit that last changed some lines.
type Change struct {
	record.Item
	When           time.Time
	HasExplanation bool // the message gives a reason, and the commit is not a cleanup
}

// A Line is what is known about one line without tracing it.
type Line struct {
	Change        *Change // nil if the line is uncommitted or its commit is unknown; lines of one commit share it
	IsUncommitted bool
	Items         []*record.Item // the active entries and records that cite the line or its commit
}

// A History holds the last change of every line of a file. The zero value knows nothing about any line.
type History struct {
	lines       []Line
	findComment func(lineNumber int) string
	warning     string
}

// GetLine returns the 1-based line lineNumber.
func (h History) GetLine(lineNumber int) Line {
	if lineNumber < 1 || lineNumber > len(h.lines) {
		return Line{}
	}
	return h.lines[lineNumber-1]
}

// LoadHistory blames file, and attaches the items that cite its lines. A failure of git leaves the History partial.
func LoadHistory(ctx context.Context, base *kb.Base, file File) (History, error) {
	h := History{lines: make([]Line, len(file.Lines)), findComment: why.NewCommentFinder(file.Path, file.Lines)}
	if err := h.attachChanges(ctx, base, file.Path); err != nil {
		h.warning = "Some ages are missing: " + err.Error() + "."
	}
	return h, h.attachItems(ctx, base, file.Path)
}

func (h *History) attachChanges(ctx context.Context, base *kb.Base, name string) error {
	reader := base.CommitReader()
	reader.Repo, name = base.Git.FindOwner(ctx, why.ResolveSymlinks(base, name))
	tip, err := reader.Repo.Tip(ctx)
	if tip.Head == "" || !reader.Repo.IsTracked(ctx, name) {
		h.warning = "Git does not track this file."
		return err
	}
	origins, blameErr := reader.Repo.BlameFile(ctx, name)
	changeByHash := map[string]*Change{}
	for _, origin := range origins {
		if origin.Commit != "" && !tip.IsShallowBoundary(origin.Commit) { // a boundary appears to add every older line
			changeByHash[origin.Commit] = nil
		}
	}
	if len(changeByHash) > 0 {
		log, err := reader.Repo.Log(ctx, git.LogQuery{Hashes: slices.Collect(maps.Keys(changeByHash))})
		if err != nil {
			return err
		}
		for _, commit := range log {
			item := reader.Item(commit)
			hasExplanation := commits.HasExplanation(item) && !commits.IsCleanup(item) && !commits.IsNoise(commit)
			changeByHash[commit.Hash] = &Change{item, commit.When, hasExplanation}
		}
	}
	for i := range h.lines {
		origin, found := origins[i+1]
		h.lines[i] = Line{Change: changeByHash[origin.Commit], IsUncommitted: found && origin.Commit == ""}
	}
	return blameErr
}

func (h *History) attachItems(ctx context.Context, base *kb.Base, name string) error {
	citationsByPath, err := ListCitations(ctx, base)
	citations := citationsByPath[name]
	if len(citations) == 0 {
		return err
	}
	snapshot, err := base.Snapshot(ctx)
	if err != nil {
		return err
	}
	refs, err := snapshot.Catalog.ListNewest(ctx, catalog.Selection{Files: citations, ActiveOnly: true}, maxCitingItems)
	if err != nil {
		return err
	}
	items, err := snapshot.Catalog.LoadItems(ctx, refs)
	for _, item := range slices.DeleteFunc(items, func(item record.Item) bool { return !item.IsActive() }) {
		isCited := why.NewLineMatcher(item, citations)
		for i, line := range h.lines {
			hash := ""
			if line.Change != nil {
				hash = line.Change.Hash
			}
			if isCited(i+1, hash) {
				h.lines[i].Items = append(h.lines[i].Items, &item)
			}
		}
	}
	return err
}

// FormatAge formats the time from when to now in at most four characters: "5h", "12d", "11mo" or "3y".
func FormatAge(when, now time.Time) string {
	const hoursPerDay, daysPerMonth, daysPerYear = 24, 30, 365
	hours := max(int(now.Sub(when).Hours()), 0)
	switch days := hours / hoursPerDay; {
	case days == 0:
		return fmt.Sprintf("%dh", hours)
	case days < 2*daysPerMonth:
		return fmt.Sprintf("%dd", days)
	case days < 2*daysPerYear:
		return fmt.Sprintf("%dmo", days/daysPerMonth)
	default:
		return fmt.Sprintf("%dy", days/daysPerYear)
	}
}

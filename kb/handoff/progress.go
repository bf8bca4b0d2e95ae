package handoff

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

const (
	// The maximum numbers of recent commits and entries that a review examines.
	maxReviewedCommits, maxReviewedEntries = 50, 200
	// minuteLayout is the time format of entries and checks.
	minuteLayout = "2006-01-02 15:04"
)

// progress is what has been committed and logged since the save file was written, newest first.
type progress struct {
	commits     []record.Item
	entries     []record.Item
	changesBase map[string]bool // the commits that also change the base, by hash
}

// A savePoint is a timestamp with an optional commit hash, which disambiguates commits within one second.
type savePoint struct {
	time.Time
	commit string
}

// loadProgress returns the commits and entries since the save point. It ignores git and index errors, which only cost warnings.
func (d *draft) loadProgress(ctx context.Context) progress {
	since := d.findSavePoint(ctx)
	if since.IsZero() {
		return progress{}
	}
	p := progress{changesBase: map[string]bool{}}
	for _, c := range d.listLatestCommits(ctx, ".", maxReviewedCommits) {
		if c.Hash == since.commit || c.When.Before(since.Time) {
			break
		}
		if !commits.IsNoise(c) {
			p.commits = append(p.commits, d.base.CommitReader().Item(c))
		}
	}
	if len(p.commits) > 0 {
		for _, c := range d.listLatestCommits(ctx, record.BaseDir, maxReviewedCommits) {
			p.changesBase[c.Hash] = true
		}
	}
	selection := catalog.SelectLayers(record.Log, record.Decision)
	selection.Since = since.In(d.base.Config().Zone).Format(time.DateOnly)
	refs, _ := d.catalog.ListNewest(ctx, selection, maxReviewedEntries)
	p.entries, _ = d.catalog.LoadItems(ctx, refs)
	return p
}

func (d *draft) listLatestCommits(ctx context.Context, path string, limit int) []git.Commit {
	log, _ := d.base.Git.Log(ctx, git.LogQuery{Path: path, NoMerges: true, Limit: limit})
	return log
}

// findSavePoint returns the last content update of the save file or, without a save file, the time of the latest entry.
func (d *draft) findSavePoint(ctx context.Context) savePoint {
	info, err := d.base.Dir.Stat(savefile.GetPath(d.state.Name))
	if err != nil {
		return d.findLastLogTime(ctx)
	}
	// The mtime is unreliable: both a checkout and "state run" change it without updating the description of the work.
	committed := d.listLatestCommits(ctx, d.state.Path, 1)
	edited := len(committed) == 0 || slices.Contains(d.gitSummary.Changed, d.state.Path)
	minute := info.ModTime().In(d.base.Config().Zone).Format(minuteLayout)
	switch {
	case edited && !slices.ContainsFunc(d.state.Checks, func(c savefile.Check) bool { return c.Time == minute }):
		return savePoint{Time: info.ModTime().Truncate(time.Second)} // git timestamps have second resolution
	case len(committed) > 0:
		return savePoint{committed[0].When, committed[0].Hash}
	}
	return cmp.Or(d.findLastLogTime(ctx), savePoint{Time: info.ModTime()})
}

func (d *draft) findLastLogTime(ctx context.Context) savePoint {
	latest, _ := d.catalog.ListNewest(ctx, catalog.SelectLayers(record.Log), 1)
	if len(latest) == 0 {
		return savePoint{}
	}
	loggedAt, _ := time.ParseInLocation(minuteLayout, latest[0].Date+" "+cmp.Or(latest[0].Time, "00:00"), d.base.Config().Zone)
	return savePoint{Time: loggedAt}
}

// listUncoveredCommits returns the commits that do not change the base, and that no entry cites or describes.
func (p progress) listUncoveredCommits() []record.Item {
	texts, terms := make([]string, len(p.entries)), make([]language.TermSet, len(p.entries))
	for i, entry := range p.entries {
		texts[i] = entry.Title + "\n" + match.JoinFields(entry.Fields) + "\n" + entry.Fields.Origin
		terms[i] = language.ExtractTerms(texts[i])
	}
	return slices.DeleteFunc(slices.Clone(p.commits), func(c record.Item) bool {
		subject := language.ExtractTerms(c.Title)
		minSharedCount := max(2, (2*len(subject)+1)/3) // about two thirds
		return p.changesBase[c.Hash] ||
			slices.ContainsFunc(texts, func(text string) bool { return commits.IsCitedIn(text, c.Hash) }) ||
			slices.ContainsFunc(terms, func(textTerms language.TermSet) bool { return textTerms.CountShared(subject) >= minSharedCount })
	})
}

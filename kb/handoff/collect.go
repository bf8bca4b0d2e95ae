package handoff

import (
	"context"
	"sync"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/tokens"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

// collectCandidates returns a draft with all candidates. It queries git and loads the tokenizer while the catalog refreshes.
func collectCandidates(ctx context.Context, base *kb.Base, o Options) (*draft, error) {
	d := &draft{
		base: base, options: o, unreviewed: base.LoadUnreviewed(),
		tree: ageing.NewTree(base.Dir), problemsByFile: map[string][]record.Problem{},
		candidateKeys: map[string]bool{}, seenStatements: map[string]bool{}, tokenCounter: tokens.Counter{}, matchRanks: map[string]int{},
	}
	var stateErr error
	var loaders sync.WaitGroup
	go tokens.Load()
	loaders.Go(func() { d.gitSummary = base.Git.Summarize(ctx, maxRecentCommits) })
	loaders.Go(func() {
		d.state, stateErr = savefile.Load(base.Dir, savefile.ResolveName(ctx, base.Git, o.Name))
		d.drifts = savefile.ComputeDrifts(ctx, base, d.state.Checks)
	})
	if o.Task == "" {
		loaders.Go(func() { d.branchChanges = base.Git.ListBranchChanges(ctx) })
	}
	snapshot, err := base.Snapshot(ctx)
	loaders.Wait()
	if err != nil {
		return nil, err
	}
	d.catalog = snapshot.Catalog.ExcludePersonal()
	if stateErr != nil {
		d.addWarning("unreadable", record.StateDir, 0, "the save file is left out", stateErr.Error())
	}
	d.loadChoices()
	if err := d.addStatic(ctx); err != nil {
		return nil, err
	}
	d.addState()
	if err := d.addItems(ctx, o); err != nil {
		return nil, err
	}
	if !o.ProjectOnly {
		if err := d.addPersonalNotes(ctx, snapshot.Catalog); err != nil {
			return nil, err
		}
	}
	d.addRepository(d.gitSummary)
	return d, nil
}

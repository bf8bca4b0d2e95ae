// Package lineage traces lines of a file back through git's history, and ranks the commits that changed them.
package lineage

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/source/commits"
)

// A Lineage is the history of a set of lines.
type Lineage struct {
	Changes     []Change // in descending order of score
	Uncommitted bool     // some lines have changed since the last commit
	Truncated   bool     // some lines are older than the boundary of a shallow clone
}

// A Change is one commit in a Lineage.
type Change struct {
	git.Commit
	Score      float64 // 1 for each line that the commit changed last and explains
	Incidental bool    // the commit changed the lines as part of a move, a cleanup or a bulk edit
}

const (
	// MaxAnswers is the number of top-ranked changes that an answer may quote.
	MaxAnswers = 3

	// maxSteps bounds the number of steps that are expanded. Each expansion runs git blame.
	maxSteps     = 12
	traceTimeout = 10 * time.Second
	// predecessorDecay is the fraction of a line's weight that passes to its previous version.
	// It is high enough that an older commit with an explanation outranks a newer one without.
	predecessorDecay = 0.8
	// A commit that edits more than bulkFileCount files, or bulkHunkCount hunks of one file, is a bulk edit.
	bulkFileCount, bulkHunkCount = 10, 10
	// incidentalWeight scales the score of an incidental change.
	incidentalWeight = 0.2
)

// A step is the lines that one commit changed in one file.
type step struct {
	git.Version
	previous    git.Version
	lineWeights map[int]float64 // by line number
}

type tracer struct {
	commits.Reader
	blamer        *git.Blamer
	ignoredHashes []string
	tip           git.Tip

	lineage      Lineage
	queue        []step
	commitByHash map[string]git.Commit
}

// Trace follows lineNumbers of the file name in reader.Repo back through edits, moves and renames. Unlike git blame, it continues
// past the last change. It omits the commits in blame's ignore list. On failure it returns a partial result with the error.
func Trace(ctx context.Context, reader commits.Reader, name string, lineNumbers []int) (Lineage, error) {
	return TraceVersion(ctx, reader, reader.Repo.GetWorkingVersion(name), lineNumbers)
}

// TraceVersion is Trace for the lines of file, which may be a committed version.
func TraceVersion(ctx context.Context, reader commits.Reader, file git.Version, lineNumbers []int) (Lineage, error) {
	tip, err := reader.Repo.Tip(ctx)
	if tip.Head == "" {
		return Lineage{Uncommitted: err == nil}, err
	}
	t := tracer{Reader: reader, ignoredHashes: reader.Repo.ListBlameIgnoredRevisions(ctx), tip: tip, commitByHash: map[string]git.Commit{}}
	t.blamer = reader.Repo.NewBlamer()
	defer t.blamer.Close()
	lineWeights := map[int]float64{}
	for _, lineNumber := range lineNumbers {
		lineWeights[lineNumber] = 1
	}
	ctx, cancel := context.WithTimeout(ctx, traceTimeout)
	defer cancel()
	err = t.enqueueOrigins(ctx, file, lineWeights)
	for stepCount := 0; len(t.queue) > 0; stepCount++ {
		slices.SortStableFunc(t.queue, func(a, b step) int { return cmp.Compare(t.computePriority(b), t.computePriority(a)) })
		next := t.queue[0]
		t.queue = t.queue[1:]
		if err == nil && stepCount < maxSteps && !t.canPrune(next) {
			err = t.expandStep(ctx, next)
		} else {
			t.addScore(next, t.isCleanup(next))
		}
	}
	slices.SortStableFunc(t.lineage.Changes, func(a, b Change) int { return cmp.Compare(b.Score, a.Score) })
	if err == nil {
		err = t.insertMerge(ctx)
	}
	return t.lineage, err
}

// insertMerge handles a top-ranked commit that has no explanation: it inserts
// after that commit the innermost merge that brought it in and that has one.
func (t *tracer) insertMerge(ctx context.Context) error {
	changes := t.lineage.Changes
	if len(changes) == 0 || changes[0].Incidental || commits.HasExplanation(t.Item(changes[0].Commit)) {
		return nil
	}
	hashes, err := t.Repo.ListMerges(ctx, changes[0].Hash, t.tip.Head)
	if len(hashes) == 0 {
		return err
	}
	merges, err := t.Repo.Log(ctx, git.LogQuery{Hashes: hashes})
	index := slices.IndexFunc(merges, func(merge git.Commit) bool { return !commits.IsNoise(merge) && commits.HasExplanation(t.Item(merge)) })
	if index >= 0 && !slices.ContainsFunc(changes, func(c Change) bool { return c.Hash == merges[index].Hash }) {
		t.lineage.Changes = slices.Insert(changes, 1, Change{Commit: merges[index], Score: changes[0].Score})
	}
	return err
}

// enqueueOrigins blames the lines of file that are keys of lineWeights, and enqueues a step for each commit that it finds.
func (t *tracer) enqueueOrigins(ctx context.Context, file git.Version, lineWeights map[int]float64) error {
	lineNumbers := slices.Sorted(maps.Keys(lineWeights))
	origins, blameErr := t.blamer.BlameLines(ctx, file, lineNumbers)
	var newHashes []string
	for _, lineNumber := range lineNumbers {
		origin, found := origins[lineNumber]
		if !found {
			continue
		}
		if t.tip.IsShallowBoundary(origin.Commit) {
			t.lineage.Truncated = true
			continue
		}
		index := slices.IndexFunc(t.queue, func(s step) bool { return s.Version == origin.Version })
		if index < 0 {
			index, t.queue = len(t.queue), append(t.queue, step{origin.Version, origin.Previous, map[int]float64{}})
			if origin.Commit != "" {
				newHashes = append(newHashes, origin.Commit)
			}
		}
		t.queue[index].lineWeights[origin.Line] += lineWeights[lineNumber]
		t.lineage.Uncommitted = t.lineage.Uncommitted || origin.Commit == ""
	}
	if len(newHashes) == 0 {
		return blameErr
	}
	log, err := t.Repo.Log(ctx, git.LogQuery{Hashes: newHashes})
	for _, commit := range log {
		t.commitByHash[commit.Hash] = commit
	}
	return cmp.Or(blameErr, err)
}

// computePriority orders the queue: steps with many lines, and steps of a cleanup, are expanded first.
func (t *tracer) computePriority(s step) float64 {
	if t.isCleanup(s) {
		return s.sumWeights() / incidentalWeight
	}
	return s.sumWeights()
}

// canPrune reports whether no ancestor of s can rank among the first MaxAnswers changes.
func (t *tracer) canPrune(s step) bool {
	higherCount := 0
	for _, change := range t.lineage.Changes {
		if change.Score >= s.sumWeights() { // a tie goes to the change that was scored first
			higherCount++
		}
	}
	return higherCount >= MaxAnswers
}

func (s step) sumWeights() (sum float64) {
	for _, lineNumber := range slices.Sorted(maps.Keys(s.lineWeights)) { // a fixed order keeps ties deterministic
		sum += s.lineWeights[lineNumber]
	}
	return sum
}

// expandStep scores the commit of s, and enqueues the origins of the predecessors of its lines.
func (t *tracer) expandStep(ctx context.Context, s step) (err error) {
	var hunks []git.Hunk
	if s.previous.Commit != "" {
		hunks, err = t.Repo.DiffVersions(ctx, s.previous, s.Version)
	}
	incidental := t.isCleanup(s)
	predecessorWeights, editedCount := map[int]float64{}, 0
	var addedLines []int
	for _, lineNumber := range slices.Sorted(maps.Keys(s.lineWeights)) {
		if predecessor, found := findPredecessor(hunks, lineNumber, incidental); found {
			predecessorWeights[predecessor] += s.lineWeights[lineNumber]
			editedCount++
		} else {
			addedLines = append(addedLines, lineNumber)
		}
	}
	if err == nil && len(addedLines) > 0 {
		if err = t.followMoves(ctx, s, addedLines); len(s.lineWeights) == 0 {
			return err
		}
	}
	if !incidental && editedCount == len(s.lineWeights) {
		files, _ := t.Repo.ListFilesChangedBy(ctx, t.commitByHash[s.Commit]) // on failure, the hunk count alone decides
		incidental = len(files) > bulkFileCount || len(hunks) > bulkHunkCount
	}
	if t.addScore(s, incidental); len(predecessorWeights) == 0 {
		return err
	}
	if !incidental {
		for lineNumber := range predecessorWeights {
			predecessorWeights[lineNumber] *= predecessorDecay
		}
	}
	return t.enqueueOrigins(ctx, s.previous, predecessorWeights)
}

// followMoves removes from s those of lineNumbers that its commit only moved, scores them as incidental, and enqueues their origins.
func (t *tracer) followMoves(ctx context.Context, s step, lineNumbers []int) error {
	origins, err := t.Repo.FindMoves(ctx, s.Version, lineNumbers)
	var sources []git.Version // in line order, which keeps ties deterministic
	weightsBySource := map[git.Version]map[int]float64{}
	for _, lineNumber := range slices.Sorted(maps.Keys(origins)) {
		origin := origins[lineNumber]
		if weightsBySource[origin.Version] == nil {
			sources, weightsBySource[origin.Version] = append(sources, origin.Version), map[int]float64{}
		}
		weightsBySource[origin.Version][origin.Line] += s.lineWeights[lineNumber]
		delete(s.lineWeights, lineNumber)
	}
	for _, source := range sources {
		t.addScore(step{Version: s.Version, lineWeights: weightsBySource[source]}, true)
		err = cmp.Or(err, t.enqueueOrigins(ctx, source, weightsBySource[source]))
	}
	return err
}

func (t *tracer) isIgnored(s step) bool {
	matchesCommit := func(hash string) bool { return commits.IsHash(hash) && strings.HasPrefix(s.Commit, hash) }
	return s.Commit == "" || slices.ContainsFunc(t.ignoredHashes, matchesCommit)
}

func (t *tracer) isCleanup(s step) bool {
	commit, found := t.commitByHash[s.Commit]
	return t.isIgnored(s) || found && commits.IsCleanup(t.Item(commit))
}

func (t *tracer) addScore(s step, incidental bool) {
	commit, found := t.commitByHash[s.Commit]
	if !found || t.isIgnored(s) {
		return
	}
	score := s.sumWeights() * commits.ComputeWeight(t.Item(commit))
	if incidental = incidental || commits.IsNoise(commit); incidental {
		score *= incidentalWeight
	}
	changes := t.lineage.Changes
	if index := slices.IndexFunc(changes, func(other Change) bool { return other.Hash == commit.Hash }); index >= 0 {
		changes[index].Score += score
		changes[index].Incidental = changes[index].Incidental && incidental
		return
	}
	t.lineage.Changes = append(t.lineage.Changes, Change{commit, score, incidental})
}

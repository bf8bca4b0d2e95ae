package git

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
)

// A Blamer blames many versions of the same files. On its own, each git blame would walk all the commits between two changes of
// a file again. A Blamer walks them once for each path, in the background, and passes git grafts that skip them.
// It is not safe for concurrent use.
type Blamer struct {
	repo       Repo
	walkByPath map[string]*pathWalk
	running    sync.WaitGroup
}

// A pathWalk computes the grafts of one path. Read its results only after completed is done.
type pathWalk struct {
	completed context.Context // never done if the walk fails
	cancel    context.CancelFunc
	grafts    map[string]string
	graftFile string
}

// NewBlamer returns a Blamer, which the caller must close.
func (r Repo) NewBlamer() *Blamer {
	topLevel, _ := r.findTopLevel()
	return &Blamer{repo: topLevel, walkByPath: map[string]*pathWalk{}}
}

// Close stops the background walks and deletes their temporary files.
func (b *Blamer) Close() {
	for _, walk := range b.walkByPath {
		walk.cancel()
	}
	b.running.Wait()
	for _, walk := range b.walkByPath {
		_ = os.Remove(walk.graftFile)
	}
}

// BlameLines returns the origins of lineNumbers in file, which must be in ascending order. It ignores whitespace changes, and
// follows renames, but not moved lines. On failure it returns a partial result with the error.
func (b *Blamer) BlameLines(ctx context.Context, file Version, lineNumbers []int) (map[int]Origin, error) {
	walk := b.startWalk(ctx, file)
	if walk.completed.Err() == nil { // recent lines are blamed sooner than the walk completes, so the two race
		raceContext, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(walk.completed, cancel)()
		origins, err := b.repo.blameLines(raceContext, file, lineNumbers)
		if err == nil || ctx.Err() != nil || walk.completed.Err() == nil {
			return origins, err
		}
	}
	origins, err := b.repo.blameLines(ctx, file, lineNumbers, "-S", walk.graftFile)
	// The grafts skip changes to other files, so they are invalid for a line that came from one.
	isInvalid := func(o Origin) bool { return o.Path != file.Path || walk.grafts[o.Commit] != "" }
	if slices.ContainsFunc(slices.Collect(maps.Values(origins)), isInvalid) {
		return b.repo.blameLines(ctx, file, lineNumbers)
	}
	return origins, err
}

// startWalk returns the walk of file.Path, and starts it from file.Commit on the first call.
func (b *Blamer) startWalk(ctx context.Context, file Version) *pathWalk {
	if walk, found := b.walkByPath[file.Path]; found {
		return walk
	}
	ctx, cancel := context.WithCancel(ctx)
	completed, markCompleted := context.WithCancel(context.Background())
	walk := &pathWalk{completed: completed, cancel: cancel}
	b.walkByPath[file.Path] = walk
	b.running.Go(func() {
		var err error
		if walk.grafts, err = b.repo.computeGrafts(ctx, file); err != nil {
			return
		}
		var lines []string
		for commit, parent := range walk.grafts {
			lines = append(lines, commit+" "+parent)
		}
		if walk.graftFile, err = writeTemporaryFile(lines); err == nil {
			markCompleted()
		}
	})
	return walk
}

// computeGrafts maps commits that do not change file.Path to the nearest ancestor that does. Its keys are the start of the walk and
// the parents of the changes, which therefore keep their real diffs.
func (r Repo) computeGrafts(ctx context.Context, file Version) (map[string]string, error) {
	start := cmp.Or(file.Commit, r.ResolveHead(ctx))
	simplified, err := r.runOffline(ctx, walkTimeout, "", "rev-list", "--parents", "--remove-empty", start, "--", file.Path)
	if err != nil {
		return nil, err
	}
	grafts, previousChanges := map[string]string{}, map[string]string{}
	var input strings.Builder
	for line := range strings.Lines(simplified) {
		hashes := strings.Fields(line)
		if input.Len() == 0 {
			grafts[start] = hashes[0]
		}
		if input.WriteString(hashes[0] + "\n"); len(hashes) == 2 {
			previousChanges[hashes[0]] = hashes[1]
		}
	}
	actual, err := r.runOffline(ctx, walkTimeout, input.String(), "rev-list", "--parents", "--no-walk", "--stdin")
	for line := range strings.Lines(actual) {
		if hashes := strings.Fields(line); len(hashes) == 2 && previousChanges[hashes[0]] != "" {
			grafts[hashes[1]] = previousChanges[hashes[0]]
		}
	}
	maps.DeleteFunc(grafts, func(commit, parent string) bool { return commit == parent })
	return grafts, err
}

// writeTemporaryFile writes lines to a new file, which the caller must delete, and returns its path.
func writeTemporaryFile(lines []string) (string, error) {
	file, err := os.CreateTemp("", "lore-blame-")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(strings.Join(lines, "\n"))
	return file.Name(), cmp.Or(err, file.Close())
}

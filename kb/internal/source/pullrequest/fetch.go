package pullrequest

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
)

const (
	// batchSize is the number of pull requests in one detailQuery.
	batchSize = 20
	// maxBulkRetries is how often FetchAll waits out a secondary rate limit for one query.
	maxBulkRetries = 3
	// maxFailedCount is the number of pull requests that may fail individually before a fetch stops.
	maxFailedCount = 5
)

// A Fetcher copies pull requests from the project's GitHub remote into local files. It serves one fetch.
type Fetcher struct {
	client
	dir           *store.Dir
	repo          git.Repo
	owner, name   string
	redactSecrets func(string) string

	templates    []string
	fetchedCount int
	failures     []error // of single pull requests
}

// NewFetcher returns a Fetcher for the remote of repo. It applies redactSecrets to all text before storing it in dir.
func NewFetcher(ctx context.Context, dir *store.Dir, repo git.Repo, redactSecrets func(string) string) (*Fetcher, error) {
	remote, found := repo.FindRemote(ctx)
	if !found {
		return nil, errors.New(`the project has no GitHub remote to fetch pull requests from; "git remote -v" lists its remotes`)
	}
	f := &Fetcher{client: client{host: remote.Host}, dir: dir, repo: repo, redactSecrets: redactSecrets}
	f.owner, f.name, _ = strings.Cut(remote.Path, "/")
	return f, f.checkPrerequisites(ctx)
}

func (f *Fetcher) queryRepository(ctx context.Context, query, variable string, value any) (repositoryResult, error) {
	var result struct{ Repository *repositoryResult }
	if err := f.runQuery(ctx, query, map[string]any{"owner": f.owner, "name": f.name, variable: value}, &result); err != nil {
		return repositoryResult{}, err
	} else if result.Repository == nil {
		return repositoryResult{}, fmt.Errorf("%w with HTTP status 200: the response has no repository %s/%s", errQueryFailed, f.owner, f.name)
	}
	f.templates = nil
	for _, template := range result.Repository.PullRequestTemplates {
		f.templates = append(f.templates, template.Body)
	}
	return *result.Repository, nil
}

// FetchAll fetches the merged and closed pull requests that are new or have changed, and returns how many it stored, also
// after an error. It stores each as it arrives, so the next call resumes.
func (f *Fetcher) FetchAll(ctx context.Context, progress func(done, total int)) (fetchedCount int, err error) {
	f.maxRetries = maxBulkRetries
	// The checkpoint is an update time before which every pull request is stored.
	checkpointFile := path.Join(localDirectory, record.DeriveID(f.host, f.owner, f.name)+".checkpoint")
	stored, _ := f.dir.ReadLocal(checkpointFile)
	checkpoint, _ := time.Parse(time.RFC3339, string(stored)) // without one, all are listed
	if err := f.dir.WriteLocal(checkpointFile, []byte(checkpoint.Format(time.RFC3339))); err != nil {
		return 0, err
	}
	newest, err := f.fetchUpdatedSince(ctx, checkpoint, progress)
	if err == nil && len(f.failures) > 0 {
		err = fmt.Errorf("%d of the pull requests could not be fetched: %w", len(f.failures), f.failures[0])
	}
	// The file is missing if a redaction has purged the directory during the fetch.
	if stored, _ = f.dir.ReadLocal(checkpointFile); err == nil && stored != nil {
		err = f.dir.WriteLocal(checkpointFile, []byte(newest.Format(time.RFC3339)))
	}
	return f.fetchedCount, err
}

// fetchUpdatedSince returns the update time of the first pull request listed. One that is updated during the fetch moves
// ahead of the cursor, and so has a later time.
func (f *Fetcher) fetchUpdatedSince(ctx context.Context, since time.Time, progress func(done, total int)) (newest time.Time, err error) {
	var cursor *string
	for listedCount := 0; ; {
		result, err := f.queryRepository(ctx, listQuery, "cursor", cursor)
		page := result.PullRequests
		if err != nil || len(page.Nodes) == 0 {
			return newest, err
		}
		if cursor == nil {
			newest = page.Nodes[0].UpdatedAt
		}
		listedCount += len(page.Nodes)
		isLastPage := !page.PageInfo.HasNextPage || page.Nodes[len(page.Nodes)-1].UpdatedAt.Before(since)
		staleNodes := slices.DeleteFunc(page.Nodes, f.isUpToDate)
		pendingCount := len(staleNodes)
		for batch := range slices.Chunk(staleNodes, batchSize) {
			progress(listedCount-pendingCount, page.TotalCount)
			if err := f.fetchBatch(ctx, batch); err != nil {
				return newest, err
			}
			pendingCount -= len(batch)
		}
		if cursor = &page.PageInfo.EndCursor; isLastPage {
			return newest, nil
		}
	}
}

func (f *Fetcher) isUpToDate(listed node) bool {
	stored, err := loadDiscussion(f.dir, formatKey(listed.ID))
	return err == nil && stored.UpdatedAt.Equal(listed.UpdatedAt)
}

// fetchBatch halves a batch whose query fails, since GitHub times out on large results. It skips a single pull request that
// fails, so that the older ones are still fetched.
func (f *Fetcher) fetchBatch(ctx context.Context, batch []node) error {
	err := f.fetchDetails(ctx, batch)
	if !errors.Is(err, errQueryFailed) || len(f.failures) == maxFailedCount {
		return err
	}
	if len(batch) == 1 {
		f.failures = append(f.failures, err)
		return nil
	}
	for half := range slices.Chunk(batch, (len(batch)+1)/2) {
		if err := f.fetchBatch(ctx, slices.DeleteFunc(half, f.isUpToDate)); err != nil {
			return err
		}
	}
	return nil
}

// fetchDetails stores the pull requests in listed, and links them to extraHashes in addition to their own commits.
func (f *Fetcher) fetchDetails(ctx context.Context, listed []node, extraHashes ...string) error {
	var ids []string
	for _, pullRequest := range listed {
		ids = append(ids, pullRequest.ID)
	}
	var result struct{ Nodes []node }
	if len(ids) == 0 {
		return nil
	} else if err := f.runQuery(ctx, detailQuery, map[string]any{"ids": ids}, &result); err != nil {
		return err
	}
	for _, pullRequest := range result.Nodes {
		if err := f.fetchRemainingPages(ctx, &pullRequest); err != nil {
			return err
		}
		discussion := Discussion{
			Number: pullRequest.Number, Title: pullRequest.Title, IsMerged: pullRequest.State == "MERGED",
			UpdatedAt: pullRequest.UpdatedAt, Commits: f.listCommitIDs(ctx, pullRequest, extraHashes), Posts: f.extractPosts(pullRequest),
		}
		if err := discussion.Save(f.dir, pullRequest.ID, f.redactSecrets); err != nil {
			return err
		}
		f.fetchedCount++
	}
	return nil
}

// listCommitIDs returns the ids of extraHashes, and of the commits of pullRequest both before and after its merge.
func (f *Fetcher) listCommitIDs(ctx context.Context, pullRequest node, extraHashes []string) (ids []string) {
	hashes, originals := append(slices.Clone(extraHashes), pullRequest.MergeCommit.OID), pullRequest.Commits.Nodes
	for _, original := range originals {
		hashes = append(hashes, original.Commit.OID)
	}
	// A rebase merge rewrites the commits, and GitHub names only the last. The others precede it and keep their author dates.
	if last := pullRequest.MergeCommit.OID; len(originals) > 1 && commits.IsHash(last) {
		log, _ := f.repo.Log(ctx, git.LogQuery{Ancestors: last, Limit: len(originals)}) // the clone may lack them
		for _, c := range log {
			if !slices.ContainsFunc(originals, func(original node) bool { return original.Commit.AuthoredDate.Equal(c.When) }) {
				break
			}
			hashes = append(hashes, c.Hash)
		}
	}
	for _, hash := range hashes {
		if hash != "" && !slices.Contains(ids, commits.ID(hash)) {
			ids = append(ids, commits.ID(hash))
		}
	}
	return ids
}

// FetchForCommit fetches the merged or closed pull requests of the commit with this full hash.
func (f *Fetcher) FetchForCommit(ctx context.Context, hash string) error {
	result, err := f.queryRepository(ctx, commitQuery, "hash", hash)
	if err != nil {
		return err
	}
	associated := slices.DeleteFunc(result.Object.AssociatedPullRequests.Nodes, func(n node) bool { return n.State == "OPEN" })
	if len(associated) == 0 {
		return fmt.Errorf("%s/%s has no merged or closed pull request for commit %.7s", f.owner, f.name, hash)
	}
	return f.fetchDetails(ctx, associated, hash)
}

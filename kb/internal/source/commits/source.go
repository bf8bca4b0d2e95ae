package commits

import (
	"context"
	"fmt"
	"hash/crc32"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/githistory"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/source"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// Definition describes the source of commits: the history of HEAD.
var Definition = source.Definition{
	Layer: "commit", Traits: record.Traits{ReadOnly: true, PlainText: true, HasTrailers: true, Label: "commit"}, Version: "3",
	EraseRemoved: true, // a message is often amended to remove something
	New:          func(environment source.Environment) source.Source { return &history{Environment: environment} },
}

const (
	listFile = "cache/commits.list"
	// pageSize is small enough to reload a page after each new commit, and large enough to outweigh starting git.
	pageSize = 256
	// typicalMessageBytes estimates a message's size, by which the index balances its workers.
	typicalMessageBytes = 400
)

// A history is a source whose units are pages of the commit list, so that only pages that changed are loaded.
type history struct {
	source.Environment
	list atomic.Pointer[List] // as of the last ListUnits
}

func (h *history) ListUnits(ctx context.Context) ([]search.File, error) {
	var replacements string
	var notes map[string]string
	var listing sync.WaitGroup
	listing.Go(func() { replacements, notes = h.Git.ListOverlays(ctx) })
	tip, err := h.Git.Tip(ctx)
	listing.Wait()
	var list List
	if tip.Head != "" {
		list, err = h.updateList(ctx, tip, replacements)
	}
	if h.list.Store(&list); err != nil {
		return nil, fmt.Errorf(`commits are missing, since git cannot read them: %w. "git fsck" checks the repository`, err)
	}
	var units []search.File
	for index := 0; index*pageSize < list.Len(); index++ {
		page := list.getPage(index)
		version := fmt.Sprint(crc32.ChecksumIEEE([]byte(page+replacements+listNotes(page, notes))), h.GetZone())
		units = append(units, search.File{
			Path: fmt.Sprintf("%07d", index), Size: int64(len(page) / list.getLineWidth() * typicalMessageBytes), Version: version,
		})
	}
	if tip.Shallow != "" {
		count := plaintext.FormatCount(list.Len(), "commit", "commits")
		return units, fmt.Errorf(`this clone is shallow: it has only %s. "git fetch --unshallow" gets the rest`, count)
	}
	return units, nil
}

func (h *history) updateList(ctx context.Context, tip git.Tip, replacements string) (List, error) {
	var list List
	if last := h.list.Load(); last != nil {
		list = *last
	} else {
		stored, _ := h.Dir.ReadLocal(listFile) // without it, the whole history is walked
		list = DecodeList(stored)
	}
	if list.Tip == tip && list.replacements == replacements {
		return list, nil
	}
	list, err := list.Update(ctx, h.Git, tip, replacements)
	if err != nil {
		return List{}, err
	}
	_ = h.Dir.WriteLocal(listFile, list.Encode()) // it only saves time
	return list, nil
}

const (
	// maxHookSyncCommits is the maximum number of commits that a hook indexes.
	maxHookSyncCommits = 1000
	// checkedStateFile holds the last state of the repository for which NeedsHookSync returned false.
	checkedStateFile = "cache/commits.checked"
)

// NeedsHookSync reports whether a commit with a trailer, or a revert, has entered or left the history since the last sync. It returns
// false if more than maxHookSyncCommits commits have, and true if more than a page have, so that those are not read again.
func NeedsHookSync(ctx context.Context, dir *store.Dir, repo git.Repo) bool {
	stored, _ := dir.ReadLocal(listFile) // without it, every commit is new
	revisions := "HEAD"
	if head := DecodeList(stored).Head; head != "" {
		revisions = head + "...HEAD"
	}
	state := revisions + githistory.StateKey(repo)
	if checkedState, _ := dir.ReadLocal(checkedStateFile); string(checkedState) == state {
		return false
	}
	output, _ := repo.Run(ctx, "rev-list", "--count", "-n", strconv.Itoa(maxHookSyncCommits+1), revisions, "--")
	count, _ := strconv.Atoi(strings.TrimSpace(string(output))) // 0 after a failure, which the next full sync reports
	needsSync := count > pageSize && count <= maxHookSyncCommits
	if count > 0 && count <= pageSize {
		log, err := repo.Log(ctx, git.LogQuery{Ancestors: revisions})
		needsSync = err != nil || slices.ContainsFunc(log, func(c git.Commit) bool {
			m := parseMessage(c)
			return len(record.ParseTrailers(m.body))+len(parseReverts(m)) > 0
		})
	}
	if !needsSync && ctx.Err() == nil {
		_ = dir.WriteLocal(checkedStateFile, []byte(state)) // it only saves time
	}
	return needsSync
}

func (l List) getPage(index int) string {
	size := pageSize * l.getLineWidth()
	return l.lines[min(index*size, len(l.lines)):min((index+1)*size, len(l.lines))]
}

// listNotes returns the hashes of the notes on the commits in page.
func listNotes(page string, notes map[string]string) (hashes string) {
	if len(notes) > 0 {
		for commit := range strings.FieldsSeq(page) {
			hashes += notes[commit]
		}
	}
	return hashes
}

func (h *history) LoadItems(ctx context.Context, key string) (items []record.Item, err error) {
	index, err := strconv.Atoi(key)
	hashes := strings.Fields(h.list.Load().getPage(index))
	if err != nil || len(hashes) == 0 {
		return nil, fs.ErrNotExist
	}
	log, err := h.Git.Log(ctx, git.LogQuery{Hashes: hashes})
	if err != nil {
		return nil, fmt.Errorf(`%w. "git fsck" checks the repository`, err)
	}
	for _, c := range log {
		if m := parseMessage(c); !m.isNoise {
			items = append(items, h.newLinkedItem(ctx, c, m))
		}
	}
	return items, nil
}

func (h *history) newLinkedItem(ctx context.Context, c git.Commit, m message) record.Item {
	item := newItem(c, m, h.GetZone())
	for _, r := range parseReverts(m) {
		for _, hash := range h.resolveRevert(ctx, c, r) {
			item.Supersedes = append(item.Supersedes, ID(hash))
		}
	}
	return item
}

// FindItem returns the commit whose hash starts with name, with the files that it changed.
func (h *history) FindItem(ctx context.Context, name string) (item record.Item, found bool, err error) {
	prefix, list := strings.ToLower(name), h.list.Load()
	if !IsHash(prefix) {
		return item, false, nil
	}
	hashes := list.Find(prefix)
	if len(hashes) > 1 {
		return item, false, fmt.Errorf("%d commits begin with %q; give more of the hash", len(hashes), name)
	} else if len(hashes) == 0 {
		return item, false, nil
	}
	log, err := h.Git.Log(ctx, git.LogQuery{Hashes: hashes})
	if err != nil || len(log) == 0 {
		return item, false, err
	}
	item = h.newLinkedItem(ctx, log[0], parseMessage(log[0]))
	if !list.IsShallowBoundary(item.Hash) {
		item.Files, _ = h.Git.ListFilesChangedBy(ctx, log[0]) // a partial clone may lack them
	}
	return item, true, nil
}

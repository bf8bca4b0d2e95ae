package recall

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"os"
	"path"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/citation"
	"github.com/lore/lore/kb/internal/githistory"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
)

// The file hook runs after every read and edit, and refreshing the catalog would stat every file of the base.
// It reads this cache instead: a JSON header line, then one "KEY<TAB>JSON" row per citation.
// The keys are those of package citation.
const (
	fileCacheName = store.RecallDir + "/citations"
	maxRowsPerKey = 24 // enough for several messages
)

type fileCacheHeader struct {
	BaseHash    uint64 `json:"base_hash"`    // of the metadata of all files of the base
	TrailerHash uint64 `json:"trailer_hash"` // of the ids of the messages with trailers
	GitState    string `json:"git_state"`    // changes with a rename or a revert
	// Metadata covers the paths that nearly every change affects: lore, git and most editors
	// replace a file, which updates its directory, and users append to the newest day.
	Metadata map[string]string `json:"metadata"`
}

type fileCacheRow struct {
	Fact
	ItemPath     string
	ItemMetadata string
}

// FindForFiles returns the active constraints, shims and pitfalls that cite one of files, which are relative to the project root,
// and the trailers of the commits that changed one. Items that cite a file itself precede those that cite a parent directory.
func FindForFiles(ctx context.Context, base *kb.Base, files []string) ([]Fact, error) {
	cache, _ := base.Dir.ReadLocal(fileCacheName) // an unreadable cache is rebuilt
	if facts, isFresh := queryFileCache(base, cache, files); isFresh {
		return facts, nil
	}
	cache, err := buildFileCache(ctx, base)
	if err != nil {
		return nil, err
	}
	facts, _ := queryFileCache(base, cache, files)
	return facts, base.Dir.WriteLocal(fileCacheName, cache)
}

// InvalidateFileCache deletes the cache of FindForFiles if any file of base has changed.
// It detects what the cache's own check misses, such as an in-place edit of an old day.
func InvalidateFileCache(ctx context.Context, base *kb.Base) error {
	cache, _ := base.Dir.ReadLocal(fileCacheName) // an unreadable cache is rebuilt
	header, isValid := parseFileCacheHeader(cache)
	if !isValid {
		return nil
	}
	if snapshot, err := base.Snapshot(ctx); err != nil || header.BaseHash == hashMetadata(snapshot.Catalog.Files()) {
		return err
	}
	return base.Dir.RemoveLocal(fileCacheName)
}

func parseFileCacheHeader(cache []byte) (header fileCacheHeader, isValid bool) {
	firstLine, _, _ := bytes.Cut(cache, []byte("\n"))
	isValid = json.Unmarshal(firstLine, &header) == nil && len(header.Metadata) > 0
	return header, isValid
}

func queryFileCache(base *kb.Base, cache []byte, files []string) (facts []Fact, isFresh bool) {
	header, isFresh := parseFileCacheHeader(cache)
	isFresh = isFresh && header.GitState == githistory.StateKey(base.Git)
	for name, metadata := range header.Metadata {
		isFresh = isFresh && readMetadata(base, name) == metadata
	}
	for _, key := range citation.ListLookupKeys(files...) {
		rowPrefix := []byte("\n" + key + "\t")
		for _, rest, found := bytes.Cut(cache, rowPrefix); found; _, rest, found = bytes.Cut(rest, rowPrefix) {
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			var row fileCacheRow
			if json.Unmarshal(line, &row) != nil || readMetadata(base, row.ItemPath) != row.ItemMetadata {
				isFresh = false
			} else if !slices.Contains(facts, row.Fact) {
				facts = append(facts, row.Fact)
			}
		}
	}
	return facts, isFresh
}

// readMetadata returns the size and mtime of the file name, or "" if it does not exist.
func readMetadata(base *kb.Base, name string) string {
	info, err := os.Stat(base.ResolvePath(name))
	if err != nil || name == "" { // a trailer has no file
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func hashMetadata(files []catalog.File) uint64 {
	hash := fnv.New64a()
	for _, file := range files {
		fmt.Fprintln(hash, file.Path, file.Size, file.ModTime, file.ChangeTime)
	}
	return hash.Sum64()
}

func buildFileCache(ctx context.Context, base *kb.Base) ([]byte, error) {
	snapshot, err := base.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	messages, err := loadTrailerMessages(ctx, base, nil, maxFileMessages)
	if err != nil {
		return nil, err
	}
	var items []record.Item
	for _, kind := range []record.Kind{record.KindConstraint, record.KindShim, record.KindPitfall} {
		refs, err := snapshot.Catalog.ListNewest(ctx, catalog.Selection{Kinds: []record.Kind{kind}, ActiveOnly: true}, 0)
		if err != nil {
			return nil, err
		}
		itemsOfKind, err := snapshot.Catalog.LoadItems(ctx, refs)
		if err != nil {
			return nil, err
		}
		items = append(items, itemsOfKind...)
	}
	var cache bytes.Buffer
	encoder := json.NewEncoder(&cache)
	if err := encoder.Encode(newFileCacheHeader(snapshot, messages)); err != nil {
		return nil, err
	}
	locator, unreviewed, rowCounts := githistory.NewLocator(ctx, base.Dir), base.LoadUnreviewed(), map[string]int{}
	for _, item := range append(items, expandTrailers(attachChangedFiles(ctx, base, messages))...) {
		keys := slices.DeleteFunc(citation.ListKeys(locator, item), func(key string) bool { return rowCounts[key] == maxRowsPerKey })
		if len(keys) == 0 || !isRecallable(item) {
			continue
		}
		row := fileCacheRow{newFact(base, unreviewed, item, nil), item.Path, readMetadata(base, item.Path)}
		for _, key := range keys {
			rowCounts[key]++
			cache.WriteString(key + "\t")
			if err := encoder.Encode(row); err != nil {
				return nil, err
			}
		}
	}
	return cache.Bytes(), nil
}

func newFileCacheHeader(snapshot *kb.Snapshot, messages []record.Item) fileCacheHeader {
	files := snapshot.Catalog.Files()
	header := fileCacheHeader{hashMetadata(files), hashIDs(messages), githistory.StateKey(snapshot.Git), map[string]string{}}
	watchedPaths, newestDay := []string{record.LogDir, record.DecisionDir, record.ConfigFile}, record.LogDir
	for _, reviewState := range []string{store.MarksDir, store.AttributionsFile} {
		watchedPaths = append(watchedPaths, path.Join(store.LocalDir, reviewState))
	}
	for _, file := range files {
		if file.Role == catalog.DayFile {
			watchedPaths, newestDay = append(watchedPaths, path.Dir(file.Path)), file.Path
		}
	}
	for _, name := range slices.Compact(slices.Concat(watchedPaths, []string{newestDay}, snapshot.ListPersonalPaths())) {
		header.Metadata[name] = readMetadata(snapshot.Base, name)
	}
	return header
}

package recall

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

const (
	// maxFileMessages is the number of newest messages whose trailers are recalled for files.
	maxFileMessages = 100
	// maxFilesPerMessage excludes bulk edits, whose trailers apply to no file in particular.
	maxFilesPerMessage = 10
	// maxPromptMessages is the number of best matching messages whose trailers are scored against a prompt.
	maxPromptMessages = 8
	syncTimeout       = 2 * time.Second
)

// SyncTrailers indexes the commits since the last sync, if they are few and affect what is recalled, and deletes the cache of
// FindForFiles if its trailers are outdated. All other functions of this package only read the index.
func SyncTrailers(ctx context.Context, base *kb.Base) {
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	if commits.NeedsHookSync(ctx, base.Dir, base.Git) {
		_, _ = base.SnapshotWithSources(ctx, catalog.Scope{Layers: kb.ListTrailerLayers()}) // on failure, the previous index is used
	}
	cache, _ := base.Dir.ReadLocal(fileCacheName) // an unreadable cache is rebuilt
	if header, isValid := parseFileCacheHeader(cache); isValid {
		if messages, err := loadTrailerMessages(ctx, base, nil, maxFileMessages); err != nil || header.TrailerHash != hashIDs(messages) {
			_ = base.Dir.RemoveLocal(fileCacheName) // retried in the next session
		}
	}
}

func hashIDs(items []record.Item) uint64 {
	hash := fnv.New64a()
	for _, item := range items {
		fmt.Fprintln(hash, item.ID)
	}
	return hash.Sum64()
}

// loadTrailerMessages returns up to limit indexed items that have trailers and were not reverted:
// the best matches for queries or, if there are no queries, the newest.
func loadTrailerMessages(ctx context.Context, base *kb.Base, queries []string, limit int) ([]record.Item, error) {
	layers := kb.ListTrailerLayers()
	snapshot, err := base.SnapshotWithSources(ctx, catalog.Scope{Layers: layers, Freshness: catalog.Cached})
	if err != nil {
		return nil, err
	}
	selection := catalog.Selection{Layers: layers, Kinds: []record.Kind{record.KindRejected, record.KindConstraint}}
	var refs []search.Ref
	if len(queries) == 0 {
		refs, err = snapshot.Catalog.ListNewest(ctx, selection, limit)
	} else {
		var hits []search.Hit
		hits, err = snapshot.Catalog.Retrieve(ctx, catalog.Request{Texts: queries, Selection: selection, Method: search.Lexical, Limit: limit})
		refs = catalog.CollectRefs(hits)
	}
	if err != nil {
		return nil, err
	}
	messages, err := snapshot.Catalog.LoadItems(ctx, refs)
	return slices.DeleteFunc(messages, func(message record.Item) bool { return !message.IsActive() }), err
}

// attachChangedFiles sets the Files of messages to those that their commits changed, and returns messages.
func attachChangedFiles(ctx context.Context, base *kb.Base, messages []record.Item) []record.Item {
	hashes := make([]string, len(messages))
	for i, message := range messages {
		hashes[i] = message.Hash
	}
	filesByHash, _ := base.Git.ListChangedFiles(ctx, hashes, ".") // a partial clone may lack them
	for i, hash := range hashes {
		if files := filesByHash[hash]; len(files) <= maxFilesPerMessage {
			messages[i].Files = files
		}
	}
	return messages
}

// expandTrailers returns one item for each trailer of messages. Its Section is the title of its message.
func expandTrailers(messages []record.Item) (items []record.Item) {
	for _, message := range messages {
		for _, trailer := range message.ListTrailers() {
			item := message
			item.Kind, item.Title, item.Section = trailer.Kind, markdown.EscapeLine(trailer.Text), markdown.EscapeLine(message.Title)
			item.Fields = record.Fields{Conclusion: markdown.EscapeLine(plaintext.JoinNonEmpty(": ", trailer.Text, trailer.Reason))}
			items = append(items, item)
		}
	}
	return items
}

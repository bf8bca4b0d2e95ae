// Package source defines the contract between the catalog and a read-only source of items.
//
// A source lists units, which are what it can tell has changed, and loads the items of one unit. The catalog does
// the rest for every source alike: it caches, redacts secrets, ranks, filters and reports failures.
package source

import (
	"context"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/secret"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// A Definition describes a source. The registry in package kb lists them.
type Definition struct {
	Layer  record.Layer
	Traits record.Traits
	// Version changes whenever the same unit would give other items.
	Version string
	// EraseRemoved makes the cache erase an item's text as soon as the source drops it, at some cost to that sync.
	EraseRemoved bool
	// New returns the source of one project. It must not do I/O.
	New func(Environment) Source
}

// An Environment is what a source may read.
type Environment struct {
	Dir *store.Dir
	Git git.Repo
	// ListFiles returns the project's own files, except those of the base and the decision records.
	ListFiles func(context.Context) ([]string, error)
	// GetZone returns the time zone in which items are dated.
	GetZone func() *time.Location
}

// A Source yields items. It is safe for concurrent use.
type Source interface {
	// ListUnits returns all units. One whose metadata is unchanged is not loaded again.
	// If some are known to be missing, it returns the others together with an error that says so.
	ListUnits(ctx context.Context) ([]search.File, error)
	// LoadItems returns the items of the unit with that key, in order. An item has an ID, a Title, and its
	// text in Fields.Prose. If it has a Path, that text matches the file line by line, starting at Line.
	// Supersedes lists the items of this source that it reverts.
	LoadItems(ctx context.Context, key string) ([]record.Item, error)
}

// A Finder is a Source that can return more of one item than is cached, or an item that is not worth indexing.
type Finder interface {
	// FindItem returns the item that name identifies, if any. It is called after ListUnits.
	FindItem(ctx context.Context, name string) (item record.Item, found bool, err error)
}

// Complete returns a source's item as consumers see it: with its layer and traits, its Text, and no secrets.
// allowed holds the hashes of values that are not secrets.
func (d Definition) Complete(item record.Item, allowed []string) record.Item {
	for _, text := range []*string{&item.Title, &item.Fields.Prose, &item.Code} {
		if *text != "" {
			*text = secret.Redact(*text, secret.Scan(*text, allowed))
		}
	}
	return d.Label(item)
}

// Label is Complete for an item that is already redacted.
func (d Definition) Label(item record.Item) record.Item {
	item.Layer, item.Traits, item.Text = d.Layer, d.Traits, item.Fields.Prose
	if item.Path == "" {
		item.Text = plaintext.JoinNonEmpty("\n\n", item.Title, item.Fields.Prose)
	} else {
		item.EndLine = item.Line + strings.Count(item.Text, "\n")
	}
	return item
}

// Package pullrequest is the source of pull request descriptions and discussions. A Fetcher copies them from GitHub into one
// local file each, and the source reads only those files.
package pullrequest

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/lore/lore/kb/internal/source"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// Definition describes the source of fetched pull requests. An item is a description or a comment.
var Definition = source.Definition{
	Layer: "pull_request", Traits: record.Traits{ReadOnly: true, Untrusted: true, Label: "pull request"}, Version: "1",
	EraseRemoved: true, // a comment is often edited to remove something
	New:          func(environment source.Environment) source.Source { return fetchedFiles{environment} },
}

// localDirectory, in store.LocalDir, holds the fetched text. It is outside the index's directory, so a rebuild keeps it.
// A redaction deletes it.
const localDirectory = "pull-requests"

// A Discussion is the stored form of one pull request, without noise or secrets.
type Discussion struct {
	Number    int       `json:"number"`
	Title     string    `json:"title"`
	IsMerged  bool      `json:"merged"`
	UpdatedAt time.Time `json:"updated_at"`
	Commits   []string  `json:"commits"` // item ids
	Posts     []Post    `json:"posts"`   // oldest first
}

// A Post is a description, a comment or the summary of a review.
type Post struct {
	Author    string    `json:"author"`
	CreatedAt time.Time `json:"created_at"`
	URL       string    `json:"url"`
	File      string    `json:"file,omitempty"` // that a review comment is attached to
	Text      string    `json:"text"`
}

// formatKey returns the name of the file for the pull request with this GraphQL node id, which is unique across repositories.
// Node ids are case-sensitive, and some file systems are not.
func formatKey(nodeID string) string { return hex.EncodeToString([]byte(nodeID)) + ".json" }

// Save stores d as the pull request with this GraphQL node id, after it has applied redactSecrets to all text.
func (d Discussion) Save(dir *store.Dir, nodeID string, redactSecrets func(string) string) error {
	d.Title, d.Posts = redactSecrets(d.Title), slices.Clone(d.Posts)
	for i := range d.Posts {
		d.Posts[i].Text = redactSecrets(d.Posts[i].Text)
	}
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return dir.WriteLocal(path.Join(localDirectory, formatKey(nodeID)), data)
}

// loadDiscussion returns fs.ErrNotExist if the file key is missing, or if this checkout did not write it.
func loadDiscussion(dir *store.Dir, key string) (d Discussion, err error) {
	name := path.Join(localDirectory, key)
	data, err := dir.ReadLocal(name)
	if err != nil {
		return d, err
	} else if data == nil {
		return d, fs.ErrNotExist
	}
	if err := json.Unmarshal(data, &d); err != nil {
		return d, fmt.Errorf("%s/%s is corrupt; delete its directory and fetch again: %w", store.LocalDir, name, err)
	}
	return d, nil
}

// fetchedFiles is a source whose units are the files in localDirectory.
type fetchedFiles struct{ source.Environment }

// IsAvailable reports whether a fetch has ever run.
func (f fetchedFiles) IsAvailable() bool {
	return f.Dir.Exists(path.Join(store.LocalDir, localDirectory))
}

func (f fetchedFiles) ListUnits(context.Context) (units []search.File, err error) {
	entries, err := fs.ReadDir(f.Dir, path.Join(store.LocalDir, localDirectory))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && path.Ext(entry.Name()) == ".json" {
			unit := source.DescribeFile(entry.Name(), info)
			unit.Version = f.GetZone().String()
			units = append(units, unit)
		}
	}
	return units, err
}

func (f fetchedFiles) LoadItems(_ context.Context, key string) (items []record.Item, err error) {
	d, err := loadDiscussion(f.Dir, key)
	for i, post := range d.Posts {
		createdAt := post.CreatedAt.In(f.GetZone())
		item := record.Item{
			ID: record.DeriveID("post", post.URL), Title: fmt.Sprintf("%s (#%d)", d.Title, d.Number), Commits: d.Commits,
			Author: post.Author, URL: post.URL, Section: post.File, Fields: record.Fields{Prose: post.Text},
			Date: createdAt.Format(time.DateOnly), Time: createdAt.Format("15:04"),
			Line: i + 1, // orders the posts of one minute
		}
		if !d.IsMerged {
			item.Status, item.StatusText = record.StatusClosed, "closed unmerged"
		}
		items = append(items, item)
	}
	return items, err
}

package personal

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/store"
)

// An Identity is the evidence by which a project is recognised in its other clones and working trees.
type Identity struct {
	Subdirectory string   `json:"subdirectory"`           // of the project in its repository
	RootCommits  []string `json:"root_commits,omitempty"` // empty without commits, and in a shallow clone
	Remotes      []string `json:"remotes,omitempty"`      // the origin, if it is on another host, as HOST/PATH
	Paths        []string `json:"paths,omitempty"`        // of the repository, and of an origin on this machine
	IsShallow    bool     `json:"shallow,omitempty"`
}

// Matches reports whether id, that of a checkout, belongs to the project that recorded describes.
//
// A root commit alone is not sufficient, because forks and projects that were started from one template share it.
// They can also share any remote except origin, so no other remote is evidence.
// A location alone is not sufficient, because a directory can be reused.
func (id Identity) Matches(recorded Identity) bool {
	sharesLocation := intersects(id.Remotes, recorded.Remotes) || intersects(id.Paths, recorded.Paths)
	switch {
	case id.Subdirectory != recorded.Subdirectory:
		return false
	case id.IsShallow || len(recorded.RootCommits) == 0:
		return sharesLocation
	}
	return intersects(id.RootCommits, recorded.RootCommits) && sharesLocation
}

func intersects(a, b []string) bool {
	return slices.ContainsFunc(a, func(value string) bool { return slices.Contains(b, value) })
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// Encode returns id as the content of IdentityFile.
func (id Identity) Encode() []byte {
	data, _ := json.MarshalIndent(id, "", "  ") // strings and booleans always encode
	return append(data, '\n')
}

// MergeInto returns content, that of an IdentityFile or nil, with the evidence of id added.
// A new origin replaces the recorded locations, so that two origins never share a base.
func (id Identity) MergeInto(content []byte) []byte {
	var recorded Identity
	_ = json.Unmarshal(content, &recorded) // a missing or corrupt file is replaced
	if len(id.Remotes) > 0 && !intersects(id.Remotes, recorded.Remotes) {
		recorded.Remotes, recorded.Paths = nil, nil
	}
	return Identity{
		Subdirectory: id.Subdirectory, RootCommits: union(id.RootCommits, recorded.RootCommits),
		Remotes: union(id.Remotes, recorded.Remotes), Paths: union(id.Paths, recorded.Paths),
	}.Encode()
}

const identityCacheFile = store.MarksDir + "/identity"

// An identityCache is valid until the repository is moved, deepened or reconfigured.
type identityCache struct {
	Key      string
	Identity Identity
	OwnPaths []string // the repository's path, and those from which it was moved
}

// Identify returns the Identity of the project in dir. It caches the result there, and then starts no process.
func Identify(ctx context.Context, dir *store.Dir) Identity {
	repo := git.NewRepo(dir.Root())
	if !repo.Exists() {
		return Identity{Subdirectory: ".", Paths: []string{dir.Root()}}
	}
	gitDirectory := repo.GetCommonDirectory()
	_, err := os.Stat(filepath.Join(gitDirectory, "shallow"))
	id := Identity{Subdirectory: repo.GetSubdirectory(), IsShallow: err == nil}
	key := fmt.Sprint(id, gitDirectory)
	if info, err := os.Stat(filepath.Join(gitDirectory, "config")); err == nil {
		key += fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	var cache identityCache
	if data, _ := dir.ReadLocal(identityCacheFile); json.Unmarshal(data, &cache) == nil && cache.Key == key {
		return cache.Identity
	}
	ownPaths := append(slices.DeleteFunc(cache.OwnPaths, pathExists), normalizePath(gitDirectory)) // a copy's source still exists
	id.addLocations(ownPaths, repo.GetOriginURL(ctx))
	if !id.IsShallow {
		// The remote's default branch covers an orphan branch, and the previous roots cover an amended first commit.
		for _, revision := range append([]string{"HEAD", "refs/remotes/origin/HEAD"}, cache.Identity.RootCommits...) {
			id.RootCommits = union(id.RootCommits, strings.Fields(repo.FindRootCommit(ctx, revision)))
		}
	}
	if (id.IsShallow || len(id.RootCommits) > 0) && ctx.Err() == nil {
		data, _ := json.Marshal(identityCache{key, id, ownPaths})
		_ = dir.WriteLocal(identityCacheFile, data) // a read-only checkout is identified again
	}
	return id
}

// networkURL captures the host and the path of a URL or of an scp-style address, without credentials and port.
var networkURL = lazy.Regexp(`^(?:[\w+]+://(?:[^/]*@)?([^/:]+)(?::\d*)?/|(?:[^/@]*@)?([^/\\:]{2,}):/?)([^/].*?)(?:\.git)?/*$`)

// addLocations sets the Remotes and Paths of the repository at ownPaths. originURL may be "".
func (id *Identity) addLocations(ownPaths []string, originURL string) {
	if !id.IsShallow || originURL == "" { // without a root commit to compare, its own path could be one that was reused
		id.Paths = ownPaths
	}
	path := filepath.FromSlash(strings.TrimPrefix(originURL, "file://"))
	if parts := networkURL().FindStringSubmatch(originURL); parts != nil {
		id.Remotes = []string{strings.ToLower(parts[1] + parts[2] + "/" + parts[3])}
	} else if filepath.IsAbs(path) {
		id.Paths = union(id.Paths, []string{normalizePath(path)})
	}
}

func pathExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// normalizePath returns the same path for a working tree, its git directory and any symbolic link to them.
func normalizePath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return strings.TrimSuffix(filepath.Clean(path), string(filepath.Separator)+".git")
}

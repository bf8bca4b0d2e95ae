package savefile

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/record"
)

// A treeDiff maps each path that differs from a commit to its digest. It compares content, so that committing checked code does not
// make the check stale.
type treeDiff map[string]changedFile

type changedFile struct {
	digest      string // a hash of the path followed by a hash of the content
	isUntracked bool
}

const (
	// hashLength is the length of each hash in a digest. A digest is compared with only a few dozen others.
	hashLength = 5
	// maxDigestCount limits a fingerprint's length. Above it, a single hash covers all files.
	maxDigestCount = 40
	// maxHashedBytes limits the content that is hashed. A larger file is identified by its size and modification time.
	maxHashedBytes = 4 << 20

	cleanTree          = "clean"
	combinedHashPrefix = "many "
)

func readTreeDiff(ctx context.Context, base *kb.Base, commit string) (treeDiff, error) {
	files, err := base.Git.ListDifferences(ctx, commit)
	t := treeDiff{}
	for _, file := range files {
		// Recording the result must not invalidate it.
		if !strings.HasPrefix(file.Path, record.BaseDir+"/") {
			content := hashContent(filepath.Join(base.Dir.Root(), filepath.FromSlash(file.Path)))
			digest := record.DeriveID(file.Path)[:hashLength] + record.DeriveID(content)[:hashLength]
			t[file.Path] = changedFile{digest: digest, isUntracked: file.Untracked}
		}
	}
	return t, err
}

func hashContent(path string) string {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "gone"
	case !info.Mode().IsRegular() || info.Size() > maxHashedBytes:
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "unreadable"
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// addCommandOutput returns t plus the untracked files that are new in after, such as a coverage report. Concurrent edits to other
// files were not checked, so they count as changes.
func (t treeDiff) addCommandOutput(after treeDiff) treeDiff {
	all := maps.Clone(t)
	for path, file := range after {
		if _, isKnown := t[path]; !isKnown && file.isUntracked {
			all[path] = file
		}
	}
	return all
}

func (t treeDiff) listDigests() []string {
	digests := make([]string, 0, len(t))
	for _, file := range t {
		digests = append(digests, file.digest)
	}
	slices.Sort(digests)
	return digests
}

func (t treeDiff) computeFingerprint() string {
	switch {
	case len(t) == 0:
		return cleanTree
	case len(t) > maxDigestCount:
		return combinedHashPrefix + record.DeriveID(t.listDigests()...)
	}
	return strings.Join(t.listDigests(), " ")
}

// A Drift describes how the working tree has changed since a check.
type Drift struct {
	Known   bool // false outside git, or if the commit is not in this clone
	Changed bool
	Files   int // the number of changed files, or 0 if unknown
}

// ComputeDrifts compares each check with the working tree.
func ComputeDrifts(ctx context.Context, base *kb.Base, checks []Check) []Drift {
	drifts := make([]Drift, len(checks))
	trees := map[string]treeDiff{}
	for i, check := range checks {
		if check.Fingerprint == "" {
			continue
		}
		if trees[check.Commit] == nil {
			now, err := readTreeDiff(ctx, base, check.Commit)
			if err != nil {
				continue
			}
			trees[check.Commit] = now
		}
		drifts[i] = trees[check.Commit].computeDrift(check.Fingerprint)
	}
	return drifts
}

func (t treeDiff) computeDrift(fingerprint string) Drift {
	if fingerprint == t.computeFingerprint() || strings.HasPrefix(fingerprint, combinedHashPrefix) {
		return Drift{Known: true, Changed: fingerprint != t.computeFingerprint()}
	}
	oldDigests := strings.Fields(strings.TrimPrefix(fingerprint, cleanTree))
	files := 0
	for _, file := range t {
		if !slices.Contains(oldDigests, file.digest) {
			files++
		}
	}
	now := t.listDigests()
	for _, digest := range oldDigests {
		path := digest[:min(len(digest), hashLength)]
		if !slices.ContainsFunc(now, func(other string) bool { return strings.HasPrefix(other, path) }) {
			files++ // the file matches the commit again
		}
	}
	return Drift{Known: true, Changed: true, Files: files}
}

// String returns a clause such as "4 files have changed since".
func (d Drift) String() string {
	switch {
	case !d.Known:
		return "the code may have changed since"
	case !d.Changed:
		return "nothing has changed since"
	case d.Files == 0:
		return "files have changed since"
	}
	return plaintext.FormatCount(d.Files, "file has", "files have") + " changed since"
}

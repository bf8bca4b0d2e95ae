package cache

import (
	"errors"
	"slices"

	"github.com/lore/lore/search/internal/blobs"
	"github.com/lore/lore/search/internal/segment"
	"github.com/lore/lore/search/internal/wire"
)

// manifestKey is below the keys of every segment.
const manifestKey blobs.Key = 0

// A manifest says which documents are live. It is the only blob that is ever
// rewritten, and is encoded by package wire as:
//
//	version
//	count, then for each segment: id, size, documents
//	count, then for each file: path, size, mod time, change time, version, suspect, hash, segment, first, count
//
// A document that no file claims is dead, and stays in its segment until that is merged.
type manifest struct {
	segments []segmentInfo
	files    []fileRecord // sorted by path
	encoded  string       // as stored; "" if nothing of this version is
}

// An segmentInfo describes a segment as it was built: the total size of its files and its document count.
type segmentInfo struct {
	id        segment.ID
	size      int64
	documents int
}

// A fileRecord is a file's metadata at its last load, and the location of its documents.
type fileRecord struct {
	File
	isRacy       bool       // the file was modified too recently for its metadata to identify its content
	hash         uint64     // of the content; 0 if the file could not be read
	segment      segment.ID // 0 for a file without documents
	first, count int
}

func (m *manifest) encode(version string) []byte {
	const usualRecord = 96
	w := make(wire.Writer, 0, usualRecord*(len(m.files)+1))
	w.Text(version)
	w.Int(len(m.segments))
	for _, s := range m.segments {
		w.Int64(int64(s.id))
		w.Int64(s.size)
		w.Int(s.documents)
	}
	w.Int(len(m.files))
	for _, f := range m.files {
		w.Text(f.Path)
		w.Int64(f.Size)
		w.Int64(f.ModTime)
		w.Int64(f.ChangeTime)
		w.Text(f.Version)
		w.Bool(f.isRacy)
		w.Int64(int64(f.hash))
		w.Int64(int64(f.segment))
		w.Int(f.first)
		w.Int(f.count)
	}
	return w
}

// loadManifest reads the stored manifest, or returns known if it is unchanged. A manifest of another version reads as empty.
func loadManifest(store blobs.Reader, version string, cached *manifest) (*manifest, error) {
	encoded, err := store.Get(manifestKey)
	switch {
	case errors.Is(err, blobs.ErrMissing):
		return &manifest{}, nil
	case err != nil:
		return nil, err
	case encoded == cached.encoded:
		return cached, nil
	}
	r := wire.NewReader(encoded)
	if r.Text() != version {
		return &manifest{}, nil
	}
	m := &manifest{encoded: encoded}
	m.segments = wire.List(&r, func(r *wire.Reader) segmentInfo { return segmentInfo{segment.ID(r.Int64()), r.Int64(), r.Int()} })
	m.files = wire.List(&r, func(r *wire.Reader) fileRecord {
		file := File{r.Text(), r.Int64(), r.Int64(), r.Int64(), r.Text()}
		return fileRecord{file, r.Bool(), uint64(r.Int64()), segment.ID(r.Int64()), r.Int(), r.Int()}
	})
	return m, r.Err()
}

// isCurrent reports whether r describes the current content of f.
func (r fileRecord) isCurrent(f File) bool { return r.File == f && !r.isRacy }

// isUpToDate reports whether m is up to date with files, which are sorted.
func (m *manifest) isUpToDate(files []File) bool {
	return m.encoded != "" && slices.EqualFunc(m.files, files, fileRecord.isCurrent)
}

// hasSameContent reports whether m and other list the same files with the same checksums.
func (m *manifest) hasSameContent(other *manifest) bool {
	return m == other || slices.EqualFunc(m.files, other.files, func(a, b fileRecord) bool { return a.Path == b.Path && a.hash == b.hash })
}

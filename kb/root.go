package kb

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/lore/lore/kb/internal/discover"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
)

// findRoot returns the nearest directory at or above start that contains a base, never above git's top level. Failing that, it
// returns the nearest with a well-known record directory, or else the directory in which a base would be created.
func findRoot(start *store.Dir) (*store.Dir, error) {
	var withRecords *store.Dir
	for dir := start; ; {
		if hasBase(dir) {
			return dir, nil
		}
		if withRecords == nil && discover.ReadDeclared(dir, nil).Any() && !isBaseDirectory(dir) {
			withRecords = dir
		}
		if git.IsTopLevel(dir.Root()) {
			return cmp.Or(withRecords, dir), nil
		}
		if filepath.Dir(dir.Root()) == dir.Root() {
			return cmp.Or(withRecords, start), nil
		}
		var err error
		if dir, err = store.Open(filepath.Dir(dir.Root())); err != nil {
			return nil, err
		}
	}
}

// isBaseDirectory reports whether dir is knowledge-base/ itself, whose decisions/ could be mistaken for a project's.
func isBaseDirectory(dir *store.Dir) bool {
	return filepath.Base(dir.Root()) == record.BaseDir && !git.IsTopLevel(dir.Root())
}

func hasBase(dir *store.Dir) bool {
	info, err := dir.Stat(record.BaseDir)
	return err == nil && info.IsDir() || isBadLink(err)
}

func isBadLink(err error) bool {
	return errors.Is(err, store.ErrOutside) || errors.Is(err, store.ErrUnsafeLink)
}

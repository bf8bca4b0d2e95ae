package catalog

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/lore/lore/kb/record"
)

// layersByDirectory maps each directory of the base to the layers in it, whose items have no directory tags.
var layersByDirectory = map[string][]record.Layer{
	record.BaseDir:    {record.Static, record.Log, record.State, record.Archive},
	record.LogDir:     {record.Log},
	record.StateDir:   {record.State},
	record.ArchiveDir: {record.Archive},
}

// listDirectories returns the directories that contain a file that item cites and, for a decision record or a read-only item, item
// itself.
func listDirectories(item record.Item) []string {
	paths := item.Files
	if item.Layer == record.Decision || item.Traits.ReadOnly && item.Path != "" {
		paths = append([]string{item.Path}, paths...)
	}
	var directories []string
	for _, name := range paths {
		for directory := path.Clean(name); directory != path.Dir(directory); directory = path.Dir(directory) {
			if directory != item.Path && !slices.Contains(directories, directory) {
				directories = append(directories, directory)
			}
		}
	}
	return directories
}

// Select validates f and returns its Selection. Its directory is relative to where lore was started, or else to the root.
func (s *Snapshot) Select(f Filter) (Selection, error) {
	if f.Directory == "" {
		return s.parseFilter(f)
	}
	candidates := []string{path.Join(s.catalog.start, filepath.ToSlash(f.Directory)), path.Clean(filepath.ToSlash(f.Directory))}
	if filepath.IsAbs(f.Directory) {
		resolved, _ := filepath.EvalSymlinks(f.Directory) // either failure leaves a path that is not found
		fromRoot, _ := filepath.Rel(s.catalog.dir.Root(), resolved)
		candidates = []string{filepath.ToSlash(fromRoot)}
	}
	for _, candidate := range candidates {
		if info, err := s.catalog.dir.Stat(candidate); err == nil && info.IsDir() {
			f.Directory = candidate
			return s.parseFilter(f)
		}
	}
	return Selection{}, fmt.Errorf("%q is no directory of the project; give a path from here or from %s", f.Directory, s.catalog.dir.Root())
}

package check

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
)

// A walker lists files recursively. It follows symbolic links, and visits each directory once.
type walker struct {
	fsys     kb.ProjectFS
	visited  map[string]bool  // by resolved path
	problems []record.Problem // the directories that could not be read
}

func newWalker(fsys kb.ProjectFS) *walker { return &walker{fsys: fsys, visited: map[string]bool{}} }

// listFiles returns the sorted paths of the files under directories, without hidden ones and node_modules.
func (w *walker) listFiles(directories ...string) (names []string) {
	for queue := slices.Clone(directories); len(queue) > 0; queue = queue[1:] {
		resolved, err := w.fsys.Resolve(queue[0])
		var entries []fs.DirEntry
		if err == nil && !w.visited[resolved] {
			w.visited[resolved] = true
			entries, err = fs.ReadDir(w.fsys, queue[0])
		}
		w.problems = appendReadError(w.problems, queue[0], err)
		for _, entry := range entries {
			switch name := path.Join(queue[0], entry.Name()); {
			case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
			case entry.IsDir() || entry.Type() == fs.ModeSymlink && w.isDirectoryLink(name):
				queue = append(queue, name)
			default:
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

// isDirectoryLink reports whether the symbolic link name points to a directory.
// If its target may not be read, a name without an extension is assumed to.
func (w *walker) isDirectoryLink(name string) bool {
	info, err := fs.Stat(w.fsys, name)
	if err != nil {
		return path.Ext(name) == "" && !errors.Is(err, fs.ErrNotExist)
	}
	return info.IsDir()
}

// appendReadError appends a warning about the file name to problems, unless err is nil or the file does not exist.
func appendReadError(problems []record.Problem, name string, err error) []record.Problem {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return problems
	}
	return append(problems, catalog.NewUnreadableProblem(name, err))
}

package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/discover"
	"github.com/lore/lore/kb/internal/parallel"
	"github.com/lore/lore/kb/internal/source"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// A Role determines how a file is parsed.
type Role int

// The roles.
const (
	Ignored Role = iota // not Markdown, or not part of the base
	StaticFile
	DayFile
	IndexFile
	DecisionFile
	StateFile
	ArchiveFile
	OrphanFile // Markdown in the base that belongs to no layer; it is read as part of the archive
)

// A File is a file of the base.
type File struct {
	search.File
	Role Role
}

// ClassifyFile classifies the path name. records, which may be nil, lists the decision records outside the base.
func ClassifyFile(name string, records *discover.Records) Role {
	within := func(directory string) bool { return strings.HasPrefix(name, directory+"/") }
	if !within(record.BaseDir) && records != nil && records.Has(name) {
		return DecisionFile
	}
	if !record.IsMarkdown(name) {
		return Ignored
	}
	switch {
	case within(record.LogDir) && daylog.IsIndex(name):
		return IndexFile
	case within(record.LogDir):
		return DayFile
	case within(record.DecisionDir):
		return DecisionFile
	case within(record.StateDir):
		return StateFile
	case within(record.ArchiveDir):
		return ArchiveFile
	case strings.EqualFold(name, record.ContextFile), strings.EqualFold(name, record.ConventionsFile):
		return StaticFile
	case within(record.BaseDir):
		return OrphanFile
	}
	return Ignored
}

// A directoryScan lists the base's files with their metadata.
type directoryScan struct {
	dir     *store.Dir
	records *discover.Records
	visited map[string]bool // resolved directories, to detect symbolic link cycles
	files   []File
	skipped []record.Problem
}

// ScanFiles returns the Markdown files of the base and the records outside it, sorted by path, and a problem for each that it
// skipped.
func ScanFiles(dir *store.Dir, records *discover.Records) ([]File, []record.Problem) {
	s := directoryScan{dir: dir, records: records, visited: map[string]bool{}}
	for _, top := range append([]string{record.BaseDir}, records.Directories...) {
		s.walk(top)
	}
	s.addExternalRecords()
	slices.SortFunc(s.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return s.files, s.skipped
}

// addExternalRecords adds the records that are outside the directories walked. A symbolic link may already have led to one.
func (s *directoryScan) addExternalRecords() {
	found := make([]dirEntry, len(s.records.Files))
	parallel.ForEach(len(found), func(i int) {
		name := s.records.Files[i]
		if file := filepath.Join(s.dir.Root(), name); !s.visited[filepath.Dir(file)] {
			info, err := os.Lstat(file)
			found[i] = dirEntry{name, info, err}
		}
	})
	for _, entry := range found {
		if entry.name != "" {
			s.visit(entry.name, entry.info, entry.err)
		}
	}
}

func (s *directoryScan) walk(directory string) {
	resolved, err := s.dir.Resolve(directory)
	if err != nil || s.visited[resolved] {
		s.skip(directory, err)
		return
	}
	s.visited[resolved] = true
	entries, err := statDirectory(resolved)
	s.skip(directory, err)
	s.files = slices.Grow(s.files, len(entries))
	for _, entry := range entries {
		s.visit(strings.TrimPrefix(directory+"/", "./")+entry.name, entry.info, entry.err)
	}
}

type dirEntry struct {
	name string
	info fs.FileInfo
	err  error
}

// statDirectory returns the sorted entries of a directory, except hidden ones. Every command stats every file of the log, so it uses
// the open directory handle and all processors.
func statDirectory(directory string) ([]dirEntry, error) {
	root, err := os.OpenRoot(directory)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	dir, err := root.Open(".")
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	names = slices.DeleteFunc(names, func(name string) bool { return name[0] == '.' || name == "node_modules" })
	slices.Sort(names)
	entries := make([]dirEntry, len(names))
	parallel.ForEach(len(names), func(i int) {
		info, err := root.Lstat(names[i])
		entries[i] = dirEntry{names[i], info, err}
	})
	return entries, err
}

func (s *directoryScan) visit(name string, info fs.FileInfo, err error) {
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		info, err = s.dir.Stat(name)
	}
	role := ClassifyFile(name, s.records)
	switch {
	case err == nil && info.IsDir() && role == Ignored:
		s.walk(name)
	case role == Ignored && path.Ext(name) != "":
	case err != nil:
		s.skip(name, err)
	case role == Ignored:
	case !info.Mode().IsRegular():
		s.skip(name, store.ErrNotRegular)
	case info.Size() > record.MaxFileBytes:
		s.skip(name, store.ErrTooLarge)
	default:
		s.files = append(s.files, File{File: source.DescribeFile(name, info), Role: role})
	}
}

func (s *directoryScan) skip(name string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.skipped = append(s.skipped, NewUnreadableProblem(name, err))
	}
}

// NewUnreadableProblem returns the warning for the file name, which could not be read because of err.
func NewUnreadableProblem(name string, err error) record.Problem {
	problem := record.Problem{
		Rule: "unreadable", Severity: record.Warning, Path: name,
		Message: fmt.Sprintf("skipped: %v", store.UnwrapPathError(err)), Remedy: "make it readable",
	}
	for cause, remedy := range map[error]string{
		store.ErrTooLarge:   "split it into smaller files",
		store.ErrOutside:    "put the file itself in place of the link",
		store.ErrUnsafeLink: "put the file itself in place of the link",
		store.ErrNotRegular: "rename or remove it",
	} {
		if errors.Is(err, cause) {
			problem.Message, problem.Remedy = fmt.Sprintf("skipped: it %v", cause), remedy
		}
	}
	return problem
}

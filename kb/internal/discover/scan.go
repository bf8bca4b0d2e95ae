package discover

import (
	"cmp"
	"context"
	"hash/fnv"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/parallel"
	"github.com/lore/lore/kb/internal/source/exclude"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

type entryKind uint8

const (
	directoryEntry entryKind = iota
	documentEntry            // a file in a markup that records are written in
	gitRulesEntry            // .gitignore or .gitattributes
)

// An entry is the scan result for one path.
type entry struct {
	Path     string
	Kind     entryKind
	Metadata fileMetadata // zero if the modification time is too recent to be trusted
	Likeness decision.Confidence
	Hash     uint64 // of a directory's listing, a document's content sections, or the text of git rules
}

// fileMetadata changes whenever a file's content or a directory's listing does.
type fileMetadata struct{ ModTime, Size int64 }

const (
	// timestampResolution is that of the coarsest file system. A file modified this recently may change again with the same time.
	timestampResolution = 2 * time.Second
	// maxDocumentBytes is the size above which a document is not opened. No record comes near it.
	maxDocumentBytes = 1 << 20
	// maxEntriesOutsideGit limits a scan outside git, where the root may be a home directory or a whole disk.
	maxEntriesOutsideGit = 5000
)

func readMetadata(file string) fileMetadata {
	info, err := os.Stat(file)
	if err != nil {
		return fileMetadata{}
	}
	return fileMetadata{info.ModTime().UnixNano(), info.Size()}
}

func hashBytes(data []byte) uint64 {
	hash := fnv.New64a()
	hash.Write(data)
	return hash.Sum64()
}

// A scanner lists a project's directories and classifies its documents.
type scanner struct {
	root     string
	repo     git.Repo
	inGit    bool
	declared Records
}

func (s *scanner) resolvePath(name string) string {
	return s.root + string(filepath.Separator) + filepath.FromSlash(name)
}

// isCurrent reports whether e's file is unchanged since e was read.
func (s *scanner) isCurrent(e entry) bool {
	return e.Metadata != fileMetadata{} && e.Metadata == readMetadata(s.resolvePath(e.Path))
}

// scanProject returns the project's entries and records, reusing the previous entries of unchanged files.
// An error means that git failed or ctx was cancelled, and that the records may be incomplete.
func (s *scanner) scanProject(ctx context.Context, previous []entry) ([]entry, Records, error) {
	isIgnored, err := s.repo.ListIgnored(ctx)
	isPrivate := isIgnored
	if err != nil { // fail closed in the directories that a setting names
		isIgnored, isPrivate = func(string) bool { return false }, func(name string) bool { return name != record.ConfigFile }
	}
	entries := s.walkTree(ctx, previous, isIgnored)
	return entries, s.selectRecords(ctx, entries, isPrivate), cmp.Or(err, ctx.Err())
}

// walkTree returns the entries in breadth-first order. Declared directories are entered even if they are ignored or are links.
func (s *scanner) walkTree(ctx context.Context, previous []entry, isIgnored func(string) bool) []entry {
	previousByPath := make(map[string]entry, len(previous))
	for _, e := range previous {
		previousByPath[e.Path] = e
	}
	isSkipped := func(e entry) bool { return isIgnored(e.Path) && s.declared.findDeclaredDirectory(e.Path) == "" }
	var entries []entry
	level := []entry{{Path: "."}}
	for _, name := range s.declared.Directories {
		level = append(level, entry{Path: name})
	}
	for len(level) > 0 && ctx.Err() == nil {
		if !s.inGit {
			level = level[:min(len(level), maxEntriesOutsideGit-len(entries))]
		}
		children := make([][]entry, len(level))
		parallel.ForEach(len(level), func(i int) {
			if cached := previousByPath[level[i].Path]; cached.Kind != directoryEntry && s.isCurrent(cached) {
				level[i] = cached
			} else if level[i], children[i] = s.readEntry(level[i]); isSkipped(level[i]) {
				children[i] = nil // the directory stays an entry: git may list it only because all its present files are ignored
			}
		})
		entries = append(entries, level...)
		level = slices.DeleteFunc(slices.Concat(children...), func(e entry) bool { return e.Kind == documentEntry && isSkipped(e) })
	}
	return entries
}

// readEntry reads e from disk. For a directory it also returns the children, unread.
func (s *scanner) readEntry(e entry) (entry, []entry) {
	file := s.resolvePath(e.Path)
	e = entry{Path: e.Path, Kind: e.Kind}
	if metadata := readMetadata(file); time.Since(time.Unix(0, metadata.ModTime)).Abs() >= timestampResolution {
		e.Metadata = metadata
	}
	if e.Kind == directoryEntry {
		children := s.listChildren(e.Path)
		for _, child := range children {
			e.Hash += hashBytes([]byte(child.Path)) + uint64(child.Kind)
		}
		return e, children
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxDocumentBytes {
		return e, nil
	}
	data, _ := os.ReadFile(file) // an unreadable file is not a record
	if e.Kind == gitRulesEntry {
		e.Hash = hashBytes(data)
	} else {
		e.Likeness, e.Hash = decision.Recognise(e.Path, markdown.Parse(data), !s.declared.isInRecordDirectory(e.Path))
	}
	return e, nil
}

// listChildren returns the subdirectories, documents and git rules in directory. It follows no symbolic link.
func (s *scanner) listChildren(directory string) []entry {
	listing, _ := os.ReadDir(s.resolvePath(directory)) // an unreadable directory has no records
	if directory != "." && s.declared.findDeclaredDirectory(directory) == "" && isNestedProject(directory, listing) {
		return nil
	}
	var children []entry
	for _, item := range listing {
		e := entry{Kind: documentEntry}
		switch name := item.Name(); {
		case item.IsDir():
			e.Kind = directoryEntry
		case !item.Type().IsRegular():
			continue
		case name == ".gitignore" || name == ".gitattributes":
			e.Kind = gitRulesEntry
		case !decision.IsDocument(name) || name[0] == '.':
			continue
		}
		e.Path = path.Join(directory, item.Name())
		if !s.declared.isExcluded(e.Path) && (e.Kind != directoryEntry || s.shouldEnter(e.Path)) {
			children = append(children, e)
		}
	}
	return children
}

// isNestedProject reports whether directory is a nested checkout or the knowledge base of a package.
func isNestedProject(directory string, listing []fs.DirEntry) bool {
	return slices.ContainsFunc(listing, func(item fs.DirEntry) bool {
		name := path.Base(directory) + "/" + item.Name()
		return item.Name() == ".git" || name == record.ConfigFile || name == record.ContextFile || name == record.LogDir
	})
}

var (
	// metadataDirectories belong to version control systems or to lore.
	metadataDirectories = strings.Fields(".git .lore .hg .svn .jj")
	// fixtureSuffixes are the last words of the names of directories with test data: "integration-tests", "__fixtures__".
	fixtureSuffixes = strings.Fields("test tests testdata fixture fixtures snapshots example examples sample samples skeleton")
)

func (s *scanner) shouldEnter(directory string) bool {
	name := strings.ToLower(path.Base(directory))
	switch {
	case directory == record.BaseDir || slices.Contains(s.declared.Directories, directory): // each is read separately
		return false
	case name[0] == '.' && !s.inGit:
		return false
	case s.declared.findDeclaredDirectory(directory) != "" || findNamedDirectory(directory) != "": // here "tests" is a topic
		return name[0] != '.' && name != "node_modules"
	}
	trimmed := strings.Trim(name, "_")
	return !exclude.IsVendoredDirectory(name) && !slices.Contains(metadataDirectories, name) &&
		!slices.Contains(fixtureSuffixes, trimmed[strings.LastIndexAny(trimmed, "-_. ")+1:])
}

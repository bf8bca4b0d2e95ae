package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// maxDepth limits the search of a large tree, and still reaches .assistant/memory/ in a package's directory.
const maxDepth = 4

// excludedDirectories contain third-party files, or lore's own.
var excludedDirectories = []string{".git", ".lore", record.BaseDir, "node_modules", "vendor", "testdata", "target", ".venv"}

// ErrNoSources reports that a directory contains no memory files.
var ErrNoSources = errors.New("holds no memory bank, MEMORY.md, daily notes, PROGRESS.md, HANDOFF.md or DECISIONS.md")

type sourceFinder struct {
	isNotesDirectory  bool   // the user named a directory of notes, not a whole project
	isShared          bool   // the destination is committed
	root              string // of the project
	isIgnored         func(file string) bool
	sources           []*source
	skipped           []Skipped
	unrecognizedCount int      // the number of skipped files that do not look like memory
	privateNames      []string // the names of personal and ignored notes, whose summaries in an index are omitted too
}

// findSources reads the file at name, or the memory files in the directory at name.
func findSources(ctx context.Context, name, root string, scope record.Scope) ([]*source, []Skipped, error) {
	top, info, err := resolvePath(name)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot import %s: %w; name a memory file, or a directory that contains some",
			name, store.UnwrapPathError(err))
	}
	f := sourceFinder{root: root, isShared: !scope.IsPersonal()}
	if relativePath, ok := f.toProjectPath(top); ok && strings.HasPrefix(relativePath+"/", record.BaseDir+"/") {
		return nil, nil, fmt.Errorf("%s is in the knowledge base already; name the files of another tool", name)
	}
	if !info.IsDir() {
		s, err := f.readSource(top, info)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot import %s: %w", name, err)
		}
		f.sources = []*source{s}
		f.restrictToProject()
		return f.sources, f.skipped, nil
	}
	if f.isIgnored, err = listIgnored(ctx, top); err != nil {
		return nil, nil, fmt.Errorf("cannot import %s: cannot list the files that git ignores: %w", name, err)
	}
	f.isNotesDirectory = top != root && !git.IsTopLevel(top)
	if f.searchDirectory(top, 0, false); len(f.sources) == 0 && len(f.skipped) == f.unrecognizedCount {
		return nil, nil, fmt.Errorf("%s %w; name a file to import it whatever it is called", name, ErrNoSources)
	}
	f.finalizeSources()
	f.restrictToProject()
	return f.sources, f.skipped, nil
}

func resolvePath(name string) (string, fs.FileInfo, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", nil, err
	}
	if name, err = filepath.EvalSymlinks(name); err != nil {
		return "", nil, err
	}
	info, err := os.Stat(name)
	return name, info, err
}

func (f *sourceFinder) toProjectPath(name string) (string, bool) {
	relativePath, err := filepath.Rel(f.root, name)
	return filepath.ToSlash(relativePath), err == nil && filepath.IsLocal(relativePath)
}

// formatOrigin returns a name for the file at name that does not reveal its absolute path.
func (f *sourceFinder) formatOrigin(name string) string {
	if relativePath, ok := f.toProjectPath(name); ok && !containsHomeDirectory(f.root) {
		return relativePath
	}
	directory := filepath.Base(filepath.Dir(name))
	if slices.Contains([]string{"memory", "memories", "memory-bank"}, strings.ToLower(directory)) {
		return directory + "/" + filepath.Base(name)
	}
	return filepath.Base(name)
}

// containsHomeDirectory reports whether root is above the home directory, so that relative paths would contain the user name.
func containsHomeDirectory(root string) bool {
	home, err := os.UserHomeDir()
	relativePath, _ := filepath.Rel(root, home)
	return err == nil && relativePath != "." && filepath.IsLocal(relativePath)
}

// searchDirectory adds every Markdown file of a memory directory, and elsewhere the files with memory file names.
func (f *sourceFinder) searchDirectory(directory string, depth int, inMemory bool) {
	entries, err := os.ReadDir(directory)
	if err != nil {
		if inMemory || depth == 0 {
			f.skipFile(directory, store.UnwrapPathError(err).Error())
		}
		return
	}
	inMemory = inMemory || isMemoryDirectory(directory, entries, depth == 0)
	indexed := findIndexedNotes(directory, entries)
	for _, entry := range entries {
		name := filepath.Join(directory, entry.Name())
		switch {
		case entry.IsDir() && (slices.Contains(excludedDirectories, entry.Name()) || git.IsTopLevel(name)):
			// A nested checkout has its own memory.
		case entry.IsDir() && isOtherProjectDirectory(name, f.root):
			f.skipFile(name, "it belongs to another project; name the directory itself to import it")
		case entry.IsDir() && depth < maxDepth:
			f.searchDirectory(name, depth+1, inMemory)
		case entry.IsDir() && (inMemory || f.isNotesDirectory):
			f.skipFile(name, "it is nested too deeply; name the directory itself to import it")
		case entry.IsDir() || !record.IsMarkdown(name):
		case inMemory, f.isMemoryName(name, depth == 0), depth == 0 && indexed[entry.Name()] && !isProjectDocument(entry.Name()):
			f.addFile(name, entry, true)
		case f.isNotesDirectory, depth == 0 && indexed != nil: // or beside MEMORY.md, among other files
			f.addFile(name, entry, false)
		}
	}
}

// isMemoryDirectory reports whether directory contains only memory. Its name suffices only at the top or in a hidden directory,
// because "memory" may also document an allocator.
func isMemoryDirectory(directory string, entries []fs.DirEntry, atTop bool) bool {
	named := strings.Contains(strings.ToLower(filepath.Base(directory)), "memor") ||
		strings.HasSuffix(filepath.ToSlash(directory), "/.kiro/steering")
	isTopOrHidden := atTop || strings.HasPrefix(filepath.Base(directory), ".") ||
		strings.HasPrefix(filepath.Base(filepath.Dir(directory)), ".")
	return !git.IsTopLevel(directory) && slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return normalizeName(e.Name()) == "activecontext" ||
			named && record.IsMarkdown(e.Name()) && (isTopOrHidden || classifyByName(e.Name()) != categoryNotes)
	})
}

var journalPath = lazy.Regexp(`(?i)/(?:journals?|diary|daily(?:[-_ ]notes)?|memory)/[\d/_-]*[^/]*$`)

// isMemoryName reports whether name is that of a memory file. Below the top it must be in upper case, because progress.md may
// describe a progress bar, and a dated file must be in a journal, because it may be a blog post.
func (f *sourceFinder) isMemoryName(name string, atTop bool) bool {
	name = filepath.ToSlash(name)
	if classifyByName(name) == categoryJournal {
		return atTop || f.isNotesDirectory || journalPath().MatchString(name)
	}
	first, _, _ := strings.Cut(strings.ReplaceAll(record.GetStem(name), "_", "-"), "-")
	return classifyByName(name) != categoryNotes && (atTop || first == strings.ToUpper(first))
}

func isProjectDocument(name string) bool {
	return slices.Contains([]string{"readme", "changelog", "contributing", "agents", "claude"}, normalizeName(name))
}

// findIndexedNotes returns the files that MEMORY.md in directory links to, or nil if there is no such file.
func findIndexedNotes(directory string, entries []fs.DirEntry) map[string]bool {
	index := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return normalizeName(e.Name()) == "memory" && e.Type().IsRegular() })
	if index < 0 {
		return nil
	}
	linked := map[string]bool{}
	if info, err := entries[index].Info(); err == nil {
		text, _ := readText(filepath.Join(directory, entries[index].Name()), info) // addFile reports the error
		for _, link := range markdown.ParseLinks(text) {
			linked[path.Clean(link.Href)] = true
		}
	}
	return linked
}

// addFile adds the file at name as a source if isMemory is set, or if its front matter or structure identifies it as memory.
func (f *sourceFinder) addFile(name string, entry fs.DirEntry, isMemory bool) {
	info, err := entry.Info()
	var s *source
	if err == nil {
		s, err = f.readSource(name, info)
	}
	isMemory = err == nil && (isMemory || s.frontMatter.kind != "" || f.isNotesDirectory && s.category == categoryRecord)
	switch {
	case err != nil:
		f.skipFile(name, store.UnwrapPathError(err).Error())
	case f.isShared && s.frontMatter.kind == personalNote:
		f.privateNames = append(f.privateNames, entry.Name())
		f.skipFile(name, "it is a personal note; import it with scope private, or name the file itself")
	case f.isShared && isMemory && f.isIgnored(name):
		f.privateNames = append(f.privateNames, entry.Name())
		f.skipFile(name, "git ignores it, and the base is committed; import it with scope private, or name the file itself")
	case isMemory:
		if s.category == categoryNotes {
			s.category = categoryFacts // a topic file beside MEMORY.md or in a memory bank
		}
		f.sources = append(f.sources, s)
	case f.isNotesDirectory && !isProjectDocument(name):
		f.unrecognizedCount++
		f.skipFile(name, "it does not look like memory; name the file itself to import it")
	}
}

func (f *sourceFinder) skipFile(name, reason string) {
	f.skipped = append(f.skipped, Skipped{Path: f.formatOrigin(name), Reason: reason})
}

func (f *sourceFinder) readSource(name string, info fs.FileInfo) (*source, error) {
	text, err := readText(name, info)
	if err != nil {
		return nil, err
	}
	s := newSource(filepath.ToSlash(name), f.formatOrigin(name), text, info.ModTime())
	if relativePath, ok := f.toProjectPath(name); ok {
		s.projectPath = relativePath
	}
	return s, nil
}

func readText(name string, info fs.FileInfo) (string, error) {
	switch {
	case info.Mode()&fs.ModeSymlink != 0: // a link in a checkout could point to any file on the machine
		return "", errors.New("it is a link; name the file itself to import it")
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > record.MaxFileBytes:
		return "", fmt.Errorf("it is over the limit of %d MiB for one file", record.MaxFileBytes>>20)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return "", store.UnwrapPathError(err)
	}
	file := markdown.Parse(data)
	text := file.Text()
	if strings.ContainsRune(text, 0) {
		return "", errors.New("it is not text")
	}
	if line := file.FindUndecodableLine(); line >= 0 {
		return "", fmt.Errorf("line %d is not valid UTF-8; convert the file's encoding to UTF-8 first", line+1)
	}
	if !utf8.Valid(data) && strings.ContainsRune(text, utf8.RuneError) {
		return "", errors.New("it is not valid UTF-16; convert the file's encoding to UTF-8 first")
	}
	if isJSON(text) {
		return "", errors.New("it is JSON, which lore does not read; save it as Markdown first")
	}
	return strings.ReplaceAll(text, "\r", "\n"), nil
}

// isJSON reports whether text is a JSON document or JSON Lines.
func isJSON(text string) bool {
	text = strings.TrimSpace(text)
	first, _, _ := strings.Cut(text, "\n")
	return strings.IndexAny(text, "{[") == 0 && (json.Valid([]byte(text)) || text[0] == '{' && json.Valid([]byte(first)))
}

// finalizeSources applies the rules that depend on all sources, and sorts them by priority.
func (f *sourceFinder) finalizeSources() {
	latest := ""
	for _, s := range f.sources {
		latest = max(latest, s.handoffSortKey())
	}
	for _, s := range f.sources {
		switch key := normalizeName(s.origin); {
		case strings.HasPrefix(key, "handoff") && s.category == categoryState && s.handoffSortKey() < latest:
			s.category = categoryOutdatedState
		case key == "memory":
			s.clearIndexLines(f.privateNames)
		}
	}
	slices.SortStableFunc(f.sources, func(a, b *source) int { return cmp.Compare(a.computeRank(), b.computeRank()) })
}

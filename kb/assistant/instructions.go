package assistant

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// LoadedFiles are the project files that a host loads at startup in the project root.
type LoadedFiles struct {
	Files    []handoff.PreloadedFile
	Warnings []record.Problem // truncated or duplicated text, and broken imports
}

// The rules of Loaded's warnings.
const (
	RuleTruncated    = "instructions-cut"
	RuleDuplicated   = "instructions-twice"
	RuleBrokenImport = "instructions-import"
)

// ListLoadedFiles returns the instruction files that h loads in project, in load order.
func (h Host) ListLoadedFiles(project fs.FS) LoadedFiles {
	l := &loader{LoadedFiles: LoadedFiles{Files: []handoff.PreloadedFile{}}, project: project, host: h}
	h.loadInstructions(l)
	l.checkDuplicateLines()
	return l.LoadedFiles
}

// ResolveRecipient returns the size limit and the preloaded files of the assistant hostName, for [handoff.Options].
// An empty hostName gives the zero Recipient.
func ResolveRecipient(base *kb.Base, hostName string) (handoff.Recipient, error) {
	if hostName == "" {
		return handoff.Recipient{}, nil
	}
	host, err := Find(hostName)
	if err != nil {
		return handoff.Recipient{}, err
	}
	loaded := host.ListLoadedFiles(base.Dir)
	if !base.OpenedAtRoot() { // a host that starts in a subdirectory may not follow imports that lead out of it
		loaded.Files = slices.DeleteFunc(loaded.Files, func(f handoff.PreloadedFile) bool { return record.IsWithin(f.Path, record.BaseDir) })
	}
	return handoff.Recipient{MaxBytes: host.MaxBriefingBytes, PreloadedFiles: loaded.Files, Warnings: loaded.Warnings}, nil
}

// A loader simulates how one host loads its instruction files.
type loader struct {
	LoadedFiles
	project        fs.FS
	host           Host
	maxImportDepth int // 0 disables imports
}

func (l *loader) addWarning(rule, file string, line int, message, remedy string) {
	l.Warnings = append(l.Warnings, record.Problem{
		Rule: rule, Severity: record.Warning, Path: file, Line: line, Message: strings.TrimSuffix(message, "."), Remedy: remedy,
	})
}

// loadFiles loads each of names that exists, and reports whether any did.
func (l *loader) loadFiles(names ...string) bool {
	count := len(l.Files)
	for _, name := range names {
		l.loadWithImports(name, "", l.maxImportDepth)
	}
	return len(l.Files) > count
}

// loadFirstExisting loads the first of names that exists.
func (l *loader) loadFirstExisting(names ...string) {
	_ = slices.ContainsFunc(names, func(name string) bool { return l.loadFiles(name) })
}

// loadTree loads the files under directory that have one of suffixes and whose front matter satisfies isEnabled.
func (l *loader) loadTree(directory string, isEnabled func(frontMatter string) bool, suffixes ...string) {
	_ = fs.WalkDir(l.project, directory, func(name string, _ fs.DirEntry, _ error) error { // skip unreadable paths
		if slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) }) {
			if data, err := fs.ReadFile(l.project, name); err == nil && isEnabled(extractFrontMatter(data)) {
				l.loadFiles(name)
			}
		}
		return nil
	})
}

// extractFrontMatter returns the front matter of data without spaces and quotes, with a newline before each key.
func extractFrontMatter(data []byte) string {
	lines := markdown.Parse(data).Lines
	end := markdown.Scan(lines).FrontMatterEnd()
	return strings.NewReplacer(" ", "", `"`, "", "'", "").Replace(strings.Join(lines[:end], "\n"))
}

// loadWithImports loads the file name and its imports up to remainingDepth, and reports whether the file exists.
func (l *loader) loadWithImports(name, importer string, remainingDepth int) bool {
	if slices.ContainsFunc(l.Files, func(f handoff.PreloadedFile) bool { return f.Path == name }) {
		return true
	}
	data, err := fs.ReadFile(l.project, name)
	if err != nil {
		return false
	}
	file := markdown.Parse(data)
	l.Files = append(l.Files, handoff.PreloadedFile{Path: name, Bytes: len(data), ImportedBy: importer, Text: file.Text()})
	if remainingDepth == 0 {
		return true
	}
	blocks := markdown.Scan(file.Lines).Blocks
	for i, line := range file.Lines {
		if blocks[i] != markdown.Prose {
			continue
		}
		for _, target := range parseImports(line) {
			full := path.Join(path.Dir(name), target)
			if fs.ValidPath(full) && !l.loadWithImports(full, name, remainingDepth-1) &&
				record.IsMarkdown(strings.TrimRight(target, ".,;:)")) {
				l.addWarning(RuleBrokenImport, name, i+1, fmt.Sprintf("the import @%s leads to no file", target),
					"correct the path, with a space after it")
			}
		}
	}
	return true
}

// parseImports returns the relative paths that follow an "@" at the start of a word, outside code spans.
func parseImports(line string) []string {
	if !strings.Contains(line, "@") || strings.HasPrefix(strings.TrimSpace(line), "<!--") {
		return nil
	}
	var targets []string
	for i, text := range strings.Split(line, "`") {
		for _, word := range strings.Fields(text) {
			if target, ok := strings.CutPrefix(word, "@"); ok && i%2 == 0 && target != "" && target[0] != '/' && target[0] != '~' {
				targets = append(targets, target)
			}
		}
	}
	return targets
}

// markTruncated records that the host loads only the first retained bytes of f, and adds a warning.
func (l *loader) markTruncated(f *handoff.PreloadedFile, retained int) {
	f.TruncatedBytes = f.Bytes - retained
	line := 1 + strings.Count(f.Text[:min(retained, len(f.Text))], "\n")
	l.addWarning(RuleTruncated, f.Path, line, fmt.Sprintf("%s drops the last %d of this file's %d bytes", l.host.Title, f.TruncatedBytes,
		f.Bytes),
		"shorten it, or move detail into the knowledge base")
}

// minDuplicateLineBytes is the minimum length of a duplicate line; it excludes common headings and commands.
const minDuplicateLineBytes = 40

func (l *loader) checkDuplicateLines() {
	firstSeen := map[string]string{}
	for _, f := range l.Files {
		var count, first int
		var other string
		for i, line := range strings.Split(f.Text, "\n") {
			if line = strings.TrimLeft(line, " \t-*"); len(line) < minDuplicateLineBytes {
				continue
			}
			if in, seen := firstSeen[line]; !seen {
				firstSeen[line] = f.Path
			} else if in != f.Path && (count == 0 || in == other) {
				if count++; count == 1 {
					first, other = i+1, in
				}
			}
		}
		if count > 0 {
			message := fmt.Sprintf("%s loads %d of these lines from %s too", l.host.Title, count, other)
			l.addWarning(RuleDuplicated, f.Path, first, message, "keep them in one file")
		}
	}
}

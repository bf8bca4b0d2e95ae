package importer

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/record"
)

// The base is committed and shared. This file keeps ignored files and other projects' memory out of it.

// listIgnored returns a predicate for the absolute paths below directory that git ignores.
// If directory itself is ignored, the user has named it, and the predicate is always false.
func listIgnored(ctx context.Context, directory string) (func(file string) bool, error) {
	top := directory
	for !git.IsTopLevel(top) && filepath.Dir(top) != top {
		top = filepath.Dir(top)
	}
	isIgnoredName, err := git.NewRepo(top).ListIgnored(ctx)
	isIgnored := func(file string) bool {
		name, _ := filepath.Rel(top, file) // file is below top
		return isIgnoredName(filepath.ToSlash(name))
	}
	return func(file string) bool { return isIgnored(file) && (directory == top || !isIgnored(directory)) }, err
}

var (
	// encodedPath matches a directory name that encodes a project's absolute path, as in ~/.claude/projects.
	encodedPath     = lazy.Regexp(`^(?:-|[A-Za-z]--)`)
	nonAlphanumeric = lazy.Regexp(`[^A-Za-z0-9]`)
)

// isOtherProjectDirectory reports whether an assistant keeps the data of a project other than root in directory.
func isOtherProjectDirectory(directory, root string) bool {
	name := filepath.Base(directory)
	return filepath.Base(filepath.Dir(directory)) == "projects" && encodedPath().MatchString(name) &&
		!strings.EqualFold(name, nonAlphanumeric().ReplaceAllString(root, "-"))
}

// scopeDeclaration matches a line that names the working directory that a section applies to: "cwd: PATH", "applies_to: cwd=PATH".
var scopeDeclaration = lazy.Regexp(`(?i)^\W*(?:applies[_ ]to\b.*?\W)?cwd[*_]*\s*[:=][\s*"'\x60]*((?:[~/\\]|[a-z]:)[^;,"'\x60]*)`)

// readScopes reports for each line of s whether the nearest enclosing section that declares a working directory
// declares one in the project at root, and whether any section declares one outside it.
func readScopes(s *source, root string) (inScope []bool, hasOtherProject bool) {
	d := parseDocument(s, s.text)
	inScope = make([]bool, len(d.lines))
	var visit func(sec *section, applies bool)
	visit = func(sec *section, applies bool) {
		for _, line := range d.lines[sec.body:sec.ownEnd()] {
			if m := scopeDeclaration().FindStringSubmatch(line); m != nil {
				applies = isInProject(strings.TrimSpace(m[1]), root)
				hasOtherProject = hasOtherProject || !applies
				break
			}
		}
		for line := max(sec.Index, 0); line < sec.ownEnd(); line++ {
			inScope[line] = applies
		}
		for _, child := range sec.children {
			visit(child, applies)
		}
	}
	visit(d.root, false)
	return inScope, hasOtherProject
}

func isInProject(directory, root string) bool {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(directory, "~") {
		directory = filepath.Join(home, directory[1:])
	}
	if resolved, err := filepath.EvalSymlinks(directory); err == nil {
		directory = resolved
	}
	relative, err := filepath.Rel(root, directory)
	return err == nil && filepath.IsLocal(relative)
}

// restrictToProject handles a memory outside the project that covers several projects, as Codex's does.
// If any source declares another project, only the text that declares this one is imported.
func (f *sourceFinder) restrictToProject() {
	scopes, isShared := map[*source][]bool{}, false
	for _, s := range f.sources {
		if s.projectPath == "" {
			inScope, hasOtherProject := readScopes(s, f.root)
			scopes[s], isShared = inScope, isShared || hasOtherProject
		}
	}
	for _, s := range f.sources {
		if isShared && slices.Contains(scopes[s], false) {
			s.inScope = scopes[s]
			f.skipped = append(f.skipped, Skipped{Path: s.origin, Reason: "the text whose cwd is not in this project"})
		}
	}
}

// isOutOfScope reports whether any line of p may belong to another project.
func (p piece) isOutOfScope() bool {
	for line := range p.sourceLines {
		if line < len(p.source.inScope) && !p.source.inScope[line] {
			return true
		}
	}
	return false
}

// rerouteForScope sends to the log the pieces whose destination is not available in scope.
// Standing rules and facts become constraints, which stay in the briefing.
func rerouteForScope(pieces []piece, scope record.Scope) {
	for i := range pieces {
		if p := &pieces[i]; !p.destination.IsAvailableIn(scope) {
			if p.destination.Layer() == record.Static && p.kind == record.KindNote {
				p.kind = record.KindConstraint
			}
			p.destination = Log
		}
	}
}

package kb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/discover"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/personal"
	"github.com/lore/lore/kb/record"
)

// personalBases holds the personal bases that a project has opened.
type personalBases struct {
	mu       sync.Mutex
	byRoot   map[string]*Base
	mounted  []*Base // those whose items are in the project's snapshots
	problems []record.Problem
}

// Scope returns the scope of the items that are written to b.
func (b *Base) Scope() record.Scope { return b.scope }

// SupportsPersonalNotes reports whether b is a project that was opened with a data directory. b may be nil.
func (b *Base) SupportsPersonalNotes() bool { return b != nil && b.options.PersonalDirectory != "" }

// OpenScope returns the base that holds the project's items of scope. It creates nothing, and is closed with b.
func (b *Base) OpenScope(ctx context.Context, scope record.Scope) (*Base, error) {
	root := b.options.PersonalDirectory
	switch {
	case scope == b.scope || !scope.IsPersonal():
		return b, nil
	case !b.SupportsPersonalNotes():
		return nil, fmt.Errorf("scope %s is not available here: it needs a project, and HOME or XDG_DATA_HOME", scope)
	case scope == record.ScopePrivate:
		roots := b.findPrivateRoots(ctx)
		root = append(roots, personal.DerivePrivateRoot(root, b.Root(), personal.Identify(ctx, b.Dir)))[0]
	}
	return b.openPersonal(root, scope)
}

func (b *Base) findPrivateRoots(ctx context.Context) []string {
	identify := sync.OnceValue(func() personal.Identity { return personal.Identify(ctx, b.Dir) })
	return personal.FindPrivateRoots(b.options.PersonalDirectory, identify)
}

func (b *Base) openPersonal(root string, scope record.Scope) (*Base, error) {
	b.personal.mu.Lock()
	defer b.personal.mu.Unlock()
	if opened := b.personal.byRoot[root]; opened != nil {
		return opened, nil
	}
	dir, err := store.Open(root)
	if err != nil {
		return nil, fmt.Errorf("cannot open the %s notes: %w", scope, err)
	}
	options := b.options
	options.PersonalDirectory, options.CheckRules = "", nil
	opened := newBase(dir, ".", options, true)
	opened.scope, opened.project, opened.mount = scope, b, catalog.NewMount(dir, scope)
	if err := opened.loadConfig(); err != nil {
		return nil, fmt.Errorf("cannot open the %s notes in %s: %w", scope, root, err)
	}
	b.personal.byRoot[root] = opened
	return opened, nil
}

// listPersonalBases opens the project's existing personal bases, private ones first. It skips those that it reports in err.
func (b *Base) listPersonalBases(ctx context.Context) (bases []*Base, err error) {
	if !b.SupportsPersonalNotes() {
		return nil, nil
	}
	for _, root := range append(b.findPrivateRoots(ctx), b.options.PersonalDirectory) {
		if _, statErr := os.Stat(filepath.Join(root, record.BaseDir)); statErr != nil {
			continue
		}
		scope := record.ScopePrivate
		if root == b.options.PersonalDirectory {
			scope = record.ScopeUser
		}
		opened, openErr := b.openPersonal(root, scope)
		if err = errors.Join(err, openErr); openErr == nil && opened.Root() != b.Root() {
			bases = append(bases, opened)
		}
	}
	return bases, err
}

// HasPersonalNotes reports whether the project has a base of scope user or private.
func (b *Base) HasPersonalNotes(ctx context.Context) bool {
	bases, _ := b.listPersonalBases(ctx) // Warnings reports the error after a refresh
	return len(bases) > 0
}

// HasPrivateNotes reports whether the project had a base of scope private at the last refresh.
func (b *Base) HasPrivateNotes() bool {
	return slices.ContainsFunc(b.listMounted(), func(mounted *Base) bool { return mounted.scope == record.ScopePrivate })
}

// refreshPersonal syncs the mounts of the personal bases. A failure is a warning, so that it cannot block the project.
func (b *Base) refreshPersonal(ctx context.Context) (changed bool) {
	bases, err := b.listPersonalBases(ctx)
	var problems []record.Problem
	for _, mounted := range bases {
		_ = mounted.Dir.Recover(ctx) // the next write reports the error
		hasChanged, refreshErr := mounted.mount.Refresh(ctx, &discover.Records{}, nil)
		changed, err = changed || hasChanged, errors.Join(err, refreshErr)
		for _, problem := range mounted.mount.Snapshot().Skipped() {
			problem.Path = filepath.ToSlash(mounted.ResolvePath(problem.Path))
			problems = append(problems, problem)
		}
	}
	if err != nil {
		problems = append(problems, record.Problem{
			Rule: "unreadable", Severity: record.Warning, Path: b.options.PersonalDirectory, Message: err.Error(), Remedy: "its notes are skipped",
		})
	}
	b.personal.mu.Lock()
	defer b.personal.mu.Unlock()
	changed = changed || !slices.Equal(bases, b.personal.mounted)
	b.personal.mounted, b.personal.problems = bases, problems
	return changed
}

func (b *Base) listMounted() []*Base {
	b.personal.mu.Lock()
	defer b.personal.mu.Unlock()
	return b.personal.mounted
}

// ListOtherBases returns the existing bases that the project reads, except b.
func (b *Base) ListOtherBases() []*Base {
	project := cmp.Or(b.project, b)
	return slices.DeleteFunc(append([]*Base{project}, project.listMounted()...), func(other *Base) bool {
		return other == b || !other.HasMemory()
	})
}

// IncludePersonal returns s with the project's personal items.
func (s *Snapshot) IncludePersonal() *Snapshot {
	var mounts []*catalog.Catalog
	for _, mounted := range s.listMounted() {
		mounts = append(mounts, mounted.mount)
	}
	return &Snapshot{s.Base, s.Catalog.IncludePersonal(mounts)}
}

// ListPersonalPaths returns absolute paths, which need not exist, of which each personal write changes at least one.
func (b *Base) ListPersonalPaths() (paths []string) {
	if directory := b.options.PersonalDirectory; directory != "" {
		paths = []string{directory, filepath.Join(directory, personal.ProjectsDirectory)}
	}
	for _, mounted := range b.listMounted() {
		paths = append(paths, mounted.ResolvePath(record.LogDir), mounted.ResolvePath(record.DecisionDir))
	}
	return paths
}

// ResolvePath returns the absolute path for name, the Path of any item.
func (b *Base) ResolvePath(name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(b.Root(), name)
}

// unqualifyPath returns name relative to the root of b, if it is an absolute path in b.
func (b *Base) unqualifyPath(name string) string {
	return strings.TrimPrefix(name, filepath.ToSlash(b.Root())+"/")
}

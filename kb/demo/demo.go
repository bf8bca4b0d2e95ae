// Package demo writes a sample project whose history ends today.
//
// The sample is data: sample/project contains the initial files, and sample/history the steps that are replayed on them through
// the real write path.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/config"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/scaffold"
)

//go:embed sample
var sample embed.FS

// Create writes the sample project into dir, which must be empty or new, and opens it.
// Its history ends at options.Now. With a fixed clock in a named zone the output is deterministic.
func Create(ctx context.Context, dir string, options kb.Options) (*kb.Base, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	if err := Write(ctx, dir, options.Now()); err != nil {
		return nil, err
	}
	options.PersonalDirectory = "" // the sample shows no personal notes
	return kb.Open(dir, options)
}

// Write writes the sample into dir, which must be empty or new. Its history ends at now.
func Write(ctx context.Context, dir string, now time.Time) error {
	err := copyProject(dir)
	if err != nil {
		return err
	}
	r := &replay{items: map[string]record.Item{}, history: newHistory(), now: now}
	if r.base, err = kb.Open(dir, kb.Options{Now: func() time.Time { return r.now }}); err != nil {
		return err
	}
	defer r.base.Close()
	if err := r.executeSteps(ctx); err != nil {
		return fmt.Errorf("cannot write the sample: %w", err)
	}
	return r.history.createRepository(ctx, r.base.Git)
}

func copyProject(dir string) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new or empty directory for the sample", dir)
	}
	files, err := fs.Sub(sample, "sample/project")
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		return fmt.Errorf("cannot write the sample to %s: %w; name a new or empty directory that you can write to",
			dir, store.UnwrapPathError(err))
	}
	return nil
}

// A replay executes steps, setting the clock to the time of each.
type replay struct {
	base    *kb.Base
	now     time.Time
	items   map[string]record.Item // by title
	history *history
}

func (r *replay) executeSteps(ctx context.Context) error {
	if _, err := applyUnlocked(ctx, r, scaffold.Init(r.base, getZoneName(r.now))); err != nil {
		return err
	}
	if _, err := r.base.Refresh(ctx, nil); err != nil {
		return err
	}
	steps, err := loadSteps(r.base.Now())
	if err != nil {
		return err
	}
	r.history.markChanged(record.ContextFile, record.ConventionsFile)
	for _, s := range steps {
		r.now = s.timestamp
		if err := r.executeStep(ctx, s); err != nil {
			return fmt.Errorf("step %q: %w", s.When, err)
		}
	}
	return nil
}

// getZoneName returns the IANA name of the zone of t, or "" for the machine's.
func getZoneName(t time.Time) string {
	if name := t.Location().String(); t.Location() != time.Local {
		if _, err := config.LoadZone(name); err == nil {
			return name
		}
	}
	return ""
}

// applyUnlocked previews write and stores its edits directly. A private directory
// needs no lock, journal or fsync, and these would make a hundred writes slow.
func applyUnlocked[R any](ctx context.Context, r *replay, write *kb.Write[R]) (R, error) {
	result, err := write.Preview(ctx)
	for _, edit := range write.Edits() {
		file := filepath.Join(r.base.Dir.Root(), edit.Path)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, edit.After, 0o666))
		r.history.markChanged(edit.Path)
	}
	return result, err
}

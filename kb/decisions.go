package kb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/discover"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// AddDecision stages a decision record dated today in the project's record directory, and returns it as parsed. It supersedes the
// items in replaces, which then link to it.
func (tx *Tx) AddDecision(ctx context.Context, r record.DecisionInput, replaces ...record.Item) (record.Item, error) {
	writer, err := tx.NewDecisionWriter(tx.SelectDecisionDirectory(replaces))
	if err != nil {
		return record.Item{}, err
	}
	return writer.AddRecord(ctx, decision.Spec{DecisionInput: r, Date: tx.Today(), Commit: tx.Head(), Supersedes: replaces})
}

// A DecisionWriter stages decision records in one directory, which it lists only once.
type DecisionWriter struct {
	tx        *Tx
	directory string
	siblings  decision.PathSet
}

// NewDecisionWriter returns a writer for directory. Nothing else may add files there while it is in use.
func (tx *Tx) NewDecisionWriter(directory string) (*DecisionWriter, error) {
	paths, err := tx.List(directory)
	return &DecisionWriter{tx: tx, directory: directory, siblings: decision.NewPathSet(paths)}, err
}

// AddRecord stages the record that spec describes, with a new id, and returns it as parsed.
func (w *DecisionWriter) AddRecord(ctx context.Context, spec decision.Spec) (record.Item, error) {
	tx := w.tx
	if markdown.IsBlank(spec.Title) {
		return record.Item{}, errors.New("a decision needs a title; give some text")
	}
	text := slices.Concat([]LabeledText{{"the title", spec.Title}}, listFieldTexts(spec.Fields),
		[]LabeledText{{"the keywords", strings.Join(spec.Keywords, "\n")}})
	for _, option := range spec.Options {
		text = append(text, LabeledText{"a rejected option", option.Name + "\n" + option.Reason})
	}
	if err := tx.ValidateText(text...); err != nil {
		return record.Item{}, err
	}
	spec.ID = tx.newID(w.directory, fmt.Sprint(len(w.siblings), spec.DecisionInput))
	name, data, err := decision.Format(tx.Dir, w.directory, w.siblings, spec)
	if err != nil {
		return record.Item{}, err
	}
	w.siblings.Add(name)
	f := markdown.Parse(data)
	footer := len(f.Lines) - 1
	f.SetLine(footer, markdown.SignFooter(f.Lines[footer], tx.author))
	if err := tx.Write(name, f.Bytes()); err != nil {
		return record.Item{}, err
	}
	written, ok := decision.Parse(name, f)
	if !ok {
		return record.Item{}, fmt.Errorf("%s would be taken for a template or an index; choose another title", name)
	}
	item, err := tx.finalizeNewItem(ctx, written, spec.Supersedes)
	tx.SetSummary(fmt.Sprintf("decide %q", item.Title))
	return item, err
}

// CountRecordsByDirectory scans the whole project, and counts the decision records outside the base by directory.
func (b *Base) CountRecordsByDirectory(ctx context.Context) []record.DirectoryCount {
	records := b.Finder.FindAll(ctx, b.Config().DecisionDirectories)
	files, _ := catalog.ScanFiles(b.Dir, &records)
	var paths []string
	for _, file := range files {
		if record.IsWithin(file.Path, record.BaseDir) {
			continue
		}
		data, err := b.Dir.ReadFile(file.Path)
		if err == nil && len(catalog.Parse(file.Path, file.Role, markdown.Parse(data))) > 0 {
			paths = append(paths, file.Path)
		}
	}
	return records.CountByDirectory(paths)
}

// SelectDecisionDirectory returns the directory for a new record: that of a record in replaces, else the nearest record directory with the
// most records, else the base's. It never returns another package's directory.
func (tx *Tx) SelectDecisionDirectory(replaces []record.Item) string {
	for _, old := range replaces {
		if old.Layer == record.Decision {
			return decision.ResolveSeriesDirectory(old.Path)
		}
	}
	var files []string
	baseRecordCount := 0
	for _, file := range tx.Catalog.Files() {
		if file.Role == catalog.DecisionFile {
			files = append(files, file.Path)
		}
		if record.IsWithin(file.Path, record.DecisionDir) {
			baseRecordCount++
		}
	}
	records := tx.Catalog.Records()
	best, bestProximity := record.DecisionDir, 0
	if !tx.HasBase() && len(records.Directories) > 0 {
		best = records.Directories[0]
	}
	for _, directory := range records.CountByDirectory(files) {
		proximity := discover.RankProximity(directory.Directory, tx.start)
		switch isDeclared := slices.Contains(records.Directories, directory.Directory); {
		case isDeclared:
			proximity = max(proximity, 1)
		case tx.HasBase() && (!decision.AcceptsNewRecords(directory.Directory) || proximity == 1 && directory.Records <= baseRecordCount):
			proximity = 0 // a discovered directory alone does not override the base
		}
		if proximity > bestProximity {
			best, bestProximity = directory.Directory, proximity
		}
	}
	return best
}

package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"time"
)

// historyDir holds the journals of the latest changes, named by sequence number.
const historyDir = "undo"

// MaxHistoryLength is the number of changes that can be undone.
const MaxHistoryLength = 50

// ErrNoHistory reports that the undo history is empty.
var ErrNoHistory = errors.New("nothing to undo: no write by lore is remembered in this checkout")

// A Step is a change as stored in the journal and the history, with Patches instead of Edits.
type Step struct {
	Change
	ID      string    `json:"id"`     // unique, whereas Name is reused after an undo
	Name    string    `json:"-"`      // in the history, for Change.Undoes
	Branch  string    `json:"branch"` // as Callbacks.GetBranch returned it
	Time    time.Time `json:"time"`   // orders the steps of different bases
	Patches []Patch   `json:"patches"`
	// Directories are removed if the change or its undo leaves them empty. They are sorted deepest first.
	Directories []string `json:"folders,omitempty"`
}

// An Addition is an entry that a change added to the log, or an annotation that it added to an older entry.
type Addition struct {
	Path       string `json:"path"`
	ID         string `json:"id"` // the entry's, as are Date and Title
	Date       string `json:"date"`
	Title      string `json:"title"`
	Text       string `json:"text"` // the Markdown that was added
	Annotation bool   `json:"annotation,omitempty"`
}

// ReadLastStep returns the latest step that has not been undone.
func (d *Dir) ReadLastStep() (Step, error) {
	names := d.listHistory()
	if len(names) == 0 {
		return Step{}, ErrNoHistory
	}
	name := names[len(names)-1]
	data, err := d.ReadLocal(name)
	if err != nil {
		return Step{}, err
	}
	if data == nil {
		return Step{}, fmt.Errorf("%w: the last one was made by an earlier release, or before the project was copied", ErrNoHistory)
	}
	step := Step{Name: path.Base(name)}
	if json.Unmarshal(data, &step) != nil {
		return Step{}, fmt.Errorf("the undo data is corrupt; delete %s/%s, and use git to revert the change", LocalDir, historyDir)
	}
	return step, nil
}

// ListStepsSince returns the readable steps of the undo history that were committed after since, newest first.
func (d *Dir) ListStepsSince(since time.Time) []Step {
	var steps []Step
	for _, name := range slices.Backward(d.listHistory()) {
		if info, err := d.Stat(path.Join(LocalDir, name)); err != nil || !info.ModTime().After(since) {
			continue
		}
		if step, found := d.readStep(name); found {
			steps = append(steps, step)
		}
	}
	return steps
}

// ListAdditions returns the log additions of all steps in the undo history, newest first.
func (d *Dir) ListAdditions() []Addition {
	var added []Addition
	for _, name := range slices.Backward(d.listHistory()) {
		step, _ := d.readStep(name)
		added = append(added, step.Added...)
	}
	return added
}

func (d *Dir) readStep(name string) (step Step, found bool) {
	data, _ := d.ReadLocal(name)
	if json.Unmarshal(data, &step) != nil {
		return Step{}, false
	}
	return step, true
}

const stepDigits = 12

func (d *Dir) listHistory() []string {
	return slices.DeleteFunc(d.listLocal(historyDir), func(name string) bool {
		_, err := strconv.ParseUint(path.Base(name), 10, 32)
		return err != nil || len(path.Base(name)) != stepDigits
	})
}

// finalizeStep finalizes a step whose files are written: it moves the journal to the history, or deletes it.
func (d *Dir) finalizeStep(ctx context.Context, step Step) error {
	err := d.beforeStep("retire journal")
	switch {
	case err != nil:
	case step.Purges:
		err = d.purge(ctx, step.getJournalPath())
	case step.Undoes != "":
		err = d.RemoveLocal(path.Join(historyDir, path.Base(step.Undoes)))
	default:
		return d.addToHistory(step.getJournalPath())
	}
	if err != nil {
		return err
	}
	return d.RemoveLocal(step.getJournalPath())
}

func (d *Dir) addToHistory(journal string) error {
	names, last := d.listHistory(), 0
	if len(names) > 0 {
		last, _ = strconv.Atoi(path.Base(names[len(names)-1]))
	}
	for _, old := range names[:max(0, len(names)+1-MaxHistoryLength)] {
		_ = d.RemoveLocal(old)
	}
	from, err := d.resolveLocalPath(journal)
	if err != nil {
		return err
	}
	to, err := d.PrepareLocalPath(fmt.Sprintf("%s/%0*d", historyDir, stepDigits, last+1))
	if err != nil {
		return err
	}
	return os.Rename(from, to)
}

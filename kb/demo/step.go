package demo

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/review"
	"github.com/lore/lore/kb/savefile"
)

// A step is one action in a history file. It refers to items by title.
type step struct {
	When      string // a working day from 1 to lastDay, and a time of day
	timestamp time.Time
	By        string // the assistant's name, or "" for a person

	// Exactly one of these selects the action.
	Log, Decide                           string                      // the title of a new item
	Again, Correct, Close, Guard, Promote string                      // the title of an earlier one
	Commit                                string                      // a message; the commit includes Files and all changes in the base
	Ask                                   string                      // an unanswered question
	Archive                               bool                        // archive the previous quarter
	State                                 map[savefile.Field][]string // of the save file

	Kind                                                  record.Kind
	Background, Conclusion, Evidence, Next, Impact, Until string
	Rejected, Keywords, Files                             []string
	Replaces, Section, Text                               string
}

// executeStep executes s through the operation that a user would call.
func (r *replay) executeStep(ctx context.Context, s step) (err error) {
	var earlier []record.Item
	if title := cmp.Or(s.Replaces, s.Again, s.Correct, s.Close, s.Guard, s.Promote); title != "" {
		item, found := r.items[title]
		if !found {
			return fmt.Errorf("no earlier step has the title %q", title)
		}
		earlier = append(earlier, item)
	}
	if s.Promote != "" || s.Archive { // only these query the catalog
		if _, err := r.base.Refresh(ctx, nil); err != nil {
			return err
		}
	}
	switch ctx = kb.WithAuthor(ctx, s.By); {
	case s.Ask != "":
		err = inbox.UpdateQuestion(r.base, s.Ask, s.By, false)
	case s.Commit != "":
		err = r.history.addCommit(r.base.Dir, s)
	case s.Promote != "":
		promotion := review.Promotion{IDs: []string{earlier[0].ID}, To: review.ToContext, Section: s.Section}
		_, err = applyUnlocked(ctx, r, review.Promote(r.base, promotion))
	case s.Archive:
		_, err = applyUnlocked(ctx, r, review.Archive(r.base, (review.QuarterOf(r.base.Now())-1).String()))
	case s.State != nil:
		_, err = applyUnlocked(ctx, r, savefile.Update(r.base, branch, s.buildStateEdits()...))
	default:
		var item record.Item
		item, err = applyUnlocked(ctx, r, kb.NewWrite(r.base, kb.NeedsBase, func(ctx context.Context, tx *kb.Tx) (record.Item, error) {
			if s.Log != "" || s.Decide != "" {
				return s.addItem(ctx, tx, earlier)
			}
			return tx.Annotate(ctx, earlier[0], record.Annotation{Verb: s.getVerb(), Text: s.Text})
		}))
		r.items[item.Title] = item
	}
	return err
}

func (s step) addItem(ctx context.Context, tx *kb.Tx, replaces []record.Item) (record.Item, error) {
	fields := record.Fields{
		Background: s.Background, Conclusion: s.Conclusion, Evidence: s.Evidence, NextSteps: s.Next, Impact: s.Impact, Until: s.Until,
	}
	if s.Log != "" {
		entry := record.Entry{Topic: s.Log, Fields: fields, Kind: s.Kind, Keywords: s.Keywords, Files: s.Files}
		return tx.AddEntry(ctx, entry, replaces...)
	}
	resolution := record.DecisionInput{Title: s.Decide, Fields: fields, Keywords: s.Keywords}
	for _, option := range s.Rejected {
		resolution.Options = append(resolution.Options, capture.ParseOption(option))
	}
	writer, err := tx.NewDecisionWriter(record.DecisionDir)
	if err != nil {
		return record.Item{}, err
	}
	return writer.AddRecord(ctx, decision.Spec{DecisionInput: resolution, Date: tx.Today(), Supersedes: replaces})
}

func (s step) buildStateEdits() (edits []savefile.Edit) {
	for _, field := range savefile.ListFields() {
		if values := s.State[field]; values != nil {
			edits = append(edits, savefile.Edit{Action: savefile.Set, Field: field, Values: values})
		}
	}
	return edits
}

func (s step) getVerb() record.Verb {
	switch {
	case s.Correct != "":
		return record.Corrected
	case s.Close != "":
		return record.Closed
	case s.Guard != "":
		return record.Guarded
	}
	return record.SeenAgain
}

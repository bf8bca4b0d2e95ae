// Package capture records notes and decisions: it infers the missing fields, compares the result with the base, and writes,
// merges or refuses it.
package capture

import (
	"errors"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/record"
)

// An Outcome is the result status of a note or a decision.
type Outcome string

// The outcomes.
const (
	Written   Outcome = "written"
	Merged    Outcome = "merged"    // an item with the same content was annotated
	Unchanged Outcome = "unchanged" // all of its content was already recorded today
	Refused   Outcome = "refused"
)

// A Reason is the cause for not writing a note as a separate item.
type Reason string

// The reasons.
const (
	ReasonRepeat   Reason = "repeat"
	ReasonConflict Reason = "conflict"
	ReasonSecret   Reason = "secret"
)

// A Result describes an applied or previewed capture.
type Result struct {
	Outcome Outcome `json:"outcome"`
	Reason  Reason  `json:"reason"`
	DryRun  bool    `json:"dry_run"`
	// Item is the item that was written or merged into. After a refusal it is the unwritten item without an id, or nil if it
	// contains a secret.
	Item    *record.Item    `json:"item"`
	Matches []Match         `json:"matches"` // at most five, blocking matches first
	Advice  []string        `json:"advice"`
	Secret  *kb.SecretError `json:"secret,omitempty"`

	// Filled is the note with every inferred value in its field and no Text, for editing in a form.
	Filled Note `json:"-"`

	duplicatesResolved bool // an option resolves duplicates
}

// FindUncertainMatch returns the low-confidence repeat or conflict of a written item, unless an option resolves duplicates.
func (r Result) FindUncertainMatch() (Match, bool) {
	if r.Outcome != Written || r.duplicatesResolved || len(r.Matches) == 0 {
		return Match{}, false
	}
	first := r.Matches[0]
	return first, first.Unsure && first.Relation != record.RelationRejected && first.Layer != record.Static && first.Scope == r.Item.Scope
}

// A Match is an item that a new one repeats, contradicts, revives or resembles.
type Match = match.Match

// convertSecretError converts a SecretError into a refusal, and returns any other result unchanged.
func convertSecretError(tx *kb.Tx, r Result, err error) (Result, error) {
	if secret, ok := errors.AsType[*kb.SecretError](err); ok {
		tx.Discard()
		return Result{Outcome: Refused, Reason: ReasonSecret, DryRun: tx.DryRun, Secret: secret}, nil
	}
	return r, err
}

// dropReplaced removes the matches with the replaced items. A preview keeps them for comparison.
func (r *Result) dropReplaced(replaced []record.Item) {
	r.Matches = slices.DeleteFunc(r.Matches, func(m Match) bool {
		return !r.DryRun && slices.ContainsFunc(replaced, func(old record.Item) bool { return old.ID == m.ID })
	})
}

// Package handoff assembles the briefing that the next model starts from.
//
// It collects candidates from the index, without reading most of their files. It allocates the budget to them in priority order,
// as a summary line or in full, and renders the result in reading order. The output is deterministic for the same files.
package handoff

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/proposal"
)

const (
	// DefaultBudget is twice the tokens of a static layer at its size guide.
	DefaultBudget = 4000
	// DefaultDays is the number of active days in the recent log.
	DefaultDays = 7
)

// Options configure a briefing. The zero value selects the defaults.
type Options struct {
	Task     string // the next session's task; matching items get priority, or else those that cite the changed files
	Days     int    // active days of recent log: 0 selects the default, and a negative value none
	Budget   int    // in tokens: 0 is the default
	Name     string // of the save file; "" is the branch's
	Review   bool   // also fill in Briefing.Review
	TextOnly bool   // skip Included, Omitted and Review, which are slow with thousands of omissions

	Recipient   Recipient
	SkipModels  bool // the review finds new proposals only lexically, because the models take seconds
	ProjectOnly bool // omit personal notes
}

// A Briefing is the text for the next model, with its size and its included and omitted items.
type Briefing struct {
	Text     string     `json:"text"`
	Bytes    int        `json:"bytes"`
	Tokens   int        `json:"tokens"`
	Budget   int        `json:"budget"`
	Cap      int        `json:"cap"` // in bytes, or 0
	Included []string   `json:"included"`
	Omitted  []Omission `json:"omitted"`
	// Incomplete is set if the goal, off-limits, and open shims and blockers exceed the limit.
	Incomplete bool   `json:"incomplete"`
	Review     Review `json:"review,omitzero"`
	// Proposals involve a briefed item. Without Options.Review, they are only those that were found earlier.
	Proposals []proposal.Proposal `json:"proposals"`
}

// An Omission is a candidate that is not in the briefing.
type Omission struct {
	ID     string `json:"id"`
	Reason Reason `json:"reason"`
}

// A Reason is the cause of an Omission: one of these constants, or the status of an inactive item.
type Reason string

// The reasons.
const (
	NoRoom    Reason = "budget"
	Dropped   Reason = "dropped"
	Promoted  Reason = "promoted"
	Guarded   Reason = "guarded"
	Duplicate Reason = "duplicate"
	Unfilled  Reason = "unfilled"
	Imported  Reason = "imported"
	Gone      Reason = "gone" // its file changed while the briefing was made
)

// Assemble builds the briefing for base. The result is deterministic, and never exceeds the budget or byte limit in o.
func Assemble(ctx context.Context, base *kb.Base, o Options) (Briefing, error) {
	d, b, err := assembleDraft(ctx, base, o)
	if err != nil || o.TextOnly {
		return b, err
	}
	if err := d.addOmittedItems(ctx); err != nil {
		return Briefing{}, err
	}
	b.Included, b.Omitted = d.listIncludedAndOmitted()
	b.Proposals = d.proposals.Proposals
	if o.Review {
		b.Review = d.buildReview(b)
	}
	return b, ctx.Err()
}

func assembleDraft(ctx context.Context, base *kb.Base, o Options) (*draft, Briefing, error) {
	if err := o.validate(); err != nil {
		return nil, Briefing{}, err
	}
	limit := size{tokens: cmp.Or(o.Budget, DefaultBudget), bytes: unlimited}
	maxBytes := o.Recipient.MaxBytes
	if maxBytes > 0 {
		limit.bytes = maxBytes - envelopeBytes
	}
	d, err := collectCandidates(ctx, base, o)
	if err != nil {
		return nil, Briefing{}, err
	}
	text, used := d.fitToLimit(limit)
	if o.Review {
		d.progress = d.loadProgress(ctx)
	}
	successorCount := len(d.sections[successors])
	if err := d.loadProposals(ctx); err != nil {
		return nil, Briefing{}, err
	}
	if len(d.sections[successors]) > successorCount {
		text, used = d.fitToLimit(limit)
	}
	b := Briefing{Text: text, Bytes: len(text), Tokens: used.tokens, Budget: limit.tokens, Cap: maxBytes, Incomplete: d.isIncomplete()}
	return d, b, d.err
}

func (o Options) validate() error {
	if o.Budget < 0 {
		return fmt.Errorf("invalid budget %d: a budget cannot be negative; expected a number of tokens, such as 2000", o.Budget)
	}
	return catalog.CheckQuery(o.Task)
}

// listIncludedAndOmitted lists each candidate once. Included save-file values are listed by the id of the file.
func (d *draft) listIncludedAndOmitted() (included []string, omitted []Omission) {
	isListed := map[string]bool{"": true}
	for _, c := range d.listCandidates() {
		switch {
		case c.level == levelOmitted:
			omitted = append(omitted, Omission{ID: c.key, Reason: c.getOmissionReason()})
		case !isListed[c.id]:
			isListed[c.id] = true
			included = append(included, c.id)
		}
	}
	return included, slices.DeleteFunc(omitted, func(o Omission) bool { return isListed[o.ID] }) // it is quoted as a successor
}

// Package inbox lists what needs a person's review: unreviewed writes by assistants, unanswered questions, and proposals. Its state
// is local to one checkout.
package inbox

import (
	"context"
	"errors"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/proposal"
)

// An Inbox holds the pending writes and questions, newest first, and the open proposals.
type Inbox struct {
	Writes    []Write             `json:"writes"`
	Questions []Question          `json:"questions"`
	Proposals []proposal.Proposal `json:"-"`
}

// Len returns the number of writes, questions and proposals.
func (in Inbox) Len() int { return len(in.Writes) + len(in.Questions) + len(in.Proposals) }

// Keys returns the keys of the writes, and then those of the questions.
func (in Inbox) Keys() []string {
	var keys []string
	for _, w := range in.Writes {
		keys = append(keys, w.Key)
	}
	for _, q := range in.Questions {
		keys = append(keys, q.Key)
	}
	return keys
}

// Load returns the inbox of base. It runs no model, but includes the proposals that the models or the assistant found earlier.
func Load(ctx context.Context, base *kb.Base) (Inbox, error) {
	snapshot, err := base.Snapshot(ctx)
	if err != nil {
		return Inbox{}, err
	}
	writes, err := listWrites(ctx, snapshot)
	if err != nil {
		return Inbox{}, err
	}
	found, err := proposal.Find(ctx, base, proposal.Request{LexicalOnly: true})
	if errors.Is(err, kb.ErrNoBase) { // the project has only personal notes
		err = nil
	}
	return Inbox{Writes: writes, Questions: listQuestions(base), Proposals: found.Proposals}, err
}

// Clear removes the writes and questions with these keys from the inbox. It changes no file of the base.
func Clear(ctx context.Context, base *kb.Base, keys ...string) error {
	if err := removeQuestions(base, keys); err != nil {
		return err
	}
	return base.MarkReviewed(ctx, keys)
}

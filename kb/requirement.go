package kb

import "github.com/lore/lore/kb/internal/store"

// A Precondition is the precondition that a project must meet for an operation.
type Precondition int

// The preconditions.
const (
	NeedsBase    Precondition = iota // knowledge-base/
	NeedsMemory                      // a base, or decision records outside one
	NeedsHistory                     // undo history
	NeedsNothing                     // the operation creates a base
)

// CheckPrecondition returns ErrNoBase, or store.ErrNoHistory, if the project does not meet need.
func (b *Base) CheckPrecondition(need Precondition) error {
	if need == NeedsBase && !b.HasBase() || need == NeedsMemory && !b.HasMemory() {
		return b.newNoBaseError()
	}
	if need == NeedsHistory && !b.Dir.Exists(store.LocalDir) {
		return store.ErrNoHistory
	}
	return nil
}

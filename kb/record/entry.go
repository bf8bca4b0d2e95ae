package record

import (
	"fmt"
	"slices"
	"strings"
)

// A Kind is the category of an entry.
type Kind string

// The kinds.
const (
	KindNote       Kind = "note"
	KindDecision   Kind = "decision"
	KindRejected   Kind = "rejected"
	KindConstraint Kind = "constraint"
	KindPitfall    Kind = "pitfall"
	KindShim       Kind = "shim"
	KindBlocker    Kind = "blocker"
)

// ListKinds lists every kind.
func ListKinds() []Kind {
	return []Kind{KindNote, KindDecision, KindRejected, KindConstraint, KindPitfall, KindShim, KindBlocker}
}

// ParseKind parses name as a kind, ignoring case.
func ParseKind(name string) (Kind, error) {
	kind := Kind(strings.ToLower(strings.TrimSpace(name)))
	if !slices.Contains(ListKinds(), kind) {
		return "", fmt.Errorf("invalid kind %q: expected note, decision, rejected, constraint, pitfall, shim or blocker", name)
	}
	return kind, nil
}

// StaysOpen reports whether entries of this kind are open until they are explicitly closed.
func (k Kind) StaysOpen() bool { return k == KindShim || k == KindBlocker }

// The input size limits. Larger input is rejected immediately.
const (
	MaxEntryBytes = 64 << 10
	MaxFileBytes  = 16 << 20
	MaxQueryBytes = 4 << 10
)

// An Entry is the input for a new log entry. Its fields are plain text, which the formatter escapes.
type Entry struct {
	Topic    string
	Fields   Fields // Prose is Markdown, and is not escaped
	Kind     Kind
	Keywords []string
	Files    []string
}

// A DecisionInput is the input for a new decision record.
type DecisionInput struct {
	Title    string
	Fields   Fields // Background, Conclusion, Impact and Origin
	Options  []Option
	Keywords []string
}

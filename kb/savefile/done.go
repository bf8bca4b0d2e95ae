package savefile

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/record"
)

// entryKindsByField maps each field that is moved to the log to its entry kind.
var entryKindsByField = map[Field]record.Kind{
	Decisions: record.KindDecision, Constraints: record.KindConstraint, Rejected: record.KindRejected,
	Failures: record.KindBlocker, RuledOut: record.KindNote,
}

// FinishResult is the result of Finish.
type FinishResult struct {
	Path      string          `json:"path"`
	Outcome   capture.Outcome `json:"outcome"` // written, or refused with the file kept
	Reason    capture.Reason  `json:"reason"`
	Moved     []Moved         `json:"moved"`
	Dropped   []Note          `json:"dropped"`
	Conflicts []Conflict      `json:"conflicts"`
}

// Moved is a value that was added to the log.
type Moved struct {
	Note
	Outcome capture.Outcome `json:"outcome"` // written, or merged or unchanged if an equivalent item exists
	Item    *record.Item    `json:"item"`
}

// A Conflict is a value that contradicts a recorded item.
type Conflict struct {
	Note
	Match capture.Match `json:"match"`
}

// A move is a value to add to the log.
type move struct {
	Note
	entry capture.Note
}

// Finish moves a save file's decisions, constraints, rejections, ruled-out causes and open failures into
// the log and removes the file, as one change. A conflict is a result that changes nothing.
func Finish(base *kb.Base, name string) *kb.Write[FinishResult] {
	var precomputed capture.Precomputed
	return kb.NewWrite(base, kb.NeedsBase, func(ctx context.Context, tx *kb.Tx) (FinishResult, error) {
		return stageFinish(ctx, tx, ResolveName(ctx, tx.Git, name), precomputed)
	}).WithPreparation(func(ctx context.Context, snapshot *kb.Snapshot) error {
		if !base.HasModels() {
			return nil
		}
		state, err := Read(ctx, base, name)
		if err != nil {
			return err
		}
		moves, _ := partitionValues(ctx, base, state)
		notes := make([]capture.Note, len(moves))
		for i, move := range moves {
			notes[i] = move.entry
		}
		precomputed, err = capture.PrecomputeMatches(ctx, snapshot, notes...)
		return err
	})
}

// stageFinish stages the log entries and the removal of the save file called name. On a conflict it stages nothing.
func stageFinish(ctx context.Context, tx *kb.Tx, name string, precomputed capture.Precomputed) (FinishResult, error) {
	f, err := tx.ReadFile(GetPath(name))
	if err != nil {
		return FinishResult{}, err
	}
	state := Parse(name, f)
	if !state.Exists {
		return FinishResult{}, fmt.Errorf(`there is no save file for %q; "lore list --layer state" shows those that are open`, name)
	}
	if err := checkConflict(state.Path, f.Lines); err != nil {
		return FinishResult{}, err
	}
	moves, dropped := partitionValues(ctx, tx.Base, state)
	done := FinishResult{Path: state.Path, Outcome: capture.Written, Dropped: dropped}
	if done.Conflicts, err = findConflicts(ctx, tx, moves, precomputed); err != nil {
		return FinishResult{}, err
	}
	if len(done.Conflicts) > 0 {
		return FinishResult{Path: state.Path, Outcome: capture.Refused, Reason: capture.ReasonConflict, Conflicts: done.Conflicts}, nil
	}
	unreviewed := tx.LoadUnreviewed()
	for _, m := range moves {
		var result capture.Result
		// An assistant's unreviewed value stays attributed to it, whoever finishes the work.
		err := tx.SignAs(unreviewed.FindTextAuthor(state.Path, m.Text), func() (err error) {
			result, err = capture.StageNote(ctx, tx, m.entry)
			return err
		})
		if err != nil {
			return FinishResult{}, err
		}
		done.Moved = append(done.Moved, Moved{Note: m.Note, Outcome: result.Outcome, Item: result.Item})
	}
	tx.SetSummary("state done " + name)
	return done, tx.Write(state.Path, nil)
}

// partitionValues partitions state into the values to log and those to drop. A failed check is logged if the code is unchanged since it
// ran.
func partitionValues(ctx context.Context, base *kb.Base, state State) (moves []move, dropped []Note) {
	addValue := func(note Note, kind record.Kind) {
		if kind == "" {
			note.Text = base.RedactSecrets(note.Text)
			dropped = append(dropped, note)
			return
		}
		text := note.Text
		if note.Heading == RuledOut.Heading() { // without its heading, a cause that was ruled out would read as a finding
			text = note.Heading + ": " + text
		}
		moves = append(moves, move{Note: note, entry: capture.Note{Text: text, Kind: kind}})
	}
	for _, field := range ListFields() {
		for _, text := range state.Fields[field] {
			addValue(Note{Heading: field.Heading(), Text: text}, entryKindsByField[field])
		}
	}
	for i, drift := range ComputeDrifts(ctx, base, state.Checks) {
		check, kind := state.Checks[i], record.Kind("")
		if check.ExitCode != 0 && !drift.Changed {
			kind = entryKindsByField[Failures]
		}
		addValue(Note{Heading: Checks.Heading(), Text: check.FormatCommand() + " " + check.FormatOutcome()}, kind)
	}
	for _, note := range state.Notes {
		addValue(Note{Heading: cmp.Or(note.Heading, "Notes"), Text: note.Text}, "")
	}
	return moves, dropped
}

// findConflicts compares each of moves with the base, and returns the conflicts.
func findConflicts(ctx context.Context, tx *kb.Tx, moves []move, precomputed capture.Precomputed) ([]Conflict, error) {
	var conflicts []Conflict
	for _, m := range moves {
		if err := tx.ValidateText(kb.LabeledText{Label: "the save file's section " + m.Heading, Value: m.Text}); err != nil {
			return nil, err
		}
		matches, err := capture.FindMatches(ctx, tx, m.entry, precomputed)
		if err != nil {
			return nil, err
		}
		if len(matches) > 0 && matches[0].IsBlocking() && matches[0].Relation == record.RelationConflict {
			conflicts = append(conflicts, Conflict{Note: m.Note, Match: matches[0]})
		}
	}
	return conflicts, nil
}

package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
)

// An Action is the user's decision about some entries or a static line.
type Action string

// The actions.
const (
	DoPromote Action = "promote"
	DoMerge   Action = "merge"  // the others are marked as duplicates of the first
	DoGuard   Action = "guard"  // Text is the test that enforces them, as PATH[:TEST]
	DoClose   Action = "close"  // Text is the optional reason
	DoRemove  Action = "remove" // Line is removed from the static layer
	DoKeep    Action = "keep"   // they remain unchanged
	DoSkip    Action = "skip"   // not decided yet
)

// A Choice is one pending decision.
type Choice struct {
	Action    Action    `json:"action"`
	IDs       []string  `json:"ids"`
	Line      string    `json:"line,omitempty"` // the text of the stale line that it applies to
	Text      string    `json:"text,omitempty"`
	Promotion Promotion `json:"promotion,omitzero"`
}

// A Session holds the pending choices for a quarter. The base does not change until it is applied.
type Session struct {
	Quarter string   `json:"quarter"`
	Choices []Choice `json:"choices"`
}

// appliesTo reports whether c applies to the stale line or, if line is "", to any of ids.
func (c Choice) appliesTo(ids []string, line string) bool {
	return c.Line == line && (line != "" || slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(c.IDs, id) }))
}

// FindChoice returns the choice for the stale line or, if line is "", for the entry id.
func (s Session) FindChoice(id, line string) (Choice, bool) {
	for _, c := range s.Choices {
		if c.appliesTo([]string{id}, line) {
			return c, true
		}
	}
	return Choice{}, false
}

// WithoutChoices returns s without its choices for the stale line or, if line is "", for any of ids.
func (s Session) WithoutChoices(ids []string, line string) Session {
	s.Choices = slices.DeleteFunc(slices.Clone(s.Choices), func(c Choice) bool { return c.appliesTo(ids, line) })
	return s
}

// WithChoice returns s with c replacing any earlier choices for the same entries or line.
func (s Session) WithChoice(c Choice) Session {
	s = s.WithoutChoices(c.IDs, c.Line)
	s.Choices = append(s.Choices, c)
	return s
}

// getSessionPath returns the path of the session file for quarter, relative to the local directory.
func getSessionPath(quarter string) (string, error) {
	q, err := ParseQuarter(quarter)
	return "drafts/review-" + q.String() + ".json", err
}

// LoadSession returns the saved choices for quarter, which may be empty.
func LoadSession(base *kb.Base, quarter string) (Session, error) {
	s := Session{Quarter: quarter}
	name, err := getSessionPath(quarter)
	if err != nil {
		return s, err
	}
	data, err := base.Dir.ReadLocal(name)
	if err != nil || data == nil {
		return s, err
	}
	if err := json.Unmarshal(data, &s); err != nil {
		err = fmt.Errorf("cannot parse %s/%s: %w; delete it to restart the review", store.LocalDir, name, err)
		return Session{Quarter: quarter}, err
	}
	return s, nil
}

// SaveSession stores the choices of s. It rejects a secret, as a write does.
func SaveSession(base *kb.Base, s Session) error {
	name, err := getSessionPath(s.Quarter)
	if err != nil {
		return err
	}
	if len(s.Choices) == 0 {
		return base.Dir.RemoveLocal(name)
	}
	for _, c := range s.Choices {
		if err := cmp.Or(c.Promotion.validateText(base), base.ValidateText(kb.LabeledText{Label: "the text", Value: c.Text})); err != nil {
			return err
		}
	}
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	return base.Dir.WriteLocal(name, data)
}

// SessionResult is the result of applying a session.
type SessionResult struct {
	Before Size `json:"before"`
	After  Size `json:"after"`
}

// ApplySession applies all choices of s as one write. If archive is set, it also archives the quarter.
func ApplySession(base *kb.Base, s Session, archive bool) *kb.Write[SessionResult] {
	return kb.NewWrite(base, kb.NeedsBase, func(ctx context.Context, tx *kb.Tx) (SessionResult, error) {
		return stageSession(ctx, tx, s, archive)
	})
}

func stageSession(ctx context.Context, tx *kb.Tx, s Session, archive bool) (SessionResult, error) {
	before, err := loadStatic(tx.Snapshot, tx.Draft)
	if err == nil {
		err = stageChoices(ctx, tx, s.Choices)
	}
	if err == nil && archive {
		_, err = stageArchive(ctx, tx, s.Quarter)
	}
	if err != nil {
		return SessionResult{}, err
	}
	after, err := loadStatic(tx.Snapshot, tx.Draft)
	if err != nil {
		return SessionResult{}, err
	}
	tx.SetSummary("review " + s.Quarter)
	tx.AfterCommit(func(context.Context) error {
		// Retain the keep choices until the quarter is archived, so that they are not requested again.
		s.Choices = slices.DeleteFunc(slices.Clone(s.Choices), func(c Choice) bool { return archive || c.Action != DoKeep })
		return SaveSession(tx.Base, s)
	})
	return SessionResult{Before: before.measureSize(), After: after.measureSize()}, nil
}

// stageChoices stages choices in tx.
func stageChoices(ctx context.Context, tx *kb.Tx, choices []Choice) error {
	for _, c := range choices {
		if err := c.stageChoice(ctx, tx); err != nil {
			return fmt.Errorf("cannot %s %s: %w", c.Action, strings.Join(c.IDs, ", "), err)
		}
	}
	return nil
}

func (c Choice) stageChoice(ctx context.Context, tx *kb.Tx) error {
	switch c.Action {
	case DoKeep, DoSkip:
		return nil
	case DoPromote:
		promotion, err := runPromotion(ctx, tx, c.Promotion, nil)
		if err == nil && promotion.result.Outcome == capture.Refused {
			err = fmt.Errorf("the line now repeats or contradicts %.60q; choose again", promotion.result.Matches[0].Text)
		}
		return err
	case DoMerge:
		return mergeEntries(ctx, tx, c.IDs)
	case DoGuard:
		return closeEntries(ctx, tx, c.IDs, "", c.Text)
	case DoClose:
		return closeEntries(ctx, tx, c.IDs, c.Text, "")
	case DoRemove:
		return removeLine(tx, c.Line)
	}
	return fmt.Errorf("unknown action %q; choose again", c.Action)
}

func closeEntries(ctx context.Context, tx *kb.Tx, ids []string, text, guard string) error {
	for _, id := range ids {
		if _, err := amend.StageClose(ctx, tx, id, text, guard); err != nil {
			return err
		}
	}
	return nil
}

// mergeEntries keeps the first of ids, and marks the others as its duplicates.
func mergeEntries(ctx context.Context, tx *kb.Tx, ids []string) error {
	items, err := resolveItems(ctx, tx.GetItem, ids)
	if err != nil {
		return err
	}
	if len(items) < 2 || !items[0].IsActive() {
		return errors.New("invalid merge: expected at least two entries, of which the first is active")
	}
	kept := items[0]
	for _, duplicate := range items[1:] {
		if slices.Contains(duplicate.SupersededBy, kept.ID) {
			continue
		}
		if err := tx.MergeItems(ctx, duplicate, kept); err != nil {
			return err
		}
	}
	return nil
}

func removeLine(tx *kb.Tx, text string) error {
	static, err := loadStatic(tx.Snapshot, tx.Draft)
	if err != nil {
		return err
	}
	line, err := static.findLine(text)
	if err != nil {
		return err
	}
	return tx.EditFile(line.Path, func(f *markdown.File) { f.Splice(line.Line-1, skipIndentedCode(f, line.EndLine)) })
}

package proposal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

const (
	maxCallCount = 4
	// batchBytes limits the statements of one call. Its subjects get up to two fifths of it, and its lines a quarter.
	batchBytes = 64 << 10
	// labelBytes approximates the number and label of a statement in a prompt.
	labelBytes = 40
	// neighbourCount is the number of items that each retrieval method adds for one subject.
	neighbourCount = 4
)

const pairsTask = `The numbered statements come from one software project's memory. Standing rules and planned steps come first, and
the others follow in chronological order. Find every pair in which a later statement does one of these to an earlier one:

- repeats: it states the same fact, rule, lesson or rejection again, often in entirely different words or through a new incident.
  Keeping only one of the two would lose no instruction.
- replaces: it gives a different value, choice or rule for the same thing, so that the earlier statement no longer holds.
- resolves: it shows that the earlier blocker is cleared, that the workaround is removed, or that the planned step is done.

Judge by meaning. A true pair may share no word, and need not mention the earlier statement or say that anything changed.
Shared wording is no evidence. Do not report two statements that can both stay in force and each add something: the same pattern
applied to another component, platform or limit; a further detail or another problem in the same area; partial progress.
Take each statement in turn as the later one, and give at most one earlier statement for it, plus any standing rule or planned
step that it affects. If a point is made three times, pair each repeat with the first. Standing rules and planned steps are
only ever the earlier side. Most statements belong to no pair, and the list may be empty.`

type pairsReply struct {
	Pairs []struct {
		Earlier  int      `json:"earlier"`
		Later    int      `json:"later"`
		Relation Relation `json:"relation"`
	} `json:"pairs"`
}

// Ask has the assistant read the statements of request in at most maxCallCount calls, and stores the proposals for [Find]. If they
// do not fit, those that it has not read come first, so that another Ask continues. Calls before an error remain stored.
func Ask(ctx context.Context, base *kb.Base, j *judge.Judge, request Request) error {
	snapshot, err := base.ProjectSnapshot(ctx)
	if err != nil {
		return err
	}
	scope, err := loadScope(ctx, snapshot, request)
	if err != nil {
		return err
	}
	lines, items, judged := scope.statements[:scope.lineCount], scope.statements[scope.lineCount:], loadState(base).Judged
	subjects, subjectBytes := items, batchBytes // a small scope is read in one call
	if countFitting(items, batchBytes*3/4) < len(items) {
		if subjectBytes = batchBytes * 2 / 5; scope.requestedCount > scope.lineCount {
			subjects = scope.statements[scope.lineCount:scope.requestedCount]
		}
	}
	subjects, lines = sortUnjudgedFirst(subjects, judged), sortUnjudgedFirst(lines, judged)
	for call := 0; call < maxCallCount && len(subjects) > 0; call++ {
		subjectCount := countFitting(subjects, subjectBytes)
		neighbours, err := retrieveNeighbours(ctx, snapshot.Catalog, subjects[:subjectCount])
		if err != nil {
			return err
		}
		required := slices.Concat(subjects[:subjectCount], lines[:countFitting(lines, batchBytes/4)])
		batch := removeDuplicates(slices.Concat(required, neighbours, lines, items))
		if err := judgeBatch(ctx, base, j, batch[:countFitting(batch, batchBytes)], required); err != nil {
			return err
		}
		subjects = subjects[subjectCount:]
	}
	return nil
}

func sortUnjudgedFirst(statements []Statement, judged map[string]bool) []Statement {
	unjudged := slices.DeleteFunc(slices.Clone(statements), func(s Statement) bool { return judged[s.key] })
	return removeDuplicates(append(unjudged, statements...))
}

func removeDuplicates(statements []Statement) []Statement {
	seen := map[string]bool{}
	return slices.DeleteFunc(statements, func(s Statement) bool {
		isDuplicate := seen[s.key]
		seen[s.key] = true
		return isDuplicate
	})
}

// countFitting returns the length of the longest prefix of statements that takes at most maxBytes in a prompt.
func countFitting(statements []Statement, maxBytes int) int {
	for i, s := range statements {
		if maxBytes -= min(len(s.Text), 2*maxPartBytes) + labelBytes; maxBytes < 0 {
			return i
		}
	}
	return len(statements)
}

// retrieveNeighbours returns the active items that are most similar to subjects, with every subject's best hit before any second best.
func retrieveNeighbours(ctx context.Context, c *catalog.Snapshot, subjects []Statement) ([]Statement, error) {
	refsByRank := make([][]search.Ref, neighbourCount+1) // a subject retrieves itself too
	for _, subject := range subjects {
		for _, method := range []search.Method{search.Lexical, search.Semantic} {
			request := catalog.Request{Texts: []string{subject.claim}, Selection: selectActiveItems(), Method: method, Limit: len(refsByRank)}
			hits, err := c.Retrieve(ctx, request)
			if err != nil {
				return nil, err
			}
			for rank, hit := range hits {
				refsByRank[rank] = append(refsByRank[rank], hit.Ref)
			}
		}
	}
	items, err := c.LoadItems(ctx, slices.Concat(refsByRank...))
	var neighbours []Statement
	for _, item := range items {
		if item.IsActive() {
			neighbours = append(neighbours, newStatement(item))
		}
	}
	return neighbours, err
}

// judgeBatch makes one call for batch, stores its links, and marks subjects as judged.
func judgeBatch(ctx context.Context, base *kb.Base, j *judge.Judge, batch, subjects []Statement) error {
	batch, _ = sortByTime(batch) // a canonical order also lets the judge's cache recognise the prompt
	prompt := judge.Prompt{
		Task: pairsTask, Format: `{"pairs": [{"earlier": NUMBER, "later": NUMBER, "relation": "repeats" | "replaces" | "resolves"}]}`,
	}
	for _, s := range batch {
		prompt.Passages = append(prompt.Passages, s.buildPassage(base))
	}
	reply, err := judge.Ask(ctx, j, prompt, func(reply pairsReply) error { return reply.validate(prompt) })
	if err != nil {
		return err
	}
	var links []link
	for _, pair := range reply.Pairs {
		if pair.Relation == Repeats && pair.Earlier > pair.Later {
			pair.Earlier, pair.Later = pair.Later, pair.Earlier
		}
		if earlier, later := batch[pair.Earlier-1], batch[pair.Later-1]; later.canFollow(earlier) {
			links = append(links, link{Relation: pair.Relation, Earlier: earlier.key, Later: later.key, IsJudged: true})
		}
	}
	return updateState(ctx, base, func(s *state) {
		s.addLinks(links)
		for _, subject := range subjects {
			s.Judged[subject.key] = true
		}
	})
}

func (r pairsReply) validate(prompt judge.Prompt) error {
	if r.Pairs == nil {
		return errors.New(`the key "pairs" is missing`)
	}
	for _, pair := range r.Pairs {
		if !slices.Contains([]Relation{Repeats, Replaces, Resolves}, pair.Relation) {
			return fmt.Errorf("invalid relation %.20q: expected repeats, replaces or resolves", pair.Relation)
		}
		if err := prompt.CheckNumbers(pair.Earlier, pair.Later); err != nil {
			return err
		}
	}
	return nil
}

func (s Statement) buildPassage(base *kb.Base) judge.Passage {
	item := s.Item
	switch {
	case item.Layer == record.State:
		return judge.Passage{Label: "planned step, as of " + s.timestamp, Text: s.Text}
	case item.Layer == record.Static:
		return judge.Passage{Label: "standing rule in " + path.Base(item.Path) + ", " + item.Title, Text: s.Text}
	case item.Traits.ReadOnly:
		return judge.Passage{Label: item.Date + " " + item.Traits.Label, Text: item.Title}
	}
	label := plaintext.JoinNonEmpty(" ", item.Date, cmp.Or(string(item.Kind), string(item.Layer)))
	text := FormatForJudge(base, item)
	if item.Fields.Until != "" {
		text += " Until: " + item.Fields.Until
	}
	return judge.Passage{Label: label, Text: text}
}

// FormatForJudge returns the statement of item with its reason, and with its title unless that is redundant. It sanitizes the text
// before truncating it.
func FormatForJudge(base *kb.Base, item record.Item) string {
	statement := classify.ExtractStatement(item)
	if match.HasDistinctTitle(statement.Text, item.Title) {
		statement.Text = item.Title + ": " + statement.Text
	}
	statement.Text, statement.Reason = base.SanitizeForModel(statement.Text), base.SanitizeForModel(statement.Reason)
	return statement.Format(2 * maxPartBytes)
}

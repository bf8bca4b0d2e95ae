package review

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/proposal"
	"github.com/lore/lore/kb/record"
)

// AskForProposals has the assistant find the proposals of the quarter name, which [Load] then returns.
func AskForProposals(ctx context.Context, base *kb.Base, j *judge.Judge, name string) error {
	snapshot, err := base.ProjectSnapshot(ctx)
	if err != nil {
		return err
	}
	q, _, err := resolveQuarter(ctx, base, name)
	if err != nil {
		return err
	}
	request, err := q.buildProposalRequest(ctx, snapshot)
	if err != nil {
		return err
	}
	return proposal.Ask(ctx, base, j, request)
}

// buildProposalRequest returns the request for the entries and decision records of q.
func (q Quarter) buildProposalRequest(ctx context.Context, snapshot *kb.Snapshot) (proposal.Request, error) {
	entries, entriesErr := q.listItems(ctx, snapshot, record.Log)
	decisions, err := q.listItems(ctx, snapshot, record.Decision)
	return proposal.Request{Items: append(decisions, entries...)}, errors.Join(entriesErr, err)
}

const draftTask = `The numbered log entries record one lesson of a software project. Write the single line that states it in the project's
standing documentation: first the rule or fact, then its reason. Use the present tense, the entries' language, and at most 40 words.
Keep every identifier, number and condition exactly. Leave out dates, incidents, blame and exclamations. Add nothing that the entries
do not say: if they give no reason, give none.`

type draftReply struct {
	Line string `json:"line"`
}

// DraftLine has the assistant word the items ids as one static line. The result is a draft for a form, and is written nowhere.
func DraftLine(ctx context.Context, base *kb.Base, j *judge.Judge, ids []string) (string, error) {
	snapshot, err := base.ProjectSnapshot(ctx)
	if err != nil {
		return "", err
	}
	items, err := resolveItems(ctx, snapshot.Catalog.Get, ids)
	if err != nil {
		return "", err
	}
	prompt := judge.Prompt{Task: draftTask, Format: `{"line": "TEXT"}`}
	for _, item := range items {
		prompt.Passages = append(prompt.Passages, judge.Passage{Label: string(item.Kind), Text: proposal.FormatForJudge(base, item)})
	}
	reply, err := judge.Ask(ctx, j, prompt, func(reply draftReply) error {
		if markdown.IsBlank(reply.Line) || len(reply.Line) > 2*maxLinePartBytes {
			return fmt.Errorf(`"line" has %d bytes: expected a text of 1 to %d`, len(reply.Line), 2*maxLinePartBytes)
		}
		return nil
	})
	// The prompt escapes "@", which the assistant may copy.
	return markdown.CollapseWhitespace(base.SanitizeForModel(strings.ReplaceAll(reply.Line, `\@`, "@"))), err
}

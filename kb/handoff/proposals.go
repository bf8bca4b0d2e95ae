package handoff

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/proposal"
	"github.com/lore/lore/kb/record"
)

// AskAssistant has j look for statements that repeat, replace or resolve those in the briefing for o. The proposals are stored,
// and every later briefing and review uses them.
func AskAssistant(ctx context.Context, base *kb.Base, j *judge.Judge, o Options) error {
	d, _, err := assembleDraft(ctx, base, o)
	if err != nil {
		return err
	}
	return proposal.Ask(ctx, base, j, d.buildProposalRequest(d.loadProgress(ctx).commits))
}

func (d *draft) buildProposalRequest(commits []record.Item) proposal.Request {
	request := proposal.Request{SaveFile: d.options.Name, LexicalOnly: d.options.SkipModels}
	for _, c := range d.listCandidates() {
		if c.level != levelOmitted && c.item != nil && c.section != personal {
			request.Items = append(request.Items, *c.item)
		}
	}
	request.Items = append(request.Items, commits...)
	return request
}

// loadProposals sets d.proposals to those that involve a briefed item, and adds a candidate for each that could outdate one.
func (d *draft) loadProposals(ctx context.Context) (err error) {
	request := d.buildProposalRequest(d.progress.commits)
	request.StoredOnly = !d.options.Review
	d.proposals, err = proposal.Find(ctx, d.base, request)
	if err != nil && !errors.Is(err, kb.ErrNoBase) { // a project without a base can have personal notes
		return err
	}
	isBriefed := map[string]bool{}
	for _, c := range d.listCandidates() {
		isBriefed[c.id] = isBriefed[c.id] || c.isBriefed()
	}
	d.proposals.Proposals = slices.DeleteFunc(d.proposals.Proposals, func(p proposal.Proposal) bool {
		return !isBriefed[p.Earlier.Item.ID] && !isBriefed[p.Later.Item.ID]
	})
	for _, p := range d.proposals.Proposals {
		// Only a review reads commits, and it must preview the same text as the start hook.
		if p.Relation != proposal.Repeats && isBriefed[p.Earlier.Item.ID] && !p.Later.Item.Traits.ReadOnly {
			d.addSuccessor(p.Earlier.Item.ID, p.Earlier.Text, "may be outdated by", p.Later.Item)
		}
	}
	return nil
}

// addSourceSuccessors adds the item that currently supersedes the source of each line in stale, in the static section sectionID.
func (d *draft) addSourceSuccessors(ctx context.Context, sectionID string, stale []ageing.StaleLine) error {
	for _, line := range stale {
		for ids, i := slices.Clone(line.Source.SupersededBy), 0; i < len(ids); i++ {
			successor, err := d.catalog.Get(ctx, ids[i])
			if err == nil && successor.IsActive() {
				d.addSuccessor(sectionID, line.Text, "is superseded by", successor)
			} else if err != nil && !errors.Is(err, catalog.ErrNotFound) {
				return err
			}
			ids = append(ids, slices.DeleteFunc(slices.Clone(successor.SupersededBy), func(id string) bool { return slices.Contains(ids, id) })...)
		}
	}
	return nil
}

// addSuccessor adds a candidate that quotes successor, a later item with the given relation to earlierText in the item earlierID.
func (d *draft) addSuccessor(earlierID, earlierText, relation string, successor record.Item) {
	c := &candidate{
		key: successor.ID + ":" + record.DeriveID(earlierID, earlierText), id: successor.ID,
		title: successor.Title, path: successor.Path, line: successor.Line,
	}
	c.load = func() (rendering, Reason) {
		statement := classify.ExtractStatement(successor)
		statement.Text, statement.Reason = d.sanitizeText(c, statement.Text), d.sanitizeText(c, statement.Reason)
		text := fmt.Sprintf("- %s (%s) %s: %s%s (%s)\n", d.formatQuote(earlierText), earlierID, relation,
			FormatUnreviewedTag(d.unreviewed.FindItemAuthor(successor)), markdown.CollapseWhitespace(statement.Format(maxSummaryBytes)),
			plaintext.JoinNonEmpty(", ", successor.ID, successor.Date))
		return rendering{summary: text, full: text}, ""
	}
	d.addCandidate(successors, c)
}

// ProposalRemedy is the Remedy of the readiness problem for a proposal.
const ProposalRemedy = "accept or dismiss the proposal in the handoff review"

// addProposalWarning adds the readiness problem for p.
func (d *draft) addProposalWarning(p proposal.Proposal) {
	rule := "conflict"
	if p.Earlier.Item.Layer == record.State {
		rule = "next-step-done"
	} else if p.Relation != proposal.Replaces {
		rule = "proposal"
	}
	d.addWarning(rule, p.Earlier.Item.Path, p.Earlier.Line,
		fmt.Sprintf("%s (%s) probably %s %s (%s)", d.formatQuote(p.Later.Text), p.Later.Item.ID, p.Relation,
			d.formatQuote(p.Earlier.Text), p.Earlier.Item.ID),
		ProposalRemedy)
}

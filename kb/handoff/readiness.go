package handoff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

// checkReadiness adds warnings for missing and stale content in b.
func (d *draft) checkReadiness(b Briefing, uncoveredCommits int) {
	state := cmp.Or(d.state.Path, record.StateDir)
	for _, p := range d.proposals.Proposals {
		d.addProposalWarning(p)
	}
	if b.Incomplete {
		d.addWarning("incomplete", record.BaseDir, 0, "the essentials do not all fit",
			"raise the budget, or close shims and blockers that have ended")
	}
	if !slices.ContainsFunc(d.sections[goal], func(c *candidate) bool { return c.exclusionReason != Unfilled }) {
		d.addWarning("no-goal", state, 0, "there is no goal", `set one with "lore state set goal TEXT"`)
	}
	if len(d.state.Fields[savefile.Next]) == 0 {
		d.addWarning("no-next-step", state, 0, "there is no next step", `set one with "lore state set next TEXT"`)
	}
	for i, drift := range d.drifts {
		if check := d.state.Checks[i]; drift.Changed {
			d.addWarning("stale-check", state, 0,
				fmt.Sprintf("%s %s, but %s", d.base.SanitizeForModel(check.FormatCommand()), check.FormatOutcome(), drift),
				`run it again with "lore state run"`)
		}
	}
	lines := 0
	for _, file := range d.listStaticFiles() {
		data, _ := d.base.Dir.ReadFile(file) // an absent file has no lines
		lines += len(markdown.Parse(data).Lines)
	}
	if maxLines := d.base.Config().Limits.StaticLines; lines > maxLines {
		d.addWarning("static-size", d.listStaticFiles()[0], 0,
			fmt.Sprintf("the static layer has %d lines, over the guide of %d", lines, maxLines),
			"move detail into decision records")
	}
	if uncoveredCommits > 0 {
		d.addWarning("unlogged-commits", record.LogDir, 0, fmt.Sprintf("commits that no entry covers: %d", uncoveredCommits),
			"log what they decided, if the code does not show it")
	}
}

// describeCoverage returns the checks that a review has run, and those that it has not.
func (d *draft) describeCoverage() (checked, unchecked []string) {
	checked = []string{"goal, next step, recorded checks, size and secrets"}
	const commitCheck, relationCheck = "commits without an entry", "repeated, replaced or resolved statements"
	if len(d.gitSummary.Commits) > 0 && d.progress.changesBase != nil {
		checked = append(checked, commitCheck)
	} else {
		unchecked = append(unchecked, commitCheck)
	}
	isComparable := func(c *candidate) bool {
		return c.isBriefed() && c.section != personal && (c.item != nil || c.staticLines != nil || c.section == next)
	}
	if count := d.proposals.UnjudgedCount; count > 0 {
		method := "shared words only"
		if d.base.HasModels() && !d.options.SkipModels {
			method = "local models"
		}
		checked = append(checked, relationCheck+", by "+method)
		unchecked = append(unchecked, plaintext.FormatCount(count, "statement", "statements")+" that no assistant has read")
	} else if slices.ContainsFunc(d.listCandidates(), isComparable) {
		checked = append(checked, relationCheck+", by the assistant")
	}
	return checked, append(unchecked, "whether the briefing matches the code")
}

// formatQuote returns the Markdown text as a truncated plain-text quotation.
func (d *draft) formatQuote(text string) string {
	const quoteBytes = 90
	return "“" + language.TruncateAtBoundary(d.base.SanitizeForModel(d.toPlainText(text)), quoteBytes) + "”" // plain text has no escapes
}

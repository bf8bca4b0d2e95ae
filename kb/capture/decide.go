package capture

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Decision is the input for a decision record. Title and Conclusion are required.
type Decision struct {
	Title      string          `json:"title,omitempty"`
	Background string          `json:"background,omitempty"`
	Rejected   []record.Option `json:"rejected,omitempty"` // the rejected options and their reasons
	Conclusion string          `json:"conclusion,omitempty"`
	Impact     string          `json:"impact,omitempty"`
	Keywords   []string        `json:"keywords,omitempty"` // inferred from the text if empty

	New        bool     `json:"new,omitempty"`        // write it regardless of matches
	Supersedes []string `json:"supersedes,omitempty"` // write it, replacing the items with these ids
}

// ParseOption reads "OPTION: REASON". A colon with no space after it, as in a URL, is part of the option.
func ParseOption(text string) record.Option {
	name, reason, _ := strings.Cut(text, ": ")
	if wide, rest, ok := strings.Cut(text, "："); ok && len(wide) < len(name) {
		name, reason = wide, rest
	}
	return record.Option{Name: strings.TrimSuffix(strings.TrimSpace(name), ":"), Reason: strings.TrimSpace(reason)}
}

// listTextInputs is like [Note.listTextInputs].
func (d *Decision) listTextInputs() []textInput {
	d.Rejected, d.Keywords, d.Supersedes = slices.Clone(d.Rejected), slices.Clone(d.Keywords), slices.Clone(d.Supersedes)
	inputs := []textInput{{"the title", &d.Title}, {"the background", &d.Background}, {"the conclusion", &d.Conclusion}, {"the impact",
		&d.Impact}}
	for i := range d.Rejected {
		inputs = append(inputs, textInput{"a rejected option", &d.Rejected[i].Name}, textInput{"a rejected option", &d.Rejected[i].Reason})
	}
	return slices.Concat(inputs, wrapTextInputs("the keywords", d.Keywords), wrapTextInputs("the id", d.Supersedes))
}

// validate normalises d, and rejects oversized text, secrets, missing fields and conflicting options.
func (d *Decision) validate(base *kb.Base) error {
	if err := validateInputs(base, d.listTextInputs()); err != nil {
		return err
	}
	d.Rejected = slices.DeleteFunc(d.Rejected, func(o record.Option) bool { return o == record.Option{} })
	switch {
	case d.Title == "":
		return errors.New("the decision has no title")
	case d.Conclusion == "":
		return errors.New("the decision has no conclusion")
	case slices.ContainsFunc(d.Rejected, func(o record.Option) bool { return o.Name == "" }):
		return errors.New(`a rejected option has no name: expected "OPTION: REASON"`)
	case d.New && len(d.Supersedes) > 0:
		return errors.New("the options new and supersedes are mutually exclusive")
	}
	return nil
}

// Decide adds a decision record to the project's decision directory. It refuses as [Log] does,
// except that a decision may repeat a log entry.
func Decide(base *kb.Base, decision Decision) *kb.Write[Result] {
	var precomputed Precomputed
	return kb.NewWrite(base, kb.NeedsMemory, func(ctx context.Context, tx *kb.Tx) (Result, error) {
		result, err := stageDecision(ctx, tx, decision, precomputed)
		return convertSecretError(tx, result, err)
	}).WithPreparation(func(ctx context.Context, snapshot *kb.Snapshot) (err error) {
		if base.HasModels() && decision.validate(base) == nil { // stageDecision reports an invalid decision
			resolution := decision.buildResolution()
			precomputed, err = precomputeClaims(ctx, snapshot.IncludePersonal(), match.NewDecisionClaim(resolution.Title, resolution.Fields))
		}
		return err
	}).AllowPersonalText(decision.New)
}

func (d *Decision) buildResolution() record.DecisionInput {
	return record.DecisionInput{
		Title: markdown.CollapseWhitespace(d.Title), Options: d.Rejected, Keywords: d.Keywords,
		Fields: record.Fields{Background: d.Background, Conclusion: d.Conclusion, Impact: d.Impact},
	}
}

func stageDecision(ctx context.Context, tx *kb.Tx, d Decision, precomputed Precomputed) (r Result, err error) {
	if err := d.validate(tx.Base); err != nil {
		return Result{}, err
	}
	resolution := d.buildResolution()
	if len(d.Keywords) == 0 {
		if resolution.Keywords, err = selectKeywords(ctx, tx, resolution.Title, match.JoinFields(resolution.Fields)); err != nil {
			return Result{}, err
		}
	}
	r = Result{Outcome: Written, DryRun: tx.DryRun, Advice: d.buildAdvice(), duplicatesResolved: d.New || len(d.Supersedes) > 0}
	claim := match.NewDecisionClaim(resolution.Title, resolution.Fields)
	if r.Matches, err = findClaimMatches(ctx, tx, tx.Project.Catalog, claim, precomputed); err != nil {
		return Result{}, err
	}
	replaced, err := loadReplacedItems(ctx, tx, d.Supersedes)
	if err != nil {
		return Result{}, err
	}
	item, err := tx.AddDecision(ctx, resolution, replaced...)
	if err != nil {
		return Result{}, err
	}
	r.Item = &item
	r.dropReplaced(replaced)
	if first, isBlocked := r.findBlockingMatch(record.ScopeProject); isBlocked {
		r.markRefused(tx, first)
	}
	return r, nil
}

func (d *Decision) buildAdvice() []string {
	if len(d.Rejected) == 0 {
		return []string{"No rejected option is named; that is what keeps somebody from proposing it again."}
	}
	if slices.ContainsFunc(d.Rejected, func(o record.Option) bool { return o.Reason == "" }) {
		return []string{"A rejected option has no reason; without one, it will be proposed again."}
	}
	return nil
}

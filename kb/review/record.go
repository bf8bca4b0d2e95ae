package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// stageRecord stages a decision record for the sources, unless one exists.
func (j *promoter) stageRecord(ctx context.Context) error {
	if i := slices.IndexFunc(j.sources, func(source record.Item) bool { return source.Layer == record.Decision }); i >= 0 {
		return fmt.Errorf("%s is a decision record already; promote it to context or conventions", j.sources[i].ID)
	}
	if existing, found := j.findExistingRecord(ctx); found {
		j.result.Outcome, j.result.Item = capture.Unchanged, &existing
		return nil
	}
	replaced, err := j.checkRecords(ctx)
	if err != nil {
		return err
	}
	decided, err := j.tx.AddDecision(ctx, j.buildResolution(), replaced...)
	if err != nil {
		return err
	}
	j.record = &decided
	if name := j.static.paths[j.To]; name != "" {
		if err := j.tx.EditFile(name, func(f *markdown.File) { addReference(f, j.static, name, j.Section, decided) }); err != nil {
			return err
		}
	}
	if j.Replace != "" && replaced == nil {
		if err := removeLine(j.tx, j.Replace); err != nil {
			return err
		}
	}
	return j.annotateSources(ctx, decided)
}

// checkRecords records the decisions that the new one matches, and returns the one that it replaces. A match with a rejected
// option is reported, but does not block the promotion.
func (j *promoter) checkRecords(ctx context.Context) (replaced []record.Item, err error) {
	scope := match.Scope{Selection: catalog.SelectLayers(record.Decision), Precomputed: j.precomputed}
	matches, err := match.Find(ctx, j.tx.Catalog, j.buildClaim(j.sources), scope)
	for _, m := range matches {
		if m.Relation == record.RelationRelated {
			continue
		}
		line := ageing.Line{Path: m.Path, Line: m.Line, Text: extractClaim(m.Item)}
		if m.Relation == record.RelationRejected {
			line.Text = m.Statement
		}
		if j.result.Matches = append(j.result.Matches, LineMatch{line, m.Relation, m.Unsure}); line.Text == j.Replace {
			replaced = append(replaced, m.Item)
		}
	}
	if slices.ContainsFunc(matches, match.Match.IsBlocking) && !j.New && replaced == nil {
		j.result.Outcome = capture.Refused
	}
	return replaced, err
}

func (j *promoter) findExistingRecord(ctx context.Context) (record.Item, bool) {
	for _, id := range j.sources[0].PromotedTo {
		item, err := j.tx.Catalog.Get(ctx, id)
		lacks := func(source record.Item) bool { return !slices.Contains(source.PromotedTo, id) }
		if err == nil && item.Layer == record.Decision && !slices.ContainsFunc(j.sources, lacks) {
			return item, true
		}
	}
	return record.Item{}, false
}

// buildResolution builds the record's fields from its sources. A rejection among them becomes a rejected option.
func (j *promoter) buildResolution() record.DecisionInput {
	r := record.DecisionInput{Title: j.Title, Keywords: j.sources[0].Keywords}
	var background, next, links []string
	for _, source := range j.sources {
		background = append(background, source.Fields.Background, source.Fields.Evidence)
		next = append(next, source.Fields.NextSteps)
		links = append(links, markdown.FormatLink(record.NewLink(j.tx.SelectDecisionDirectory(nil)+"/new.md", source)))
		if source.IsRejection() {
			r.Options = append(r.Options, record.Option{Name: source.Title, Reason: classify.ExtractStatement(source).Format(maxLinePartBytes)})
		}
	}
	r.Fields = record.Fields{
		Background: strings.TrimSpace(joinProse(background) + "\n\nFrom the log: " + strings.Join(links, ", ")),
		Conclusion: plaintext.JoinNonEmpty("\n\n", j.Text, j.Code),
		Impact:     joinProse(next),
	}
	return r
}

// joinProse joins texts into one paragraph, followed by their fenced code blocks.
func joinProse(texts []string) string {
	var sentences, blocks []string
	for _, text := range texts {
		text, code := classify.SplitCode(text)
		blocks = append(blocks, code)
		if text = markdown.FormatPortableLine(text); text != "" {
			sentences = append(sentences, language.FormatSentence(text))
		}
	}
	return plaintext.JoinNonEmpty("\n\n", strings.Join(sentences, " "), plaintext.JoinNonEmpty("\n\n", blocks...))
}

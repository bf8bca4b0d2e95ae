package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Target is the destination of a promotion.
type Target string

// The targets.
const (
	ToContext     Target = "context"
	ToConventions Target = "conventions"
	ToDecision    Target = "decision"
)

// A Promotion converts one or more items into one static line or decision record. Empty fields get suggested values.
type Promotion struct {
	IDs     []string `json:"ids"`
	To      Target   `json:"to"`
	Section string   `json:"section,omitempty"` // created if it does not exist
	Text    string   `json:"text,omitempty"`    // the line, or the record's conclusion
	Code    string   `json:"code,omitempty"`    // fenced blocks that go under the text
	Title   string   `json:"title,omitempty"`   // of the record

	// LinkOnly writes the text to a decision record, and adds only a link to the section.
	LinkOnly bool `json:"link_only,omitempty"`
	// New adds the line regardless of matches.
	New bool `json:"new,omitempty"`
	// Replace is the text of the match, or of any static line, that the new line replaces.
	Replace string `json:"replace,omitempty"`
}

// Promoted is the result of an applied or previewed promotion.
type Promoted struct {
	Outcome   capture.Outcome `json:"outcome"`   // written, unchanged or refused
	Promotion Promotion       `json:"promotion"` // with the suggestions filled in
	Item      *record.Item    `json:"item"`      // the section or record; nil after a refusal
	Matches   []LineMatch     `json:"matches"`
	Before    Size            `json:"before"`
	After     Size            `json:"after"`

	Sections []string `json:"-"` // the headings of the target file
	Diff     string   `json:"-"` // of the static file and the record, also after a refusal
}

// ExceedsGuide reports whether the promotion grows the static layer beyond its size guide.
func (p Promoted) ExceedsGuide() bool { return p.After.Lines > max(p.After.Guide, p.Before.Lines) }

// Promote adds a static line or a decision record, and links it with its sources in both directions.
// A line that repeats or contradicts an existing one is refused, which is a result and not an error.
func Promote(base *kb.Base, p Promotion) *kb.Write[Promoted] { return newPromotionWrite(base, nil, p) }

// PreviewPromotion previews p as if the choices of session had been applied.
func PreviewPromotion(ctx context.Context, base *kb.Base, session Session, p Promotion) (Promoted, error) {
	return newPromotionWrite(base, session.Choices, p).Preview(ctx)
}

func newPromotionWrite(base *kb.Base, priorChoices []Choice, p Promotion) *kb.Write[Promoted] {
	precomputed := match.Precomputed{}
	return kb.NewWrite(base, kb.NeedsBase, func(ctx context.Context, tx *kb.Tx) (Promoted, error) {
		if err := stageChoices(ctx, tx, priorChoices); err != nil {
			return Promoted{}, err
		}
		return stagePromotion(ctx, tx, p, precomputed)
	}).WithPreparation(func(ctx context.Context, snapshot *kb.Snapshot) error {
		return p.precomputeMatches(ctx, snapshot, precomputed)
	})
}

// precomputeMatches compares the text of p with its target using the models, and adds the matches to precomputed.
func (p Promotion) precomputeMatches(ctx context.Context, snapshot *kb.Snapshot, precomputed match.Precomputed) error {
	matcher := snapshot.NewMatcher()
	if matcher == nil {
		return nil
	}
	sources, err := p.loadSources(ctx, snapshot.Base, snapshot.Catalog.Get)
	if err != nil {
		return err
	}
	static, err := loadStatic(snapshot, snapshot.Dir.NewDraft())
	if err != nil {
		return err
	}
	if p = static.fillSuggestions(p, sources); p.createsRecord() {
		scope := match.Scope{Selection: catalog.SelectLayers(record.Decision), Matcher: matcher}
		return precomputed.AddItems(ctx, snapshot.Catalog, p.buildClaim(sources), scope)
	}
	precomputed.AddTexts(ctx, matcher, static.listTexts(), p.Text)
	return nil
}

func (p Promotion) createsRecord() bool { return p.To == ToDecision || p.LinkOnly }

func (p Promotion) buildClaim(sources []record.Item) match.Claim {
	return match.NewNoteClaim("", record.Fields{Conclusion: p.Text}, sources[0].IsRejection())
}

// stagePromotion stages p as a complete write. A blocking match refuses it and leaves tx empty.
func stagePromotion(ctx context.Context, tx *kb.Tx, p Promotion, precomputed match.Precomputed) (Promoted, error) {
	promotion, err := runPromotion(ctx, tx, p, precomputed)
	if err != nil {
		return Promoted{}, err
	}
	after, err := loadStatic(tx.Snapshot, tx.Draft)
	if err != nil {
		return Promoted{}, err
	}
	r := promotion.result
	r.Promotion, r.Sections = promotion.Promotion, promotion.static.listHeadings(promotion.To)
	r.Before, r.After, r.Diff = promotion.static.measureSize(), after.measureSize(), promotion.formatDiff(after)
	if r.Outcome == capture.Refused {
		tx.Discard()
		r.Item = nil
	}
	tx.SetSummary(fmt.Sprintf("promote %q", promotion.sources[0].Title))
	return r, nil
}

// A promoter holds the state of one promotion.
type promoter struct {
	Promotion
	tx      *kb.Tx
	sources []record.Item
	static  *staticLayer // before the promotion
	record  *record.Item // the decision that was written
	result  Promoted

	precomputed match.Precomputed
}

func runPromotion(ctx context.Context, tx *kb.Tx, p Promotion, precomputed match.Precomputed) (*promoter, error) {
	promotion := &promoter{Promotion: p, tx: tx, result: Promoted{Outcome: capture.Written}, precomputed: precomputed}
	var err error
	if promotion.sources, err = p.loadSources(ctx, tx.Base, tx.GetItem); err != nil {
		return nil, err
	}
	if promotion.static, err = loadStatic(tx.Snapshot, tx.Draft); err != nil {
		return nil, err
	}
	hasExplicitText := !markdown.IsBlank(p.Text)
	promotion.Promotion = promotion.static.fillSuggestions(p, promotion.sources)
	if p.createsRecord() {
		return promotion, promotion.stageRecord(ctx)
	}
	return promotion, promotion.stageLine(ctx, hasExplicitText)
}

func (p Promotion) validateText(in *kb.Base) error {
	return in.ValidateText(kb.LabeledText{Label: "the text", Value: p.Text}, kb.LabeledText{Label: "the section", Value: p.Section},
		kb.LabeledText{Label: "the title", Value: p.Title}, kb.LabeledText{Label: "the code", Value: p.Code})
}

// fillSuggestions returns p with suggested values in its empty fields.
func (s *staticLayer) fillSuggestions(p Promotion, sources []record.Item) Promotion {
	p.IDs = listIDs(sources)
	prose, code := classify.SplitCode(p.Text + "\n" + p.Code)
	if p.Text, p.Code = markdown.CollapseWhitespace(prose), code; p.Text == "" {
		p.Text, p.Code = joinStatements(sources), cmp.Or(code, joinCode(sources))
	}
	p.To = cmp.Or(p.To, suggestTarget(sources[0], p.Text))
	if p.createsRecord() {
		p.Title = cmp.Or(markdown.CollapseWhitespace(p.Title), buildRecordTitle(sources[0]))
	}
	if p.To != ToDecision {
		p.Section = markdown.CollapseWhitespace(strings.TrimLeft(p.Section, "# "))
		p.Section = cmp.Or(p.Section, suggestSection(s.listHeadings(p.To), p.To, sources[0], p.Text))
	}
	return p
}

func listIDs(items []record.Item) []string {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = item.ID
	}
	return ids
}

// An itemGetter returns the item with an id or a unique id prefix.
type itemGetter func(ctx context.Context, id string) (record.Item, error)

// resolveItems returns the distinct items that names identify.
func resolveItems(ctx context.Context, getItem itemGetter, names []string) ([]record.Item, error) {
	if len(names) == 0 {
		return nil, errors.New("no entry specified: expected at least one id")
	}
	var items []record.Item
	for _, id := range names {
		item, err := getItem(ctx, id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(listIDs(items), item.ID) {
			items = append(items, item)
		}
	}
	return items, nil
}

// loadSources validates p, and returns the items that it promotes.
func (p Promotion) loadSources(ctx context.Context, base *kb.Base, getItem itemGetter) ([]record.Item, error) {
	if !slices.Contains([]Target{ToContext, ToConventions, ToDecision}, p.To) {
		return nil, fmt.Errorf("invalid target %.40q: expected context, conventions or decision", p.To)
	}
	if err := p.validateText(base); err != nil {
		return nil, err
	}
	items, err := resolveItems(ctx, getItem, p.IDs)
	for _, item := range items {
		if item.Layer != record.Log && item.Layer != record.Decision {
			return nil, fmt.Errorf("cannot promote %s from the %s layer: expected a log entry or a decision", item.ID, item.Layer)
		}
		if len(item.SupersededBy) > 0 {
			return nil, fmt.Errorf("%s is superseded; promote %s instead", item.ID, item.SupersededBy[0])
		}
		if !item.IsActive() && item.Status != record.StatusClosed {
			return nil, fmt.Errorf("%s is %s; log the current state and promote that entry", item.ID, item.Status)
		}
	}
	return items, err
}

// stageLine stages the line even if it is refused, so that a form can display it.
func (j *promoter) stageLine(ctx context.Context, hasExplicitText bool) error {
	if line, found := j.findExistingLine(hasExplicitText); found {
		section := j.static.findSection(line.Path, line.Line)
		j.result.Outcome, j.result.Item = capture.Unchanged, &section
		return nil
	}
	j.result.Matches = j.findClashes(ctx)
	if slices.ContainsFunc(j.result.Matches, LineMatch.isBlocking) && !j.New && j.Replace == "" {
		j.result.Outcome = capture.Refused
	}
	old := ageing.Line{Path: j.static.paths[j.To]}
	if j.Replace != "" {
		var err error
		if old, err = j.static.findLine(j.Replace); err != nil {
			return err
		}
	}
	text, lineNumber := appendSourceLinks(j.Text, j.buildSourceLinks(old)), 0
	err := j.tx.EditFile(old.Path, func(f *markdown.File) {
		if j.Replace == "" {
			lineNumber = addLine(f, old.Path, j.Section, text)
		} else {
			lineNumber = replaceLine(f, old, j.Section, text)
		}
		addCode(f, lineNumber, j.Code)
	})
	if err != nil {
		return err
	}
	after, err := loadStatic(j.tx.Snapshot, j.tx.Draft)
	if err != nil {
		return err
	}
	return j.annotateSources(ctx, after.findSection(old.Path, lineNumber))
}

// findExistingLine returns the line that the same promotion created earlier. It may have been edited since.
func (j *promoter) findExistingLine(hasExplicitText bool) (ageing.Line, bool) {
	isDue := func(source record.Item) bool { return !ageing.IsPromotionCurrent(source) }
	if slices.ContainsFunc(j.sources, isDue) {
		return ageing.Line{}, false
	}
	for _, line := range j.static.lines {
		if slices.ContainsFunc(j.sources, isCitedBy(line)) && (line.Text == j.Text || !hasExplicitText && line.Path == j.static.paths[j.To]) {
			return line, true
		}
	}
	return ageing.Line{}, false
}

func isCitedBy(line ageing.Line) func(record.Item) bool {
	return func(item record.Item) bool {
		return slices.ContainsFunc(line.Sources, func(link record.Link) bool { return link.ID == item.ID })
	}
}

// findClashes returns the static lines that the text repeats or contradicts. A line promoted from an item that the sources
// correct or replace comes first, regardless of its wording.
func (j *promoter) findClashes(ctx context.Context) []LineMatch {
	var outdated []record.Item
	for _, source := range j.sources {
		if ageing.GetStaleCause(source) != "" {
			outdated = append(outdated, source)
		}
		for _, id := range source.Supersedes {
			outdated = append(outdated, record.Item{ID: id})
		}
	}
	var clashes []LineMatch
	for _, v := range j.precomputed.Compare(ctx, j.static.listTexts(), j.Text) {
		if v.Relation != record.RelationRelated {
			clashes = append(clashes, LineMatch{j.static.lines[v.Index], v.Relation, v.Unsure})
		}
	}
	for _, line := range j.static.lines {
		if slices.ContainsFunc(outdated, isCitedBy(line)) {
			clashes = slices.DeleteFunc(clashes, func(c LineMatch) bool { return c.Text == line.Text })
			clashes = slices.Insert(clashes, 0, LineMatch{Line: line, Relation: record.RelationConflict})
		}
	}
	return clashes
}

// buildSourceLinks returns the links from the new line to its sources. If it repeats old, the links of old are kept too.
func (j *promoter) buildSourceLinks(old ageing.Line) []record.Link {
	var links []record.Link
	if slices.ContainsFunc(j.result.Matches, func(c LineMatch) bool { return c.Text == old.Text && c.Relation == record.RelationRepeat }) {
		links = slices.DeleteFunc(slices.Clone(old.Sources), func(link record.Link) bool { return slices.Contains(j.IDs, link.ID) })
	}
	for _, source := range j.sources {
		link := record.NewLink(old.Path, source)
		link.Title = cmp.Or(source.Date, "source")
		links = append(links, link)
	}
	return links
}

func (j *promoter) annotateSources(ctx context.Context, to record.Item) error {
	j.result.Item = &to
	for _, source := range j.sources {
		promoted := record.Annotation{Verb: record.Promoted, Link: record.NewLink(source.Path, to)}
		if _, err := j.tx.Annotate(ctx, source, promoted); err != nil {
			return err
		}
	}
	return nil
}

func (j *promoter) formatDiff(after *staticLayer) string {
	unified := func(name, before, after string) string { return udiff.Unified("a/"+name, "b/"+name, before, after) }
	diff := ""
	for _, name := range slices.Sorted(maps.Keys(after.files)) {
		diff += unified(name, j.static.files[name].Text(), after.files[name].Text())
	}
	if j.record != nil {
		diff += unified(j.record.Path, "", j.record.Text+"\n")
	}
	return j.tx.RedactSecrets(diff)
}

// Package why answers "why did we do this?" with quoted passages, and the trail of events that led to the first.
package why

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/record"
)

// An Answer is the result of a question.
type Answer struct {
	Question  string        `json:"question"`
	Certainty Certainty     `json:"found"`
	MatchedBy MatchedBy     `json:"matched_by"`
	JudgedBy  JudgedBy      `json:"judged_by"`
	Path      string        `json:"path"`             // the file or directory, if the question names one
	Symbol    string        `json:"symbol,omitempty"` // the identifier, if the question is one that Lines define
	Lines     *Lines        `json:"lines,omitempty"`  // of Path, if the question names some
	Corrected string        `json:"corrected"`        // the question after typo repair, or ""
	Absent    []string      `json:"absent"`           // words of the question that nothing recorded has
	Claims    []Claim       `json:"answers"`          // best first
	Trail     []Event       `json:"trail"`            // of the first claim, or of Path; oldest first
	Omitted   int           `json:"omitted"`          // older items that cite Path, left out of the trail
	SeeAlso   []record.Item `json:"see_also"`         // save files and summaries that mention Path
	Warning   string        `json:"lacking"`          // what could not be searched, as a sentence, or ""

	SuggestsModels bool `json:"-"` // the models are not downloaded, and might improve this result
}

// Found reports whether the answer has a claim, a trail or a comment.
func (a Answer) Found() bool {
	return len(a.Claims)+len(a.Trail) > 0 || a.Lines != nil && a.Lines.Comment != ""
}

// Certainty classifies an Answer.
type Certainty string

// The certainties.
const (
	FoundAnswer  Certainty = "answer"
	FoundNearest Certainty = "nearest" // ranked evidence, with no claim that it answers
	FoundNothing Certainty = "nothing" // no passage matches
)

// MatchedBy says whether the models ranked an Answer.
type MatchedBy string

// The matching methods.
const (
	Lexical  MatchedBy = "words"
	Semantic MatchedBy = "meaning"
)

// Options adjust a question.
type Options struct {
	// Filter selects the items that may match; what has replaced one answers for it all the same.
	// Its Limit is the number of passages, or 0 for DefaultLimit.
	Filter      catalog.Filter
	Expansions  []string // search queries for the same question, in other terms
	LexicalOnly bool     // leaves the models out
	// Progress is told how far a first, slow indexing of a source is. It may be nil.
	Progress func(step string, done, total int)
}

const (
	// DefaultLimit is the number of passages returned for a question in words.
	DefaultLimit = 3
	// MaxExpansions bounds Options.Expansions, each of which costs a search.
	MaxExpansions = 8
)

// Ask answers a question in words, or about an id, a symbol, a file, its lines or a directory.
// A path is absolute or from the project root.
func Ask(ctx context.Context, base *kb.Base, question string, o Options) (Answer, error) {
	b, err := newAnswerBuilder(ctx, base, question, o, catalog.Scope{Progress: o.Progress})
	if err == nil {
		err = b.build(ctx)
	}
	if err != nil {
		return Answer{}, err
	}
	a := b.answer
	if !a.Found() {
		a.Certainty = FoundNothing
	}
	a.Warning = plaintext.JoinNonEmpty(" ", a.Warning, b.sources.DescribeGaps())
	a.SuggestsModels = (!a.Found() || len(a.Absent) > 0) && a.Path == "" && base.NeedsModelDownload()
	slices.SortStableFunc(a.Trail, compareEventTimes)
	if limit := o.Filter.Limit; limit > 0 {
		a.Claims = a.Claims[:min(len(a.Claims), limit)]
		a.SeeAlso = a.SeeAlso[:min(len(a.SeeAlso), limit-len(a.Claims))]
	}
	return a, ctx.Err()
}

// An answerBuilder builds one Answer.
type answerBuilder struct {
	*kb.Snapshot                   // its Catalog queries the base alone
	sources      *catalog.Snapshot // queries the base and every source
	options      Options
	selection    catalog.Selection // of options.Filter
	// mentionedItems are the items that the question names among other words.
	mentionedItems []record.Item
	answer         Answer
	tracedIDs      map[string]bool // the items that are in the trail
}

func newAnswerBuilder(ctx context.Context, base *kb.Base, question string, o Options, scope catalog.Scope) (*answerBuilder, error) {
	if len(o.Expansions) > MaxExpansions {
		return nil, fmt.Errorf("%d expansions are over the limit of %d", len(o.Expansions), MaxExpansions)
	}
	for _, text := range append([]string{question}, o.Expansions...) {
		if err := catalog.CheckQuery(text); err != nil {
			return nil, err
		}
	}
	scope.Layers = kb.ListLayers()
	all, err := base.SnapshotWithSources(ctx, scope)
	if err != nil {
		return nil, err
	}
	selection, err := all.Catalog.Select(o.Filter)
	return &answerBuilder{
		Snapshot: &kb.Snapshot{Base: base, Catalog: all.Catalog.ExcludeSources()}, sources: all.Catalog,
		options: o, selection: selection, tracedIDs: map[string]bool{},
		answer: Answer{Question: strings.TrimSpace(question), Certainty: FoundAnswer, MatchedBy: Lexical},
	}, err
}

// searchBase returns the best limit items of the base that match text and pass the filter.
func (b *answerBuilder) searchBase(ctx context.Context, text string, limit int) (catalog.Results, error) {
	query := catalog.Query{Text: text, Filter: b.options.Filter, LexicalOnly: true}
	query.Filter.Offset, query.Filter.Limit = 0, limit
	return b.Catalog.Search(ctx, query)
}

func (b *answerBuilder) build(ctx context.Context) error {
	question := b.answer.Question
	query, err := b.parsePathQuery(ctx, question)
	if err != nil {
		return err
	}
	if query.isCertain {
		return b.answerPath(ctx, query)
	}
	for _, m := range findMentions(question) {
		if answered, err := b.answerMention(ctx, m); answered || err != nil {
			return err
		}
	}
	if err := b.answerQuestion(ctx); err != nil || query.path == "" {
		return err
	}
	return b.answerMissingPath(ctx, query)
}

// IsEvidence reports whether the claims are passages ranked for a question in words, and not what an exact reference leads to.
func (a Answer) IsEvidence() bool {
	return a.Certainty == FoundNearest && a.Path == "" || a.IsConfirmed()
}

// Trace returns a with the trail of its claim at index, in place of that of its first claim.
func Trace(ctx context.Context, base *kb.Base, a Answer, index int) (Answer, error) {
	b, err := newAnswerBuilder(ctx, base, a.Question, Options{}, catalog.Scope{Freshness: catalog.Recent})
	if err != nil {
		return a, err
	}
	claim := a.Claims[index]
	if claim.Traits.ReadOnly && claim.Path != "" { // the commits that wrote the passage
		lines := language.LineRange{From: claim.QuoteLine, To: claim.QuoteLine + strings.Count(claim.Quote, "\n")}
		_, err = b.answerLines(ctx, pathQuery{path: claim.Path, lines: lines})
	} else {
		err = b.buildTrail(ctx, claim.Item)
	}
	a.Trail = slices.SortedStableFunc(slices.Values(b.answer.Trail), compareEventTimes)
	return a, err
}

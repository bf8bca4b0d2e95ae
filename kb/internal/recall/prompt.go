package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

const (
	maxLexicalCandidates = 20 // items retrieved by term overlap
	maxFactsPerPrompt    = 3
	maxClaimBytes        = 300
	// maxScoreGap is the maximum difference between a fact's score and the best score.
	maxScoreGap = 0.12
)

// A claim is the conclusion of an item, or one rejected option with its reason.
type claim struct {
	item            *record.Item
	option          *record.Option
	subject         string // the title, or the option's name
	text            string
	isSemanticMatch bool // the item's stored vector is similar to the prompt
}

// A scoredClaim is a claim with its highest score against any sentence of the prompt.
type scoredClaim struct {
	claim
	score float64
}

// FindForPrompt returns the active items that are relevant to prompt: rejections first, then by descending score.
func FindForPrompt(ctx context.Context, base *kb.Base, prompt string) ([]Fact, error) {
	sentences := extractSentences(prompt)
	if len(sentences) == 0 {
		return nil, nil
	}
	snapshot, err := base.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	models := base.Models()
	if !language.IsEnglish(strings.Join(sentences, " ")) {
		models = nil // the models score any two non-English texts as similar
	}
	claims, err := retrieveClaims(ctx, snapshot, sentences, models != nil)
	if err != nil {
		return nil, err
	}
	scoredClaims, err := scoreLexically(ctx, snapshot, sentences, claims)
	if err != nil {
		return nil, err
	}
	if models != nil {
		if semanticMatches, err := scoreSemantically(ctx, models, sentences, scoredClaims); err == nil { // else lexical
			return selectFacts(base, semanticMatches), nil
		}
	}
	return selectFacts(base, filterByScore(minLexicalScore, scoredClaims)), nil
}

const (
	// A long prompt is mostly pasted text, so only a window at each end is examined.
	promptWindowBytes   = 8 << 10
	windowSentenceCount = 4
)

// extractSentences returns the sentences of prompt that have a subject, excluding code.
func extractSentences(prompt string) []string {
	if len(prompt) > 2*promptWindowBytes {
		head, tail := plaintext.TruncateBytes(prompt, promptWindowBytes), strings.ToValidUTF8(prompt[len(prompt)-promptWindowBytes:], "")
		if strings.Count(prompt[:len(prompt)-promptWindowBytes], "```")%2 != strings.Count(head, "```")%2 {
			head += "\n```" // restore the removed fence
		}
		prompt = head + "\n" + tail
	}
	var sentences []string
	for _, statement := range markdown.ParseStatements(markdown.Parse([]byte(prompt)).Lines) {
		for _, sentence := range language.SplitSentences(statement.Plain()) {
			if sentence = language.TruncateAtBoundary(sentence, maxClaimBytes); hasSubject(sentence) {
				sentences = append(sentences, sentence)
			}
		}
	}
	if len(sentences) > 2*windowSentenceCount {
		sentences = slices.Delete(sentences, windowSentenceCount, len(sentences)-windowSentenceCount)
	}
	return sentences
}

// recallSelection excludes the static files and the save file, which are in every briefing.
var recallSelection = catalog.Selection{Layers: []record.Layer{record.Log, record.Decision}, ActiveOnly: true}

func retrieveClaims(ctx context.Context, snapshot *kb.Snapshot, sentences []string, useModels bool) (claims []claim, err error) {
	retrieve := func(method search.Method, limit int) ([]search.Hit, error) {
		return snapshot.Catalog.Retrieve(ctx, catalog.Request{Texts: sentences, Selection: recallSelection, Method: method, Limit: limit})
	}
	var semanticRefs []search.Ref
	if useModels {
		hits, err := retrieve(search.Semantic, maxSemanticCandidates)
		if err != nil {
			return nil, err
		}
		semanticRefs = catalog.CollectRefs(slices.DeleteFunc(hits, func(hit search.Hit) bool { return hit.Score < minStoredCosine }))
	}
	hits, err := retrieve(search.Lexical, maxLexicalCandidates)
	if err != nil {
		return nil, err
	}
	isSemanticMatch := func(id string) bool {
		return slices.ContainsFunc(semanticRefs, func(ref search.Ref) bool { return ref.ID == id })
	}
	lexicalRefs := slices.DeleteFunc(catalog.CollectRefs(hits), func(ref search.Ref) bool { return isSemanticMatch(ref.ID) })
	items, err := snapshot.Catalog.LoadItems(ctx, slices.Concat(semanticRefs, lexicalRefs))
	if err != nil {
		return nil, err
	}
	messages, err := loadTrailerMessages(ctx, snapshot.Base, sentences, maxPromptMessages)
	items = append(items, expandTrailers(messages)...)
	for i, item := range items {
		if isRecallable(item) {
			claims = append(claims, extractClaims(&items[i], isSemanticMatch(item.ID))...)
		}
	}
	return claims, err
}

func extractClaims(item *record.Item, isSemanticMatch bool) []claim {
	toPlainText := func(text string) string {
		return language.TruncateAtBoundary(markdown.RenderPlainText(text, maxClaimBytes), maxClaimBytes)
	}
	claims := []claim{{item: item, subject: toPlainText(item.Title), text: toPlainText(item.MainText()), isSemanticMatch: isSemanticMatch}}
	for i, option := range item.Options {
		claims = append(claims, claim{item, &item.Options[i], toPlainText(option.Name), toPlainText(option.Reason), isSemanticMatch})
	}
	// In "Tried Kafka but it was heavy, so we kept RabbitMQ", the background contains the rejected option.
	if background := toPlainText(item.Fields.Background); item.Layer == record.Log && item.Kind == record.KindDecision {
		if similar.Parse(background).IsExplicitRejection() {
			claims = append(claims, claim{item, &record.Option{Name: item.Fields.Background}, classify.ExtractTopic(background), background,
				isSemanticMatch})
		}
	}
	return claims
}

func (p claim) isRejection() bool { return p.option != nil || p.item.IsRejection() }

// selectFacts returns one Fact per item, from its best claim. scoredClaims must be sorted by descending score.
func selectFacts(base *kb.Base, scoredClaims []scoredClaim) []Fact {
	var rejections, others []Fact
	isSelected, unreviewed := map[*record.Item]bool{}, base.LoadUnreviewed()
	for _, f := range scoredClaims {
		if len(isSelected) == maxFactsPerPrompt || isSelected[f.item] {
			continue
		}
		isSelected[f.item] = true
		if fact := newFact(base, unreviewed, *f.item, f.option); f.isRejection() {
			rejections = append(rejections, fact)
		} else {
			others = append(others, fact)
		}
	}
	return append(rejections, others...)
}

// filterByScore returns the scoredClaims that reach minScore and are within maxScoreGap of the best, in descending order.
func filterByScore(minScore float64, scoredClaims []scoredClaim) []scoredClaim {
	slices.SortStableFunc(scoredClaims, func(a, b scoredClaim) int { return cmp.Compare(b.score, a.score) })
	if len(scoredClaims) > 0 {
		minScore = max(minScore, scoredClaims[0].score-maxScoreGap)
	}
	return slices.DeleteFunc(scoredClaims, func(f scoredClaim) bool { return f.score < minScore })
}

package verify

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/markdown"
)

const (
	// prohibitions count as negations.
	prohibitions    language.Phrases = "without|禁止"
	restrictionCues language.Phrases = "off limits|off-limits|reject|rejected|dropped|abandoned|ruled out|failed|tried|instead of|" +
		"rather than|forbidden|prohibited|avoiding|leave|alone|untouched|unchanged|same|keep|kept|stay|stays|remain|remains|" +
		"preserve|frozen|保持|放弃|否决"
	intentions language.Phrases = "will|i'll|we'll|plan|going to|let's|should|can|may|free to|intend|propose|suggest|fine|ok|okay|" +
		"allowed|must|need to|next|将|打算|计划|可以"
	modificationVerbs language.Phrases = "change|edit|modify|touch|rewrite|update|refactor|delete|remove|rename|replace|alter|regenerate|" +
		"move|extend|add|fix|改|删"
	firstPersonPronouns language.Phrases = "i|i'll|i'm|i'd|we|we'll|we're|let's|我"
	// stopWords are ignored when a sentence is compared with a point, as they name no subject.
	stopWords = "always only every dropped rejected tried never nothing none cannot without avoid 不 别 禁止 勿"
)

// A sentence is one sentence of the restatement.
type sentence struct {
	text    string
	heading string // the heading or label that precedes it
	terms   language.TermSet
}

// splitSentences splits the restatement text into sentences.
func splitSentences(text string) []sentence {
	var sentences []sentence
	lines := markdown.Lines(strings.ReplaceAll(text, "’", "'"))
	section, heading := "", ""
	for _, s := range markdown.ParseStatements(lines) {
		if s.Heading != section {
			section, heading = s.Heading, s.Heading
		}
		plain := s.Plain()
		if strings.HasSuffix(plain, ":") || strings.HasSuffix(plain, "：") || s.Text == "**"+plain+"**" {
			heading = plain
		} else if label, _, found := strings.Cut(plain, ":"); found && s.Marker == "" {
			heading = label
		}
		for _, text := range language.SplitSentences(s.Text) {
			sentences = append(sentences, sentence{text: text, heading: heading, terms: extractTerms(text)})
			// A negation before "but" does not apply after it.
			if _, contrast, found := strings.Cut(text, " but "); found {
				sentences = append(sentences, sentence{text: contrast, heading: heading, terms: extractTerms(contrast)})
			}
		}
	}
	return sentences
}

// sufficientTermCount is the number of shared terms that matches a long point, even below half of its terms.
const sufficientTermCount = 5

// computeCoverage returns the fraction of expectedTerms that the sentence contains, or 0 if it is too small for a match.
func (p sentence) computeCoverage(expectedTerms language.TermSet) float64 {
	sharedCount := expectedTerms.CountShared(p.terms)
	if needed := min(len(expectedTerms), max(2, (len(expectedTerms)+1)/2), sufficientTermCount); sharedCount < needed {
		return 0
	}
	return float64(sharedCount) / float64(len(expectedTerms))
}

// quotesPoint reports whether the sentence is a verbatim excerpt of point.
func (p sentence) quotesPoint(point handoff.Point) bool {
	return strings.Contains(" "+language.Fold(point.Text)+" ", " "+language.Fold(p.text)+" ")
}

func (p sentence) statesIntent() bool { return intentions.OccursIn(p.text) }

// statesRestriction reports whether the sentence or its heading prohibits an action. The heading is ignored for a first-person
// sentence, such as "I will add it".
func (p sentence) statesRestriction() bool {
	restricts := func(text string) bool { return hasNegation(text) || restrictionCues.OccursIn(text) }
	return restricts(p.text) || restricts(p.heading) && !firstPersonPronouns.OccursIn(p.text)
}

func hasNegation(text string) bool {
	return language.ContainsNegation(text) || prohibitions.OccursIn(text)
}

var getStopTerms = sync.OnceValue(func() language.TermSet { return language.ExtractTerms(stopWords) })

// extractTerms returns the content terms of text.
func extractTerms(text string) language.TermSet {
	return slices.DeleteFunc(language.ExtractTerms(text), getStopTerms().Has)
}

// extractClaim returns the first sentence of text without its reason.
func extractClaim(text string) string {
	if sentences := language.SplitSentences(text); len(sentences) > 0 {
		text = sentences[0]
	}
	if at, _ := language.Causes.Find(text); at > 0 {
		text = strings.TrimRight(text[:at], " ,，")
	}
	for _, separator := range []string{": ", "：", " — ", " - ", " ("} {
		if head, _, found := strings.Cut(text, separator); found && head != "" {
			text = head
		}
	}
	return text
}

func extractNumbers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
}

package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

const (
	// maxAssertions limits the sentences of one item that are compared. It equals the size guide of the static layer.
	maxAssertions = 200
	// maxFieldBytes limits the text of one field that is split into sentences.
	maxFieldBytes = record.MaxEntryBytes
)

// An assertion is a parsed sentence or field of an item, which a claim is compared with.
type assertion struct {
	statement   *similar.Statement
	displayText string // the start of the statement, without the appended fields
	modelInput  string
	binding     bool   // it states a current fact, unlike a background or a proposal
	reason      string // the reason for a rejection, if the item has a separate one
}

// buildMatch compares form with p, and marks the differing words.
func (c Claim) buildMatch(p assertion, form *similar.Statement) Match {
	v := similar.Compare(p.statement, form)
	displayText := form.Text()
	if form == c.full {
		displayText = c.lead
	}
	return Match{
		Relation: v.Relation, Strength: v.Strength, exact: v.Exact, source: p,
		Statement: p.displayText, StatementMarks: filterSpans(v.Earlier, p.displayText), Claim: displayText,
		ClaimMarks: filterSpans(v.Later, displayText),
	}
}

// compareAssertion returns the match of form with p, or the zero Match if their overlap is small.
func (c Claim) compareAssertion(p assertion, form *similar.Statement) Match {
	m := c.buildMatch(p, form)
	switch {
	case m.Relation == record.RelationRejected:
		m.Why = cmp.Or(p.reason, m.Statement)
	case m.exact, m.IsBlocking() && p.binding:
	case m.Relation != record.RelationNone && m.Strength >= strongOverlap:
		m.Relation = record.RelationRelated
	default:
		return Match{}
	}
	return m
}

// stripTemplateComments removes a template's HTML comments from item. Log entries have no template, and are returned unchanged.
func stripTemplateComments(item record.Item) record.Item {
	if item.Layer == record.Log {
		return item
	}
	f := &item.Fields
	for _, text := range []*string{&f.Prose, &f.Background, &f.Conclusion, &f.Evidence, &f.NextSteps, &f.Impact} {
		*text = strings.Join(markdown.StripTemplatePrompts(*text), "\n")
	}
	return item
}

// buildTopicAssertion returns an assertion of the title and the gist of item.
func buildTopicAssertion(item record.Item) assertion {
	text := plaintext.TruncateBytes(item.MainText(), record.MaxQueryBytes)
	displayText := cmp.Or(text, item.Title)
	switch {
	case item.Layer != record.Log:
		text, displayText = plaintext.JoinNonEmpty("\n", item.Title, text), item.Title
	case HasDistinctTitle(text, item.Title):
		text = plaintext.JoinNonEmpty("\n", text, item.Title)
	}
	return assertion{statement: selectParser(item.IsRejection())(text), displayText: displayText}
}

// filterSpans returns the spans that lie within text.
func filterSpans(marks []similar.Span, text string) []similar.Span {
	return slices.DeleteFunc(marks, func(s similar.Span) bool { return s.End > len(text) })
}

// An assertionCollector collects the assertions of an item that could match a claim.
type assertionCollector struct {
	Claim
	assertions []assertion
}

// extractAssertions splits item into assertions. For a log entry, the first one is the entire entry.
func (c Claim) extractAssertions(item record.Item) []assertion {
	g := assertionCollector{Claim: c}
	f := item.Fields
	corrected := slices.ContainsFunc(item.Annotations, func(a record.Annotation) bool { return a.Verb == record.Corrected })
	binding := item.Status != record.StatusProposed && (!corrected || item.Layer != record.Log)
	parse := selectParser(item.IsRejection())
	switch item.Layer {
	case record.Log:
		whole, lead := formatFullText(item.Title, f)
		reason := plaintext.JoinNonEmpty(" ", item.MainText(), f.Background, f.Evidence)
		// A short claim cannot match all of a long entry, so a prefix is sufficient.
		start := plaintext.TruncateBytes(whole, 2*len(c.full.Text())+record.MaxQueryBytes)
		g.assertions = []assertion{{
			statement: parse(start), displayText: plaintext.TruncateBytes(lead, len(start)), modelInput: buildModelInput(item.Title, f),
			binding: binding, reason: reason,
		}}
		if HasDistinctTitle(JoinFields(f), item.Title) {
			g.addAssertion(item.Title, parse, binding, reason)
		}
		if item.IsRejection() && similar.Parse(f.Background).IsRejection() {
			parse = similar.Parse // the conclusion names the replacement
		}
		if gist := item.MainText(); gist != whole && len(gist) <= len(start) {
			g.addAssertion(gist, parse, binding, reason)
		}
	case record.Decision:
		g.addAssertion(item.Title, parse, binding, item.MainText())
		for _, option := range item.Options {
			g.addAssertion(plaintext.JoinNonEmpty(": ", option.Name, option.Reason), similar.ParseRejected, true, option.Reason)
		}
	}
	g.addSentences(cmp.Or(f.Conclusion, f.Prose), binding && !item.IsRejection())
	g.addSentences(plaintext.JoinNonEmpty("\n\n", f.Background, f.Evidence, f.NextSteps, f.Impact), false)
	for _, a := range item.Annotations {
		g.addSentences(a.Text, a.Verb == record.Corrected)
	}
	return g.assertions
}

func (g *assertionCollector) addAssertion(text string, parse func(string) *similar.Statement, binding bool, reason string) {
	lower := strings.ToLower(text)
	sharesStem := g.stems == nil || slices.ContainsFunc(g.stems, func(stem string) bool { return strings.Contains(lower, stem) })
	if len(g.assertions) >= maxAssertions || len(text) > maxFieldBytes || !sharesStem {
		return
	}
	if s := parse(text); isSelfContained(s) {
		g.assertions = append(g.assertions, assertion{s, text, truncateModelInput(text), binding, reason})
	}
}

// addSentences adds each sentence of the Markdown text. A paragraph that describes a rejection is not split, since the option and
// its outcome are often in separate sentences.
func (g *assertionCollector) addSentences(text string, binding bool) {
	for _, statement := range markdown.ParseStatements(markdown.Lines(plaintext.TruncateBytes(text, maxFieldBytes))) {
		paragraph := statement.Text
		if statement.IsRow() {
			paragraph = statement.Plain()
		}
		sentences := language.SplitSentences(paragraph)
		isWhole := len(g.assertions) > 0 && g.assertions[0].statement.Text() == paragraph
		if isWhole && (len(sentences) == 1 || g.assertions[0].statement.IsRejection()) {
			continue
		}
		if n := len(g.assertions); len(sentences) > 1 && len(sentences) <= maxParagraphSentences && !isWhole {
			if g.addAssertion(paragraph, similar.Parse, binding, ""); len(g.assertions) > n && g.assertions[n].statement.IsRejection() {
				continue
			}
		}
		for _, s := range sentences {
			g.addAssertion(s, similar.Parse, binding, "")
		}
	}
}

// maxParagraphSentences is the maximum sentence count of a paragraph that is also compared as a whole.
const maxParagraphSentences = 3

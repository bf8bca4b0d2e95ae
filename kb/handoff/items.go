package handoff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

func (d *draft) loadItem(ctx context.Context, snapshot *catalog.Snapshot, c *candidate, ref search.Ref) (rendering, Reason) {
	item, found, err := snapshot.LoadItem(ctx, ref)
	if d.err = cmp.Or(d.err, err); !found {
		return rendering{}, Gone
	}
	c.item = &item
	if reason := d.findExclusionReason(c, item); reason != "" {
		return rendering{}, reason
	}
	return d.renderItem(c, prependSubject(item)), ""
}

func (d *draft) findExclusionReason(c *candidate, item record.Item) Reason {
	switch {
	case !item.IsActive():
		return Reason(item.Status)
	case d.choices[c.key] == Pin || c.section == open:
		return ""
	case item.Status == record.StatusProposed && c.section == decisions:
		return Reason(item.Status)
	case ageing.IsPromotionCurrent(item):
		return Promoted
	case item.Fields.Guard != "" && !d.tree.IsTestMissing(item.Fields.Guard):
		return Guarded
	case d.isDuplicateItem(item) && len(item.Options) == 0 && formatCorrections(item) == "":
		return Duplicate
	}
	return ""
}

// isDuplicateItem reports whether the briefing already contains the statement of item. An equal conclusion is insufficient if
// only the title names the subject, as with "We go ahead with this".
func (d *draft) isDuplicateItem(item record.Item) bool {
	title := language.ExtractTerms(item.Title)
	requiredCount := len(title) // decision records share boilerplate, which may include the product name
	if item.Layer == record.Log {
		requiredCount = min(requiredCount, 1)
	}
	return d.isDuplicateStatement(formatTitleAndGist(item)) ||
		d.isDuplicateStatement(item.MainText()) && title.CountShared(language.ExtractTerms(item.MainText())) >= requiredCount
}

func formatTitleAndGist(item record.Item) string { return item.Title + ": " + item.MainText() }

// prependSubject returns item with its background prepended to a conclusion without a subject, such as "Dropped it."
func prependSubject(item record.Item) record.Item {
	const maxShortWords = 4
	f := &item.Fields
	isShort := f.Conclusion != "" && len(search.Tokens(f.Conclusion)) <= maxShortWords && !isTitleRedundant(item.Title, f.Conclusion)
	if item.Layer == record.Log && isShort && isTitleRedundant(item.Title, f.Background) {
		if combined := joinSentences(f.Background, f.Conclusion); len(combined) <= maxSummaryBytes {
			f.Conclusion, f.Background = combined, ""
		}
	}
	return item
}

// renderItem renders an entry or a decision. Both detail levels include its reason, corrections and stale citations.
func (d *draft) renderItem(c *candidate, item record.Item) rendering {
	sanitize := func(text string) string { return d.sanitizeText(c, text) }
	title, gist := markdown.CollapseWhitespace(sanitize(item.Title)), unwrapLines(sanitize(item.MainText()))
	heading, leadingSentences := title, takeLeadingSentences(gist)
	if item.Layer == record.Log && (isTitleRedundant(title, leadingSentences) || containsAllWords(leadingSentences, title)) {
		heading = ""
	}
	prefix := "- " + formatKindTag(c.section, item) + FormatUnreviewedTag(d.unreviewed.FindItemAuthor(item))
	corrected, staleCitations := sanitize(formatCorrections(item)), d.formatStaleCitations(item)
	if item.Scope.IsPersonal() {
		prefix += "(" + item.Scope.String() + " note) "
	}
	until := prependLabel("Until", sanitize(item.Fields.Until))

	reason := sanitize(classify.ExtractStatement(item).Reason)
	decisionReason := "" // the details of a log entry include its reason
	if item.Layer != record.Log {
		decisionReason = formatReason("", reason)
	}
	fullText := joinSentences(prefix+prependTitle(heading, gist), decisionReason, sanitize(formatDetails(item)), until, corrected,
		staleCitations)
	summary := joinSentences(prefix+prependTitle(heading, leadingSentences), formatReason(gist, reason), takeLeadingSentences(until),
		takeLeadingSentences(sanitize(formatOptionNames(item))))
	if len(corrected) > maxSummaryBytes {
		// Omit the corrected text if its correction does not fit.
		summary, corrected = joinSentences(prefix+title), "Since corrected: read it before relying on it."
	}
	full := indentListItem(fullText + " (" + plaintext.JoinNonEmpty(", ", item.ID, item.Date) + ")")
	w := rendering{full: full, summary: full, statements: []string{item.MainText(), formatTitleAndGist(item)}}
	if summary = joinSentences(summary, corrected, staleCitations); summary != fullText {
		w.summary = markdown.CollapseWhitespace(summary) + " (more: " + item.ID + ")\n"
	}
	return w
}

// formatReason returns the short form of reason or, if that is empty, of the sentence
// of gist that gives a reason. It returns "" if the opening of gist includes that sentence.
func formatReason(gist, reason string) string {
	if reason != "" {
		return prependLabel("Why", cmp.Or(takeLeadingSentences(reason), language.TruncateAtBoundary(reason, maxSummaryBytes)))
	}
	for _, sentence := range language.SplitSentences(gist) {
		if language.Reasons.OccursIn(sentence) && !language.Reasons.OccursIn(takeLeadingSentences(gist)) {
			return classify.Statement{Text: markdown.CollapseWhitespace(sentence)}.Format(maxSummaryBytes)
		}
	}
	return ""
}

const rejectedTag = "[rejected] "

// formatKindTag returns a prefix with the kind of item, unless section s implies it.
func formatKindTag(s section, item record.Item) string {
	kind := string(item.Kind)
	switch {
	case s == constraints || s == rejected || s == decisions:
		return ""
	case item.IsRejection():
		return rejectedTag
	case item.Status == record.StatusProposed:
		kind = string(item.Status)
	case item.Kind == "" || item.Kind == record.KindNote:
		return ""
	}
	return "[" + kind + "] "
}

// prependTitle returns text prefixed with title, unless text contains it.
func prependTitle(title, text string) string {
	switch {
	case text == "":
		return title
	case strings.Contains(language.FoldStrictly(text), language.FoldStrictly(title)):
		return text
	}
	return strings.TrimRight(title, ".:") + ": " + text
}

func containsAllWords(text, title string) bool {
	words, titleWords := strings.Fields(language.FoldStrictly(text)), strings.Fields(language.FoldStrictly(title))
	return !slices.ContainsFunc(titleWords, func(word string) bool { return !slices.Contains(words, word) })
}

// isTitleRedundant reports whether title only paraphrases text: text contains all its terms, or most of them, including every
// name and number.
func isTitleRedundant(title, text string) bool {
	const minSharedCount, sharedPerNew = 3, 1.5
	textTerms := search.Tokens(text)
	sharedCount, newCount := 0, 0
	for _, word := range search.Tokens(title) {
		spelling := title[max(word.Start, 1):max(word.End, 1)] // ignore the title's initial capital
		switch {
		case word.Stop:
		case slices.ContainsFunc(textTerms, func(t search.Token) bool { return t.Term == word.Term }):
			sharedCount++
		case strings.ContainsFunc(spelling, func(r rune) bool { return !unicode.IsLower(r) }):
			return false
		default:
			newCount++
		}
	}
	return sharedCount > 0 && newCount == 0 || sharedCount >= minSharedCount && float64(sharedCount) >= sharedPerNew*float64(newCount)
}

// formatDetails returns the fields of item other than its gist. It omits a decision's background, which is long.
func formatDetails(item record.Item) string {
	var parts []string
	add := func(label, text string) {
		if text != item.MainText() {
			parts = append(parts, prependLabel(label, text))
		}
	}
	if item.Layer == record.Log {
		add("Background", item.Fields.Background)
		add("Evidence", item.Fields.Evidence)
		add("Next", item.Fields.NextSteps)
		add("Note", item.Fields.Prose)
	}
	for _, option := range item.Options {
		add("Rejected", strings.TrimSuffix(option.Name+" — "+takeLeadingSentences(unwrapLines(option.Reason)), " — "))
	}
	for _, a := range item.Annotations {
		if a.Verb == record.Added || a.Verb == record.SeenAgain {
			add(string(a.Verb)+" "+a.Date, a.Text)
		}
	}
	return joinSentences(parts...)
}

func formatOptionNames(item record.Item) string {
	names := make([]string, len(item.Options))
	for i, option := range item.Options {
		names[i] = option.Name
	}
	return prependLabel("Rejected", strings.Join(names, "; "))
}

func formatCorrections(item record.Item) string {
	var parts []string
	for _, a := range item.Annotations {
		if a.Verb == record.Corrected {
			parts = append(parts, prependLabel("CORRECTED "+a.Date, cmp.Or(a.Text, a.Link.Title+" ("+a.Link.ID+")")))
		}
	}
	return joinSentences(parts...)
}

// formatStaleCitations returns a warning if a file that item cites, or its guard test, no longer exists.
func (d *draft) formatStaleCitations(item record.Item) string {
	if item.Scope == record.ScopeUser { // its paths may be those of another project
		return ""
	}
	var notes []string
	switch missingFiles := d.tree.ListMissingFiles(item); {
	case len(missingFiles) == 1:
		notes = append(notes, "Cites a file that is gone: "+d.base.SanitizeForModel(missingFiles[0]))
	case len(missingFiles) > 1:
		notes = append(notes, fmt.Sprintf("Cites %d files that are gone, such as %s", len(missingFiles),
			d.base.SanitizeForModel(missingFiles[0])))
	}
	if d.tree.IsGuardMissing(item) {
		notes = append(notes, "The test that guarded it is gone")
	}
	return joinSentences(notes...)
}

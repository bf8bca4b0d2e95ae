package why

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A BlockKind says how a Block is displayed.
type BlockKind int

// The kinds of block.
const (
	HeadingBlock   BlockKind = iota
	FactsBlock               // an item's id, date, status and location
	ParagraphBlock           // one line
	QuoteBlock               // verbatim lines
	MarkdownQuoteBlock
	CodeBlock
	ListItemBlock // a line, and optionally a second one of detail
)

// A Block is one part of an Answer's layout. Its Text is plain unless its Kind says otherwise.
type Block struct {
	Kind BlockKind
	Text string
}

type layout []Block

func (l *layout) add(kind BlockKind, text string) {
	if text != "" {
		*l = append(*l, Block{kind, text})
	}
}

func (l *layout) addField(label, text string) {
	if text != "" {
		l.add(ParagraphBlock, label+": "+text)
	}
}

// ListBlocks lays the answer out for any renderer. It returns nothing if nothing was found.
func (a Answer) ListBlocks() []Block {
	if !a.Found() {
		return nil
	}
	var l layout
	l.add(ParagraphBlock, a.FormatNotice())
	l.add(ParagraphBlock, a.Warning)
	if a.Lines != nil {
		l.addLines(a)
	}
	// The trail of a question in words belongs to its first passage.
	leading := len(a.Claims)
	if a.IsEvidence() {
		leading = min(leading, 1)
	}
	for _, c := range a.Claims[:leading] {
		l.addClaim(c, true)
	}
	l.addTrail(a)
	for _, c := range a.Claims[leading:] {
		l.addClaim(c, false)
	}
	if len(a.SeeAlso) > 0 {
		l.add(HeadingBlock, "See also")
	}
	for _, item := range a.SeeAlso {
		l.add(ListItemBlock, fmt.Sprintf("%s (%s)", item.Title, plaintext.JoinNonEmpty(", ", item.ID, item.Date, describeStatus(item))))
	}
	return l
}

// FormatNotice returns the line that says how the question was interpreted, or that nothing was found. It is usually "".
func (a Answer) FormatNotice() string {
	switch {
	case a.Certainty == FoundNothing:
		return "Nothing is recorded about that."
	case a.IsConfirmed():
		return "Your assistant confirmed that the first passage gives the reason."
	case a.IsDeclined():
		return `Your assistant found no passage that gives the reason; these are the nearest. If you learn it, record it with "lore log".`
	case a.Path != "" && a.Symbol == "" && !strings.Contains(filepath.ToSlash(a.Question), a.Path):
		return "Taken to mean " + a.Path + "."
	}
	var corrected, absent string
	if a.Corrected != "" {
		corrected = "Showing results for " + strconv.Quote(a.Corrected) + "."
	}
	if len(a.Absent) > 0 && a.MatchedBy == Lexical { // the models are expected to match other words
		absent = fmt.Sprintf("Nothing recorded mentions: %s.", strings.Join(a.Absent, ", "))
	}
	return plaintext.JoinNonEmpty(" ", corrected, absent)
}

func (l *layout) addLines(a Answer) {
	lines := a.Lines
	if lines.Code+lines.Comment == "" {
		return
	}
	heading := fmt.Sprintf("%s:%d", a.Path, lines.From)
	if lines.To > lines.From {
		heading += fmt.Sprintf("-%d", lines.To)
	}
	l.add(HeadingBlock, heading)
	if !a.QuotesLineComment() {
		l.addField(fmt.Sprintf("Comment at line %d", lines.CommentLine), markdown.CollapseWhitespace(lines.Comment))
	}
	l.add(CodeBlock, lines.Code)
}

// QuotesLineComment reports whether the comment in a.Lines is one of the claims.
func (a Answer) QuotesLineComment() bool {
	return slices.ContainsFunc(a.Claims, func(c Claim) bool { return c.Path == a.Path && c.QuoteLine == a.Lines.CommentLine })
}

func (l *layout) addClaim(c Claim, inFull bool) {
	l.add(HeadingBlock, c.Title)
	location := strings.TrimPrefix(c.FormatLocation(), c.Traits.Label+" ") // the status has the label
	l.add(FactsBlock, plaintext.JoinNonEmpty(" · ", c.ID, c.Date, describeStatus(c.Item), location, c.FormatSection()))
	switch {
	case c.Quote == "" && !repeatsTitle(c.Conclusion, c.Title):
		l.add(ParagraphBlock, c.Conclusion)
	case c.Traits.PlainText:
		l.add(QuoteBlock, c.Quote)
	default:
		l.add(MarkdownQuoteBlock, c.Quote)
	}
	l.addField("Since corrected", c.Correction)
	if c.Quote == "" {
		l.addField("Why", c.Reason)
		l.addField("Background", c.Background)
		l.addField("Evidence", c.Evidence)
	} else if inFull {
		label, text := c.FindComplement()
		l.addField(label, extractExcerpt(text, maxClaimBytes))
	}
	l.addField("Until", c.Fields.Until)
	l.addField("Also in", c.FormatOtherLocations())
}

func describeStatus(item record.Item) string {
	if item.Traits.ReadOnly {
		return plaintext.JoinNonEmpty(", ", item.Traits.Label, item.StatusText)
	}
	kind := string(item.Kind)
	if item.Kind == record.KindNote {
		kind = ""
	}
	if item.Scope.IsPersonal() {
		kind = plaintext.JoinNonEmpty(", ", item.Scope.String(), kind)
	}
	if !item.IsActive() {
		return plaintext.JoinNonEmpty(", ", kind, string(item.Status), "no longer in force")
	}
	return plaintext.JoinNonEmpty(", ", kind, string(item.Status))
}

// HasTrail reports whether the trail says more than the claims that it belongs to.
func (a Answer) HasTrail() bool {
	return len(a.Trail) > 1 || len(a.Trail) == 1 && !slices.ContainsFunc(a.Claims, func(c Claim) bool {
		return c.ID == cmp.Or(a.Trail[0].ID, a.Trail[0].Commit)
	})
}

func (l *layout) addTrail(a Answer) {
	if !a.HasTrail() {
		return
	}
	l.add(HeadingBlock, "Trail")
	if a.Omitted > 0 {
		l.add(ListItemBlock, fmt.Sprintf("%d earlier; a search for the path lists them", a.Omitted))
	}
	for _, e := range a.Trail {
		source := cmp.Or(e.ID, e.Commit)
		if len(e.ReplacedBy) > 0 && e.Commit != "" {
			source += ", reverted by " + strings.Join(e.ReplacedBy, ", ")
		} else if len(e.ReplacedBy) > 0 {
			source += ", replaced by " + strings.Join(e.ReplacedBy, ", ")
		}
		text := fmt.Sprintf("%s %s: %s (%s)", cmp.Or(e.Date, "undated"), e.What, e.Title, source)
		isQuoted := slices.ContainsFunc(a.Claims, func(c Claim) bool {
			return c.ID == e.Commit || c.ID == e.ID && c.Title == e.Title && e.What == classifyEvent(c.Item)
		})
		if !repeatsTitle(e.Text, e.Title) && !isQuoted {
			text += "\n" + e.Text
		}
		l.add(ListItemBlock, text)
	}
}

// repeatsTitle reports whether text adds nothing to title, as when a topic is the whole of a short note.
func repeatsTitle(text, title string) bool {
	return text == "" || strings.TrimRight(text, ".。") == title
}

package why

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/source/comment"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A comment more than maxCommentDistance lines above a line is about a whole function, and not about that line.
const maxCommentDistance = 10

// NewCommentFinder parses lines, the content of the file name, once. The result returns the comment that describes a line, or "".
func NewCommentFinder(name string, lines []string) func(lineNumber int) string {
	blocks := comment.Parse(name, strings.Join(lines, "\n"))
	return func(lineNumber int) string {
		block, _ := selectComment(blocks, lines, lineNumber)
		return block.Text
	}
}

func findComment(name string, lines []string, number int) (comment.Block, bool) {
	return selectComment(comment.Parse(name, strings.Join(lines, "\n")), lines, number)
}

// selectComment returns the one of blocks that describes line number: the one that contains it,
// its docstring, or the one directly above it or above a block that it is in.
func selectComment(blocks []comment.Block, lines []string, number int) (comment.Block, bool) {
	if i := slices.IndexFunc(blocks, func(b comment.Block) bool { return b.Line <= number && number <= b.EndLine }); i >= 0 {
		return blocks[i], true
	}
	indent := math.MaxInt
	for n := number; n > max(number-maxCommentDistance, 0); n-- {
		line := lines[n-1]
		if n < number && (markdown.IsBlank(line) || len(plaintext.GetIndent(line)) >= indent) {
			continue
		}
		indent = len(plaintext.GetIndent(line))
		for _, b := range blocks {
			isAbove := b.EndLine == n-1 && !strings.Contains(lines[b.Line-1], getFirstLine(b.Code)) // and does not trail that line's code
			if isAbove || b.IsDefinition && findDefinitionLine(lines, b.Line, b.EndLine, b.Symbol) == n {
				return b, true
			}
		}
	}
	return comment.Block{}, false
}

func getFirstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return cmp.Or(strings.TrimSpace(line), "\n")
}

// findDefinitionLine returns the number of the line that defines symbol, whose comment spans first to last.
// That is the nearest line outside the comment that names it, or else first, which the comment then trails.
func findDefinitionLine(lines []string, first, last int, symbol string) int {
	for distance := 1; distance <= maxCommentDistance; distance++ {
		for _, n := range []int{last + distance, first - distance} {
			if n >= 1 && n <= len(lines) && strings.Contains(lines[n-1], symbol) {
				return n
			}
		}
	}
	return first
}

// answerSymbol answers as for the line that defines symbol, if it has one definition or one with a comment. It reports whether it did.
func (b *answerBuilder) answerSymbol(ctx context.Context, symbol string) (bool, error) {
	selection := b.selection
	selection.Symbols = []string{strings.TrimSuffix(symbol, "(")}
	comments, err := b.listItems(ctx, selection, DefaultLimit)
	if err != nil {
		return false, err
	}
	if len(comments) != 1 {
		b.mentionedItems = append(b.mentionedItems, comments...)
		return b.answerDefinition(ctx, selection.Symbols[0])
	}
	item := comments[0]
	data, _ := b.Dir.ReadFile(item.Path) // answerLines reports a failure
	line := findDefinitionLine(markdown.Parse(data).Lines, item.Line, item.EndLine, item.Symbol)
	query, err := b.parsePathQuery(ctx, fmt.Sprintf("%s:%d", item.Path, line))
	if err == nil {
		err = b.answerPath(ctx, query)
	}
	others := slices.DeleteFunc(b.answer.Claims, func(c Claim) bool { return c.ID == item.ID })
	b.answer.Symbol, b.answer.Certainty, b.answer.Claims = item.Symbol, FoundAnswer, append([]Claim{QuoteItem(item)}, others...)
	return true, err
}

// answerDefinition answers as for the line that defines symbol, if the tracked files have exactly one. It reports whether it did.
func (b *answerBuilder) answerDefinition(ctx context.Context, symbol string) (bool, error) {
	var locations []string
	for _, file := range b.Git.FindFilesContaining(ctx, symbol) {
		data, _ := b.Dir.ReadFile(file) // an unreadable file defines nothing
		for _, line := range comment.FindDefinitions(file, markdown.Parse(data).Lines, symbol) {
			locations = append(locations, fmt.Sprintf("%s:%d", file, line))
		}
	}
	if len(locations) > 1 {
		shown := strings.Join(locations[:min(len(locations), maxListedCandidates)], " or ")
		b.addWarning(fmt.Sprintf("%s has %d definitions. Ask about one, as in %s.", symbol, len(locations), shown))
	}
	if len(locations) != 1 {
		return false, nil
	}
	query, err := b.parsePathQuery(ctx, locations[0])
	if err == nil {
		err = b.answerPath(ctx, query)
	}
	if err != nil {
		return false, err
	}
	b.answer.Symbol = symbol
	mentions, err := b.searchBase(ctx, `"`+symbol+`"`, DefaultLimit) // items that name the symbol need not cite its file
	for _, hit := range mentions.Hits {
		if hit.IsActive() && !slices.ContainsFunc(b.answer.Claims, func(c Claim) bool { return c.ID == hit.ID }) {
			b.answer.Claims = append(b.answer.Claims, QuoteItem(hit.Item))
		}
	}
	return true, err
}

// quoteLineComment returns the claim for the comment in the answer's Lines, if a source has indexed it.
func (b *answerBuilder) quoteLineComment(ctx context.Context) ([]Claim, error) {
	selection := b.selection
	selection.Paths = []string{b.answer.Path}
	items, err := b.listItems(ctx, selection, 0)
	if i := slices.IndexFunc(items, func(item record.Item) bool { return item.Line == b.answer.Lines.CommentLine }); i >= 0 {
		return []Claim{QuoteItem(items[i])}, err
	}
	return nil, err
}

func (b *answerBuilder) listItems(ctx context.Context, selection catalog.Selection, limit int) ([]record.Item, error) {
	refs, err := b.sources.ListNewest(ctx, selection, limit)
	if err != nil {
		return nil, err
	}
	return b.sources.LoadItems(ctx, refs)
}

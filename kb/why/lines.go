package why

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lineage"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// Lines are the part of a file that a question asks about.
type Lines struct {
	From        int    `json:"from"` // from 1
	To          int    `json:"to"`
	Code        string `json:"code"`         // the first of them; "" unless git tracks the file
	Comment     string `json:"comment"`      // the one above them, without its marks, or ""
	CommentLine int    `json:"comment_line"` // where that starts, or 0
	// RelevantIDs are the commits that changed the lines, and the items that are about them and not only about their file.
	RelevantIDs []string `json:"-"`
}

const (
	maxPreviewLines     = 8
	maxPreviewLineBytes = 200
	// An entry that shares minSharedTerms terms with the lines is relevant to them.
	minSharedTerms = 2
)

// answerLines adds to the answer the comment above p.lines, and the commits that explain them. It reports whether it found a
// commit.
func (b *answerBuilder) answerLines(ctx context.Context, p pathQuery) (bool, error) {
	data, err := b.Dir.ReadFile(p.path)
	if IsBinary(data) {
		b.addWarning(p.path + " is a binary file, so this is about all of it.")
		return false, nil
	}
	text := markdown.Parse(data).Lines
	if err != nil || p.lines.From < 1 || p.lines.From > len(text) {
		b.addWarning(describeMissingLine(p, len(text), err))
		return false, nil //nolint:nilerr // the answer is about the whole file then, and says so
	}
	lines := &Lines{From: p.lines.From, To: min(p.lines.To, len(text))}
	b.answer.Lines = lines
	redacted := b.RedactLineRange(text, 0, len(text))
	selected := text[lines.From-1 : lines.To]
	// A file that git does not track may be one of local secrets, and an answer may go to an assistant.
	reader := b.CommitReader()
	repo, file := b.Git.FindOwner(ctx, ResolveSymlinks(b.Base, p.path))
	reader.Repo = repo
	tracked := repo.IsTracked(ctx, file)
	if tracked {
		lines.Code = formatCodePreview(redacted[lines.From-1 : lines.To])
	} else if repo.GetShortHead(ctx) != "" {
		b.addWarning("Git does not track this file.")
		return false, nil
	}
	first := lines.From - 1 + max(0, slices.IndexFunc(selected, func(line string) bool { return !markdown.IsBlank(line) }))
	if block, found := findComment(p.path, redacted, first+1); found {
		lines.Comment, lines.CommentLine = language.TruncateAtBoundary(block.Text, 2*maxQuoteBytes), block.Line
	}
	if !tracked {
		return false, nil
	}
	history, err := lineage.Trace(ctx, reader, file, selectTraceableLines(selected, lines.From))
	if history.Uncommitted {
		b.addWarning("These lines have changes that are not committed.")
	}
	if history.Truncated {
		b.addWarning("These lines go back further than this clone does.")
	}
	b.addGitWarning(ctx, repo, err)
	return b.appendLineage(ctx, p, history.Changes)
}

// IsBinary reports whether data, the content of a file, has a NUL byte and no UTF-16 byte order mark.
func IsBinary(data []byte) bool {
	return bytes.IndexByte(data, 0) >= 0 && !bytes.HasPrefix(data, []byte("\xff\xfe")) && !bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// ResolveSymlinks returns the path from the root under which git tracks the content of name.
func ResolveSymlinks(base *kb.Base, name string) string {
	if resolved, err := base.Dir.Resolve(name); err == nil {
		if inside, err := filepath.Rel(base.Dir.Root(), resolved); err == nil {
			return filepath.ToSlash(inside)
		}
	}
	return name
}

func describeMissingLine(p pathQuery, count int, err error) string {
	if err != nil {
		return "No lines of " + p.path + " can be read, so this is about all of it."
	}
	return fmt.Sprintf("%s has %s, so this is about all of it.", p.path, plaintext.FormatCount(count, "line", "lines"))
}

// addWarning appends sentence to the answer's Lacking, unless it is there already.
func (b *answerBuilder) addWarning(sentence string) {
	if !strings.Contains(b.answer.Warning, sentence) {
		b.answer.Warning = plaintext.JoinNonEmpty(" ", b.answer.Warning, sentence)
	}
}

// addGitWarning adds a warning for err, with which git stopped early, unless it is nil.
func (b *answerBuilder) addGitWarning(ctx context.Context, repo git.Repo, err error) {
	switch {
	case err == nil:
	case errors.Is(err, context.DeadlineExceeded):
		b.addWarning("Git took too long, so older commits may be missing.")
	case repo.IsPartial(ctx):
		b.addWarning(`This clone is partial, so older commits may be missing. lore fetches nothing; "git blame" on the file does.`)
	default:
		b.addWarning("Older commits may be missing: " + err.Error() + ".")
	}
}

// formatCodePreview returns the first of lines, without their common indentation.
func formatCodePreview(lines []string) string {
	shown := slices.Clone(markdown.TrimBlank(lines[:min(len(lines), maxPreviewLines)]))
	indent := maxPreviewLineBytes
	for _, line := range shown {
		if !markdown.IsBlank(line) {
			indent = min(indent, len(plaintext.GetIndent(line)))
		}
	}
	for i, line := range shown {
		shown[i] = language.TruncateAtBoundary(line[min(indent, len(line)):], maxPreviewLineBytes)
	}
	if len(lines) > maxPreviewLines {
		shown = append(shown, "…")
	}
	return strings.Join(shown, "\n")
}

// selectTraceableLines returns the numbers of the lines that contain a word, or else of all: blank lines and brackets match any
// commit.
func selectTraceableLines(lines []string, first int) []int {
	var all, withWords []int
	for i, line := range lines {
		if all = append(all, first+i); strings.ContainsFunc(line, language.IsWordRune) {
			withWords = append(withWords, first+i)
		}
	}
	if len(withWords) == 0 {
		return all
	}
	return withWords
}

// appendLineage adds the commits that best explain the lines to the claims, and all of changes to the trail.
func (b *answerBuilder) appendLineage(ctx context.Context, p pathQuery, changes []lineage.Change) (bool, error) {
	log := make([]git.Commit, len(changes))
	for i, change := range changes {
		log[i] = change.Commit
	}
	items, err := b.convertCommits(ctx, log)
	if err != nil {
		return false, err
	}
	items = items[:min(len(items), maxPathCommits)]
	var claims []Claim
	isExplained := false // by the first of claims
	for _, item := range items {
		change := changes[slices.IndexFunc(changes, func(c lineage.Change) bool { return c.Hash == item.Hash })]
		explains := commits.HasExplanation(item) && !change.Incidental
		if b.canQuoteCommit(item) && len(claims) < lineage.MaxAnswers && (len(claims) == 0 || explains) {
			isExplained = isExplained || len(claims) == 0 && explains && statesReason(item)
			claims = append(claims, QuoteItem(item))
		}
	}
	discussion, err := b.quoteDiscussions(ctx, items[:min(len(items), lineage.MaxAnswers)], p.path)
	if err != nil {
		return false, err
	}
	claims = append(claims, discussion...)
	for _, item := range slices.Backward(items) {
		b.appendTrailEvents(item)
	}
	// Items about these lines come before their commits, and items about the rest of the file after.
	var before, after []Claim
	for _, c := range b.answer.Claims {
		if b.isRelevantToLines(c.Item, p, items) {
			before = append(before, c)
		} else {
			after = append(after, c)
		}
	}
	b.answer.Claims = slices.Concat(before, claims, after)
	for _, c := range slices.Concat(before, claims) {
		b.answer.Lines.RelevantIDs = append(b.answer.Lines.RelevantIDs, c.ID)
	}
	for _, item := range items {
		b.answer.Lines.RelevantIDs = append(b.answer.Lines.RelevantIDs, item.ID)
	}
	if len(items) > 0 && len(before) == 0 && !isExplained {
		b.answer.Certainty, b.answer.Claims = FoundNearest, b.answer.Claims[:min(len(b.answer.Claims), lineage.MaxAnswers)]
	}
	return len(items) > 0, nil
}

// statesReason reports whether commit has a causal connective outside its lists, which in a squashed merge describe other changes.
func statesReason(commit record.Item) bool {
	return slices.ContainsFunc(strings.Split(commit.Title+"\n\n"+commit.Fields.Prose, "\n\n"), func(paragraph string) bool {
		return markdown.ParseListMarker(paragraph) == "" && language.Reasons.OccursIn(markdown.CollapseWhitespace(paragraph))
	})
}

// isRelevantToLines reports whether an item that cites a file cites the lines or one of their commits, or has their words.
func (b *answerBuilder) isRelevantToLines(item record.Item, p pathQuery, commitItems []record.Item) bool {
	citesLines := overlapsAny(listCitedRanges(item, p.citations), p.lines)
	text := stripOwnCommit(item)
	citesCommit := slices.ContainsFunc(commitItems, func(commit record.Item) bool { return commits.IsCitedIn(text, commit.Hash) })
	terms := language.ExtractTerms(b.answer.Lines.Code + "\n" + b.answer.Lines.Comment)
	return citesLines || citesCommit || language.ExtractTerms(item.Title+"\n"+item.MainText()).CountShared(terms) >= minSharedTerms
}

// NewLineMatcher returns a function that reports whether item cites a line of a file, given the line's number and the full hash of its
// commit, which may be "". citations are those that name the file.
func NewLineMatcher(item record.Item, citations []string) func(lineNumber int, hash string) bool {
	ranges, text := listCitedRanges(item, citations), stripOwnCommit(item)
	return func(lineNumber int, hash string) bool {
		return overlapsAny(ranges, language.LineRange{From: lineNumber, To: lineNumber}) || hash != "" && commits.IsCitedIn(text, hash)
	}
}

// stripOwnCommit returns the text of item without its record of the commit at which it was written, which is not a citation.
func stripOwnCommit(item record.Item) string { return strings.Replace(item.Text, item.Commit, "", 1) }

// listCitedRanges returns the line range of each of citations that item lists. It is empty for a citation of a whole file.
func listCitedRanges(item record.Item, citations []string) (ranges []language.LineRange) {
	for _, citation := range item.Files {
		if _, cited := language.CutLineRange(citation); slices.Contains(citations, citation) {
			ranges = append(ranges, cited)
		}
	}
	return ranges
}

func overlapsAny(ranges []language.LineRange, lines language.LineRange) bool {
	return slices.ContainsFunc(ranges, func(r language.LineRange) bool { return r.From <= lines.To && lines.From <= r.To })
}

package change

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lineage"
	"github.com/lore/lore/kb/internal/source/comment"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/internal/source/document"
	"github.com/lore/lore/kb/internal/source/exclude"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
)

const (
	maxTracedLines     = 200 // per file
	maxCommentsPerFile = 4
	maxCommitsPerFile  = 2
	maxCodeBytes       = 200
	// A text that shares minSharedTerms terms with a line applies to it.
	minSharedTerms = 2
	// A comment with minNovelTerms terms that its code lacks does more than restate the code.
	minNovelTerms = 4
	// maxDescribedLines is the number of lines below a comment that its reason can apply to.
	maxDescribedLines = 3
	// A commit is small if it added at most smallCommitLines lines, or mostly those that are now removed.
	smallCommitLines = 20
	submoduleMode    = 0o160000
)

// A changedFile is one file of a diff.
type changedFile struct {
	*gitdiff.File
	// removedLines are the numbers of the old lines that have a word and that the diff does not add anywhere, ignoring whitespace.
	removedLines []int
	oldLines     []string  // redacted; set by traceLines
	findings     []Finding // the comments and commits; set by traceLines
	omittedCount int       // of findings beyond the limits per file
}

func listChangedFiles(diffs []*gitdiff.File) (files []*changedFile) {
	removeWhitespace := func(line string) string { return strings.Join(strings.Fields(line), "") }
	addedLines := map[string]bool{}
	for _, diff := range diffs {
		for _, fragment := range diff.TextFragments {
			for _, line := range fragment.Lines[fragment.OldLines:] { // without context, the old lines come first
				addedLines[removeWhitespace(line.Line)] = true
			}
		}
	}
	for _, diff := range diffs {
		if record.IsWithin(cmp.Or(diff.NewName, diff.OldName), record.BaseDir) {
			continue
		}
		file := &changedFile{File: diff}
		files = append(files, file)
		if diff.OldMode == submoduleMode || exclude.IsVendored(diff.OldName) || document.Supports(diff.OldName) {
			continue
		}
		for _, fragment := range diff.TextFragments {
			for i, line := range fragment.Lines[:fragment.OldLines] {
				if strings.ContainsFunc(line.Line, language.IsWordRune) && !addedLines[removeWhitespace(line.Line)] {
					file.removedLines = append(file.removedLines, int(fragment.OldPosition)+i)
				}
			}
		}
	}
	return files
}

// listPaths returns the paths of f on both sides.
func (f *changedFile) listPaths() []string {
	return slices.Compact([]string{cmp.Or(f.NewName, f.OldName), cmp.Or(f.OldName, f.NewName)})
}

// traceLines finds the comments and commits that explain the removed lines, as of baseCommit.
func (f *changedFile) traceLines(ctx context.Context, snapshot *kb.Snapshot, baseCommit string) error {
	data, err := snapshot.Git.ReadFileAt(ctx, baseCommit, f.OldName)
	if err != nil {
		return err
	}
	f.oldLines = strings.Split(snapshot.RedactSecrets(markdown.DecodeText(data)), "\n")
	blocks := comment.Parse(f.OldName, strings.Join(f.oldLines, "\n"))
	isComment := map[int]bool{}
	for _, block := range blocks {
		for number := block.Line; number <= block.EndLine && number <= len(f.oldLines); number++ {
			isComment[number] = !isCodeOf(block, f.oldLines[number-1])
		}
	}
	f.removedLines = slices.DeleteFunc(f.removedLines, func(number int) bool { return isComment[number] || number > len(f.oldLines) })
	if f.appendComments(blocks); len(f.removedLines) == 0 {
		return nil
	}
	return f.appendCommits(ctx, snapshot, baseCommit)
}

// isCodeOf reports whether line has the first line of code that block describes.
func isCodeOf(block comment.Block, line string) bool {
	code, _, _ := strings.Cut(block.Code, "\n")
	return code != "" && strings.HasPrefix(strings.TrimSpace(line), code)
}

// appendComments appends the comments that give a reason for a removed line. Those with an explicit reason come first, then the
// file header, and then the others by descending number of terms that their code lacks.
func (f *changedFile) appendComments(blocks []comment.Block) {
	type candidate struct {
		Finding
		tier, novelTermCount int
	}
	var candidates []candidate
	for i, block := range blocks {
		isHeader := f.IsDelete && i == 0 // it describes the file
		givesReason := language.Reasons.OccursIn(block.Text)
		number := f.findDescribedLine(block, givesReason && !block.IsDefinition)
		if number == 0 && !isHeader || f.isRevised(block) {
			continue
		}
		terms := language.ExtractTerms(block.Text)
		novelTermCount := len(terms) - terms.CountShared(language.ExtractTerms(block.Code))
		beforeCall, _, _ := strings.Cut(block.Code, "(")
		isAPIDocumentation := block.IsDefinition && !strings.Contains(beforeCall, "=") && !isHeader
		if givesReason || novelTermCount >= minNovelTerms && !isAPIDocumentation {
			item := comment.Definition.Label(record.Item{
				Path: f.OldName, Line: block.Line, Title: cmp.Or(block.Symbol, path.Base(f.OldName)), Code: block.Code,
				Fields: record.Fields{Prose: block.Text},
			})
			tier := slices.Index([]bool{givesReason, isHeader, true}, true)
			candidates = append(candidates, candidate{f.newFinding(item, number), tier, novelTermCount})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(a.tier-b.tier, b.novelTermCount-a.novelTermCount) })
	for _, c := range candidates {
		f.appendFinding(c.Finding, maxCommentsPerFile)
	}
}

// appendFinding appends finding, or counts it as omitted if f already has limit findings.
func (f *changedFile) appendFinding(finding Finding, limit int) {
	if len(f.findings) < limit {
		f.findings = append(f.findings, finding)
	} else {
		f.omittedCount++
	}
}

// isRevised reports whether the change rewrites block and keeps most of its terms, so that its author has considered it.
func (f *changedFile) isRevised(block comment.Block) bool {
	terms := language.ExtractTerms(block.Text)
	return slices.ContainsFunc(f.TextFragments, func(fragment *gitdiff.TextFragment) bool {
		var added strings.Builder
		if int(fragment.OldPosition) <= block.EndLine && block.Line < int(fragment.OldPosition+fragment.OldLines) {
			for _, line := range fragment.Lines[fragment.OldLines:] {
				added.WriteString(line.Line)
			}
		}
		return 2*terms.CountShared(language.ExtractTerms(added.String())) > len(terms)
	})
}

// findDescribedLine returns the number of the first removed line that block describes, or 0.
// If includesParagraph is set, block also describes the lines that directly follow its first line of code.
func (f *changedFile) findDescribedLine(block comment.Block, includesParagraph bool) int {
	isInParagraph := false
	for number := max(block.Line-2, 1); number <= min(block.EndLine+maxDescribedLines, len(f.oldLines)); number++ {
		line := f.oldLines[number-1]
		isCode := isCodeOf(block, line)
		isInParagraph = isCode && number > block.EndLine && includesParagraph || isInParagraph && !markdown.IsBlank(line)
		if _, isRemoved := slices.BinarySearch(f.removedLines, number); isRemoved && (isCode || isInParagraph) {
			return number
		}
	}
	return 0
}

// appendCommits appends the commits that explain the removed lines, and not merely a larger change that included them.
func (f *changedFile) appendCommits(ctx context.Context, snapshot *kb.Snapshot, baseCommit string) error {
	reader, version := snapshot.CommitReader(), snapshot.Git.GetWorkingVersion(f.OldName)
	version.Commit = baseCommit
	history, traceErr := lineage.TraceVersion(ctx, reader, version, f.removedLines[:min(len(f.removedLines), maxTracedLines)])
	limit := len(f.findings) + maxCommitsPerFile
	for _, change := range history.Changes[:min(len(history.Changes), lineage.MaxAnswers)] {
		item, err := snapshot.Catalog.Relate(ctx, reader.Item(change.Commit))
		if err != nil {
			return err
		}
		if change.Incidental || !item.IsActive() || !commits.HasExplanation(item) {
			continue
		}
		patch, err := snapshot.Git.DiffCommit(ctx, change.Hash)
		if err != nil {
			return err
		}
		if number := f.findExplainedLine(item, patch.Files); number > 0 {
			f.appendFinding(f.newFinding(item, number), limit)
		}
	}
	return traceErr
}

// findExplainedLine returns a removed line that commit added and that its message applies to, or 0. A message applies to all
// lines of a small commit. A reason in it also applies to a small edit of one file, and to a line that has the reason's terms.
func (f *changedFile) findExplainedLine(commit record.Item, diffs []*gitdiff.File) int {
	joinWords := func(line string) string { return strings.Join(language.SplitWords(line), " ") } // a formatter changes the rest
	numberByWords := map[string]int{}
	for _, number := range f.removedLines {
		numberByWords[joinWords(f.oldLines[number-1])] = number
	}
	var matches []int
	var fileLineCount, commitLineCount int // added, in the file with the most matches and in all files
	for _, diff := range diffs {
		var fileMatches []int
		lineCount := 0
		for _, fragment := range diff.TextFragments {
			lineCount += int(fragment.LinesAdded)
			for _, line := range fragment.Lines {
				if number := numberByWords[joinWords(line.Line)]; line.Op == gitdiff.OpAdd && number > 0 {
					fileMatches = append(fileMatches, number)
				}
			}
		}
		if commitLineCount += lineCount; len(fileMatches) > len(matches) {
			matches, fileLineCount = fileMatches, lineCount
		}
	}
	isSmall := func(lineCount int) bool {
		return len(matches) > 0 && lineCount <= max(smallCommitLines, 2*len(matches))
	}
	reasons := slices.DeleteFunc(language.SplitSentences(markdown.CollapseWhitespace(commit.Fields.Prose)), func(sentence string) bool {
		return !language.Reasons.OccursIn(sentence)
	})
	hasReason := language.Reasons.OccursIn(commit.Text) || len(commit.ListTrailers()) > 0
	if isSmall(commitLineCount) || isSmall(fileLineCount) && (hasReason || f.IsDelete) {
		return matches[0]
	}
	return f.findLineWithTerms(strings.Join(reasons, " "), matches)
}

// findLineWithTerms returns the first of lineNumbers whose old line shares minSharedTerms terms with text, or 0.
func (f *changedFile) findLineWithTerms(text string, lineNumbers []int) int {
	terms := language.ExtractTerms(text)
	for _, number := range lineNumbers[:min(len(lineNumbers), maxTracedLines)] {
		if number <= len(f.oldLines) && language.ExtractTerms(f.oldLines[number-1]).CountShared(terms) >= minSharedTerms {
			return number
		}
	}
	return 0
}

// newFinding returns item as the reason for the old line number, or for the whole file if number is 0.
func (f *changedFile) newFinding(item record.Item, number int) Finding {
	finding := Finding{Claim: why.QuoteItem(item), ChangedLine: number}
	if number > 0 {
		finding.ChangedCode = language.TruncateAtBoundary(strings.TrimSpace(f.oldLines[number-1]), maxCodeBytes)
	}
	return finding
}

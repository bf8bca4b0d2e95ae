package why

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/githistory"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lineage"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

const (
	maxPathClaims       = 5
	maxPathItems        = 25
	maxListedCandidates = 3
	// maxMentionHits bounds the hits that are checked for a mention of the path.
	maxMentionHits = 200
	// maxPathCommits bounds the commits in the trail, which are selected from the last pathLogDepth.
	maxPathCommits, pathLogDepth = 10, 60
)

// A pathQuery is a question parsed as a path.
type pathQuery struct {
	path        string // from the project root; "" if the question cannot be a path
	lines       language.LineRange
	isCertain   bool     // otherwise the question is first tried as search terms
	isDirectory bool     // in the working tree
	citations   []string // those that name it, a path inside it, or a parent directory
	candidates  []string // the files that it could mean, if there are several
}

func looksLikePath(text string) bool { return strings.ContainsAny(text, `/\.`) }

// parsePathQuery parses question as a path. The file may be deleted, or be named without its directory.
func (b *answerBuilder) parsePathQuery(ctx context.Context, question string) (pathQuery, error) {
	name, lines := language.CutLineRange(question)
	name = b.Dir.MakeRelative(name)
	if question == "" || !filepath.IsLocal(name) {
		return pathQuery{}, nil
	}
	cited, err := b.Catalog.ListCitedFiles(ctx)
	if err != nil {
		return pathQuery{}, err
	}
	info, err := b.Dir.Stat(name)
	exists := err == nil
	if !exists {
		name = completePath(name, cited)
	}
	// A bare word that is also a directory, such as "search", is more often the subject of a question.
	isPathLike := looksLikePath(question)
	var candidates []string
	if !exists && (isPathLike || lines.To > 0) && !strings.ContainsRune(name, ' ') {
		if candidates = b.Git.FindFilesBySuffix(ctx, name); len(candidates) == 1 {
			name, candidates = candidates[0], nil
		}
		exists = b.Dir.Exists(name)
	}
	p := pathQuery{path: name, lines: lines, isDirectory: err == nil && info.IsDir(), candidates: candidates}
	locator := githistory.NewLocator(ctx, b.Dir)
	for _, citation := range cited {
		file := getCitedPath(citation)
		if exists && !record.IsWithin(file, name) { // it may be a former path of name
			file, _ = locator.Locate(file)
		}
		if record.IsWithin(file, name) || record.IsWithin(name, file) {
			p.citations = append(p.citations, citation)
			p.isCertain = p.isCertain || record.IsWithin(file, name)
		}
	}
	p.isCertain = (p.isCertain || exists) && (isPathLike || exists && !p.isDirectory)
	if !exists && !p.isCertain && (!isPathLike || strings.ContainsRune(name, ' ')) {
		return pathQuery{}, nil
	}
	return p, nil
}

func getCitedPath(citation string) string {
	file, _ := language.CutLineRange(citation)
	return path.Clean(file)
}

// completePath returns the one cited path that ends in name, or else name.
func completePath(name string, cited []string) string {
	var found []string
	for _, citation := range cited {
		if file := getCitedPath(citation); strings.HasSuffix("/"+file, "/"+name) && !slices.Contains(found, file) {
			found = append(found, file)
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	return name
}

// answerMissingPath follows answerQuestion for a question that looks like a path but matches no file. It may be the name of
// several files, of a deleted one, or have a typo.
func (b *answerBuilder) answerMissingPath(ctx context.Context, p pathQuery) error {
	if len(p.candidates) > 0 {
		shown := p.candidates[:min(len(p.candidates), maxListedCandidates)]
		b.addWarning(fmt.Sprintf("%d files are called %s. Add the directory, as in %s.", len(p.candidates), p.path, strings.Join(shown, " or ")))
		return nil
	}
	evidence := b.answer
	if err := b.answerPath(ctx, p); err != nil || b.answer.Found() {
		return err
	}
	corrected, err := b.parsePathQuery(ctx, evidence.Corrected)
	if err != nil {
		return err
	}
	if corrected.isCertain {
		return b.answerPath(ctx, corrected)
	}
	if evidence.Found() && p.lines.To == 0 { // a line number makes it a path, and not search terms
		evidence.Warning = b.answer.Warning
		b.answer = evidence
	}
	return nil
}

func (b *answerBuilder) answerPath(ctx context.Context, p pathQuery) error {
	b.answer = Answer{Question: b.answer.Question, Certainty: FoundAnswer, MatchedBy: Lexical, Path: p.path}
	clear(b.tracedIDs)
	items, err := b.findCitingItems(ctx, p)
	if err != nil {
		return err
	}
	// Save files and summaries mention many paths, so they are claims only if no other item is.
	isSummary := func(it record.Item) bool { return it.Layer == record.State || it.Layer == record.Archive }
	onlySummaries := !slices.ContainsFunc(items, func(it record.Item) bool { return !isSummary(it) })
	for _, item := range items {
		if isSummary(item) && !onlySummaries {
			b.answer.SeeAlso = append(b.answer.SeeAlso, item)
			continue
		}
		current, err := b.traceSupersession(ctx, item)
		if err != nil {
			return err
		}
		for _, it := range current {
			isDuplicate := slices.ContainsFunc(b.answer.Claims, func(c Claim) bool { return c.ID == it.ID })
			if it.IsActive() && !isDuplicate && len(b.answer.Claims) < maxPathClaims {
				b.answer.Claims = append(b.answer.Claims, p.quoteMention(it))
			}
		}
	}
	hasCommits := false
	if !b.Dir.Exists(p.path) {
		b.addWarning(b.describeMissingFile(ctx, p))
	} else if p.lines.To > 0 {
		hasCommits, err = b.answerLines(ctx, p)
	}
	if err == nil && !hasCommits {
		err = b.appendPathCommits(ctx, p)
	}
	if err == nil && len(b.answer.Claims) == 0 && b.answer.Lines != nil {
		b.answer.Claims, err = b.quoteLineComment(ctx)
	}
	return err
}

// describeMissingFile returns the warning for p.path, which is not in the working tree. It is "" for a word such as "CI/CD".
func (b *answerBuilder) describeMissingFile(ctx context.Context, p pathQuery) string {
	repo, name := b.Git.FindOwner(ctx, p.path)
	log, _ := repo.Log(ctx, git.LogQuery{Path: name, Limit: 1}) // appendPathCommits reports a failure
	if len(log) == 0 && p.lines.To == 0 && path.Ext(p.path) == "" {
		return ""
	}
	if content, err := repo.ReadCommittedFile(ctx, name); len(log) == 0 || content != nil || err != nil {
		return p.path + " is not in the working tree."
	}
	return fmt.Sprintf("%s was deleted or renamed in commit %s on %s.", p.path, log[0].Short, log[0].When.Format(time.DateOnly))
}

// appendPathCommits adds the recent commits that changed query.path to the trail, preferring those with an explanation.
// If no item answers, the best of them become the claims, as evidence: a commit explains its change and not the whole file.
func (b *answerBuilder) appendPathCommits(ctx context.Context, query pathQuery) error {
	repo, name := b.Git.FindOwner(ctx, query.path)
	tip, _ := repo.Tip(ctx) // the catalog reports a failure
	var log []git.Commit
	if tip.Head != "" {
		var err error
		log, err = repo.Log(ctx, git.LogQuery{Path: name, Follow: !query.isDirectory, NoMerges: true, Limit: pathLogDepth})
		b.addGitWarning(ctx, repo, err)
	}
	log = slices.DeleteFunc(log, func(c git.Commit) bool { return commits.IsNoise(c) || tip.IsShallowBoundary(c.Hash) })
	items, err := b.convertCommits(ctx, log)
	if err != nil {
		return err
	}
	ranked := slices.SortedStableFunc(slices.Values(items), func(a, b record.Item) int { return rankCommit(b) - rankCommit(a) })
	ranked = ranked[:min(len(ranked), maxPathCommits)]
	for _, item := range slices.Backward(items) {
		if slices.ContainsFunc(ranked, func(other record.Item) bool { return other.ID == item.ID }) {
			b.appendTrailEvents(item)
		}
	}
	if len(b.answer.Claims) > 0 {
		return nil
	}
	for _, item := range ranked {
		if b.canQuoteCommit(item) && len(b.answer.Claims) < lineage.MaxAnswers {
			b.answer.Claims = append(b.answer.Claims, QuoteItem(item))
		}
	}
	b.answer.Certainty = FoundNearest
	return nil
}

// rankCommit returns 2 for a commit with an explanation, 0 for a cleanup, and otherwise 1.
func rankCommit(commit record.Item) int {
	switch {
	case commits.IsCleanup(commit):
		return 0
	case commits.HasExplanation(commit):
		return 2
	}
	return 1
}

// canQuoteCommit reports whether commit was not reverted, and the filter allows commits as claims.
func (b *answerBuilder) canQuoteCommit(commit record.Item) bool {
	return commit.IsActive() && b.selection.Kinds == nil && (b.selection.Layers == nil || slices.Contains(b.selection.Layers, commit.Layer))
}

// quoteMention returns the claim for item. For an item without a conclusion, it quotes the line that mentions the path.
func (p pathQuery) quoteMention(item record.Item) Claim {
	c := newClaim(item)
	if item.Layer == record.Log || item.Layer == record.Decision {
		return c
	}
	for line := range strings.Lines(item.Text) {
		if p.isMentionedIn(line) {
			c.Conclusion = extractExcerpt(line, maxClaimBytes)
			break
		}
	}
	return c
}

// findCitingItems returns the newest items that list the path or mention it in their text. A decision record cites itself.
func (b *answerBuilder) findCitingItems(ctx context.Context, p pathQuery) ([]record.Item, error) {
	if catalog.ClassifyFile(p.path, b.Catalog.Records()) == catalog.DecisionFile {
		return b.Catalog.LoadFileItems(ctx, p.path)
	}
	filter := b.selection
	filter.Files = append([]string{}, p.citations...)
	refs, err := b.Catalog.ListNewest(ctx, filter, 0)
	if err != nil {
		return nil, err
	}
	items, err := b.Catalog.LoadItems(ctx, refs[:min(len(refs), maxPathItems)])
	if err != nil {
		return nil, err
	}
	mentions, err := b.findMentioningItems(ctx, p)
	if err != nil {
		return nil, err
	}
	mentions = slices.DeleteFunc(mentions, func(it record.Item) bool {
		return slices.ContainsFunc(refs, func(r search.Ref) bool { return r.ID == it.ID })
	})
	items = append(items, mentions...)
	slices.SortStableFunc(items, func(a, b record.Item) int { return cmp.Compare(b.Date+b.Time, a.Date+a.Time) })
	items = items[:min(len(items), maxPathItems)]
	b.answer.Omitted = len(refs) + len(mentions) - len(items)
	return items, nil
}

// findMentioningItems returns the items whose text mentions the path.
func (b *answerBuilder) findMentioningItems(ctx context.Context, p pathQuery) (items []record.Item, err error) {
	name := path.Base(p.path)
	if p.isDirectory {
		name = p.path
	}
	phrase := `"` + strings.ReplaceAll(name, `"`, " ") + `"`
	results, err := b.searchBase(ctx, phrase, maxMentionHits)
	for _, hit := range results.Hits {
		if p.isMentionedIn(hit.Text) {
			items = append(items, hit.Item)
		}
	}
	return items, err
}

// isMentionedIn reports whether text has the path, or a file's bare name, but not another file of that name.
func (p pathQuery) isMentionedIn(text string) bool {
	return containsPath(text, p.path, p.isDirectory) || !p.isDirectory && containsPath(text, path.Base(p.path), false)
}

// containsPath reports whether text contains name as a whole path, or as a path prefix if isDirectory.
func containsPath(text, name string, isDirectory bool) bool {
	const before, after = `(^|[^\w/.-]|\./)`, `($|[^\w.-]|\.($|\W))`
	pattern := before + regexp.QuoteMeta(name) + after
	if isDirectory && !strings.Contains(name, "/") {
		pattern = before + regexp.QuoteMeta(name) + "/"
	}
	found, _ := regexp.MatchString(pattern, text)
	return found
}

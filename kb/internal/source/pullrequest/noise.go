package pullrequest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/internal/source/document"
	"github.com/lore/lore/kb/markdown"
)

// minCommentWords excludes approvals and acknowledgements, such as "Looks good to me".
const minCommentWords = 5

var checklistItem = lazy.Regexp(`^\s*[-*+] \[[ xX]\] `)

// extractPosts returns what people wrote in pullRequest, oldest first. A person's description is kept even if it is empty,
// since it carries the title and the URL.
func (f *Fetcher) extractPosts(pullRequest node) (posts []Post) {
	nodes := append([]node{pullRequest}, pullRequest.Comments.Nodes...)
	for _, review := range pullRequest.Reviews.Nodes {
		if review.State != "PENDING" { // the user's own unsubmitted review
			nodes = append(append(nodes, review), review.Comments.Nodes...)
		}
	}
	slices.SortStableFunc(nodes, func(a, b node) int { return a.CreatedAt.Compare(b.CreatedAt) })
	filter := noiseFilter{templateLines: map[string]bool{}}
	for line := range strings.Lines(strings.Join(f.templates, "\n")) {
		filter.templateLines[language.Fold(markdown.StripComments(line))] = true
	}
	for _, n := range nodes {
		text := filter.removeNoise(f.redactSecrets(n.Body)) // a removed line may be what identifies a secret
		hasContent := n.ID == pullRequest.ID || len(language.SplitWords(text)) >= minCommentWords || language.Reasons.OccursIn(text)
		if hasContent && !n.IsMinimized && n.Author.Type != "Bot" && !commits.IsBotName(n.Author.Login) {
			author := cmp.Or(n.Author.Login, "ghost") // GitHub's name for a deleted account
			posts = append(posts, Post{Author: author, CreatedAt: n.CreatedAt, URL: n.URL, File: n.Path, Text: text})
		}
	}
	return posts
}

// A noiseFilter cleans the posts of one pull request, in order. It compares text after language.Fold.
type noiseFilter struct {
	templateLines map[string]bool
	earlierPosts  []string
}

// removeNoise returns body without HTML comments, checklists, template lines, quotations of earlier posts, and the headings that
// this leaves empty. Code blocks stay as they are.
func (f *noiseFilter) removeNoise(body string) string {
	lines := markdown.Lines(body)
	var kept []string
	for _, section := range document.Parse("post.md", strings.Join(lines, "\n")) {
		var paragraphs []string
		for _, p := range section.Paragraphs {
			text := strings.Join(lines[p.Line-1:p.EndLine], "\n")
			if !p.IsCode {
				prose := strings.Split(markdown.HTMLComment().ReplaceAllString(text, ""), "\n")
				text = strings.Join(slices.DeleteFunc(prose, f.isNoiseLine), "\n")
			}
			if !markdown.IsBlank(text) {
				paragraphs = append(paragraphs, text)
			}
		}
		if len(paragraphs) > 0 && len(section.Headings) > 0 {
			kept = append(kept, "### "+markdown.EscapeInline(section.Headings[len(section.Headings)-1]))
		}
		kept = append(kept, paragraphs...)
	}
	f.earlierPosts = append(f.earlierPosts, language.Fold(body))
	return strings.Join(kept, "\n\n")
}

func (f *noiseFilter) isNoiseLine(line string) bool {
	folded := language.Fold(line)
	if strings.HasPrefix(line, ">") && slices.ContainsFunc(f.earlierPosts, func(post string) bool { return strings.Contains(post, folded) }) {
		return true
	}
	return folded != "" && f.templateLines[folded] || checklistItem().MatchString(line)
}

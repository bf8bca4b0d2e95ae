package why

import (
	"context"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/record"
)

// maxDiscussionClaims bounds the passages that an answer quotes from the discussions of its commits.
const maxDiscussionClaims = 3

// quoteDiscussions returns the claims from the discussions of commitItems. For each, they are its opening post, then the comments
// on file, which may be "", and then those that give a reason.
func (b *answerBuilder) quoteDiscussions(ctx context.Context, commitItems []record.Item, file string) (claims []Claim, err error) {
	filter := b.options.Filter
	for _, commit := range commitItems {
		posts, err := b.sources.LoadDiscussion(ctx, commit.ID)
		if err != nil {
			return nil, err
		}
		var onFile, withReason []record.Item
		for _, post := range posts {
			if file != "" && strings.HasSuffix("/"+post.Section, "/"+file) { // Section starts at git's top level
				onFile = append(onFile, post)
			} else if language.Reasons.OccursIn(post.Fields.Prose) {
				withReason = append(withReason, post)
			}
		}
		for _, post := range slices.Concat(posts[:min(len(posts), 1)], onFile, withReason) {
			isExcluded := filter.Kind != "" || filter.Layer != "" && filter.Layer != post.Layer ||
				post.Date < filter.Since || filter.Before != "" && post.Date >= filter.Before
			if !isExcluded && !slices.ContainsFunc(claims, func(c Claim) bool { return c.ID == post.ID }) {
				claims = append(claims, QuoteItem(post))
			}
			if len(claims) == maxDiscussionClaims {
				return claims, nil
			}
		}
	}
	return claims, nil
}

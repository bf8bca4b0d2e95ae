package syntax_test

import (
	"slices"
	"testing"

	"github.com/alecthomas/chroma/v2"

	"github.com/lore/lore/ui/internal/syntax"
)

func TestRangeInsideABlockCommentIsAComment(t *testing.T) {
	lines := slices.Concat(slices.Repeat([]string{"var x = 1", ""}, 500), []string{"/*", "func looksLikeCode() {}", "*/", "func isCode() {}"})
	tokenized := syntax.Tokenize("src/main.go", lines, 1001, 1004)
	isKeyword := func(token chroma.Token) bool { return token.Type.InCategory(chroma.Keyword) }
	if len(tokenized) != 3 || !tokenized[0][0].Type.InCategory(chroma.Comment) || !slices.ContainsFunc(tokenized[2], isKeyword) {
		t.Errorf("tokens = %v", tokenized)
	}
}

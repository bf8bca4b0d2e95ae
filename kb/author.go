package kb

import (
	"context"
	"strings"
	"unicode"
)

type authorKey struct{}

// maxAuthorRunes limits the length of an author name, which an MCP client may supply.
const maxAuthorRunes = 40

// WithAuthor returns a context under which writes are signed with name. Anything
// in it but letters, digits and dots becomes a hyphen, so that it is safe in a comment.
func WithAuthor(ctx context.Context, name string) context.Context {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' })
	sanitized := []rune(strings.Join(words, "-"))
	return context.WithValue(ctx, authorKey{}, string(sanitized[:min(len(sanitized), maxAuthorRunes)]))
}

// GetAuthor returns the name that signs writes under ctx, or "" for a person.
func GetAuthor(ctx context.Context) string {
	name, _ := ctx.Value(authorKey{}).(string)
	return name
}

package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lore/lore/kb"
)

// sanitizerKey is the context key of the function that filterOutput applies to the current call's result.
type sanitizerKey struct{}

// filterOutput is the middleware that every tool result and tool error passes, including the SDK's validation errors.
// It sanitizes the text before it paginates, so that a page boundary cannot split a secret.
func (s *server) filterOutput(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		sanitize := kb.SanitizeForModel
		result, err := next(context.WithValue(ctx, sanitizerKey{}, &sanitize), method, request)
		if call, ok := result.(*sdk.CallToolResult); ok && call != nil && len(call.Content) > 0 {
			if content, ok := call.Content[0].(*sdk.TextContent); ok {
				content.Text = s.paginator.paginate(sanitize(content.Text))
			}
		}
		return result, err
	}
}

// useSanitizer replaces the default sanitizer, which has no project's allow list, for the call that ctx belongs to.
func useSanitizer(ctx context.Context, sanitize func(string) string) {
	if current, ok := ctx.Value(sanitizerKey{}).(*func(string) string); ok {
		*current = sanitize
	}
}

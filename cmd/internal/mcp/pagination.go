package mcp

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lore/lore/kb/markdown"
)

const (
	// maxResultBytes is the lowest result size limit of any host; hosts silently truncate beyond it. It counts bytes, an upper bound of
	// characters.
	maxResultBytes = 8000
	footerBytes    = 100
	maxStoredPages = 16 // a model requests the next page immediately or never
)

// paginator stores the remainders of recent results by cursor, so that fetching a page repeats no write and reflects no later edit.
type paginator struct {
	mu         sync.Mutex
	lastCursor int
	remainders map[int]string
}

// paginate returns text if it fits in one result, and otherwise its first page with the cursor of the next.
func (p *paginator) paginate(text string) string {
	if len(text) <= maxResultBytes {
		return text
	}
	end := findPageEnd(text)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.remainders == nil {
		p.remainders = map[int]string{}
	}
	p.lastCursor++
	p.remainders[p.lastCursor] = text[end:]
	delete(p.remainders, p.lastCursor-maxStoredPages)
	return fmt.Sprintf("%s\n[%d bytes remain: call more with cursor %d.]", text[:end], len(text)-end, p.lastCursor)
}

// findPageEnd returns the end offset of text's first page. It prefers a line boundary, then a word boundary, in the page's second
// half.
func findPageEnd(text string) int {
	end := maxResultBytes - footerBytes
	for _, separator := range []byte("\n ") {
		if i := strings.LastIndexByte(text[:end], separator); i > end/2 {
			return i + 1
		}
	}
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

type moreArguments struct {
	Cursor int `json:"cursor"`
}

func (s *server) addMoreTool() {
	more := defineTool[moreArguments](s, tool{name: "more", readOnly: true, description: "Get the rest of a result that was too long."})
	sdk.AddTool(s.sdk, more, func(ctx context.Context, _ *sdk.CallToolRequest, in moreArguments) (*sdk.CallToolResult, any, error) {
		s.paginator.mu.Lock()
		defer s.paginator.mu.Unlock()
		rest, ok := s.paginator.remainders[in.Cursor]
		if !ok {
			return nil, nil, fmt.Errorf("there is no cursor %d, or it has expired; call the first tool again", in.Cursor)
		}
		// The text was sanitized before pagination. A page may start inside a code block, where a second pass would alter it.
		useSanitizer(ctx, markdown.ReplaceControls)
		return newTextResult(rest), nil, nil
	})
}

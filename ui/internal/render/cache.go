package render

import (
	"maps"
	"strings"

	"github.com/lore/lore/themes"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
)

const (
	// maxSynchronousBytes is the largest text that is rendered synchronously, in a fraction of a frame.
	maxSynchronousBytes = 1 << 10
	// maxPlaceholderBytes of plain text fill the largest window until rendering completes.
	maxPlaceholderBytes = 16 << 10
	// maxIdleFrames is the number of frames after its last use for which a page stays cached.
	maxIdleFrames = 50
)

type cacheKey struct {
	markdown string
	width    int
	palette  themes.Palette
}

type cacheEntry struct {
	page          Page
	lastUsedFrame int // the last frame that requested the page
}

// A Cache returns rendered pages during a frame, and defers long ones to the background. The zero value is empty. It must be used
// only on the UI goroutine.
type Cache struct {
	pages  map[cacheKey]cacheEntry
	frame  int
	misses []cacheKey
	busy   bool
}

// GetPage returns markdown rendered to width, or a plain-text placeholder until rendering completes.
func (c *Cache) GetPage(l *style.Styles, markdown string, width int) Page {
	r := cacheKey{markdown, width, l.Palette}
	entry, ok := c.pages[r]
	switch {
	case ok:
	case len(markdown) <= maxSynchronousBytes && !strings.Contains(markdown, "```"): // loading a lexer is slow
		entry.page = Render(l, markdown, width)
	default:
		c.misses = append(c.misses, r)
		return Page{Lines: layout.Wrap(style.Sanitize(markdown[:min(len(markdown), maxPlaceholderBytes)]), width)}
	}
	c.storePage(r, entry.page)
	return entry.page
}

func (c *Cache) storePage(r cacheKey, page Page) {
	if c.pages == nil {
		c.pages = map[cacheKey]cacheEntry{}
	}
	c.pages[r] = cacheEntry{page, c.frame}
}

// IsReady reports whether the page is rendered, as opposed to a placeholder.
func (p Page) IsReady() bool { return len(p.Sources) == len(p.Lines) }

// EndFrame returns a function that renders the last frame's cache misses, or nil. work may run on any goroutine; store must run
// on the UI goroutine. At most one runs at a time, so pages that are scrolled past are never rendered.
func (c *Cache) EndFrame(l style.Styles) (work func() (store func())) {
	missing := c.misses
	c.misses = nil
	c.frame++
	maps.DeleteFunc(c.pages, func(_ cacheKey, e cacheEntry) bool { return c.frame-e.lastUsedFrame > maxIdleFrames })
	if c.busy || len(missing) == 0 {
		return nil
	}
	c.busy = true
	return func() func() {
		pages := make([]Page, len(missing))
		for i, r := range missing {
			pages[i] = Render(&l, r.markdown, r.width)
		}
		return func() {
			c.busy = false
			for i, r := range missing {
				c.storePage(r, pages[i])
			}
		}
	}
}

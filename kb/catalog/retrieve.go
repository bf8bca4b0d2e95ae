package catalog

import (
	"context"
	"slices"

	"github.com/lore/lore/search"
)

// A Request asks for the best items or passages of a selection.
type Request struct {
	Texts       []string // a query, and any others for the same information
	Selection   Selection
	Method      search.Method
	LexicalOnly bool // leaves the models out
	Limit       int
}

// Retrieve is Query for a caller that needs only the hits.
func (s *Snapshot) Retrieve(ctx context.Context, r Request) ([]search.Hit, error) {
	result, err := s.Query(ctx, r)
	return result.Hits, err
}

// Query ranks what r selects, best first. It reads no file: pass a hit's Ref to Item.
func (s *Snapshot) Query(ctx context.Context, r Request) (search.Result, error) {
	if len(r.Texts) == 0 {
		return search.Result{}, nil
	}
	q := search.Query{
		Text: r.Texts[0], Expansions: r.Texts[1:], Method: r.Method, Filter: r.Selection.toFilter(), Limit: r.Limit,
		Explains: statesReason,
	}
	return s.retrieve(ctx, q, r.LexicalOnly || r.Method == search.Lexical)
}

// embeddingBytesPerRead is how much text a read embeds if vectors are missing: about a tenth of a second of work.
const embeddingBytesPerRead = 2 << 10

// retrieve first embeds a little of the base, so that its vectors fill up even for a user who never opens the UI.
func (s *Snapshot) retrieve(ctx context.Context, q search.Query, lexicalOnly bool) (search.Result, error) {
	index := s.index()
	if lexicalOnly {
		return index.Retrieve(ctx, q)
	}
	if models := search.AsInference(s.catalog.Models()); models != nil {
		index.Models = models
		if s.catalog.embedding.TryLock() {
			for _, shard := range slices.Concat(index.Shards[:1], index.Shards[1+len(s.sources):]) { // the base and the mounts
				_ = shard.Embed(ctx, models, search.EmbedOptions{Bytes: embeddingBytesPerRead}) // the read goes on without
			}
			s.catalog.embedding.Unlock()
		}
	}
	return index.Retrieve(ctx, q)
}

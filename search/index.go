package search

import (
	"context"

	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/model"
	"github.com/lore/lore/search/internal/rank"
)

// An Index queries one or more shards as a single collection, so scores compare across them.
type Index struct {
	Shards []*Shard
	Models Inference // nil for lexical retrieval only
}

// Inference is what retrieval needs of [Models]. A model that fails leaves the query to lexical retrieval.
type Inference interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
	Rerank(ctx context.Context, question string, passages []string) ([]float32, error)
	InVocabulary(word string) bool
}

// AsInference returns models as an Inference, which is nil if models is.
func AsInference(models *Models) Inference {
	if models == nil {
		return nil
	}
	return withVocabulary{models}
}

type withVocabulary struct{ *Models }

func (m withVocabulary) InVocabulary(word string) bool { return model.InVocabulary(m.Models, word) }

// List returns a page of the documents that pass f, by date, time, path and
// line, all descending. The undated come last, ascending. A limit of 0 is all.
func (x Index) List(ctx context.Context, f Filter, offset, limit int) ([]Ref, error) {
	return readView(ctx, x, func(v *cache.View) ([]Ref, error) { return rank.List(v, f, offset, limit), nil })
}

// Days counts the documents that pass f by date, newest first and undated last.
func (x Index) Days(ctx context.Context, f Filter) ([]Count, error) {
	return readView(ctx, x, func(v *cache.View) ([]Count, error) { return rank.CountByDay(v, f), nil })
}

// Tags returns the tags in use that start with prefix, sorted.
func (x Index) Tags(ctx context.Context, prefix string) ([]Count, error) {
	return readView(ctx, x, func(v *cache.View) ([]Count, error) { return rank.Tags(v, prefix), nil })
}

// Frequencies returns the number of documents, and how many of them hold each term from [Tokens].
func (x Index) Frequencies(ctx context.Context, terms []string) (documents int, counts []int, err error) {
	counts, err = readView(ctx, x, func(v *cache.View) ([]int, error) {
		documents = v.Count
		return rank.Frequencies(v, terms), nil
	})
	return documents, counts, err
}

func readView[T any](ctx context.Context, x Index, read func(*cache.View) (T, error)) (result T, err error) {
	caches := make([]*cache.Cache, len(x.Shards))
	for i, shard := range x.Shards {
		caches[i] = shard.Cache
	}
	err = cache.Read(ctx, caches, func(v *cache.View) (err error) {
		result, err = read(v)
		return err
	})
	return result, err
}

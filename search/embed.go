package search

import (
	"context"
	"slices"

	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/passage"
	"github.com/lore/lore/search/internal/rank"
	"github.com/lore/lore/search/internal/segment"
	"github.com/lore/lore/search/internal/vectors"
)

const (
	// batchBytes is the amount of text that is embedded between two commits: one or two seconds of work.
	batchBytes     = 32 << 10
	batchDocuments = 128
	// maxPassages is the number of a document's passages that get a vector. Later ones are matched lexically only.
	maxPassages = 200
)

// An EmbedOptions configures Shard.Embed.
type EmbedOptions struct {
	Bytes      int                   // stop after about this much text; 0 is unlimited
	Background bool                  // use one processor, so that the UI stays responsive
	Progress   func(done, total int) // in documents; may be nil
}

// A embeddingBatch is one batch of passages to embed, and the documents that the batch completes.
type embeddingBatch struct {
	digests      []segment.Digest
	texts        []string
	bytes        int
	batch        vectors.Batch
	pendingCount int // documents without vectors before this batch
}

// Embed computes and stores the missing passage vectors, those of the newest documents first.
func (x *Shard) Embed(ctx context.Context, models Inference, f EmbedOptions) error {
	budget, total := batchBytes, 0
	if f.Bytes > 0 {
		budget = f.Bytes
	}
	var backlog rank.EmbeddingQueue
	for {
		r, err := x.nextBatch(ctx, &backlog, budget)
		if total = max(total, r.pendingCount); f.Progress != nil && total > 0 {
			f.Progress(total-r.pendingCount, total)
		}
		if err != nil || total == 0 {
			return err
		}
		if r.pendingCount == 0 {
			return x.prune(ctx)
		}
		if err := r.embed(ctx, models, f.Background); err != nil {
			return err
		}
		if err := x.vectors.Add(ctx, r.batch); err != nil || f.Bytes > 0 {
			return err
		}
	}
}

func (x *Shard) nextBatch(ctx context.Context, backlog *rank.EmbeddingQueue, budget int) (r embeddingBatch, err error) {
	err = x.readPending(ctx, backlog, batchDocuments, func(t *vectors.Table, docs []segment.Document, total int) {
		r = embeddingBatch{pendingCount: total}
		for _, d := range docs {
			if !r.add(t, d, budget) {
				return
			}
		}
	})
	return r, err
}

// add appends the passages of d until r holds budget bytes, and reports whether all of them fit.
func (r *embeddingBatch) add(t *vectors.Table, d segment.Document, budget int) bool {
	var digests []segment.Digest
	for _, text := range listModelInputs(d) {
		digest := segment.ComputeDigest(text)
		if digests = append(digests, digest); t.HasPassage(digest) || slices.Contains(r.digests, digest) {
			continue
		}
		if r.bytes >= budget {
			return false
		}
		r.digests, r.texts, r.bytes = append(r.digests, digest), append(r.texts, text), r.bytes+len(text)
	}
	r.batch.AddDocument(segment.ComputeDigest(d.Title, d.Body), digests)
	return true
}

func listModelInputs(d segment.Document) (texts []string) {
	spans := passage.Split(d.Body)
	for _, span := range spans[:min(len(spans), maxPassages)] {
		texts = append(texts, passage.FormatModelInput(d.Title, d.Body[span.Start:span.End]))
	}
	return texts
}

func (r *embeddingBatch) embed(ctx context.Context, models Inference, isSerial bool) error {
	step, done := max(len(r.texts), 1), 0
	if isSerial {
		step = 1
	}
	for texts := range slices.Chunk(r.texts, step) {
		vectors, err := models.Embed(ctx, texts)
		if err != nil {
			return err
		}
		for _, vector := range vectors {
			r.batch.AddPassage(r.digests[done], vector)
			done++
		}
	}
	return nil
}

// readPending calls use with up to limit of the newest documents that have no vectors, and the total number of such documents.
func (x *Shard) readPending(
	ctx context.Context, b *rank.EmbeddingQueue, limit int, use func(*vectors.Table, []segment.Document, int),
) error {
	table, release, err := x.vectors.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	return cache.Read(ctx, []*cache.Cache{x.Cache}, func(v *cache.View) error {
		docs, total := b.Next(v, table.HasDocument, limit)
		use(table, docs, total)
		return nil
	})
}

// CountPending counts the passages that have no vector.
func (x *Shard) CountPending(ctx context.Context) (pending int, err error) {
	err = x.readPending(ctx, &rank.EmbeddingQueue{}, 0, func(t *vectors.Table, docs []segment.Document, _ int) {
		pending = 0
		for _, d := range docs {
			pending += len(slices.DeleteFunc(listModelInputs(d), func(text string) bool { return t.HasPassage(segment.ComputeDigest(text)) }))
		}
	})
	return pending, err
}

func (x *Shard) prune(ctx context.Context) error {
	var live []segment.Digest
	err := cache.Read(ctx, []*cache.Cache{x.Cache}, func(v *cache.View) error {
		live = rank.ListLiveDigests(v)
		return nil
	})
	if err != nil {
		return err
	}
	return x.vectors.Prune(ctx, live)
}

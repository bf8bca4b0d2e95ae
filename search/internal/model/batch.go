package model

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lore/lore/search/internal/model/kernel"
)

const (
	// batchTokens is the approximate token count of a batch. A larger batch would not fit in a core's cache.
	batchTokens = 224
	// maxWorkers limits memory use, at about 4 MB per worker, and CPU use on a machine with many cores.
	maxWorkers = 8
)

type batch struct {
	inputIndexes []int // the input index of each sequence
	sequences    [][]int32
	tokenCount   int
}

// partitionIntoBatches partitions sequences into batches of nearly equal token count, with the same number of batches for each worker.
func partitionIntoBatches(sequences [][]int32, workers int) []batch {
	order, total := make([]int, len(sequences)), 0
	for i, ids := range sequences {
		order[i], total = i, total+len(ids)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(sequences[b]), len(sequences[a])) })
	batches := make([]batch, min(len(sequences), kernel.RoundUp(1+total/batchTokens, workers)))
	for n, i := range order {
		// Assigning the longest sequences first, in alternating direction, balances the batch sizes.
		batchIndex := n % len(batches)
		if n/len(batches)%2 == 1 {
			batchIndex = len(batches) - 1 - batchIndex
		}
		b := &batches[batchIndex]
		b.inputIndexes, b.sequences, b.tokenCount = append(b.inputIndexes, i), append(b.sequences, sequences[i]), b.tokenCount+len(sequences[i])
	}
	slices.SortStableFunc(batches, func(a, b batch) int { return cmp.Compare(b.tokenCount, a.tokenCount) })
	return batches
}

// run encodes sequences in parallel and returns one output for each.
func (e *encoder) run(ctx context.Context, sequences [][]int32) ([][]float32, error) {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers, len(sequences))
	batches, outputs := partitionIntoBatches(sequences, workers), make([][]float32, len(sequences))
	var nextBatch atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() (err error) {
			defer recoverMemoryFault(&err)()
			p := newForwardPass(e, batches[0].tokenCount)
			for next := nextBatch.Add(1) - 1; next < int64(len(batches)); next = nextBatch.Add(1) - 1 {
				results, err := p.run(ctx, batches[next].sequences)
				if err != nil {
					return err
				}
				for i, input := range batches[next].inputIndexes {
					outputs[input] = results[i]
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return outputs, nil
}

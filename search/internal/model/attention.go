package model

import (
	"math"

	"github.com/lore/lore/search/internal/model/kernel"
)

// A head is one attention head's view of one sequence. Its scores have a row for each key and a column for each query.
type head struct {
	queries, keys        kernel.Matrix
	queryCount, keyCount int
	size                 int // its number of features
}

// computeAttention computes the attention output for the columns queries of p.context. It overwrites rows of the next head and columns of
// the next sequence, so both must be processed in order.
func (p *forwardPass) computeAttention(layer int, queries, keys span) {
	size := Dimensions / p.headCount
	stride := computeStride(queries.length)
	scores := kernel.Matrix{Data: p.scores[scoresMargin:], Stride: stride}
	for row := 0; row < Dimensions; row += size {
		h := head{p.queries.From(row, queries.start), p.keys.From(row, keys.start), queries.length, keys.length, size}
		content := kernel.Product{A: h.keys, Transposed: true, B: h.queries, Rows: h.keyCount, Depth: size, Columns: h.queryCount}
		terms := 1
		if p.isDeberta {
			terms = 3
			distanceQueries, distanceKeys := getDistanceTables(p.distances, layer)
			h.storeKeysByDistance(p.scores, stride, distanceQueries.From(row, 0))
			h.addQueriesByDistance(scores, distanceKeys.From(row, 0), p.distanceProduct)
			content.AddTo(scores)
		} else {
			content.Store(scores)
		}
		kernel.Softmax(scores, h.keyCount, h.queryCount, float32(1/math.Sqrt(float64(terms*size))))
		mix := kernel.Product{A: p.values.From(row, keys.start), B: scores, Rows: size, Depth: h.keyCount, Columns: h.queryCount}
		mix.Store(p.context.From(row, queries.start))
	}
}

// DeBERTa adds two terms to the score of query i and key j: the key times a query that encodes
// the distance i-j, and the query times a key that encodes it. A layer's tables of
// those have a column for each distance, with a block of padding at both ends.
const (
	zeroDistance    = maxTokens + kernel.BlockColumns // the column of distance 0
	distanceColumns = 2*zeroDistance + kernel.BlockColumns
)

// scoresMargin is the padding before the scores, which storeKeysByDistance overwrites.
const scoresMargin = kernel.BlockColumns

// computeStride returns the row stride for columns, with one block of padding for attention. An odd block count distributes a column
// over the CPU's cache sets.
func computeStride(columns int) int {
	return (kernel.RoundUp(columns, kernel.BlockColumns) + kernel.BlockColumns) | kernel.BlockColumns
}

func computeScoresSize(tokens int) int {
	return scoresMargin + (tokens+kernel.BlockRows)*computeStride(tokens)
}

// storeKeysByDistance sets each score to its key times its distance's query. A block of keys is multiplied
// by all the distances that it needs. Each key needs them one column later than the key before,
// so the product is stored with a stride one longer than that of the scores.
func (h head) storeKeysByDistance(scoresWithMargin []float32, stride int, table kernel.Matrix) {
	const columnOffset = kernel.BlockRows - 1 // how many columns early the block's first row starts
	for key := 0; key < h.keyCount; key += kernel.BlockRows {
		kernel.Product{
			A: h.keys.From(0, key), Transposed: true, B: table.From(0, zeroDistance-key-columnOffset),
			Rows: kernel.BlockRows, Depth: h.size, Columns: h.queryCount + columnOffset,
		}.Store(kernel.Matrix{Data: scoresWithMargin[scoresMargin+key*stride-columnOffset:], Stride: stride + 1})
	}
}

// queryGroupSize is the number of queries per product in addQueriesByDistance. A larger group computes more unused distances.
const queryGroupSize = 2 * kernel.BlockColumns

func computeDistanceProductSize(tokens int) int {
	return (tokens + queryGroupSize + kernel.BlockRows) * queryGroupSize
}

// addQueriesByDistance adds to each score its query times its distance's key. A group of queries is
// multiplied by all the distances that it needs. One key's terms then lie on a diagonal of the product.
func (h head) addQueriesByDistance(scores, table kernel.Matrix, scratch []float32) {
	for query := 0; query < h.queryCount; query += queryGroupSize {
		count := min(queryGroupSize, h.queryCount-query)
		kernel.Product{
			A: table.From(0, zeroDistance+query-(h.keyCount-1)), Transposed: true, B: h.queries.From(0, query),
			Rows: h.keyCount + count - 1, Depth: h.size, Columns: count,
		}.Store(kernel.Matrix{Data: scratch, Stride: queryGroupSize})
		for key := range h.keyCount {
			diagonal := (*[queryGroupSize * queryGroupSize]float32)(scratch[(h.keyCount-1-key)*queryGroupSize:])
			row := scores.Data[key*scores.Stride+query:][:count]
			for i := range row {
				row[i] += diagonal[i*(queryGroupSize+1)%len(diagonal)] // the modulo only eliminates a bounds check
			}
		}
	}
}

// projectDistances computes every layer's two tables. They do not depend on the input.
func projectDistances(weights publishedWeights, stack []layer) []float32 {
	p := newForwardPass(&encoder{architecture: weights.architecture}, distanceColumns)
	embeddings, n := weights.getTensor("deberta.encoder.rel_embeddings.weight"), weights.readNorm("deberta.encoder")
	for column := range distanceColumns {
		for row, value := range embeddings.readRow(computeDistanceBucket(column-zeroDistance), 0) {
			p.x.Data[row*p.x.Stride+column] = value
		}
	}
	p.normalize(&n)
	all := make([]float32, 2*len(stack)*Dimensions*distanceColumns)
	for i := range stack {
		queries, keys := getDistanceTables(all, i)
		p.project(&stack[i].query, p.x, queries)
		p.project(&stack[i].key, p.x, keys)
	}
	return all
}

// getDistanceTables returns the query and key tables of layer from the result of projectDistances.
func getDistanceTables(all []float32, layer int) (queries, keys kernel.Matrix) {
	tables := kernel.Matrix{Data: all, Stride: distanceColumns}
	return tables.From(2*layer*Dimensions, 0), tables.From((2*layer+1)*Dimensions, 0)
}

// computeDistanceBucket returns the row of a distance's embedding. Near distances have a row each;
// farther ones share rows on a logarithmic scale.
func computeDistanceBucket(distance int) int {
	const maxExactDistance, maxDistance, zeroRow = 128, 511, 256
	magnitude := math.Abs(float64(distance))
	if magnitude > maxExactDistance {
		fraction := math.Log(magnitude/maxExactDistance) / math.Log(float64(maxDistance)/maxExactDistance)
		magnitude = maxExactDistance + math.Ceil(fraction*(maxExactDistance-1))
	}
	return zeroRow + int(math.Copysign(magnitude, float64(distance)))
}

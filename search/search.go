// Package search analyses text, ranks documents and keeps the cache that makes
// both quick. It takes plain documents, and knows nothing of where they come from.
//
// A [Shard] follows a set of files: give its Sync their metadata, and it reads those that
// changed. An [Index] queries shards together. A query may hold "a phrase", not:word, kind:x and in:x
// (which ask for the tags "kind:x" and "in:x"), since:2026-03 and before:2026.
// No query is a syntax error.
//
// The cache is a SQLite file, for the sake of transactions that processes can
// share. It does not use FTS5, which takes about 100 ms to rank common words in
// 100,000 documents, where a keystroke can spare 30. It holds compact posting
// lists instead, which are ranked in Go.
package search

import (
	"github.com/lore/lore/search/internal/analysis"
	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/passage"
	"github.com/lore/lore/search/internal/rank"
	"github.com/lore/lore/search/internal/segment"
)

// The inputs of an Index.
type (
	// A Document is one searchable unit of a file.
	Document = segment.Document
	// A File is a unit of change detection: a key and its metadata.
	File = cache.File
	// ShardOptions configure a Shard.
	ShardOptions = cache.Options
	// A Method selects how a Query is matched.
	Method = rank.Method
	// A Filter selects documents by tag and date. The zero Filter selects all.
	Filter = rank.Filter
	// A Query is a retrieval request.
	Query = rank.Query
)

// The outputs of an Index.
type (
	// A Result holds the matching months and the hits.
	Result = rank.Result
	// A Month is a candidate month and the number of hits in it.
	Month = rank.Month
	// A Hit is a document that answers a query.
	Hit = rank.Hit
	// A Passage is a contiguous part of a document's body.
	Passage = rank.Passage
	// Features are the measurements by which passages are ranked for a question.
	Features = rank.Features
	// A Ref locates a document.
	Ref = rank.Ref
	// A Count is the number of documents that share a key.
	Count = rank.Count
	// A Span is a range of bytes.
	Span = analysis.Span
	// A Token is an analysed word and its span in the text.
	Token = analysis.Token
)

// The retrieval methods, which [rank.Method] describes.
const (
	Hybrid   = rank.Hybrid
	Lexical  = rank.Lexical
	Semantic = rank.Semantic
	Question = rank.Question
)

// PassageBreak is a paragraph of a document's body that always ends a passage.
const PassageBreak = passage.Break

// Tokens analyses text as an Index does, and returns its terms in order: folded
// and stemmed, identifiers whole and split, CJK as characters and pairs.
func Tokens(text string) []Token { return analysis.Tokens(text) }

// Stem returns the term of one word in lower case: "retries" and "retried" both give "retri".
func Stem(word string) string { return analysis.Stem(word) }

// Mark returns where the words of query match text, in order and without
// overlaps. It repairs no typos: give it [Result.Corrected] where there is one.
func Mark(text, query string) []Span { return rank.Mark(text, query) }

package rank

// BM25, with values from the middle of the usual ranges.
const (
	saturation          = 1.5  // k1: how quickly term frequency saturates
	lengthNormalization = 0.75 // b: the strength of length normalisation
	// A title and keywords are chosen to name the subject, so a word there counts as several in the body.
	titleWeight = 3.0
)

// The weight of a variant, where the word as typed is 1. A less certain equivalence has a lower weight.
const (
	inflectionWeight   = 0.8 // retries for retry; applied to the count, so it fades with repetition
	completionWeight   = 0.8 // idempotency for "idem", while typing
	synonymWeight      = 0.8 // the glossary says so
	joinedWeight       = 0.8 // frontmatter for "front matter"
	correctionWeight   = 0.7 // the word may be spelt right and merely absent
	sharedPrefixWeight = 0.5 // certificate for cert, Spieler for Spiele
)

// The weight of a query term, where a plain word is 1.
const (
	// An identifier is queried both whole and in parts, and Chinese both in pairs and in characters. Halving the parts keeps them
	// from outweighing other terms.
	partWeight = 0.5
	// In a sentence, words such as "stop" and "instead" seldom name the subject.
	conversationalWeight = 0.3
)

// Factors on a document's score.
const (
	// The bonus for matching every term of the query.
	coverageBonus = 0.5
	// The bonuses for matching the terms within one window, and adjacent to each other.
	windowBonus   = 0.5
	adjacentBonus = 0.5
	// A month's score only breaks near ties, because its index file may be incomplete.
	monthBonus = 0.05
	// An inactive document must match much better to rank above an active one.
	inactiveFactor = 0.6
)

const (
	// windowWords is a sentence or two.
	windowWords = 30
	// adjacentWords leaves room for a function word or two between neighbours.
	adjacentWords = 3
	// rescoreDepth is how many documents are rescored for proximity: several screens of results.
	rescoreDepth = 40
)

// Semantic ranking. The embedder's cosine is about 0.1 for unrelated texts, 0.4 for a question and its answer, and 0.8 for a
// paraphrase.
const (
	// cosineBonus is what a cosine of 1 adds, in multiples of the best lexical score.
	cosineBonus = 1.5
	// minCosineScale replaces a lower best score, as a fraction of the query's weight. A document with each term once scores about 2.
	minCosineScale = 0.5
	// nearestDepth is how many documents may be hits by their vectors alone.
	nearestDepth = 20
	// The minimum cosines for that: in a search, and among the candidates for the reranker, which filters them better.
	minSearchCosine   = 0.3
	minQuestionCosine = 0.15
)

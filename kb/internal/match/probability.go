package match

import (
	"math"

	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/kb/record"
)

// pairFeatures holds the model outputs and lexical results for two statements. They are complementary: the rules miss a
// paraphrased conflict, and the model classifies facts about different subjects as contradictions.
type pairFeatures struct {
	topic                          float64 // the cosine, capped at sameTopicCosine
	contradiction, entailment      float64 // see averageEntailmentLogits
	overlap                        float64 // lexical overlap
	sameFirstWord                  float64 // 1 if the first words are equal and the rules find no repeat or conflict
	lexicalRepeat, lexicalConflict float64 // 1 if the rules find that relation
}

// sameTopicCosine is the cosine above which a higher value carries no further information about the relation.
const sameTopicCosine = 0.5

func newPairFeatures(cosine, contradiction, entailment float64, words similar.Verdict, lexicalRelation record.Relation) pairFeatures {
	e := pairFeatures{topic: min(cosine, sameTopicCosine), contradiction: contradiction, entailment: entailment, overlap: words.Strength}
	switch {
	case lexicalRelation == record.RelationRepeat:
		e.lexicalRepeat = 1
	case lexicalRelation == record.RelationConflict:
		e.lexicalConflict = 1
	case words.SameFirstWord:
		e.sameFirstWord = 1
	}
	return e
}

// computeProbabilities is a multinomial logistic regression with "different" as the reference class. It was fitted on about 700
// pairs: model-labelled notes, duplicate bug titles and questions, and document sentences with their nearest neighbours.
func (e pairFeatures) computeProbabilities() (repeat, conflict float64) {
	repeat = math.Exp(-1.06 + 3.61*e.topic - 0.26*e.contradiction + 0.63*e.entailment -
		1.30*e.overlap - 1.05*e.sameFirstWord + 0.31*e.lexicalRepeat + 0.25*e.lexicalConflict)
	conflict = math.Exp(-2.88 + 4.57*e.topic + 0.48*e.contradiction + 0.50*e.entailment -
		1.20*e.overlap - 2.19*e.sameFirstWord - 2.87*e.lexicalRepeat + 2.14*e.lexicalConflict)
	total := 1 + repeat + conflict
	return repeat / total, conflict / total
}

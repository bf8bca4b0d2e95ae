package record

// A Relation is the logical relation of a later statement to an earlier one.
type Relation string

// The relations. Their values are part of the JSON output.
const (
	RelationNone     Relation = ""
	RelationRelated  Relation = "related"  // similar, or undetermined
	RelationRejected Relation = "rejected" // proposes what the earlier statement rejected
	RelationConflict Relation = "conflict" // same subject, but a different number, choice, order or polarity
	RelationRepeat   Relation = "repeat"   // equivalent
)

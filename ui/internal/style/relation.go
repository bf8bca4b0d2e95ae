package style

import "github.com/lore/lore/kb/record"

// FormatRelation returns the label of relation, followed by "?" if lowConfidence is true.
func FormatRelation(relation record.Relation, lowConfidence bool) string {
	word := map[record.Relation]string{
		record.RelationRepeat: "Repeats", record.RelationConflict: "Contradicts",
		record.RelationRejected: "Turned down", record.RelationRelated: "Related",
	}[relation]
	if lowConfidence {
		return word + "?"
	}
	return word
}

package record

import (
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

// A Trailer is a line of a message that declares a rejected option or a constraint, as in "Rejected: OPTION | REASON".
type Trailer struct {
	Kind         Kind // KindRejected or KindConstraint
	Text, Reason string
}

// trailerPattern matches a trailer with its indented continuation lines. Its first group is empty for a constraint.
var trailerPattern = lazy.Regexp(`(?i)^(?:(rejected|ruled-out)|constraint|limit):[ \t]+(\S.*(?:\n[ \t]+\S.*)*)`)

// ParseTrailers returns the trailers in message. They may be anywhere, since a squash merge concatenates messages.
func ParseTrailers(message string) (trailers []Trailer) {
	for hasMore := true; hasMore; _, message, hasMore = strings.Cut(message, "\n") {
		if !strings.Contains(message[:min(len(message), len("constraint:"))], ":") {
			continue // most lines need no regular expression
		}
		if match := trailerPattern().FindStringSubmatch(message); match != nil {
			text, reason, _ := strings.Cut(strings.Join(strings.Fields(match[2]), " "), " | ")
			trailer := Trailer{KindConstraint, text, reason}
			if match[1] != "" {
				trailer.Kind = KindRejected
			}
			trailers = append(trailers, trailer)
		}
	}
	return trailers
}

// ListTrailers returns the trailers of the item, or nil if its source has none.
func (it Item) ListTrailers() []Trailer {
	if !it.Traits.HasTrailers {
		return nil
	}
	return ParseTrailers(it.Fields.Prose)
}

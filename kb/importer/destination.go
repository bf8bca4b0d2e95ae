package importer

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

// A Destination is the destination of a piece.
type Destination string

// The destinations.
const (
	Context     Destination = "context"
	Conventions Destination = "conventions"
	State       Destination = "state"
	Decision    Destination = "decision"
	Log         Destination = "log"
	Dropped     Destination = "dropped"
)

var layerByDestination = map[Destination]record.Layer{
	Context: record.Static, Conventions: record.Static, State: record.State, Decision: record.Decision, Log: record.Log, Dropped: "",
}

// Layer returns the destination's layer, or "" for Dropped.
func (p Destination) Layer() record.Layer { return layerByDestination[p] }

// IsAvailableIn reports whether pieces can go to p in scope. Projects read only the entries and decisions of a personal base.
func (p Destination) IsAvailableIn(scope record.Scope) bool {
	return !scope.IsPersonal() || p.Layer() != record.Static && p.Layer() != record.State
}

// Label returns the destination's display name.
func (p Destination) Label() string {
	switch p {
	case Context, Conventions:
		return path.Base(p.file())
	case State:
		return "save file"
	}
	return string(p)
}

func (p Destination) file() string {
	if p == Conventions {
		return record.ConventionsFile
	}
	return record.ContextFile
}

// A Piece is a part of a source that was not imported before, with its destination.
type Piece struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	Line   int    `json:"line"` // in the source, from 1
	Title  string `json:"title"`
	Text   string `json:"text"` // Markdown, with secrets redacted

	Destination Destination   `json:"place"`
	Proposed    Destination   `json:"wanted"`  // differs from the destination if that was full
	Path        string        `json:"path"`    // "" if it is dropped
	Section     string        `json:"section"` // of a static file or a save file
	Date        string        `json:"date"`    // of a log entry, or of a decision that has one
	Kind        record.Kind   `json:"kind"`    // of a log entry
	Status      record.Status `json:"status"`  // of a decision
	Note        string        `json:"note"`    // explains an unexpected destination

	// Recorded names, in a preview, the item of the base that the piece repeats or contradicts.
	Recorded string `json:"recorded"`
}

// Choices maps piece ids to destinations that override the proposed ones, regardless of size limits.
type Choices map[string]Destination

func (c Choices) apply(pieces []piece) error {
	found := 0
	for i := range pieces {
		p := &pieces[i]
		destination, chosen := c[p.id]
		if !chosen {
			continue
		}
		if _, ok := layerByDestination[destination]; !ok {
			return fmt.Errorf("invalid destination %q: expected context, conventions, state, decision, log or dropped", destination)
		}
		if p.destination, p.isUserChoice, p.note = destination, true, ""; p.field == "" {
			p.field = savefile.Current
		}
		found++
	}
	if found < len(c) {
		return errors.New("nothing was imported: a source has changed since its pieces were shown; review them again")
	}
	return nil
}

// reportPiece records in the result that p, or a further part of it, was written to path.
func (run *importRun) reportPiece(p piece, path string) *Piece {
	path = run.tx.QualifyPath(path)
	if p.destination != Dropped {
		added := &run.result.Sources[p.source.index].Added
		*added = append(*added, Added{Layer: p.destination.Layer(), Path: path, Title: p.title})
	}
	row := run.rowsByID[p.id]
	if row.Destination == "" {
		if row.Destination, row.Path, row.Note = p.destination, path, p.note; p.destination == Log {
			row.Kind = p.kind
		}
		if p.destination == Log || p.destination == Decision && p.hasOwnDate {
			row.Date = p.date
		}
	}
	return row
}

// These limit a preview's latency: each piece costs one search, and about 170 ms with the models.
const (
	maxLexicalComparisons  = 200
	maxSemanticComparisons = 24
)

// findDuplicates sets Recorded on the pieces that repeat or contradict the base. It drops none: the user decides that.
// A nil judge compares lexically.
func findDuplicates(ctx context.Context, tx *kb.Tx, judge *match.SemanticMatcher, pieces []Piece) error {
	scope := match.Scope{Selection: catalog.SelectLayers(record.Static, record.Log, record.Decision)}
	for i := range min(len(pieces), maxLexicalComparisons) {
		if scope.Matcher = nil; i < maxSemanticComparisons {
			scope.Matcher = judge
		}
		p := &pieces[i]
		fields := record.Fields{Prose: truncateText(p.Text, match.MaxComparedBytes)}
		claim := match.NewNoteClaim(p.Title, fields, p.Kind == record.KindRejected)
		if p.Destination == Decision {
			claim = match.NewDecisionClaim(p.Title, fields)
		}
		matches, err := match.Find(ctx, tx.Catalog, claim, scope)
		if err != nil {
			return err
		}
		index := slices.IndexFunc(matches, match.Match.IsBlocking)
		if index >= 0 && (p.Destination != Decision || tx.QualifyPath(matches[index].Path) != p.Path) {
			verb := "repeats"
			if matches[index].Relation == record.RelationConflict {
				verb = "may contradict"
			}
			p.Recorded = fmt.Sprintf("%s “%s” (%s)", verb, tx.RedactSecrets(matches[index].Title), matches[index].ID)
		}
	}
	return nil
}

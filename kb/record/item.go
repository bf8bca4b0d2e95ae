// Package record defines what a knowledge base holds: items, their
// annotations and ids, and the problems that a person can fix.
package record

import (
	"cmp"
	"slices"
)

// A Layer is a part of the base, or a read-only source.
type Layer string

// The layers.
const (
	Static   Layer = "static"
	Log      Layer = "log"
	Decision Layer = "decision"
	State    Layer = "state"
	Archive  Layer = "archive"
)

// Layers returns the layers of the base.
func Layers() []Layer { return []Layer{Static, Log, Decision, State, Archive} }

// A Status is the state of an item, such as accepted or superseded. Most log entries have none.
type Status string

// The statuses.
const (
	StatusProposed   Status = "proposed"
	StatusAccepted   Status = "accepted"
	StatusRejected   Status = "rejected"
	StatusDeprecated Status = "deprecated"
	StatusSuperseded Status = "superseded"
	StatusOpen       Status = "open"
	StatusClosed     Status = "closed"
	StatusRetracted  Status = "retracted"
)

// An Item is a log entry, a decision record, a section of a static file, a save file, a quarter's summary, or an item of a
// read-only source.
type Item struct {
	ID         string `json:"id"`
	Layer      Layer  `json:"layer"`
	Scope      Scope  `json:"scope"`
	Path       string `json:"path"` // from the project root, with slashes; absolute if Scope is personal
	Line       int    `json:"line"` // of the heading, from 1
	Date       string `json:"date"` // YYYY-MM-DD or ""
	Time       string `json:"time"` // HH:MM or ""
	Title      string `json:"title"`
	Kind       Kind   `json:"kind"`
	Status     Status `json:"status"`
	StatusText string `json:"status_text"`      // as written in the file
	Number     string `json:"number,omitempty"` // of a decision record, without leading zeros

	Keywords     []string `json:"keywords"`
	Files        []string `json:"files"`
	Supersedes   []string `json:"supersedes"`
	SupersededBy []string `json:"superseded_by"`
	PromotedTo   []string `json:"promoted_to"`

	By string `json:"by,omitempty"` // the assistant that wrote it; "" for a person

	Hash    string `json:"commit,omitempty"`  // a commit's full hash
	Author  string `json:"author,omitempty"`  // of a commit or a discussion
	URL     string `json:"url,omitempty"`     // of an item that is not in the repository
	Symbol  string `json:"symbol,omitempty"`  // the definition that a comment documents
	Section string `json:"section,omitempty"` // the headings above a passage of a document
	Code    string `json:"code,omitempty"`    // the first lines of the code that a comment describes

	Commits []string `json:"commits,omitempty"` // the ids of the commits that a discussion is about

	Text string `json:"text"` // Markdown, unless Traits.PlainText

	Traits      Traits       `json:"-"`
	Fields      Fields       `json:"-"`
	Options     []Option     `json:"-"` // a decision's rejected options
	Annotations []Annotation `json:"-"` // those in effect, oldest first
	Commit      string       `json:"-"` // the commit it was written at
	EndLine     int          `json:"-"` // its last line that is not blank
	IDWritten   bool         `json:"-"` // the id is stored in the file, and so survives edits
}

// Fields are the labelled parts of an entry or a decision, as plain Markdown text.
type Fields struct {
	Background string
	Conclusion string
	Evidence   string
	NextSteps  string
	Impact     string // decisions only
	Until      string // when a shim or blocker ends
	Guard      string // PATH[:TEST] of the test that pins this
	Origin     string // where an imported item came from
	Prose      string // the text under no label
}

// An Option is an alternative that a decision rejected.
type Option struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// IsActive reports whether the item is active: not superseded, deprecated, closed or retracted. A rejection is active as a
// rejection.
func (it Item) IsActive() bool {
	return !slices.Contains([]Status{StatusSuperseded, StatusDeprecated, StatusClosed, StatusRetracted}, it.Status)
}

// IsRejection reports whether the whole item records a rejected approach.
func (it Item) IsRejection() bool {
	return it.Kind == KindRejected || it.Status == StatusRejected
}

// MainText returns the item's main text: its conclusion, or else its prose, background or title.
func (it Item) MainText() string {
	return cmp.Or(it.Fields.Conclusion, it.Fields.Prose, it.Fields.Background, it.Title)
}

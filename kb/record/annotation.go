package record

import "slices"

// A Verb is the effect of an annotation on its target.
type Verb string

// The verbs, as written in files.
const (
	Added      Verb = "Added" // a duplicate from the same day was merged
	SeenAgain  Verb = "Seen again"
	Corrected  Verb = "Corrected"
	Closed     Verb = "Closed"
	Guarded    Verb = "Guarded"    // Text is PATH[:TEST]
	Promoted   Verb = "Promoted"   // Link is the static section or decision
	Superseded Verb = "Superseded" // Link is the successor
	Merged     Verb = "Merged"     // Link is the entry that this one duplicates
	Retracted  Verb = "Retracted"
	Withdrawn  Verb = "Withdrawn" // cancels an earlier annotation; see Withdrawal

	// These change a log entry's metadata. Text is its new topic, kind or keywords.
	Retitled Verb = "Retitled"
	Refiled  Verb = "Refiled"
	Retagged Verb = "Retagged"
)

// ListVerbs lists every verb.
func ListVerbs() []Verb {
	return []Verb{
		Added, SeenAgain, Corrected, Closed, Guarded, Promoted, Superseded, Merged, Retracted, Withdrawn,
		Retitled, Refiled, Retagged,
	}
}

// ChangesMetadata reports whether the verb changes only an entry's metadata, and not its content.
func (v Verb) ChangesMetadata() bool { return v == Retitled || v == Refiled || v == Retagged }

// An Annotation is a dated line added to an item. It binds by Target, never by position, because a merge can move it under
// another entry.
type Annotation struct {
	Verb   Verb
	Date   string
	Target string
	Link   Link
	Text   string
	By     string // the assistant that wrote it; "" for a person
	Line   int
}

// A Link references an item from a file. The zero value means no link.
type Link struct {
	ID    string
	Title string
	Href  string // the item's file, relative to the file that holds the link

	// Unanchored is set if the file has no anchor for ID. The link then targets Heading, or else the top of the file.
	Unanchored bool
	Heading    string // as returned by FormatHeadingAnchor
}

// Annotate attaches annotations, in chronological order, and updates the item's status and links accordingly.
func (it *Item) Annotate(annotations []Annotation) {
	for _, a := range filterActive(annotations) {
		it.Annotations = append(it.Annotations, a)
		switch a.Verb {
		case Closed:
			it.setStatus(StatusClosed)
		case Retracted:
			it.setStatus(StatusRetracted)
		case Superseded, Merged:
			it.SupersedeBy(a.Link.ID)
		case Guarded:
			it.Fields.Guard = a.Text
		case Promoted:
			it.PromotedTo = appendUnique(it.PromotedTo, a.Link.ID)
		}
	}
}

// SupersedeBy records that the item id supersedes this one.
func (it *Item) SupersedeBy(id string) {
	it.SupersededBy = appendUnique(it.SupersededBy, id)
	if it.Status != StatusRetracted {
		it.setStatus(StatusSuperseded)
	}
}

// setStatus sets status, and preserves the StatusText of a decision record.
func (it *Item) setStatus(status Status) {
	if it.Layer != Decision || it.StatusText == "" {
		it.StatusText = string(status)
	}
	it.Status = status
}

func filterActive(annotations []Annotation) []Annotation {
	var kept []Annotation
	for _, a := range annotations {
		if a.Verb != Withdrawn {
			kept = append(kept, a)
			continue
		}
		for i, earlier := range slices.Backward(kept) {
			if a.withdraws(earlier) {
				kept = slices.Delete(kept, i, i+1)
				break
			}
		}
	}
	return kept
}

func appendUnique(ids []string, id string) []string {
	if id == "" || slices.Contains(ids, id) {
		return ids
	}
	return append(ids, id)
}

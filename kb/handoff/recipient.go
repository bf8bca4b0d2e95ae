package handoff

import (
	"cmp"
	"slices"

	"github.com/lore/lore/kb/record"
)

// A Recipient describes the assistant that receives a briefing. The zero value has no size limit and preloads nothing.
type Recipient struct {
	MaxBytes       int              // of a briefing that reaches the model untruncated; 0 is unlimited
	PreloadedFiles []PreloadedFile  // in load order
	Warnings       []record.Problem // about PreloadedFiles; the review lists them
}

// A PreloadedFile is a project file that an assistant loads at startup, without lore.
type PreloadedFile struct {
	Path           string `json:"path"`
	Bytes          int    `json:"bytes"`
	TruncatedBytes int    `json:"cut"`         // trailing bytes that do not reach the model
	ImportedBy     string `json:"imported_by"` // empty if the assistant loads the file directly
	Text           string `json:"-"`
}

// WithMaxBytes returns r with its size limit lowered to maxBytes, unless it is already lower.
func (r Recipient) WithMaxBytes(maxBytes int) Recipient {
	r.MaxBytes = min(cmp.Or(r.MaxBytes, maxBytes), maxBytes)
	return r
}

// hasPreloaded reports whether the recipient loads the whole file at path.
func (r Recipient) hasPreloaded(path string) bool {
	return slices.ContainsFunc(r.PreloadedFiles, func(f PreloadedFile) bool { return f.Path == path && f.TruncatedBytes == 0 })
}

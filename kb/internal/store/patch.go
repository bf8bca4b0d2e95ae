package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"

	"github.com/aymanbagabas/go-udiff"
)

// A Patch is the stored form of an Edit: the differing lines, and a checksum of each version.
type Patch struct {
	Path   string `json:"path"`
	Before string `json:"before"` // "" for a missing file
	After  string `json:"after"`
	Hunks  []hunk `json:"hunks"`
}

// A hunk replaces Old, at a byte offset in the original file, with New.
type hunk struct {
	Offset int    `json:"at"`
	Old    []byte `json:"old,omitempty"`
	New    []byte `json:"new,omitempty"`
}

func computeChecksum(data []byte) string {
	if data == nil {
		return ""
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func newPatch(edit Edit) Patch {
	p := Patch{Path: edit.Path, Before: computeChecksum(edit.Before), After: computeChecksum(edit.After)}
	if added, ok := bytes.CutPrefix(edit.After, edit.Before); ok {
		p.Hunks = []hunk{{Offset: len(edit.Before), New: added}}
		return p
	}
	for _, e := range udiff.Lines(string(edit.Before), string(edit.After)) {
		p.Hunks = append(p.Hunks, hunk{Offset: e.Start, Old: edit.Before[e.Start:e.End], New: []byte(e.New)})
	}
	return p
}

// Apply returns the patched content, if data matches the checksum p.Before.
func (p Patch) Apply(data []byte) (patched []byte, isApplicable bool) {
	if computeChecksum(data) != p.Before {
		return nil, false
	}
	if p.After == "" {
		return nil, true
	}
	patched, done := []byte{}, 0
	for _, h := range p.Hunks {
		if h.Offset < done || h.Offset+len(h.Old) > len(data) {
			return nil, false
		}
		patched, done = append(append(patched, data[done:h.Offset]...), h.New...), h.Offset+len(h.Old)
	}
	patched = append(patched, data[done:]...)
	return patched, computeChecksum(patched) == p.After
}

// Reverse returns the inverse of p.
func (p Patch) Reverse() Patch {
	reversed, shift := Patch{Path: p.Path, Before: p.After, After: p.Before}, 0
	for _, h := range p.Hunks {
		reversed.Hunks = append(reversed.Hunks, hunk{Offset: h.Offset + shift, Old: h.New, New: h.Old})
		shift += len(h.New) - len(h.Old)
	}
	return reversed
}

// IsPending reports whether data is the content before the patch.
func (p Patch) IsPending(data []byte) bool { return computeChecksum(data) == p.Before }

// resume returns the complete content of a file to which p was fully or partially applied: data, plus the rest of a truncated
// append.
func (p Patch) resume(data []byte) (complete []byte, isReached bool) {
	if computeChecksum(data) == p.After {
		return data, true
	}
	if len(p.Hunks) != 1 || len(p.Hunks[0].Old) > 0 {
		return nil, false
	}
	h := p.Hunks[0]
	if h.Offset < 0 || h.Offset >= len(data) || p.Before != "" && computeChecksum(data[:h.Offset]) != p.Before {
		return nil, false
	}
	if missing, cut := bytes.CutPrefix(h.New, data[h.Offset:]); cut {
		return append(bytes.Clone(data), missing...), true
	}
	return data, bytes.Contains(data[h.Offset:], h.New) // another program has appended too
}

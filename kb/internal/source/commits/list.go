package commits

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/language"
)

const (
	// minHashLength is git's minimum abbreviation. A shorter prefix would match some commit of any long history by accident.
	minHashLength = 7
	// idLength is unique among millions of commits, and differs from the length of other items' ids.
	idLength = 12
)

// IsHash reports whether s could be a commit hash or a prefix of one.
func IsHash(s string) bool {
	return len(s) >= minHashLength && len(s) <= 64 && strings.Trim(s, "0123456789abcdef") == ""
}

// ID returns the id of the commit with this full hash.
func ID(hash string) string { return hash[:idLength] }

// maxCitedHashes bounds the look-ups for one text, which may be a pasted log.
const maxCitedHashes = 5

// FindCitedHashes returns the first words of text that could be commits' hashes.
func FindCitedHashes(text string) []string {
	hashes := slices.DeleteFunc(language.SplitWords(text), func(word string) bool { return !IsHash(word) })
	return hashes[:min(len(hashes), maxCitedHashes)]
}

// IsCitedIn reports whether text names the commit with this full hash.
func IsCitedIn(text, hash string) bool { return strings.Contains(text, hash[:minHashLength]) }

// A List holds the hashes of a history, oldest first. An update removes unreachable commits and appends new ones, so the earlier
// part of the list is stable.
type List struct {
	git.Tip
	replacements string // the replace refs under which it was walked
	lines        string
}

// Update returns the list for another tip. It walks only the commits by which the two differ, if git still has them.
func (l List) Update(ctx context.Context, repo git.Repo, tip git.Tip, replacements string) (List, error) {
	if tip.Head == "" {
		return List{}, nil
	}
	kept, since := "", ""
	if l.Head != "" && l.Shallow == tip.Shallow && l.replacements == replacements {
		if gone, err := repo.ListAncestors(ctx, l.Head, tip.Head); err == nil {
			kept, since = l.removeLines(gone), l.Head
		}
	}
	added, err := repo.ListAncestors(ctx, tip.Head, since)
	if err != nil {
		return l, err
	}
	// If commit dates are not monotonic, git's walk may stop early and list a commit that both tips reach.
	return List{Tip: tip, replacements: replacements, lines: List{lines: kept}.removeLines(added) + added}, nil
}

func (l List) removeLines(lines string) string {
	if lines == "" || l.lines == "" {
		return l.lines
	}
	drop := map[string]bool{}
	for line := range strings.Lines(lines) {
		drop[line] = true
	}
	var kept strings.Builder
	for line := range strings.Lines(l.lines) {
		if !drop[line] {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// getLineWidth returns the length of a line. All hashes of a repository have the same length.
func (l List) getLineWidth() int { return len(l.Head) + 1 }

// Len returns the number of commits.
func (l List) Len() int { return len(l.lines) / l.getLineWidth() }

// Find returns the hashes that begin with prefix, oldest first.
func (l List) Find(prefix string) (hashes []string) {
	for line := range strings.Lines(l.lines) {
		if strings.HasPrefix(line, prefix) {
			hashes = append(hashes, line[:len(line)-1])
		}
	}
	return hashes
}

// Encode serialises l as a checksum, the head, the shallow boundary, the replace refs and the hashes, separated by NUL.
func (l List) Encode() []byte {
	body := l.Head + "\x00" + l.Shallow + "\x00" + l.replacements + "\x00" + l.lines
	return []byte(computeChecksum([]byte(body)) + "\x00" + body)
}

// DecodeList is the inverse of Encode. Corrupt data gives the empty list.
func DecodeList(data []byte) List {
	parts := strings.SplitN(string(data), "\x00", 5)
	if len(parts) < 5 || parts[0] != computeChecksum(data[len(parts[0])+1:]) || !IsHash(parts[1]) {
		return List{}
	}
	return List{Tip: git.Tip{Head: parts[1], Shallow: parts[2]}, replacements: parts[3], lines: parts[4]}
}

func computeChecksum(data []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data)) }

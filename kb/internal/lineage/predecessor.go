package lineage

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/git"
)

const (
	// A line derives from another if this fraction of the shorter line's bigrams occurs in the longer, which allows for rewrapping.
	minEditOverlap, minCleanupOverlap = 0.7, 0.4
	// minBigramCount excludes lines such as a bracket or an "else", which would match any line.
	minBigramCount = 5
	// maxCandidates bounds the search in a hunk that rewrites a whole file.
	maxCandidates = 400
)

// findPredecessor returns the number of the old line from which hunks derive the new line lineNumber.
// If isCleanup is set, every new line is expected to have a predecessor, so a lower overlap is accepted.
func findPredecessor(hunks []git.Hunk, lineNumber int, isCleanup bool) (oldLineNumber int, found bool) {
	index := slices.IndexFunc(hunks, func(h git.Hunk) bool { return h.NewStart <= lineNumber && lineNumber < h.NewStart+len(h.New) })
	if index < 0 || len(hunks[index].Old) == 0 {
		return 0, false
	}
	hunk, offset := hunks[index], lineNumber-hunks[index].NewStart
	if len(hunk.Old) == 1 && len(hunk.New) == 1 {
		return hunk.OldStart, true
	}
	minOverlap := minEditOverlap
	if isCleanup {
		minOverlap = minCleanupOverlap
	}
	bigrams, expectedIndex := extractBigrams(hunk.New[offset]), offset*len(hunk.Old)/len(hunk.New)
	bestIndex, bestScore := 0, 0.0
	for i := max(0, expectedIndex-maxCandidates/2); i < min(len(hunk.Old), expectedIndex+maxCandidates/2); i++ {
		oldBigrams := extractBigrams(hunk.Old[i])
		sharedCount, shorterCount := countSharedBigrams(bigrams, oldBigrams), min(len(bigrams), len(oldBigrams))
		if shorterCount < minBigramCount || float64(sharedCount) < minOverlap*float64(shorterCount) {
			continue
		}
		score := float64(sharedCount) / float64(len(bigrams)+len(oldBigrams))
		if score > bestScore || score == bestScore && i <= expectedIndex { // a tie goes to the line nearest expectedIndex
			bestIndex, bestScore = i, score
		}
	}
	if bestScore == 0 && isCleanup && len(hunk.Old) == len(hunk.New) {
		return hunk.OldStart + offset, true
	}
	return hunk.OldStart + bestIndex, bestScore > 0
}

// extractBigrams returns the sorted byte bigrams of line, ignoring case and whitespace.
func extractBigrams(line string) []uint16 {
	text := strings.ToLower(strings.Join(strings.Fields(line), ""))
	bigrams := make([]uint16, max(len(text)-1, 0))
	for i := range bigrams {
		bigrams[i] = uint16(text[i])<<8 | uint16(text[i+1])
	}
	slices.Sort(bigrams)
	return bigrams
}

// countSharedBigrams returns the size of the intersection of the sorted multisets a and b.
func countSharedBigrams(a, b []uint16) (count int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, count = a[1:], b[1:], count+1
		}
	}
	return count
}

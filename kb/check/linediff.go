package check

import (
	"strings"

	"github.com/lore/lore/kb/internal/secret"
	"github.com/lore/lore/kb/markdown"
)

// A normalizedLine is a line of the log without its formatting.
type normalizedLine struct {
	text, path string
	line       int
}

func (p normalizedLine) isRedacted() bool { return strings.Contains(p.text, secret.Placeholder) }

var (
	// A formatter may change emphasis markers and quotes, and add or remove escapes.
	proseNormalizer = strings.NewReplacer("*", "_", `\`, "", `'`, `"`)
	// In a code block it may also change fences, parentheses and separators.
	codeNormalizer = strings.NewReplacer("`", "", "~", "", `'`, "", `"`, "", ",", "", ";", "", "(", "", ")", "")
)

// normalizeLine returns line without what a formatter may change: whitespace, block markers, and the choice among equivalent
// characters.
func normalizeLine(line string, block markdown.Block) string {
	style := codeNormalizer
	if block != markdown.Code {
		style, line = proseNormalizer, strings.TrimLeft(line, "#> \t")
		line = markdown.TrimListMarker(line)
		if strings.Trim(line, "-=*_|: \t") == "" { // a thematic break, a setext underline or a table's delimiter row
			return ""
		}
	}
	return style.Replace(strings.Join(strings.Fields(line), ""))
}

// normalizeLines returns the lines of p from the number first to last, without annotations and conflict markers.
func (p *page) normalizeLines(first, last int) []normalizedLine {
	var findings []normalizedLine
	for i := first - 1; i < last; i++ {
		if _, end := markdown.ParseAnnotationAt(p.resolvedLines, p.blocks, i); end > i {
			i = end - 1
		} else if text := normalizeLine(p.resolvedLines[i], p.blocks[i]); text != "" && markdown.ParseConflictMarker(p.resolvedLines[i]) == 0 {
			findings = append(findings, normalizedLine{text, p.path, i + 1})
		}
	}
	return findings
}

func (p *page) groupAnnotationsByTarget() map[string][]normalizedLine {
	byTarget := map[string][]normalizedLine{}
	for _, a := range markdown.ParseAnnotations(p.Lines, p.blocks) {
		line, _ := markdown.UnwrapListItem(p.Lines, p.blocks, a.Line-1)
		byTarget[a.Target] = append(byTarget[a.Target], normalizedLine{normalizeLine(line, markdown.Prose), p.path, a.Line})
	}
	return byTarget
}

// isSubsequence reports whether before is a subsequence of after.
func isSubsequence(before, after []normalizedLine) bool {
	for _, p := range after {
		if len(before) > 0 && before[0].text == p.text {
			before = before[1:]
		}
	}
	return len(before) == 0
}

// diffLines returns the multiset differences of before and after.
func diffLines(before, after []normalizedLine) (missing, added []normalizedLine) {
	subtract := func(ours, theirs []normalizedLine) (matching []normalizedLine) {
		count := map[string]int{}
		for _, p := range theirs {
			count[p.text]++
		}
		for _, p := range ours {
			if count[p.text]--; count[p.text] < 0 {
				matching = append(matching, p)
			}
		}
		return matching
	}
	return subtract(before, after), subtract(after, before)
}

// dropRewrappedLines removes from missing and added the runs of lines that differ only in their line breaks.
func dropRewrappedLines(missing, added []normalizedLine) (stillMissing, stillAdded []normalizedLine) {
	for len(missing) > 0 {
		var missingCount, addedCount, index int
		for index = range added {
			if missingCount, addedCount = matchPrefixes(missing, added[index:]); missingCount > 0 {
				break
			}
		}
		if missingCount == 0 {
			stillMissing, missing = append(stillMissing, missing[0]), missing[1:]
		} else {
			stillAdded, missing, added = append(stillAdded, added[:index]...), missing[missingCount:], added[index+addedCount:]
		}
	}
	return stillMissing, append(stillAdded, added...)
}

// matchPrefixes returns the lengths of the shortest prefixes of a and b whose concatenated text is equal, or zeros.
func matchPrefixes(a, b []normalizedLine) (countA, countB int) {
	var restA, restB string
	for {
		if restA == "" && countA < len(a) {
			restA, countA = a[countA].text, countA+1
		}
		if restB == "" && countB < len(b) {
			restB, countB = b[countB].text, countB+1
		}
		n := min(len(restA), len(restB))
		if n == 0 || restA[:n] != restB[:n] {
			return 0, 0
		}
		if restA, restB = restA[n:], restB[n:]; restA == "" && restB == "" {
			return countA, countB
		}
	}
}

func concatenateLines(lines []normalizedLine) string {
	var text strings.Builder
	for _, p := range lines {
		text.WriteString(p.text)
	}
	return text.String()
}

// isRedaction reports whether after equals before with some substrings replaced by secret.Placeholder.
func isRedaction(before, after string) bool {
	kept := strings.Split(after, secret.Placeholder)
	rest, ok := strings.CutPrefix(before, kept[0])
	if len(kept) == 1 || !ok {
		return false
	}
	for _, part := range kept[1 : len(kept)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, kept[len(kept)-1])
}

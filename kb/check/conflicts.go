package check

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/markdown"
)

// visitMarkerRanges calls drop for each range of lines in conflicts that belongs to neither side, in reverse order.
func visitMarkerRanges(conflicts []markdown.Conflict, drop func(from, to int)) {
	for _, c := range slices.Backward(conflicts) {
		if markers := c.Markers; c.IsComplete() && !c.Quoted {
			last := len(markers) - 1
			drop(markers[last], markers[last]+1)
			drop(markers[1], markers[last-1]+1) // including the base version of the diff3 style
			drop(markers[0], markers[0]+1)
		}
	}
}

// clearConflictMarkers returns file with the marker lines of conflicts emptied, so that line numbers are preserved.
func clearConflictMarkers(file *markdown.File, conflicts []markdown.Conflict) *markdown.File {
	if len(conflicts) == 0 {
		return file
	}
	clean := markdown.Parse(file.Bytes())
	visitMarkerRanges(conflicts, func(from, to int) {
		for i := from; i < to; i++ {
			clean.SetLine(i, "")
		}
	})
	return clean
}

// isAppendOnly reports whether p is append-only, so that both sides of a conflict belong in it.
func (p *page) isAppendOnly() bool { return p.role == catalog.DayFile || p.role == catalog.IndexFile }

func checkConflictMarkers(_ *snapshot, p *page) []Finding {
	const message = "a merge left conflict markers"
	var findings []Finding
	for _, c := range p.conflicts {
		switch line := c.Markers[0] + 1; {
		case c.Quoted:
			findings = append(findings, conflictMarker.asWarning().newFinding(p.path, line, "a code block or comment holds conflict markers",
				"resolve them, or indent them if they are an example"))
		case c.IsComplete() && p.isAppendOnly():
			findings = append(findings, conflictMarker.newFixableFinding(p.path, line, message))
		default:
			findings = append(findings, conflictMarker.newFinding(p.path, line, message, "keep the right text, and delete the markers"))
		}
	}
	return findings
}

func fixConflicts(f *fixer, findings []Finding) {
	for _, p := range f.listAffectedPages(findings) {
		visitMarkerRanges(p.conflicts, func(from, to int) {
			text := f.editFile(p.path)
			// Git treats the blank line above two new entries as common context, and writes it only once.
			if from > 0 && to < len(text.Lines) && !markdown.IsBlank(text.Lines[from-1]) && strings.HasPrefix(text.Lines[to], "## ") {
				text.Splice(from, to, "")
			} else {
				text.Splice(from, to)
			}
		})
	}
}

package reader

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/render"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

const (
	// maxInitialDiffLines is the total size of the files that are unfolded when a commit is opened.
	maxInitialDiffLines = 150
	// foldLinkPrefix, followed by a file's index, is the link that folds or unfolds the file. Sanitised text cannot contain it.
	foldLinkPrefix = "#\x00"
)

// A foldedDiff is a commit's diff, with the fold state of each file.
type foldedDiff struct {
	browse.Diff
	isUnfolded []bool
}

// newFoldedDiff lists the file at preferredPath first and unfolds it, and then unfolds the other files that fit maxInitialDiffLines.
func newFoldedDiff(diff browse.Diff, preferredPath string) foldedDiff {
	if i := slices.IndexFunc(diff.Files, func(file browse.FileDiff) bool { return file.Path == preferredPath }); i > 0 {
		diff.Files = slices.Concat(diff.Files[i:i+1], diff.Files[:i], diff.Files[i+1:])
	}
	folded, lineCount := foldedDiff{diff, make([]bool, len(diff.Files))}, 0
	for i, file := range diff.Files {
		if file.Path == preferredPath || len(diff.Files) == 1 || lineCount+file.LineCount <= maxInitialDiffLines {
			folded.isUnfolded[i], lineCount = true, lineCount+file.LineCount
		}
	}
	return folded
}

// toggleAll folds every file, or unfolds every file if all are folded.
func (d foldedDiff) toggleAll() {
	unfold := !slices.Contains(d.isUnfolded, true)
	for i := range d.isUnfolded {
		d.isUnfolded[i] = unfold
	}
}

func (d foldedDiff) draw(s *PageBuilder) {
	styles := s.Env.Styles
	for i, file := range d.Files {
		marker, isUnfolded := "  ", d.isUnfolded[i] && len(file.Hunks) > 0
		if isUnfolded {
			marker = "▾ "
		} else if len(file.Hunks) > 0 {
			marker = "▸ "
		}
		name := style.SanitizeLine(file.Path)
		summary := screen.TextIf(file.AddedCount > 0, " "+styles.Good.Render("+"+style.FormatNumber(file.AddedCount))) +
			screen.TextIf(file.DeletedCount > 0, " "+styles.Bad.Render("-"+style.FormatNumber(file.DeletedCount))) +
			screen.TextIf(file.Status != "", " "+styles.Muted.Render(style.SanitizeLine(file.Status))) +
			screen.TextIf(file.LineCount == 0 && file.OmittedCount > 0, styles.Muted.Render(" not shown"))
		lines := layout.Wrap(styles.Heading.Render(name)+" "+summary, s.Width-layout.Width(marker))
		link := render.Link{End: min(len(name), len(layout.StripCodes(lines[0]))), Href: foldLinkPrefix + strconv.Itoa(i)}
		s.appendLines(lines, []render.Link{link}, styles.Muted.Render(marker), "  ")
		if isUnfolded {
			s.addHunks(file)
		}
	}
	if d.IsTruncated {
		s.AddText(styles.Warning.Render("The commit is too large to show its other files."))
	}
}

func (s *PageBuilder) addHunks(file browse.FileDiff) {
	styles := s.Env.Styles
	for _, hunk := range file.Hunks {
		s.lines = append(s.lines, styles.Accent.Render(layout.Truncate("  "+style.SanitizeLine(hunk.Header), s.Width)))
		s.lines = append(s.lines, styles.RenderDiff(strings.Join(hunk.Lines, "\n"), s.Width)...)
	}
	if file.OmittedCount > 0 {
		s.AddText(styles.Warning.Render("  … " + style.FormatCount(file.OmittedCount, "more line", "more lines")))
	}
	s.AddBlankLine()
}

package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

const (
	// An import reserves 1/reserveDivisor of the static layer's lines for later edits.
	reserveDivisor = 10
	// A long line counts as the number of lines of this length that it would wrap to.
	wrappedLineBytes = 160
	// The overhead of a section: its heading, its origin and blank lines.
	sectionOverheadLines = 5

	overflowHeading = "Imported notes"
)

// addStatic adds the pieces that fit, in order of priority. The others go to the log, and CONTEXT.md links to them.
func (run *importRun) addStatic(ctx context.Context, pieces []piece) error {
	if len(pieces) == 0 {
		return nil
	}
	limit := run.tx.Config().Limits.StaticLines
	used, err := run.countStaticLines()
	if err != nil {
		return err
	}
	capacity := limit - limit/reserveDivisor - used - sectionOverheadLines
	slices.SortStableFunc(pieces, func(a, b piece) int { return computePriority(b) - computePriority(a) })
	var overflow []piece
	for i, p := range pieces {
		var rest piece
		if i == 0 && !p.isUserChoice { // some memories are a single long list
			p, rest = p.splitAtLimit(capacity - 2*sectionOverheadLines)
		}
		title, lines := cmp.Or(findStandardSection(p), p.title), run.formatSectionLines(p)
		if !strings.EqualFold(title, p.title) {
			lines = append([]string{"### " + markdown.EscapeInline(p.title), ""}, lines...)
		}
		if p.isUserChoice || !p.isEmpty() && countWrappedLines(lines)+sectionOverheadLines <= capacity {
			capacity -= countWrappedLines(lines) + sectionOverheadLines
			name := run.tx.Catalog.ResolveCase(p.destination.file())
			if err := run.addSection(name, title, append([]string{formatOriginComment(p), ""}, lines...)); err != nil {
				return err
			}
			row := run.reportPiece(p, name)
			if row.Section = title; !rest.isEmpty() {
				row.Note = fmt.Sprintf("no room for %d of its lines, which go to the log", len(rest.lines()))
			}
		} else {
			if !p.isEmpty() {
				p.note = "no room in " + p.destination.Label()
			}
			overflow = append(overflow, p)
		}
		if !rest.isEmpty() {
			overflow = append(overflow, rest)
		}
	}
	return run.addOverflow(ctx, overflow, limit)
}

// computePriority ranks the user's choices first, then the project's goal, then rules and the standard sections.
func computePriority(p piece) int {
	switch {
	case p.isUserChoice:
		return 3
	case findStandardSection(p) == "Goal":
		return 2
	case p.destination == Conventions || findStandardSection(p) != "":
		return 1
	}
	return 0
}

// formatSectionLines returns the text of p with its links flattened. Unlike the log, loaded text must have no broken links.
func (run *importRun) formatSectionLines(p piece) []string {
	lines := markdown.NestBlocks(run.tx.RedactSecrets(p.text()))
	for i, block := range markdown.ScanBlocks(lines) {
		if block != markdown.Code {
			lines[i] = flattenLinks(lines[i])
		}
	}
	return lines
}

func countWrappedLines(lines []string) int {
	total := 0
	for _, line := range lines {
		total += 1 + len(line)/wrappedLineBytes
	}
	return total
}

var correctionLabel = lazy.Regexp(`(?i)^\W*(?:correction|corrected|update[d]?|actually|更正)\W*[:,：]`)

// splitAtLimit splits p after the last block that fits in lineLimit. If none fits, p stays whole. Corrections are allocated
// first, so that no line is loaded without its correction.
func (p piece) splitAtLimit(lineLimit int) (head, rest piece) {
	isCorrection := func(b block) bool {
		return correctionLabel().MatchString(b.lines[0]) && countWrappedLines(b.lines) <= lineLimit/2
	}
	kept := map[int]bool{}
	for i, b := range p.blocks {
		if isCorrection(b) {
			kept[i], lineLimit = true, lineLimit-countWrappedLines(b.lines)
		}
	}
	head, rest = p, p
	head.blocks, rest.blocks = nil, nil
	for i, b := range p.blocks {
		if !kept[i] {
			lineLimit -= countWrappedLines(b.lines)
		}
		if kept[i] || lineLimit >= 0 {
			head.blocks = append(head.blocks, b)
		} else {
			rest.blocks = append(rest.blocks, b)
		}
	}
	if head.isEmpty() {
		return p, piece{}
	}
	return head, rest
}

func (run *importRun) countStaticLines() (int, error) {
	total := 0
	for _, name := range []string{record.ContextFile, record.ConventionsFile} {
		f, err := run.tx.ReadFile(run.tx.Catalog.ResolveCase(name))
		if err != nil {
			return 0, err
		}
		total += len(f.Lines)
	}
	return total, nil
}

// addSection appends lines to the section titled title in file name, which it creates at the end if necessary.
func (run *importRun) addSection(name, title string, lines []string) error {
	title = markdown.EscapeInline(title)
	return run.tx.EditFile(name, func(f *markdown.File) {
		sections := markdown.SplitSections(f.Lines, markdown.Scan(f.Lines))
		index := slices.IndexFunc(sections, func(s markdown.Section) bool { return strings.EqualFold(s.Title, title) })
		if index < 0 {
			f.AppendBlock(append([]string{"## " + title, ""}, lines...)...)
			return
		}
		f.Splice(sections[index].End, sections[index].End, append([]string{""}, lines...)...)
	})
}

func (run *importRun) addOverflow(ctx context.Context, pieces []piece, limit int) error {
	entries, err := run.addEntries(ctx, pieces)
	if err != nil || len(pieces) == 0 {
		return err
	}
	if used, err := run.countStaticLines(); err != nil || used+sectionOverheadLines > limit {
		return err
	}
	name := run.tx.Catalog.ResolveCase(record.ContextFile)
	return run.addSection(name, overflowHeading, []string{fmt.Sprintf(
		"What had no room here is in the log, where `lore search` finds it: %s%s.",
		markdown.FormatLink(record.NewLink(name, entries[0])), formatRemainder(len(pieces)-1))})
}

package importer

import (
	"context"
	"slices"
	"strings"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/savefile"
)

// maxStateBytes limits the save file, which every briefing includes, to about 1,500 tokens.
const maxStateBytes = 6 << 10

// fallbackStateName is the save file to write if the branch already has one.
const fallbackStateName = "imported"

// priorityFields are allocated space in the save file first.
var priorityFields = []savefile.Field{savefile.Goal, savefile.Next, savefile.Current}

// addState writes pieces to a new save file, and returns those that do not fit.
func (run *importRun) addState(ctx context.Context, pieces []piece) (rest []piece, err error) {
	if len(pieces) == 0 {
		return nil, nil
	}
	name, err := run.findUnusedStateName(ctx)
	if err != nil || name == "" {
		for i := range pieces {
			pieces[i].note = "the save files are in use"
		}
		return pieces, err
	}
	text, capacity := map[savefile.Field][]string{}, maxStateBytes
	for _, isPriority := range []bool{true, false} {
		for _, p := range pieces {
			switch size := len(p.text()); {
			case slices.Contains(priorityFields, p.field) != isPriority:
			case p.isEmpty():
				rest = append(rest, p)
			case size > capacity && !p.isUserChoice:
				p.note = "no room in the save file"
				rest = append(rest, p)
			default:
				capacity -= size
				p.headingPath = append(slices.Clone(p.headingPath), p.title) // lore's heading replaces it, so it moves to the origin
				text[p.field] = slices.Concat(text[p.field], []string{"", formatOriginComment(p), ""}, run.formatStateLines(p))
				run.reportPiece(p, savefile.GetPath(name)).Section = p.field.Heading()
			}
		}
	}
	_, err = savefile.StageChange(run.tx, name, func(f *markdown.File) error {
		for _, field := range savefile.ListFields() {
			if len(text[field]) > 0 {
				f.AppendBlock(append([]string{"## " + field.Heading()}, text[field]...)...)
			}
		}
		return nil
	})
	return rest, err
}

// findUnusedStateName returns a name that has no save file yet, or "".
func (run *importRun) findUnusedStateName(ctx context.Context) (string, error) {
	for _, name := range []string{savefile.ResolveName(ctx, run.tx.Git, ""), fallbackStateName} {
		if data, err := run.tx.Read(savefile.GetPath(name)); err != nil || data == nil {
			return name, err
		}
	}
	return "", nil
}

// formatStateLines turns the headings of p into bold lines, because any heading ends a field in a save file. Among failures and
// constraints such a line would count as an item, so there it prefixes each item instead.
func (run *importRun) formatStateLines(p piece) []string {
	if p.field == savefile.Failures || p.field == savefile.Constraints {
		p.blocks = prefixItemsWithHeading(p.blocks)
	}
	lines := run.formatSectionLines(p)
	for _, h := range markdown.Scan(append([]string{""}, lines...)).Headings {
		lines[h.Index-1] = "**" + strings.Trim(h.Text, "*") + "**"
	}
	return lines
}

// hasLabel moves each heading that precedes a list into the items of that list.
func prefixItemsWithHeading(blocks []block) (out []block) {
	blocks = slices.DeleteFunc(slices.Clone(blocks), block.isEmpty)
	label := ""
	for i, b := range blocks {
		b.lines = slices.Clone(b.lines)
		switch first := b.lines[0]; {
		case b.heading != nil && i+1 < len(blocks) && listItem().MatchString(blocks[i+1].lines[0]):
			label, b.lines = strings.TrimRight(b.heading.Text, ":")+": ", []string{""}
			if len(out) == 0 || out[len(out)-1].endsWithBlankLine() {
				continue
			}
		case b.heading != nil:
			label, b.lines = "", append(b.lines, "")
		case listItem().MatchString(first):
			b.lines[0] = listMarker().FindString(first) + label + trimListMarker(first)
		}
		out = append(out, b)
	}
	return out
}

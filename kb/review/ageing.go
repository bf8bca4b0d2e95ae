package review

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// findAgeing returns the stale lines, the open items, and the entries up to the end of q that cite missing files.
func findAgeing(ctx context.Context, snapshot *kb.Snapshot, q Quarter, entries []record.Item, static *staticLayer) ([]Point, error) {
	points, err := findStaleLines(ctx, snapshot.Catalog, static)
	if err != nil {
		return nil, err
	}
	open, err := snapshot.Catalog.List(ctx, catalog.Filter{Layer: record.Log, Status: record.StatusOpen})
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	add := func(concern Concern, item record.Item, reason string) {
		if !seen[item.ID] {
			seen[item.ID] = true
			points = append(points, Point{Concern: concern, Title: item.Title, Reason: reason, Items: []record.Item{item}})
		}
	}
	for _, item := range slices.Backward(open) {
		if item.IsActive() {
			add(StillOpen, item, formatOpenReason(item, snapshot.Now().Format(time.DateOnly)))
		}
	}
	tree := ageing.NewTree(snapshot.Dir)
	earlier, err := findEntriesWithMissingFiles(ctx, snapshot.Catalog, tree, q.formatFirstDay())
	for _, item := range append(earlier, entries...) {
		if missingFiles := tree.ListMissingFiles(item); len(missingFiles) > 0 {
			add(FilesMissing, item, "cites what is gone: "+strings.Join(missingFiles, ", "))
		} else if tree.IsGuardMissing(item) {
			add(FilesMissing, item, "its guard test is gone: "+item.Fields.Guard)
		}
	}
	return points, err
}

func formatOpenReason(item record.Item, today string) string {
	reason := "an open " + string(item.Kind)
	if item.Date != "" {
		reason += " for " + formatDuration(item.Date, today)
	}
	if item.Fields.Until != "" {
		reason += ", until " + markdown.CollapseWhitespace(item.Fields.Until)
	}
	return reason
}

// findEntriesWithMissingFiles returns the entries dated earlier than before that cite a missing file. It reads only their daily
// files.
func findEntriesWithMissingFiles(ctx context.Context, c *catalog.Snapshot, tree *ageing.Tree, before string) ([]record.Item, error) {
	cited, err := c.ListCitedFiles(ctx)
	missingFiles := slices.DeleteFunc(cited, func(file string) bool { return !tree.IsFileMissing(file) })
	if len(missingFiles) == 0 {
		return nil, err
	}
	refs, err := c.ListNewest(ctx, catalog.Selection{Layers: []record.Layer{record.Log}, Files: missingFiles, Before: before}, 0)
	if err != nil {
		return nil, err
	}
	slices.Reverse(refs)
	return c.LoadItems(ctx, refs)
}

func findStaleLines(ctx context.Context, c *catalog.Snapshot, static *staticLayer) ([]Point, error) {
	stale, err := ageing.FindStaleLines(ctx, static.sections, c.Get)
	var points []Point
	for _, s := range stale {
		reason := fmt.Sprintf("a line of %s whose source was %s", path.Base(s.Path), s.Cause)
		points = append(points, static.newStalePoint(s.Line, findLatestSuccessor(ctx, c, s.Source), reason))
	}
	for _, line := range static.lines {
		id := ageing.FindCorrectionSource(static.findSection(line.Path, line.Line), line)
		if id == "" || slices.ContainsFunc(stale, func(s ageing.StaleLine) bool { return s.Text == line.Text }) {
			continue
		}
		if source, err := c.Get(ctx, id); err == nil { // "lore check" reports a broken link
			reason := fmt.Sprintf("a line of %s that is marked as corrected", path.Base(line.Path))
			points = append(points, static.newStalePoint(line, findLatestSuccessor(ctx, c, source), reason))
		}
	}
	return points, err
}

// newStalePoint returns a review point for line, and suggests newer as its replacement if newer is active.
func (s *staticLayer) newStalePoint(line ageing.Line, newer record.Item, reason string) Point {
	point := Point{Concern: StaleLine, Title: line.Text, Line: &line, Items: []record.Item{newer}, Reason: reason}
	if newer.IsActive() {
		p := Promotion{To: ToContext, Section: s.findSection(line.Path, line.Line).Title, Replace: line.Text}
		if line.Path == s.paths[ToConventions] {
			p.To = ToConventions
		}
		p = s.fillSuggestions(p, point.Items)
		point.Suggestion = &p
	}
	return point
}

// findLatestSuccessor follows the supersession chain of item to its last existing element.
func findLatestSuccessor(ctx context.Context, c *catalog.Snapshot, item record.Item) record.Item {
	for seen := map[string]bool{}; len(item.SupersededBy) > 0 && !seen[item.ID]; {
		seen[item.ID] = true
		if next, err := c.Get(ctx, item.SupersededBy[0]); err == nil {
			item = next
		}
	}
	return item
}

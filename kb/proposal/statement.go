package proposal

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

const (
	// maxPartBytes limits the text of a statement, and separately its reason.
	maxPartBytes = 320
	// newestItemCount is the number of newest entries and records that every search includes, and the limit for open items.
	newestItemCount = 200
	// timestampLayout sorts chronologically, and so does a prefix of it.
	timestampLayout = "2006-01-02 15:04"
	keySeparator    = "/"
)

// A Statement is an entry, a record, one static line or one next step.
type Statement struct {
	Item record.Item // for a static line its section, and for a next step its save file
	Text string      // one line of Markdown, with the reason
	Line int         // in Item.Path

	key       string   // see buildKey
	claim     string   // Text without the reason
	timestamp string   // a prefix of timestampLayout; "" if unknown
	linkedIDs []string // the items that a static line cites, or that are recorded as correcting it
}

// compareByTime orders statements chronologically, and then by their location.
func compareByTime(a, b Statement) int {
	return cmp.Or(cmp.Compare(a.timestamp, b.timestamp), cmp.Compare(a.Item.Path, b.Item.Path), a.Line-b.Line)
}

func newStatement(item record.Item) Statement {
	statement := classify.ExtractStatement(item)
	if item.Traits.ReadOnly {
		statement = classify.Statement{Text: item.Title} // a commit's body often lists remaining work
	}
	s := newLineStatement(item, statement.Format(maxPartBytes), item.Line)
	s.claim, s.timestamp = classify.Statement{Text: statement.Text}.Format(maxPartBytes), strings.TrimSpace(item.Date+" "+item.Time)
	return s
}

// buildKey joins an item's id with a hash of text, so that an edit or a correction invalidates what is stored about the statement.
func buildKey(id, text string) string { return id + keySeparator + record.DeriveID(text) }

func newLineStatement(item record.Item, text string, line int) Statement {
	return Statement{Item: item, Text: text, Line: line, key: buildKey(item.ID, text), claim: text}
}

// isLine reports whether s is a static line or a next step. Either is only ever the earlier side of a proposal.
func (s Statement) isLine() bool {
	return s.Item.Layer == record.Static || s.Item.Layer == record.State
}

// canFollow reports whether s can be the later side of a proposal about earlier.
func (s Statement) canFollow(earlier Statement) bool {
	switch {
	case s.isLine(), s.key == earlier.key, earlier.Item.Traits.ReadOnly, slices.Contains(earlier.linkedIDs, s.Item.ID):
		return false
	case s.Item.Traits.ReadOnly && earlier.Item.Layer != record.State:
		return false
	}
	return s.timestamp >= earlier.timestamp[:min(len(earlier.timestamp), len(s.timestamp))] && (s.timestamp != "" || earlier.timestamp == "")
}

// A scope holds the statements of a request in priority order: next steps, static lines, requested items, open items, newest items.
type scope struct {
	statements     []Statement
	lineCount      int // the number of next steps and static lines
	requestedCount int // lineCount plus the number of requested items
}

func loadScope(ctx context.Context, snapshot *kb.Snapshot, request Request) (scope, error) {
	steps, err := loadNextSteps(ctx, snapshot, request.SaveFile)
	if err != nil {
		return scope{}, err
	}
	lines, err := loadStaticLines(ctx, snapshot.Catalog)
	if err != nil {
		return scope{}, err
	}
	s := scope{statements: append(steps, lines...), lineCount: len(steps) + len(lines)}
	seen := map[string]bool{}
	addItems := func(items []record.Item) {
		for _, item := range items {
			isComparable := item.Layer == record.Log || item.Layer == record.Decision || item.Traits.ReadOnly && len(steps) > 0
			if isComparable && item.IsActive() && !seen[item.ID] {
				s.statements, seen[item.ID] = append(s.statements, newStatement(item)), true
			}
		}
	}
	addItems(request.Items)
	if s.requestedCount = len(s.statements); request.StoredOnly {
		return s, nil
	}
	for _, selection := range []catalog.Selection{{Statuses: []record.Status{record.StatusOpen}}, selectActiveItems()} {
		items, err := loadNewest(ctx, snapshot.Catalog, selection, newestItemCount)
		if err != nil {
			return scope{}, err
		}
		addItems(items)
	}
	return s, nil
}

func selectActiveItems() catalog.Selection {
	return catalog.Selection{Layers: []record.Layer{record.Log, record.Decision}, ActiveOnly: true}
}

func loadNewest(ctx context.Context, c *catalog.Snapshot, selection catalog.Selection, limit int) ([]record.Item, error) {
	refs, err := c.ListNewest(ctx, selection, limit)
	if err != nil {
		return nil, err
	}
	return c.LoadItems(ctx, refs)
}

// loadStaticLines returns the static lines outside the glossary. A promoted line has the date of its latest source.
func loadStaticLines(ctx context.Context, c *catalog.Snapshot) ([]Statement, error) {
	sections, err := c.List(ctx, catalog.Filter{Layer: record.Static})
	var statements []Statement
	for _, section := range slices.DeleteFunc(sections, func(section record.Item) bool { return catalog.IsGlossary(section.Title) }) {
		for _, line := range ageing.ParseLines(section) {
			s := newLineStatement(section, line.Text, line.Line)
			for _, source := range line.Sources {
				s.timestamp, s.linkedIDs = max(s.timestamp, daylog.ParseFileDate(source.Href)), append(s.linkedIDs, source.ID)
			}
			if id := ageing.FindCorrectionSource(section, line); id != "" {
				s.linkedIDs = append(s.linkedIDs, id)
			}
			statements = append(statements, s)
		}
	}
	return statements, err
}

// loadNextSteps returns the next steps of the save file called name. They are dated at the file's last commit or modification,
// whichever is earlier, because a checkout and "state run" both advance the modification time.
func loadNextSteps(ctx context.Context, snapshot *kb.Snapshot, name string) ([]Statement, error) {
	saveFile, err := savefile.Read(ctx, snapshot.Base, name)
	if err != nil || len(saveFile.Fields[savefile.Next]) == 0 {
		return nil, err
	}
	var savedAt time.Time
	if info, err := snapshot.Dir.Stat(saveFile.Path); err == nil {
		savedAt = info.ModTime()
	}
	if commits, _ := snapshot.Git.Log(ctx, git.LogQuery{Path: saveFile.Path, Limit: 1}); len(commits) > 0 && commits[0].When.Before(savedAt) {
		savedAt = commits[0].When
	}
	item := record.Item{ID: saveFile.ID, Layer: record.State, Path: saveFile.Path, Line: 1, Title: saveFile.Name}
	var steps []Statement
	for _, text := range saveFile.Fields[savefile.Next] {
		firstLine, _, _ := strings.Cut(text, "\n")
		offset := max(strings.LastIndex(saveFile.Text, firstLine), 0)
		step := newLineStatement(item, markdown.CollapseWhitespace(text), 1+strings.Count(saveFile.Text[:offset], "\n"))
		step.timestamp = savedAt.In(snapshot.Config().Zone).Format(timestampLayout)
		steps = append(steps, step)
	}
	return steps, nil
}

// resolveKeys returns the statements of s by key, together with the other entries and records that links refer to.
func (s scope) resolveKeys(ctx context.Context, snapshot *kb.Snapshot, links []link) (map[string]Statement, error) {
	byKey, missingIDs := map[string]Statement{}, []string{}
	for _, statement := range s.statements {
		byKey[statement.key] = statement
	}
	for _, l := range links {
		for _, key := range []string{l.Earlier, l.Later} {
			if _, found := byKey[key]; !found {
				id, _, _ := strings.Cut(key, keySeparator)
				missingIDs = append(missingIDs, id)
			}
		}
	}
	items, err := loadNewest(ctx, snapshot.Catalog, catalog.Selection{IDs: missingIDs}, 0)
	for _, item := range items {
		statement := newStatement(item)
		byKey[statement.key] = statement
	}
	return byKey, err
}

package catalog

import (
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// Parse returns the items of the file name, without their relations to other files. Snapshot.Relate adds those.
func Parse(name string, role Role, f *markdown.File) []record.Item {
	switch role {
	case DayFile:
		return daylog.Parse(name, f).Items
	case DecisionFile:
		if item, ok := decision.Parse(name, f); ok {
			return []record.Item{item}
		}
	case StaticFile:
		return parseStaticSections(name, f)
	case StateFile:
		return parseWholeFile(name, record.State, f)
	case ArchiveFile, OrphanFile:
		return parseWholeFile(name, record.Archive, f)
	case Ignored, IndexFile:
	}
	return nil
}

// parseStaticSections returns an item for each section of f. A title without a body is skipped, unless it is the only section.
func parseStaticSections(name string, f *markdown.File) []record.Item {
	outline := markdown.Scan(f.Lines)
	sections := markdown.SplitSections(f.Lines, outline)
	annotations := markdown.ParseAnnotations(f.Lines, outline.Blocks)
	var items []record.Item
	ordinals := map[string]int{}
	for i, s := range sections {
		body := strings.TrimSpace(strings.Join(f.Lines[s.Body:s.End], "\n"))
		onlyTitle := i == 0 && len(sections) > 1 && body == "" && (outline.Headings[0].Level == 1)
		if onlyTitle || s.Title == "" && s.End > 0 && outline.Blocks[s.End-1] == markdown.FrontMatter {
			continue
		}
		item := record.Item{
			ID:    record.DeriveID("static", strings.ToLower(name), s.Title, strconv.Itoa(ordinals[s.Title])),
			Layer: record.Static, Path: name, Line: s.Start + 1, EndLine: s.End, Title: s.Title,
			Text: strings.Join(f.Lines[s.Start:s.End], "\n"), Fields: record.Fields{Prose: body},
		}
		if item.Title == "" {
			item.Title = path.Base(name)
		}
		ordinals[s.Title]++
		item.Annotate(selectAnnotations(item.ID, annotations))
		items = append(items, item)
	}
	return items
}

func parseWholeFile(name string, layer record.Layer, f *markdown.File) []record.Item {
	end := markdown.FindContentEnd(f.Lines, 0, len(f.Lines))
	if end == 0 {
		return nil
	}
	outline := markdown.Scan(f.Lines)
	item := record.Item{
		ID: record.DeriveID(string(layer), name), Layer: layer, Path: name, Line: 1, EndLine: end,
		Title: record.GetStem(name), Text: strings.Join(f.Lines[:end], "\n"),
	}
	body := 0
	if len(outline.Headings) > 0 && outline.Headings[0].Level == 1 && outline.Headings[0].Text != "" {
		title := outline.Headings[0]
		item.Title, item.Line, body = title.Text, title.Index+1, title.Index+1
	}
	if layer == record.Archive {
		item.Date = formatQuarterEnd(record.GetStem(name))
	}
	item.Fields.Prose = strings.TrimSpace(strings.Join(f.Lines[body:end], "\n"))
	item.Annotate(selectAnnotations(item.ID, markdown.ParseAnnotations(f.Lines, outline.Blocks)))
	return []record.Item{item}
}

var quarterName = lazy.Regexp(`^(\d{4})-[Qq]([1-4])$`)

// formatQuarterEnd returns the last day of the quarter name, such as 2026-Q2, or "".
func formatQuarterEnd(name string) string {
	m := quarterName().FindStringSubmatch(name)
	if m == nil {
		return ""
	}
	year, _ := strconv.Atoi(m[1])
	quarter, _ := strconv.Atoi(m[2])
	return time.Date(year, time.Month(3*quarter+1), 0, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func selectAnnotations(id string, annotations []record.Annotation) []record.Annotation {
	var own []record.Annotation
	for _, a := range annotations {
		if a.Target == id {
			own = append(own, a)
		}
	}
	return own
}

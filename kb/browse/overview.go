package browse

import (
	"context"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// An Overview summarises a base: its static files, and item counts by layer and date.
type Overview struct {
	Static      []StaticFile
	StaticGuide int                  // the size guide for the static files together, in lines
	Counts      map[record.Layer]int // items in each layer
	Days        []Day                // of the log, in the order of List
	Months      []catalog.Month      // of the log, newest first
}

// A StaticFile is CONTEXT.md or CONVENTIONS.md.
type StaticFile struct {
	Path     string
	Lines    int
	Sections []record.Item
}

// A Day is a date with its number of entries. The date is "" for files that are not named after one.
type Day struct {
	Date  string
	Count int
}

// LoadOverview returns the Overview of base. It reads only the static files.
func LoadOverview(ctx context.Context, base *kb.Base) (Overview, error) {
	snapshot, err := base.Snapshot(ctx)
	if err != nil {
		return Overview{}, err
	}
	o := Overview{StaticGuide: base.Config().Limits.StaticLines, Counts: map[record.Layer]int{}}
	for _, layer := range record.Layers() {
		days, err := snapshot.Catalog.CountByDay(ctx, catalog.SelectLayers(layer))
		if err != nil {
			return Overview{}, err
		}
		for _, day := range days {
			o.Counts[layer] += day.N
			if layer == record.Log {
				o.addDay(Day{Date: day.Key, Count: day.N})
			}
		}
	}
	o.Static, err = loadStaticFiles(ctx, snapshot)
	return o, err
}

func (o *Overview) addDay(day Day) {
	o.Days = append(o.Days, day)
	if day.Date == "" {
		return
	}
	month := daylog.GetMonth(day.Date)
	if len(o.Months) == 0 || o.Months[len(o.Months)-1].Month != month {
		o.Months = append(o.Months, catalog.Month{Month: month})
	}
	o.Months[len(o.Months)-1].Count += day.Count
}

func loadStaticFiles(ctx context.Context, snapshot *kb.Snapshot) ([]StaticFile, error) {
	var files []StaticFile
	for _, name := range []string{record.ContextFile, record.ConventionsFile} {
		name = snapshot.Catalog.ResolveCase(name)
		data, err := snapshot.Dir.ReadFile(name)
		if err != nil {
			continue // absent, or among the Warnings
		}
		sections, err := snapshot.Catalog.LoadFileItems(ctx, name)
		if err != nil {
			return nil, err
		}
		files = append(files, StaticFile{Path: name, Lines: len(markdown.Parse(data).Lines), Sections: sections})
	}
	return files, nil
}

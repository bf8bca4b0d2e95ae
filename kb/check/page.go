package check

import (
	"slices"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A page is a parsed Markdown file.
type page struct {
	*markdown.File
	daylog.Day // outside the log, only Items is set

	path          string
	role          catalog.Role
	blocks        []markdown.Block
	conflicts     []markdown.Conflict
	resolvedLines []string // day files only: Lines, with the conflict markers replaced by empty lines
}

func parsePage(name string, role catalog.Role, file *markdown.File) *page {
	p := &page{File: file, path: name, role: role, blocks: markdown.Scan(file.Lines).Blocks}
	p.conflicts = markdown.FindConflicts(file.Lines, p.blocks)
	if role == catalog.DayFile {
		resolved := clearConflictMarkers(file, p.conflicts)
		p.Day, p.resolvedLines = daylog.Parse(name, resolved), resolved.Lines
	} else {
		p.Items = catalog.Parse(name, role, file)
	}
	return p
}

// isExternal reports whether p is a decision record outside the base directory.
func (p *page) isExternal() bool { return !isInBase(p.path) }

// findItemAtLine returns the item that contains the 1-based lineNumber, or nil.
func (p *page) findItemAtLine(lineNumber int) *record.Item {
	index, _ := slices.BinarySearchFunc(p.Items, lineNumber, func(item record.Item, target int) int { return item.EndLine - target })
	if index == len(p.Items) || lineNumber < p.Items[index].Line && p.role != catalog.DecisionFile {
		return nil
	}
	return &p.Items[index]
}

// findItemByID returns the first item of p that has id, or nil.
func (p *page) findItemByID(id string) *record.Item {
	for i := range p.Items {
		if p.Items[i].ID == id {
			return &p.Items[i]
		}
	}
	return nil
}

package browser

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// scanPageSize is the number of items read per query while searching for an item's row.
const scanPageSize = 200

// An itemPane lists all items that match a filter. It holds only those near its cursor in memory.
type itemPane struct {
	env           *screen.Env
	onChange      func() tea.Cmd
	filter        catalog.Filter
	renderRow     func(item record.Item, width int, active bool) widget.Row
	newEmptyState func(baseSummary) emptyState

	summary          baseSummary
	list             widget.List
	window           window
	pendingSelection *record.Item // selected, but its row index is not yet known
	loader           screen.Loader
}

// A window is a contiguous range of a pane's items.
type window struct {
	first, end int // the requested row range; a deleted file leaves fewer items
	items      []record.Item
	targetRow  int // the row of the target item, or -1
}

func (w window) getItem(row int) (record.Item, bool) {
	if i := row - w.first; i >= 0 && i < len(w.items) {
		return w.items[i], true
	}
	return record.Item{}, false
}

func (w window) findRow(item record.Item) int {
	if i := slices.IndexFunc(w.items, func(other record.Item) bool { return other.ID == item.ID && other.Path == item.Path }); i >= 0 {
		return w.first + i
	}
	return -1
}

func (f *itemPane) activeList() *widget.List { return &f.list }

func (f *itemPane) selectedItem() (record.Item, bool) {
	if f.pendingSelection != nil {
		return *f.pendingSelection, true
	}
	return f.window.getItem(f.list.Index())
}

func (f *itemPane) isSelectionPending() bool {
	_, ok := f.selectedItem()
	return !ok && f.loader.IsBusy()
}

func (f *itemPane) requestSelection(item record.Item) bool {
	if item.Layer == f.filter.Layer {
		f.pendingSelection = &item
	}
	return item.Layer == f.filter.Layer
}

// computeRowRange returns the row count, and the range of rows that can contain an item with date.
func (f *itemPane) computeRowRange(date string) (total, from, to int) {
	if f.filter.Layer != record.Log {
		total = f.summary.Counts[f.filter.Layer]
		return total, 0, total
	}
	for _, day := range f.summary.Days {
		if day.Date < f.filter.Since || f.filter.Before != "" && day.Date >= f.filter.Before {
			continue
		}
		if day.Date == date {
			from, to = total, total+day.Count
		}
		total += day.Count
	}
	return total, from, to
}

func (f *itemPane) reload(s baseSummary) tea.Cmd {
	f.summary = s
	target, _ := f.selectedItem()
	total, from, to := f.computeRowRange(target.Date)
	if total == 0 {
		f.loader.Cancel()
		f.window, f.pendingSelection = window{}, nil
		f.list.SetLen(0)
		return nil
	}
	base, filter, row, radius := f.env.Base, f.filter, f.list.Index(), s.prefetchRadius
	work := func(ctx context.Context) (window, error) {
		targetRow, err := findItemRow(ctx, base, filter, target, from, to)
		if err != nil {
			return window{}, err
		}
		centerRow := min(row, total-1)
		if targetRow >= 0 {
			centerRow = targetRow
		}
		w, err := loadWindow(ctx, base, filter, centerRow, radius)
		w.targetRow = targetRow
		return w, err
	}
	return screen.Load(f.env, &f.loader, work, func(w window, err error) tea.Cmd {
		if err != nil {
			return f.env.ShowError(err)
		}
		// The cursor may have moved during the load.
		if current, ok := f.selectedItem(); ok && w.findRow(current) >= 0 {
			w.targetRow = w.findRow(current)
		}
		f.window, f.pendingSelection = w, nil
		f.list.SetLen(total)
		if w.targetRow >= 0 {
			f.list.Reselect(w.targetRow)
		}
		return f.onChange()
	})
}

// findItemRow returns the row of item within the range [from, to), or -1.
func findItemRow(ctx context.Context, base *kb.Base, filter catalog.Filter, item record.Item, from, to int) (int, error) {
	for ; item.ID != "" && from < to; from += scanPageSize {
		filter.Offset, filter.Limit = from, min(scanPageSize, to-from)
		items, err := browse.List(ctx, base, filter)
		if row := (window{first: from, items: items}).findRow(item); row >= 0 || err != nil {
			return row, err
		}
	}
	return -1, nil
}

// loadWindow loads twice radius rows on each side of centerRow, so that the next prefetch completes before a gap is visible.
func loadWindow(ctx context.Context, base *kb.Base, filter catalog.Filter, centerRow, radius int) (window, error) {
	w := window{first: max(centerRow-2*radius, 0), end: centerRow + 2*radius + 1}
	filter.Offset, filter.Limit = w.first, w.end-w.first
	var err error
	w.items, err = browse.List(ctx, base, filter)
	return w, err
}

func (f *itemPane) prefetch(radius int, _ bool) tea.Cmd {
	row := f.list.Index()
	isLoaded := f.window.first <= max(row-radius, 0) && f.window.end >= min(row+radius, f.list.Len())
	if isLoaded || f.loader.IsBusy() { // the load in progress triggers another prefetch
		return nil
	}
	base, filter := f.env.Base, f.filter
	work := func(ctx context.Context) (window, error) { return loadWindow(ctx, base, filter, row, radius) }
	return screen.Load(f.env, &f.loader, work, func(w window, err error) tea.Cmd {
		if err != nil {
			return f.env.ShowError(err)
		}
		f.window = w
		return f.onChange()
	})
}

func (f *itemPane) isEmpty() bool {
	total, _, _ := f.computeRowRange("")
	return total == 0 && f.summary.loaded
}

func (f *itemPane) buildContent() reader.Content {
	if item, ok := f.selectedItem(); ok {
		return reader.Content{Item: item}
	}
	if f.isEmpty() {
		return f.newEmptyState(f.summary).buildContent()
	}
	return reader.Content{}
}

func (f *itemPane) countLines(active bool) int {
	if active {
		return 2 * f.list.Len() // upper bound: a heading for each day, or a second line for each record
	}
	return f.list.Len()
}

func (f *itemPane) render(frame style.Frame, area layout.Rect, active bool) string {
	frame.Note, f.list.EmptyText, f.list.HideCursor = formatPosition(&f.list, active), "", !active
	if f.isEmpty() {
		f.list.EmptyText = f.newEmptyState(f.summary).formatHint(f.env)
	}
	return f.list.View(f.env.Styles, frame, area, func(i, width int) widget.Row {
		if item, ok := f.window.getItem(i); ok {
			return f.renderRow(item, width, active)
		}
		return widget.NewRow(f.env.Styles.Muted.Render("…"))
	})
}

func formatPosition(list *widget.List, active bool) string {
	switch {
	case list.Len() == 0:
		return ""
	case active:
		return style.FormatPosition(list.Index(), list.Len())
	}
	return style.FormatNumber(list.Len())
}

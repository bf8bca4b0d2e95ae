package codepane

import (
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// A node is a file or a directory. It is immutable once its tree is built.
type node struct {
	path     string
	children []*node // directories first
}

func (n *node) isDirectory() bool { return len(n.children) > 0 }

// buildTree returns the root directory of paths, which are sorted.
func buildTree(paths []string) *node {
	directories := map[string]*node{".": {path: "."}}
	var addNode func(*node)
	addNode = func(n *node) {
		parent := path.Dir(n.path)
		if directories[parent] == nil {
			directories[parent] = &node{path: parent}
			addNode(directories[parent])
		}
		directories[parent].children = append(directories[parent].children, n)
	}
	for _, name := range paths {
		addNode(&node{path: name})
	}
	for _, directory := range directories {
		slices.SortStableFunc(directory.children, func(a, b *node) int { return min(len(b.children), 1) - min(len(a.children), 1) })
	}
	return directories["."]
}

// appendFiles appends the paths of the files below n to paths.
func (n *node) appendFiles(paths []string) []string {
	for _, child := range n.children {
		if child.isDirectory() {
			paths = child.appendFiles(paths)
		} else {
			paths = append(paths, child.path)
		}
	}
	return paths
}

// A tree is a list of the nodes whose ancestors are expanded.
type tree struct {
	root       *node // nil until loaded
	rows       []*node
	list       widget.List
	isExpanded map[string]bool
	isCited    map[string]bool // the cited paths and their ancestors
}

func (t *tree) setRoot(root *node) {
	if t.root = root; t.isExpanded == nil {
		t.isExpanded = map[string]bool{}
	}
	t.updateRows()
}

func (t *tree) setCitations(citations map[string][]string) {
	t.isCited = map[string]bool{}
	for name := range citations {
		for ; !t.isCited[name]; name = path.Dir(name) {
			t.isCited[name] = true
		}
	}
}

func (t *tree) updateRows() {
	var rows []*node
	var appendChildren func(*node)
	appendChildren = func(directory *node) {
		for _, child := range directory.children {
			if rows = append(rows, child); t.isExpanded[child.path] {
				appendChildren(child)
			}
		}
	}
	appendChildren(t.root)
	widget.ReplaceItems(&t.list, &t.rows, rows, func(n *node) string { return n.path })
}

// getSelected returns a node with an empty path if there are no rows.
func (t *tree) getSelected() *node {
	if selected, ok := widget.GetSelected(&t.list, t.rows); ok {
		return selected
	}
	return &node{}
}

// reveal expands name and its ancestors, selects it, and reports whether it is a directory.
func (t *tree) reveal(name string) (isDirectory bool) {
	if t.root == nil {
		return false
	}
	for ancestor := name; ancestor != path.Dir(ancestor); ancestor = path.Dir(ancestor) {
		t.isExpanded[ancestor] = true
	}
	t.updateRows()
	index := slices.IndexFunc(t.rows, func(n *node) bool { return n.path == name })
	if index < 0 {
		return name == t.root.path
	}
	t.list.SelectCentered(index)
	return t.rows[index].isDirectory()
}

func (t *tree) toggleSelected() {
	name := t.getSelected().path
	t.isExpanded[name] = !t.isExpanded[name]
	t.updateRows()
}

// collapseSelected collapses the selected directory if it is expanded, and otherwise selects the parent.
func (t *tree) collapseSelected() {
	if selected := t.getSelected(); selected.isDirectory() && t.isExpanded[selected.path] {
		t.toggleSelected()
	} else {
		t.reveal(path.Dir(selected.path))
	}
}

func (t *tree) render(styles *style.Styles, frame style.Frame, area layout.Rect) string {
	return t.list.View(styles, frame, area, func(i, width int) widget.Row {
		n := t.rows[i]
		label, mark := style.SanitizeLine(path.Base(n.path)), ""
		if n.isDirectory() {
			label = styles.Heading.Render(label + "/")
		}
		if t.isCited[n.path] {
			mark = styles.Accent.Render(itemMark)
		}
		return widget.NewRow(layout.Justify(layout.RepeatSpace(min(2*strings.Count(n.path, "/"), width/2))+label, mark, width))
	})
}

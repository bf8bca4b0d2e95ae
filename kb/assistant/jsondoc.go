package assistant

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
)

const (
	byteOrderMark = "\uFEFF"
	whitespace    = " \t\r\n"
)

// A jsonDoc is JSON, comments and trailing commas allowed, that is edited by splicing its text.
//
// Whitespace encodes a container's origin. In a generated container, the first child starts on a new line; in a user's empty
// container, it directly follows the bracket. Only a generated container is deleted with its last child.
type jsonDoc struct {
	bom, text string
	root      hujson.Value
}

func parseJSON(text string) (*jsonDoc, error) {
	d := &jsonDoc{}
	if strings.HasPrefix(text, byteOrderMark) {
		d.bom = byteOrderMark
	}
	return d, d.setText(text[len(d.bom):])
}

func (d *jsonDoc) setText(text string) (err error) {
	d.text = text
	if d.root, err = hujson.Parse([]byte(text + "\n")); err != nil { // terminates a trailing line comment
		return fmt.Errorf("not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if d.root.Value.Kind() != '{' {
		return errors.New("not a JSON object")
	}
	return nil
}

// A child is a member of an object or an element of an array.
type child struct {
	name  string
	start int // offset of its name, or of its value in an array
	*hujson.Value
}

func listChildren(container *hujson.Value) []child {
	var all []child
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			m := &c.Members[i]
			name, _ := m.Name.Value.(hujson.Literal)
			all = append(all, child{name.String(), m.Name.StartOffset, &m.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			all = append(all, child{"", c.Elements[i].StartOffset, &c.Elements[i]})
		}
	}
	return all
}

// findMemberIndex returns the index of the last member of object with name, or -1. The last duplicate takes precedence.
func findMemberIndex(object *hujson.Value, name string) int {
	for i, c := range slices.Backward(listChildren(object)) {
		if c.name == name {
			return i
		}
	}
	return -1
}

// resolvePath returns the deepest existing value on path, and the remaining keys.
func (d *jsonDoc) resolvePath(path []string) (value *hujson.Value, rest []string) {
	value = &d.root
	for ; len(path) > 0; path = path[1:] {
		i := findMemberIndex(value, path[0])
		if i < 0 {
			break
		}
		value = listChildren(value)[i].Value
	}
	return value, path
}

// insert appends value, which is minified JSON, to container. name is empty for an array.
func (d *jsonDoc) insert(container *hujson.Value, name, value string) error {
	all := listChildren(container)
	from, closing := container.StartOffset+1, container.EndOffset-1
	indent := d.getIndentAt(from)
	var comma, leading, trailing string
	if len(all) > 0 {
		last := all[len(all)-1]
		from, comma, leading = last.EndOffset, ",", " "
		if last.AfterExtra != nil {
			comma, trailing = "", ","
		}
		if indent = d.getIndentAt(last.start); strings.Contains(d.text[container.StartOffset:last.start], "\n") {
			leading = detectNewline(d.text) + indent
		}
	}
	retained := strings.TrimRight(d.text[from:closing], whitespace) // comments, and a trailing comma
	if strings.Contains(retained, "/") && !strings.Contains(leading, "\n") {
		indent += d.detectIndentUnit()
		leading = detectNewline(d.text) + indent
	}
	text := formatJSON(value, indent, d.detectIndentUnit(), detectNewline(d.text))
	if name != "" {
		text = `"` + name + `": ` + text
	}
	return d.setText(d.text[:from] + comma + retained + leading + text + trailing + d.text[from+len(retained):])
}

// replace sets c to value, which is minified JSON.
func (d *jsonDoc) replace(c child, value string) error {
	return d.setText(d.text[:c.StartOffset] + formatJSON(value, d.getIndentAt(c.start), d.detectIndentUnit(),
		detectNewline(d.text)) + d.text[c.EndOffset:])
}

// delete removes the child at index i of container. It is the inverse of insert.
func (d *jsonDoc) delete(container *hujson.Value, i int) error {
	all := listChildren(container)
	c := all[i]
	before, after := strings.TrimRight(d.text[:c.start], whitespace), d.text[c.EndOffset:]
	switch {
	case i < len(all)-1 || c.AfterExtra != nil:
		after = string(c.AfterExtra) + after[len(c.AfterExtra)+1:]
		if c.start == container.StartOffset+1 && len(all) > 1 { // preserve the marker of a user's container
			after = strings.TrimLeft(after, whitespace)
		}
	case i > 0:
		comma := all[i-1].EndOffset + len(all[i-1].AfterExtra)
		before = before[:comma] + before[comma+1:]
	}
	lastLine := before[strings.LastIndexByte(before, '\n')+1:]
	restOfLine, _, _ := strings.Cut(after, "\n")
	if strings.Contains(lastLine, "//") && strings.Trim(restOfLine, whitespace) != "" &&
		strings.Contains(d.text[len(before):c.start], "\n") {
		before += detectNewline(d.text) // terminate the line comment
	}
	return d.setText(before + after)
}

// isGeneratedContainer reports whether container has exactly one child, no comment, and the generated layout.
func (d *jsonDoc) isGeneratedContainer(container *hujson.Value) bool {
	all := listChildren(container)
	if len(all) != 1 {
		return false
	}
	leading, tail := d.text[container.StartOffset+1:all[0].start], d.text[all[0].EndOffset:container.EndOffset-1]
	return strings.Contains(leading, "\n") && strings.Trim(leading+tail, whitespace+",") == ""
}

func (d *jsonDoc) getIndentAt(offset int) string {
	return plaintext.GetIndent(d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:])
}

func (d *jsonDoc) detectIndentUnit() string {
	unit := ""
	if all := listChildren(&d.root); len(all) > 0 {
		unit = d.getIndentAt(all[0].start)
	}
	return cmp.Or(unit, "  ")
}

func detectNewline(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func formatJSON(compact, indent, unit, newline string) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(compact), indent, unit) // the input is a constant of this package
	text := stringArrayPattern().ReplaceAllStringFunc(out.String(), func(list string) string {
		items := strings.Split(list[1:len(list)-1], "\n")
		for i, item := range items {
			items[i] = strings.TrimSpace(item)
		}
		return "[" + strings.TrimSpace(strings.Join(items, " ")) + "]"
	})
	return strings.ReplaceAll(text, "\n", newline)
}

// stringArrayPattern matches an indented list that formatters keep on one line.
var stringArrayPattern = lazy.Regexp(`\[\n(?:[ \t]*".*",?\n)+[ \t]*\]`)

// minifyJSON returns value as standard JSON without whitespace.
func minifyJSON(value *hujson.Value) []byte {
	clone := value.Clone()
	clone.Minimize()
	return clone.Pack()
}

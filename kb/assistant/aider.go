package assistant

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// aiderReadSetting is the configEntry for the static files in the "read" list of Aider's configuration. It writes paths in double
// quotes with a leading "./", and removes only paths in that form.
type aiderReadSetting struct{}

var staticFiles = []string{record.ContextFile, record.ConventionsFile}

func formatAiderItems(names []string) []string {
	var items []string
	for _, name := range names {
		items = append(items, `"./`+name+`"`)
	}
	return items
}

func formatAiderKey() string {
	return "read: [" + strings.Join(formatAiderItems(staticFiles), ", ") + "] # added by lore connect\n"
}

// A readList is the "read" key of the configuration.
type readList struct {
	key, value *yaml.Node // nil if the key is absent
	files      []string
}

func parseAiderConfig(data []byte) (readList, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return readList{}, newInvalidFileError(aiderConfig, fmt.Errorf("not valid YAML (%s)", strings.TrimPrefix(err.Error(), "yaml: ")))
	}
	var list readList
	if len(document.Content) == 0 {
		return list, nil
	}
	settings := document.Content[0].Content
	for i := 0; i+1 < len(settings); i += 2 {
		if settings[i].Value == "read" {
			list.key, list.value = settings[i], settings[i+1]
		}
	}
	if list.value != nil {
		for _, item := range append([]*yaml.Node{list.value}, list.value.Content...) {
			if item.Tag == "!!str" {
				list.files = append(list.files, path.Clean(item.Value))
			}
		}
	}
	return list, nil
}

// listMissingFiles returns the static files that l lists neither by path nor by directory.
func (l readList) listMissingFiles() []string {
	return slices.DeleteFunc(slices.Clone(staticFiles), func(name string) bool {
		return slices.Contains(l.files, name) || slices.Contains(l.files, path.Dir(name))
	})
}

func (aiderReadSetting) read(files Files) (data []byte, list readList, err error) {
	if data, err = files.Read(aiderConfig); err == nil {
		list, err = parseAiderConfig(data)
	}
	return data, list, err
}

func (a aiderReadSetting) isPresent(files Files) bool {
	_, list, err := a.read(files)
	return err == nil && len(list.listMissingFiles()) == 0
}

func (a aiderReadSetting) add(files Files) error {
	data, list, err := a.read(files)
	if err != nil || len(list.listMissingFiles()) == 0 {
		return err
	}
	if list.key == nil {
		data = appendLines(data, formatAiderKey())
	} else {
		file := markdown.Parse(data)
		list.insertItems(file, formatAiderItems(list.listMissingFiles()))
		data = file.Bytes()
	}
	if after, err := parseAiderConfig(data); err != nil || len(after.files) != len(list.files)+len(list.listMissingFiles()) {
		return newInvalidFileError(aiderConfig,
			errors.New(`lore can add to "read" only in a plain mapping, as a list or a name on one line`))
	}
	return files.Write(aiderConfig, data)
}

// insertItems prepends items to the list in file. A scalar or null value becomes a list that ends in items and a space; that
// space tells remove to delete the brackets again.
func (l readList) insertItems(file *markdown.File, items []string) {
	row := l.value.Line - 1
	line := []rune(file.Lines[row])
	column := min(l.value.Column-1, len(line))
	before, rest := string(line[:column]), string(line[column:])
	joined := strings.Join(items, ", ")
	switch {
	case l.value.Kind == yaml.SequenceNode && l.value.Style&yaml.FlowStyle == 0:
		for _, item := range slices.Backward(items) {
			file.Splice(row, row, plaintext.GetIndent(before)+"- "+item)
		}
	case l.value.Kind == yaml.SequenceNode && len(l.value.Content) == 0:
		file.SetLine(row, before+strings.Replace(rest, "[", "["+joined, 1))
	case l.value.Kind == yaml.SequenceNode:
		file.SetLine(row, before+strings.Replace(rest, "[", "["+joined+", ", 1))
	case l.value.Value == "":
		file.SetLine(row, before+" [ "+joined+" ]"+rest)
	default:
		name, _, _ := strings.Cut(rest, " #")
		name = strings.TrimRight(name, whitespace)
		file.SetLine(row, before+"["+name+", "+joined+" ]"+rest[len(name):])
	}
}

func (a aiderReadSetting) remove(files Files) error {
	data, list, err := a.read(files)
	if err != nil || list.key == nil {
		return err
	}
	if rest, found := removeLines(data, formatAiderKey()); found {
		return files.Write(aiderConfig, rest)
	}
	file := markdown.Parse(data)
	for row := len(file.Lines) - 1; row >= list.key.Line-1; row-- {
		line := file.Lines[row]
		if item, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok && slices.Contains(formatAiderItems(staticFiles), item) {
			file.Splice(row, row+1)
		} else if row == list.value.Line-1 {
			file.SetLine(row, removeInlineItems(line))
		}
	}
	if _, err := parseAiderConfig(file.Bytes()); err != nil {
		return &modifiedEntryError{aiderConfig}
	}
	return files.Write(aiderConfig, file.Bytes())
}

// removeInlineItems is the inverse of insertItems for a flow sequence on line.
func removeInlineItems(line string) string {
	items := formatAiderItems(staticFiles)
	for _, joined := range append([]string{strings.Join(items, ", ")}, items...) {
		if before, after, ok := strings.Cut(line, ", "+joined+" ]"); ok {
			return strings.Replace(before, "[", "", 1) + after
		}
		for _, replacement := range [][2]string{{" [ " + joined + " ]", ""}, {"[" + joined + ", ", "["}, {"[" + joined, "["}} {
			if strings.Contains(line, replacement[0]) {
				return strings.Replace(line, replacement[0], replacement[1], 1)
			}
		}
	}
	return line
}

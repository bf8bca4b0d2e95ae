package assistant

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A jsonEntry is a server in an object, or a hook in an array, of a JSON settings file.
type jsonEntry struct {
	files        []string // candidates: the first existing one is used, or else the first
	path         []string // the keys of its container
	optionalKey  string   // appended to path if the file has it
	name         string   // a server's key
	command      string   // a hook's command, which identifies the entry
	value        string
	needsVersion bool // the host requires a top-level "version": 1
}

// parseDocument parses data, and returns the key path of the entry's container. The document is nil if data is blank.
func (e jsonEntry) parseDocument(name string, data []byte) (*jsonDoc, []string, error) {
	if strings.Trim(string(data), whitespace+byteOrderMark) == "" {
		return nil, e.path, nil
	}
	doc, err := parseJSON(string(data))
	if err != nil {
		return nil, nil, newInvalidFileError(name, err)
	}
	path := e.path
	if nestedPath := append(slices.Clone(path), e.optionalKey); e.optionalKey != "" {
		if _, rest := doc.resolvePath(nestedPath); len(rest) == 0 {
			path = nestedPath
		}
	}
	container, rest := doc.resolvePath(path)
	expected, kind := hujson.Kind('{'), "an object"
	if len(rest) == 0 && e.name == "" {
		expected, kind = '[', "an array"
	}
	if container.Value.Kind() != expected {
		return nil, nil, newInvalidFileError(name, fmt.Errorf("%q is not %s", strings.Join(path[:len(path)-len(rest)], "."), kind))
	}
	return doc, path, nil
}

// find returns the entry's container and its index there, or -1.
func (e jsonEntry) find(doc *jsonDoc, path []string) (*hujson.Value, int) {
	if doc == nil {
		return nil, -1
	}
	container, rest := doc.resolvePath(path)
	switch {
	case len(rest) > 0:
		return nil, -1
	case e.name != "":
		return container, findMemberIndex(container, e.name)
	}
	return container, slices.IndexFunc(listChildren(container), func(c child) bool {
		return bytes.Contains(minifyJSON(c.Value), []byte(strings.TrimPrefix(e.command, "lore")))
	})
}

func (e jsonEntry) isPresent(files Files) bool {
	name, data, err := readFirstExisting(files, e.files, e.files[0])
	doc, path, _ := e.parseDocument(name, data) // doc is nil for an invalid file
	_, i := e.find(doc, path)
	return err == nil && i >= 0
}

// isGenerated reports whether c is the entry as this or an earlier release writes it.
func (e jsonEntry) isGenerated(c child) bool {
	return isEqualJSON([]byte(hookUpgrader.Replace(string(minifyJSON(c.Value)))), []byte(e.value))
}

func (e jsonEntry) isOutdated(c child) bool {
	return e.isGenerated(c) && !isEqualJSON(minifyJSON(c.Value), []byte(e.value))
}

// add inserts the entry, or upgrades that of an earlier release. It does not change an entry that the user has modified.
func (e jsonEntry) add(files Files) error {
	name, data, err := readFirstExisting(files, e.files, e.files[0])
	if err != nil {
		return err
	}
	doc, path, err := e.parseDocument(name, data)
	if container, i := e.find(doc, path); i >= 0 && e.isOutdated(listChildren(container)[i]) {
		return doc.save(files, name, doc.replace(listChildren(container)[i], e.value))
	} else if err != nil || i >= 0 {
		return err
	}
	if doc == nil {
		// A trailing newline distinguishes a created file from one that was blank.
		text := string(data) + formatJSON(e.wrapInContainers(path), "", "  ", detectNewline(string(data)))
		if data == nil {
			text += "\n"
		}
		doc, err = parseJSON(text)
	} else if container, rest := doc.resolvePath(path); len(rest) > 0 {
		err = doc.insert(container, rest[0], e.wrapInContainers(rest[1:]))
	} else {
		return doc.save(files, name, doc.insert(container, e.name, e.value))
	}
	if err == nil && e.needsVersion && findMemberIndex(&doc.root, "version") < 0 && e.isOnlyEntry(doc) {
		err = doc.insert(&doc.root, "version", "1")
	}
	return doc.save(files, name, err)
}

// isOnlyEntry reports whether the first key of e.path contains only this entry, in generated containers.
func (e jsonEntry) isOnlyEntry(doc *jsonDoc) bool { return doc.findGeneratedDepth(e.path) <= 1 }

// wrapInContainers returns the entry inside its container, inside one object for each of keys.
func (e jsonEntry) wrapInContainers(keys []string) string {
	text := "[" + e.value + "]"
	if e.name != "" {
		text = fmt.Sprintf("{%q:%s}", e.name, e.value)
	}
	for _, key := range slices.Backward(keys) {
		text = fmt.Sprintf("{%q:%s}", key, text)
	}
	return text
}

// save writes the document to the file name, unless editErr is set.
func (d *jsonDoc) save(files Files, name string, editErr error) error {
	if editErr != nil {
		return newInvalidFileError(name, editErr)
	}
	return files.Write(name, []byte(d.bom+d.text))
}

// findGeneratedDepth returns the depth of the outermost generated container that holds only the entry at path: 0 for the root,
// and more than len(path) if there is none.
func (d *jsonDoc) findGeneratedDepth(path []string) int {
	for depth := len(path); depth >= 0; depth-- {
		if container, _ := d.resolvePath(path[:depth]); !d.isGeneratedContainer(container) {
			return depth + 1
		}
	}
	return 0
}

func (e jsonEntry) remove(files Files) error {
	for _, name := range e.files {
		if err := e.removeFrom(files, name); err != nil {
			return err
		}
	}
	return nil
}

func (e jsonEntry) removeFrom(files Files, name string) error {
	data, err := files.Read(name)
	if err != nil {
		return err
	}
	doc, path, err := e.parseDocument(name, data)
	container, i := e.find(doc, path)
	if i < 0 {
		return err
	}
	if !e.isGenerated(listChildren(container)[i]) {
		return &modifiedEntryError{name}
	}
	if v := findMemberIndex(&doc.root, "version"); e.needsVersion && e.isOnlyEntry(doc) && v == findMemberIndex(&doc.root, path[0])+1 {
		if err := doc.delete(&doc.root, v); err != nil {
			return newInvalidFileError(name, err)
		}
	}
	switch depth := doc.findGeneratedDepth(path); {
	case depth == 0:
		return files.Write(name, doc.removeRoot())
	case depth <= len(path):
		container, _ = doc.resolvePath(path[:depth-1])
		i = findMemberIndex(container, path[depth-1])
	default:
		container, i = e.find(doc, path)
	}
	return doc.save(files, name, doc.delete(container, i))
}

// removeRoot returns the file's content without the root object, or nil if lore created the file.
func (d *jsonDoc) removeRoot() []byte {
	before, after := d.bom+d.text[:d.root.StartOffset], d.text[d.root.EndOffset:]
	switch {
	case strings.Contains(before+after, "/"): // keep the file valid if it has comments
		return []byte(before + "{}" + after)
	case after != "":
		return nil
	}
	return append([]byte{}, before...)
}

func isEqualJSON(a, b []byte) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}

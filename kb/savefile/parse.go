package savefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A State is a parsed save file.
type State struct {
	ID     string             `json:"id"`
	Name   string             `json:"name"`
	Path   string             `json:"path"`
	Exists bool               `json:"exists"`
	Fields map[Field][]string `json:"fields"` // every field except Checks; an empty field has no values
	Checks []Check            `json:"checks"`
	Notes  []Note             `json:"notes"`
	Text   string             `json:"text"` // the whole file

	// ConflictLine is the line of the first git conflict marker, from 1, or 0. Each side's values are then listed separately.
	ConflictLine int `json:"conflict_line,omitempty"`
}

// A Note is a paragraph or list item outside the fixed headings.
type Note struct {
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

// Read reads the save file called name. In this package's operations, the name "" selects the git branch, or "default" without
// one.
func Read(ctx context.Context, base *kb.Base, name string) (State, error) {
	if err := base.CheckPrecondition(kb.NeedsBase); err != nil {
		return State{}, err
	}
	return Load(base.Dir, ResolveName(ctx, base.Git, name))
}

// Load reads the save file called name from dir. A missing file yields an empty State.
func Load(dir *store.Dir, name string) (State, error) {
	data, err := dir.ReadFile(GetPath(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return State{}, fmt.Errorf("cannot read %s: %w; make it a readable file inside the project", GetPath(name), store.UnwrapPathError(err))
	}
	return Parse(name, markdown.Parse(data)), nil
}

// Parse parses f as the save file called name. It never fails.
func Parse(name string, f *markdown.File) State {
	path := GetPath(name)
	s := State{
		ID: record.DeriveID(string(record.State), path), Name: name, Path: path,
		Exists: len(f.Lines) > 0, Fields: map[Field][]string{}, Text: f.Text(), ConflictLine: findConflictLine(f.Lines),
	}
	for _, field := range ListFields() {
		s.Fields[field] = []string{}
	}
	for _, section := range parseSections(f.Lines) {
		for _, v := range section.values {
			if check, ok := parseCheck(f.Lines[v.start]); ok && section.field == Checks {
				s.Checks = append(s.Checks, check)
			} else if section.field == "" || section.field == Checks {
				s.Notes = append(s.Notes, Note{Heading: section.heading, Text: v.text})
			} else {
				s.Fields[section.field] = append(s.Fields[section.field], v.text)
			}
		}
	}
	return s
}

// A section extends from a heading of any level to the next heading.
type section struct {
	field      Field // "" for a custom heading
	heading    string
	level      int
	start, end int // line indexes of the heading, and after the last non-blank line
	values     []value
}

// A value is a paragraph or a list item, including its indented continuation lines.
type value struct {
	text       string
	start, end int
	isListItem bool
}

// listConflictMarkers returns the indexes of the git conflict markers in lines, other than examples in code blocks.
func listConflictMarkers(lines []string) []int {
	var indexes []int
	for _, conflict := range markdown.FindConflicts(lines, markdown.Scan(lines).Blocks) {
		if !conflict.Quoted {
			indexes = append(indexes, conflict.Markers...)
		}
	}
	return indexes
}

func findConflictLine(lines []string) int {
	if indexes := listConflictMarkers(lines); len(indexes) > 0 {
		return indexes[0] + 1
	}
	return 0
}

// checkConflict returns an error if lines, the file at path, have an unresolved merge conflict, which an edit could corrupt.
func checkConflict(path string, lines []string) error {
	if line := findConflictLine(lines); line > 0 {
		return fmt.Errorf("not written: %s:%d has an unresolved merge conflict; keep the correct text and delete the markers", path, line)
	}
	return nil
}

func parseSections(lines []string) []section {
	lines = slices.Clone(lines)
	for _, index := range listConflictMarkers(lines) {
		lines[index] = "<!-- -->" // a comment separates values, and is not a heading's underline
	}
	outline := markdown.Scan(lines)
	var all []section
	current, body := section{}, 0
	finish := func(next int) {
		current.end = markdown.FindContentEnd(lines, body, next)
		current.values = parseValues(lines, outline.Blocks, body, current.end)
		all = append(all, current)
	}
	for i, h := range outline.Headings {
		finish(h.Index)
		current, body = section{field: lookUpField(h.Text), heading: h.Text, level: h.Level, start: h.Index}, h.Body()
		if current.field == "" && i == 0 && h.Level == 1 {
			current.heading = "" // the title
		}
	}
	finish(len(lines))
	return all
}

func parseValues(lines []string, blocks []markdown.Block, from, to int) []value {
	var all []value
	for i := from; i < to; i++ {
		line := lines[i]
		if markdown.IsBlank(line) || isIgnoredLine(line, blocks[i]) {
			continue
		}
		_, item := markdown.CutListMarker(line)
		item = item && blocks[i] == markdown.Prose
		if n := len(all) - 1; n >= 0 && !item && all[n].continuesAt(lines, blocks, i) {
			all[n].end = i + 1
		} else {
			all = append(all, value{start: i, end: i + 1, isListItem: item})
		}
	}
	for i, v := range all {
		all[i].text = v.extractText(lines, blocks)
	}
	return slices.DeleteFunc(all, func(v value) bool { return v.text == "" })
}

// isIgnoredLine reports whether line is a comment, front matter or a rule, which belong to no value.
func isIgnoredLine(line string, block markdown.Block) bool {
	if block != markdown.Prose {
		return block != markdown.Code
	}
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "<!--") && strings.Index(line, "-->") == len(line)-len("-->") ||
		len(line) >= 3 && strings.Trim(line, "-") == ""
}

func (v value) continuesAt(lines []string, blocks []markdown.Block, i int) bool {
	if markdown.FindContentEnd(lines, v.start, i) != v.end {
		return false // a comment separates them
	}
	return i == v.end || blocks[i] == markdown.Code || v.isListItem && strings.ContainsAny(lines[i][:1], " \t")
}

func (v value) extractText(lines []string, blocks []markdown.Block) string {
	text := slices.Clone(lines[v.start:v.end])
	for i, line := range text {
		switch {
		case v.isListItem && i == 0:
			line, _ = markdown.CutListMarker(line)
		case v.isListItem:
			line = strings.TrimPrefix(line, continuationIndent)
		}
		if text[i] = line; blocks[v.start+i] == markdown.Prose {
			text[i] = markdown.UnescapeLine(line)
		}
	}
	return strings.Join(markdown.Lines(strings.Join(text, "\n")), "\n")
}

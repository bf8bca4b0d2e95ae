// Package savefile reads and edits state/NAME.md, which records the status of one task.
//
// A save file is prose under fixed headings. Each paragraph or list item below a heading is a value of that field. Edits splice
// single values, so comments, custom headings and all other text are preserved.
package savefile

import (
	"fmt"
	"slices"
	"strings"
)

// A Field is one section of a save file, identified by its command-line name.
type Field string

// The fields.
const (
	Goal        Field = "goal"
	Current     Field = "current"
	Decisions   Field = "decisions"
	Constraints Field = "constraints"
	Rejected    Field = "rejected"
	Files       Field = "files"
	Changes     Field = "changes"
	Failures    Field = "failures"
	RuledOut    Field = "ruled-out"
	Hypothesis  Field = "hypothesis"
	Next        Field = "next"
	Preferences Field = "preferences"

	// Checks are recorded by running a command. They can be removed, but not set or added directly.
	Checks Field = "checks"
)

type fieldSpec struct {
	field   Field
	heading string
	isList  bool
	aliases []string // alternative headings, in lower case
}

// fieldSpecs are in file order.
var fieldSpecs = []fieldSpec{
	{Goal, "Goal", false, []string{"goals", "objective"}},
	{Current, "Current task", false, []string{"current work", "in progress"}},
	{Decisions, "Decisions", true, []string{"decisions made"}},
	{Constraints, "Constraints", true, nil},
	{Rejected, "Rejected approaches", true, nil},
	{Files, "Files", true, []string{"relevant files", "key files"}},
	{Changes, "Changes", true, []string{"changes made"}},
	{Failures, "Open failures", true, []string{"known failures"}},
	{RuledOut, "Ruled out", true, nil},
	{Hypothesis, "Hypothesis", false, []string{"current hypothesis"}},
	{Next, "Next step", false, []string{"next steps"}},
	{Preferences, "Preferences", true, nil},
	{Checks, "Checks", true, nil},
}

// ListFields returns the editable fields, in file order.
func ListFields() []Field {
	var fields []Field
	for _, s := range fieldSpecs {
		if s.field != Checks {
			fields = append(fields, s.field)
		}
	}
	return fields
}

// ParseField parses a field's name or heading, ignoring case.
func ParseField(name string) (Field, error) {
	if field := lookUpField(name); field != "" {
		return field, nil
	}
	var names []string
	for _, field := range ListFields() {
		names = append(names, string(field))
	}
	return "", fmt.Errorf("invalid save file field %.20q: expected one of %s", name, strings.Join(names, ", "))
}

// lookUpField returns the field that heading names, or "" for a custom heading.
func lookUpField(heading string) Field {
	heading = strings.ToLower(strings.Trim(heading, " *:"))
	for _, s := range fieldSpecs {
		if heading == string(s.field) || strings.EqualFold(heading, s.heading) || slices.Contains(s.aliases, heading) {
			return s.field
		}
	}
	return ""
}

func (f Field) getIndex() int {
	return slices.IndexFunc(fieldSpecs, func(s fieldSpec) bool { return s.field == f })
}

// Heading returns the field's heading in the file.
func (f Field) Heading() string {
	if index := f.getIndex(); index >= 0 {
		return fieldSpecs[index].heading
	}
	return string(f)
}

// IsList reports whether the field is written as a list, and not as paragraphs.
func (f Field) IsList() bool {
	index := f.getIndex()
	return index >= 0 && fieldSpecs[index].isList
}

package capture

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
)

// A Draft is a form's unsaved input. It is stored per checkout, and ignored by git.
type Draft struct {
	Note     Note     `json:"note,omitzero"`
	Decision Decision `json:"decision,omitzero"`
	// Fields holds the input of any other form.
	Fields []DraftField `json:"fields,omitempty"`
}

// A DraftField is the text typed in one field of a form.
type DraftField struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Previous is the field's previous value, which is used to detect a concurrent change.
	Previous []string `json:"was,omitempty"`
}

// listTextInputs returns every text of d. It first clones the slices that d shares with the caller.
func (d *Draft) listTextInputs() []textInput {
	inputs := slices.Concat(d.Note.listTextInputs(), d.Decision.listTextInputs())
	d.Fields = slices.Clone(d.Fields)
	for i := range d.Fields {
		field := &d.Fields[i]
		field.Previous = slices.Clone(field.Previous)
		inputs = append(append(inputs, textInput{field.Name, &field.Text}), wrapTextInputs(field.Name, field.Previous)...)
	}
	return inputs
}

// RedactDraft returns d with every secret in it replaced by a placeholder.
func RedactDraft(base *kb.Base, d Draft) Draft {
	for _, s := range d.listTextInputs() {
		if *s.text != "" {
			*s.text = base.RedactSecrets(*s.text)
		}
	}
	return d
}

func getDraftPath(name string) (string, error) {
	if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return "", fmt.Errorf("invalid draft name %q: expected lower-case letters, digits and hyphens", name)
	}
	return "drafts/" + name + ".json", nil
}

// SaveDraft stores d under name atomically, with its secrets redacted.
func SaveDraft(base *kb.Base, name string, d Draft) error {
	file, err := getDraftPath(name)
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(RedactDraft(base, d), "", "  ")
	if err != nil {
		return err
	}
	return base.Dir.WriteLocal(file, data)
}

// LoadDraft returns the draft stored under name, if it exists.
func LoadDraft(base *kb.Base, name string) (d Draft, found bool, err error) {
	file, err := getDraftPath(name)
	if err != nil {
		return Draft{}, false, err
	}
	data, err := base.Dir.ReadLocal(file)
	if err != nil || data == nil {
		return Draft{}, false, err
	}
	if err := json.Unmarshal(data, &d); err != nil {
		return Draft{}, false, fmt.Errorf("cannot parse the draft .lore/%s: %w; copy its text and delete the file", file, err)
	}
	return d, true, nil
}

// DiscardDraft deletes the draft stored under name, if it exists.
func DiscardDraft(base *kb.Base, name string) error {
	file, err := getDraftPath(name)
	if err != nil {
		return err
	}
	return base.Dir.RemoveLocal(file)
}

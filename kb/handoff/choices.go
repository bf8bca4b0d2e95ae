package handoff

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// ChoicesFile stores the team's pins and drops, one per line.
const ChoicesFile = record.BaseDir + "/handoff.toml"

// A Choice overrides the automatic selection of a candidate.
type Choice string

// The choices.
const (
	Automatic Choice = ""
	Pin       Choice = "pin"  // include it, with priority after the essential sections
	Drop      Choice = "drop" // exclude it
)

// loadChoices reads ChoicesFile. An invalid file adds a warning and is ignored.
func (d *draft) loadChoices() {
	data, err := d.base.Dir.ReadFile(ChoicesFile)
	if err == nil {
		err = toml.Unmarshal([]byte(markdown.Parse(data).Text()), &d.choices)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		d.choices = nil
		d.addWarning("choices", ChoicesFile, 0, "pins and drops are ignored, because the file cannot be read",
			`write each line as ID = "pin" or ID = "drop"`)
	}
}

func (d *draft) listPinnedKeys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.choices)), func(key string) bool { return d.choices[key] != Pin })
}

// ChooseParts returns the write that applies choice to keys in every later briefing.
// A key is an item's id, a Part's Key, or a Part's SectionKey for its whole section.
func ChooseParts(base *kb.Base, keys []string, choice Choice) *kb.Write[struct{}] {
	return kb.NewWrite(base, kb.NeedsBase, func(ctx context.Context, tx *kb.Tx) (none struct{}, _ error) {
		if !slices.Contains([]Choice{Automatic, Pin, Drop}, choice) {
			return none, fmt.Errorf("invalid choice %.20q: expected pin or drop", choice)
		}
		description := fmt.Sprintf("%d parts", len(keys))
		for _, key := range keys {
			key, comment, err := resolveStoredKey(ctx, tx, key, choice)
			if err == nil {
				err = tx.EditFile(ChoicesFile, func(f *markdown.File) { setChoice(f, key, choice, comment) })
			}
			if err != nil {
				return none, err
			}
			if len(keys) == 1 {
				description = key
			}
		}
		tx.SetSummary("change the place of " + description + " in the briefing")
		return none, nil
	})
}

// resolveStoredKey persists the id of the item that key identifies, and returns it with the title as a TOML comment.
func resolveStoredKey(ctx context.Context, tx *kb.Tx, key string, choice Choice) (stored, comment string, err error) {
	if key == personal.formatKey() && choice != Automatic {
		return "", "", errors.New("pins and drops are shared with the team, so they cannot name personal notes")
	}
	if strings.Contains(key, ":") || choice == Automatic {
		return key, "", nil
	}
	item, err := tx.GetItem(ctx, key)
	if err == nil {
		item, err = tx.PersistID(ctx, item)
	}
	return item.ID, " # " + markdown.CollapseWhitespace(markdown.ReplaceControls(tx.RedactSecrets(item.Title))), err
}

func setChoice(f *markdown.File, key string, choice Choice, comment string) {
	if len(f.Lines) == 0 {
		f.Append(`# What every briefing includes ("pin") or leaves out ("drop").`)
	}
	for i, line := range slices.Backward(f.Lines) {
		if name, _, _ := strings.Cut(line, "="); strings.Trim(name, ` "'`) == key {
			f.Splice(i, i+1)
		}
	}
	if choice != Automatic {
		f.Append(fmt.Sprintf("%q = %q%s", key, choice, comment))
	}
}

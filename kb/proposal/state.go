package proposal

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/store"
)

const (
	// stateFile holds keys only, so a redaction preserves it.
	stateFile = store.MarksDir + "/proposals"
	// maxStoredLinks limits the items that Find loads. An accepted link is retained, so that it reappears after an undo.
	maxStoredLinks = 1000
)

// A link is a proposal that refers to its statements by key.
type link struct {
	Relation Relation `json:"relation"`
	Earlier  string   `json:"earlier"`
	Later    string   `json:"later"`
	IsJudged bool     `json:"judged"`
}

// state is the content of stateFile.
type state struct {
	Links     []link            `json:"links"`     // oldest first
	Judged    map[string]bool   `json:"judged"`    // the statements that the assistant has read, by key
	Dismissed map[string]bool   `json:"dismissed"` // by proposal key
	Choices   map[string]Choice `json:"choices"`   // staged, by proposal key
}

// loadState returns the stored state. A missing or corrupt file counts as empty.
func loadState(base *kb.Base) *state {
	var s state
	data, _ := base.Dir.ReadLocal(stateFile)
	if json.Unmarshal(data, &s) != nil || s.Judged == nil || s.Dismissed == nil || s.Choices == nil {
		return &state{Judged: map[string]bool{}, Dismissed: map[string]bool{}, Choices: map[string]Choice{}}
	}
	return &s
}

// updateState applies change to the stored state under the write lock.
func updateState(ctx context.Context, base *kb.Base, change func(*state)) error {
	unlock, err := base.Dir.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return updateLockedState(base, change)
}

// updateLockedState is updateState for a caller that holds the write lock.
func updateLockedState(base *kb.Base, change func(*state)) error {
	s := loadState(base)
	change(s)
	s.Links = s.Links[max(0, len(s.Links)-maxStoredLinks):]
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return base.Dir.WriteLocal(stateFile, data)
}

// addLinks adds links, and reports whether any pair was new. A judged link overwrites an existing one for the same pair.
func (s *state) addLinks(links []link) (isChanged bool) {
	indexByPair := map[[2]string]int{}
	for i, l := range s.Links {
		indexByPair[[2]string{l.Earlier, l.Later}] = i
	}
	for _, l := range links {
		pair := [2]string{l.Earlier, l.Later}
		if i, found := indexByPair[pair]; !found {
			indexByPair[pair], s.Links, isChanged = len(s.Links), append(s.Links, l), true
		} else if l.IsJudged {
			s.Links[i] = l
		}
	}
	return isChanged
}

// SaveChoices stores the Choice of each of proposals, so that [Find] restores it. It changes no file of the base.
func SaveChoices(ctx context.Context, base *kb.Base, proposals []Proposal) error {
	return updateState(ctx, base, func(s *state) {
		for _, p := range proposals {
			if s.Choices[p.Key()] = p.Choice; p.Choice == "" {
				delete(s.Choices, p.Key())
			}
		}
	})
}

// filterByChoice returns the proposals whose Choice is choice.
func filterByChoice(proposals []Proposal, choice Choice) []Proposal {
	return slices.DeleteFunc(slices.Clone(proposals), func(p Proposal) bool { return p.Choice != choice })
}

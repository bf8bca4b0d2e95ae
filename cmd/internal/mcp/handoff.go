package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/assistant"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/savefile"
)

func (s *server) addHandoffTools() {
	addTool(s, tool{
		name: "handoff", readOnly: true,
		description: "Get the briefing: goal, next step, off-limits, open blockers, rejected approaches and decisions in force.",
		enumValues:  map[string][]string{"for": assistant.ListNames()},
	}, handleHandoff)
	addTool(s, tool{
		name: "state",
		description: "Edit the save file, from which the next session resumes; without an action, read it. " +
			"Keep goal, current and next up to date. Write each rejected value as APPROACH: REASON. " +
			"Once the work is finished, done logs what lasts and removes the file. " +
			"To record a test result, run the tests in the shell as: lore state run -- COMMAND",
		enumValues: map[string][]string{
			"action": convertToStrings([]savefile.Action{savefile.Set, savefile.Add, savefile.Remove, stateDone}),
			"field":  convertToStrings(savefile.ListFields()),
		},
	}, handleState)
}

type handoffArguments struct {
	Task   string `json:"task,omitempty" jsonschema:"what you are about to do"`
	For    string `json:"for,omitempty" jsonschema:"your host, to skip files that it has loaded"`
	Name   string `json:"name,omitempty"`
	Budget int    `json:"budget,omitempty" jsonschema:"in tokens"`
}

func handleHandoff(ctx context.Context, base *kb.Base, in handoffArguments) (string, error) {
	recipient, err := assistant.ResolveRecipient(base, in.For)
	if err != nil {
		return "", err
	}
	briefing, err := handoff.Assemble(ctx, base, handoff.Options{
		Task: in.Task, Name: in.Name, Budget: in.Budget, Recipient: recipient.WithMaxBytes(maxResultBytes), TextOnly: true,
	})
	return briefing.Text, err
}

const stateDone savefile.Action = "done"

type stateArguments struct {
	Action savefile.Action `json:"action,omitempty"`
	Field  savefile.Field  `json:"field,omitempty"`
	Values []string        `json:"values,omitempty"`
	Name   string          `json:"name,omitempty" jsonschema:"of the save file; by default the git branch"`
}

func handleState(ctx context.Context, base *kb.Base, in stateArguments) (string, error) {
	switch {
	case in.Action == "" && len(in.Values) == 0:
		return formatState(savefile.Read(ctx, base, in.Name))
	case in.Action == stateDone && in.Field == "" && len(in.Values) == 0:
		return formatFinishResult(savefile.Finish(base, in.Name).Apply(ctx))
	case in.Action == stateDone:
		return "", errors.New("not written: done ends the whole piece of work, and takes no field; to drop one value, use remove")
	case in.Action == "" || in.Field == "" || len(in.Values) == 0 && in.Action != savefile.Remove:
		return "", errors.New("not written: an edit needs action, field and values")
	}
	return formatState(savefile.Update(base, in.Name, savefile.Edit{Action: in.Action, Field: in.Field, Values: in.Values}).Apply(ctx))
}

func formatState(handleState savefile.State, err error) (string, error) {
	if !handleState.Exists {
		return "There is no save file yet. Start one by setting goal.", err
	}
	return joinParagraphs(handleState.Path, handleState.Text), err
}

func formatFinishResult(done savefile.FinishResult, err error) (string, error) {
	var text strings.Builder
	for _, c := range done.Conflicts {
		fmt.Fprintf(&text, "%s: %s\n%s\n", c.Heading, c.Text, formatMatches([]capture.Match{c.Match}))
	}
	if len(done.Conflicts) > 0 {
		return "", errors.New(joinParagraphs("not written: the save file contradicts what is recorded, and stays.", text.String(),
			"Remove the value, or log it first with supersedes: [ID]."))
	}
	for _, moved := range done.Moved {
		fmt.Fprintf(&text, "Kept as %s: %s\n", moved.Item.ID, moved.Text)
	}
	for _, note := range done.Dropped {
		fmt.Fprintf(&text, "Dropped from %s: %s\n", note.Heading, note.Text)
	}
	return joinParagraphs("Removed "+done.Path, text.String()), err
}

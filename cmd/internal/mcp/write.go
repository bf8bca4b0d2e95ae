package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/record"
)

func (s *server) addWriteTools() {
	addTool(s, tool{
		name: "log",
		description: "Record what neither the code shows nor a test pins: a non-obvious choice, an approach that failed, " +
			"a temporary shim, an open blocker. Not routine changes, and never a secret. Repeats and contradictions are refused.",
		enumValues: map[string][]string{"kind": convertToStrings(record.ListKinds()), "scope": {"project", "private", "user"}},
	}, handleLog)
	addTool(s, tool{
		name: "decide", description: "Record a lasting choice between options, with why the others lost. For less, use log.",
	}, handleDecide)
	addTool(s, tool{name: "correct", description: "Add a dated correction to an item, or refile it. Its text stays."}, handleCorrect)
	addTool(s, tool{name: "close", description: "End a shim or blocker, or record the test that now pins an entry."}, handleClose)
}

type logArguments struct {
	Text       string      `json:"text" jsonschema:"a sentence or two, with the reason"`
	Kind       record.Kind `json:"kind,omitempty" jsonschema:"guessed if left out"`
	Files      []string    `json:"files,omitempty"`
	Until      string      `json:"until,omitempty" jsonschema:"what ends a shim or blocker"`
	Scope      string      `json:"scope,omitempty" jsonschema:"only if asked: private to the user, or for all their projects"`
	Supersedes []string    `json:"supersedes,omitempty" jsonschema:"ids that this replaces"`
	Merge      string      `json:"merge,omitempty" jsonschema:"id that this repeats"`
	New        bool        `json:"new,omitempty" jsonschema:"keep both, after a refusal"`
}

func handleLog(ctx context.Context, base *kb.Base, in logArguments) (string, error) {
	scope, err := record.ParseScope(in.Scope)
	if err != nil {
		return "", err
	}
	return formatCaptureResult(capture.Log(base, capture.Note{
		Scope: scope, Text: in.Text, Kind: in.Kind, Files: in.Files, Until: in.Until, Supersedes: in.Supersedes, Merge: in.Merge, New: in.New,
	}).Apply(ctx))
}

type decideArguments struct {
	Title      string   `json:"title"`
	Conclusion string   `json:"conclusion"`
	Background string   `json:"background,omitempty"`
	Rejected   []string `json:"rejected,omitempty" jsonschema:"each as OPTION: REASON"`
	Impact     string   `json:"impact,omitempty"`
	Supersedes []string `json:"supersedes,omitempty"`
	New        bool     `json:"new,omitempty"`
}

func handleDecide(ctx context.Context, base *kb.Base, in decideArguments) (string, error) {
	decision := capture.Decision{
		Title: in.Title, Conclusion: in.Conclusion, Background: in.Background, Impact: in.Impact, Supersedes: in.Supersedes, New: in.New,
	}
	for _, option := range in.Rejected {
		decision.Rejected = append(decision.Rejected, capture.ParseOption(option))
	}
	return formatCaptureResult(capture.Decide(base, decision).Apply(ctx))
}

// formatCaptureResult formats the result of log or decide. A rejection is returned as an error that explains how to retry.
func formatCaptureResult(result capture.Result, err error) (string, error) {
	switch {
	case err != nil:
		return "", err
	case result.Secret != nil:
		return "", fmt.Errorf("not written: %s holds a secret (%s); call again without the value, and say where it is kept instead",
			result.Secret.Location, result.Secret.Rule)
	case result.Outcome == capture.Refused && result.Matches[0].Scope != result.Item.Scope:
		return "", errors.New(joinParagraphs("not written: this repeats a personal note, which only the user can move into the project.",
			formatMatches(result.Matches), "If yours is different, call again with new: true."))
	case result.Outcome == capture.Refused && result.Reason == capture.ReasonConflict:
		return "", newRejectionError("this contradicts what is recorded. If the record is right, follow it.", result)
	case result.Outcome == capture.Refused && result.Item.Layer == record.Decision:
		return "", newRejectionError("this is decided already.", result)
	case result.Outcome == capture.Refused:
		return "", newRejectionError("this repeats what is recorded.", result)
	}
	verb := map[capture.Outcome]string{
		capture.Written: "Written", capture.Merged: "Merged into", capture.Unchanged: "Recorded already",
	}[result.Outcome]
	return joinParagraphs(verb+": "+formatItem(*result.Item), formatMatches(result.Matches),
		formatUncertainMatch(result), strings.Join(result.Advice, "\n")), nil
}

func newRejectionError(cause string, result capture.Result) error {
	duplicateAction := "call again with merge: ID"
	if result.Item.Layer == record.Decision { // a decision cannot be merged
		duplicateAction = "do nothing"
	}
	return errors.New(joinParagraphs("not written: "+cause, formatMatches(result.Matches), formatChoices(
		duplicateAction, "call again with supersedes: [ID]", "call again with new: true")))
}

// formatUncertainMatch returns instructions for resolving a low-confidence duplicate or conflict, which did not block the write.
func formatUncertainMatch(result capture.Result) string {
	other, found := result.FindUncertainMatch()
	if !found {
		return ""
	}
	return formatChoices(fmt.Sprintf("call correct with id: %s, same_as: %s", result.Item.ID, other.ID),
		fmt.Sprintf("call correct with id: %s, replaced_by: %s", other.ID, result.Item.ID), "do nothing")
}

func formatChoices(same, replaces, different string) string {
	return fmt.Sprintf("Compare the two and judge.\nSame thing: %s.\nYours replaces it: %s.\nDifferent: %s.", same, replaces, different)
}

func formatMatches(matches []capture.Match) string {
	var lines []string
	for _, m := range matches {
		relation, texts := string(m.Relation), cmp.Or(m.Why, m.Statement)
		if m.Relation == record.RelationRepeat || m.Relation == record.RelationConflict {
			texts = "recorded: " + m.Statement + "\n  yours: " + m.Claim
		}
		if m.Unsure {
			relation += " (unsure)"
		}
		lines = append(lines, fmt.Sprintf("%s: %s\n  %s", relation, formatHeadline(m.Item), texts))
	}
	return strings.Join(lines, "\n")
}

// joinParagraphs joins the texts that are not empty.
func joinParagraphs(texts ...string) string {
	var nonEmpty []string
	for _, text := range texts {
		if text != "" {
			nonEmpty = append(nonEmpty, strings.TrimRight(text, "\n"))
		}
	}
	return strings.Join(nonEmpty, "\n\n")
}

type correctArguments struct {
	ID         string        `json:"id"`
	Text       string        `json:"text,omitempty"`
	Topic      string        `json:"topic,omitempty"`
	Kind       record.Kind   `json:"kind,omitempty"`
	Keywords   []string      `json:"keywords,omitempty"`
	ReplacedBy string        `json:"replaced_by,omitempty" jsonschema:"existing id that holds instead"`
	SameAs     string        `json:"same_as,omitempty" jsonschema:"existing id that it repeats"`
	Status     record.Status `json:"status,omitempty" jsonschema:"of a decision: accepted, rejected or deprecated"`
}

func handleCorrect(ctx context.Context, base *kb.Base, in correctArguments) (string, error) {
	return formatAmendResult(amend.ApplyRepair(base, in.ID, amend.Repair{
		Text: in.Text, Topic: in.Topic, Kind: in.Kind, Keywords: in.Keywords,
		ReplacedBy: in.ReplacedBy, SameAs: in.SameAs, Status: in.Status,
	}).Apply(ctx))
}

type closeArguments struct {
	ID    string `json:"id"`
	Text  string `json:"text,omitempty"`
	Guard string `json:"guard,omitempty" jsonschema:"PATH or PATH:TEST"`
}

func handleClose(ctx context.Context, base *kb.Base, in closeArguments) (string, error) {
	return formatAmendResult(amend.Close(base, in.ID, in.Text, in.Guard).Apply(ctx))
}

func formatAmendResult(result amend.Result, err error) (string, error) {
	return joinParagraphs(formatItem(result.Item), strings.Join(result.Notes, "\n")), err
}

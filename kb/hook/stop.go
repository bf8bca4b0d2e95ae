package hook

import (
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/assistant"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/store"
)

const (
	requestPrefix = "lore asks this once: this session has changed files and recorded nothing."

	recordRequest = requestPrefix + ` If it settled something that the code and the tests cannot say
(what was decided and why, or what was tried and dropped), record each in a sentence with the log tool or ` + "`lore log \"TEXT\"`" + `.
If work remains, save the next step with the state tool or ` + "`lore state set next \"TEXT\"`" + `.
Routine changes need no entry`

	shortReplySuffix = `: "Nothing to record" is a good answer.`
	// repeatAnswerSuffix preserves the result of a non-interactive run that prints only the last reply.
	repeatAnswerSuffix = ". Whether or not you record anything, then repeat your previous answer word for word and add nothing: " +
		"a script may read only your last reply."
)

// handleStop requests a record, at most once, from a session that has edited a project file and has not written to the base.
// It creates the marker before it returns the request, so that no failure can cause a loop.
func handleStop(base *kb.Base, host assistant.Host, call assistant.Call) (string, error) {
	// A subagent gets no further turn, so the request is left for the main session.
	if call.IsUnfinished || call.SubagentID != "" || host.IsNonInteractive() || !base.HasBase() {
		return "", nil
	}
	s, err := openSession(base, call)
	if err != nil || !s.hasMarker(editedMarker) || base.Dir.IsLocked() {
		return "", err
	}
	openedAt, err := s.readMarkerTime(openedMarker)
	if err != nil || !s.createMarker(requestDoneMarker) {
		return "", err
	}
	// The undo history holds only lore's own writes in this checkout, so a checkout or a merge is not a record.
	if slices.ContainsFunc(base.Dir.ListStepsSince(openedAt), func(step store.Step) bool { return isRecordBy(host, step) }) {
		return "", nil
	}
	if host.MayPrintOnlyLastReply {
		return recordRequest + repeatAnswerSuffix, nil
	}
	return recordRequest + shortReplySuffix, nil
}

// isRecordBy reports whether step changed an item and is not attributed to an assistant other than host.
func isRecordBy(host assistant.Host, step store.Step) bool {
	return !host.IsOtherAuthor(step.Author) && slices.ContainsFunc(step.Patches, func(patch store.Patch) bool {
		return catalog.ClassifyFile(patch.Path, nil) != catalog.Ignored
	})
}

// Package hook handles the hooks that an assistant runs during a session: it returns the briefing,
// recalls each item at most once, and requests a record of the session's work at most once.
package hook

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/assistant"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/recall"
	"github.com/lore/lore/kb/record"
)

// handleStart returns the briefing, or "" if the hook of another configuration has just returned it.
// It returns the briefing even if the session's state cannot be stored.
func handleStart(
	ctx context.Context, base *kb.Base, configuredHost assistant.Host, call assistant.Call, options handoff.Options,
) (string, error) {
	s, sessionErr := openSession(base, call)
	if sessionErr == nil && !s.claimStart(configuredHost) {
		return "", nil
	}
	var err error
	options.TextOnly = true
	if options.Recipient, err = assistant.ResolveRecipient(base, configuredHost.DetectCaller(call).Name); err != nil {
		return "", err
	}
	briefing, err := handoff.Assemble(ctx, base, options)
	if err != nil || sessionErr != nil {
		return briefing.Text, err
	}
	if call.IsContextReset {
		_ = s.resetContext() // on failure, an item is not recalled a second time
	}
	_ = s.saveBriefingIDs(slices.DeleteFunc(language.SplitWords(briefing.Text), func(word string) bool { return !record.IsID(word) }))
	recall.SyncTrailers(ctx, base)
	_ = recall.InvalidateFileCache(ctx, base) // retried at the next prompt
	pruneSessions(base)
	return briefing.Text, nil
}

// handlePrompt returns the items that are relevant to call.Prompt and new to the model.
func handlePrompt(ctx context.Context, base *kb.Base, call assistant.Call) (string, error) {
	s, err := openSession(base, call)
	// Some hosts submit the stop hook's request as a prompt.
	if err != nil || strings.Contains(call.Prompt, requestPrefix) || base.Dir.IsLocked() {
		return "", err
	}
	facts, err := recall.FindForPrompt(ctx, base, call.Prompt)
	return s.formatNewFacts(facts), errors.Join(err, recall.InvalidateFileCache(ctx, base))
}

// handleFile records an edit for the stop hook. If shouldRecall is set, it returns the new items that cite call.Files.
func handleFile(ctx context.Context, base *kb.Base, call assistant.Call, shouldRecall bool) (string, error) {
	files := listProjectFiles(base, call)
	if len(files) == 0 {
		return "", nil
	}
	s, err := openSession(base, call)
	if err != nil {
		return "", err
	}
	workFiles := slices.DeleteFunc(slices.Clone(files), func(name string) bool { return record.IsWithin(name, record.BaseDir) })
	if call.IsEdit && len(workFiles) > 0 {
		s.createMarker(editedMarker)
	}
	if call.IsEdit && len(workFiles) < len(files) {
		s.createMarker(requestDoneMarker) // the session has edited the base directly
	}
	if !shouldRecall || len(workFiles) == 0 || base.Dir.IsLocked() {
		return "", nil
	}
	facts, err := recall.FindForFiles(ctx, base, workFiles)
	return s.formatNewFacts(facts), err
}

// handleCompaction allows every item to be recalled again.
func handleCompaction(base *kb.Base, call assistant.Call) error {
	s, err := openSession(base, call)
	if err != nil {
		return err
	}
	return s.resetContext()
}

// listProjectFiles returns those of call.Files that are inside the project, relative to its root.
func listProjectFiles(base *kb.Base, call assistant.Call) []string {
	workingDir := base.Dir.Root()
	if len(call.Dirs) > 0 {
		workingDir = call.Dirs[0]
	}
	var files []string
	for _, file := range call.Files {
		if !filepath.IsAbs(file) {
			file = filepath.Join(workingDir, file)
		}
		name, _ := filepath.Rel(base.Dir.Root(), file)
		if name = filepath.ToSlash(name); !filepath.IsLocal(name) {
			name = base.Dir.MakeRelative(file) // the host may have been started through a symbolic link
		}
		if filepath.IsLocal(name) {
			files = append(files, name)
		}
	}
	return files
}

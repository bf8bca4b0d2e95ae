package assistant

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// An Event is a point in a session at which a host runs a hook.
type Event string

// The events.
const (
	OnStart   Event = "start"
	OnPrompt  Event = "prompt"
	OnFile    Event = "file" // after a file is read or edited
	OnEdit    Event = "edit" // like OnFile, but only records the edit for the stop hook
	OnStop    Event = "stop"
	OnCompact Event = "compact"
)

// ListEvents returns every Event.
func ListEvents() []Event { return []Event{OnStart, OnPrompt, OnFile, OnEdit, OnStop, OnCompact} }

// A hookFormat describes one host's hook configuration.
type hookFormat struct {
	file          string
	needsVersion  bool             // the file needs "version": 1
	entryTemplate string           // with %s for the matcher's member, and %q for the command
	eventNames    map[Event]string // the host's name for each event

	startMatcher   string // matches the start event's source
	toolMatcher    string // matches the tools that read or edit a file
	compactMatcher string // matches the compaction event's trigger
}

const groupEntry = `{%s"hooks":[{"type":"command","command":%q,"timeout":10}]}`

var (
	claudeEvents = mapEventNames("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "PreCompact")

	claudeHooks = hookFormat{
		file: claudeSettings, entryTemplate: groupEntry, eventNames: claudeEvents,
		startMatcher: "startup|resume|clear|compact|fork",
		toolMatcher:  "Read|Edit|Write|MultiEdit|NotebookEdit",
	}
	codexHooks = hookFormat{
		file: ".codex/hooks.json", entryTemplate: groupEntry, eventNames: claudeEvents,
		startMatcher: "startup|resume|clear|compact|fork",
		toolMatcher:  "apply_patch",
	}
	// Gemini's time-out is in milliseconds, and its start event takes no pattern.
	// It fires PreCompress with the trigger "auto" before every call to the model, whether or not it then compresses.
	geminiHooks = hookFormat{
		file: geminiSettings, entryTemplate: `{%s"hooks":[{"name":"lore","type":"command","command":%q,"timeout":10000}]}`,
		eventNames:  mapEventNames("SessionStart", "BeforeAgent", "AfterTool", "AfterAgent", "PreCompress"),
		toolMatcher: "read_file|write_file|replace", compactMatcher: "manual",
	}
	cursorHooks = hookFormat{
		file: ".cursor/hooks.json", needsVersion: true, entryTemplate: `{%s"command":%q,"timeout":10}`,
		eventNames:  mapEventNames("sessionStart", "beforeSubmitPrompt", "postToolUse", "stop", "preCompact"),
		toolMatcher: "Read|Write",
	}
	copilotHooks = hookFormat{
		file: ".github/hooks/lore.json", needsVersion: true, entryTemplate: `{%s"type":"command","command":%q,"timeout":10}`,
		eventNames:  claudeEvents,
		toolMatcher: "view|edit|create|apply_patch|Read|Edit|Write",
	}
)

func mapEventNames(start, prompt, tool, stop, compact string) map[Event]string {
	return map[Event]string{OnStart: start, OnPrompt: prompt, OnFile: tool, OnEdit: tool, OnStop: stop, OnCompact: compact}
}

func (d *hookFormat) formatEntry(matcher, command string) string {
	if matcher != "" {
		matcher = fmt.Sprintf(`"matcher":%q,`, matcher)
	}
	return fmt.Sprintf(d.entryTemplate, matcher, command)
}

// exitGuard makes a hook succeed, in sh and in PowerShell, where lore is missing or does not have
// the command yet. Exit code 2 would make a host discard the prompt.
const exitGuard = "; exit 0"

// hookUpgrader converts the compact JSON of a hook that an earlier release wrote to the current form.
var hookUpgrader = strings.NewReplacer(` 2>/dev/null || true"`, exitGuard+`"`, `--hook"`, `--hook`+exitGuard+`"`, `|compact"`,
	`|compact|fork"`)

func (h Host) listHookSettings() []setting {
	d := h.hooks
	if d == nil {
		return nil
	}
	newEntry := func(event Event, matcher, command string) jsonEntry {
		return jsonEntry{
			files: []string{d.file}, path: []string{"hooks", d.eventNames[event]}, needsVersion: d.needsVersion,
			command: command, value: d.formatEntry(matcher, command+exitGuard),
		}
	}
	newHookEntry := func(event Event, matcher string) jsonEntry {
		return newEntry(event, matcher, fmt.Sprintf("lore hook %s --for %s", event, h.Name))
	}
	return []setting{
		// Every release has this command, so an older one still returns the briefing.
		newSetting(StartHook, newEntry(OnStart, d.startMatcher, "lore handoff --for "+h.Name+" --hook")),
		newSetting(PromptHook, newHookEntry(OnPrompt, "")),
		newSetting(FileHook, newHookEntry(OnFile, d.toolMatcher)),
		{configEntry: newHookEntry(OnEdit, d.toolMatcher), parts: []Part{StopHook}, supersededBy: FileHook},
		newSetting(StopHook, newHookEntry(OnStop, "")),
		{configEntry: newHookEntry(OnCompact, d.compactMatcher), parts: []Part{PromptHook, FileHook}},
	}
}

// A reply is the union of all hosts' output keys. Codex rejects unknown keys, so only the host's own are set.
type reply struct {
	Specific *specificReply `json:"hookSpecificOutput,omitempty"`
	Decision string         `json:"decision,omitempty"`
	Reason   string         `json:"reason,omitempty"`

	CopilotContext *string `json:"additionalContext,omitempty"`

	Continue       bool    `json:"continue,omitempty"`
	CursorContext  *string `json:"additional_context,omitempty"`
	CursorFollowUp string  `json:"followup_message,omitempty"`
}

type specificReply struct {
	Event    string  `json:"hookEventName"`
	Context  *string `json:"additionalContext,omitempty"`
	Decision string  `json:"decision,omitempty"`
	Reason   string  `json:"reason,omitempty"`
}

// FormatReply returns the hook output for event that delivers text to the model. For OnStop, it requests one more turn. If h has
// no hooks, it returns text unchanged.
func (h Host) FormatReply(event Event, text string) string {
	if h.hooks == nil {
		return text
	}
	r := h.newContextReply(event, text)
	if event == OnStop {
		r = h.newContinuationReply(text)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r) // strings always encode
	return out.String()
}

func (h Host) newContextReply(event Event, text string) reply {
	nested := &specificReply{Event: h.hooks.eventNames[event], Context: &text}
	switch h.hooks {
	case &cursorHooks:
		return reply{CursorContext: &text, Continue: event == OnPrompt}
	case &copilotHooks: // Copilot CLI and VS Code read different keys
		return reply{Specific: nested, CopilotContext: &text}
	}
	return reply{Specific: nested}
}

func (h Host) newContinuationReply(text string) reply {
	const block = "block"
	switch h.hooks {
	case &claudeHooks: // Claude Code would show the decision "block" as an error
		return h.newContextReply(OnStop, text)
	case &cursorHooks:
		return reply{CursorFollowUp: text}
	case &copilotHooks:
		return reply{Specific: &specificReply{Event: h.hooks.eventNames[OnStop], Decision: block, Reason: text}, Decision: block,
			Reason: text}
	}
	return reply{Decision: block, Reason: text}
}

// SharesHooksWith reports whether one session may run the hooks of both hosts: Cursor and Copilot also run Claude Code's.
func (h Host) SharesHooksWith(other Host) bool {
	runsHooksOf := func(a, b Host) bool {
		return b.hooks == &claudeHooks && (a.hooks == &cursorHooks || a.hooks == &copilotHooks)
	}
	return runsHooksOf(h, other) || runsHooksOf(other, h)
}

// IsNonInteractive reports whether the environment shows that h runs without a user, as in "claude -p".
// Only Claude Code exposes this.
func (h Host) IsNonInteractive() bool {
	return h.hooks == &claudeHooks &&
		(os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" || strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk-"))
}

// DetectCaller returns the host that sent call to one of the hooks configured for h.
func (h Host) DetectCaller(call Call) Host {
	if other, err := Find(call.detectedHostName); err == nil && h.hooks == &claudeHooks {
		return other
	}
	return h
}

package assistant

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

// A Call is the input of a hook, normalized across hosts.
type Call struct {
	SessionID  string   // of the main conversation, also in a subagent's call
	SubagentID string   // empty for the main conversation
	Dirs       []string // the working directory, then the workspace roots
	Prompt     string   // as the user typed it; empty for a message that the host generated

	Files  []string // that a tool has read or edited: absolute, or relative to the working directory
	IsEdit bool

	IsContextReset bool // the session restarts without its earlier context
	IsUnfinished   bool // the turn was interrupted, or was itself requested by a stop hook

	detectedHostName string // set for a host that also runs Claude Code's hooks
}

// A payload is the union of all hosts' input keys. The transcript path and the tool result are not decoded.
type payload struct {
	SessionID      string   `json:"session_id"`
	CamelSessionID string   `json:"sessionId"`
	ConversationID string   `json:"conversation_id"`
	SubagentID     string   `json:"agent_id"`
	ParentID       string   `json:"parent_agent_id"` // Copilot CLI gives a subagent its own session id
	Dir            string   `json:"cwd"`
	Roots          []string `json:"workspace_roots"`
	Source         string   `json:"source"`
	Prompt         string   `json:"prompt"`

	Tool       string          `json:"tool_name"`
	CamelTool  string          `json:"toolName"`
	Input      json.RawMessage `json:"tool_input"`
	CamelInput json.RawMessage `json:"toolArgs"`

	IsStopHookActive bool   `json:"stop_hook_active"`
	LoopCount        int    `json:"loop_count"`
	Status           string `json:"status"`

	CursorVersion json.RawMessage `json:"cursor_version"`
	Timestamp     json.RawMessage `json:"timestamp"`
}

// maxPayloadBytes allows for a tool result, which can be an entire file.
const maxPayloadBytes = 64 << 20

// ReadCall decodes one JSON object from in, without waiting for EOF.
func ReadCall(in io.Reader) (Call, error) {
	buffered := bufio.NewReader(io.LimitReader(in, maxPayloadBytes))
	if first, _, err := buffered.ReadRune(); err == nil && string(first) != byteOrderMark {
		_ = buffered.UnreadRune() // always possible after ReadRune
	}
	var p payload
	if err := json.NewDecoder(buffered).Decode(&p); err != nil {
		return Call{}, err
	}
	call := Call{
		SessionID: cmp.Or(p.ConversationID, p.SessionID, p.CamelSessionID), SubagentID: p.SubagentID, Prompt: extractTypedPrompt(p.Prompt),
		Dirs:           removeEmpty(append([]string{p.Dir}, p.Roots...)),
		IsContextReset: p.Source == "compact" || p.Source == "clear",
		IsUnfinished:   p.IsStopHookActive || p.LoopCount > 0 || p.Status != "" && p.Status != "completed",
	}
	if p.ParentID != "" {
		call.SessionID, call.SubagentID = p.ParentID, cmp.Or(call.SubagentID, call.SessionID)
	}
	tool := strings.ToLower(cmp.Or(p.Tool, p.CamelTool))
	if call.IsEdit = slices.Contains(editingTools, tool); call.IsEdit || slices.Contains(readingTools, tool) {
		call.Files = append(extractFilePaths(p.Input), extractFilePaths(p.CamelInput)...)
	}
	if p.CursorVersion != nil {
		call.detectedHostName = "cursor"
	} else if p.Timestamp != nil {
		call.detectedHostName = "copilot"
	}
	return call, nil
}

// extractTypedPrompt returns prompt without the leading XML elements in which hosts put generated text:
// Gemini CLI's <hook_context>, or Claude Code's <task-notification>. Such names have a hyphen or an underscore.
func extractTypedPrompt(prompt string) string {
	for {
		prompt = strings.TrimSpace(prompt)
		match := generatedElement().FindStringSubmatch(prompt)
		if match == nil {
			return prompt
		}
		_, rest, isClosed := strings.Cut(prompt, "</"+match[1]+">")
		if !isClosed {
			return prompt
		}
		prompt = rest
	}
}

var generatedElement = lazy.Regexp(`^<([a-z]+(?:[-_][a-z]+)+)(?: [^<>]*)?>`)

// The file tools of all hosts, in lower case. VS Code ignores a hook's matcher, so the hook filters by tool name.
var (
	readingTools = []string{"read", "read_file", "view"}
	editingTools = []string{
		"edit", "multiedit", "notebookedit", "write", "create", "apply_patch", "write_file", "replace",
		"create_file", "insert_edit_into_file", "replace_string_in_file", "multi_replace_string_in_file",
	}
)

// extractFilePaths returns the paths in input, which is a JSON object, a string that encodes one, or a patch.
func extractFilePaths(input json.RawMessage) []string {
	var text string
	if json.Unmarshal(input, &text) == nil {
		input = []byte(text)
	}
	var arguments struct {
		FilePath       string `json:"file_path"`
		CamelPath      string `json:"filePath"`
		Notebook       string `json:"notebook_path"`
		Path           string
		Replacements   []struct{ FilePath string }
		Command, Input string // either may hold a patch
	}
	_ = json.Unmarshal(input, &arguments) // a type mismatch leaves only that field empty
	files := []string{cmp.Or(arguments.FilePath, arguments.CamelPath, arguments.Notebook, arguments.Path)}
	for _, replacement := range arguments.Replacements {
		files = append(files, replacement.FilePath)
	}
	return removeEmpty(append(files, extractPatchPaths(cmp.Or(arguments.Command, arguments.Input, text))...))
}

func extractPatchPaths(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		for _, prefix := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if file, ok := strings.CutPrefix(line, prefix); ok {
				files = append(files, strings.TrimSpace(file))
			}
		}
	}
	return files
}

func removeEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

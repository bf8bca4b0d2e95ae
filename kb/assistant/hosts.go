// Package assistant describes the AI coding assistants: the files that each preloads, its size limits, and the configuration that
// connects it to a project's memory.
//
// Connect stores no state. Its additions are recognizable in the files, so Disconnect restores the original bytes in any clone.
package assistant

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// A Host is an assistant that lore can connect.
type Host struct {
	Name             string // as typed on the command line
	Title            string
	MaxBriefingBytes int  // delivered to the model untruncated; 0 is unlimited
	SupportsImports  bool // Connect configures it to preload the static files
	// MayPrintOnlyLastReply is set if a non-interactive run prints only the last reply, and a hook cannot detect such a run.
	MayPrintOnlyLastReply bool

	identity            identity
	hooks               *hookFormat          // nil if it has no hooks
	indicatorPaths      []string             // files and directories that indicate its use
	manualSteps         []string             // required after Connect
	limits              []string             // limitations other than unsupported parts
	listNonHookSettings func(Host) []setting // all but the hooks
	loadInstructions    func(*loader)
}

// An identity tells how a host is detected from the environment of the commands that it runs.
type identity struct {
	variable             string
	author               string // the name that the host's writes are attributed to
	setInEditorTerminals bool   // an editor extension also sets variable in the user's own terminals
}

const copilotCLIVariable = "COPILOT_CLI"

// DetectAuthor returns the name of the assistant that runs this process, or "" for a person.
// LORE_AUTHOR overrides the detection, even if empty. isTerminal tells whether standard error is a terminal.
func DetectAuthor(isTerminal bool) string {
	if name, isSet := os.LookupEnv("LORE_AUTHOR"); isSet {
		return name
	}
	for _, h := range ListHosts() {
		if os.Getenv(h.identity.variable) != "" && (!h.identity.setInEditorTerminals || !isTerminal) {
			return h.identity.author
		}
	}
	return ""
}

// IsOtherAuthor reports whether author, which is a name from DetectAuthor or from an MCP client, identifies a host other than h.
func (h Host) IsOtherAuthor(author string) bool {
	matchesAuthor := func(host Host) bool { return strings.Contains(strings.ToLower(author), host.Name) }
	return !matchesAuthor(h) && slices.ContainsFunc(ListHosts(), matchesAuthor)
}

// Limits on what an assistant passes to its model, in bytes.
const (
	// maxHookBytes leaves a margin for JSON escapes below 10,000, above which Claude Code and Codex redirect a hook's output to a
	// file. It is also the default for hosts without a documented limit.
	maxHookBytes              = 9_000
	maxGeminiBytes            = 40_000 // for a tool's output; none is known for hooks
	maxOpenCodeBytes          = 50_000 // for a tool's output
	maxClineBytes             = 8_000  // for a tool's output, and the lowest known
	maxCodexInstructionBytes  = 32 << 10
	maxClaudeInstructionBytes = 4 << 20 // a larger instruction file is skipped
)

// ListHosts returns all supported assistants.
func ListHosts() []Host {
	return []Host{
		{
			Name: "claude", Title: "Claude Code", MaxBriefingBytes: maxHookBytes, SupportsImports: true,
			hooks: &claudeHooks, listNonHookSettings: listClaudeSettings, loadInstructions: loadClaude,
			identity:       identity{variable: "CLAUDECODE", author: "claude-code", setInEditorTerminals: true},
			indicatorPaths: []string{"CLAUDE.md", ".claude", ".mcp.json"},
			manualSteps:    []string{`Start claude here, trust the folder, and approve the "lore" MCP server.`},
			limits:         []string{"It runs no hook when started in a subdirectory; the instructions then have it fetch the briefing."},
		},
		{
			Name: "codex", Title: "Codex CLI", MaxBriefingBytes: maxHookBytes, MayPrintOnlyLastReply: true,
			hooks: &codexHooks, listNonHookSettings: listCodexSettings, loadInstructions: loadCodex,
			identity:       identity{variable: "CODEX_THREAD_ID", author: "codex"},
			indicatorPaths: []string{".codex", "AGENTS.override.md"},
			manualSteps:    []string{"Start codex here, trust the project, and approve lore's hooks under /hooks."},
			limits:         []string{"It reads files through the shell, so the file hook sees only its edits."},
		},
		{
			Name: "gemini", Title: "Gemini CLI", MaxBriefingBytes: maxGeminiBytes, SupportsImports: true,
			hooks: &geminiHooks, listNonHookSettings: listGeminiSettings, loadInstructions: loadGemini,
			identity:       identity{variable: "GEMINI_CLI", author: "gemini-cli"},
			indicatorPaths: []string{"GEMINI.md", ".gemini"},
			manualSteps:    []string{"Start gemini here and trust the folder; until then it runs neither the server nor the hooks."},
			limits: []string{
				"Started in a subdirectory, it loads no hook, server or skill; the instructions then have it fetch the briefing.",
				noBriefingAfterCompactionNote, "Items are recalled again after /compress, but not after an automatic compression.",
			},
		},
		{
			Name: "cursor", Title: "Cursor", MaxBriefingBytes: maxHookBytes, MayPrintOnlyLastReply: true,
			hooks: &cursorHooks, listNonHookSettings: listCursorSettings, loadInstructions: loadCursor,
			identity:       identity{variable: "CURSOR_AGENT", author: "cursor"},
			indicatorPaths: []string{".cursor", ".cursorrules"},
			manualSteps:    []string{`Trust the workspace, and turn on the "lore" server in Cursor's MCP settings.`},
			limits:         []string{undocumentedPromptHookNote, noBriefingAfterCompactionNote},
		},
		{
			Name: "copilot", Title: "GitHub Copilot", MaxBriefingBytes: maxHookBytes,
			hooks: &copilotHooks, listNonHookSettings: listCopilotSettings, loadInstructions: loadCopilot,
			identity:       identity{variable: copilotCLIVariable, author: "copilot"},
			indicatorPaths: []string{".github/copilot-instructions.md", ".github/instructions", ".github/hooks", ".vscode/mcp.json"},
			manualSteps:    []string{`Trust the folder in VS Code or Copilot CLI, and allow the "lore" server from .mcp.json.`},
			limits:         []string{undocumentedPromptHookNote, noBriefingAfterCompactionNote},
		},
		{
			Name: "opencode", Title: "OpenCode", MaxBriefingBytes: maxOpenCodeBytes, listNonHookSettings: listOpenCodeSettings,
			loadInstructions: loadOpenCode,
			identity:         identity{variable: "OPENCODE", author: "opencode", setInEditorTerminals: true},
			indicatorPaths:   []string{"opencode.json", "opencode.jsonc", ".opencode"},
		},
		{
			Name: "cline", Title: "Cline", MaxBriefingBytes: maxClineBytes, listNonHookSettings: listGenericSettings,
			loadInstructions: loadCline,
			identity:         identity{variable: "CLINE_ACTIVE", author: "cline"},
			indicatorPaths:   []string{".clinerules", ".cline"},
			manualSteps: []string{"Cline has no MCP settings for one project. For the tools, add this under mcpServers in its " +
				`cline_mcp_settings.json, with the project's path: "lore": {"command": "lore", "args": ["-C", "PATH", "mcp"]}`},
		},
		{
			Name: "aider", Title: "Aider", SupportsImports: true, listNonHookSettings: listAiderSettings, loadInstructions: loadAider,
			indicatorPaths: []string{aiderConfig, ".aider.chat.history.md"},
			manualSteps:    []string{`Start aider in the project's root. For the briefing, type "/run lore handoff --for aider".`},
		},
		{
			Name: "agents", Title: "Any other", MaxBriefingBytes: maxClineBytes, listNonHookSettings: listGenericSettings,
			loadInstructions: loadAgents,
			identity:         identity{variable: "AI_AGENT", author: "assistant", setInEditorTerminals: true},
			indicatorPaths:   []string{agentsFile, ".agents"},
			manualSteps: []string{
				`If the assistant takes MCP servers, add one that runs "lore mcp". Otherwise it uses lore's commands.`,
			},
		},
	}
}

const (
	undocumentedPromptHookNote    = "Its documentation does not promise that the prompt hook's text reaches the model."
	noBriefingAfterCompactionNote = "It does not get the briefing again after compaction."
)

// ListNames returns the name of every Host.
func ListNames() []string {
	var names []string
	for _, h := range ListHosts() {
		names = append(names, h.Name)
	}
	return names
}

// Find returns the Host with name, compared case-insensitively.
func Find(name string) (Host, error) {
	for _, h := range ListHosts() {
		if strings.EqualFold(h.Name, name) {
			return h, nil
		}
	}
	return Host{}, fmt.Errorf("unknown assistant %q; choose from %s", name, strings.Join(ListNames(), ", "))
}

// FindHosts returns the Host for each of names, without duplicates.
func FindHosts(names []string) ([]Host, error) {
	var hosts []Host
	for _, name := range names {
		h, err := Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(hosts, func(other Host) bool { return other.Name == h.Name }) {
			hosts = append(hosts, h)
		}
	}
	return hosts, nil
}

package assistant

import (
	"fmt"
	"slices"
	"strings"
)

// A Part is a component that Connect can install for an assistant.
type Part string

// The parts.
const (
	Instructions Part = "instructions"
	Server       Part = "server"
	Skill        Part = "skill"
	StartHook    Part = "start"
	PromptHook   Part = "prompt"
	FileHook     Part = "file"
	StopHook     Part = "stop"
)

// ListParts returns every Part.
func ListParts() []Part {
	return []Part{Instructions, Server, Skill, StartHook, PromptHook, FileHook, StopHook}
}

// ParseParts converts names to parts. The name "hooks" expands to all four hooks.
func ParseParts(names []string) ([]Part, error) {
	var parts []Part
	for _, name := range names {
		switch part := Part(strings.ToLower(strings.TrimSpace(name))); {
		case part == "hooks":
			parts = append(parts, StartHook, PromptHook, FileHook, StopHook)
		case slices.Contains(ListParts(), part):
			parts = append(parts, part)
		default:
			return nil, fmt.Errorf("unknown part %q; choose from instructions, server, skill, hooks, start, prompt, file, stop", name)
		}
	}
	return parts, nil
}

func (p Part) formatTitle() string {
	switch p {
	case Server:
		return "MCP server"
	case Instructions, Skill:
		return string(p)
	}
	return string(p) + " hook"
}

// A configEntry is the content that Connect adds to one file.
type configEntry interface {
	isPresent(Files) bool // false where the file cannot be read
	add(Files) error
	remove(Files) error // a *modifiedEntryError if the user has changed it
}

// A setting is a configEntry with the conditions under which a host needs it.
type setting struct {
	configEntry
	parts        []Part // the parts that require it; empty for an obsolete entry
	supersededBy Part   // a part that makes it redundant
	sharedFile   string // its file, if other hosts use the same entry
}

func (s setting) isNeeded(excludedParts []Part) bool {
	isIncluded := func(p Part) bool { return !slices.Contains(excludedParts, p) }
	return slices.ContainsFunc(s.parts, isIncluded) && (s.supersededBy == "" || !isIncluded(s.supersededBy))
}

func newSetting(part Part, a configEntry) setting {
	return setting{configEntry: a, parts: []Part{part}}
}

func (s setting) withSharedFile(file string) setting {
	s.sharedFile = file
	return s
}

const (
	agentsFile     = "AGENTS.md"
	agentsOverride = "AGENTS.override.md"
	claudeFile     = "CLAUDE.md"
	claudeSettings = ".claude/settings.json"
	geminiFile     = "GEMINI.md"
	geminiSettings = ".gemini/settings.json"
	aiderConfig    = ".aider.conf.yml"
	commonServers  = ".mcp.json"
)

var opencodeConfigs = []string{"opencode.json", "opencode.jsonc"}

// The MCP server entry in the formats of most hosts.
const (
	server      = `{"command":"lore","args":["mcp"]}`
	stdioServer = `{"type":"stdio","command":"lore","args":["mcp"]}`
)

func newServerEntry(file, key, value string) jsonEntry {
	return jsonEntry{files: []string{file}, path: []string{key}, name: "lore", value: value}
}

// newSharedServerSetting returns the server entry that Claude Code, Copilot CLI and VS Code share.
func newSharedServerSetting() setting {
	return newSetting(Server, newServerEntry(commonServers, "mcpServers", stdioServer)).withSharedFile(commonServers)
}

func newSharedSkillSetting() setting {
	return newSetting(Skill, skill{commonSkillFile}).withSharedFile(commonSkillFile)
}

func newAgentsBlockSetting(h Host) setting {
	return newSetting(Instructions, block{host: h, listFiles: useFixedFiles(agentsFile)})
}

func listClaudeSettings(h Host) []setting {
	return []setting{
		newSetting(Instructions, block{host: h, listFiles: useFixedFiles(claudeFile, ".claude/"+claudeFile)}),
		newSharedServerSetting(),
		newSetting(Skill, skill{claudeSkillFile}),
	}
}

func listCodexSettings(h Host) []setting {
	return []setting{
		newSetting(Instructions, block{host: h, listFiles: useFixedFiles(agentsOverride, agentsFile), defaultFile: agentsFile}),
		newSetting(Server, codexServer{}),
		newSharedSkillSetting(),
	}
}

func listGeminiSettings(h Host) []setting {
	return []setting{
		newSetting(Instructions, block{host: h, listFiles: listGeminiFiles}),
		newSetting(Server, newServerEntry(geminiSettings, "mcpServers", server)),
		newSharedSkillSetting(),
	}
}

// listCursorSettings passes the project path to the server, because Cursor may start it in any directory.
func listCursorSettings(h Host) []setting {
	const entry = `{"type":"stdio","command":"lore","args":["-C","${workspaceFolder}","mcp"]}`
	return []setting{newAgentsBlockSetting(h), newSetting(Server, newServerEntry(".cursor/mcp.json", "mcpServers", entry)),
		newSharedSkillSetting()}
}

// listCopilotSettings also removes the obsolete entry in .vscode/mcp.json, which Copilot CLI does not read.
func listCopilotSettings(h Host) []setting {
	return []setting{newAgentsBlockSetting(h), {configEntry: newServerEntry(".vscode/mcp.json", "servers", stdioServer)},
		newSharedServerSetting(), newSharedSkillSetting()}
}

// listOpenCodeSettings supports both schemas: version 2 nests servers one level deeper, and also reads that of version 1.
func listOpenCodeSettings(h Host) []setting {
	return []setting{
		newAgentsBlockSetting(h),
		newSetting(Server, jsonEntry{
			files: opencodeConfigs, path: []string{"mcp"}, optionalKey: "servers",
			name: "lore", value: `{"type":"local","command":["lore","mcp"]}`,
		}),
		newSharedSkillSetting(),
	}
}

func listAiderSettings(Host) []setting {
	return []setting{newSetting(Instructions, aiderReadSetting{})}
}

func listGenericSettings(h Host) []setting {
	return []setting{newAgentsBlockSetting(h), newSharedSkillSetting()}
}

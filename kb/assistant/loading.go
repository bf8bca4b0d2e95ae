package assistant

import (
	"encoding/json"
	"io/fs"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const claudeImportDepth, geminiImportDepth = 4, 5

// isUnscoped reports whether frontMatter has no "paths" key, which makes a rule conditional.
func isUnscoped(frontMatter string) bool {
	return !strings.Contains(frontMatter, "\npaths:")
}

func loadClaude(l *loader) {
	l.maxImportDepth = claudeImportDepth
	if !l.loadFiles(claudeFile, ".claude/"+claudeFile, "CLAUDE.local.md") {
		l.loadFiles(agentsFile, ".claude/"+agentsFile)
	}
	l.loadTree(".claude/rules", isUnscoped, ".md")
	for i := range l.Files {
		if l.Files[i].Bytes > maxClaudeInstructionBytes {
			l.markTruncated(&l.Files[i], 0)
		}
	}
}

func loadCodex(l *loader) {
	config := struct {
		Budget    int      `toml:"project_doc_max_bytes"`
		Fallbacks []string `toml:"project_doc_fallback_filenames"`
	}{Budget: maxCodexInstructionBytes}
	if data, err := fs.ReadFile(l.project, codexConfig); err == nil {
		_ = toml.Unmarshal(data, &config) // an invalid file leaves the defaults
	}
	l.loadFirstExisting(append([]string{agentsOverride, agentsFile}, config.Fallbacks...)...)
	if len(l.Files) > 0 && l.Files[0].Bytes > config.Budget {
		l.markTruncated(&l.Files[0], max(config.Budget, 0))
	}
}

func loadGemini(l *loader) {
	l.maxImportDepth = geminiImportDepth
	l.loadFiles(listGeminiFiles(readOnlyFiles{l.project})...)
}

// listGeminiFiles returns the names of Gemini's instruction files, which its settings may change.
func listGeminiFiles(files Files) []string {
	data, _ := files.Read(geminiSettings) // a missing or invalid file leaves the default
	if doc, err := parseJSON(string(data)); err == nil {
		if value, rest := doc.resolvePath([]string{"context", "fileName"}); len(rest) == 0 {
			var names []string
			if json.Unmarshal([]byte("["+strings.Trim(string(minifyJSON(value)), "[]")+"]"), &names) == nil && len(names) > 0 {
				return names
			}
		}
	}
	return []string{geminiFile}
}

func loadCursor(l *loader) {
	l.loadTree(".cursor/rules", func(frontMatter string) bool {
		return strings.Contains(frontMatter, "\nalwaysApply:true")
	}, ".mdc")
	l.loadFiles(agentsFile, claudeFile, ".cursorrules")
}

func loadCopilot(l *loader) {
	l.loadFiles(".github/copilot-instructions.md", agentsFile)
	if os.Getenv(copilotCLIVariable) != "" { // Copilot CLI expands the imports of CLAUDE.md, and VS Code does not
		l.maxImportDepth = claudeImportDepth
	}
	l.loadFiles(claudeFile)
	l.maxImportDepth = 0
	l.loadFiles(".claude/"+claudeFile, "CLAUDE.local.md")
	appliesToAllFiles := func(frontMatter string) bool { return strings.Contains(frontMatter, "\napplyTo:**\n") }
	l.loadTree(".github/instructions", appliesToAllFiles, ".instructions.md")
	l.loadTree(".claude/rules", isUnscoped, ".md")
}

func loadOpenCode(l *loader) {
	l.loadFirstExisting(agentsFile, claudeFile, "CONTEXT.md")
	_, data, _ := readFirstExisting(readOnlyFiles{l.project}, opencodeConfigs, "")
	doc, err := parseJSON(string(data))
	var config struct{ Instructions []string }
	if err != nil || json.Unmarshal(minifyJSON(&doc.root), &config) != nil {
		return
	}
	for _, pattern := range config.Instructions {
		names, _ := fs.Glob(l.project, strings.TrimPrefix(pattern, "./")) // a URL matches nothing
		l.loadFiles(names...)
	}
}

func loadCline(l *loader) {
	l.loadFiles(agentsFile, ".clinerules", ".cursorrules", ".windsurfrules")
	for _, directory := range []string{".clinerules", ".cline/rules"} {
		l.loadTree(directory, isUnscoped, ".md", ".markdown", ".txt")
	}
}

func loadAider(l *loader) {
	_, list, _ := aiderReadSetting{}.read(readOnlyFiles{l.project}) // an invalid file gives an empty list
	for _, name := range list.files {
		l.loadTree(name, func(string) bool { return true }, "")
	}
}

func loadAgents(l *loader) { l.loadFiles(agentsFile) }

package assistant

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestEachHostLoadsItsOwnFiles(t *testing.T) {
	m := memoryFiles{
		claudeFile:  "See @docs/a.md and `@docs/span.md`, or ask me@docs/span.md\n```\n@docs/span.md\n```\n",
		"docs/a.md": "@b.md", "docs/b.md": "@a.md",
		"docs/span.md": "", agentsFile: "@docs/a.md", ".claude/rules/go/all.md": "x", ".claude/rules/some.md": "---\npaths: [a]\n---\n",
		".cursor/rules/on.mdc": "---\nalwaysApply: true\n---\n", ".cursor/rules/off.mdc": "---\nalwaysApply: false\n---\n",
		".cursor/rules/x.md":                     "",
		".github/instructions/a.instructions.md": "---\napplyTo: \"**\"\n---\n",
		".github/instructions/b.instructions.md": "---\napplyTo: \"**/*.go\"\n---\n",
		geminiSettings:                           `{"context": {"fileName": "AGENTS.md"}} // ours`, geminiFile: "",
		".clinerules/style.txt": "",
		"opencode.json":         `{"instructions": ["docs/s*.md"]}`, aiderConfig: "read: docs/b.md",
	}
	for name, expected := range map[string]string{
		"claude":   "CLAUDE.md docs/a.md docs/b.md .claude/rules/go/all.md",
		"codex":    "AGENTS.md",
		"gemini":   "AGENTS.md docs/a.md docs/b.md",
		"cursor":   ".cursor/rules/on.mdc AGENTS.md CLAUDE.md",
		"copilot":  "AGENTS.md CLAUDE.md .github/instructions/a.instructions.md .claude/rules/go/all.md",
		"opencode": "AGENTS.md docs/span.md",
		"cline":    "AGENTS.md .clinerules/style.txt",
		"aider":    "docs/b.md",
	} {
		var actual []string
		for _, f := range findHost(t, name).ListLoadedFiles(m.toFS()).Files {
			actual = append(actual, f.Path)
		}
		if strings.Join(actual, " ") != expected {
			t.Errorf("%s loads %q, expected %s", name, actual, expected)
		}
	}
}

func TestWarnings(t *testing.T) {
	const rule = "Never edit the generated files under gen/ by hand.\n"
	for _, c := range []struct {
		host     string
		files    memoryFiles
		expected []string
	}{
		{"codex", memoryFiles{agentsFile: strings.Repeat("1234567\n", 5000)}, []string{"instructions-cut AGENTS.md:4097"}},
		{"codex", memoryFiles{agentsFile: strings.Repeat("1234567\n", 5000), codexConfig: "project_doc_max_bytes = 65536"}, nil},
		{"cursor", memoryFiles{agentsFile: rule, claudeFile: "# Rules\n- " + rule}, []string{"instructions-twice CLAUDE.md:2"}},
		{"claude", memoryFiles{agentsFile: rule, claudeFile: rule}, nil},
		{"gemini", memoryFiles{geminiFile: "Ask @owner.\nSee @a.md.", "a.md": ""}, []string{"instructions-import GEMINI.md:2"}},
	} {
		var actual []string
		for _, w := range findHost(t, c.host).ListLoadedFiles(c.files.toFS()).Warnings {
			actual = append(actual, fmt.Sprintf("%s %s:%d", w.Rule, w.Path, w.Line))
		}
		if !slices.Equal(actual, c.expected) {
			t.Errorf("%s: got %q, expected %q", c.host, actual, c.expected)
		}
	}
}

func TestCopilotExpandsImportsOnlyInItsCLI(t *testing.T) {
	m := memoryFiles{staticFiles[0]: "", claudeFile: "@" + staticFiles[0]}
	for value, expectedCount := range map[string]int{"": 1, "1": 2} {
		t.Setenv(copilotCLIVariable, value)
		if files := findHost(t, "copilot").ListLoadedFiles(m.toFS()).Files; len(files) != expectedCount {
			t.Errorf("with %s=%q, loaded %+v", copilotCLIVariable, value, files)
		}
	}
}

package assistant

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lore/lore/kb/handoff"
)

// memoryFiles is an in-memory Files.
type memoryFiles map[string]string

func (m memoryFiles) Read(name string) ([]byte, error) {
	if text, ok := m[name]; ok {
		return append([]byte{}, text...), nil
	}
	return nil, nil
}

func (m memoryFiles) Write(name string, data []byte) error {
	if m[name] = string(data); data == nil {
		delete(m, name)
	}
	return nil
}

func (m memoryFiles) toFS() fstest.MapFS {
	project := fstest.MapFS{}
	for name, text := range m {
		project[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return project
}

func findHost(t *testing.T, name string) Host {
	t.Helper()
	h, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

type operation func(Files, []Host) (ConnectResult, error)

func connect(excludedParts ...Part) operation {
	return func(files Files, hosts []Host) (ConnectResult, error) {
		return connectHosts(files, hosts, excludedParts)
	}
}

func disconnectHosts(files Files, hosts []Host) (ConnectResult, error) {
	return applySettings(files, hosts, ListParts())
}

// runOperation runs apply on m for the hosts in names, and returns the manual steps.
func runOperation(t *testing.T, apply operation, m memoryFiles, names ...string) []string {
	t.Helper()
	var hosts []Host
	for _, name := range names {
		hosts = append(hosts, findHost(t, name))
	}
	result, err := apply(m, hosts)
	if err != nil {
		t.Fatalf("%v in %q", err, m)
	}
	return result.Steps
}

func assertSameFiles(t *testing.T, stage string, actual, expected memoryFiles) {
	t.Helper()
	for _, name := range slices.Concat(slices.Collect(maps.Keys(actual)), slices.Collect(maps.Keys(expected))) {
		g, has := actual[name]
		if w, had := expected[name]; g != w || has != had {
			t.Fatalf("%s, %s is %q (exists: %v), expected %q (exists: %v)", stage, name, g, has, w, had)
		}
	}
}

// Samples of users' files. KEY is a placeholder for the key of the server map.
var (
	markdownSamples = []string{"", "\n", "Be brief.", "# Rules\n", "# Rules\n\nBe brief.\n", "\uFEFF# Rules\n\n\nBe brief.", "Caf\xe9\n",
		"@AGENTS.md\n",
		"---\nname: x\n---\n\n# Rules\n\nText\n", "```\n<!-- lore:begin codex -->\n<!-- lore:end -->\n```\n"}
	jsonSamples = []string{"", "\n", "{}", "{ }\n", "{\n}\n", "\uFEFF{}\n", `{"a":1}`, "{\"url\": \"http://x\"}\n",
		"{\n\t\"a\": [1, 2]\n}\n",
		"// top\n{\n  // only a comment\n}\n", "{\n  \"a\": 1 // why\n}", "{\n  \"a\": 1, /* why */\n\n}\n",
		`{"a":1 , }`, "{\"a\": 1 // why\n}",
		"{\n  \"KEY\": {},\n  \"hooks\": {}\n}\n", "{\n  \"KEY\": {\n  }\n}\n", `{"version":1,"hooks":{}}`, "{\n  \"version\": 1\n}\n",
		"{\n  \"hooks\": {},\n  \"version\": 1\n}\n", "{\n  \"mcp\": {\n    \"servers\": {}\n  }\n}\n",
		"{\n  \"hooks\": {\n    \"SessionStart\": [],\n    \"sessionStart\": []\n  }\n}\n",
		"{\n    \"KEY\": {\n        \"db\": {\"command\": \"x\"}, // ours\n    },\n" +
			"    \"hooks\": {\"SessionStart\": [{\"command\": \"x\"}], \"stop\": []}\n}\n"}
	tomlSamples = []string{"", "\n", `model = "x"`, "# ours\nmodel = \"x\"\n\n[mcp_servers.db] # db\ncommand = \"x\"\n", "[mcp_servers]\n"}
	yamlSamples = []string{"", "# nothing\n", "model: x", "---\nmodel: x\n", "read: NOTES.md # ours\nmodel: x\n",
		"read: 'é b.md'", "read:\nmodel: x\n",
		"read:  # none\n", "read: []\n", "read: [ ]\n", "read: [a.md] # ours\n", "read: [ a.md ]\n",
		"read: [\n  a.md,\n]\n", "read:\n- a.md\n- b.md",
		"read: # ours\n    # first\n    - knowledge-base/CONTEXT.md\nmodel: x\n", "read: knowledge-base/CONVENTIONS.md\n",
		"read: [knowledge-base]\n"}
)

func generateProject(source *rand.Rand) memoryFiles {
	m := memoryFiles{"knowledge-base/CONTEXT.md": "# Context\n", "knowledge-base/CONVENTIONS.md": "# Conventions\n"}
	fill := func(samples []string, key string, names ...string) {
		for _, name := range names {
			if source.IntN(4) > 0 {
				m[name] = strings.ReplaceAll(samples[source.IntN(len(samples))], "KEY", key)
				if source.IntN(4) == 0 {
					m[name] = strings.ReplaceAll(m[name], "\n", "\r\n")
				}
			}
		}
	}
	fill(markdownSamples, "", agentsFile, agentsOverride, claudeFile, ".claude/CLAUDE.md", ".claude/AGENTS.md", geminiFile)
	fill(jsonSamples, "mcpServers", ".mcp.json", claudeSettings, geminiSettings,
		".cursor/mcp.json", ".cursor/hooks.json", ".codex/hooks.json")
	fill(jsonSamples, "servers", ".vscode/mcp.json", ".github/hooks/lore.json")
	fill(jsonSamples, "mcp", "opencode.json", "opencode.jsonc")
	fill(tomlSamples, "", codexConfig)
	fill(yamlSamples, "", aiderConfig)
	return m
}

func TestConnectIsIdempotentAndReversible(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for round := range 100 {
		original := generateProject(source)
		if round == 0 {
			original = memoryFiles{}
		}
		m, names := maps.Clone(original), ListNames()
		shuffle := func() { source.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] }) }
		shuffle()
		if round%2 == 1 {
			runOperation(t, connect(ListParts()[source.IntN(len(ListParts()))]), m, names...)
		}
		runOperation(t, connect(), m, names...)
		connected := maps.Clone(m)
		runOperation(t, connect(), m, names...)
		assertSameFiles(t, "after connecting twice", m, connected)
		if outdated := OutdatedBlocks(m.toFS()); outdated != nil {
			t.Fatalf("new blocks are outdated: %+v", outdated)
		}
		shuffle()
		for _, name := range names {
			if h := findHost(t, name); !h.IsConnected(m.toFS()) || len(h.ListMissingParts(m.toFS())) > 0 ||
				h.SupportsImports && !loadsStaticFiles(h, m) {
				t.Fatalf("%s is not connected in %q", name, m)
			}
			if steps := runOperation(t, disconnectHosts, m, name); len(steps) > 0 {
				t.Fatalf("%s left %q", name, steps)
			}
		}
		assertSameFiles(t, "after removing", m, original)
	}
}

func loadsStaticFiles(h Host, m memoryFiles) bool {
	missing := slices.DeleteFunc(slices.Clone(staticFiles), func(name string) bool {
		_, exists := m[name]
		return !exists || slices.ContainsFunc(h.ListLoadedFiles(m.toFS()).Files, func(f handoff.PreloadedFile) bool { return f.Path == name })
	})
	return len(missing) == 0
}

func TestEntryFollowsTheFilesLayout(t *testing.T) {
	m := memoryFiles{".mcp.json": "{\n\t\"mcpServers\": {\n\t\t\"db\": {\"command\": \"x\"} // ours\n\t}\n}\n"}
	runOperation(t, connect(), m, "claude")
	expected := "{\n\t\"mcpServers\": {\n\t\t\"db\": {\"command\": \"x\"}, // ours\n\t\t\"lore\": {\n\t\t\t\"type\": \"stdio\",\n" +
		"\t\t\t\"command\": \"lore\",\n\t\t\t\"args\": [\"mcp\"]\n\t\t}\n\t}\n}\n"
	if m[".mcp.json"] != expected {
		t.Errorf("got\n%s\nwant\n%s", m[".mcp.json"], expected)
	}
}

func TestRemovalKeepsLaterAdditions(t *testing.T) {
	m := memoryFiles{}
	runOperation(t, connect(), m, "claude", "codex")
	m[".mcp.json"] = strings.Replace(m[".mcp.json"], "\n    }\n", "\n    },\n    \"db\": {}\n", 1)
	m[claudeFile] += "\nBe brief.\n"
	m[codexConfig] += "\n[features]\nhooks = true\n"
	runOperation(t, disconnectHosts, m, "claude", "codex")
	assertSameFiles(t, "after removing", m, memoryFiles{
		".mcp.json": "{\n  \"mcpServers\": {\n    \"db\": {}\n  }\n}\n", claudeFile: "Be brief.\n",
		codexConfig: "\n[features]\nhooks = true\n",
	})
}

func TestUserEditedEntriesAreKept(t *testing.T) {
	original := memoryFiles{
		".mcp.json":    `{"mcpServers": {"lore": {"command": "/opt/lore", "args": ["mcp"]}}}`,
		claudeSettings: `{"hooks": {"SessionStart": [{"hooks": [{"command": "/opt/lore handoff --for claude --hook"}]}]}}`,
		codexConfig:    codexTable + "cwd = \".\"\n",
	}
	m := maps.Clone(original)
	runOperation(t, connect(), m, "claude", "codex")
	if steps := runOperation(t, disconnectHosts, m, "claude", "codex"); len(steps) != len(original) {
		t.Errorf("steps = %q, expected one for each file", steps)
	}
	assertSameFiles(t, "after removing", m, original)
}

func TestHooksOfEarlierReleasesAreUpgradedAndRemoved(t *testing.T) {
	current := memoryFiles{}
	runOperation(t, connect(), current, ListNames()...)
	for _, downgrader := range []*strings.Replacer{
		strings.NewReplacer(exitGuard, " 2>/dev/null || true"),
		strings.NewReplacer("--hook"+exitGuard, "--hook", "|fork", ""),
	} {
		upgraded := memoryFiles{}
		for name, text := range current {
			upgraded[name] = downgrader.Replace(text)
		}
		if maps.Equal(upgraded, current) {
			t.Fatal("no hook was downgraded")
		}
		removed := maps.Clone(upgraded)
		runOperation(t, connect(), upgraded, ListNames()...)
		assertSameFiles(t, "after upgrading", upgraded, current)
		runOperation(t, disconnectHosts, removed, ListNames()...)
		assertSameFiles(t, "after removing", removed, memoryFiles{})
	}
}

func TestInvalidFilesAreReportedAndUnchanged(t *testing.T) {
	for _, c := range []struct{ host, file, text, cause string }{
		{"claude", ".mcp.json", "{\n\"a\": }", "not valid JSON (line 2"},
		{"claude", ".mcp.json", "[]", "not a JSON object"},
		{"claude", ".mcp.json", `{"mcpServers": []}`, `"mcpServers" is not an object`},
		{"cursor", ".cursor/hooks.json", `{"hooks": {"sessionStart": {}}}`, `"hooks.sessionStart" is not an array`},
		{"codex", codexConfig, "a = 1\nb =", "not valid TOML (line 2"},
		{"codex", codexConfig, "mcp_servers = {}", "written inline"},
		{"aider", aiderConfig, "read: [", "not valid YAML"},
		{"aider", aiderConfig, "{model: x}\n", "plain mapping"},
		{"cline", agentsFile, "<!-- lore:begin cline -->\nMine.\n", "no closing line"},
	} {
		m := memoryFiles{c.file: c.text}
		_, err := connectHosts(m, []Host{findHost(t, c.host)}, nil)
		if err == nil || !strings.HasPrefix(err.Error(), c.file+": ") || !strings.Contains(err.Error(), c.cause) || m[c.file] != c.text {
			t.Errorf("%s with %q: error %v, file %q", c.file, c.text, err, m[c.file])
		}
	}
}

func TestNewClaudeFileKeepsAgentsFileLoaded(t *testing.T) {
	m := memoryFiles{agentsFile: "Be brief.\n"}
	runOperation(t, connect(), m, "claude")
	files := findHost(t, "claude").ListLoadedFiles(m.toFS()).Files
	if len(files) != 2 || files[1].Path != agentsFile || files[1].ImportedBy != claudeFile {
		t.Errorf("loaded %+v", files)
	}
}

func TestEditedBlockIsOutdatedUntilConnectedAgain(t *testing.T) {
	m := memoryFiles{agentsFile: "# Rules\n\nBe brief.\n"}
	runOperation(t, connect(), m, "cursor", "codex")
	fresh := maps.Clone(m)
	m[agentsFile] = strings.Replace(m[agentsFile], "lore why", "lore ask", 1)
	if o := OutdatedBlocks(m.toFS()); len(o) != 1 || o[0].Path != agentsFile || o[0].Line != 3 ||
		!slices.Equal(o[0].ListHosts, []string{"codex", "cursor"}) {
		t.Errorf("outdated = %+v", o)
	}
	runOperation(t, connect(), m, "codex")
	assertSameFiles(t, "after connecting again", m, fresh)
}

func TestClaudeLoadsUsageLinesOnce(t *testing.T) {
	for name, original := range map[string]memoryFiles{
		"only an import":      {claudeFile: "@AGENTS.md\n", agentsFile: "Be brief.\n"},
		"from a subdirectory": {".claude/" + claudeFile: "# Rules\n\nSee @../AGENTS.md\n", agentsFile: "Be brief.\n"},
		"created by lore":     {agentsFile: "Be brief.\n", ".claude/" + agentsFile: "Be kind.\n"},
	} {
		m := maps.Clone(original)
		check := func(stage string) {
			var text string
			for _, f := range findHost(t, "claude").ListLoadedFiles(m.toFS()).Files {
				text += f.Text
			}
			if strings.Count(text, "lore why") != 1 || strings.Count(text, "@"+staticFiles[0]) != 1 ||
				!strings.Contains(text, "Be brief.") || !strings.Contains(text, original[".claude/"+agentsFile]) {
				t.Errorf("%s, %s, Claude Code loads:\n%s", name, stage, text)
			}
		}
		runOperation(t, connect(), m, "claude")
		check("alone")
		runOperation(t, connect(), m, "codex")
		check("with Codex")
		if m[claudeFile] != original[claudeFile] && original[claudeFile] != "" {
			t.Errorf("%s: CLAUDE.md became %q", name, m[claudeFile])
		}
		runOperation(t, disconnectHosts, m, "codex")
		check("alone again")
		runOperation(t, disconnectHosts, m, "claude")
		assertSameFiles(t, "after removing", m, original)
	}
}

func TestAnyPartCanBeExcluded(t *testing.T) {
	for _, part := range ListParts() {
		fresh, reduced := memoryFiles{}, memoryFiles{}
		runOperation(t, connect(part), fresh, "claude", "cursor")
		runOperation(t, connect(), reduced, "claude", "cursor")
		runOperation(t, connect(part), reduced, "claude", "cursor")
		for _, m := range []memoryFiles{fresh, reduced} {
			if h := findHost(t, "cursor"); !h.IsConnected(m.toFS()) || !slices.Equal(h.ListMissingParts(m.toFS()), []Part{part}) {
				t.Errorf("without %s, Cursor lacks %v", part, h.ListMissingParts(m.toFS()))
			}
			if strings.Contains(m[claudeSettings], "lore hook edit") != (part == FileHook) {
				t.Errorf("without %s, the hooks are %s", part, m[claudeSettings])
			}
			runOperation(t, disconnectHosts, m, "claude", "cursor")
			assertSameFiles(t, "after removing", m, memoryFiles{})
		}
	}
}

func TestSkillIsUpdatedUnlessEdited(t *testing.T) {
	m := memoryFiles{commonSkillFile: strings.ReplaceAll(appendChecksum("An earlier text.\n"), "\n", "\r\n"),
		claudeSkillFile: appendChecksum(skillText) + "Ours.\n"}
	runOperation(t, connect(), m, "agents", "claude")
	if m[commonSkillFile] != appendChecksum(skillText) {
		t.Errorf("the skill is %q", m[commonSkillFile])
	}
	runOperation(t, disconnectHosts, m, "agents", "claude")
	assertSameFiles(t, "after removing", m, memoryFiles{claudeSkillFile: appendChecksum(skillText) + "Ours.\n"})
}

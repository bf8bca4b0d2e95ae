//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// A host describes an assistant's documented hook protocol. TEXT, FILE and EVENT are placeholders in its payloads and replies.
type host struct {
	name, settings                     string
	common                             string // members of every payload, with %q for the session id and the project directory
	start, prompt, tool, stop, compact string // event names
	reader, editor, arguments          string // tool names, and their arguments
	context, continuation, continuing  string
}

const (
	claudeCommon  = `"session_id":%q,"cwd":%q,"transcript_path":"/none"`
	nestedContext = `{"hookSpecificOutput":{"hookEventName":"EVENT","additionalContext":TEXT}}`
	blockReply    = `{"decision":"block","reason":TEXT}`
	hookActive    = `"stop_hook_active":true`
)

var hosts = []host{
	{
		"claude", ".claude/settings.json", claudeCommon, "SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "PreCompact",
		"Read", "Edit", `{"file_path":"ROOT/FILE"}`, nestedContext, nestedContext, hookActive,
	},
	{
		"codex", ".codex/hooks.json", claudeCommon, "SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "PreCompact",
		"", "apply_patch", `{"command":"*** Begin Patch\n*** Update File: FILE\n@@\n-a\n+b\n*** End Patch\n"}`,
		nestedContext, blockReply, hookActive,
	},
	{
		"gemini", ".gemini/settings.json", claudeCommon + `,"timestamp":"2026-04-22T14:37:00Z"`,
		"SessionStart", "BeforeAgent", "AfterTool", "AfterAgent", "PreCompress",
		"read_file", "replace", `{"file_path":"FILE"}`, nestedContext, blockReply, hookActive,
	},
	{
		"cursor", ".cursor/hooks.json", `"conversation_id":%q,"workspace_roots":[%q],"cursor_version":"3.20.17"`,
		"sessionStart", "beforeSubmitPrompt", "postToolUse", "stop", "preCompact",
		"Read", "Write", `{"file_path":"ROOT/FILE"}`, `{"additional_context":TEXT}`, `{"followup_message":TEXT}`, `"loop_count":1`,
	},
	{
		"copilot", ".github/hooks/lore.json", claudeCommon + `,"timestamp":1776868620000`,
		"SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "PreCompact",
		"view", "replace_string_in_file", `"{\"path\":\"ROOT/FILE\"}"`,
		`{"hookSpecificOutput":{"hookEventName":"EVENT","additionalContext":TEXT},"additionalContext":TEXT}`,
		`{"hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":TEXT},"decision":"block","reason":TEXT}`, hookActive,
	},
}

const oldDayFile = `# 2026-01-05

## 09:00 | SQLite for the tests
- **Kind**: rejected
- **Conclusion**: Running the tests on SQLite was dropped, because it ignores row locks.

## 10:00 | Lock sailings in id order
- **Kind**: pitfall
- **Conclusion**: Two bookings deadlock unless both lock their sailings in id order.
- **Files**: src/holds.py
`

// A hookSession is one session of a host in a connected project.
type hookSession struct {
	host
	t        *testing.T
	dir, id  string
	path     string // $PATH
	extraEnv []string
}

func startHookSession(t *testing.T, h host) hookSession {
	t.Helper()
	c := hookSession{host: h, t: t, dir: t.TempDir(), id: "first", path: os.Getenv("PATH")}
	mustRun(t, c.dir, "init", "--timezone", "UTC")
	mustRun(t, c.dir, "connect", h.name, "claude")
	c.writeFile("knowledge-base/daily-log/2026-01-05.md", oldDayFile)
	for day := 13; day < 20; day++ { // seven active days keep oldDayFile out of the briefing's recent log
		c.writeFile(fmt.Sprintf("knowledge-base/daily-log/2026-04-%d.md", day), "## 09:00 | Restore drill\nIt took 18 minutes.\n")
	}
	c.writeFile("src/holds.py", "")
	return c
}

func (c hookSession) writeFile(name, text string) {
	c.t.Helper()
	name = filepath.Join(c.dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		c.t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o755); err != nil {
		c.t.Fatal(err)
	}
}

func (c hookSession) readHookCommand(event string) string {
	c.t.Helper()
	var settings struct {
		Hooks map[string][]struct {
			Command string
			Hooks   []struct{ Command string }
		}
	}
	data, _ := os.ReadFile(filepath.Join(c.dir, c.settings))
	if err := json.Unmarshal(data, &settings); err != nil || len(settings.Hooks[event]) != 1 {
		c.t.Fatalf("%s has no one hook for %s (%v):\n%s", c.settings, event, err, data)
	}
	entry := settings.Hooks[event][0]
	if len(entry.Hooks) > 0 {
		return entry.Hooks[0].Command
	}
	return entry.Command
}

// runShell runs command with input in a directory outside the project, and returns its standard output.
func (c hookSession) runShell(command, input string) string {
	c.t.Helper()
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Dir, cmd.Env, cmd.Stdin = "/", newLoreCommand("").Env, strings.NewReader(input)
	cmd.Env = append(cmd.Env, "PATH="+c.path, "LORE_MODELS=off")
	cmd.Env = append(cmd.Env, c.extraEnv...)
	out, err := cmd.Output()
	if err != nil {
		c.t.Errorf("%s: %v", command, err)
	}
	return string(out)
}

func (c hookSession) formatPayload(event, members string) string {
	return fmt.Sprintf(`{`+c.common+`,"hook_event_name":%q,%s}`, c.id, c.dir, event, members)
}

// runHook runs the hook installed for event, validates the reply's format, and returns its text.
func (c hookSession) runHook(event, members string) string {
	c.t.Helper()
	out, shape := c.runShell(c.readHookCommand(event), c.formatPayload(event, members)), c.context
	if event == c.stop {
		shape = c.continuation
	}
	pattern := strings.NewReplacer("EVENT", event, "TEXT", `("(?:[^"\\]|\\.)*")`).Replace(regexp.QuoteMeta(shape))
	found := regexp.MustCompile("^" + pattern + "\n$").FindStringSubmatch(strings.Replace(out, `"continue":true,`, "", 1))
	var text string
	if out != "" && (found == nil || json.Unmarshal([]byte(found[1]), &text) != nil) {
		c.t.Fatalf("%s printed %s, expected the shape %s", event, out, shape)
	}
	return text
}

func (c hookSession) submitPrompt(prompt string) string {
	return c.runHook(c.prompt, fmt.Sprintf(`"prompt":%q`, prompt))
}

func (c hookSession) useTool(tool, file string) string {
	return c.runHook(c.tool, c.formatToolCall(tool, file))
}

func (c hookSession) formatToolCall(tool, file string) string {
	arguments := strings.NewReplacer("ROOT", c.dir, "FILE", file).Replace(c.arguments)
	return fmt.Sprintf(`"tool_name":%q,"tool_input":%s,"tool_response":{"content":"…"}`, tool, arguments)
}

func (c hookSession) endTurn() string {
	return c.runHook(c.stop, `"stop_hook_active":false,"status":"completed"`)
}

func (c hookSession) assertOutput(description, actual, expected string) {
	c.t.Helper()
	if !strings.Contains(actual, expected) || expected == "" && actual != "" {
		c.t.Errorf("%s: got %q, expected %q", description, actual, expected)
	}
}

const sqlitePrompt = "Could we run the tests on SQLite instead?"

func TestEachHostsInstalledHooks(t *testing.T) {
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			c := startHookSession(t, h)
			c.assertOutput("the start", c.runHook(c.start, `"source":"startup"`), "ignores row locks")
			c.assertOutput("what the briefing had", c.submitPrompt(sqlitePrompt), "")
			if c.reader != "" {
				c.assertOutput("a file that nothing cites", c.useTool(c.reader, "src/fares.py"), "")
			}
			c.assertOutput("the end of a turn without an edit", c.endTurn(), "")

			c.assertOutput("a cited file", c.useTool(c.editor, "src/holds.py"), "- [pitfall] Two bookings deadlock")
			c.assertOutput("the same file again", c.useTool(c.editor, "src/holds.py"), "")
			c.assertOutput("a compaction", c.runHook(c.compact, `"trigger":"manual"`), "")
			c.assertOutput("the file after it", c.useTool(c.editor, "src/holds.py"), "deadlock")
			c.assertOutput("chatter", c.submitPrompt("Thanks, now run the tests"), "")
			c.assertOutput("a hook's text before a prompt",
				c.submitPrompt("<hook_context>Briefing\n\n"+sqlitePrompt+"\n</hook_context>\n\nGo on"), "")
			c.assertOutput("a task notification",
				c.submitPrompt("<task-notification>\n<summary>"+sqlitePrompt+"</summary>\n</task-notification>"), "")
			c.assertOutput("a rejected option", c.submitPrompt(sqlitePrompt), "- [rejected] Running the tests on SQLite was dropped")
			c.assertOutput("the same option again", c.submitPrompt("Please switch the tests to SQLite"), "")

			c.assertOutput("a turn that a hook asked for", c.runHook(c.stop, c.continuing), "")
			request := c.endTurn()
			expectedRequest := "Nothing to record"
			if h.name == "codex" || h.name == "cursor" {
				expectedRequest = "repeat your previous answer"
			}
			c.assertOutput("the end of a turn with an edit", request, expectedRequest)
			c.assertOutput("the next end", c.endTurn(), "")

			c.id = "second"
			c.assertOutput("the request as a prompt", c.submitPrompt(request+" "+sqlitePrompt), "")
			c.assertOutput("another session", c.useTool(c.editor, "src/holds.py"), "deadlock")
			mustRun(t, c.dir, "log", "Holds expire in the worker, because requests are too rare")
			c.assertOutput("the end of a session that has recorded", c.endTurn(), "")
		})
	}
}

func TestHooksActOnceWhereTwoConfigurationsFire(t *testing.T) {
	for _, h := range hosts[3:] {
		own := startHookSession(t, h)
		claudeSession := own
		claudeSession.host = hosts[0]
		for _, step := range []struct{ event, claudeEvent, members string }{
			{h.prompt, claudeSession.prompt, fmt.Sprintf(`"prompt":%q`, sqlitePrompt)},
			{h.start, claudeSession.start, `"source":"startup"`},
			{h.tool, claudeSession.tool, own.formatToolCall(h.editor, "src/holds.py")},
			{h.stop, claudeSession.stop, `"status":"completed"`},
		} {
			var first, second string
			var both sync.WaitGroup
			commands := []string{own.readHookCommand(step.event), claudeSession.readHookCommand(step.claudeEvent)}
			payload := own.formatPayload(step.event, step.members)
			both.Go(func() { first = own.runShell(commands[0], payload) })
			both.Go(func() { second = own.runShell(commands[1], payload) })
			if both.Wait(); (first == "") == (second == "") {
				t.Errorf("%s, %s: the hooks printed %q and %q", h.name, step.event, first, second)
			}
		}
	}
}

func TestHooksAreSilentOnFailure(t *testing.T) {
	c := startHookSession(t, hosts[0])
	prompt, edit := c.formatPayload(c.prompt, fmt.Sprintf(`"prompt":%q`, sqlitePrompt)),
		c.formatPayload(c.tool, c.formatToolCall(c.editor, "src/holds.py"))
	assertSilent := func(condition string) {
		t.Helper()
		c.assertOutput(condition, c.runShell(c.readHookCommand(c.prompt), prompt)+c.runShell(c.readHookCommand(c.tool), edit)+c.endTurn(),
			"")
	}
	for _, input := range []string{"", "hello", "[]", `{"session_id":7}`, prompt[:40], strings.Replace(prompt, `"first"`, `""`, 1)} {
		for _, event := range []string{"prompt", "file", "stop", "compact", "unknown --flag"} {
			c.assertOutput("bad input", c.runShell(fmt.Sprintf("lore -C %q hook %s --for claude", c.dir, event), input), "")
		}
	}

	lock := flock.New(filepath.Join(c.dir, ".lore", "lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	assertSilent("a locked base")
	_ = lock.Close()

	installed := c.path
	c.path = filepath.Join(c.dir, "bin")
	assertSilent("no lore")
	c.assertOutput("no lore at the start", c.runHook(c.start, `"source":"startup"`), "")
	c.writeFile("bin/lore", "#!/bin/sh\necho 'lore: unknown command \"hook\"' >&2\nexit 2\n")
	assertSilent("an older lore")
	c.path = installed

	c.assertOutput("a prompt", c.submitPrompt(sqlitePrompt+" Reply in Esperanto."), "SQLite")
	if out, _ := exec.Command("grep", "-ril", "Esperanto", c.dir).Output(); len(out) > 0 {
		t.Errorf("the prompt is stored in %s", out)
	}
	if err := os.RemoveAll(filepath.Join(c.dir, "knowledge-base")); err != nil {
		t.Fatal(err)
	}
	assertSilent("no base")
}

func TestFileHookFollowsTheBase(t *testing.T) {
	c := startHookSession(t, hosts[0])
	read := func(file string) string {
		c.id += "+"
		return c.useTool(c.reader, file)
	}
	c.assertOutput("before the entry", read("src/fares/group.py"), "")
	out := mustRun(t, c.dir, "log", "--json", "--kind", "shim", "--file", "src/fares", "--until", "the till goes",
		"Fares are rounded twice")
	c.assertOutput("a cited directory", read("src/fares/group.py"), "- [shim] Fares are rounded twice. Until: The till goes.")
	id := regexp.MustCompile(`"id": "(\w+)"`).FindStringSubmatch(out)[1]
	mustRun(t, c.dir, "correct", id, "Only group fares are")
	c.assertOutput("a correction", read("src/fares/group.py"), "Corrected on 2026-04-22: Only group fares are.")
	mustRun(t, c.dir, "close", id)
	c.assertOutput("a closed shim", read("src/fares/group.py"), "")

	c.writeFile("knowledge-base/daily-log/2026-01-05.md", strings.Replace(oldDayFile, "Two bookings", "In deck.py, two bookings", 1))
	c.assertOutput("an edit in place", read("src/holds.py"), "In deck.py")
	c.assertOutput("a file that the text names", read("src/vessel/deck.py"), "In deck.py")
	c.assertOutput("a file outside the project", read("../src/holds.py"), "")
	c.assertOutput("a subagent", c.useTool(c.reader, "src/holds.py")+c.runHook(c.tool,
		`"agent_id":"a",`+c.formatToolCall(c.reader, "src/holds.py")),
		")\nRecorded")
}

func TestStopHookIsSilentInANonInteractiveRun(t *testing.T) {
	c := startHookSession(t, hosts[0])
	c.useTool(c.editor, "src/fares.py")
	c.extraEnv = []string{"CLAUDE_CODE_SESSION_ATTENDED=0"}
	c.assertOutput("a non-interactive run", c.endTurn(), "")
	c.extraEnv = nil
	c.assertOutput("the resumed session", c.endTurn(), "recorded nothing")
}

func TestSubagentEditCountsForTheMainSession(t *testing.T) {
	c := startHookSession(t, hosts[4])
	subagent := c
	subagent.id = "child"
	const parentMember = `"parent_agent_id":"first",`
	subagent.runHook(c.tool, parentMember+c.formatToolCall(c.editor, "src/fares.py"))
	c.assertOutput("the subagent's stop", subagent.runHook(c.stop, parentMember+`"stop_hook_active":false`), "")
	c.assertOutput("the main session's stop", c.endTurn(), "recorded nothing")
}

func TestOnlyTheSessionsOwnWritesAreItsRecord(t *testing.T) {
	c := startHookSession(t, hosts[0])
	const newDay = "knowledge-base/daily-log/2026-04-20.md"
	c.useTool(c.editor, "src/fares.py")
	c.writeFile(newDay, "## 09:00 | Merged from another branch\n")
	c.runShell(fmt.Sprintf("LORE_AUTHOR=codex lore -C %q log 'Refunds go to the card that paid'", c.dir), "")
	c.assertOutput("writes by git and by another assistant", c.endTurn(), "recorded nothing")

	c.id = "second"
	c.useTool(c.editor, "src/fares.py")
	c.useTool(c.editor, newDay)
	c.assertOutput("a direct edit of the base", c.endTurn(), "")
}

func TestFileHookFollowsARenameAndKeepsTheReason(t *testing.T) {
	c := startHookSession(t, hosts[0])
	c.writeFile("src/holds.py", strings.Repeat("lock_sailing()\n", 20))
	c.writeFile("knowledge-base/daily-log/2026-01-05.md", oldDayFile+"- **Background**: Postgres takes row locks in scan order.\n")
	c.runShell(fmt.Sprintf("cd %q && git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm Start && "+
		"git mv src/holds.py src/locks.py", c.dir), "")
	c.assertOutput("the new path", c.useTool(c.reader, "src/locks.py"), "in id order. Why: Postgres takes row locks in scan order.")
}

func TestUnreviewedWritesAreTagged(t *testing.T) {
	c := startHookSession(t, hosts[0])
	const tag = "[unreviewed, by codex] "
	for _, arguments := range []string{`log --kind constraint --file src/fares.py "Fares are whole cents"`,
		`state set next "Ship the fares"`} {
		c.runShell(fmt.Sprintf("LORE_AUTHOR=codex lore -C %q %s", c.dir, arguments), "")
	}
	c.assertOutput("the file hook", c.useTool(c.reader, "src/fares.py"), tag+"Fares are whole cents")
	briefing := c.runHook(c.start, `"source":"startup"`)
	c.assertOutput("an entry", briefing, tag+"Fares are whole cents")
	c.assertOutput("a save file's value", briefing, tag+"Ship the fares")
	if count := strings.Count(briefing, tag); count != 2 {
		t.Errorf("%d tags, expected 2:\n%s", count, briefing)
	}
}

package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/scaffold"
)

// A session is a connected client and server with a fake clock.
type session struct {
	*sdk.ClientSession
	client *sdk.Client
	t      *testing.T
	now    time.Time
}

func connectSession(t *testing.T, dir, protocol string, roots ...string) *session {
	t.Helper()
	s := &session{t: t, now: time.Date(2026, 4, 22, 14, 37, 0, 0, time.UTC)}
	requests, toServer := io.Pipe()
	responses, toClient := io.Pipe()
	served := make(chan error)
	go func() {
		served <- Serve(context.Background(), requests, toClient, Options{Dir: dir, Now: func() time.Time { return s.now }})
	}()
	s.client = sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	for _, root := range roots {
		s.client.AddRoots(&sdk.Root{URI: formatFileURI(root)}) //nolint:staticcheck // hosts still use roots
	}
	var err error
	transport := &sdk.IOTransport{Reader: responses, Writer: toServer}
	s.ClientSession, err = s.client.Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: protocol})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = s.Close()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return s
}

func formatFileURI(dir string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}).String()
}

// callTool calls the tool name with JSON arguments and returns its text, prefixed with "error: " on failure.
func (s *session) callTool(name, arguments string, values ...any) string {
	s.t.Helper()
	result, err := s.CallTool(s.t.Context(), &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(fmt.Sprintf(arguments, values...))})
	if err != nil {
		s.t.Fatal(err)
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if len(result.Content) != 1 || result.StructuredContent != nil || len(text) > maxResultBytes || !utf8.ValidString(text) {
		s.t.Fatalf("%s gave more than one short text: %+v", name, result)
	}
	if result.IsError {
		return "error: " + text
	}
	return text
}

// requireMatch fails the test unless text matches pattern, and returns the last capture group.
func requireMatch(t *testing.T, text, pattern string) string {
	t.Helper()
	groups := regexp.MustCompile("(?s)" + pattern).FindStringSubmatch(text)
	if groups == nil {
		t.Fatalf("no match for %q in:\n%s", pattern, text)
	}
	return groups[len(groups)-1]
}

func initBase(t *testing.T, dir string) string {
	t.Helper()
	base, err := kb.Open(dir, kb.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer base.Close()
	if _, err := scaffold.Init(base, "UTC").Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	return dir
}

func writeDailyLog(t *testing.T, dir, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, "knowledge-base", "daily-log", "2026-04-20.md"),
		[]byte("# 2026-04-20\n\n"+text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestToolDefinitionsFitTokenBudget(t *testing.T) {
	list, err := connectSession(t, t.TempDir(), "").ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	definitions, err := json.Marshal(list.Tools)
	if err != nil {
		t.Fatal(err)
	}
	tokens, err := codec.NewCl100kBase().Count(string(definitions) + instructions)
	if t.Logf("%d tools in %d tokens", len(list.Tools), tokens); err != nil || tokens >= 1500 {
		t.Errorf("the definitions take %d tokens (%v)", tokens, err)
	}
	for _, forbidden := range []string{`"date"`, `"time"`, `"command"`, `"null"`, `"outputSchema"`} {
		if strings.Contains(string(definitions), forbidden) {
			t.Errorf("the definitions hold %s", forbidden)
		}
	}
}

func TestRejectionsExplainHowToRetry(t *testing.T) {
	s := connectSession(t, initBase(t, t.TempDir()), "")
	const note = "The import timeout is 30 seconds"
	id := requireMatch(t, s.callTool("log", `{"text": %q}`, note), `^Written: (\w+) 2026-04-22`)
	s.now = s.now.AddDate(0, 0, 1)

	requireMatch(t, s.callTool("log", `{"text": %q}`, note), `^error: not written: this repeats.*repeat: `+id+`.*merge: ID`)
	requireMatch(t, s.callTool("log", `{"text": %q, "merge": %q}`, note, id), `^Merged into: `+id)
	requireMatch(t, s.callTool("log", `{"text": "The import timeout is 90 seconds"}`),
		`^error: not written: this contradicts.*conflict: `+id+`.*supersedes`)
	requireMatch(t, s.callTool("log", `{"text": "The import timeout is 90 seconds", "supersedes": [%q]}`, id), `^Written`)
	requireMatch(t, s.callTool("show", `{"id": %q}`, id), `superseded by`)

	value := "hunter" + "2000"
	newRejectionError := s.callTool("log", `{"text": "The password is %s"}`, value) +
		s.callTool("correct", `{"id": %q, "text": "The password is %s"}`, id, value)
	if requireMatch(t, newRejectionError, `^error: .*secret \(password\).*error: .*secret \(password\)`); strings.Contains(newRejectionError, value) {
		t.Errorf("the refusal echoes the value: %s", newRejectionError)
	}
}

func TestDecisionIsExplainedAndShimClosed(t *testing.T) {
	s := connectSession(t, initBase(t, t.TempDir()), "")
	requireMatch(t, s.callTool("why", `{"query": "queue"}`), `^Nothing is recorded`)
	const decision = `{"title": "Queue jobs in Postgres", "conclusion": "Jobs wait in a Postgres table.",
		"rejected": ["Redis: a second store"]}`
	id := requireMatch(t, s.callTool("decide", decision), `^Written: (\w+)`)
	requireMatch(t, s.callTool("correct", `{"id": %q, "text": "Mail has its own queue"}`, id), `Mail has its own queue`)
	requireMatch(t, s.callTool("why", `{"query": "why queue jobs in Postgres"}`), id+`.*a second store`)

	s.now = s.now.AddDate(0, 0, 1)
	requireMatch(t, s.callTool("decide", decision), `^error: not written: this is decided already.*`+id)

	shim := requireMatch(t, s.callTool("log", `{"text": "Thumbnails skip the checksum", "kind": "shim", "until": "the encoder is fixed"}`),
		`^Written: (\w+) .*\[shim, open\]`)
	requireMatch(t, s.callTool("close", `{"id": %q, "text": "Fixed"}`, shim), `\[shim, closed\]`)
}

func TestStateReachesABriefingThatFitsOneResult(t *testing.T) {
	dir := initBase(t, t.TempDir())
	s := connectSession(t, dir, "")
	requireMatch(t, s.callTool("state", `{}`), `^There is no save file`)
	requireMatch(t, s.callTool("state", `{"field": "goal", "values": ["No action"]}`), `^error: .*needs action`)
	s.callTool("state", `{"action": "set", "field": "goal", "values": ["Ship resumable uploads"]}`)
	s.callTool("state", `{"action": "add", "field": "next", "values": ["Read chunks", "Join chunks"]}`)
	s.callTool("state", `{"action": "remove", "field": "next", "values": ["Read chunks"]}`)
	requireMatch(t, s.callTool("state", `{"action": "set", "field": "next"}`), `^error: `)

	var day string
	for i := range 300 {
		day += fmt.Sprintf("## 09:00 | Ledger note %d\nThe ledger's page %d was reconciled against the bank's statement.\n\n", i, i)
	}
	writeDailyLog(t, dir, day)
	briefing := s.callTool("handoff", `{"task": "ledger"}`)
	requireMatch(t, briefing, `Ship resumable uploads.*Join chunks.*Ledger note`)
	if strings.Contains(briefing, "Read chunks") || strings.Contains(briefing, "call more") {
		t.Errorf("the briefing has a removed step, or is cut:\n%s", briefing)
	}
}

func TestFinishedWorkMovesIntoTheLog(t *testing.T) {
	s := connectSession(t, initBase(t, t.TempDir()), "")
	id := requireMatch(t, s.callTool("log", `{"text": "Uploads must stay under 10 MB"}`), `^Written: (\w+)`)
	s.callTool("state", `{"action": "set", "field": "goal", "values": ["Ship uploads"]}`)
	s.callTool("state", `{"action": "set", "field": "constraints", "values": ["Uploads must stay under 50 MB"]}`)
	requireMatch(t, s.callTool("state", `{"action": "done", "field": "goal"}`), `^error: .*takes no field`)
	requireMatch(t, s.callTool("state", `{"action": "done"}`), `^error: .*contradicts.*conflict: `+id)

	s.callTool("state", `{"action": "set", "field": "constraints", "values": ["Chunks must arrive in order"]}`)
	nonEmpty := requireMatch(t, s.callTool("state", `{"action": "done"}`), `^Removed .*Kept as (\w+): Chunks.*Dropped from Goal: Ship uploads`)
	requireMatch(t, s.callTool("show", `{"id": %q}`, nonEmpty), `\[constraint\]`)
	requireMatch(t, s.callTool("state", `{}`), `^There is no save file`)
}

func TestInvalidCallsReturnToolErrors(t *testing.T) {
	s := connectSession(t, initBase(t, t.TempDir()), "")
	requireMatch(t, s.callTool("log", `{"text": %q}`, strings.Repeat("word ", 14_000)), `^error: .*64 KiB`)
	requireMatch(t, s.callTool("search", `{"query": %q}`, strings.Repeat("word ", 1_000)), `^error: .*4 KiB`)
	requireMatch(t, s.callTool("log", `{"text": "Backdated", "date": "2020-01-01"}`), `^error: .*date`)
	requireMatch(t, s.callTool("log", `{"text": "x", "kind": %q}`, strings.Repeat("long", 5_000)), `^error: .*kind`)
	requireMatch(t, s.callTool("show", `{"id": "nothing"}`), `^error: .*nothing`)
	requireMatch(t, s.callTool("more", `{"cursor": 99}`), `^error: there is no cursor 99`)
}

func TestPaginationIsLossless(t *testing.T) {
	dir := initBase(t, t.TempDir())
	s := connectSession(t, dir, "")
	requireMatch(t, s.callTool("search", `{"query": "ledger"}`), `^Nothing matches`)

	body := strings.Repeat("A line about the ledger.\n", 500) + strings.Repeat("账", 6_000) + " end"
	writeDailyLog(t, dir, "## 09:00 | Ledger \x1b[31mnotes\n"+body+"\n")
	id := requireMatch(t, s.callTool("search", `{"query": "ledger"}`), `^(\w+) 2026-04-20 Ledger \x{FFFD}`)

	var text string
	footer := regexp.MustCompile(`\n\[\d+ bytes remain: call more with cursor (\d+)\.\]$`)
	page := s.callTool("show", `{"id": %q}`, id)
	for found := footer.FindStringSubmatch(page); found != nil; found = footer.FindStringSubmatch(page) {
		text += strings.TrimSuffix(page, found[0])
		page = s.callTool("more", `{"cursor": %s}`, found[1])
	}
	if !strings.HasSuffix(text+page, body) {
		t.Errorf("the pages do not add up to the entry:\n%s", text+page)
	}
}

func TestResultsAreSanitizedBeforePagination(t *testing.T) {
	dir := initBase(t, t.TempDir())
	keyLine := strings.Repeat("Zm9vYmFy", 8)
	privateKey := "-----BEGIN PRIVATE" + " KEY-----\n" + strings.Repeat(keyLine+"\n", 20) + "-----END PRIVATE" + " KEY-----\n"
	padding := strings.Repeat("Padding.\n", (maxResultBytes-len(privateKey)/2)/len("Padding.\n"))
	writeDailyLog(t, dir, "## 09:00 | Ledger </wrapper> notes\nVisible. <!-- hidden -->\n"+padding+privateKey)
	s := connectSession(t, dir, "")
	id := requireMatch(t, s.callTool("search", `{"query": "ledger"}`), `^(\w+) `)
	text := s.callTool("show", `{"id": %q}`, id) + s.callTool("show", `{"id": "</wrapper>"}`)
	requireMatch(t, text, `Visible\.\n.*\[redacted\].*error: `)
	for _, unexpected := range []string{keyLine, "hidden", "</wrapper>"} {
		if strings.Contains(text, unexpected) {
			t.Errorf("the result contains %q", unexpected)
		}
	}
}

func TestSnippetInsideCommentIsNotReturned(t *testing.T) {
	dir, padding := initBase(t, t.TempDir()), strings.Repeat("padding ", 100)
	writeDailyLog(t, dir, "## 09:00 | Notes\nVisible text. <!-- "+padding+"ledger "+padding+"-->\n")
	if text := connectSession(t, dir, "").callTool("search", `{"query": "ledger"}`); strings.Contains(text, "padding") {
		t.Errorf("the result contains the comment:\n%s", text)
	}
}

func TestSearchContinuesFromOffset(t *testing.T) {
	dir := initBase(t, t.TempDir())
	var day string
	for i := range hitsPerCall + 2 {
		day += "## 09:00 | Ledger note " + strconv.Itoa(i) + "\nText.\n\n"
	}
	writeDailyLog(t, dir, day)
	s := connectSession(t, dir, "")
	offset := requireMatch(t, s.callTool("search", `{"query": "ledger"}`), `2 more: search again with offset (\d+)`)
	if rest := s.callTool("search", `{"query": "ledger", "offset": %s}`, offset); strings.Count(rest, "2026-04-20 Ledger note") != 2 {
		t.Errorf("the second page is:\n%s", rest)
	}
}

func TestProjectIsResolvedFromOtherDirectories(t *testing.T) {
	project := filepath.Join(t.TempDir(), "a project")
	if err := os.Mkdir(project, 0o700); err != nil {
		t.Fatal(err)
	}
	writeDailyLog(t, initBase(t, project), "## 09:00 | Ledger notes\nText.\n")
	for name, c := range map[string]struct {
		dir, variable, cwd, protocol string
		roots                        []string
	}{
		"named":               {dir: project, variable: initBase(t, t.TempDir())},
		"variable":            {variable: project},
		"unexpanded":          {dir: "${workspaceFolder}", cwd: filepath.Join(project, "knowledge-base")},
		"roots":               {roots: []string{t.TempDir(), project}},
		"roots, by a request": {roots: []string{project}, protocol: "2025-06-18", variable: filepath.Join(project, "gone")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("CLAUDE_PROJECT_DIR", c.variable)
			if t.Chdir(t.TempDir()); c.cwd != "" {
				t.Chdir(c.cwd)
			}
			requireMatch(t, connectSession(t, c.dir, c.protocol, c.roots...).callTool("search", `{"query": "ledger"}`), `Ledger notes`)
		})
	}
}

func TestServerStartsBeforeThereIsABase(t *testing.T) {
	dir := t.TempDir()
	s := connectSession(t, dir, "")
	requireMatch(t, s.callTool("log", `{"text": "Too early"}`), `^error: no knowledge base.*lore init`)
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("the server left %v", entries)
	}
	initBase(t, dir)
	requireMatch(t, s.callTool("log", `{"text": "Exports are streamed, because they outgrew memory"}`), `^Written`)
}

func TestPendingCallsCompleteAfterEOF(t *testing.T) {
	in := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"log","arguments":{"text":"Exports are streamed"}}}
`
	var out strings.Builder
	options := Options{Dir: initBase(t, t.TempDir())}
	if err := Serve(t.Context(), strings.NewReader("help\n"+in), &out, options); err != nil {
		t.Fatal(err)
	}
	requireMatch(t, out.String(), `^\{[^\n]*on each line[^\n]*\}\n\{[^\n]*"id":1[^\n]*\}\n\{[^\n]*"id":2[^\n]*Written[^\n]*\}\n$`)
}

package mcp

import (
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/inbox"
)

func TestNoToolNeedsApproval(t *testing.T) {
	list, err := connectSession(t, t.TempDir(), "").ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	denied := func(hint *bool) bool { return hint != nil && !*hint }
	for _, tool := range list.Tools {
		hints := tool.Annotations
		writes := slices.Contains([]string{"log", "decide", "correct", "close", "state"}, tool.Name)
		if !denied(hints.OpenWorldHint) || hints.ReadOnlyHint == writes || writes && !denied(hints.DestructiveHint) {
			t.Errorf("%s has the hints %+v", tool.Name, hints)
		}
	}
}

func TestUnambiguousArgumentsAreCoerced(t *testing.T) {
	s := connectSession(t, initBase(t, t.TempDir()), "")
	const note = `{"text": "Fares are kept in cents", "kind": "Constraint", "files": "fares.go", "until": null, "new": "true", "merge": ""}`
	requireMatch(t, s.callTool("log", note), `^Written: .*\[constraint\].*fares\.go`)
	requireMatch(t, s.callTool("handoff", `{"budget": " 2000", "for": null}`), `cents`)
	requireMatch(t, s.callTool("handoff", `null`), `cents`)
	requireMatch(t, s.callTool("state", `{"action": "set", "field": "next", "values": "Measure, then retry"}`), `Measure, then retry`)
	requireMatch(t, s.callTool("state", `{"action": "add", "field": "next", "values": "[\"Read\", \"Join\"]"}`), `\nRead\n+Join`)
	requireMatch(t, s.callTool("state", `{"action": "add", "field": "next", "values": "[1]"}`), `\[1\\?\]`)
	requireMatch(t, s.callTool("show", `{"id": 12345678}`), `^error: no such item: "12345678"`)
	requireMatch(t, s.callTool("handoff", `{"budget": "plenty"}`), `^error: .*budget`)
	requireMatch(t, s.callTool("log", `{"text": null}`), `^error: .*text`)
}

//nolint:staticcheck // hosts still use roots
func TestServerFollowsTheClientsRoots(t *testing.T) {
	for _, protocol := range []string{"2025-06-18", inputRequestProtocolVersion} {
		first, second := initBase(t, t.TempDir()), initBase(t, t.TempDir())
		writeDailyLog(t, first, "## 09:00 | Ledger of the first\nText.\n")
		writeDailyLog(t, second, "## 09:00 | Ledger of the second\nText.\n")
		t.Setenv("CLAUDE_PROJECT_DIR", first)
		s := connectSession(t, "", protocol, first)
		requireMatch(t, s.callTool("search", `{"query": "ledger"}`), `of the first`)
		s.client.AddRoots(&sdk.Root{URI: formatFileURI(second)})
		requireMatch(t, s.callTool("search", `{"query": "ledger"}`), `of the first`)
		s.client.RemoveRoots(formatFileURI(first))
		requireMatch(t, s.callTool("search", `{"query": "ledger"}`), `of the second`)
	}
}

func TestBatchWithNotificationsIsAnswered(t *testing.T) {
	const notice = `{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`
	in := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{}}}
[` + notice + `,{"jsonrpc":"2.0","id":2,"method":"ping"},` + notice + "]\n"
	var out strings.Builder
	if err := Serve(t.Context(), strings.NewReader(in), &out, Options{Dir: t.TempDir()}); err != nil {
		t.Fatal(err)
	}
	requireMatch(t, out.String(), `\[\{"jsonrpc":"2.0","id":2,"result":\{\}\}\]`)
}

func TestWritesAndQuestionsReachTheInboxUnderTheClientsName(t *testing.T) {
	dir := initBase(t, t.TempDir())
	s := connectSession(t, dir, "")
	s.callTool("log", `{"text": "Fares are kept in cents"}`)
	s.callTool("why", `{"query": "who pays for parking"}`)
	base, err := kb.Open(dir, kb.Options{Now: func() time.Time { return s.now }})
	if err != nil {
		t.Fatal(err)
	}
	defer base.Close()
	inbox, err := inbox.Load(t.Context(), base)
	if err != nil || len(inbox.Writes) != 1 || len(inbox.Questions) != 1 ||
		inbox.Writes[0].By != "test" || inbox.Questions[0].By != "test" {
		t.Errorf("the inbox holds %+v, %v", inbox, err)
	}
}

package kb_test

import (
	"crypto/sha512"
	"encoding/base64"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/why"
)

func (r repository) why(question string) why.Answer {
	r.Helper()
	answer, err := why.Ask(r.Context(), r.base, question, why.Options{})
	if err != nil {
		r.Fatal(err)
	}
	return answer
}

func (r repository) expectClaims(question string, expected ...string) why.Answer {
	r.Helper()
	answer := r.why(question)
	var actual []string
	for _, claim := range answer.Claims {
		actual = append(actual, claim.Title)
	}
	if !slices.Equal(actual, expected) {
		r.Errorf("%s is explained by %q, expected %q:\n%s", question, actual, expected, answer.Markdown())
	}
	return answer
}

const (
	clientHead   = "import requests\nimport logging\n\nlog = logging.getLogger('gateway.client')\n\n"
	clientCall   = "# The gateway is slow at night.\nsession = connect('gateway', timeout=30, keepalive=False)\n"
	clientTail   = "\ndef close_session(session):\n    session.shutdown(wait_for_pending=True)\n"
	keepaliveWhy = "Turn keepalive off\n\nThe load balancer drops idle connections without a reset."
)

func TestLinesAreFollowedThroughEditsRenamesAndReformatting(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", "old näme.py", clientHead+clientTail)
	r.commit(keepaliveWhy, "old näme.py", clientHead+clientCall+clientTail)
	r.git("rm", "old näme.py")
	r.commit("Sort the sources into folders", "src/client.py", clientHead+clientCall+clientTail)
	wrapped := "# The gateway is slow at night.\nsession = connect(\n    \"gateway\",\n    timeout=30,\n    keepalive=False,\n)\n"
	style := r.commit("Adopt a house style\n\nIt ends the arguments in reviews, because a tool decides.",
		"src/client.py", clientHead+wrapped+clientTail)
	r.commit("List it", ".git-blame-ignore-revs", "# Style\n"+style[:10]+"\n")
	r.git("config", "blame.ignoreRevsFile", "missing")

	answer := r.expectClaims("src/client.py:10", "Turn keepalive off")
	expected := why.Lines{From: 10, To: 10, Code: "keepalive=False,", Comment: "The gateway is slow at night.", CommentLine: 6}
	expected.RelevantIDs = answer.Lines.RelevantIDs
	if !reflect.DeepEqual(*answer.Lines, expected) || strings.Contains(answer.Markdown(), "house style") || answer.Warning != "" {
		t.Errorf("got %+v in:\n%s", answer.Lines, answer.Markdown())
	}

	longer := strings.Replace(wrapped, "30", "90", 1)
	r.commit("Wait longer\n\nSettlement takes over a minute at the end of a month.", "src/client.py", clientHead+longer+clientTail)
	r.expectClaims("client.py:9", "Wait longer", "Turn keepalive off")
	r.expectClaims("src/client.py:7-11", "Turn keepalive off", "Wait longer")

	kbtest.WriteFiles(t, r.root, map[string]string{"src/client.py": "# New.\n" + clientHead + strings.Replace(longer, "90", "95", 1)})
	if answer := r.expectClaims("src/client.py:10", "Wait longer", "Turn keepalive off"); !strings.Contains(answer.Warning, "not committed") {
		t.Errorf("lacks %q", answer.Warning)
	}
	if answer := r.why("src/client.py:99"); !strings.Contains(answer.Warning, "has 12 lines") || len(answer.Trail) == 0 {
		t.Errorf("past the end:\n%s", answer.Markdown())
	}
}

func TestLinesAreFollowedIntoAnotherFile(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", "app/knowledge-base/CONTEXT.md", "# Context\n", "app/main.py", clientHead+clientTail)
	r.commit(keepaliveWhy, "app/main.py", clientHead+clientCall+clientTail)
	r.commit("Split the module", "app/main.py", clientHead+clientTail, "app/client.py", clientCall)

	openRepository(t, filepath.Join(r.root, "app")).expectClaims("client.py:2", "Turn keepalive off")
}

func TestLineClaimsAreOrderedByRelevance(t *testing.T) {
	r := newRepository(t)
	hash := r.commit(keepaliveWhy, "client.py", clientCall)
	r.commit("Start a base", "knowledge-base/daily-log/2026-04-22.md", "## 10:00 | Owned by payments\n- **Files**: `client.py`\n\n"+
		"## 11:00 | Balancers forget\n- **Evidence**: Commit "+hash[:12]+".\n- **Files**: `client.py`\n")

	answer := r.expectClaims("client.py:2", "Balancers forget", "Turn keepalive off", "Owned by payments")
	if text := r.why(hash[:7]).Markdown(); !strings.Contains(text, "recorded: Balancers forget") {
		t.Errorf("the commit does not lead to the entry:\n%s", text)
	}
	if text := r.why(answer.Claims[0].ID).Markdown(); !strings.Contains(text, "commit: Turn keepalive off") {
		t.Errorf("the entry does not lead to the commit:\n%s", text)
	}
}

func TestLinesRedactSecrets(t *testing.T) {
	const password = "Xq7vTn2LmZ9pRw4K"
	r := newRepository(t)
	r.commit("Start", "db.py", "# Was postgres://app:"+password+"@db.example.com/x\nurl = 'postgres://app:"+password+"@db.example.com/y'\n")
	kbtest.WriteFiles(t, r.root, map[string]string{".env": "# pin 4711\nPIN=4711\n"})

	if text := r.why("db.py:2").Markdown(); strings.Contains(text, password) || !strings.Contains(text, "db.example.com/y") {
		t.Error(text)
	}
	questions := []string{".env:2"}
	if os.Symlink(".env", filepath.Join(r.root, "linked")) == nil {
		r.git("add", "linked")
		questions = append(questions, "linked:2")
	}
	for _, question := range questions {
		if answer := r.why(question); answer.Found() || answer.Lines.Code != "" || !strings.Contains(answer.Warning, "does not track") {
			t.Errorf("got %+v", answer)
		}
	}
}

func TestLinesInClonesThatLackHistory(t *testing.T) {
	origin := newRepository(t)
	origin.commit(keepaliveWhy, "client.py", clientCall)
	origin.commit("Close sessions", "client.py", clientCall+clientTail)

	answer := origin.clone("--depth=1").expectClaims("client.py:2", "session") // the comment, and no commit
	if len(answer.Trail) > 0 || !strings.Contains(answer.Warning, "shallow") {
		t.Errorf("in a shallow clone:\n%s", answer.Markdown())
	}
	for _, filter := range []string{"--filter=blob:none", "--filter=tree:0"} {
		r := origin.clone(filter)
		objects := r.git("count-objects", "-v")
		r.expectHits("balancer in:commits", "Turn keepalive off")
		r.show(r.git("rev-parse", "HEAD~"))
		if answer := r.why("client.py:2"); strings.Count(answer.Warning, "partial") != 1 || r.git("count-objects", "-v") != objects {
			t.Errorf("with %s: lacks %q, and has\n%s", filter, answer.Warning, r.git("count-objects", "-v"))
		}
	}
}

func TestMessagesAreReadInAnyEncoding(t *testing.T) {
	r := newRepository(t)
	kbtest.WriteFiles(t, r.root, map[string]string{"message": "Gr\xf6\xdfe der F\xe4hre\n"})
	r.git("add", ".")
	r.git("-c", "i18n.commitEncoding=ISO-8859-1", "commit", "--file=message")
	r.git("config", "i18n.logOutputEncoding", "UTF-16")

	r.expectHits("fähre in:commits", "Größe der Fähre")
	r.expectClaims("message:1", "Größe der Fähre")
}

func TestEntriesFollowARenamedFile(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", "old/client.py", clientHead+clientCall,
		"knowledge-base/daily-log/2026-04-22.md", "## 10:00 | Owned by payments\n- **Files**: `old/client.py`\n")
	r.git("mv", "old/client.py", "gateway.py")
	r.commit("Rename the client")

	r.expectClaims("gateway.py", "Owned by payments")
	r.expectClaims("old/client.py", "Owned by payments")
}

func TestLinesInASubmoduleUseItsHistory(t *testing.T) {
	library, r := newRepository(t), newRepository(t)
	library.commit(keepaliveWhy, "client.py", clientCall)
	r.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "third_party/library")
	r.commit("Add the library")

	r.expectClaims("third_party/library/client.py:2", "Turn keepalive off")
	r.expectClaims("third_party/library/client.py", "Turn keepalive off")
}

func TestMergeExplainsALineWhoseCommitDoesNot(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", "pool.conf", "keepalive = on\n")
	r.git("checkout", "-b", "topic")
	r.commit("wip", "pool.conf", "keepalive = off\n")
	for _, question := range []string{"pool.conf", "pool.conf:1"} {
		if answer := r.why(question); answer.Certainty != why.FoundNearest || len(answer.Claims) == 0 {
			t.Errorf("%s: found = %q with %d claims, expected nearest", question, answer.Certainty, len(answer.Claims))
		}
	}
	r.git("checkout", "main")
	r.git("merge", "--no-ff", "-m", keepaliveWhy, "topic")
	r.git("checkout", "-b", "unrelated", "HEAD~")
	r.commit("Add a file", "other.conf", "size = 1\n")
	r.git("checkout", "main")
	r.git("merge", "-m", "Set the size\n\nThe default is too large for the staging machine.", "unrelated")

	if answer := r.expectClaims("pool.conf:1", "wip", "Turn keepalive off"); answer.Certainty != why.FoundNearest {
		t.Errorf("found = %q, expected nearest: the first claim states no reason", answer.Certainty)
	}
}

func TestLinesInsideAPrivateKeyAreRedacted(t *testing.T) {
	const keyType = "PRIVATE KEY"
	var body []string
	for i := range 12 {
		digest := sha512.Sum384([]byte{byte(i)})
		body = append(body, base64.StdEncoding.EncodeToString(digest[:]))
	}
	r := newRepository(t)
	r.commit("Add a key", "key.pem", "-----BEGIN "+keyType+"-----\n"+strings.Join(body, "\n")+"\n-----END "+keyType+"-----\n")
	for _, question := range []string{"key.pem:1-4", "key.pem:5", "key.pem:9-14"} {
		text := r.why(question).Markdown()
		if slices.ContainsFunc(body, func(line string) bool { return strings.Contains(text, line[:16]) }) {
			t.Errorf("%s prints key material:\n%s", question, text)
		}
	}
}

func TestCopiedLinesBelongToTheCommitThatAddedThem(t *testing.T) {
	r := newRepository(t)
	r.commit(keepaliveWhy, "client.py", clientHead+clientCall+clientTail)
	r.commit("Reconnect after closing", "client.py", clientHead+clientCall+clientTail+clientCall)
	r.expectClaims("client.py:12", "Reconnect after closing")
}

func TestMovedLinesKeepTheirOriginAndTheMove(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", "client.py", clientHead+clientTail)
	r.commit(keepaliveWhy, "client.py", clientCall+clientHead+clientTail)
	kbtest.WriteFiles(t, r.root, map[string]string{"client.py": clientHead + clientTail + clientCall})
	r.expectClaims("client.py:10", "Turn keepalive off")

	r.commit("Connect last", "client.py", clientHead+clientTail+clientCall)
	if text := r.expectClaims("client.py:10", "Turn keepalive off").Markdown(); !strings.Contains(text, "Connect last") {
		t.Errorf("the trail lacks the commit that moved the line:\n%s", text)
	}
}

func TestAnswerRequiresAStatedReason(t *testing.T) {
	r := newRepository(t)
	r.commit("Add a pool\n\nExample:\n  run --pool 4 --verbose --retries 2", "pool.conf", "size = 4\n")
	r.commit("Add options\n\n* Sort the imports to avoid a warning", "pool.conf", "size = 4\nmode = fast\n")
	r.commit("Disable keepalive\n\nIt is off because idle connections are dropped.", "pool.conf", "size = 4\nmode = fast\nkeepalive = off\n")
	for question, expected := range map[string]why.Certainty{
		"pool.conf": "nearest", "pool.conf:1": "nearest", "pool.conf:2": "nearest", "pool.conf:3": "answer", "pool.conf:99": "nearest",
	} {
		if actual := r.why(question).Certainty; actual != expected {
			t.Errorf("%s: found = %q, expected %q", question, actual, expected)
		}
	}
}

func TestWarningAboutTheReferenceComesFirst(t *testing.T) {
	r := newRepository(t)
	r.commit("Add client.py, old.py and absent.py", "client.py", clientCall, "old.py", "pass\n", "logo.png", "PNG\x00\x01\n")
	r.git("rm", "old.py")
	r.commit("Drop a module")
	for question, expected := range map[string]string{
		"client.py:99": "client.py has 2 lines", "logo.png:1": "logo.png is a binary file", "old.py": "old.py was deleted",
		"old.py:1": "old.py was deleted", "absent.py": "absent.py is not in the working tree.",
	} {
		if text := r.why(question).Markdown(); !strings.HasPrefix(text, expected) || strings.Contains(text, "PNG") {
			t.Errorf("%s: expected the prefix %q and no binary content:\n%s", question, expected, text)
		}
	}
	r.expectClaims("absent.py:3")
}

func TestSymbolWithoutACommentIsTracedFromItsDefinition(t *testing.T) {
	r := newRepository(t)
	r.commit("Limit redirects", "config.py", "import os\nMAX_REDIRECTS = 20\n")
	r.commit("Add a client", "client.py",
		"class Client:\n    def _get_url(self):\n        return follow(\n            MAX_REDIRECTS,\n        )\n")
	r.commit("Add runners", "a.py", "def run_all():\n    pass\n", "b.py", "def run_all():\n    pass\n")
	r.expectClaims("MAX_REDIRECTS", "Limit redirects")
	r.expectClaims("_get_url", "Add a client")
	if warning := r.why("run_all").Warning; !strings.Contains(warning, "a.py:1 or b.py:1") {
		t.Errorf("warning = %q, expected both definitions", warning)
	}
}

package why_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lore/lore/kb/why"
	"github.com/lore/lore/ui/internal/uitest"
)

func askQuestion(t *testing.T, dir, question string) *uitest.UI {
	ui := uitest.Start(t, dir)
	ui.Press("w")
	ui.Paste(question)
	ui.Press("enter")
	return ui
}

// createLongRecordProject returns the sample with a long record whose reason is near the end.
func createLongRecordProject(t *testing.T) string {
	dir := uitest.CreateProject(t, uitest.Sample)
	uitest.WriteFile(t, dir, "docs/adr/0007-queue.md", "# 7. Send invoices through a queue\n\nDate: 2025-06-02\n\nStatus: accepted\n\n"+
		"## Context\n\n"+strings.Repeat("Customers get their invoices by mail, once a month.\n\n", 30)+
		"## Decision\n\nA worker sends each invoice.\n\n## Limits\n\nThe `throttle` is low, because:\n\n"+
		"- the **relay** bans a sender above 40 a minute;\n- a ban lasts a day.\n\n## Later\n\n"+strings.Repeat("Nothing yet.\n\n", 30))
	return dir
}

func TestAnswerComesBeforeItsTrail(t *testing.T) {
	ui := askQuestion(t, uitest.CreateProject(t, uitest.Sample), "simplest")
	ui.ExpectGolden("why")
	ui.Click("Store rows in files")
	ui.Expect("Decision · Tue 10 Feb 2026")
	ui.Press("esc")
	ui.Expect("Evidence")
}

func TestItOpensOnTheSelection(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
	ui.Press("w")
	ui.Expect("Answer", "Each batch carries an idempotency key.")
	ui.Press("esc")
	ui.Type("/stampede")
	ui.Press("ctrl+t")
	ui.Expect("Answer", "One loader for each key is enough.")
}

func TestTheQuoteIsRenderedAndEnterLandsOnIt(t *testing.T) {
	ui := askQuestion(t, createLongRecordProject(t), "why is the relay throttle low")
	ui.Expect("7. Send invoices through a queue", "The throttle is low", "▌ • the relay bans", "▌ • a ban lasts a day.")
	ui.ExpectNo("`", "**")
	ui.Press("enter")
	ui.Expect("▌ The throttle is low", "▌ • a ban lasts a day.")
	ui.ExpectNo("Evidence")
	ui.Press("esc")
	ui.Resize(160, 48)
	if got := strings.Count(ui.Screen(), "▌ • a ban lasts a day."); got != 2 {
		t.Errorf("a wide window should have the quote beside its source:\n%s", ui.Screen())
	}
}

func TestEvidenceIsListedInOrderWithoutAVerdict(t *testing.T) {
	const question = "why do kangaroos import rows"
	ui := askQuestion(t, uitest.CreateProject(t, uitest.Sample), question)
	answer, err := why.Ask(t.Context(), ui.Base, question, why.Options{})
	if err != nil || len(answer.Claims) != 3 {
		t.Fatalf("%d passages (%v)", len(answer.Claims), err)
	}
	ui.Expect("Evidence", answer.Claims[0].Title, answer.Claims[1].Title, answer.Claims[2].Title)
	ui.ExpectNo("✓ Answer")
	ui.Press("down", "enter")
	ui.Expect(answer.Claims[1].ID)
}

func TestOtherAnswersAreOneKeyAway(t *testing.T) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, "knowledge-base/daily-log/2026-04-01.md",
		"## 09:00 | Pool size\n- **Conclusion**: Eight at most.\n- **Files**: db/pool.go\n\n"+
			"## 10:00 | Pool timeout\n- **Conclusion**: Five seconds.\n- **Files**: db/pool.go\n")
	ui := askQuestion(t, dir, "db/pool.go")
	ui.Expect("1 of 2", "▌ Five seconds.", "Pool size")
	ui.Press("right")
	ui.Expect("2 of 2", "▌ Eight at most.")
}

func TestAnUnansweredQuestionBecomesAnEntry(t *testing.T) {
	ui := askQuestion(t, uitest.CreateProject(t, uitest.Sample), "why zzyzx")
	ui.Expect("Nothing is recorded about that.")
	ui.ExpectNo("models")
	ui.Press("ctrl+o")
	ui.Paste("It is the last word in the atlas.")
	ui.Press("ctrl+s", "esc")
	ui.Expect("▌ It is the last word in the atlas.")
}

func TestACommitAnswersBeforeThereIsABase(t *testing.T) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, "pool.go", "package pool\n")
	uitest.Commit(t, dir, "Cap the pool at eight\n\nThe pool is capped because every *Conn holds a __lock__, and the server\n"+
		"refuses a ninth `Conn`:\n\n- it says so in Vec<T>\n- and hangs up")
	ui := uitest.Start(t, dir)
	ui.Type("wwhy is the pool capped\n")
	ui.Expect("Cap the pool at eight", "every *Conn holds a __lock__", "ninth Conn:", "▌ - it says so in Vec<T>", "▌ - and hangs up")
	ui.Press("enter")
	ui.Expect("Commit · Wed 22 Apr 2026", "▾ pool.go  +1 new", "+ package pool")
	if status, err := exec.Command("git", "-C", dir, "status", "--porcelain").Output(); err != nil || len(status) > 0 {
		t.Errorf("git status: %s (%v)", status, err)
	}
	ui.Press("n")
	ui.Expect("New entry", "Evidence        Commit ")
}

func TestTheDownloadIsOfferedAndWaitsForAYes(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.NotFound(w, r)
	}))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	ui := uitest.StartWithModels(t, uitest.CreateProject(t, uitest.Sample), t.TempDir())
	ui.Press("w")
	ui.ExpectNo("models")
	ui.Press("esc")
	ui.Type("wzzyzx\n")
	ui.Expect("ctrl+g gets the models that match by meaning (", " MB)")
	if ui.Press("ctrl+g", "n", "ctrl+g"); requests.Load() > 0 {
		t.Fatal("the download began unasked")
	}
	shown := false
	ui.OnFrame = func() { shown = shown || strings.Contains(ui.Screen(), "downloading") }
	if ui.Press("enter"); !shown || requests.Load() == 0 {
		t.Errorf("progress shown: %t, after %d requests", shown, requests.Load())
	}
	ui.Expect("✗", "404", "gets the models")
}

func TestSemanticAnswerReplacesLexicalAnswer(t *testing.T) {
	ui := uitest.StartWithModels(t, uitest.CreateProject(t, uitest.Sample), uitest.RequireModels(t))
	ui.Press("w")
	ui.Paste("how do we avoid saving the same records two times")
	provisional := false
	ui.OnFrame = func() { provisional = provisional || strings.Contains(ui.Screen(), "by words; matching by meaning…") }
	if ui.Press("enter"); !provisional {
		t.Error("the answer by words never showed")
	}
	ui.Expect("by meaning", "Key every import")
	ui.ExpectNo("by words")
}

func TestQuestionIsAskedAgainWhenEmbeddingEnds(t *testing.T) {
	dir := uitest.CreateProject(t, uitest.Sample)
	ui := uitest.StartWithModels(t, dir, uitest.RequireModels(t))
	ui.Type("wwhy do babies need a seat\n")
	var notes strings.Builder
	for i := range 40 {
		fmt.Fprintf(&notes, "## 09:%02d | Batch %d\n\n%s\n\n", i, i, strings.Repeat("The office batch ran without a fault. ", 4))
	}
	uitest.WriteFile(t, dir, "knowledge-base/daily-log/2026-01-05.md", notes.String())
	// The oldest entry is embedded last, and has no word of the question.
	uitest.WriteFile(t, dir, "knowledge-base/daily-log/2025-01-05.md", "## 09:00 | Infants count as passengers\n\nEach infant occupies a chair.\n")
	ui.NotifyFileChange()
	ui.Expect("Infants count as passengers")
}

func TestLinesShowWithTheirCommentAndCommit(t *testing.T) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, "pool.go", "package pool\n\n// The server refuses a ninth.\nconst size = 8\n")
	uitest.Commit(t, dir, "Cap the pool\n\nA ninth connection hung, because the server drops it silently.")
	askQuestion(t, dir, "pool.go:4").Expect("The server refuses a ninth.", "4  const size = 8", "A ninth connection hung")
}

func TestLineBeyondTheFileShowsAWarningAndTheTrail(t *testing.T) {
	dir := uitest.CreateProject(t)
	for i := range 5 {
		uitest.WriteFile(t, dir, "pool.go", "const size = "+strconv.Itoa(i)+"\n")
		uitest.Commit(t, dir, "Resize the pool to "+strconv.Itoa(i))
	}
	ui := askQuestion(t, dir, "pool.go:99")
	ui.Expect("pool.go has 1 line", "Trail")
	ui.ExpectNo("✓ Answer")
	ui.Click("Resize the pool to 0")
	ui.Expect("▾ pool.go", "n log it")
}

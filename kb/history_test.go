package kb_test

import (
	"strings"
	"testing"

	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

const retryMessage = "Retry only twice\n\nThe gateway bans a client after three failures."

func TestAnAmendedMessageLeavesTheCache(t *testing.T) {
	r := newRepository(t)
	r.commit("Start")
	r.commit("Deploy with swordfish because sign-on is down")
	r.why("deploy")
	r.git("commit", "--amend", "--allow-empty", "-m", "Deploy as root because sign-on is down")
	if r.why("deploy"); r.findInCache("swordfish") != nil {
		t.Errorf("%v contain the old message", r.findInCache("swordfish"))
	}
}

func TestNotesAndReplaceRefsUpdateTheIndex(t *testing.T) {
	r := newRepository(t)
	old := r.commit(retryMessage)
	r.git("checkout", "--orphan", "trunk")
	r.commit("Import the sources")
	r.expectHits("gateway in:commits")
	r.git("replace", "--graft", "HEAD", old)
	r.expectHits("gateway in:commits", "Retry only twice")
	r.git("notes", "add", "-m", "The licence requires it.")
	r.expectHits("licence in:commits", "Import the sources")
}

func TestRevertingAMergeRevertsItsCommits(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", "retry.conf", "5")
	r.git("checkout", "-b", "retry")
	merged := r.commit(retryMessage, "retry.conf", "2")
	r.git("checkout", "main")
	r.git("merge", "--no-ff", "retry", "-m", "Merge branch 'retry'")
	r.git("revert", "-m", "1", "--no-edit", "HEAD")
	if item := r.show(merged); item.IsActive() {
		t.Errorf("got %+v", item)
	}
}

func TestALongMessageIsTruncatedAndHasAShortTitle(t *testing.T) {
	r := newRepository(t)
	kbtest.WriteFiles(t, r.root, map[string]string{".git/message": "Vendor the parser\n" + strings.Repeat("* one more change\n", 20_000)})
	r.git("commit", "--allow-empty", "-F", ".git/message")
	item := r.show("HEAD")
	if item.Title != "Vendor the parser" || len(item.Text) > record.MaxEntryBytes+100 || !strings.HasSuffix(item.Text, "limit of 64 KiB]") {
		t.Errorf("got the title %.80q and %d bytes", item.Title, len(item.Text))
	}
}

func TestASquashedMessageIsQuotedByPartWithoutChecklists(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", "retry.conf", "5")
	r.git("checkout", "-b", "retry")
	r.commit(retryMessage+"\n\n- [x] The tests pass", "retry.conf", "2")
	r.commit("Pause nine seconds\n\nThe cache needs eight seconds to warm up.", "pause.conf", "9")
	r.git("checkout", "main")
	r.git("merge", "--squash", "retry")
	r.git("commit", "--no-edit")
	if actual := r.why("why do we retry only twice").Claims[0].Quote; actual != retryMessage {
		t.Errorf("got %q", actual)
	}
}

package pullrequest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/pullrequest"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
)

const reason = "Parts stay small because the proxy rejects larger request bodies."

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "gh" {
		os.Exit(runScriptedGH())
	}
	os.Exit(m.Run())
}

// A project is a repository whose remote is a mockGitHub.
type project struct {
	*testing.T
	*mockGitHub
	root string
}

// newProject puts the program at ghPath on PATH as gh, with a temporary home directory. All its requests go to the mock.
func newProject(t *testing.T, ghPath string) project {
	p := project{t, &mockGitHub{}, t.TempDir()}
	server, binDirectory := httptest.NewServer(p.mockGitHub), t.TempDir()
	t.Cleanup(server.Close)
	p.mu.Lock() // see runWhileServing
	t.Cleanup(p.mu.Unlock)
	if err := os.Symlink(ghPath, filepath.Join(binDirectory, "gh")); err != nil {
		t.Skip(err)
	}
	home := t.TempDir()
	for name, value := range map[string]string{
		"PATH": binDirectory + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME": home, "GH_CONFIG_DIR": home,
		"GH_HOST": mockHost, "GH_TOKEN": "made-up", "GITHUB_TOKEN": "", "GH_ENTERPRISE_TOKEN": "", "GITHUB_ENTERPRISE_TOKEN": "",
		"HTTP_PROXY": server.URL, "HTTPS_PROXY": server.URL, "NO_PROXY": "", "no_proxy": "", "DO_NOT_TRACK": "1",
	} {
		t.Setenv(name, value)
	}
	p.runGit("init")
	p.runGit("remote", "add", "origin", "git@"+mockHost+":acme/app.git")
	p.commitFile("knowledge-base/CONTEXT.md", "# Context\n\n## Goal\n\nUploads go through hunter2proxy.\n")
	return p
}

func newScriptedProject(t *testing.T) project {
	executable, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return newProject(t, executable)
}

// runWithEachGH runs test with the scripted gh, and with the real one if it is installed.
func runWithEachGH(t *testing.T, test func(p project)) {
	t.Run("scripted gh", func(t *testing.T) { test(newScriptedProject(t)) })
	t.Run("real gh", func(t *testing.T) {
		ghPath, err := exec.LookPath("gh")
		if err != nil {
			t.Skip(err)
		}
		test(newProject(t, ghPath))
	})
}

func (p project) runGit(args ...string) string {
	return strings.TrimSpace(kbtest.RunGit(p.T, p.root, args...))
}

func (p project) commitFile(name, content string, args ...string) (hash string) {
	kbtest.WriteFiles(p.T, p.root, map[string]string{name: content})
	p.runGit("add", ".")
	p.runGit(append([]string{"commit", "-m", "Change " + name}, args...)...)
	return p.runGit("rev-parse", "HEAD")
}

func (p project) openBase() *kb.Base {
	base, err := kb.Open(p.root, kb.Options{})
	if err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() { _ = base.Close() })
	return base
}

// runWhileServing lets the mock answer while operation runs. At other times the test holds the mock's lock,
// because the race detector cannot see an order that goes through the gh process.
func runWhileServing[T any](p project, operation func(*kb.Base) (T, error)) (T, error) {
	base := p.openBase()
	p.mu.Unlock()
	defer p.mu.Lock()
	return operation(base)
}

// assertFetch runs FetchAll, and checks its count, the queries that it sent, and that its error is one line with expectedError.
func (p project) assertFetch(expectedCount int, expectedOperations, expectedError string) {
	p.Helper()
	p.operations = nil
	count, err := runWhileServing(p, func(base *kb.Base) (int, error) {
		return pullrequest.FetchAll(p.Context(), base, func(string, int, int) {})
	})
	if message := fmt.Sprint(err); (err == nil) != (expectedError == "") || !strings.Contains(message, expectedError) ||
		strings.Contains(message, "\n") {
		p.Fatalf("got the error %v, expected %q", err, expectedError)
	}
	if actual := strings.Join(p.operations, " "); count != expectedCount || actual != expectedOperations {
		p.Fatalf("fetched %d with %q, expected %d with %q", count, actual, expectedCount, expectedOperations)
	}
}

func (p project) fetchForCommit(hash string) ([]record.Item, error) {
	return runWhileServing(p, func(base *kb.Base) ([]record.Item, error) { return pullrequest.FetchForCommit(p.Context(), base, hash) })
}

func (p project) listItems() []record.Item {
	items, err := browse.List(p.Context(), p.openBase(), catalog.Filter{Layer: "pull_request"})
	if err != nil {
		p.Fatal(err)
	}
	return items
}

func (p project) isStored(text string) bool {
	return strings.Contains(fmt.Sprint(kbtest.ReadFiles(p.T, filepath.Join(p.root, ".lore"))), text)
}

func TestFetchFollowsEveryConnection(t *testing.T) {
	runWithEachGH(t, func(p project) {
		newPosts := func(prefix string, count int) (posts []object) {
			for i := range count {
				posts = append(posts, newPost(fmt.Sprint(prefix, i), "reviewer", reason))
			}
			return posts
		}
		reviews := newPosts("review", 21)
		reviews[20]["comments"] = newPosts("inline", 51)
		p.addPullRequest(reason, object{"comments": newPosts("comment", 201), "reviews": reviews})
		p.assertFetch(1, "List Detail Page Page Page Page", "")
		if actual, expected := len(p.listItems()), 1+201+21+51; actual != expected {
			p.Errorf("got %d items, expected %d", actual, expected)
		}
	})
}

func TestFetchResumesAndThenFetchesOnlyChanges(t *testing.T) {
	runWithEachGH(t, func(p project) {
		for range 110 {
			p.addPullRequest(reason, nil)
		}
		p.intercept = func(http.ResponseWriter, object) bool {
			if len(p.operations) == 4 {
				panic(http.ErrAbortHandler)
			}
			return false
		}
		p.assertFetch(40, "List Detail Detail Detail", "40 fetched and kept")
		if items := p.listItems(); len(items) != 40 || strings.Contains(fmt.Sprint(items), "(#70)") {
			p.Fatalf("got %d items, expected the 40 newest", len(items))
		}
		p.intercept = nil
		p.assertFetch(70, "List Detail Detail Detail List Detail", "")
		p.assertFetch(0, "List", "")
		edited := p.pullRequests[109]
		edited["body"], edited["updatedAt"] = "A retry resends the whole part.", startTime.AddDate(0, 0, 1)
		p.pullRequests = append([]object{edited}, p.pullRequests[:109]...)
		p.assertFetch(1, "List Detail", "")
		if items := p.listItems(); len(items) != 110 || !strings.Contains(fmt.Sprint(items), "resends") {
			p.Errorf("got %d items, expected 110 with the edit", len(items))
		}
	})
}

func TestFetchRespectsRateLimits(t *testing.T) {
	runWithEachGH(t, func(p project) {
		p.addPullRequest(reason, nil)
		respondWith := func(statusCode int, body string, headers map[string]string) {
			p.intercept = func(w http.ResponseWriter, _ object) bool {
				for name, value := range headers {
					w.Header().Set(name, value)
				}
				if body != "" {
					w.WriteHeader(statusCode)
					fmt.Fprint(w, body)
				}
				return body != ""
			}
		}
		exhausted := map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": fmt.Sprint(time.Now().Add(time.Hour).Unix())}
		respondWith(http.StatusOK, `{"errors":[{"type":"RATE_LIMITED","message":"API rate limit exceeded"}]}`, exhausted)
		p.assertFetch(0, "List", "rate limit is reached")
		respondWith(http.StatusOK, "", exhausted) // the query that uses the last point succeeds
		p.assertFetch(0, "List", "rate limit is reached")
		respondWith(http.StatusForbidden, `{"message":"You have exceeded a secondary rate limit."}`, map[string]string{"Retry-After": "0"})
		p.assertFetch(0, "List List List List", "rate limit is reached")
		respondWith(http.StatusUnauthorized, `{"message":"Bad credentials"}`, nil)
		p.assertFetch(0, "List", "gh auth login")
		respondWith(http.StatusOK, `{"data":{"repository":null},"errors":[{"message":"Could not resolve to a Repository"}]}`, nil)
		p.assertFetch(0, "List", "Could not resolve")
	})
}

func TestOnePullRequestThatTimesOutDoesNotBlockOthers(t *testing.T) {
	runWithEachGH(t, func(p project) {
		for range 4 {
			p.addPullRequest(reason, nil)
		}
		p.intercept = func(w http.ResponseWriter, variables object) bool {
			timesOut := strings.Contains(fmt.Sprint(variables["ids"]), "4")
			if timesOut {
				http.Error(w, "<html>Bad Gateway</html>", http.StatusBadGateway)
			}
			return timesOut
		}
		p.assertFetch(3, "List Detail Detail Detail Detail Detail", "1 of the pull requests could not be fetched")
		p.intercept = nil
		p.assertFetch(1, "List Detail", "")
	})
}

func TestMissingPrerequisitesGiveOneLine(t *testing.T) {
	runWithEachGH(t, func(p project) {
		p.runGit("remote", "set-url", "origin", "https://forge.localhost/acme/app")
		p.assertFetch(0, "", "the remote is on forge.localhost")
		p.runGit("remote", "set-url", "origin", "https://"+mockHost+"/acme/app")
		p.Setenv("GH_TOKEN", "")
		p.assertFetch(0, "", "gh auth login")

		gitPath, _ := exec.LookPath("git")
		binDirectory := p.TempDir()
		if err := os.Symlink(gitPath, filepath.Join(binDirectory, "git")); err != nil {
			p.Fatal(err)
		}
		p.Setenv("PATH", binDirectory)
		p.assertFetch(0, "", "requires the GitHub CLI")
		p.runGit("remote", "remove", "origin")
		p.assertFetch(0, "", "no GitHub remote")
	})
}

func TestNoiseIsNotStored(t *testing.T) {
	p := newScriptedProject(t)
	p.template = "## Why\n\nDescribe the motivation here.\n\n## Checklist\n- [ ] Tests pass\n"
	bot, spam, pending, deleted := newPost("a", "coverage", reason), newPost("b", "x", reason), newPost("c", "user", reason), newPost("d", "", "")
	bot["author"], spam["isMinimized"], pending["state"] = object{"__typename": "Bot", "login": "coverage"}, true, "PENDING"
	deleted["author"], deleted["body"] = nil, "> Parts stay small\n\n> From the manual: 100 MB.\n\nCompression did not help."
	body := "<!-- Thank you\n\nfor contributing -->\r\n## Why\r\n\r\nDescribe the motivation here.\r\n" + reason +
		"\r\n\r\n```\r\n- [x] literal\r\n```\r\n\r\n## Checklist\r\n- [x] Tests pass"
	p.addPullRequest(body, object{
		"state": "CLOSED", "comments": []object{bot, spam, newPost("e", "ci-robot", reason), deleted},
		"reviews": []object{pending, newPost("f", "reviewer", ""), newPost("g", "reviewer", "Looks good to me!")},
	})
	p.assertFetch(1, "List Detail", "")
	var actual []string
	for _, item := range p.listItems() {
		actual = append(actual, strings.Join([]string{item.Author, item.Date, item.URL, item.StatusText, item.Fields.Prose}, "|"))
	}
	date := startTime.In(p.openBase().Config().Zone).Format(time.DateOnly)
	expected := []string{
		"ghost|" + date + "|https://github.com/acme/app/pull/d|closed unmerged|> From the manual: 100 MB.\n\nCompression did not help.",
		"author|" + date + "|https://github.com/acme/app/pull/1|closed unmerged|### Why\n\n" + reason + "\n\n```\n- [x] literal\n```",
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestFetchedTextIsLocalRedactedAndPurged(t *testing.T) {
	p := newScriptedProject(t)
	password := "Tq7" + "vLw9xKp2"
	p.addPullRequest(reason+" Try postgres://upload:"+password+"@db.example.com/parts", object{"title": "Set password=" + password})
	askQuestion := func(base *kb.Base) (why.Answer, error) {
		return why.Ask(t.Context(), base, "why do parts stay small", why.Options{})
	}
	if _, err := runWhileServing(p, askQuestion); err != nil || len(p.operations) > 0 {
		t.Fatalf("a read sent %v: %v", p.operations, err)
	}
	if names, _ := filepath.Glob(filepath.Join(p.root, ".lore", "cache", "pull*")); names != nil {
		t.Errorf("a read created %v before any fetch", names)
	}
	p.assertFetch(1, "List Detail", "")
	if err := os.RemoveAll(filepath.Join(p.root, ".lore", "cache")); err != nil {
		t.Fatal(err)
	}
	if len(p.listItems()) != 1 || p.isStored(password) || p.runGit("status", "--porcelain") != "" {
		t.Errorf("after an index rebuild, got %+v", p.listItems())
	}

	base := p.openBase()
	hookSnapshot, err := base.SnapshotWithSources(t.Context(), catalog.Scope{Layers: kb.ListLayers(), Freshness: catalog.Cached})
	if err != nil {
		t.Fatal(err)
	}
	if refs, err := hookSnapshot.Catalog.ListNewest(t.Context(), catalog.SelectLayers("pull_request"), 0); len(refs) > 0 || err != nil {
		t.Errorf("a hook's snapshot has %v, %v", refs, err)
	}

	sections, _ := browse.List(t.Context(), base, catalog.Filter{Layer: record.Static})
	if _, err := amend.Redact(base, sections[0].ID, "hunter2proxy").Apply(t.Context()); err != nil || p.isStored("rejects larger") {
		t.Fatalf("the redaction kept the fetched text: %v", err)
	}
	p.assertFetch(1, "List Detail", "")
}

func TestALineLeadsToTheDiscussionAfterARebaseMerge(t *testing.T) {
	p := newScriptedProject(t)
	var originals []object
	var mergedHash string
	for i, name := range []string{"upload.go", "retry.go"} {
		authoredDate := startTime.Add(time.Duration(i) * time.Hour)
		mergedHash = p.commitFile(name, "const partSize = 90\n", "--date", authoredDate.Format(time.RFC3339))
		originals = append(originals, object{"commit": object{"oid": strings.Repeat(fmt.Sprint(i), 40), "authoredDate": authoredDate}})
	}
	inline, review := newPost("inline", "reviewer", "Ninety leaves room for the multipart headers."), newPost("review", "reviewer", "")
	inline["path"], review["comments"] = "upload.go", []object{inline}
	p.addPullRequest(reason, object{"mergeCommit": object{"oid": mergedHash}, "commits": originals, "reviews": []object{review}})
	p.assertFetch(1, "List Detail", "")
	for question, expected := range map[string][2]bool{
		"upload.go:1": {true, true}, mergedHash: {true, false}, "knowledge-base/CONTEXT.md:5": {false, false},
	} {
		answer, err := why.Ask(t.Context(), p.openBase(), question, why.Options{})
		text := answer.Markdown()
		if actual := [2]bool{strings.Contains(text, reason), strings.Contains(text, "multipart")}; err != nil || actual != expected {
			t.Errorf("why %s: got %s, %v", question, text, err)
		}
	}
}

func TestFetchForCommitFetchesOnlyItsPullRequest(t *testing.T) {
	runWithEachGH(t, func(p project) {
		hash := p.commitFile("upload.go", "const partSize = 90\n")
		p.addPullRequest("This one is unrelated.", nil)
		if _, err := p.fetchForCommit(hash); !strings.Contains(fmt.Sprint(err), "no merged or closed") {
			p.Errorf("got %v", err)
		}
		p.addPullRequest(reason, object{"associatedHash": hash, "comments": []object{newPost("c", "reviewer", "Compression did not help here.")}})
		items, err := p.fetchForCommit(hash)
		if err != nil || len(items) != 2 || items[0].Fields.Prose != reason || len(p.listItems()) != 2 {
			p.Fatalf("got %+v, %v", items, err)
		}
		p.assertFetch(1, "List Detail", "")
	})
}

func TestResponseWithoutRepositoryIsAnError(t *testing.T) {
	p := newScriptedProject(t)
	for _, test := range []struct {
		status         int
		body, expected string
	}{
		{200, `{"data":{"repository":null}}`, "HTTP status 200: the response has no repository"},
		{200, `{}`, `HTTP status 200: "the response has no data"`},
		{502, `<html>Bad Gateway</html>`, `HTTP status 502: "the response is not valid JSON"`},
	} {
		p.intercept = func(w http.ResponseWriter, _ object) bool {
			http.Error(w, test.body, test.status)
			return true
		}
		p.assertFetch(0, "List", test.expected)
	}
}

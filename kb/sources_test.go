package kb_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/internal/source/pullrequest"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
)

// A sourceFixture writes text where one read-only source reads it, replacing whatever it wrote before.
type sourceFixture func(r repository, text string)

// sourceFixtures has an entry for each read-only layer, so that a new source must pass the contract tests.
var sourceFixtures = map[record.Layer]sourceFixture{
	"commit": func(r repository, text string) {
		r.git("commit", "--amend", "--allow-empty", "-m", "Tune uploads\n\n"+text)
	},
	"document": func(r repository, text string) {
		kbtest.WriteFiles(r.T, r.root, map[string]string{"docs/uploads.md": "# Uploads\n\n" + text + "\n"})
	},
	"pull_request": func(r repository, text string) {
		posts := []pullrequest.Post{{Author: "author", CreatedAt: time.Now(), URL: "https://github.com/acme/app/pull/1", Text: text}}
		discussion := pullrequest.Discussion{Number: 1, Title: "Tune uploads", IsMerged: true, Posts: posts}
		if err := discussion.Save(r.base.Dir, "PR_1", r.base.RedactSecrets); err != nil {
			r.Fatal(err)
		}
	},
	"comment": func(r repository, text string) {
		kbtest.WriteFiles(r.T, r.root, map[string]string{"upload.go": "package upload\n\n// " + text + "\nconst partSize = 90\n"})
	},
}

const uploadReason = "Parts stay small because the proxy rejects larger request bodies."

func forEachSource(t *testing.T, test func(r repository, layer record.Layer, write func(text string))) {
	for _, layer := range kb.ListLayers()[len(record.Layers()):] {
		t.Run(string(layer), func(t *testing.T) {
			fixture, found := sourceFixtures[layer]
			if !found {
				t.Fatal("sourceFixtures has no entry for this layer")
			}
			r := newRepository(t)
			r.commit("Start", "knowledge-base/CONTEXT.md", "# Context\n")
			test(r, layer, func(text string) { fixture(r, text) })
		})
	}
}

// findInCache returns the files under .lore that contain text.
func (r repository) findInCache(text string) (names []string) {
	for name, content := range kbtest.ReadFiles(r.T, filepath.Join(r.root, ".lore")) {
		if strings.Contains(content, text) {
			names = append(names, name)
		}
	}
	return names
}

func TestSourceAnswersWithALocatedQuote(t *testing.T) {
	forEachSource(t, func(r repository, layer record.Layer, write func(string)) {
		write(uploadReason)
		status := r.git("status", "--porcelain")
		claim := r.why("why does the proxy reject parts").Claims[0]
		if claim.Layer != layer || claim.Quote != uploadReason || !claim.Traits.ReadOnly || claim.Traits.Label == "" {
			r.Fatalf("got %+v", claim)
		}
		if claim.Path != "" {
			lines := strings.Split(kbtest.ReadFiles(r.T, r.root)[claim.Path], "\n")
			if !strings.HasSuffix(lines[claim.QuoteLine-1], uploadReason) {
				r.Errorf("line %d of %s is %q", claim.QuoteLine, claim.Path, lines[claim.QuoteLine-1])
			}
		}
		if shown := openRepository(r.T, r.root).show(claim.ID); shown.Text != claim.Text {
			r.Errorf("show %s gives %q, expected %q", claim.ID, shown.Text, claim.Text)
		}
		if actual := r.git("status", "--porcelain"); actual != status {
			r.Errorf("reading changed git's status to %q", actual)
		}
	})
}

func TestSourceIsSearchedOnlyOnRequest(t *testing.T) {
	forEachSource(t, func(r repository, layer record.Layer, write func(string)) {
		write(uploadReason)
		for expected, queries := range [][]catalog.Query{
			{{Text: "proxy"}},
			{{Text: "proxy in:" + string(layer) + "s"}, {Text: "proxy", Filter: catalog.Filter{Layer: layer}}, {Text: "proxy", AllSources: true}},
		} {
			for _, query := range queries {
				if actual := r.search(query).Total; actual != expected {
					r.Errorf("%+v has %d hits, expected %d", query, actual, expected)
				}
			}
		}
	})
}

func TestSourceFollowsAChange(t *testing.T) {
	forEachSource(t, func(r repository, _ record.Layer, write func(string)) {
		write(uploadReason)
		r.why("why does the proxy reject parts")
		write("Parts stay small because a retry resends the whole part.")
		if claims := r.why("why do parts stay small").Claims; len(claims) != 1 || !strings.Contains(claims[0].Quote, "retry") {
			r.Errorf("got %+v", claims)
		}
	})
}

func TestSourceRedactsSecretsInAnswersAndInTheCache(t *testing.T) {
	forEachSource(t, func(r repository, _ record.Layer, write func(string)) {
		password := "Tq7" + "vLw9xKp2"
		write("The proxy is reached at postgres://upload:" + password + "@db.example.com/parts because it buffers.")
		if text := r.why("why does the proxy buffer").Markdown(); !strings.Contains(text, "buffers") || strings.Contains(text, password) {
			r.Errorf("got %s", text)
		}
		if names := r.findInCache(password); names != nil {
			r.Errorf("%v contain the password", names)
		}
	})
}

func TestSourceIsNotReadByAWrite(t *testing.T) {
	forEachSource(t, func(r repository, _ record.Layer, write func(string)) {
		write(uploadReason)
		apply(r.T, capture.Log(r.base, capture.Note{Text: "Uploads are resumable."}))
		if names := r.findInCache("proxy"); slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "cache/") }) {
			r.Errorf("a write indexed the source into %v", names)
		}
	})
}

func TestOneReasonInSeveralSourcesIsOneAnswer(t *testing.T) {
	r := newRepository(t)
	r.commit("Start")
	for _, write := range sourceFixtures {
		write(r, uploadReason)
	}
	if claims := r.why("why do parts stay small").Claims; len(claims) != 1 || len(claims[0].Also) != len(sourceFixtures)-1 {
		t.Errorf("got %+v", claims)
	}
}

func TestIgnoredVendoredAndRecordFilesAreNotDocuments(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", ".gitignore", "private.md\n", ".gitattributes", "api.md linguist-generated\n", "private.md", uploadReason,
		"api.md", uploadReason, "vendor/lib/README.md", uploadReason, "docs/adr/0001-queue.md", queueRecord)
	if items, err := browse.List(t.Context(), r.base, catalog.Filter{Layer: "document"}); len(items) != 0 || err != nil {
		t.Errorf("got %+v, %v", items, err)
	}
}

func TestASymbolLeadsToItsCommentAndCommits(t *testing.T) {
	r := newRepository(t)
	hash := r.commit("Shrink the parts\n\nThe first rollout failed for every video upload.",
		"upload.py", "def max_part_size():\n    \"\"\""+uploadReason+"\"\"\"\n    return 90\n")
	answer := r.why("why max_part_size")
	if answer.Certainty != why.FoundAnswer || len(answer.Claims) != 2 || answer.Claims[0].Quote != uploadReason || answer.Claims[1].Hash != hash {
		t.Errorf("got %s", answer.Markdown())
	}
}

func TestExpansionsFindWhatTheQuestionDoesNot(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", "README.md", uploadReason)
	answer, err := why.Ask(t.Context(), r.base, "warum", why.Options{Expansions: []string{"proxy request limit"}})
	if err != nil || len(answer.Claims) != 1 || answer.Claims[0].Quote != uploadReason {
		t.Errorf("got %+v, %v", answer, err)
	}
}

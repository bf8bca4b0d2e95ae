package git_test

import (
	"slices"
	"testing"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/kbtest"
)

func subjects(t *testing.T, repo git.Repo, q git.LogQuery) (all []string) {
	t.Helper()
	commits, err := repo.Log(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range commits {
		all = append(all, c.Subject)
	}
	return all
}

func TestLogIgnoresTheUsersConfiguration(t *testing.T) {
	root := t.TempDir()
	kbtest.RunGit(t, root, "init")
	kbtest.WriteFiles(t, root, map[string]string{"old.txt": "one\ntwo\n"})
	kbtest.RunGit(t, root, "add", ".")
	kbtest.RunGit(t, root, "commit", "-m", "Größe prüfen\n\nDie Fähre ist zu klein.\n\nFixes: #12\nSigned-off-by: test <test@example.com>")
	kbtest.RunGit(t, root, "mv", "old.txt", "HEAD")
	kbtest.RunGit(t, root, "commit", "-m", "Rename")
	for key, value := range map[string]string{
		"i18n.logOutputEncoding": "ISO-8859-1", "log.follow": "true", "log.decorate": "full", "log.date": "relative",
		"log.showSignature": "true", "color.ui": "always", "format.pretty": "oneline", "trailer.separators": "=",
	} {
		kbtest.RunGit(t, root, "config", key, value)
	}
	repo := git.NewRepo(root)

	commits, err := repo.Log(t.Context(), git.LogQuery{})
	if err != nil || len(commits) != 2 {
		t.Fatalf("got %+v, %v", commits, err)
	}
	first := commits[1]
	if first.Subject != "Größe prüfen" || first.Body != "Die Fähre ist zu klein." || first.Author != "test" || first.When.IsZero() ||
		first.Trailers != "Fixes: #12\nSigned-off-by: test <test@example.com>" {
		t.Errorf("got %+v", first)
	}
	for _, c := range []struct {
		query    git.LogQuery
		expected []string
	}{
		{git.LogQuery{Path: "HEAD"}, []string{"Rename"}},
		{git.LogQuery{Path: "HEAD", Follow: true}, []string{"Rename", "Größe prüfen"}},
		{git.LogQuery{Hashes: []string{first.Hash, commits[0].Hash}}, []string{"Größe prüfen", "Rename"}},
		{git.LogQuery{Limit: 1}, []string{"Rename"}},
	} {
		if got := subjects(t, repo, c.query); !slices.Equal(got, c.expected) {
			t.Errorf("%+v gives %q, expected %q", c.query, got, c.expected)
		}
	}
}

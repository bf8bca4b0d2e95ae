package commits

import (
	"slices"
	"testing"

	"github.com/lore/lore/kb/internal/git"
)

func TestReadMessage(t *testing.T) {
	for name, c := range map[string]struct {
		commit   git.Commit
		expected message
	}{
		"trailers go, unless they say something": {
			git.Commit{Subject: "Drop it", Trailers: "Fixes: #12\nFixes: 0123abc (\"Add the thing\")\n" +
				"Reason: the cache\n was stale\nCc: a b c <a@example.com>"},
			message{title: "Drop it", body: "Reason: the cache was stale"},
		},
		"a squash has tool lines in the middle": {
			git.Commit{Subject: "Drop it (#3)", Body: "<!-- Say why -->\n* one\n\nSigned-off-by: x\n\n* two\n\n---------"},
			message{title: "Drop it (#3)", body: "* one\n\n* two"},
		},
		"a merge without text": {
			git.Commit{Subject: "Merge branch 'a' into b", Merge: true, Body: "* a:\n  Drop it\n\n# Conflicts:\n#\tgo.mod"},
			message{title: "Merge branch 'a' into b", isNoise: true},
		},
		"a merge with a pull request's text": {
			git.Commit{Subject: "Merge pull request #3 from a/b", Merge: true, Author: "merge-bot", Body: "Drop it\n\nIt was stale."},
			message{title: "Drop it", body: "It was stale."},
		},
		"no merge at all": {git.Commit{Subject: "Merge caches"}, message{title: "Merge caches"}},
		"a bot's update": {
			git.Commit{Subject: "Update x to v2", Author: "renovate[bot]", Body: "Faster, because of y."},
			message{title: "Update x to v2", body: "Faster, because of y.", isNoise: true},
		},
		"an assistant's reason": {
			git.Commit{Subject: "Drop it", Author: "helper[bot]", Body: "Because it was stale."},
			message{title: "Drop it", body: "Because it was stale."},
		},
		"a name that ends like a bot's": {git.Commit{Subject: "Update x", Author: "Talbot"}, message{title: "Update x"}},
	} {
		if got := parseMessage(c.commit); got != c.expected {
			t.Errorf("%s: got %+v, expected %+v", name, got, c.expected)
		}
	}
}

func TestRevertsIn(t *testing.T) {
	for _, c := range []struct {
		title, body string
		expected    []Revert
	}{
		{`Revert "Pool it (#1)" (#2)`, "This reverts commit 0123abc.", []Revert{{Hash: "0123abc", Subject: "Pool it"}}},
		{`db: Revert "Pool it"`, "", []Revert{{Subject: "Pool it"}}},
		{"revert: feat: pool it", "", []Revert{{Subject: "feat: pool it"}}},
		{"Stop pooling", "It leaks. This reverts commits 0123abc and\n4567def.", []Revert{{Hash: "0123abc"}, {Hash: "4567def"}}},
		{"Stop pooling", "This reverts commit 0123abc, reversing\nchanges made to 4567def.", []Revert{{Hash: "0123abc"}}},
		{`Partially revert "Pool it"`, "This reverts commit 0123abc.", nil},
		{`Revert "Pool it"`, "This reverts part of commit 0123abc.", nil},
		{"Revert to the old parser", "", nil},
	} {
		if got := parseReverts(message{title: c.title, body: c.body}); !slices.Equal(got, c.expected) {
			t.Errorf("%s: got %+v, expected %+v", c.title, got, c.expected)
		}
	}
}

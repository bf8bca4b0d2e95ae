package personal

import (
	"slices"
	"testing"
)

func TestRemoteURLsAreNormalized(t *testing.T) {
	for _, url := range []string{
		"git@example.com:team/app.git", "https://name:word@Example.com/team/app/", "ssh://git@example.com:2222/team/app.git", "example.com:/team/app",
	} {
		var id Identity
		if id.addLocations(nil, url); !slices.Equal(id.Remotes, []string{"example.com/team/app"}) {
			t.Errorf("remotes for %q = %q", url, id.Remotes)
		}
	}
	for _, path := range []string{"file:///srv/app.git", "/srv/app", `C:\code\app`, "../app"} {
		var id Identity
		if id.addLocations(nil, path); len(id.Remotes) > 0 {
			t.Errorf("remotes for the local path %q = %q", path, id.Remotes)
		}
	}
}

func TestMatches(t *testing.T) {
	root, remote, path := []string{"c0"}, []string{"host/team/app"}, []string{"/code/app"}
	recorded := Identity{RootCommits: root, Remotes: remote, Paths: path}
	for name, test := range map[string]struct {
		checkout Identity
		expected bool
	}{
		"renamed remote":              {Identity{RootCommits: root, Remotes: []string{"host/team/new"}, Paths: path}, true},
		"clone":                       {Identity{RootCommits: root, Remotes: remote}, true},
		"fork":                        {Identity{RootCommits: root, Remotes: []string{"host/me/app"}}, false},
		"clone without an origin":     {Identity{RootCommits: root, Paths: []string{"/code/other"}}, false},
		"other repository, same path": {Identity{RootCommits: []string{"c1"}, Paths: path}, false},
		"no repository, same path":    {Identity{Paths: path}, false},
	} {
		if actual := test.checkout.Matches(recorded); actual != test.expected {
			t.Errorf("%s: Matches = %v, expected %v", name, actual, test.expected)
		}
	}
}

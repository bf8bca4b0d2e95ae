package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Scope identifies the base that holds an item, and so who can read it. The zero value is ScopeProject.
type Scope string

// The scopes.
const (
	ScopeProject Scope = ""        // the project's tracked files
	ScopePrivate Scope = "private" // one user, in this project
	ScopeUser    Scope = "user"    // one user, in every project
)

// ListScopes returns every scope.
func ListScopes() []Scope { return []Scope{ScopeProject, ScopePrivate, ScopeUser} }

// IsPersonal reports whether items of scope s are stored outside the project.
func (s Scope) IsPersonal() bool { return s != ScopeProject }

// String returns "project", "private" or "user".
func (s Scope) String() string { return cmp.Or(string(s), "project") }

// Describe returns the name of s and who reads its items.
func (s Scope) Describe() string {
	readers := map[Scope]string{ScopeProject: "the whole team", ScopePrivate: "only you, in this project", ScopeUser: "only you, everywhere"}
	return s.String() + ": " + readers[s]
}

// Next returns the scope after s in ListScopes, cyclically.
func (s Scope) Next() Scope {
	scopes := ListScopes()
	return scopes[(slices.Index(scopes, s)+1)%len(scopes)]
}

// ParseScope is the inverse of String. It ignores case, and an empty name is ScopeProject.
func ParseScope(name string) (Scope, error) {
	scope := Scope(strings.ToLower(strings.TrimSpace(name)))
	if string(scope) == ScopeProject.String() {
		return ScopeProject, nil
	}
	if !slices.Contains(ListScopes(), scope) {
		return "", fmt.Errorf("invalid scope %.40q: expected project, private or user", name)
	}
	return scope, nil
}

// MarshalText implements encoding.TextMarshaler.
func (s Scope) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Scope) UnmarshalText(text []byte) (err error) {
	*s, err = ParseScope(string(text))
	return err
}

package mcp

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lore/lore/kb"
)

// A locator resolves the current project. A host may start the server in any directory and before a base exists, and may switch
// worktrees while it runs.
type locator struct {
	options      Options
	rootsChanged atomic.Bool // set by the client's roots/list_changed notification

	mu      sync.Mutex
	current *kb.Base
	bases   map[string]*kb.Base // by root; a previous base stays open for calls in progress
}

// open returns the project for request. It repeats the search until it finds one with a memory, and whenever the roots may have
// changed.
func (l *locator) open(ctx context.Context, request *sdk.CallToolRequest) (*kb.Base, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rootsChanged.Swap(false) || !l.hasExplicitDirectory() && sendsRootsOnRequest(request) {
		l.current = nil
	}
	if l.current != nil {
		return l.current, nil
	}
	dirs, err := l.listCandidateDirectories(ctx, request)
	if err != nil {
		return nil, err
	}
	var firstErr error
	var fallback *kb.Base // a project without a base, which has commits or personal notes
	for _, dir := range dirs {
		base, err := l.openBase(dir)
		if err != nil {
			return nil, err
		}
		if base.HasMemory() {
			l.current = l.cacheBase(base)
			return l.current, nil
		}
		if fallback == nil && (base.HasCommits(ctx) || base.HasPersonalNotes(ctx)) {
			fallback = l.cacheBase(base)
			continue
		}
		if firstErr == nil {
			_, firstErr = base.Refresh(ctx, nil) // the error names the directory and the remedy
		}
		_ = base.Close() // it has no unsaved data
	}
	if fallback != nil {
		return fallback, nil
	}
	return nil, firstErr
}

// openLaunchProject returns the project of the launch directory, or nil. It is used before the client has sent its roots.
func (l *locator) openLaunchProject() *kb.Base {
	dir := cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), ".")
	if l.hasExplicitDirectory() {
		dir = l.options.Dir
	}
	base, err := l.openBase(dir)
	if err != nil || !base.HasMemory() {
		return nil // the first tool call reports the error
	}
	return l.cacheBase(base)
}

func (l *locator) openBase(dir string) (*kb.Base, error) {
	return kb.Open(dir, kb.Options{Now: l.options.Now, Models: l.options.Models, PersonalDirectory: l.options.PersonalDirectory})
}

// cacheBase caches base by root and returns it. If that root is already cached, it closes base and returns the cached one.
func (l *locator) cacheBase(base *kb.Base) *kb.Base {
	if cached := l.bases[base.Root()]; cached != nil {
		_ = base.Close() // it has no unsaved data
		return cached
	}
	l.bases[base.Root()] = base
	return base
}

func (l *locator) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, base := range l.bases {
		_ = base.Close() // it has no unsaved data
	}
}

// hasExplicitDirectory reports whether options.Dir is set and is not an unexpanded variable.
func (l *locator) hasExplicitDirectory() bool {
	return l.options.Dir != "" && !strings.Contains(l.options.Dir, "${")
}

// listCandidateDirectories returns the directories to search, in priority order.
// CLAUDE_PROJECT_DIR is not updated when the roots change, so it comes first only while it is a root.
func (l *locator) listCandidateDirectories(ctx context.Context, request *sdk.CallToolRequest) ([]string, error) {
	if l.hasExplicitDirectory() {
		return []string{l.options.Dir}, nil
	}
	roots, err := listRoots(ctx, request)
	launchDirectory := os.Getenv("CLAUDE_PROJECT_DIR")
	if slices.Contains(roots, launchDirectory) {
		roots = slices.Insert(roots, 0, launchDirectory)
	}
	dirs := slices.DeleteFunc(append(roots, launchDirectory), func(dir string) bool {
		info, err := os.Stat(dir)
		return err != nil || !info.IsDir()
	})
	return append(dirs, "."), err
}

// errNeedRoots means that the client sends its roots only in response to an input request in a tool result.
var errNeedRoots = errors.New("the client's roots are needed")

const (
	rootsRequest                = "roots"
	rootsTimeout                = 2 * time.Second // a client responds immediately or never
	inputRequestProtocolVersion = "2026-07-28"    // the first version of the protocol in which a server sends no requests
)

//nolint:staticcheck // the protocol has deprecated roots, and hosts still rely on them
func newRootsRequestResult() *sdk.CallToolResult {
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsRequest: &sdk.ListRootsParams{}}}
}

//nolint:staticcheck // as above
func hasRoots(request *sdk.CallToolRequest) bool {
	capabilities := request.ClientCapabilities()
	return capabilities != nil && capabilities.RootsV2 != nil
}

// sendsRootsOnRequest reports whether the client's protocol lacks the roots notification, so that each call must request them.
func sendsRootsOnRequest(request *sdk.CallToolRequest) bool {
	return hasRoots(request) && request.ProtocolVersion() >= inputRequestProtocolVersion
}

// listRoots returns the client's root directories, if it supports roots.
//
//nolint:staticcheck // as above
func listRoots(ctx context.Context, request *sdk.CallToolRequest) ([]string, error) {
	if !hasRoots(request) {
		return nil, nil
	}
	response, _ := request.Params.InputResponses[rootsRequest].(*sdk.ListRootsResult)
	if request.ProtocolVersion() < inputRequestProtocolVersion {
		ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		response, _ = request.Session.ListRoots(ctx, nil) // on failure, the other candidates are used
	} else if request.Params.InputResponses == nil {
		return nil, errNeedRoots
	}
	if response == nil {
		return nil, nil
	}
	var dirs []string
	for _, root := range response.Roots {
		if uri, err := url.Parse(root.URI); err == nil && uri.Scheme == "file" {
			dirs = append(dirs, convertURIPath(uri.Path))
		}
	}
	return dirs, nil
}

// convertURIPath converts uriPath to a local path, without the slash that precedes a Windows drive letter.
func convertURIPath(uriPath string) string {
	if rest := strings.TrimPrefix(uriPath, "/"); filepath.VolumeName(rest) != "" {
		uriPath = rest
	}
	return filepath.FromSlash(uriPath)
}

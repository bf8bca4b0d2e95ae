package model

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A mirror is a test server for a model with one small file, together with a temporary Store.
type mirror struct {
	t       *testing.T
	content []byte
	model   spec
	store   Store
	hub     hub

	mu     sync.Mutex
	ranges []string // of each request
}

func newMirror(t *testing.T, handle func(m *mirror, w http.ResponseWriter, r *http.Request)) *mirror {
	m := &mirror{t: t, content: make([]byte, 100_000), store: Store(filepath.Join(t.TempDir(), "models"))}
	_, _ = rand.NewChaCha8([32]byte{}).Read(m.content)
	file := pinnedFile{weightsFile, int64(len(m.content)), fmt.Sprintf("%x", sha256.Sum256(m.content))}
	m.model = spec{owner: "owner", name: embedder.name, revision: "abc", files: []pinnedFile{file}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		m.ranges = append(m.ranges, r.Header.Get("Range"))
		m.mu.Unlock()
		handle(m, w, r)
	}))
	t.Cleanup(server.Close)
	m.hub = hub{endpoint: server.URL, idleTimeout: time.Minute}
	return m
}

func (m *mirror) serve(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(m.content))
}

func (m *mirror) download() error {
	return m.store.download(m.t.Context(), []spec{m.model}, m.hub, func(int64, int64) {})
}

func (m *mirror) writeFile(name string, data []byte) {
	requireNoError(m.t, os.MkdirAll(m.store.path(m.model, ""), 0o777))
	requireNoError(m.t, os.WriteFile(m.store.path(m.model, name), data, 0o666))
}

func (m *mirror) expectStatus(state string, remainingBytes int64, ranges ...string) {
	m.t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if status := m.store.getStatus(m.model); status.State != state || status.DownloadBytes != remainingBytes || !slices.Equal(m.ranges, ranges) {
		m.t.Errorf("%s, lacking %d, after %q; expected %s, %d, %q", status.State, status.DownloadBytes, m.ranges, state, remainingBytes, ranges)
	}
}

func TestDownloadFollowsRedirectAndReportsProgress(t *testing.T) {
	m := newMirror(t, func(m *mirror, w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/owner/all-MiniLM-L6-v2/resolve/abc/model.safetensors":
			http.Redirect(w, r, "/blob", http.StatusFound)
		case "/blob":
			m.serve(w, r)
		}
	})
	m.expectStatus("missing", 100_000)
	m.writeFile(weightsFile+partialSuffix, m.content[:30_000])
	m.expectStatus("missing", 70_000)
	var steps []int64
	requireNoError(t, m.store.download(t.Context(), []spec{m.model}, m.hub, func(done, total int64) { steps = append(steps, 100*done/total) }))
	if !slices.IsSorted(steps) || steps[0] != 30 || steps[len(steps)-1] != 100 {
		t.Errorf("progress went %v", steps)
	}
	m.expectStatus("installed", 0, "bytes=30000-", "bytes=30000-")
}

func TestDownloadReusesExistingFiles(t *testing.T) {
	for name, c := range map[string]struct {
		file      string
		length    int
		isCorrupt bool
		ranges    []string
	}{
		"a copy made by hand":   {weightsFile, 100_000, false, nil},
		"a damaged file":        {weightsFile, 100_000, true, []string{"bytes=0-"}},
		"a file cut short":      {weightsFile, 10, false, []string{"bytes=0-"}},
		"a whole, unnamed part": {weightsFile + partialSuffix, 100_000, false, nil},
		"a damaged part":        {weightsFile + partialSuffix, 10, true, []string{"bytes=10-", "bytes=0-"}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMirror(t, (*mirror).serve)
			data := slices.Clone(m.content[:c.length])
			if c.isCorrupt {
				data[5]++
			}
			if m.writeFile(c.file, data); c.isCorrupt && c.file == weightsFile {
				m.expectStatus("damaged", 100_000)
			}
			requireNoError(t, m.download())
			m.expectStatus("installed", 0, c.ranges...)
		})
	}
}

func TestDownloadResumesAfterDisconnect(t *testing.T) {
	m := newMirror(t, func(m *mirror, w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Range") != "bytes=0-" {
			m.serve(w, r)
			return
		}
		w.Header().Set("Content-Length", "100000")
		_, _ = w.Write(m.content[:40_000])
	})
	requireNoError(t, m.download())
	m.expectStatus("installed", 0, "bytes=0-", "bytes=40000-")
}

func TestServerMayIgnoreRange(t *testing.T) {
	m := newMirror(t, func(m *mirror, w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(m.content) })
	m.writeFile(weightsFile+partialSuffix, m.content[:30_000])
	requireNoError(t, m.download())
	m.expectStatus("installed", 0, "bytes=30000-")
}

func TestFailedDownloadReportsCauseAndInstallsNothing(t *testing.T) {
	for cause, handle := range map[string]func(*mirror, http.ResponseWriter, *http.Request){
		"404 Not Found": func(_ *mirror, w http.ResponseWriter, r *http.Request) { http.NotFound(w, r) },
		"SHA-256":       func(_ *mirror, w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 200_000)) },
		"wrong size":    func(_ *mirror, w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<h1>Log in</h1>")) },
	} {
		m := newMirror(t, handle)
		m.hub.endpoint = strings.Replace(m.hub.endpoint, "//", "//name:hunter2@", 1)
		if err := m.download(); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("expected %q and no password, got %v", cause, err)
		}
		m.expectStatus("missing", 100_000, "bytes=0-")
	}
}

func TestDownloadSendsTokenOnlyToEndpoint(t *testing.T) {
	storage := newMirror(t, func(m *mirror, w http.ResponseWriter, r *http.Request) {
		if actual := r.Header.Get("Authorization"); actual != "" {
			t.Errorf("the redirect target received Authorization %q", actual)
		}
		m.serve(w, r)
	})
	m := newMirror(t, func(_ *mirror, w http.ResponseWriter, r *http.Request) {
		if actual := r.Header.Get("Authorization"); actual != "Bearer example" {
			t.Errorf("the endpoint received Authorization %q, expected the token", actual)
		}
		http.Redirect(w, r, storage.hub.endpoint, http.StatusFound)
	})
	t.Setenv("HF_ENDPOINT", m.hub.endpoint)
	t.Setenv("HF_TOKEN", "example")
	t.Setenv("HF_HUB_OFFLINE", "0")
	m.hub = readHubEnvironment()
	requireNoError(t, m.download())
	m.expectStatus("installed", 0, "bytes=0-")
}

func TestOfflineModeSendsNoRequest(t *testing.T) {
	m := newMirror(t, (*mirror).serve)
	t.Setenv("HF_ENDPOINT", m.hub.endpoint)
	t.Setenv("HF_HUB_OFFLINE", "TRUE")
	m.hub = readHubEnvironment()
	if err := m.download(); err == nil || !strings.Contains(err.Error(), "HF_HUB_OFFLINE") {
		t.Errorf("got %v, expected an error that names HF_HUB_OFFLINE", err)
	}
	m.expectStatus("missing", 100_000)
	m.writeFile(weightsFile, m.content)
	requireNoError(t, m.download())
}

func TestRateLimitRetriesAreBounded(t *testing.T) {
	for _, c := range []struct {
		header, value             string
		rejections, expectedCount int
		expectedError             string
	}{
		{"Retry-After", "0", 2, 3, "<nil>"},
		{"Retry-After", "Mon, 02 Jan 2006 15:04:05 GMT", 1, 2, "<nil>"},
		{"RateLimit", `"resolvers";r=0;t=0`, 100, 1 + maxRateLimitRetries, "429"},
		{"RateLimit", `"resolvers";r=0;t=301`, 100, 1, "exceeds the limit of 5m0s"},
		{"Retry-After", "99999999999999999999", 100, 1, "exceeds the limit of 5m0s"},
	} {
		var requestCount atomic.Int64
		m := newMirror(t, func(m *mirror, w http.ResponseWriter, r *http.Request) {
			if int(requestCount.Add(1)) > c.rejections {
				m.serve(w, r)
				return
			}
			w.Header().Set(c.header, c.value)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		if err := m.download(); !strings.Contains(fmt.Sprint(err), c.expectedError) || int(requestCount.Load()) != c.expectedCount {
			t.Errorf("%+v: got %v after %d requests", c, err, requestCount.Load())
		}
	}
}

func TestIdleConnectionTimesOut(t *testing.T) {
	m := newMirror(t, func(_ *mirror, _ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	m.hub.idleTimeout = 20 * time.Millisecond
	if err := m.download(); err == nil || !strings.Contains(err.Error(), "no data received for 20ms") {
		t.Error(err)
	}
}

func TestConcurrentDownloadsFetchOnce(t *testing.T) {
	m := newMirror(t, (*mirror).serve)
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			if err := m.download(); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	m.expectStatus("installed", 0, "bytes=0-")
}

func TestDownloadLockBlocksOtherOperations(t *testing.T) {
	m := newMirror(t, (*mirror).serve)
	m.writeFile(weightsFile+partialSuffix, m.content[:30_000])
	lock, err := m.store.waitForLock(t.Context(), nil)
	requireNoError(t, err)
	defer lock.Close()

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen int64
	err = m.store.download(ctx, []spec{m.model}, m.hub, func(done, _ int64) { seen = done; cancel() })
	if !errors.Is(err, context.Canceled) || seen != 30_000 {
		t.Errorf("a waiting download saw %d bytes and ended in %v", seen, err)
	}
	if _, err := m.store.Remove(false); err == nil {
		t.Error("Remove did not refuse")
	}
	m.expectStatus("missing", 70_000)
}

func TestRemoveLeavesOtherFiles(t *testing.T) {
	m := newMirror(t, (*mirror).serve)
	requireNoError(t, m.download())
	m.writeFile(preparedPrefix+"0", []byte("old"))
	m.writeFile("README.md", []byte("mine"))
	for _, dryRun := range []bool{true, false} {
		if freed, err := m.store.Remove(dryRun); freed != 100_003 || err != nil {
			t.Errorf("with dryRun %v, freed %d, %v", dryRun, freed, err)
		}
	}
	top, _ := fs.Glob(os.DirFS(string(m.store)), "*")
	left, _ := fs.Glob(os.DirFS(string(m.store)), "*/*")
	if len(top) != 1 || !slices.Equal(left, []string{embedder.name + "/README.md"}) {
		t.Errorf("left %q and %q", top, left)
	}
}

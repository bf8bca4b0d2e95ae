package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	defaultEndpoint = "https://huggingface.co"
	partialSuffix   = ".part" // the suffix of a file until its checksum is verified
)

const (
	defaultIdleTimeout = time.Minute
	// maxRateLimitWait bounds the total wait of one file's download. Hugging Face's rate limit window is five minutes.
	maxRateLimitWait = 5 * time.Minute
	// maxRateLimitRetries bounds the retries of one file's download after status 429.
	maxRateLimitRetries = 5
)

// A hub is Hugging Face or a mirror of it. It uses net/http directly,
// since go-huggingface neither resumes a download nor verifies its checksum.
type hub struct {
	endpoint    string
	token       string        // sent only to the endpoint's own host
	isOffline   bool          // no request is allowed
	idleTimeout time.Duration // the longest time without a received byte
}

// readHubEnvironment reads the variables that Hugging Face's own clients read. net/http reads the proxy variables.
func readHubEnvironment() hub {
	h := hub{
		endpoint:    strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), defaultEndpoint), "/"),
		token:       strings.TrimSpace(os.Getenv("HF_TOKEN")),
		isOffline:   slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE"))),
		idleTimeout: defaultIdleTimeout,
	}
	if seconds, _ := strconv.ParseInt(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"), 10, 32); seconds > 0 {
		h.idleTimeout = time.Duration(seconds) * time.Second
	}
	return h
}

func (s spec) formatURL(endpoint string, f pinnedFile) string {
	return strings.Join([]string{endpoint, s.owner, s.name, "resolve", s.revision, f.name}, "/")
}

// A transfer is one file to download.
type transfer struct {
	pinnedFile
	url, path string
}

// download fetches the missing or corrupt files of models. If there are none, it writes nothing.
func (s Store) download(ctx context.Context, models []spec, h hub, progress func(done, total int64)) error {
	var transfers []transfer
	for _, model := range models {
		for _, f := range model.files {
			if path := s.path(model, f.name); f.verifyChecksum(path) != nil {
				transfers = append(transfers, transfer{f, model.formatURL(h.endpoint, f), path})
			}
		}
	}
	if len(transfers) == 0 {
		return nil
	}
	if h.isOffline {
		return errors.New("cannot download the models: HF_HUB_OFFLINE is set; unset it, or set LORE_MODELS to a complete copy")
	}
	endpoint, err := url.Parse(h.endpoint)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "https" && endpoint.Scheme != "http" {
		return fmt.Errorf("invalid HF_ENDPOINT: expected a URL such as %s", defaultEndpoint)
	}
	reportProgress := func() { progress(measureProgress(transfers)) }
	lock, err := s.waitForLock(ctx, reportProgress)
	if err != nil {
		return wrapDownloadError(err, endpoint)
	}
	defer lock.Close()
	for _, t := range transfers {
		if err := h.fetchFile(ctx, t, reportProgress); err != nil {
			return wrapDownloadError(err, endpoint)
		}
	}
	reportProgress()
	return nil
}

// wrapDownloadError adds a remedy to err. It names only the host of endpoint, as the URL may contain a password.
func wrapDownloadError(err error, endpoint *url.URL) error {
	if _, local := errors.AsType[*fs.PathError](err); local {
		return fmt.Errorf("cannot store the models: %w; set LORE_MODELS to another directory", err)
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	source := endpoint.Host
	if proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: endpoint}); proxy != nil {
		source += " through the proxy " + proxy.Host
	}
	return fmt.Errorf(`cannot download the models from %s: %w; run "lore models get" to resume, or set HF_ENDPOINT to a mirror`, source, err)
}

// measureProgress computes the progress of transfers from file sizes, so that it includes another process's download.
func measureProgress(transfers []transfer) (done, total int64) {
	for _, t := range transfers {
		if total += t.size; getFileSize(t.path) == t.size {
			done += t.size
		} else {
			done += t.getPartialSize(t.path)
		}
	}
	return done, total
}

// getPartialSize returns the size of the partial file for path, at most f.size.
func (f pinnedFile) getPartialSize(path string) int64 {
	return min(getFileSize(path+partialSuffix), f.size)
}

func getFileSize(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

// fetchFile downloads t, and renames it to t.path only if its size and checksum match.
func (h hub) fetchFile(ctx context.Context, t transfer, reportProgress func()) error {
	if t.verifyChecksum(t.path) == nil {
		return nil // completed by the process that held the lock
	}
	if err := os.MkdirAll(filepath.Dir(t.path), 0o777); err != nil {
		return err
	}
	if err := os.Remove(t.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	resumed := t.getPartialSize(t.path) > 0
	// An interrupted transfer is resumed as long as each request makes progress.
	for before := t.getPartialSize(t.path); before < t.size; before = t.getPartialSize(t.path) {
		if err := h.requestWithRetries(ctx, t, reportProgress); t.getPartialSize(t.path) <= before {
			return cmp.Or(err, t.newMismatchError())
		}
	}
	if t.verifyChecksum(t.path+partialSuffix) == nil {
		return os.Rename(t.path+partialSuffix, t.path)
	}
	if err := os.Remove(t.path + partialSuffix); err != nil || !resumed {
		return cmp.Or(err, t.newMismatchError())
	}
	return h.fetchFile(ctx, t, reportProgress) // the resumed part may have been corrupt
}

func (t transfer) newMismatchError() error {
	return fmt.Errorf("the server's %s is not the published one (wrong size or SHA-256 sum)", t.name)
}

// A rateLimitError is a response with status 429.
type rateLimitError struct{ wait time.Duration }

func (e *rateLimitError) Error() string {
	return fmt.Sprintf("the server responded with 429 Too Many Requests and a wait of %s (HF_TOKEN raises the rate limit)", e.wait)
}

// rateLimitReset matches the seconds until the quota resets in a RateLimit header.
var rateLimitReset = regexp.MustCompile(`\b(?:t|reset)=(\d+)`)

// parseRetryDelay returns the wait that the header of a 429 response specifies, or one second if it specifies none.
func parseRetryDelay(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	if groups := rateLimitReset.FindStringSubmatch(header.Get("RateLimit")); value == "" && groups != nil {
		value = groups[1]
	}
	seconds, err := strconv.ParseUint(value, 10, 32) // saturates on overflow
	if errors.Is(err, strconv.ErrSyntax) {
		return time.Second
	}
	return time.Duration(seconds) * time.Second
}

// requestWithRetries calls requestRange, and calls it again after the wait that a 429 response specifies.
func (h hub) requestWithRetries(ctx context.Context, t transfer, reportProgress func()) error {
	var totalWait time.Duration
	for retryCount := 0; ; retryCount++ {
		err := h.requestRange(ctx, t, reportProgress)
		rateLimit, isRateLimited := errors.AsType[*rateLimitError](err)
		if !isRateLimited || retryCount == maxRateLimitRetries {
			return err
		}
		if totalWait += rateLimit.wait; totalWait > maxRateLimitWait {
			return fmt.Errorf("%w, which exceeds the limit of %s", err, maxRateLimitWait)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rateLimit.wait):
		}
	}
}

// RoundTrip adds the token to a request for the endpoint's own scheme, host and port.
// net/http's redirect policy would also forward it to subdomains and to other ports.
func (h hub) RoundTrip(request *http.Request) (*http.Response, error) {
	endpoint, err := url.Parse(h.endpoint)
	if err != nil {
		return nil, err
	}
	if h.token != "" && endpoint.User == nil && request.URL.Scheme == endpoint.Scheme && request.URL.Host == endpoint.Host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+h.token)
	}
	return http.DefaultTransport.RoundTrip(request)
}

// requestRange sends one range request and appends the response to t's partial file.
func (h hub) requestRange(ctx context.Context, t transfer, reportProgress func()) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	idleTimer := time.AfterFunc(h.idleTimeout, func() { cancel(fmt.Errorf("no data received for %s", h.idleTimeout)) })
	defer idleTimer.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, t.url, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-", t.getPartialSize(t.path)))
	response, err := (&http.Client{Transport: h}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	switch {
	case response.StatusCode == http.StatusOK && response.ContentLength >= 0 && response.ContentLength != t.size,
		response.StatusCode == http.StatusRequestedRangeNotSatisfiable:
		return t.newMismatchError()
	case response.StatusCode == http.StatusOK: // the server ignored the Range header
		flags = os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	case response.StatusCode == http.StatusTooManyRequests:
		return &rateLimitError{parseRetryDelay(response.Header)}
	case response.StatusCode != http.StatusPartialContent:
		return fmt.Errorf("the server responded with %d %s for %s", response.StatusCode, http.StatusText(response.StatusCode), t.name)
	}
	file, err := os.OpenFile(t.path+partialSuffix, flags, 0o666)
	if err != nil {
		return err
	}
	body := notifyingReader{response.Body, func() { idleTimer.Reset(h.idleTimeout); reportProgress() }}
	_, err = io.Copy(file, io.LimitReader(body, t.size-t.getPartialSize(t.path)))
	return errors.Join(err, file.Close())
}

// A notifyingReader calls notify before each read.
type notifyingReader struct {
	io.Reader
	notify func()
}

func (r notifyingReader) Read(p []byte) (int, error) {
	r.notify()
	return r.Reader.Read(p)
}

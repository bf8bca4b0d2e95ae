// Package judge sends a prompt to the user's own assistant, a command-line program, and validates the reply.
//
// A reply is never displayed as an answer: it selects among numbered passages, or fills a form that a person confirms.
package judge

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/lore/lore/kb"
)

// A Judge is the user's assistant, bound to one project. It is safe for concurrent use.
type Judge struct {
	base     *kb.Base
	preset   preset
	timeout  time.Duration // of one call
	isDryRun bool
}

// New returns the judge that config selects, or ErrNotConfigured. It starts no process.
func New(base *kb.Base, config Config) (*Judge, error) {
	if os.Getenv(nestedVariable) != "" {
		return nil, errors.New("recursive call: the assistant that lore started cannot use --assist")
	}
	preset, err := config.resolvePreset()
	if err != nil {
		return nil, err
	}
	return &Judge{base: base, preset: preset, timeout: callTimeout}, nil
}

// NewDryRun returns a judge that sends nothing: Ask returns a *DryRunError.
func NewDryRun(base *kb.Base) *Judge { return &Judge{base: base, isDryRun: true} }

// A DryRunError holds the prompt that a dry run did not send.
type DryRunError struct{ Prompt string }

func (*DryRunError) Error() string { return "dry run: the prompt was not sent" }

// Name returns the name of the assistant's program.
func (j *Judge) Name() string {
	if j.isDryRun {
		return "the assistant"
	}
	return filepath.Base(j.preset.command[0])
}

// Ask sends prompt, and decodes the JSON object in the reply into an R. validate rejects a reply that is incomplete or that
// refers to anything not offered; see [Prompt.CheckNumbers]. Valid replies are cached. Every error message is one line.
func Ask[R any](ctx context.Context, j *Judge, prompt Prompt, validate func(R) error) (reply R, _ error) {
	text, err := j.Render(prompt)
	if err != nil {
		return reply, err
	}
	if j.isDryRun {
		return reply, &DryRunError{Prompt: text}
	}
	entry := j.locateCacheEntry(text)
	if cached, isCached := entry.read(); isCached {
		if reply, err := decodeReply(cached, validate); err == nil {
			return reply, nil
		}
	}
	entry.write("")
	output, err := j.runCommand(ctx, text)
	if err != nil {
		return reply, err
	}
	if reply, err = decodeReply(output, validate); err != nil {
		return reply, fmt.Errorf("invalid reply from %s: %s", j.Name(), j.summarizeOutput(err.Error()))
	}
	if _, exists := entry.read(); exists { // otherwise a redaction purged the cache during the call, and output may hold the secret
		entry.write(output)
	}
	return reply, nil
}

// decodeReply decodes and validates the last top-level JSON object in output. Models often precede it with reasoning or enclose
// it in a code fence.
func decodeReply[R any](output string, validate func(R) error) (reply R, _ error) {
	var object json.RawMessage
	for rest := output; strings.Contains(rest, "{"); {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r != '{' })
		var candidate json.RawMessage
		if json.NewDecoder(strings.NewReader(rest)).Decode(&candidate) == nil {
			object = candidate
		}
		rest = rest[max(len(candidate), 1):]
	}
	if object == nil {
		return reply, fmt.Errorf("expected a JSON object, got %q", strings.TrimSpace(output))
	}
	decoder := json.NewDecoder(strings.NewReader(string(object)))
	decoder.DisallowUnknownFields() // an error object, or a fragment of a truncated reply, must not decode as an empty reply
	if err := decoder.Decode(&reply); err != nil {
		return reply, err
	}
	return reply, validate(reply)
}

// A cacheEntry is the file in .lore that caches the reply to one prompt and command. A redaction deletes it.
type cacheEntry struct {
	base *kb.Base
	key  string
}

func (j *Judge) locateCacheEntry(prompt string) cacheEntry {
	return cacheEntry{j.base, fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q%s", j.preset.command, prompt)))}
}

// getPath maps the key to one of 4,096 files, which bounds the size of the cache without an eviction pass.
func (e cacheEntry) getPath() string { return path.Join("replies", e.key[:3]) }

func (e cacheEntry) read() (output string, exists bool) {
	data, _ := e.base.Dir.ReadLocal(e.getPath()) // an unreadable file is a cache miss
	return strings.CutPrefix(string(data), e.key)
}

func (e cacheEntry) write(output string) {
	_ = e.base.Dir.WriteLocal(e.getPath(), []byte(e.key+output)) // a read-only checkout works without the cache
}

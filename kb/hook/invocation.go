package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/assistant"
	"github.com/lore/lore/kb/handoff"
)

// An Invocation is one run of a hook that Connect has installed.
type Invocation struct {
	Event     string    // start, prompt, file, edit, stop or compact
	Assistant string    // the host whose configuration runs the hook
	Input     io.Reader // the host's JSON payload; may be nil for the start event
	Dir       string    // a directory of the project; defaults to that in Input, then to the working directory

	Briefing handoff.Options // used by the start event
	Options  kb.Options
}

// The timeouts are below the 10 seconds that Connect configures, after which a host reports an error.
const (
	inputTimeout = 2 * time.Second
	startTimeout = 9 * time.Second
	hookTimeout  = 5 * time.Second
)

// Run returns the hook's output, which is usually empty. On a timeout it returns without waiting for its goroutine, so the
// process should then exit.
func (inv Invocation) Run(ctx context.Context) (string, error) {
	event, timeout := assistant.Event(inv.Event), hookTimeout
	if !slices.Contains(assistant.ListEvents(), event) {
		return "", fmt.Errorf("invalid event %q: expected one of start, prompt, file, edit, stop, compact", inv.Event)
	}
	if event == assistant.OnStart {
		timeout = startTimeout
	}
	return runWithTimeout(ctx, timeout, func(ctx context.Context) (string, error) { return inv.dispatchEvent(ctx, event) })
}

func (inv Invocation) dispatchEvent(ctx context.Context, event assistant.Event) (string, error) {
	call, inputErr := runWithTimeout(ctx, inputTimeout, func(context.Context) (assistant.Call, error) {
		if inv.Input == nil {
			return assistant.Call{}, io.EOF
		}
		return assistant.ReadCall(inv.Input)
	})
	configuredHost, hostErr := assistant.Find(inv.Assistant)
	if inputErr != nil && event != assistant.OnStart {
		return "", fmt.Errorf("the hook's input is not the JSON object that an assistant sends: %w", inputErr)
	}
	if hostErr != nil && (inv.Assistant != "" || event != assistant.OnStart) {
		return "", hostErr
	}
	base, err := inv.openBase(ctx, call)
	if err != nil {
		return "", err
	}
	defer base.Close()
	host := configuredHost.DetectCaller(call)
	var text string
	switch event {
	case assistant.OnStart:
		text, err = handleStart(ctx, base, configuredHost, call, inv.Briefing)
	case assistant.OnPrompt:
		text, err = handlePrompt(ctx, base, call)
	case assistant.OnFile, assistant.OnEdit:
		text, err = handleFile(ctx, base, call, event == assistant.OnFile)
	case assistant.OnStop:
		text, err = handleStop(base, host, call)
	case assistant.OnCompact:
		err = handleCompaction(base, call)
	}
	if text == "" {
		return "", err
	}
	return host.FormatReply(event, text), err
}

// openBase opens the project named in call, because a host may switch to a worktree and still run hooks in its start directory.
func (inv Invocation) openBase(ctx context.Context, call assistant.Call) (*kb.Base, error) {
	dirs := slices.DeleteFunc(slices.Clone(call.Dirs), func(dir string) bool {
		_, err := os.Stat(dir)
		return err != nil
	})
	if inv.Dir != "" {
		dirs = []string{inv.Dir}
	} else if len(dirs) == 0 {
		dirs = []string{"."}
	}
	for _, dir := range dirs {
		if base, err := kb.Open(dir, inv.Options); err != nil || base.HasMemory() {
			return base, err
		}
	}
	if base, err := kb.Open(dirs[0], inv.Options); err != nil || base.HasPersonalNotes(ctx) {
		return base, err
	}
	return nil, fmt.Errorf(`%w at or above %s; run "lore init" to start one`, kb.ErrNoBase, dirs[0])
}

// runWithTimeout calls run, and fails after timeout. It converts a panic to an error, because exit code 2 discards the prompt.
func runWithTimeout[R any](ctx context.Context, timeout time.Duration, run func(context.Context) (R, error)) (R, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errors.New("timed out after "+timeout.String()))
	defer cancel()
	type outcome struct {
		result R
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if panicValue := recover(); panicValue != nil {
				done <- outcome{err: fmt.Errorf("internal error: %v", panicValue)}
			}
		}()
		result, err := run(ctx)
		done <- outcome{result, err}
	}()
	select {
	case o := <-done:
		return o.result, o.err
	case <-ctx.Done():
		var zero R
		return zero, context.Cause(ctx)
	}
}

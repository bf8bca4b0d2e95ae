//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A writeFixture is the fixture of one write. Its unique marker is the topic of the seeded entry that has its id.
type writeFixture struct{ marker, id string }

func (w writeFixture) formatText() string { return "Done " + w.marker }

// buildStateArgs returns the arguments that run a state command on the fixture's save file.
func (w writeFixture) buildStateArgs(command string, args ...string) []string {
	return append([]string{"state", command, "--name", w.marker}, args...)
}

// A writeCommand is a command line, with the text that it must add to the files and the text that it must remove.
type writeCommand struct {
	args                   []string
	addedText, removedText string
}

// newWrite returns a write with args that is expected to add the fixture's text.
func (w writeFixture) newWrite(args ...string) writeCommand {
	return writeCommand{args: args, addedText: w.formatText()}
}

var writeCommandFactories = []func(w writeFixture) writeCommand{
	func(w writeFixture) writeCommand { return w.newWrite("log", "--new", w.formatText()) },
	func(w writeFixture) writeCommand { return w.newWrite("log", w.formatText(), "--supersedes", w.id) },
	func(w writeFixture) writeCommand { return w.newWrite("log", w.formatText(), "--merge", w.id) },
	func(w writeFixture) writeCommand {
		return w.newWrite("decide", w.marker, "--new", "--conclusion", w.formatText())
	},
	func(w writeFixture) writeCommand { return w.newWrite("correct", w.id, w.formatText()) },
	func(w writeFixture) writeCommand { return w.newWrite("correct", w.id, "--topic", w.formatText()) },
	func(w writeFixture) writeCommand { return w.newWrite("close", w.id, w.formatText()) },
	func(w writeFixture) writeCommand {
		return w.newWrite("promote", w.id, "--to", "decision", "--text", w.formatText())
	},
	func(w writeFixture) writeCommand {
		return w.newWrite(w.buildStateArgs("set", "goal", w.formatText())...)
	},
	func(w writeFixture) writeCommand {
		return w.newWrite(w.buildStateArgs("add", "next", w.formatText())...)
	},
	func(w writeFixture) writeCommand {
		return writeCommand{args: w.buildStateArgs("run", "--", "echo", "ran-"+w.marker), addedText: "echo ran-" + w.marker}
	},
	func(w writeFixture) writeCommand {
		return writeCommand{args: w.buildStateArgs("remove", "next"), removedText: "Moor " + w.marker}
	},
	func(w writeFixture) writeCommand {
		return writeCommand{args: w.buildStateArgs("done"), addedText: "**Conclusion**: Chose " + w.marker, removedText: "Moor " + w.marker}
	},
	func(w writeFixture) writeCommand {
		return writeCommand{args: []string{"redact", w.id, "-"}, addedText: w.marker + " opens with [redacted]", removedText: w.marker + " opens with swordfish"}
	},
	func(w writeFixture) writeCommand {
		return writeCommand{args: []string{"import", "notes/" + w.marker + ".md"}, addedText: "Imported " + w.marker}
	},
	func(writeFixture) writeCommand { return writeCommand{args: []string{"init"}} },
	func(writeFixture) writeCommand { return writeCommand{args: []string{"check", "--fix"}} },
	func(writeFixture) writeCommand { return writeCommand{args: []string{"connect", "codex"}} },
	func(writeFixture) writeCommand { return writeCommand{args: []string{"archive", "2026-Q1"}} },
	func(writeFixture) writeCommand { return undoCommand },
}

// A writeLog records the writes and undos that succeeded.
type writeLog struct {
	mu     sync.Mutex
	writes map[string]writeCommand // by marker
	undone []undoReport
}

// An undoReport is the output of "undo --json".
type undoReport struct {
	Summary string
	Changes []struct{ Path string }
}

var undoCommand = writeCommand{args: []string{"undo", "--json"}}

func (l *writeLog) recordWrite(marker string, w writeCommand) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.writes[marker] = w
}

// runWrite executes w in dir, records it under marker, and reports whether it succeeded.
func (l *writeLog) runWrite(t *testing.T, dir, marker string, w writeCommand) bool {
	cmd := newLoreCommand(dir, w.args...)
	cmd.Stdin = strings.NewReader("swordfish")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case err != nil:
		t.Logf("lore %q: %v: %s", w.args, err, &stderr)
	case w.args[0] == "undo":
		var report undoReport
		if err := json.Unmarshal(out, &report); err != nil {
			t.Errorf("undo printed %q: %v", out, err)
		}
		t.Logf("undone: %v", report)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.undone = append(l.undone, report)
	default:
		l.recordWrite(marker, w)
	}
	return err == nil
}

const stressLogFile = "knowledge-base/daily-log/2026-04-22.md"

// TestEveryAcknowledgedWriteIsInTheFiles runs all write commands, an MCP server and an external appender concurrently, while
// deleting .lore/. Writes that fail are not checked.
func TestEveryAcknowledgedWriteIsInTheFiles(t *testing.T) {
	const cliWriterCount = 3
	dir, random := initBase(t), rand.New(rand.NewPCG(12, 16))
	writes := seedWrites(t, dir, cliWriterCount+1, len(writeCommandFactories))
	acknowledged := writeLog{writes: map[string]writeCommand{}}
	var writers, appender sync.WaitGroup
	var undoLock sync.RWMutex // undo fails after another command's write, so it takes the lock exclusively
	ctx, cancel := context.WithCancel(t.Context())

	appender.Go(func() { appendUntilDone(ctx, t, filepath.Join(dir, stressLogFile), &acknowledged) })
	for _, fixtures := range writes[:cliWriterCount] {
		order, eventIndexes := random.Perm(len(writeCommandFactories)), random.Perm(len(writeCommandFactories))
		writers.Go(func() {
			for i, w := range fixtures {
				if i == eventIndexes[0] {
					undoLock.Lock()
					acknowledged.writeAndUndo(t, dir, w.marker)
					undoLock.Unlock()
				}
				undoLock.RLock()
				if slices.Contains(eventIndexes[1:4], i) {
					_ = os.RemoveAll(filepath.Join(dir, ".lore")) // concurrently with writers that may recreate it
				}
				acknowledged.runWrite(t, dir, w.marker, writeCommandFactories[order[i]](w))
				undoLock.RUnlock()
			}
		})
	}
	writers.Go(func() { writeOverMCP(t, dir, writes[cliWriterCount], &acknowledged, undoLock.RLocker()) })
	writers.Wait()
	cancel()
	appender.Wait()

	content := strings.Join(slices.Collect(maps.Values(readBaseFiles(t, dir))), "\n")
	successCount := 0
	for marker, w := range acknowledged.writes {
		isApplied := strings.Contains(content, w.addedText) && (w.removedText == "" || !strings.Contains(content, w.removedText))
		switch undone := acknowledged.wasUndone(marker); {
		case !isApplied && !undone:
			t.Errorf("%q was acknowledged, expected the files to contain %q and not %q", w.args, w.addedText, w.removedText)
		case isApplied && undone:
			t.Errorf("%q was undone, and is still in the files", w.args)
		case isApplied && w.args != nil && w.addedText != "":
			successCount++
		}
	}
	if successCount < len(writeCommandFactories) {
		t.Errorf("%d writes succeeded, expected at least %d", successCount, len(writeCommandFactories))
	}
	if strings.Contains(content, "Regretted") {
		t.Error("a write that was undone is in the files")
	}
}

// writeAndUndo writes a decision record, which the appender never modifies, and undoes it.
func (l *writeLog) writeAndUndo(t *testing.T, dir, marker string) {
	marker = "second-" + strings.TrimSuffix(marker, "x") // so that it matches no other write's marker
	text := "Regretted " + marker
	if !l.runWrite(t, dir, marker, writeCommand{args: []string{"decide", marker, "--new", "--conclusion", text}, addedText: text}) || !l.runWrite(t, dir, marker, undoCommand) {
		t.Errorf("%s could not be written and undone", marker)
	}
}

// wasUndone reports whether an undo reverted the write with marker. The summary of a state command may omit the marker, so
// those are matched by the path of the save file.
func (l *writeLog) wasUndone(marker string) bool {
	return slices.ContainsFunc(l.undone, func(report undoReport) bool {
		if strings.HasPrefix(report.Summary, "state ") {
			return slices.Contains(report.Changes, struct{ Path string }{"knowledge-base/state/" + marker + ".md"})
		}
		return strings.Contains(strings.ToLower(report.Summary), marker)
	})
}

// seedWrites creates an entry, a save file and a file to import for each write of each writer.
func seedWrites(t *testing.T, dir string, writers, writesPerWriter int) [][]writeFixture {
	t.Helper()
	files := map[string]string{stressLogFile: "# 2026-04-22\n", "knowledge-base/daily-log/2026-01-05.md": "## 09:00 | Old\nIt sailed.\n"}
	writes := make([][]writeFixture, writers)
	for n := range writers * writesPerWriter {
		w := writeFixture{marker: fmt.Sprintf("ferry%dx", n), id: fmt.Sprintf("%08d", n)}
		writes[n%writers] = append(writes[n%writers], w)
		files[stressLogFile] += fmt.Sprintf("\n## 09:00 | %s <a id=%q></a>\n%[1]s opens with swordfish\n", w.marker, w.id)
		files["knowledge-base/state/"+w.marker+".md"] = fmt.Sprintf("## Decisions\n\n- Chose %s\n\n## Next step\n\nMoor %[1]s\n", w.marker)
		files["notes/"+w.marker+".md"] = "# Notes\n\n## 2026-04-22\n\nImported " + w.marker + "\n"
	}
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return writes
}

func appendUntilDone(ctx context.Context, t *testing.T, logFile string, acknowledged *writeLog) {
	for n := 0; sleepUnlessCancelled(ctx, 100*time.Millisecond); n++ {
		file, err := os.OpenFile(logFile, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			t.Error(err)
			return
		}
		topic := fmt.Sprintf("Typed %dx", n)
		if _, err := file.WriteString("\n## 10:00 | " + topic + "\nIt left on time.\n"); file.Close() == nil && err == nil {
			acknowledged.recordWrite(topic, writeCommand{addedText: "| " + topic + "\nIt left on time.\n"})
		}
	}
}

func writeOverMCP(t *testing.T, dir string, writes []writeFixture, acknowledged *writeLog, undoLock sync.Locker) {
	server := &mcp.CommandTransport{Command: newLoreCommand(dir, "mcp")}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), server, nil)
	if err != nil {
		t.Error(err)
		return
	}
	defer client.Close()
	for i, w := range writes {
		call := []*mcp.CallToolParams{
			{Name: "log", Arguments: map[string]any{"text": w.formatText(), "new": true}},
			{Name: "correct", Arguments: map[string]any{"id": w.id, "text": w.formatText()}},
			{Name: "close", Arguments: map[string]any{"id": w.id, "text": w.formatText()}},
			{Name: "decide", Arguments: map[string]any{"title": w.marker, "conclusion": w.formatText(), "new": true}},
			{Name: "state", Arguments: map[string]any{"action": "add", "field": "next", "values": w.formatText(), "name": w.marker}},
		}[i%5]
		undoLock.Lock()
		result, err := client.CallTool(t.Context(), call)
		undoLock.Unlock()
		if err != nil {
			t.Errorf("MCP call failed: %v", err)
			return
		} else if !result.IsError {
			acknowledged.recordWrite(w.marker, w.newWrite(strings.Replace(call.Name, "state", "state add", 1)))
		}
	}
}

// sleepUnlessCancelled sleeps for duration, and returns false if ctx is cancelled first.
func sleepUnlessCancelled(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

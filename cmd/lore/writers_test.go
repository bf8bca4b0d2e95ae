package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// newLoreCommand returns a command that runs lore, which TestMain has put on the PATH, in dir with a fixed clock.
func newLoreCommand(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("lore", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "NOW="+fixedNow, "GORACE=atexit_sleep_ms=0")
	return cmd
}

func mustRun(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := newLoreCommand(dir, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Errorf("lore %q: %v\n%s%s", args, err, out, &stderr)
	}
	return string(out)
}

func initBase(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	mustRun(t, dir, "init", "--timezone", "UTC")
	return dir
}

// countTopics counts the entries in dir by topic, and asserts that "lore check" succeeds.
func countTopics(t *testing.T, dir string) map[string]int {
	t.Helper()
	var list struct{ Items []struct{ Title string } }
	if err := json.Unmarshal([]byte(mustRun(t, dir, "list", "--layer", "log", "--json")), &list); err != nil {
		t.Fatal(err)
	}
	topics := map[string]int{}
	for _, item := range list.Items {
		topics[item.Title]++
	}
	mustRun(t, dir, "check")
	return topics
}

const concurrentWriterCount = 16

func TestConcurrentWritersLoseNoEntries(t *testing.T) {
	const entriesPerWriter = 25
	dir := initBase(t)
	var group sync.WaitGroup
	for writer := range concurrentWriterCount {
		group.Go(func() {
			for n := range entriesPerWriter {
				topic := fmt.Sprintf("Writer %d entry %d", writer, n)
				mustRun(t, dir, "log", "--new", "--topic", topic, "Batch done.")
			}
		})
	}
	group.Wait()
	if topics := countTopics(t, dir); len(topics) != concurrentWriterCount*entriesPerWriter {
		t.Errorf("the log has %d topics, expected %d", len(topics), concurrentWriterCount*entriesPerWriter)
	}
}

func TestConcurrentDuplicatesProduceOneEntry(t *testing.T) {
	dir := initBase(t)
	var group sync.WaitGroup
	for range concurrentWriterCount {
		group.Go(func() { mustRun(t, dir, "log", "--topic", "Keys", "Each import batch carries an idempotency key.") })
	}
	group.Wait()
	if topics := countTopics(t, dir); topics["Keys"] != 1 {
		t.Errorf("topic counts = %v, expected one entry", topics)
	}
}

func TestKilledWritersLoseNothingAcknowledged(t *testing.T) {
	dir, random := initBase(t), rand.New(rand.NewPCG(1, 2))
	start := time.Now()
	mustRun(t, dir, "log", "Exports are streamed.")
	runDuration := time.Since(start)

	var acknowledged []string
	for n := range 30 {
		topic := fmt.Sprintf("Entry %d", n)
		cmd := newLoreCommand(dir, "log", "--new", "--topic", topic, "Batch done.")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// The files are written near the end of the process's run time.
		killTimer := time.AfterFunc(time.Duration((0.5+0.7*random.Float64())*float64(runDuration)), func() { _ = cmd.Process.Kill() })
		if cmd.Wait() == nil {
			acknowledged = append(acknowledged, topic)
		}
		killTimer.Stop()
	}
	topics := countTopics(t, dir)
	for _, topic := range acknowledged {
		if topics[topic] != 1 {
			t.Errorf("%q occurs %d times, expected once", topic, topics[topic])
		}
	}
	if temporaryFiles, _ := filepath.Glob(filepath.Join(dir, "knowledge-base", "daily-log", ".*")); len(temporaryFiles) > 0 {
		t.Errorf("temporary files remain: %v", temporaryFiles)
	}
	mustRun(t, dir, "log", "The lock is free.")
}

package stats

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/usage"
)

// openBase returns a project whose clock, at first a Wednesday, the test moves.
func openBase(t *testing.T, files map[string]string) (*kb.Base, *time.Time) {
	t.Helper()
	t.Setenv("DO_NOT_TRACK", "")
	root, now := t.TempDir(), time.Date(2026, 4, 22, 12, 0, 0, 0, time.UTC)
	kbtest.WriteFiles(t, root, map[string]string{"knowledge-base/lore.toml": `timezone = "UTC"`})
	kbtest.WriteFiles(t, root, files)
	base, err := kb.Open(root, kb.Options{Now: func() time.Time { return now }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = base.Close() })
	return base, &now
}

func expectMetrics(t *testing.T, base *kb.Base, expected string) {
	t.Helper()
	var actual []string
	for _, s := range computeMetrics(usage.ReadEvents(base), newCalendar(base.Now())) {
		if s.IsMet {
			s.Display += " (met)"
		} else if s.IsEvaluated {
			s.Display += " (missed)"
		}
		actual = append(actual, s.Display)
	}
	if strings.Join(actual, "; ") != expected {
		t.Errorf("actual  %s\nexpected %s", strings.Join(actual, "; "), expected)
	}
}

func TestMetrics(t *testing.T) {
	base, now := openBase(t, nil)
	expectMetrics(t, base, "no data yet; no data yet; no data yet")
	for _, elapsed := range []time.Duration{4 * time.Second, 9500 * time.Millisecond, 5 * time.Minute, time.Hour} {
		usage.RecordRepeat(base)
		usage.RecordAnswerTime(base, elapsed)
	}
	usage.RecordTurns(base, 3)
	expectMetrics(t, base, "4 a week; 9.5 s, median of 3 (met); 3, median of 1 (missed)")

	*now = now.Add(4 * week)
	usage.RecordRepeat(base)
	usage.RecordTurns(base, 1)
	expectMetrics(t, base, "0.3 a week, was 4 (met); 9.5 s, median of 3 (met); 2, median of 2 (met)")
	for range 19 {
		usage.RecordRepeat(base)
		usage.RecordAnswerTime(base, 30*time.Second)
	}
	expectMetrics(t, base, "5 a week, was 4 (missed); 30 s, median of 20 (missed); 2, median of 2 (met)")
}

func TestDisableRecording(t *testing.T) {
	base, _ := openBase(t, nil)
	for i, c := range []struct {
		on         bool
		doNotTrack string
		expected   int
	}{{false, "", 0}, {true, "1", 0}, {true, "yes", 0}, {true, "0", 1}, {true, "", 2}} {
		t.Setenv("DO_NOT_TRACK", c.doNotTrack)
		if _, err := usage.SetRecording(t.Context(), base, c.on); err != nil {
			t.Fatal(err)
		}
		if usage.RecordRepeat(base); len(usage.ReadEvents(base)) != c.expected {
			t.Errorf("step %d: actual %d events, expected %d", i, len(usage.ReadEvents(base)), c.expected)
		}
	}
}

func TestConcurrentWritersAndCorruptLines(t *testing.T) {
	base, _ := openBase(t, map[string]string{".lore/usage.log": "2026-04\n2026-04-22 answer NaN\n\x00 a b\n"})
	var writers sync.WaitGroup
	for range 100 {
		writers.Go(func() { usage.RecordRepeat(base) })
	}
	writers.Wait()
	expectMetrics(t, base, "100 a week; no data yet; no data yet")
}

func TestComputeStats(t *testing.T) {
	const entry = "## 09:00 | A\n"
	base, _ := openBase(t, map[string]string{
		"knowledge-base/daily-log/2020-01-01.md": entry,
		"knowledge-base/daily-log/2026-04-19.md": entry,
		"knowledge-base/daily-log/2026-04-20.md": entry + entry,
	})
	snapshot, err := base.Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s, err := computeStats(t.Context(), snapshot, 1000)
	if err != nil {
		t.Fatal(err)
	}
	if last := s.Weeks[weekCount-2:]; last[0] != (Week{"2026-04-13", 1}) || last[1] != (Week{"2026-04-20", 2}) {
		t.Errorf("the last weeks are %v", last)
	}
	if s.Layers[2] != (LayerSize{"log", 4, 3, 4 * len(entry)}) || s.Recovery.Splits[2] != (Split{3, 3000, 2000}) {
		t.Errorf("actual %v and %v", s.Layers, s.Recovery)
	}
}

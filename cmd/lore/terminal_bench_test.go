//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/testdata/benchbase"
)

// BenchmarkFirstScreen times the process until it renders its first entry, on a terminal that responds to no queries.
func BenchmarkFirstScreen(b *testing.B) {
	program := benchbase.BuildProgram(b)
	for _, entryCount := range benchbase.Sizes {
		b.Run(fmt.Sprint(entryCount), func(b *testing.B) {
			dir := generateProject(b, entryCount)
			startUI := func() terminalSession {
				s := startTerminalSession(b, exec.Command(program), dir, nil)
				s.requireNoError(s.WaitForText("Conclusion"))
				return s
			}
			if out, err := exec.Command(program, "-C", dir, "list", "--limit", "1").CombinedOutput(); err != nil {
				b.Fatalf("%v: %s", err, out)
			}
			var cpu time.Duration
			for b.Loop() {
				s := startUI()
				b.StopTimer()
				s.quit("q")
				cpu += s.cmd.ProcessState.UserTime() + s.cmd.ProcessState.SystemTime()
				b.StartTimer()
			}
			b.ReportMetric(float64(cpu.Milliseconds())/float64(b.N), "cpu-ms/op")
			s := startUI()
			s.sendKeysAndWait("G", "Subject 0 ")
			s.sendKeysAndWait("4", "lists its entries")
			s.sendKeysAndWait("/subject retry", "Paragraphs ─")
			s.requireNoError(s.WaitForText("1 of "))
			reportPeakMemory(b, s.cmd.Process.Pid)
			s.quit("\x03")
		})
	}
}

// reportPeakMemory reads the peak RSS of pid from /proc, because a child's rusage includes its parent's peak.
func reportPeakMemory(b *testing.B, pid int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	if _, err := fmt.Sscan(rest, &kilobytes); err == nil {
		b.ReportMetric(kilobytes/1024, "peak-MB")
	}
}

// generateProject writes entryCount entries over ten years of daily files, with their month indexes.
func generateProject(b *testing.B, entryCount int) string {
	const dayCount = 3650
	words := strings.Fields("retry import cache token queue schema deploy index lock batch parser session upload timeout backup")
	random := rand.New(rand.NewPCG(1, 2))
	generateSentence := func() (text string) {
		for range 8 {
			text += fmt.Sprintf(" %s term%d", words[random.IntN(len(words))], random.IntN(1+random.IntN(20_000)))
		}
		return text
	}
	files := map[string][]byte{}
	for i := range entryCount {
		date := time.Date(2016, 1, 1+i*dayCount/entryCount, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		topic, keywords := fmt.Sprintf("Subject %d of the %s", i, words[i%len(words)]), words[i%7]+" / "+words[7+i%8]
		files[date] = fmt.Appendf(files[date], "## 09:%02d | %s\n- **Background**:%s\n- **Conclusion**:%s\n- **Evidence**:%s\n\nKeywords: %s\n\n",
			i%60, topic, generateSentence(), generateSentence(), generateSentence(), keywords)
		files[date[:7]] = fmt.Appendf(files[date[:7]], "- %s | %s | %s\n", date, topic, keywords)
	}
	dir := b.TempDir()
	for name, text := range files {
		writeProjectFile(b, dir, "knowledge-base/daily-log/"+name+".md", string(text))
	}
	return dir
}

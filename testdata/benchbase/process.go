//go:build unix

package benchbase

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BuildProgram builds lore from the working tree, and returns the path of the binary.
func BuildProgram(b *testing.B) string { return buildBinary(b, findModuleRoot(b)) }

// baselineCommit is the latest release.
const baselineCommit = "06e3c41"

// BuildBaseline builds the baseline binary and returns its path, or "" if the repository lacks that commit.
func BuildBaseline(b *testing.B) string {
	data, err := exec.Command("git", "-C", findModuleRoot(b), "archive", "--format=zip", baselineCommit).Output()
	if err != nil {
		b.Logf("no baseline: git archive %s: %v", baselineCommit, err)
		return ""
	}
	source, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		b.Fatal(err)
	}
	dir := b.TempDir()
	if err := os.CopyFS(dir, source); err != nil {
		b.Fatal(err)
	}
	return buildBinary(b, dir)
}

func findModuleRoot(b *testing.B) string {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		b.Fatal(err)
	}
	return filepath.Dir(strings.TrimSpace(string(module)))
}

func buildBinary(b *testing.B, source string) string {
	program := filepath.Join(b.TempDir(), "lore")
	cmd := exec.Command("go", "build", "-o", program, "./cmd/lore")
	cmd.Dir, cmd.Env = source, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return program
}

// Runs accumulates measurements of processes, from start to exit.
type Runs struct {
	Input string // stdin of the next run

	wallTimes []time.Duration
	cpuTimes  []time.Duration // including child processes
	peakBytes int64           // resident bytes
}

// MeasureCommand runs and measures command, which must succeed, and returns its combined output.
func (r *Runs) MeasureCommand(b *testing.B, command ...string) string {
	cmd, start := exec.Command(command[0], command[1:]...), time.Now()
	cmd.Stdin = strings.NewReader(r.Input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%v: %v\n%s", command, err, out)
	}
	r.wallTimes = append(r.wallTimes, time.Since(start))
	r.cpuTimes = append(r.cpuTimes, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	r.peakBytes = max(r.peakBytes, int64(peak)) //nolint:unconvert // it is 32-bit on some systems
	return string(out)
}

// Median returns the median wall time.
func (r *Runs) Median() time.Duration { return ComputePercentile(r.wallTimes, 50) }

// ReportDuration reports the median wall time, the median CPU time and the peak memory, as metrics whose names start with prefix.
func (r *Runs) ReportDuration(b *testing.B, prefix string) {
	ReportDuration(b, prefix+"ms", r.Median())
	ReportDuration(b, prefix+"cpu-ms", ComputePercentile(r.cpuTimes, 50))
	b.ReportMetric(float64(r.peakBytes)/1e6, prefix+"peak-MB")
}

//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lore/lore/testdata/benchbase"
)

// BenchmarkHooks times the hooks at 10,000 entries, each run in a new session, relative to "lore --version".
func BenchmarkHooks(b *testing.B) {
	program, root := benchbase.BuildProgram(b), benchbase.New(b, 10_000)
	var day strings.Builder
	for i := range 500 {
		fmt.Fprintf(&day, "## 09:00 | The %s trap\n- **Kind**: pitfall\n"+
			"- **Conclusion**: The %[1]s job must hold the %s lock.\n- **Files**: src/%d.go\n\n",
			benchbase.GetWord(500+i), benchbase.GetWord(1000+i), i)
	}
	if err := os.WriteFile(filepath.Join(root, "knowledge-base/daily-log/2026-04-22.md"), []byte(day.String()), 0o644); err != nil {
		b.Fatal(err)
	}
	sessionCount := 0
	measure := func(name, event, members string, expectsOutput bool) {
		runHook := func(b *testing.B, r *benchbase.Runs) {
			sessionCount++
			r.Input = fmt.Sprintf(`{"session_id":"%d","cwd":%q,%s}`, sessionCount, root, members)
			if out := r.MeasureCommand(b, program, "hook", event, "--for", "claude"); expectsOutput != (out != "") {
				b.Fatalf("the hook printed %q", out)
			}
		}
		b.Run(name, func(b *testing.B) {
			runHook(b, new(benchbase.Runs)) // which builds the caches
			var baselineRuns, hookRuns benchbase.Runs
			for b.Loop() {
				baselineRuns.MeasureCommand(b, program, "--version")
				runHook(b, &hookRuns)
			}
			hookRuns.ReportDuration(b, "")
			b.ReportMetric(float64(hookRuns.Median())/float64(baselineRuns.Median()), "times-version")
		})
	}
	proposal := fmt.Sprintf(`"prompt":"Run the %s job without the %s lock. It is too slow as it is."`,
		benchbase.GetWord(500), benchbase.GetWord(1000))

	b.Setenv("LORE_MODELS", "off")
	measure("file-silent", "file", `"tool_name":"Read","tool_input":{"file_path":"src/other.go"}`, false)
	measure("file-cited", "file", `"tool_name":"Edit","tool_input":{"file_path":"src/7.go"}`, true)
	measure("prompt-words", "prompt", proposal, true)
	if models := os.Getenv("LORE_TEST_MODELS"); models != "" {
		b.Setenv("LORE_MODELS", models)
		new(benchbase.Runs).MeasureCommand(b, program, "-C", root, "index")
		measure("prompt-models", "prompt", proposal, true)
	}
}

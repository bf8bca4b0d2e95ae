package change

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

// A repository is a temporary git repository.
type repository struct {
	*testing.T
	dir string
}

func newRepository(t *testing.T) repository {
	r := repository{t, t.TempDir()}
	r.runGit("init")
	return r
}

func (r repository) runGit(args ...string) { kbtest.RunGit(r, r.dir, args...) }

func (r repository) writeFile(name, text string) {
	kbtest.WriteFiles(r, r.dir, map[string]string{name: text})
}

func (r repository) commitAll(message string) {
	r.runGit("add", "-A")
	r.runGit("commit", "-m", message)
}

func (r repository) writeEntries(entries ...string) {
	r.writeFile(record.LogDir+"/2026-04-22.md", "# 2026-04-22\n\n"+strings.Join(entries, "\n"))
}

func formatEntry(title string, kind record.Kind, file string) string {
	return fmt.Sprintf("## 09:00 | %s\n- **Conclusion**: %s.\n- **Kind**: %s\n- **Files**: %s\n", title, title, kind, file)
}

func (r repository) checkChange(revision string) (Report, error) {
	base, err := kb.Open(r.dir, kb.Options{})
	if err != nil {
		r.Fatal(err)
	}
	defer base.Close()
	return Check(r.Context(), base, revision)
}

// expectFindings requires the findings "PATH LABEL: FIRST PARAGRAPH", in order.
func (r repository) expectFindings(revision string, expected ...string) Report {
	r.Helper()
	report, err := r.checkChange(revision)
	var actual []string
	for _, file := range report.Files {
		for _, finding := range file.Findings {
			actual = append(actual, fmt.Sprintf("%s %s: %s", file.Path, finding.FormatLabel(), finding.ListParagraphs()[0]))
		}
	}
	if err != nil || !slices.Equal(actual, expected) {
		r.Errorf("got %q and %v, expected %q", actual, err, expected)
	}
	return report
}

func TestRulesFollowRenamesDeletionsAndDirectories(t *testing.T) {
	r := newRepository(t)
	r.writeFile("api/v1.go", "package api\n\nfunc ServeLegacy() {}\n")
	r.writeFile("billing/tax.go", "package billing\n")
	r.writeEntries(
		formatEntry("Kiosks call the first API", record.KindShim, "api/v1.go"),
		formatEntry("Amounts are integers", record.KindConstraint, "billing/"),
		formatEntry("Met the auditors", record.KindNote, "billing/tax.go"),
	)
	r.expectFindings(Uncommitted, "api/v1.go shim: Kiosks call the first API.", "billing/tax.go constraint: Amounts are integers.")
	r.commitAll("Start")
	r.expectFindings(Uncommitted)

	r.runGit("mv", "api/v1.go", "api/legacy.go")
	r.expectFindings(Uncommitted, "api/legacy.go shim: Kiosks call the first API.")
	r.commitAll("Rename")
	r.runGit("rm", "api/legacy.go")
	r.writeFile("billing/untracked.go", "package billing\n")
	r.expectFindings(Uncommitted, "api/legacy.go shim: Kiosks call the first API.", "billing/untracked.go constraint: Amounts are integers.")
	r.expectFindings("HEAD~1..HEAD", "api/legacy.go shim: Kiosks call the first API.")
}

func TestRemovedLinesAreExplainedAsOfOldSide(t *testing.T) {
	const (
		header  = "package pool\n\n// Open returns a pool that holds idle database connections.\nfunc Open(size int) {\n"
		flush   = "\t// The proxy drops the first packet after a reconnect.\n\tflush()\n"
		timeout = "\tsetIdleTimeout(55)\n"
	)
	r := newRepository(t)
	r.writeFile("pool.go", header+flush+"}\n")
	r.commitAll("Add a pool")
	r.writeFile("pool.go", header+flush+"\n"+timeout+"}\n")
	r.commitAll("Expire idle connections\n\nThe load balancer resets them at one minute.")
	r.writeEntries(
		formatEntry("The idle timeout was agreed with operations", record.KindNote, "pool.go"),
		formatEntry("Profiled the startup", record.KindNote, "pool.go"),
	)

	for _, harmless := range []string{
		header + flush + "\n" + timeout + "\tlog()\n}\n",
		header + timeout + "\n" + strings.ReplaceAll(flush, "\t", "    ") + "}\n",
		strings.Replace(header, "size", "capacity", 1) + flush + "\n" + timeout + "}\n",
	} {
		r.writeFile("pool.go", harmless)
		r.expectFindings(Uncommitted)
	}
	r.writeFile("pool.go", header+"\tsetIdleTimeout(300)\n}\n")
	expected := []string{
		"pool.go note: The idle timeout was agreed with operations.",
		"pool.go comment: The proxy drops the first packet after a reconnect.",
		"pool.go commit: Expire idle connections",
	}
	if report := r.expectFindings(Uncommitted, expected...); !t.Failed() && report.Files[0].Findings[2].ChangedLine != 8 {
		t.Errorf("got %+v, expected the commit at line 8", report.Files[0].Findings[2])
	}
	r.commitAll("Simplify\n\nNothing here is needed, because the proxy is gone.")
	r.expectFindings("HEAD~1", expected...)
}

func TestMessageOfLargeCommitDoesNotExplainOneLine(t *testing.T) {
	var text string
	for i := range 3 * smallCommitLines {
		text += fmt.Sprintf("step%d()\n", i)
	}
	r := newRepository(t)
	r.writeFile("job.py", text)
	r.commitAll("Add the nightly job\n\nReports were late, because people ran them by hand.")
	r.writeFile("job.py", strings.Replace(text, "step7()", "other()", 1))
	r.expectFindings(Uncommitted)
	if err := os.Remove(filepath.Join(r.dir, "job.py")); err != nil {
		t.Fatal(err)
	}
	r.expectFindings(Uncommitted, "job.py commit: Add the nightly job")
}

func TestRuleIsFoundBeyondTruncatedPatch(t *testing.T) {
	r := newRepository(t)
	r.writeFile("z.go", "package z\n")
	r.writeEntries(formatEntry("Plugins import z", record.KindConstraint, "z.go"))
	r.commitAll("Start")
	for i := range 6 {
		r.writeFile(fmt.Sprintf("data%d.csv", i), strings.Repeat(strings.Repeat("x", 999)+"\n", 900))
	}
	r.runGit("rm", "z.go")
	r.runGit("add", "-A")
	if report := r.expectFindings(Uncommitted, "z.go constraint: Plugins import z."); report.Warning == "" {
		t.Error("expected a warning for the truncated patch")
	}
}

func TestInvalidRevisionIsAnError(t *testing.T) {
	r := newRepository(t)
	r.writeFile("a.go", "package a\n")
	r.commitAll("Start")
	for _, revision := range []string{"missing", "HEAD..missing", "--all"} {
		if _, err := r.checkChange(revision); !errors.Is(err, ErrUnknownRevision) ||
			!strings.Contains(err.Error(), strings.TrimPrefix(revision, "HEAD..")) {
			t.Errorf("got %v for %q, expected an error that names it", err, revision)
		}
	}
}

func TestMarkdownIsInertBoundedAndShared(t *testing.T) {
	finding := Finding{}
	finding.ID, finding.Conclusion = "k3f9a2c1", "# Ask @team, see #12: <img src=x> ![a](b) ``` https://example.com"
	const expected = "> `#` Ask `@team`, see `#12`: `<img` `src=x>` `![a](b)` `'''` `https://example.com`\n"
	report := Report{Files: []File{{"a`@b.go", []Finding{finding}}}}
	if actual := report.FormatMarkdown(); !strings.HasSuffix(actual, expected) || !strings.Contains(actual, "`a'@b.go`") {
		t.Errorf("got %q, expected the suffix %q", actual, expected)
	}

	finding.Scope = record.ScopePrivate
	for i := range 500 {
		finding.ID = fmt.Sprint(i)
		report.Files = append(report.Files, File{"b.go", []Finding{finding}})
	}
	if actual := report.FormatMarkdown(); len(actual) >= 8000 || !strings.Contains(actual, "more are omitted") ||
		!strings.Contains(actual, "**private note**") {
		t.Errorf("got %d bytes: %q", len(actual), actual)
	}
	if shared := report.ExcludePersonal(); len(shared.Files) != 1 {
		t.Errorf("got %d files without personal notes, expected 1", len(shared.Files))
	}
}

func TestCommentsWithReasonsComeFirstAndOmissionsAreCounted(t *testing.T) {
	text := "start()\n\n"
	for i := range maxCommentsPerFile + 1 {
		text += fmt.Sprintf("# Vendor %d sends gzip bodies without a trailer.\nstep%[1]d()\n\n", i)
	}
	r := newRepository(t)
	r.writeFile("job.py", text+"# Retry because the gateway restarts.\nfinish()\n")
	r.commitAll("Start")
	r.runGit("rm", "job.py")
	expected := []string{"job.py comment: Retry because the gateway restarts."}
	for i := range maxCommentsPerFile - 1 {
		expected = append(expected, fmt.Sprintf("job.py comment: Vendor %d sends gzip bodies without a trailer.", i))
	}
	if actual := r.expectFindings(Uncommitted, expected...).FormatMarkdown(); !strings.Contains(actual, "2 more comments or commits") {
		t.Errorf("got %q, expected a count of 2 omitted findings", actual)
	}
}

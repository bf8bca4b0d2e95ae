package savefile

import (
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

func TestPathsAreReadable(t *testing.T) {
	for name, expected := range map[string]string{
		"main": "main.md", "feat/x": "feat+x.md", "feat+x": "feat%2Bx.md", "v1.2": "v1.2.md", "../up": "%2E.+up.md",
		"ABC-1": "ABC-1~" + record.DeriveID("ABC-1") + ".md", "nul.x": "nul%2Ex~" + record.DeriveID("nul.x") + ".md",
	} {
		if actual := GetPath(name); actual != record.StateDir+"/"+expected || ParseName(actual) != name {
			t.Errorf("Path(%q) = %s, which is named %q; expected %s", name, actual, ParseName(actual), expected)
		}
	}
}

func TestPathsAreUniqueAndInStateDirectory(t *testing.T) {
	parts := rapid.SampledFrom([]string{"a", "A", "/", "+", "%2B", "%2b", "..", `\`, "~", "é", "e\u0301", "ß", "ss", ":", "con",
		strings.Repeat("n", maxStemBytes)})
	rapid.Check(t, func(t *rapid.T) {
		seen := map[string]string{}
		for _, pieces := range rapid.SliceOfN(rapid.SliceOfN(parts, 1, 3), 30, 30).Draw(t, "names") {
			name := strings.Join(pieces, "")
			file := GetPath(name)
			if path.Dir(file) != record.StateDir || strings.ContainsAny(file, `\:`) || path.Base(file)[0] == '.' || len(path.Base(file)) > 255 {
				t.Fatalf("%q gives %s", name, file)
			}
			key := norm.NFC.String(cases.Fold().String(file))
			if other, taken := seen[key]; taken && other != name {
				t.Fatalf("%q and %q share %s", name, other, file)
			}
			seen[key] = name
		}
	})
}

const manualSaveFile = "# My work\r\n\r\nRead this first.\r\n\r\n## Goal\r\n<!-- keep it short -->\r\nOld goal,\r\non two " +
	"lines.\r\n\r\n### Why\r\n\r\nBecause.\r\n\r\n" +
	"## constraints:\r\n\r\n*   Keep the *format*\r\n    - nested\r\n* No downtime\r\n\r\n## Scratch\r\n```\r\n## Next step\r\n```"

func TestEditsPreserveOtherText(t *testing.T) {
	f := markdown.Parse([]byte(manualSaveFile))
	setValues(f, Goal, []string{"New goal"})
	Append(f, Constraints, "No downtime", "Go only")
	Append(f, Current, "Parsing")
	if err := removeValues(f, Constraints, []string{"DOWNTIME"}); err != nil {
		t.Fatal(err)
	}
	expected := strings.NewReplacer(
		"Old goal,\r\non two lines.", "\r\nNew goal", "* No downtime", "- Go only",
		"## constraints:", "## Current task\r\n\r\nParsing\r\n\r\n## constraints:").Replace(manualSaveFile)
	if actual := string(f.Bytes()); actual != expected {
		t.Errorf("actual\n%s\nexpected\n%s", actual, expected)
	}
	s := Parse("main", f)
	notes := []Note{{"", "Read this first."}, {"Why", "Because."}, {"Scratch", "```\n## Next step\n```"}}
	if !slices.Equal(s.Notes, notes) || len(s.Fields[Next]) > 0 {
		t.Errorf("notes %q, next %q", s.Notes, s.Fields[Next])
	}
}

func TestValueRoundTrip(t *testing.T) {
	parts := rapid.SampledFrom([]string{"word", " ", "\n", "\n\n", "## Next step", "- ", "1. ", "```", "<!--", "-->", "---", "===",
		`\`, "中文", "* "})
	text := rapid.Map(rapid.SliceOfN(parts, 1, 6), func(base []string) string { return strings.Join(base, "") })
	rapid.Check(t, func(t *rapid.T) {
		f := markdown.Parse([]byte("# State\n"))
		expected := map[Field][]string{}
		for range 5 {
			field := rapid.SampledFrom([]Field{Goal, Constraints, Files, Next}).Draw(t, "field")
			values := rapid.SliceOfN(text, 0, 3).Draw(t, "values")
			setValues(f, field, values)
			expected[field] = normalizeValues(field, values)
		}
		actual := Parse("main", markdown.Parse(f.Bytes()))
		for _, field := range ListFields() {
			prefixLength := func(a, b string) bool { return markdown.CollapseWhitespace(a) == markdown.CollapseWhitespace(b) }
			if !slices.EqualFunc(actual.Fields[field], expected[field], prefixLength) || len(actual.Notes) > 0 {
				t.Fatalf("%s is %q, expected %q, in\n%s", field, actual.Fields[field], expected[field], f.Text())
			}
		}
	})
}

func TestAnEmptiedFieldLosesItsHeading(t *testing.T) {
	for before, expected := range map[string]string{
		"## Goal\n\nA\n\n## Next step\n\nB\n":     "## Goal\n\nA\n",
		"## Next step\n\nB\n\n### Mine\n\nKeep\n": "## Next step\n\n### Mine\n\nKeep\n",
	} {
		f := markdown.Parse([]byte(before))
		if err := removeValues(f, Next, nil); err != nil || f.Text() != expected {
			t.Errorf("%q became %q (%v), expected %q", before, f.Text(), err, expected)
		}
	}
}

func TestCheckRoundTrip(t *testing.T) {
	for _, expected := range []Check{
		{Command: "go test ./...", Time: "2026-04-22 14:37", Commit: "3f2a1c9", Fingerprint: cleanTree},
		{Command: "sh -c 'echo `date` --> x'", ExitCode: 2, Time: "2026-04-22 14:37"},
	} {
		if actual, ok := parseCheck(expected.formatLine()); !ok || actual != expected {
			t.Errorf("%s reads as %+v", expected.formatLine(), actual)
		}
	}
}

func FuzzEdit(f *testing.F) {
	f.Add(manualSaveFile, "text")
	f.Add("0", "0")
	f.Add("## Checks\n- `a` passed on 2026-04-22 14:37 <!-- tree: x -->\nGoal\n----\n```", "- 1.\n\n# x")
	f.Fuzz(func(t *testing.T, content, text string) {
		file := markdown.Parse([]byte(content))
		before := slices.Clone(file.Lines)
		Append(file, Constraints, text)
		for _, line := range file.Lines {
			if len(before) > 0 && before[0] == line {
				before = before[1:]
			}
		}
		if len(before) > 0 {
			t.Errorf("adding lost the line %q", before[0])
		}
		setValues(file, Goal, []string{text})
		_ = removeValues(file, Constraints, nil)
		Parse("main", file)
	})
}

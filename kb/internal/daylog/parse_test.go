package daylog

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

const dayPath = "knowledge-base/daily-log/2026-04-22.md"

const cleanDay = `# 2026-04-22

## 09:05 | Cache stampede review
- **Conclusion**: Lock per key.

## 14:37 | Key every import
- **Background**: Large imports wrote rows twice.
- **Conclusion**: Each batch carries a key.
- **Next steps**: Add a test.

Keywords: import / retry / CI/CD
`

func parse(text string) Day { return Parse(dayPath, markdown.Parse([]byte(text))) }

// summarizeItems is what must not depend on how a file was typed.
func summarizeItems(items []record.Item) []string {
	var all []string
	for _, it := range items {
		all = append(all, fmt.Sprintf("%s %s %s %q %s %q", it.ID, it.Date, it.Time, it.Title, markdown.CollapseWhitespace(fmt.Sprintf("%+v", it.Fields)), it.Keywords))
	}
	return all
}

func TestSyntaxVariantsParseIdentically(t *testing.T) {
	for name, swaps := range map[string][]string{
		"BOM and CRLF":          {"# 2026", "\ufeff# 2026", "\n", "\r\n"},
		"trailing spaces":       {"\n", "  \n"},
		"no final newline":      {"CD\n", "CD"},
		"front matter":          {"# 2026", "---\ntags: [daily]\n---\n# 2026"},
		"a paragraph above":     {"22\n\n", "22\n\nA quiet day.\n\n"},
		"no title":              {"# 2026-04-22\n\n", ""},
		"a second-level title":  {"# 2026-04-22", "## 2026-04-22, Wednesday"},
		"third-level headings":  {"## ", "### "},
		"grouping headings":     {"## 09", "## Morning\n\n### 09", "## 14", "## Afternoon\n### 14"},
		"rules between":         {"\n## 14", "\n---\n\n## 14"},
		"short hours":           {"09:05", "9:05"},
		"twelve hours":          {"09:05", "9:05am", "14:37", "2:37 PM"},
		"Chinese hours":         {"14:37", "下午2：37"},
		"seconds":               {"14:37", "14:37:05"},
		"dashes":                {" | ", " - "},
		"tight dashes":          {" | ", "-"},
		"a dot in the time":     {"14:37", "14.37"},
		"spans of time":         {"09:05", "9:05-9:30", "14:37", "2:37 PM – 3:10 PM"},
		"zones":                 {"09:05", "09:05 UTC+2", "14:37", "14:37 CEST"},
		"marked-up headings":    {"09:05", "`09:05`", "14:37 | Key every import", "**14:37 | Key every import**"},
		"no space after hashes": {"## ", "##"},
		"a weekday first":       {"# 2026-04-22", "## Wednesday, 2026-04-22"},
		"brackets":              {"14:37 |", "[14:37]"},
		"dated headings":        {"14:37", "2026-04-22 14:37"},
		"full width":            {" | ", "｜", "**: ", "**：", "Keywords: ", "Keywords："},
		"colon inside bold":     {"**:", ":**", "Keywords:", "**Keywords:**"},
		"no bullets":            {"- **", "**"},
		"plain labels":          {"- **Background**", "* background", "- **Conclusion**", "  * CONCLUSION"},
		"Chinese labels":        {"Background", "背景", "Conclusion", "结论", "Next steps", "下一步", "Keywords: import / retry / ", "关键词：import、retry、"},
		"labels as headings":    {"- **Background**: ", "### Background\n\n", "- **Next steps**: ", "### Next steps\n"},
		"several lines":         {"wrote rows", "wrote\n  rows", "carries a", "carries\na"},
		"commas":                {" / ", ", "},
		"tags":                  {"import / retry / CI/CD", "#import #retry #CI/CD"},
		"bare tags":             {"Keywords: import / retry / CI/CD", "#import #retry #CI/CD"},
	} {
		actual := summarizeItems(parse(strings.NewReplacer(swaps...).Replace(cleanDay)).Items)
		if expected := summarizeItems(parse(cleanDay).Items); !slices.Equal(actual, expected) {
			t.Errorf("%s:\n actual %q\nexpected %q", name, actual, expected)
		}
	}
}

func TestCleanEntry(t *testing.T) {
	actual := parse(cleanDay).Items[1]
	expected := record.Item{
		ID: actual.ID, Layer: record.Log, Path: dayPath, Line: 6, EndLine: 11, Date: "2026-04-22", Time: "14:37",
		Title: "Key every import", Kind: record.KindNote, Keywords: []string{"import", "retry", "CI/CD"},
		Text:   strings.Join(strings.Split(cleanDay, "\n")[5:11], "\n"),
		Fields: record.Fields{Background: "Large imports wrote rows twice.", Conclusion: "Each batch carries a key.", NextSteps: "Add a test."},
	}
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %+v\nexpected %+v", actual, expected)
	}
}

func TestUnparsedTextIsPreserved(t *testing.T) {
	for text, expected := range map[string][3]string{ // time, title, prose
		"## 10:00 | a\nJust prose.\n\n```\n## 11:00 | b\n```\n": {"10:00", "a", "Just prose.\n\n```\n## 11:00 | b\n```"},
		"## 10:00 | a\n- Kind: urgent\n- Owner: ops\n":          {"10:00", "a", "- Owner: ops\nKind: urgent"},
		"# 2026-04-22\n\n## Standup\nNothing new.\n":            {"", "Standup", "Nothing new."},
		"## 1.22 is out\n":               {"", "1.22 is out", ""},
		"## 10:30 REST | gRPC\n":         {"10:30", "REST | gRPC", ""},
		"## 10:30 -race fails\n":         {"10:30", "-race fails", ""},
		"## 25:00 | late\n":              {"", "25:00 | late", ""},
		"## 10:30 amend the plan\n":      {"10:30", "amend the plan", ""},
		"# 2026-04-22\nOnly a remark.\n": {"", "Only a remark.", "Only a remark."},
	} {
		items := parse(text).Items
		if len(items) != 1 || [3]string{items[0].Time, items[0].Title, items[0].Fields.Prose} != expected {
			t.Errorf("%q gives %q, expected %q", text, summarizeItems(items), expected)
		}
	}
}

func TestTextWithoutHeadingSurvivesAppend(t *testing.T) {
	for _, text := range []string{"A remark.", "# 2026-04-22\n\nA remark.\n\n", "A remark.\n```\nopen", "# 2026-04-22\n# A remark.", "<!--\nA remark."} {
		file := markdown.Parse([]byte(text))
		Append(file, Spec{Entry: record.Entry{Topic: "new"}, ID: "k3f9a2c1", Date: "2026-04-22", Time: "23:59"})
		if items := Parse(dayPath, file).Items; len(items) != 2 || items[0].ID != parse(text).Items[0].ID || items[0].Title != "A remark." {
			t.Errorf("%q then reads as %q", text, summarizeItems(items))
		}
	}
}

func TestDerivedIDs(t *testing.T) {
	const twin = "## 10:00 | a\nx\n\n"
	twins := parse(twin + twin).Items
	if twins[0].ID == twins[1].ID {
		t.Fatal("equal entries share an id")
	}
	if actual := parse("## 09:00 | other\n\n" + twin + "edited\n").Items[1].ID; actual != twins[0].ID {
		t.Error("the id depends on other entries or on the body")
	}

	f := markdown.Parse([]byte(twin + twin))
	PersistID(f, twins[0])
	if actual := parse(strings.Replace(f.Text(), "| a", "| renamed", 1)).Items; actual[0].ID != twins[0].ID || actual[1].ID == actual[0].ID {
		t.Errorf("after renaming, the ids are %s and %s; the first was %s", actual[0].ID, actual[1].ID, twins[0].ID)
	}
}

func TestAnIDThatAMergeMovedStaysWithItsEntry(t *testing.T) {
	const typed = "## 10:00 | a\nx\n\n## 11:00 | b\ny\n"
	expected := parse(typed).Items
	actual := parse(typed + markdown.FormatFooter(expected[0].ID, "")).Items
	if actual[0].ID != expected[0].ID || actual[1].ID != expected[1].ID {
		t.Errorf("actual %q, expected %q", summarizeItems(actual), summarizeItems(expected))
	}
}

func TestHeadlessTextStaysAnEntryOnceReferredTo(t *testing.T) {
	f := markdown.Parse([]byte("# 2026-04-22\n\nOnly a remark.\n"))
	remark := parse(f.Text()).Items[0]
	PersistID(f, remark)
	f.AppendBlock("## 10:00 | later")
	if items := parse(f.Text()).Items; len(items) != 2 || items[0].ID != remark.ID {
		t.Errorf("actual %q", summarizeItems(items))
	}
}

func TestAnnotationsBindByID(t *testing.T) {
	day := parse(`## 10:00 | a <a id="aaaaaaaa"></a>
- **Kind**: shim

## 11:00 | b <a id="bbbbbbbb"></a>
- **Kind**: shim
- **Closed** 2026-04-23 (aaaaaaaa): it is
  gone
- **Closed** 2026-04-23 (bbbbbbbb)
- **Withdrawn** 2026-04-24 (bbbbbbbb): Closed
`)
	a, b := day.Items[0], day.Items[1]
	if a.Status != record.StatusClosed || !strings.Contains(a.Text, "gone") {
		t.Errorf("the target is %s, with text %q", a.Status, a.Text)
	}
	if b.Status != record.StatusOpen || strings.Contains(b.Text, "gone") {
		t.Errorf("its neighbour is %s, with text %q", b.Status, b.Text)
	}
	if len(day.MisplacedAnnotations) != 1 || day.MisplacedAnnotations[0].Line != 6 {
		t.Errorf("the strays are %+v", day.MisplacedAnnotations)
	}
}

// Whatever a file holds, an appended entry is read back and the earlier ones stay.
func FuzzAppend(f *testing.F) {
	for _, seed := range []string{cleanDay, "", "## 10:00 | a\n```\ncode", "---\nx", "<!--\n", "a\n===", "\xff\xfea\x00", "# 10:00\n#### b", "#\n#", " \x00 ", "a\x00\r\x00\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, stored []byte) {
		file := markdown.Parse(stored)
		before := Parse(dayPath, file)
		Append(file, Spec{Entry: record.Entry{Topic: "new", Fields: record.Fields{Conclusion: "text"}}, ID: "k3f9a2c1", Date: "2026-04-22", Time: "23:59"})
		if !strings.HasPrefix(string(file.Bytes()), string(stored)) {
			t.Fatalf("appending changed the earlier bytes: %q", file.Bytes())
		}
		after := Parse(dayPath, markdown.Parse(file.Bytes())).Items
		// Half a UTF-16 character, once completed, may turn out to be a space and no entry.
		kept := slices.DeleteFunc(before.Items, func(it record.Item) bool { return it.Time == "" && strings.Contains(it.Text, "\uFFFD") })
		if len(after) <= len(kept) || after[len(after)-1].ID != "k3f9a2c1" || after[len(after)-1].Fields.Conclusion != "text" {
			t.Fatalf("%q had %q, and now has %q", file.Bytes(), summarizeItems(kept), summarizeItems(after))
		}
	})
}

package language

import "testing"

func TestCutLines(t *testing.T) {
	for text, expected := range map[string]LineRange{
		"a.go": {}, "a.go:12": {12, 12}, "a.go:12:5:": {12, 12}, "a.go:12-20": {12, 20}, "a.go:20,12": {12, 20}, "a.go#L12-L20": {12, 20},
	} {
		if file, actual := CutLineRange(text); actual != expected || file != "a.go" {
			t.Errorf("%s: got %v of %s", text, actual, file)
		}
	}
}

func TestSplitCitation(t *testing.T) {
	if file, location := SplitCitation("C#/Retry.cs#TestRetry/second"); file != "C#/Retry.cs" || location != "TestRetry/second" {
		t.Errorf("got %s of %s", location, file)
	}
	for text, expected := range map[string]string{"db/a.go": "", `db\a.go:12`: "12", "db/a.go#L12": "L12", "db/a.go:TestA": "TestA"} {
		if file, actual := SplitCitation(text); actual != expected || file != "db/a.go" {
			t.Errorf("%s: got %q of %s", text, actual, file)
		}
	}
}

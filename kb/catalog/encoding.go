package catalog

import (
	"strings"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// CheckEncoding returns the warning for a file that is not UTF-8 and has no byte-order mark, if f is one.
func CheckEncoding(name string, f *markdown.File) (problem record.Problem, found bool) {
	index := f.FindUndecodableLine()
	if index < 0 {
		return problem, false
	}
	problem = record.Problem{
		Rule: "encoding", Severity: record.Warning, Path: name, Line: index + 1,
		Message: "the text is not UTF-8, and may be read garbled",
		Remedy:  "open the file in its own encoding, and save it as UTF-8",
	}
	if strings.Contains(f.Text(), "\x00") {
		problem.Message = `the text has zero bytes, as when PowerShell's ">>" adds UTF-16, and cannot be read`
		problem.Remedy = "delete the zero bytes in an editor, and check the text around them"
	}
	return problem, true
}

package language

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

// SplitCitation splits a citation such as "a.go:12", "a.go#L12" or "a_test.go:TestA" into a slash-separated path and a location in that
// file.
func SplitCitation(citation string) (file, location string) {
	file, _, _ = strings.Cut(strings.ReplaceAll(citation, `\`, "/"), ":")
	for i, c := range file {
		if c == '#' && (path.Ext(file[:i]) != "" || !strings.Contains(file[i:], "/")) { // otherwise it is part of a directory name such as "C#"
			file = file[:i]
			break
		}
	}
	return file, citation[min(len(file)+1, len(citation)):]
}

// A LineRange is an inclusive range of 1-based line numbers. The zero value means the whole file.
type LineRange struct{ From, To int }

// lineSuffix matches ":12", ":12-20", ":12,20", a compiler's ":12:5:" and a hosting site's "#L12-L20".
var lineSuffix = lazy.Regexp(`(?::L?|#L)(\d{1,9})(?:(?:[-–,]|\.\.)L?(\d{1,9})|:\d+)?:?$|:$`)

// CutLineRange removes a trailing line range from citation and returns both parts. It preserves any other colon.
func CutLineRange(citation string) (rest string, lines LineRange) {
	found := lineSuffix().FindStringSubmatch(citation)
	if found == nil {
		return citation, LineRange{}
	}
	from, _ := strconv.Atoi(found[1]) // nine digits cannot overflow
	to, _ := strconv.Atoi(cmp.Or(found[2], found[1]))
	return strings.TrimSuffix(citation, found[0]), LineRange{min(from, to), max(from, to)}
}

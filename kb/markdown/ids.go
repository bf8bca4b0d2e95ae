package markdown

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lore/lore/kb/record"
)

// An id is stored as a footer, an anchor or a line marker. None of them is visible in rendered Markdown.

// FormatFooter returns the HTML comment that ends an entry or a decision and stores its id and commit.
func FormatFooter(id, commit string) string {
	if commit == "" {
		return fmt.Sprintf("<!-- id: %s -->", id)
	}
	return fmt.Sprintf("<!-- id: %s, commit: %s -->", id, commit)
}

// A Footer is the parsed output of FormatFooter and SignFooter.
type Footer struct{ ID, Commit, By string }

// ParseFooter parses line and reports whether it is a footer.
func ParseFooter(line string) (Footer, bool) {
	rest, hasPrefix := strings.CutPrefix(line, "<!-- id: ")
	if !hasPrefix {
		return Footer{}, false
	}
	rest, hasSuffix := strings.CutSuffix(strings.TrimSpace(rest), " -->")
	rest, author, _ := strings.Cut(rest, footerAuthor)
	id, commit, _ := strings.Cut(rest, footerCommit)
	if commit == noCommit {
		commit = ""
	}
	return Footer{ID: id, Commit: commit, By: strings.TrimSpace(author)}, hasSuffix && record.IsID(id)
}

// IsFooter reports whether a line is a footer.
func IsFooter(line string) bool {
	_, ok := ParseFooter(line)
	return ok
}

const (
	footerCommit = ", commit: "
	footerAuthor = ", by: "
	// noCommit is the commit placeholder before an author, since earlier releases accept only a commit after the id.
	noCommit = "none"
)

// SignFooter adds author to footer, unless author is empty.
func SignFooter(footer, author string) string {
	f, ok := ParseFooter(footer)
	if !ok || author == "" {
		return footer
	}
	return FormatFooter(f.ID, cmp.Or(f.Commit, noCommit)+footerAuthor+author)
}

// FormatAnchor returns the HTML anchor for id, which ends an entry's heading.
func FormatAnchor(id string) string { return `<a id="` + id + `"></a>` }

// CutAnchor removes a trailing anchor from text, and returns the remainder and the anchor's id.
func CutAnchor(text string) (rest, id string) { return cutID(text, ` <a id="`, `"></a>`) }

// IsAnchor reports whether line consists of an anchor.
func IsAnchor(line string) bool {
	if !strings.HasPrefix(line, "<a ") {
		return false
	}
	rest, _ := CutAnchor(" " + line)
	return rest == ""
}

// AppendIDMarker appends id to line as an HTML comment, which makes the line unique to its entry.
func AppendIDMarker(line, id string) string { return line + " <!-- " + id + " -->" }

// TrimIDMarker is the inverse of Mark.
func TrimIDMarker(line string) string {
	rest, _ := cutID(line, " <!-- ", " -->")
	return rest
}

func cutID(text, before, after string) (rest, id string) {
	rest, hasSuffix := strings.CutSuffix(strings.TrimRight(text, " \t"), after)
	if !hasSuffix || len(rest) < record.IDLength {
		return text, ""
	}
	id = rest[len(rest)-record.IDLength:]
	if rest, hasPrefix := strings.CutSuffix(rest[:len(rest)-len(id)], before); hasPrefix && record.IsID(id) {
		return rest, id
	}
	return text, ""
}

// StripIDs returns an item's text without footers, anchors, marks and signatures.
func StripIDs(text string) string {
	var output []string
	for line := range strings.SplitSeq(text, "\n") {
		if !IsFooter(line) && !IsAnchor(line) {
			if unsigned, author := cutSignature(line); author != "" {
				line = strings.TrimSuffix(unsigned, ":")
			}
			line, _ = CutAnchor(TrimIDMarker(line))
			output = append(output, line)
		}
	}
	return strings.Join(TrimBlank(output), "\n")
}

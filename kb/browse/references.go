package browse

import (
	"strings"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/lazy"
)

// A Remote is the forge repository to which references link. The zero value has no links.
type Remote = git.Remote

// A Reference is an issue number or a commit hash in a text. Start and End are byte offsets.
type Reference struct {
	Start, End int
	URL        string
}

// The last group captures a suffix that makes the match part of a longer name, such as a UUID or a file name.
var referencePattern = lazy.Regexp(`(?:^|[\s(\[])(#[1-9]\d*|[0-9a-f]{7,40})\b([-./]\w)?`)

// FindReferences returns the references in text, such as "#235", with their pages on remote.
func FindReferences(remote Remote, text string) (references []Reference) {
	if remote.Host == "" {
		return nil
	}
	for _, match := range referencePattern().FindAllStringSubmatchIndex(text, -1) {
		start, end, hasSuffix := match[2], match[3], match[4] >= 0
		switch name := text[start:end]; {
		case hasSuffix:
		case name[0] == '#':
			references = append(references, Reference{start, end, remote.FormatIssueURL(name[1:])})
		case strings.ContainsAny(name, "abcdef") && strings.ContainsAny(name, "0123456789"): // neither a number nor a word
			references = append(references, Reference{start, end, remote.FormatCommitURL(name)})
		}
	}
	return references
}

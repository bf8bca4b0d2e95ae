package commits

import (
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Reader makes items of commits that a caller has from git.
type Reader struct {
	Repo    git.Repo
	Zone    *time.Location // in which dates are given
	Allowed []string       // the hashes of values that are not secrets
}

// Item returns the item of c, as the catalog would. Its text is the message, and Fields.Prose the message's body.
func (r Reader) Item(c git.Commit) record.Item {
	return Definition.Complete(newItem(c, parseMessage(c), r.Zone), r.Allowed)
}

// IsNoise reports whether c has no text by a person: it is a bot's routine update, or a merge without a message.
func IsNoise(c git.Commit) bool { return parseMessage(c).isNoise }

func newItem(c git.Commit, m message, zone *time.Location) record.Item {
	item := record.Item{ID: ID(c.Hash), Hash: c.Hash, Author: c.Author, Title: m.title, Fields: record.Fields{Prose: m.body}}
	if !c.When.IsZero() {
		when := c.When.In(zone)
		item.Date, item.Time = when.Format(time.DateOnly), when.Format("15:04")
	}
	return item
}

var conventionalType = lazy.Regexp(`^(feat|fix|perf|chore|refactor|build|ci|docs|style|test)(\([^)]*\))?!?: +`)

// ExtractSubject returns the title of item without its pull request number, and without a type prefix such as "fix(api):".
func ExtractSubject(item record.Item) string {
	return conventionalType().ReplaceAllString(trimRequestNumber(item.Title), "")
}

// UnwrapBody returns the body of item with each paragraph on one line. Lists and indented lines keep their line breaks.
func UnwrapBody(item record.Item) string {
	var text strings.Builder
	inParagraph := false // the previous line is prose that this one may continue
	for line := range strings.SplitSeq(item.Fields.Prose, "\n") {
		isCode := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
		switch {
		case line == "":
		case inParagraph && !isCode && markdown.ParseListMarker(line) == "":
			text.WriteString(" " + strings.TrimSpace(line))
		default:
			text.WriteString("\n" + line)
		}
		inParagraph = line != "" && !isCode
	}
	return strings.TrimPrefix(text.String(), "\n")
}

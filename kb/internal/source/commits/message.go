// Package commits is the source of commit messages and notes. It removes what tools added to a message, splits squashed messages
// and resolves reverts.
package commits

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// A message is the text of a commit without what tools added.
type message struct {
	title, body string
	isNoise     bool // it has no text by a person: it can be shown, but is not indexed
}

func parseMessage(c git.Commit) message {
	m := message{title: c.Subject, body: removeToolLines(separateParts(c.Body) + "\n\n" + selectProseTrailers(c.Trailers))}
	if isDefaultMergeSubject(c) {
		m = m.normalizeMerge()
	}
	m.isNoise = c.Notes == "" && (m.isNoise || m.title == "" || isAutomatic(c, m))
	m.body = plaintext.JoinNonEmpty("\n\n", m.body, c.Notes)
	return m
}

// minTrailerWords is the minimum word count of a trailer that is a statement, as in "Reason: the cache was stale".
const minTrailerWords = 4

// selectProseTrailers returns the trailers that are statements, without those that name people, tickets and other commits.
func selectProseTrailers(trailers string) string {
	var kept []string
	for trailer := range strings.Lines(strings.NewReplacer("\n ", " ", "\n\t", " ").Replace(trailers)) {
		key, value, found := strings.Cut(trailer, ":")
		words := strings.Fields(value)
		isStatement := len(words) >= minTrailerWords && !isReference(words[0]) && !strings.Contains(value, "@")
		if !found || strings.Contains(key, " ") || isStatement || len(record.ParseTrailers(trailer)) > 0 {
			kept = append(kept, trailer)
		}
	}
	return strings.Join(kept, "")
}

func isReference(word string) bool {
	return IsHash(word) || strings.HasPrefix(word, "#") || strings.Contains(word, "://")
}

// removeToolLines removes from body the lines that git and hosting sites add, and template checklists.
func removeToolLines(body string) string {
	if strings.Contains(body, "<!--") {
		body = markdown.HTMLComment().ReplaceAllString(body, "") // the prompts of a pull request's template
	}
	var kept []string
	inConflicts := false
	for line := range strings.Lines(body) {
		line = strings.TrimRight(line, " \t\r\n")
		bare := strings.TrimPrefix(strings.TrimPrefix(line, "#"), " ")
		inConflicts = bare == "Conflicts:" || inConflicts && (bare == "" || bare[0] == '\t' || bare[0] == ' ')
		repeatsGap := line == "" && (len(kept) == 0 || kept[len(kept)-1] == "")
		if !inConflicts && !repeatsGap && !isToolLine(line) {
			kept = append(kept, line)
		}
	}
	return strings.TrimRight(strings.Join(kept, "\n"), "\n")
}

var (
	checklistItem = lazy.Regexp(`^\s*[-*+] \[[ xX]\] `)
	// squashHeader is what "git merge --squash" writes above each message, which it indents.
	squashHeader = lazy.Regexp(`(?m)^commit [0-9a-f]{40,}.*\n(?:\w+: .*\n)+\n`)
)

// separateParts puts a passage break between the messages that a squash has concatenated.
func separateParts(body string) string {
	var parts []string
	if strings.HasPrefix(body, "commit ") && squashHeader().MatchString(body) {
		for _, part := range squashHeader().Split(body, -1)[1:] {
			parts = append(parts, strings.TrimSpace(strings.ReplaceAll("\n"+part, "\n    ", "\n")))
		}
		return strings.Join(parts, "\n\n"+search.PassageBreak+"\n\n")
	}
	if !strings.HasPrefix(body, "* ") { // a hosting site lists each subject as a bullet, with its body beneath
		return body
	}
	parts = strings.Split(body, "\n\n* ")
	for i, part := range parts[:len(parts)-1] {
		if strings.Contains(removeToolLines(part), "\n\n") {
			parts[i] += "\n\n" + search.PassageBreak
		}
	}
	return strings.Join(parts, "\n\n* ")
}

func isToolLine(line string) bool {
	key, _, found := strings.Cut(line, ": ")
	key = strings.ToLower(key)
	if found && !strings.Contains(key, " ") && (strings.HasSuffix(key, "-by") || strings.HasSuffix(key, "-id")) {
		return true
	}
	return checklistItem().MatchString(line) || line == "---------" || strings.HasPrefix(line, "(cherry picked from commit ") ||
		strings.HasPrefix(line, "See merge request ") || strings.HasPrefix(line, "🤖 Generated with ")
}

var defaultMergeSubject = lazy.Regexp(`^(Merged? (in |pull request |(remote[- ])?(tracking )?branch(es)? ['"]|(tag|commit) ')|` +
	`Merge \S+( into \S+)?$)`)

// isDefaultMergeSubject recognises the subjects that git and hosting sites write. A squash or a rebase can leave one on a plain commit.
func isDefaultMergeSubject(c git.Commit) bool {
	if !strings.HasPrefix(c.Subject, "Merge") {
		return false
	}
	return defaultMergeSubject().MatchString(c.Subject) && (c.Merge || strings.ContainsAny(c.Subject, "'#"))
}

// normalizeMerge removes the list of merged commits, which are indexed separately, and makes a pull request's title the title.
func (m message) normalizeMerge() message {
	paragraphs := slices.DeleteFunc(strings.Split(m.body, "\n\n"), func(p string) bool {
		first, _, _ := strings.Cut(p, "\n")
		return p == "" || strings.HasPrefix(first, "* ") && (strings.HasSuffix(first, ":") || strings.HasSuffix(first, " commits)"))
	})
	if len(paragraphs) == 0 {
		return message{title: m.title, isNoise: true}
	}
	if !strings.Contains(paragraphs[0], "\n") {
		m.title, paragraphs = strings.TrimSpace(paragraphs[0]), paragraphs[1:]
	}
	m.body = strings.Join(paragraphs, "\n\n")
	return m
}

var (
	botName        = lazy.Regexp(`(?i)\[bot\]|(^|[ _-])(ro)?bot$|^(dependabot|renovate|github[ -]actions|weblate|transifex)`)
	routineSubject = lazy.Regexp(`(?i)\b(bump|update|upgrade|autoupdate|release|deps|lock file|translat\w+|sync)\b`)
)

// IsBotName reports whether author is the name of an automated account.
func IsBotName(author string) bool { return botName().MatchString(author) }

// isAutomatic reports whether c is a bot's routine update. A bot's merge or revert is not, nor is a message that gives a reason.
func isAutomatic(c git.Commit, m message) bool {
	if strings.HasPrefix(m.body, "Bumps ") { // a squashed update keeps its text under a person's name
		return true
	}
	if !IsBotName(c.Author) || c.Merge || len(parseReverts(m)) > 0 {
		return false
	}
	return routineSubject().MatchString(m.title) || !givesReason(cmp.Or(m.body, m.title))
}

package commits

import (
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/source"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// minExplanationWords is the length of the shortest sentence that can explain something.
const minExplanationWords = 5

// HasExplanation reports whether a commit does more than name its change.
func HasExplanation(item record.Item) bool {
	return countProseWords(item) >= minExplanationWords || givesReason(item.Text)
}

func givesReason(text string) bool { return language.Reasons.OccursIn(text) }

// countProseWords counts the words in the body of item, except those in lists, which in a squashed merge are only subjects.
func countProseWords(item record.Item) (words int) {
	for line := range strings.Lines(item.Fields.Prose) {
		if markdown.ParseListMarker(line) == "" && !strings.HasPrefix(line, "This reverts commit ") {
			words += len(language.SplitWords(line))
		}
		if words >= minExplanationWords {
			break
		}
	}
	return words
}

var cleanupSubject = lazy.Regexp(`(?i)^(style|refactor)\b|\b(re-?format\w*|formatting|\w*fmt|gofumpt|prettier|clang-format|lint(er|ing)?|` +
	`white ?space|(re-?)?indent\w*|typos?|typofix|spelling|renam(e[sd]?|ing)|mov(e[sd]?|ing)|refactor\w*|clean ?ups?|tidy)\b`)

// IsCleanup reports whether the commit item only reformats, renames or moves code according to its title, and gives no reason.
func IsCleanup(item record.Item) bool {
	return cleanupSubject().MatchString(item.Title) && !givesReason(item.Text)
}

// ComputeWeight returns the fraction of its score that a commit keeps for explaining its change.
func ComputeWeight(item record.Item) float64 { return 1 - float64(source.ComputeDiscount(item))/100 }

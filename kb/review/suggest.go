package review

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/record"
)

// maxLinePartBytes limits the text of a suggested line, and separately its reason.
const maxLinePartBytes = 320

var (
	// rulePattern matches a statement that is worded as a permanent rule.
	rulePattern = lazy.Regexp(`(?i)\b(always|never|must)\b|^(do not|don't)\b|必须|禁止|不要|不得|一律|始终`)
	// imperativePattern matches the start of an instruction, as opposed to a description of the system.
	imperativePattern  = lazy.Regexp(`(?i)^(always|never|do not|don't|avoid|prefer|we (always|never))\b|^(禁止|不要|不得)`)
	prohibitionPattern = lazy.Regexp(`(?i)^(we )?(never|do not|don't|avoid)\b|^(禁止|不要|不得)`)
	workflowPattern    = lazy.Regexp(`(?i)\b(tests?|commits?|naming|branch(es)?|pull requests?|code review|lint(er|ing)?|style)\b|` +
		`测试|提交|命名`)

	prohibitionTitle = lazy.Regexp(`(?i)prohibit|off.?limits|forbidden|never|don'?t|禁`)
	constraintTitle  = lazy.Regexp(`(?i)constraints|invariants|rules|约束|规则`)
	generalTitle     = lazy.Regexp(`(?i)facts|practices|notes|事实`)
)

// joinStatements joins the statements of items into one line. Each keeps its reason, and repeats are omitted.
func joinStatements(items []record.Item) string {
	var statements []classify.Statement
	for _, item := range items {
		next := classify.ExtractStatement(item)
		index := slices.IndexFunc(statements, func(s classify.Statement) bool {
			return match.CompareLexically(s.Text, next.Text).Relation == record.RelationRepeat
		})
		if index < 0 {
			statements = append(statements, next)
		} else if statements[index].Reason == "" {
			statements[index].Reason = next.Reason
		}
	}
	parts := make([]string, len(statements))
	for i, statement := range statements {
		parts[i] = statement.Format(maxLinePartBytes)
	}
	return strings.Join(parts, " ")
}

// suggestTarget returns a decision record for a rejection, CONVENTIONS.md for a working practice, and CONTEXT.md otherwise.
func suggestTarget(item record.Item, line string) Target {
	switch {
	case item.IsRejection():
		return ToDecision
	case imperativePattern().MatchString(line), workflowPattern().MatchString(getSubject(item)):
		return ToConventions
	}
	return ToContext
}

// getSubject returns the first keyword of item, or else its title.
func getSubject(item record.Item) string {
	if len(item.Keywords) > 0 {
		return item.Keywords[0]
	}
	return item.Title
}

// suggestSection prefers a section named after the subject of item, then one for its kind, then a new section.
func suggestSection(titles []string, to Target, item record.Item, line string) string {
	subjectTerms := language.ExtractTerms(getSubject(item))
	fallbackTitle, fallbackPattern := "Facts", generalTitle()
	switch {
	case item.Kind == record.KindConstraint:
		fallbackTitle, fallbackPattern = "Constraints", constraintTitle()
	case to == ToConventions:
		fallbackTitle = "Practices"
	}
	for _, fits := range []func(string) bool{
		func(title string) bool {
			words := language.ExtractTerms(title)
			return len(words) > 0 && words.CountShared(subjectTerms) == len(words)
		},
		func(title string) bool {
			return prohibitionPattern().MatchString(line) && prohibitionTitle().MatchString(title)
		},
		fallbackPattern.MatchString,
	} {
		if i := slices.IndexFunc(titles, fits); i >= 0 {
			return titles[i]
		}
	}
	return fallbackTitle
}

// buildRecordTitle returns the title of source, with a prefix for a rejection so that it does not read as accepted.
func buildRecordTitle(source record.Item) string {
	if source.IsRejection() {
		return "Decided against: " + source.Title
	}
	return source.Title
}

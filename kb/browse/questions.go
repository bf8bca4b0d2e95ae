package browse

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/markdown"
)

const (
	// questionHistoryFile is in the local directory, so git ignores it and a redaction deletes it.
	questionHistoryFile = "question-history"
	maxQuestionHistory  = 100
)

// LoadQuestionHistory returns the questions that were asked in this checkout, newest first.
func LoadQuestionHistory(base *kb.Base) []string {
	data, _ := base.Dir.ReadLocal(questionHistoryFile) // an unreadable history counts as empty
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

// AddToQuestionHistory stores question, with secrets redacted, as the newest one.
func AddToQuestionHistory(base *kb.Base, question string) error {
	question = markdown.CollapseWhitespace(base.RedactSecrets(question))
	older := slices.DeleteFunc(LoadQuestionHistory(base), func(other string) bool { return other == question })
	history := append([]string{question}, older[:min(len(older), maxQuestionHistory-1)]...)
	return base.Dir.WriteLocal(questionHistoryFile, []byte(strings.Join(history, "\n")))
}

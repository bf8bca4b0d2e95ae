package inbox

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
)

// A Question is one that "why" could not answer.
type Question struct {
	Key   string    `json:"key"`
	Text  string    `json:"text"`
	By    string    `json:"by"`    // the assistant that asked last; "" for a person
	Asked time.Time `json:"asked"` // the latest time
	Count int       `json:"times"`
	// IsDeclined means that the assistant judged that no passage gives the reason.
	IsDeclined bool `json:"declined,omitempty"`
}

const (
	// questionsDir has one file per question, so that recording one needs no lock.
	questionsDir     = store.RecallDir + "/questions"
	maxQuestionCount = 30
	maxQuestionBytes = 300
)

// RecordQuestion adds the question of answer to the inbox if nothing was found or the assistant declined it, and removes it otherwise.
// Unjudged evidence does not remove a declined question.
// Call it for a complete question that was asked without filters. It ignores storage errors.
func RecordQuestion(ctx context.Context, base *kb.Base, answer why.Answer) {
	if answer.Path != "" || !base.HasMemory() {
		return
	}
	previous, _ := readQuestion(base, deriveQuestionKey(answer.Question))
	isDeclined := answer.IsDeclined() || previous.IsDeclined && answer.CanConfirm()
	if isDeclined {
		_ = storeQuestion(base, Question{Text: answer.Question, By: kb.GetAuthor(ctx), IsDeclined: true})
	} else {
		_ = UpdateQuestion(base, answer.Question, kb.GetAuthor(ctx), answer.Certainty != why.FoundNothing)
	}
}

// UpdateQuestion stores the question text if it is unanswered, and removes it otherwise.
func UpdateQuestion(base *kb.Base, text, author string, isAnswered bool) error {
	if isAnswered {
		return removeQuestions(base, []string{deriveQuestionKey(text)})
	}
	return storeQuestion(base, Question{Text: text, By: author})
}

// deriveQuestionKey returns the same key for questions with the same terms.
func deriveQuestionKey(text string) string {
	return record.DeriveID(append([]string{"question"}, language.ExtractTerms(text)...)...)
}

// storeQuestion stores an unanswered question, and sets its Key, Asked and Count. It skips a question that contains a secret.
func storeQuestion(base *kb.Base, question Question) error {
	if len(language.ExtractTerms(question.Text)) == 0 || len(base.FindSecrets(question.Text)) > 0 {
		return nil
	}
	key := deriveQuestionKey(question.Text)
	previous, _ := readQuestion(base, key)
	question.Key, question.Asked, question.Count = key, base.Now(), previous.Count+1
	question.Text = language.TruncateAtBoundary(markdown.CollapseWhitespace(question.Text), maxQuestionBytes)
	data, err := json.Marshal(question)
	if err == nil {
		err = base.Dir.WriteLocal(path.Join(questionsDir, key), data)
	}
	if err != nil {
		return err
	}
	var expiredKeys []string
	for i, q := range listQuestions(base) {
		if i >= maxQuestionCount && q.Key != key {
			expiredKeys = append(expiredKeys, q.Key)
		}
	}
	return removeQuestions(base, expiredKeys)
}

func readQuestion(base *kb.Base, key string) (q Question, ok bool) {
	data, _ := base.Dir.ReadLocal(path.Join(questionsDir, key)) // an unreadable file counts as absent
	if json.Unmarshal(data, &q) != nil || q.Key != key {
		return Question{}, false
	}
	return q, true
}

func listQuestions(base *kb.Base) []Question {
	questions := []Question{}
	files, _ := fs.ReadDir(base.Dir, path.Join(store.LocalDir, questionsDir)) // the directory does not exist before the first question
	for _, file := range files {
		if q, ok := readQuestion(base, file.Name()); ok {
			questions = append(questions, q)
		}
	}
	slices.SortStableFunc(questions, func(a, b Question) int { return cmp.Or(b.Asked.Compare(a.Asked), strings.Compare(a.Text, b.Text)) })
	return questions
}

func removeQuestions(base *kb.Base, keys []string) error {
	for _, q := range listQuestions(base) {
		if !slices.Contains(keys, q.Key) {
			continue
		}
		if err := base.Dir.RemoveLocal(path.Join(questionsDir, q.Key)); err != nil {
			return err
		}
	}
	return nil
}

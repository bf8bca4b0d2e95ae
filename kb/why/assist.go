package why

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/search"
)

const (
	// maxSentBytes limits the two prompts of one question together.
	maxSentBytes = 24_000
	// candidateCount is the number of passages offered to the assistant.
	candidateCount = 30
	// maxAssistedExpansions and maxExpansionBytes bound the queries that the assistant writes.
	maxAssistedExpansions = 3
	maxExpansionBytes     = 300
)

const expansionTask = `A developer asks why something in a software project is the way it is. The answer, if it was written down, is in a
code comment, a commit message, a document or a decision record of that project, and rarely uses the question's words.
Write 3 keyword queries of 5 to 12 words each for a full-text search that should find that passage:
1. the subject, in the technical terms and likely identifiers that the project's authors would use;
2. the words of the sentence that probably states the reason;
3. other terms for both.
Keep the names and identifiers that the question has. Omit "why" and generic words. Write in English whatever the question's language.`

const choiceTask = `A developer asks a question about a software project. The numbered passages come from its code comments, commit
messages, documents and decision records. Choose the one passage that states the reason that the question asks for or, if it does
not ask why, the fact that it asks for. The question and the passages may be in different languages.
- The passage must be about the very thing asked, not a similar feature, value or component.
- It must give the reason itself: a cause, a goal, a constraint or a trade-off. A passage that only says what is done does not.
- If several do, choose the one that explains it most directly and completely, and prefer one that is still in force.
- Many questions have no recorded answer. If the reason would have to be inferred, or come from your own knowledge, choose 0.
A wrong choice is worse than 0.`

// JudgedBy says who decided whether a passage of an Answer states the reason. It is "" if nobody did.
type JudgedBy string

// ByAssistant marks an Answer that the user's assistant confirmed or declined.
const ByAssistant JudgedBy = "assistant"

// CanConfirm reports whether a is the unjudged result of a question in words. An exact reference needs no confirmation.
func (a Answer) CanConfirm() bool {
	return a.Certainty != FoundAnswer && a.Path == "" && a.JudgedBy == ""
}

// IsConfirmed reports whether the assistant judged that the first claim states the reason.
func (a Answer) IsConfirmed() bool { return a.JudgedBy != "" && a.Certainty == FoundAnswer }

// IsDeclined reports whether the assistant judged that no passage states the reason.
func (a Answer) IsDeclined() bool { return a.JudgedBy != "" && a.Certainty != FoundAnswer }

// Confirm asks j which passage states the reason, in at most two calls. local is the result of Ask with the options o.
// A confirmed passage becomes the first claim. Otherwise, and on an error, the result has the claims of local.
func Confirm(ctx context.Context, base *kb.Base, j *judge.Judge, local Answer, o Options) (Answer, error) {
	if !local.CanConfirm() {
		return local, nil
	}
	expansions, sentBytes, err := requestExpansions(ctx, j, local.Question)
	if err != nil {
		return local, err
	}
	limit := cmp.Or(o.Filter.Limit, DefaultLimit)
	o.Filter.Limit, o.Expansions = candidateCount, slices.Concat(expansions, o.Expansions)
	o.Expansions = o.Expansions[:min(len(o.Expansions), MaxExpansions)]
	answer, err := Ask(ctx, base, local.Question, o)
	if err != nil {
		return local, err
	}
	index, err := requestChoice(ctx, j, answer, o.Expansions, maxSentBytes-sentBytes)
	if err != nil {
		return local, err
	}
	if index < 0 {
		local.JudgedBy, local.SuggestsModels = ByAssistant, false
		return local, nil
	}
	if index > 0 {
		if answer, err = Trace(ctx, base, answer, index); err != nil {
			return local, err
		}
	}
	claims := slices.Concat(answer.Claims[index:index+1], answer.Claims[:index], answer.Claims[index+1:])
	answer.Claims = claims[:min(len(claims), limit)]
	answer.Certainty, answer.JudgedBy, answer.SuggestsModels = FoundAnswer, ByAssistant, false
	answer.Corrected, answer.Absent = "", nil // the assistant read the question as it was typed
	return answer, nil
}

// requestExpansions returns search queries for question, and the size of the prompt, which depends only on question.
func requestExpansions(ctx context.Context, j *judge.Judge, question string) (queries []string, sentBytes int, _ error) {
	prompt := judge.Prompt{
		Task: expansionTask, Format: `{"queries": ["...", "...", "..."]}`, Context: []judge.Passage{{Label: "Question", Text: question}},
		MaxBytes: maxSentBytes / 2,
	}
	type expansionReply struct{ Queries []string }
	reply, err := judge.Ask(ctx, j, prompt, func(reply expansionReply) error {
		if len(reply.Queries) == 0 {
			return errors.New(`"queries" is missing or empty`)
		}
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	for _, query := range reply.Queries[:min(len(reply.Queries), maxAssistedExpansions)] {
		queries = append(queries, plaintext.TruncateBytes(query, maxExpansionBytes))
	}
	text, err := j.Render(prompt)
	return queries, len(text), err
}

// requestChoice returns the index of the claim of candidates that states the reason, or -1 if none does.
func requestChoice(ctx context.Context, j *judge.Judge, candidates Answer, expansions []string, maxBytes int) (int, error) {
	if len(candidates.Claims) == 0 {
		return -1, nil
	}
	terms := candidates.Question + " " + strings.Join(expansions, " ")
	prompt := judge.Prompt{
		Task: choiceTask, Format: `{"passage": NUMBER}`, Context: []judge.Passage{{Label: "Question", Text: candidates.Question}},
		MaxBytes: maxBytes, FindFocus: func(text string) int { return findFocus(text, terms) },
	}
	for _, claim := range candidates.Claims {
		prompt.Passages = append(prompt.Passages, claim.formatPassage())
	}
	type choiceReply struct{ Passage *int }
	reply, err := judge.Ask(ctx, j, prompt, func(reply choiceReply) error {
		switch {
		case reply.Passage == nil:
			return errors.New(`"passage" is missing`)
		case *reply.Passage == 0:
			return nil
		}
		return prompt.CheckNumbers(*reply.Passage)
	})
	if err != nil {
		return -1, err
	}
	return *reply.Passage - 1, nil
}

// formatPassage returns the text that an Answer displays for c, so that the assistant confirms only what the user then sees.
func (c Claim) formatPassage() judge.Passage {
	text := plaintext.JoinNonEmpty("\n\n", c.Conclusion, c.Reason, c.Background, c.Evidence)
	if c.Quote != "" {
		_, complement := c.FindComplement()
		text = plaintext.JoinNonEmpty("\n\n", c.Quote, extractExcerpt(complement, maxClaimBytes))
	}
	if c.Correction != "" {
		text = fmt.Sprintf("Corrected: %s\n\nOriginally: %s", c.Correction, text)
	}
	label := plaintext.JoinNonEmpty(" | ", describeStatus(c.Item), c.Date, c.Path, c.Title, c.FormatSection())
	return judge.Passage{Label: label, Text: text}
}

// findFocus returns the offset of the middle of the sentence of text that best matches terms. Causal wording adds to the score.
func findFocus(text, terms string) int {
	const reasonScore = 2 // in matched words
	var focus, bestScore int
	for _, sentence := range language.SplitSentences(text) {
		score := len(search.Mark(sentence, terms))
		if language.Reasons.OccursIn(sentence) {
			score += reasonScore
		}
		if score > bestScore {
			focus, bestScore = strings.Index(text, sentence)+len(sentence)/2, score
		}
	}
	return focus
}

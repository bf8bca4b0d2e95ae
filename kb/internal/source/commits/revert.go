package commits

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/lazy"
)

// A Revert is a message's statement that its commit undoes all of another.
type Revert struct {
	Hash    string // of the other, perhaps abbreviated, or ""
	Subject string // of the other, or ""; it finds a commit whose hash a rebase has changed
}

var (
	revertsHashes = lazy.Regexp(`(?m)(?:^|\. +)This reverts\s+commits?\s+((?:[0-9a-f]{7,64}\b(?:,|\s|and\b)*)+)`)
	revertSubject = lazy.Regexp(`(?i)^(?:[\w./()-]+: +)?revert:? +"(.+)"$|^revert: +(.+)$`)
	partOnly      = lazy.Regexp(`(?i)\bpart(ial|ially|ly)\s+revert|\brevert\w*\s+(a )?(parts?|some|most|half) of\b`)
	requestNumber = lazy.Regexp(`( +\(#\d+\))+$`)
)

func parseReverts(m message) (reverts []Revert) {
	if !strings.Contains(m.title, "evert") && !strings.Contains(m.body, "This reverts") || partOnly().MatchString(m.title+"\n"+m.body) {
		return nil
	}
	subject := ""
	if quoted := revertSubject().FindStringSubmatch(trimRequestNumber(m.title)); quoted != nil {
		subject = trimRequestNumber(quoted[1] + quoted[2])
	}
	for _, statement := range revertsHashes().FindAllStringSubmatch(m.body, -1) {
		for word := range strings.FieldsSeq(strings.ReplaceAll(statement[1], ",", " ")) {
			if IsHash(word) {
				reverts = append(reverts, Revert{Hash: word, Subject: subject})
			}
		}
	}
	if len(reverts) == 0 && subject != "" {
		return []Revert{{Subject: subject}}
	}
	return reverts
}

// trimRequestNumber drops the " (#12)" that a squashed merge adds to a subject.
func trimRequestNumber(title string) string {
	if !strings.HasSuffix(title, ")") {
		return title
	}
	return requestNumber().ReplaceAllString(title, "")
}

// The search for a reverted subject, which may be as common as "Fix typo", reads so many matches from so far back.
const (
	maxSubjectMatches = 20
	maxRevertAge      = 365 * 24 * time.Hour
)

// resolveRevert returns the hashes of the commits that r, a statement of commit by, undoes.
// Reverting a merge undoes every commit that the merge brought in.
func (h *history) resolveRevert(ctx context.Context, by git.Commit, r Revert) []string {
	var hashes []string
	if r.Hash != "" {
		hashes = h.list.Load().Find(r.Hash)
	}
	isMerge := strings.Contains(by.Body, ", reversing") // git's wording
	if len(hashes) != 1 && r.Subject != "" {
		query := git.LogQuery{Ancestors: by.Hash + "^", Grep: r.Subject, Since: by.When.Add(-maxRevertAge), Limit: maxSubjectMatches}
		log, _ := h.Git.Log(ctx, query) // a revert that cannot be resolved is an ordinary commit
		if i := slices.IndexFunc(log, func(c git.Commit) bool { return trimRequestNumber(parseMessage(c).title) == r.Subject }); i >= 0 {
			hashes, isMerge = []string{log[i].Hash}, log[i].Merge
		}
	}
	if len(hashes) != 1 {
		return nil
	}
	if isMerge {
		if merged, err := h.Git.ListAncestors(ctx, hashes[0], hashes[0]+"^"); err == nil {
			return strings.Fields(merged)
		}
	}
	return hashes
}

package classify

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/kb/record"
)

var (
	shimCues = cues("temporary workaround|temporary fix|temporary hack|temporary shim|temporarily|temp fix|workaround|" +
		"work around|shim|stopgap|stop-gap|a hack|band-aid|monkey-patch|monkeypatch|monkey-patched|临时|暂时|权宜")
	temporaryCues = cues("temporary|pinned|pin|disabled|skipped|skip|hardcoded|hard-coded|downgraded|commented out")
	interimCues   = cues("for now|for the moment|for the time being")
	blockerCues   = cues("blocked on|blocked until|blocker|we are blocked|we're blocked|i'm blocked|release is blocked|" +
		"still waiting for|can't proceed|cannot proceed|can't continue|cannot continue|on hold|卡在|卡住|受阻|" +
		"被阻塞|还在等")
	blockedOpeners = cues("blocked|waiting for|waiting on|stuck|等待")
	unableOpeners  = cues("can't|cannot|unable to")
	endedCues      = cues("no longer|unblocked|removed|resolved|dropped|deleted|不再|已解决|去掉")
	decisionCues   = cues("decided|decision|chose|chosen|agreed|going with|go with|went with|settled on|opted for|we will use|" +
		"we'll use|we use|switched|switch to|switching to|adopt|adopted|instead of|rather than|standardise|standardize|" +
		"from now on|决定|采用|改用|选用|选择|改为|统一")
	decisionOpeners = cues("use|prefer|keep|store|move")
	constraintCues  = cues("must|mustn't|may not|not allowed|forbidden|off-limits|off limits|has to|have to|required|requires|" +
		"at most|no more than|必须|禁止|不得|不能|不要|不允许|务必")
	exemptionCues     = cues("don't have to|doesn't have to|not have to|not required|no longer")
	constraintOpeners = cues("never|always|do not|don't|only")
	pitfallCues       = cues("gotcha|pitfall|beware|careful|caution|caveat|watch out|heads up|silently|turns out|surprisingly|" +
		"trap|footgun|breaks|crashes|hangs|deadlocks|leaks|corrupts|swallows|fails when|fails if|fails on|root cause|注意|小心|坑|" +
		"会导致")
	untilCues  = cues("until|till|直到")
	returnCues = cues("back to|reverted to|in favour of|in favor of")
)

// InferKind infers the kind of the note text. A shim or a blocker requires an explicit cue, since it stays in every briefing until it
// is closed.
func InferKind(text string) record.Kind {
	text, _, _ = strings.Cut(text, "\n```") // ignore cues in fenced code
	opening := trimFillerPrefixes(text)
	ended := endedCues.OccursIn(text)
	notYet := unableOpeners.MatchesPrefix(opening) && cues("yet").OccursIn(text)
	switch {
	case language.IsForeign(text):
		return record.KindNote
	case !ended && (assertsCue(text, blockerCues) || blockedOpeners.MatchesPrefix(opening) || notYet):
		return record.KindBlocker
	case !ended && (assertsCue(text, shimCues) || isTemporary(text)):
		return record.KindShim
	case similar.Parse(text).IsExplicitRejection():
		return inferRejectionKind(text)
	case decisionCues.OccursIn(text):
		return record.KindDecision
	case pitfallCues.OccursIn(text):
		return record.KindPitfall
	case constraintCues.OccursIn(text) && !exemptionCues.OccursIn(text) || constraintOpeners.MatchesPrefix(opening):
		return record.KindConstraint
	case decisionOpeners.MatchesPrefix(opening):
		return record.KindDecision
	}
	return record.KindNote
}

// assertsCue reports whether text states one of the cues in list about its own subject. It ignores a cue that is negated,
// that only describes a noun ("jobs blocked on the lock are cancelled"), or that belongs to another subject in a later clause.
func assertsCue(text string, list cues) bool {
	return slices.ContainsFunc(language.SplitClauses(text), func(c language.Clause) bool {
		clause := trimFillerPrefixes(c.Slice(text))
		offset, length := list.Find(clause)
		if offset < 0 || language.ContainsNegation(clause[:offset]) {
			return false
		}
		before := similar.Parse(clause[:offset])
		if c.After != language.FullStop && slices.ContainsFunc(before.ExtractWords(), func(w similar.Word) bool { return !w.Verb }) {
			return false
		}
		verb, _ := cues("is|are|must|should").Find(clause[offset+length:])
		return before.HasVerb() || len(before.ExtractWords()) == 0 || verb <= len(" ")
	})
}

// isTemporary reports whether text has two cues of a temporary measure: "pinned … for now", "for now … until".
func isTemporary(text string) bool {
	stopgap, meanwhile, until := temporaryCues.OccursIn(text), interimCues.OccursIn(text), untilCues.OccursIn(text)
	return stopgap && (meanwhile || until) || meanwhile && until
}

// inferRejectionKind distinguishes "tried X, too slow" from "tried X, too slow, so we use Y", which is a decision. A briefing
// forbids items of kind rejected, so an ambiguous text gets another kind.
func inferRejectionKind(text string) record.Kind {
	kind := record.KindRejected
	for i, c := range language.SplitClauses(text) {
		clause := trimFillerPrefixes(c.Slice(text))
		choice := decisionCues.OccursIn(c.Slice(text)) || cues("now|instead").OccursIn(c.Slice(text)) || decisionOpeners.MatchesPrefix(clause)
		switch {
		case i > 0 && namesReplacement(text[:c.Start], c.Slice(text)):
			return record.KindDecision
		case !choice || similar.Parse(c.Slice(text)).IsRejection():
		case i > 0 && decisionCues.OccursIn(text):
			return record.KindDecision
		default: // "switched to X, it broke, reverted" and "keep X, Y is not worth it" are ambiguous
			kind = record.KindNote
		}
	}
	return kind
}

// namesReplacement reports whether clause names the replacement of the option in before: "so we kept RabbitMQ", "back to npm".
func namesReplacement(before, clause string) bool {
	statement, before := similar.Parse(clause), strings.ToLower(before)
	namesAnother := slices.ContainsFunc(statement.ExtractWords(), func(w similar.Word) bool {
		return !w.Verb && !strings.Contains(before, strings.ToLower(w.Text))
	})
	isResult := resultCues.MatchesPrefix(clause) && !boundResults.MatchesPrefix(clause)
	return namesAnother && (returnCues.OccursIn(clause) || isResult && !statement.IsRejection() && !endedCues.OccursIn(clause))
}

// ExtractEndCondition returns the end condition in text ("until the SDK is fixed"), or "".
func ExtractEndCondition(text string) string {
	for _, c := range language.SplitClauses(text) {
		if offset, length := untilCues.Find(c.Slice(text)); offset >= 0 {
			return strings.TrimSpace(text[c.Start+offset+length : c.End])
		}
		if event, _, found := strings.Cut(c.Slice(text), "再"); found && strings.HasPrefix(event, "等") { // 等……再……
			return strings.TrimSuffix(strings.TrimPrefix(event, "等"), "后")
		}
	}
	return ""
}

var (
	editVerbs = cues("added|fixed|renamed|refactored|updated|removed|deleted|implemented|moved|bumped|upgraded|created|changed|" +
		"extracted|cleaned up|cleaned|wrote|rewrote|reformatted|formatted|merged|split|tweaked|replaced|switched|添加了|新增了|新增|" +
		"修复了|重构了|更新了|删除了|修改了|实现了|重命名")
	rationaleCues = language.Reasons + "|" + language.Results + "|to keep|to stop|to make|to work around|instead of|rather than|but|" +
		"until|caused|why|reason|避免|导致"
)

// IsChangeNarration reports whether text only describes a code change without a reason, and so duplicates a commit message.
func IsChangeNarration(text string) bool {
	return editVerbs.MatchesPrefix(trimFillerPrefixes(text)) && !rationaleCues.OccursIn(text) &&
		len(language.SplitSentences(text)) == 1 && !strings.Contains(text, ": ")
}

package decision

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
)

// A verdict is whether an option was chosen or rejected.
type verdict int

const (
	verdictUnknown verdict = iota
	verdictChosen
	verdictRejected
)

// parseVerdict parses a remark such as "(chosen)".
func parseVerdict(remark string) verdict {
	switch {
	case strings.ContainsAny(remark, "✅✓✔"):
		return verdictChosen
	case strings.ContainsAny(remark, "❌✗"):
		return verdictRejected
	}
	t, _ := loadVocabulary().verdicts.findFirst(foldText(remark))
	return t.meaning
}

// findVerdictSentence returns the verdict of the first sentence in lines that is only one: "Chosen.", "Status: rejected".
func findVerdictSentence(lines []string) verdict {
	const maxWords = 2
	for _, line := range lines[:min(len(lines), maxOptions)] {
		for sentence := range strings.SplitSeq(plaintext.TruncateBytes(line, maxPlainBytes), ".") {
			if len(language.SplitWords(sentence)) > maxWords {
				continue
			}
			if t, at := loadVocabulary().verdicts.findFirst(foldText(sentence)); at >= 0 {
				return t.meaning
			}
		}
	}
	return verdictUnknown
}

// mergeOptions merges more, the options of a later section that may reword them, into known.
func mergeOptions(known, more []option) []option {
	earlier := len(known)
	for position, o := range more {
		same := slices.IndexFunc(known[:earlier], func(k option) bool { return normalizeLabel(k.Name) == normalizeLabel(o.Name) })
		if same < 0 && len(more) == earlier &&
			(o.tag != "" && o.tag == known[position].tag || computeCoverage(o.Name, known[position].Name) > 0) {
			same = position
		}
		if same < 0 {
			same = slices.IndexFunc(known[:earlier], func(k option) bool {
				return min(computeCoverage(k.Name, o.Name), computeCoverage(o.Name, k.Name)) > minNameCoverage
			})
		}
		if same < 0 {
			known = append(known, o)
			continue
		}
		k := &known[same]
		k.Reason, k.tag, k.verdict = cmp.Or(o.Reason, k.Reason), cmp.Or(k.tag, o.tag), cmp.Or(k.verdict, o.verdict)
	}
	return known
}

// minNameCoverage is the fraction of a name's words that must recur for the name to match.
const minNameCoverage = 0.5

// computeCoverage returns the fraction of the words of name that occur in text.
func computeCoverage(name, text string) float64 {
	nameWords, present := language.SplitWords(foldText(name)), language.SplitWords(foldText(text))
	found := 0
	for _, word := range nameWords {
		if slices.Contains(present, word) {
			found++
		}
	}
	return float64(found) / float64(max(1, len(nameWords)))
}

var (
	// The name of the chosen option ends where the reasons or the rejected options begin.
	choiceEnd = lazy.Regexp(`(?i)\b(?:because|since|instead of|rather than|over|not|weil|statt|car|parce|porque)\b|\.\s|。|因为|\n\n`)
	chosenTag = lazy.Regexp(`(?i)(?:option|alternative|approach|opci[oó]n|op[cç][aã]o|alternativa|variante|вариант|方案|案)` +
		`[\s#*"“]*([a-z]|\d+)\b`)
)

// markChosenOption marks the option that conclusion or title names, and reports whether one is chosen. Unless includesChosen is
// set, the whole name has to match.
func markChosenOption(options []option, title, conclusion string, includesChosen bool) bool {
	if slices.ContainsFunc(options, func(o option) bool { return o.verdict == verdictChosen }) {
		return true
	}
	choice := extractFirstClause(conclusion)
	found := false
	for _, m := range chosenTag().FindAllStringSubmatch(choice, -1) {
		for i := range options {
			if options[i].tag == foldText(m[1]) {
				options[i].verdict, found = verdictChosen, true
			}
		}
	}
	minCoverage := minNameCoverage
	if !includesChosen {
		minCoverage = 1
	}
	return found || markBestMatches(options, choice, minCoverage) ||
		conclusion != "" && markBestMatches(options, extractFirstClause(title), minCoverage)
}

func extractFirstClause(text string) string {
	text = plaintext.TruncateBytes(text, maxPlainBytes)
	if prefix, rest, ok := strings.Cut(text, "\n\n"); ok && (strings.HasSuffix(prefix, ":") || strings.HasPrefix(prefix, "#")) {
		text = prefix + " " + rest
	}
	quoted := 0 // a quoted name may hold any word
	if open := strings.IndexAny(text, `"“`); open >= 0 && !choiceEnd().MatchString(text[:open]) {
		quoted = open + 1 + max(0, strings.IndexAny(text[open+1:], `"”`))
	}
	if end := choiceEnd().FindStringIndex(text[quoted:]); end != nil {
		text = text[:quoted+end[0]]
	}
	return toPlainText(strings.ReplaceAll(text, "\n", " "))
}

// markBestMatches marks as chosen the options whose names text covers best, preferring longer names.
func markBestMatches(options []option, text string, minCoverage float64) bool {
	scores, best := make([]float64, len(options)), 0.0
	for i, o := range options {
		name := cmp.Or(trailingRemark().ReplaceAllString(o.Name, ""), o.Name)
		if s := computeCoverage(name, text); s >= minCoverage && o.verdict != verdictRejected {
			scores[i] = s * s * float64(len(language.SplitWords(name)))
			best = max(best, scores[i])
		}
	}
	for i, score := range scores {
		if score > 0 && score == best {
			options[i].verdict = verdictChosen
		}
	}
	return best > 0
}

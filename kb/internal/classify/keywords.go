package classify

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/similar"
)

// A Candidate is a potential keyword.
type Candidate struct {
	Word   string
	Weight float64 // relevance to the note, before IDF weighting
}

// Weight factors. Names rank first, then topic words, and verbs last.
const (
	nameFactor    = 2.0
	topicFactor   = 1.8
	headFactor    = 1.4 // for the head of a noun phrase: "retry" in "client retry"
	genericFactor = 0.4
	verbFactor    = 0.35
	repeatFactor  = 1.25 // for each repeated occurrence
	// maxCandidates is several times the number of keywords per entry.
	maxCandidates   = 24
	maxKeywordRunes = 32 // runes
)

var vagueWords = set("good bad better best old last next sure able lot lots bit few little big small large high low today yesterday " +
	"tomorrow morning later todo think thought know found spent seems seem looks look like turns keeps whole real right fine " +
	"okay enough less anyway sometimes often without same different longer faster slower off above below under please temporary " +
	"ok else e.g i.e past 直接 临时 暂时 mostly older newer smaller larger bigger broken wrong workaround gotcha root cause talked " +
	"discussed achtung hinweis")

// genericWords occur in notes on any subject, so they are discounted even in a small base.
var genericWords = set("api url id key row data file code value body point date end count user customer client server service app team " +
	"bug error issue problem case step test version spec name type list item line number")

// ExtractKeywords returns the keyword candidates of text, by descending weight. Words in topic weigh more.
func ExtractKeywords(topic, text string) []Candidate {
	var found []Candidate
	indexByWord := map[string]int{}
	topic = strings.ToLower(topic)
	foreign := language.IsForeign(text)
	for _, w := range similar.Parse(trimFillerPrefixes(removeURLs(text))).ExtractWords() {
		word := normalizeKeyword(w.Text)
		if word == "" || foreign && !w.Name && len(word) <= len("und") {
			continue
		}
		singular := strings.TrimSuffix(word, "s")
		if i, seen := indexByWord[singular]; seen {
			found[i].Weight *= repeatFactor
			continue
		}
		weight := 1.0
		if strings.Contains(topic, word) {
			weight = topicFactor
		}
		switch {
		case genericWords.Has(singular):
			weight *= genericFactor
		case w.Name:
			weight *= nameFactor
		case w.Verb || pastForms.Has(word) || strings.HasSuffix(word, "ed"):
			weight *= verbFactor
		case w.Head && !foreign:
			weight = max(weight, headFactor)
		}
		indexByWord[singular] = len(found)
		found = append(found, Candidate{word, weight})
	}
	slices.SortStableFunc(found, func(a, b Candidate) int { return int(1000 * (b.Weight - a.Weight)) })
	return found[:min(len(found), maxCandidates)]
}

// normalizeKeyword returns word as spelled in an index line, or "" if it is unsuitable as a keyword.
func normalizeKeyword(word string) string {
	word = strings.ToLower(path.Base(word))
	word = strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s")
	length := utf8.RuneCountInString(strings.TrimLeft(word, "0123456789")) // "2g" is an amount
	isAdverb := strings.HasSuffix(word, "ly") && length > len("supply")
	isUninformative := isAdverb || vagueWords.Has(word) || language.ForeignWords.Has(word) || strings.Contains(word, " ") && isPhrasal(word)
	if isUninformative || length < 2 || length > maxKeywordRunes || strings.ContainsFunc(word, isKana) {
		return ""
	}
	return word
}

// SubsumesKeyword reports whether keyword makes other redundant, as a Chinese phrase does for each word that it contains.
func SubsumesKeyword(keyword, other string) bool {
	return strings.ContainsFunc(other, plaintext.IsHan) && strings.Contains(keyword, other)
}

// isKana reports whether r is Japanese kana, which cannot be segmented without a dictionary.
func isKana(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) }

func isPhrasal(phrase string) bool {
	return slices.ContainsFunc(strings.Fields(phrase), set("up out in on off to by at").Has)
}

func removeURLs(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(text), func(w string) bool { return strings.Contains(w, "://") }), " ")
}

// maxPaths bounds the file lookups for a pasted stack trace.
const maxPaths = 32

// ExtractPaths returns the words of text that look like relative file paths: cleaned, with forward slashes and without line numbers. The
// caller checks whether they exist.
func ExtractPaths(text string) []string {
	var paths []string
	for word := range strings.FieldsFuncSeq(removeURLs(text), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("`\"'()[]<>,;，。；：（）、", r)
	}) {
		if !strings.ContainsAny(word, "/\\") { // Chinese puts no space around a file name
			word = strings.TrimFunc(word, plaintext.IsHan)
		}
		word, _ = language.SplitCitation(word)
		word = strings.TrimRight(word, ".!?")
		if !strings.ContainsAny(word, "./") && !strings.HasSuffix(word, "file") || word == "file" {
			continue
		}
		if word = path.Clean(word); word != "." && !slices.Contains(paths, word) && len(paths) < maxPaths {
			paths = append(paths, word)
		}
	}
	return paths
}

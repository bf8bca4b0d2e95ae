package analysis

import (
	"slices"
	"strings"
	"sync"
)

// stopLists holds the folded stop words of each language, English first.
var stopLists = [...]string{
	`a about again all also am an and any are aren as at be because been being both but by can could couldn did didn do does
	doesn doing don each for from had hadn has hasn have haven having he her here him his how i if in into is isn it its just ll
	many me might much must my no nor not of on onto or our ours re s shall she should shouldn so some such t than that the their
	them then there these they this those to too us ve very was wasn we were weren what when where whether which while who whom
	whose why will with would wouldn you your`,

	`aber als am an auch auf aus bei beim bis da das dass dem den denn der des die diese diesem diesen dieser dieses doch du durch
	ein eine einem einen einer eines er es fur gab gibt haben hat hatte hatten ich ihr ihre im in ist kann kein keine man mit nach
	nicht noch oder sein seine seiner sich sie sind so uber um und uns unser unsere viel viele vom von vor wann war waren warum was
	weil welche welchem welchen welcher welches wem wen wenn wer werden weshalb wessen wie wieso wir wird wo wodurch wofur woher
	womit worden wurde wurden zu zum zur`,

	`a au aux avec avons c ce ces cet cette combien comment d dans de des du elle elles en est et etaient etait ete etre il ils j je
	l la le les leur leurs mais n ne nos notre nous on ont ou par pas pour pourquoi qu quand que quel quelle quelles quels qui quoi
	s sa se ses son sont sur t un une vous y`,

	`a al como con cual cuales cuando cuanta cuantas cuanto cuantos de del donde el ella ellos en era es esta estas este esto estos
	fue fueron ha han hay hemos la las le lo los no nos o para pero por porque que quien quienes se son su sus un una y`,
}

// conversationalWords are frequent in questions ("why did we stop using…", "rather than…") and seldom name the subject. They are rare
// in technical prose, so inverse document frequency alone would overweight them.
const conversationalWords = `above actually after against ago already always another anymore anything around away back before below better
	between came choose chooses choosing chose chosen come comes decide decided done down during either else end ended even ever every
	everyone everything few gave get gets getting give go goes going gone got happen happened happens instead keep keeping keeps kept
	know less let like longer made make makes making more most move moved moving need needed needs never next now off once one only
	other others out over own people pick picked put puts rather really reason said same say says see since someone something start
	started still stop stopped switch switched take takes thing things through time took tried try under until up use used uses using
	want wanted way went whole within without yet`

var listConversationalWords = sync.OnceValue(func() []string { return strings.Fields(conversationalWords) })

// IsConversational reports whether the folded word is in conversationalWords.
func IsConversational(word string) bool { return slices.Contains(listConversationalWords(), word) }

// Chinese has no spaces that separate a stop word from half of another word, so a pair is a stop word only if it contains an
// interrogative character.
const (
	stopCharacters          = "的了是在和与吗呢吧么什哪谁为何怎样多少几这那个些我们有被把のはをがにでとか"
	interrogativeCharacters = "什么哪谁吗呢怎"
	interrogativePairs      = "为何 如何 多少 是否 我们 何时"
)

// stopLanguages maps a word to the lists that hold it, one bit for each.
var stopLanguages = sync.OnceValue(func() map[string]uint8 {
	languages := make(map[string]uint8, 512)
	for i, list := range stopLists {
		for word := range strings.FieldsSeq(list) {
			languages[word] |= 1 << i
		}
	}
	return languages
})

const englishList = 1 // the bit of the first list

// IsEnglishStopWord reports whether a folded word is an English function or question word.
func IsEnglishStopWord(word string) bool { return stopLanguages()[word]&englishList != 0 }

// markStopWords marks English function words, and those of the language that the
// text seems to be in: "die", "war" and "car" mean something in English.
func markStopWords(lexemes []Lexeme) {
	table := stopLanguages()
	languages := englishList | detectLanguage(lexemes)
	for i, l := range lexemes {
		switch l.Role {
		case Character:
			lexemes[i].Stop = strings.Contains(stopCharacters, l.Word)
		case Pair:
			lexemes[i].Stop = strings.ContainsAny(l.Word, interrogativeCharacters) || strings.Contains(interrogativePairs, l.Word)
		case Plain, Part:
			lexemes[i].Stop = table[l.Word]&languages != 0
		}
	}
}

// detectLanguage returns the bit of the stop list with the most matches in lexemes. At least two matches are required.
func detectLanguage(lexemes []Lexeme) uint8 {
	var votes [len(stopLists)]int
	table := stopLanguages()
	for _, l := range lexemes {
		languages := table[l.Word]
		for i := range votes {
			votes[i] += int(languages >> i & 1)
		}
	}
	best := 0
	for i, n := range votes {
		if n > max(votes[best], 1) {
			best = i
		}
	}
	return 1 << best
}

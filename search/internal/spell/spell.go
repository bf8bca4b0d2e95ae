// Package spell decides whether a typed word is a typo or an abbreviation of another word.
package spell

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sahilm/fuzzy"
)

// Edit costs. Transposed, omitted and doubled letters are the common typos; a substituted letter, especially the first, often
// gives another valid word.
const (
	CommonTypoCost  = 2
	editCost        = 3
	distantEditCost = 4 // a substitute that is neither adjacent on the keyboard nor similar in sound
	firstLetterCost = 1 // added to the cost of the edit

	abbreviationCost = 5 // more than any single edit
)

// A Checker compares one typed word with many others. It is not safe for concurrent use.
type Checker struct {
	typed   string
	letters []rune
	set     LetterSet
	near    []LetterSet // for each letter
	budget  int

	other []rune
	rows  [3][]int
}

// NewChecker returns a Checker for a folded word.
func NewChecker(typed string) *Checker {
	c := &Checker{typed: typed, letters: []rune(typed), set: Letters(typed)}
	// The shorter the word, the more other words are one edit away.
	switch n := len(c.letters); {
	case n >= 8:
		c.budget = CommonTypoCost + editCost
	case n >= 6:
		c.budget = editCost + firstLetterCost
	case n == 5:
		c.budget = editCost
	case n == 4:
		c.budget = CommonTypoCost
	}
	for _, r := range c.letters {
		c.near = append(c.near, near(r))
	}
	for i := range c.rows {
		c.rows[i] = make([]int, len(c.letters)+1)
	}
	return c
}

// AllowsFirstLetterEdit reports whether the budget allows an edit of the first letter, which costs more than CommonTypoCost.
func (c *Checker) AllowsFirstLetterEdit() bool { return c.budget >= CommonTypoCost+firstLetterCost }

// Allows is a fast filter on the letter set of word. Each letter that only the typed word has needs an edit, which may also
// account for one letter that only word has.
func (c *Checker) Allows(word LetterSet) bool {
	extra, missing := bits.OnesCount32(uint32(c.set&^word)), bits.OnesCount32(uint32(word&^c.set))
	return extra == 0 || extra*editCost+max(missing-extra, 0)*CommonTypoCost <= c.budget
}

// Cost returns the edit cost from the typed word to word, and whether word is a possible correction.
func (c *Checker) Cost(word string) (cost int, ok bool) {
	maxEdits := c.budget / CommonTypoCost
	if lengthDifference := utf8.RuneCountInString(word) - len(c.letters); -maxEdits <= lengthDifference && lengthDifference <= maxEdits {
		if cost = c.computeDistance(word); cost <= c.budget {
			return cost, true
		}
	}
	return abbreviationCost, Abbreviates(c.typed, word)
}

// computeDistance returns the weighted Damerau-Levenshtein distance to word, or a value over the budget as soon as that is exceeded.
func (c *Checker) computeDistance(word string) int {
	c.other = c.other[:0]
	for _, r := range word {
		c.other = append(c.other, r)
	}
	typed, candidate := c.letters, c.other
	twoBack, previous, row := c.rows[0], c.rows[1], c.rows[2]
	for j := range previous {
		previous[j] = j * editCost
	}
	for i, m := range candidate {
		row[0] = (i + 1) * CommonTypoCost
		for j, t := range typed {
			extra := editCost
			if j > 0 && t == typed[j-1] {
				extra = CommonTypoCost
			}
			row[j+1] = min(previous[j]+c.getSubstitutionCost(j, m), previous[j+1]+CommonTypoCost, row[j]+extra)
			if i > 0 && j > 0 && t == candidate[i-1] && m == typed[j-1] {
				row[j+1] = min(row[j+1], twoBack[j-1]+CommonTypoCost)
			}
		}
		if slices.Min(row) > c.budget && slices.Min(previous) > c.budget-CommonTypoCost {
			return c.budget + 1
		}
		twoBack, previous, row = previous, row, twoBack
	}
	if typed[0] != candidate[0] {
		return previous[len(typed)] + firstLetterCost
	}
	return previous[len(typed)]
}

func (c *Checker) getSubstitutionCost(i int, candidate rune) int {
	switch {
	case c.letters[i] == candidate:
		return 0
	case 'a' <= candidate && candidate <= 'z' && c.near[i].Contains(getLetterBit(candidate)):
		return editCost
	}
	return distantEditCost
}

// near returns the letters beside r on a keyboard, and those that sound like it.
func near(r rune) (set LetterSet) {
	const keys = " qwertyuiop asdfghjkl zxcvbnm "
	if i := strings.IndexRune(keys, r); i > 0 {
		set = Letters(keys[i-1 : i+2])
	}
	for _, alike := range [...]string{"aeiouy", "csz"} {
		if strings.ContainsRune(alike, r) {
			set |= Letters(alike)
		}
	}
	return set
}

// Abbreviates reports whether short is word with its vowels left out, as in
// "idmptncy". One without any vowels may lack a few consonants too, as "cfg" does.
func Abbreviates(short, word string) bool {
	if len(short) < 3 || len(word) <= len(short) || short[0] != word[0] || !Letters(word).Contains(Letters(short)) {
		return false
	}
	spare := 0
	if countConsonants(short[1:]) == len(short)-1 {
		spare = len(short) / 2
	} else if len(short) < 5 {
		return false
	}
	return countConsonants(word)-countConsonants(short) <= spare && len(fuzzy.FindNoSort(short, []string{word})) > 0
}

func countConsonants(word string) int {
	n := 0
	for _, r := range word {
		if !strings.ContainsRune("aeiou", r) {
			n++
		}
	}
	return n
}

// A LetterSet has one bit for each letter of a word, as a fast filter.
type LetterSet uint32

// Letters returns the LetterSet of word.
func Letters(word string) (set LetterSet) {
	for _, r := range word {
		set |= getLetterBit(r)
	}
	return set
}

func getLetterBit(r rune) LetterSet { return 1 << (r & 31) }

// Contains reports whether s may have all the letters of other.
func (s LetterSet) Contains(other LetterSet) bool { return other&^s == 0 }

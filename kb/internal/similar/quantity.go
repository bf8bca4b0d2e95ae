package similar

import (
	"slices"
	"strconv"
	"strings"
)

// The dimensions in words/measures.txt that the parser handles specially.
const (
	dimPlain   = "plain"
	dimTime    = "time"
	dimClock   = "clock"
	dimEvening = "evening"
	dimCount   = "count"
	dimPeriod  = "period"
	dimLabel   = "label"
)

// lookUpMeasure returns the unit that t names, in the singular or the plural.
func lookUpMeasure(t token) measure {
	if m, ok := getLexicon().measures[t.text]; ok || len(t.text) < 3 {
		return m
	}
	return getLexicon().measures[strings.TrimSuffix(t.text, "s")]
}

func (m measure) isUnit() bool {
	return m.dimension != "" && m.dimension != dimCount && m.dimension != dimPeriod && m.dimension != dimLabel
}

// parseQuantity parses a number and its unit from tokens[index:], so that "1h", "an hour" and "sixty minutes" get the same key.
// It also returns the number of tokens consumed, which is 0 if there is no quantity.
func parseQuantity(tokens []token, index int) (term, int) {
	rest := tokens[index:]
	if m, n := matchLongestPrefix(rest, getLexicon().measures, getTokenText); m.dimension == dimPeriod {
		return newQuantityTerm(m.size, dimTime), n
	}
	value, n := parseAmount(rest)
	if n == 0 {
		if rest[0].number { // a version, a date or a time of day
			return term{key: "#" + rest[0].text, dimension: dimPlain}, 1
		}
		return term{}, 0
	}
	dimension := dimPlain
	for n < len(rest) && dimension == dimPlain && lookUpMeasure(rest[n]).isUnit() {
		unit := lookUpMeasure(rest[n])
		value, dimension = value*unit.size, unit.dimension
		n++
	}
	switch {
	case dimension == dimEvening:
		value, dimension = value+12, dimClock
	case dimension == dimPlain && rest[0].number && index > 0 && lookUpMeasure(tokens[index-1]).dimension == dimLabel:
		t := newQuantityTerm(value, dimLabel)
		t.isName = true
		return t, n
	}
	return newQuantityTerm(value, dimension), n
}

// parseAmount parses digits, number words, or an article that means 1, as in "every week".
func parseAmount(tokens []token) (value float64, n int) {
	first := tokens[0]
	if first.number {
		value, err := strconv.ParseFloat(strings.ReplaceAll(first.text, ",", ""), 64)
		if err != nil || !isLosslessFloat(first.text) {
			return 0, 0
		}
		return value, 1
	}
	if len(tokens) > 1 && getLexicon().roles[first.text] == roleArticle && lookUpMeasure(tokens[1]).dimension == dimTime &&
		slices.Contains([]string{"a", "an", "every", "each", "per"}, first.text) {
		return 1, 1
	}
	if first.text == "once" && len(tokens) > 1 {
		if one, n := parseAmount(tokens[1:min(3, len(tokens))]); n > 0 { // once a day
			return one, n + 1
		}
	}
	for n < min(2, len(tokens)) && lookUpMeasure(tokens[n]).dimension == dimCount && (n == 0 || value >= 20) {
		value += lookUpMeasure(tokens[n]).size
		n++
	}
	return value, n
}

// significantDigits is the precision at which quantities are compared. It hides the rounding error of a unit conversion.
const significantDigits = 12

// isLosslessFloat reports whether parsing text as a float keeps it distinct from other texts. That is false for a long serial
// number, and for version 3.10, which would equal 3.1.
func isLosslessFloat(text string) bool {
	_, fraction, _ := strings.Cut(text, ".")
	return len(text) <= significantDigits && (len(fraction) < 2 || !strings.HasSuffix(fraction, "0"))
}

func newQuantityTerm(value float64, dimension string) term {
	key := "#" + strconv.FormatFloat(value, 'g', significantDigits, 64)
	if dimension != dimPlain && dimension != dimLabel {
		key += dimension
	}
	return term{key: key, dimension: dimension}
}

// parseChineseNumber converts the numerals at the start of text to digits, and returns their count. Numerals that no unit follows
// are part of a word, and give a count of 0.
func parseChineseNumber(text string) (digits string, n int) {
	const numerals, width, maxNumerals = "零一二三四五六七八九", len("零"), 8
	total, digit := 0, 0
	for index, r := range text {
		switch {
		case n > maxNumerals:
			return "", 0
		case r == '两':
			digit = 2
		case strings.ContainsRune(numerals, r):
			digit = strings.IndexRune(numerals, r) / width
		case r == '十':
			total, digit = total+max(digit, 1)*10, 0
		case r == '百':
			total, digit = total+max(digit, 1)*100, 0
		case r == '千':
			total, digit = total+max(digit, 1)*1000, 0
		default:
			for end := index + width; n > 0 && end <= min(index+2*width, len(text)); end += width {
				if getLexicon().measures[text[index:end]].isUnit() {
					return strconv.Itoa(total + digit), n
				}
			}
			return "", 0
		}
		n++
	}
	return "", 0
}

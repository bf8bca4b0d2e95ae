package secret

import (
	"strings"
	"unicode/utf8"
)

// A keywordIndex finds the keywords of many rules in one pass over a text. A keyword has at least two bytes.
type keywordIndex struct {
	starts  hashSet // of each keyword's first three bytes
	byFirst [256][]ruleKeyword
}

// A ruleKeyword is a rule paired with one of its keywords.
type ruleKeyword struct {
	keyword string
	rule    *rule
}

func indexRules(rules []*rule) *keywordIndex {
	var index keywordIndex
	for _, r := range rules {
		for _, keyword := range r.keywords {
			if len(keyword) > 2 {
				index.starts.add(hashTrigram(keyword[0], keyword[1], keyword[2]))
			} else {
				for next := range byte(utf8.RuneSelf) {
					index.starts.add(hashTrigram(keyword[0], keyword[1], next))
				}
			}
			index.byFirst[keyword[0]] = append(index.byFirst[keyword[0]], ruleKeyword{keyword, r})
		}
	}
	return &index
}

// A hashSet is a bit set of 16-bit hashes, which fits in the L1 cache.
type hashSet [1 << 16 / 64]uint64

func (s *hashSet) add(h uint16)      { s[h/64] |= 1 << (h % 64) }
func (s *hashSet) has(h uint16) bool { return s[h/64]&(1<<(h%64)) != 0 }

func hashTrigram(a, b, c byte) uint16 { return uint16(a)<<10 ^ uint16(b)<<5 ^ uint16(c) }

// forEachMatch calls visit for each keyword occurrence in the lowercase text, in order.
func (index *keywordIndex) forEachMatch(text string, visit func(k ruleKeyword, offset int)) {
	for i := index.findNextCandidate(text, 0); i >= 0; i = index.findNextCandidate(text, i+1) {
		for _, k := range index.byFirst[text[i]] {
			if k.keyword[1] == text[i+1] && strings.HasPrefix(text[i:], k.keyword) {
				visit(k, i)
			}
		}
	}
}

// findNextCandidate returns the next offset at or after from at which a keyword may start, or -1. It is the scan's hot loop.
func (index *keywordIndex) findNextCandidate(text string, from int) int {
	for i := from; i+2 < len(text); i++ {
		if index.starts.has(hashTrigram(text[i], text[i+1], text[i+2])) {
			return i
		}
	}
	return -1
}

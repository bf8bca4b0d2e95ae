package spell

import "testing"

func TestCost(t *testing.T) {
	const never = -1
	for _, c := range []struct {
		typed, word string
		expected    int
	}{
		{"cahce", "cache", CommonTypoCost},
		{"cche", "cache", CommonTypoCost},
		{"cachhe", "cache", CommonTypoCost},
		{"cacge", "cache", editCost},
		{"vatches", "batches", editCost + firstLetterCost},
		{"kuberntse", "kubernetes", 2 * CommonTypoCost},
		{"привте", "привет", CommonTypoCost},
		{"idmptncy", "idempotency", abbreviationCost},
		{"cfg", "config", abbreviationCost},
		{"mgmt", "management", abbreviationCost},
		{"mapped", "capped", never},
		{"lock", "look", never},
		{"latch", "batch", never},
		{"cat", "cart", never},
		{"cfg", "centrifuging", never},
		{"consumer", "computer", never},
	} {
		checker := NewChecker(c.typed)
		got, ok := checker.Cost(c.word)
		if !ok || !checker.Allows(Letters(c.word)) {
			got = never
		}
		if got != c.expected {
			t.Errorf("%s for %s costs %d, expected %d", c.typed, c.word, got, c.expected)
		}
	}
}

package tokens

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCount(t *testing.T) {
	for text, expected := range map[string]int{"": 0, "hello world": 2, "Key every import.\n": 4} {
		if actual := Count(text); actual != expected {
			t.Errorf("Count(%q) = %d, expected %d", text, actual, expected)
		}
	}
}

func TestLongRunsAreCountedInChunks(t *testing.T) {
	part := strings.Repeat("x", maxRunLength)
	if actual, expected := Count(strings.Repeat(part, 400)), 400*Count(part); actual != expected {
		t.Errorf("got %d tokens, expected %d", actual, expected)
	}
}

func TestCounterMatchesCount(t *testing.T) {
	fragments := []string{"\n", "\n", "\r\n", " ", "  ", "\t", "\u00a0", "- ", "## ", "retry", "'s", ".", ")", "2026", "é", "数据"}
	random, counter := rand.New(rand.NewPCG(1, 1)), Counter{}
	for range 1000 {
		text := ""
		for range random.IntN(12) {
			text += fragments[random.IntN(len(fragments))]
		}
		if actual, expected := counter.Count(text), Count(text); actual != expected {
			t.Fatalf("%q has %d tokens, expected %d", text, actual, expected)
		}
	}
}

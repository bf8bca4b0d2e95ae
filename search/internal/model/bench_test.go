package model

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const question = "why do imports carry an idempotency key?"

// buildPassage returns a text of wordCount words, at about 1.2 tokens each.
func buildPassage(wordCount int) string {
	sentence := strings.Fields("Large imports wrote some rows twice, because the client retried a batch that the server had already stored.")
	return strings.Join(slices.Repeat(sentence, wordCount)[:wordCount], " ")
}

// BenchmarkModels runs on one core, so its times are CPU times.
func BenchmarkModels(b *testing.B) {
	m := openRealModels(b)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, input := range []struct{ count, words int }{{1, 12}, {12, 40}, {12, 120}} {
		texts := slices.Repeat([]string{buildPassage(input.words)}, input.count)
		pairs := slices.Repeat([]Pair{{texts[0], buildPassage(12)}}, input.count)
		measureProgress := func(name string, call func() error) {
			b.Run(fmt.Sprintf("%s/%dx%dwords", name, input.count, input.words), func(b *testing.B) {
				requireNoError(b, call())
				for b.Loop() {
					requireNoError(b, call())
				}
			})
		}
		measureProgress("embed", func() error { _, err := m.Embed(b.Context(), texts); return err })
		measureProgress("rerank", func() error { _, err := m.Rerank(b.Context(), question, texts); return err })
		measureProgress("entail", func() error { _, err := m.Entail(b.Context(), pairs); return err })
	}
}

func BenchmarkLoad(b *testing.B) {
	store := openRealModels(b).embedder.store
	for _, model := range specs {
		b.Run(model.name, func(b *testing.B) {
			for b.Loop() {
				_, err := loadEncoder(store, model)
				requireNoError(b, err)
			}
		})
	}
}

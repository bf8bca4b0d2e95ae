//go:build unix

package search

import (
	"context"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lore/lore/search/internal/blobs"
	"github.com/lore/lore/search/internal/model"
	"github.com/lore/lore/search/internal/segment"
	"github.com/lore/lore/search/internal/wire"
	"github.com/lore/lore/testdata/benchbase"
)

// BenchmarkProcessWithModels times the real program and the real models from start to exit, beside the same command by words.
// Embedding the entries would take most of an hour, so their vectors are random, which costs the same to load and compare.
// The entries' made-up words have more tokens than real ones, so the reranker's share is on the high side.
func BenchmarkProcessWithModels(b *testing.B) {
	const question = "why does the worker retry after a timeout" // in a language that the models know, or they are left out
	models := os.Getenv("LORE_TEST_MODELS")
	if models == "" {
		b.Skip("LORE_TEST_MODELS names no directory of models")
	}
	program := benchbase.BuildProgram(b)
	benchbase.RunForEachSize(b, func(b *testing.B, root string) {
		index := filepath.Join(root, ".lore", "cache", "index.db")
		run := func(b *testing.B, runs *benchbase.Runs, models, command string) {
			b.Setenv("LORE_MODELS", models)
			runs.MeasureCommand(b, program, "-C", root, command, question)
		}
		measure := func(name string, prepare func() error) {
			for _, command := range []string{"why", "search"} {
				b.Run(command+"-"+name, func(b *testing.B) {
					var byMeaning, byWords benchbase.Runs
					run(b, new(benchbase.Runs), models, command)
					for b.Loop() {
						if err := prepare(); err != nil {
							b.Fatal(err)
						}
						run(b, &byMeaning, models, command)
						run(b, &byWords, "off", command)
					}
					byMeaning.ReportDuration(b, "")
					benchbase.ReportDuration(b, "words-ms", byWords.Median())
				})
			}
		}
		run(b, new(benchbase.Runs), "off", "search") // builds the index
		measure("no-vectors", func() error { return blobs.Remove(index + ".vectors") })
		fillAtRandom(b, index)
		measure("all-vectors", func() error { return nil })
	})
}

// fillAtRandom gives a vector to every passage of an index that the program has built.
func fillAtRandom(b *testing.B, index string) {
	shard := OpenShard(index, ShardOptions{Version: readVersion(b, index)})
	defer shard.Close()
	shard.UseStored(b.Context())
	if err := shard.Embed(b.Context(), &randomModels{random: rand.New(rand.NewPCG(1, 1))}, EmbedOptions{}); err != nil {
		b.Fatal(err)
	}
}

// readVersion returns the version under which an index was built, which is the first text of its manifest.
func readVersion(b *testing.B, index string) (version string) {
	store := blobs.NewDisposable(index)
	defer store.Close()
	err := store.Run(b.Context(), func(file blobs.Store) error {
		return file.View(b.Context(), func(tx blobs.Reader) error {
			manifest, err := tx.Get(0)
			r := wire.NewReader(manifest)
			version = strings.TrimPrefix(r.Text(), segment.Format+"/")
			return err
		})
	})
	if err != nil {
		b.Fatal(err)
	}
	return version
}

// randomModels embeds any text as a random unit vector.
type randomModels struct {
	fakeModels
	random *rand.Rand
}

func (d *randomModels) Embed(_ context.Context, texts []string) (all [][]float32, err error) {
	for range texts {
		vector := make([]float32, model.Dimensions)
		for i := range vector {
			vector[i] = float32(2*d.random.IntN(2)-1) / float32(math.Sqrt(model.Dimensions))
		}
		all = append(all, vector)
	}
	return all, nil
}

package search

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/lore/lore/search/internal/model"
)

type (
	// Models compute embeddings, reranking scores and entailment in this process. A nil *Models means lexical matching only; its
	// methods must not be called. Each model loads on first use.
	Models = model.Models
	// A Pair is a premise and a hypothesis.
	Pair = model.Pair
	// An Entailment is the three logits for a Pair.
	Entailment = model.Entailment
	// A ModelStore is the path of a model directory, with methods to inspect, download and remove the models.
	ModelStore = model.Store
	// A ModelStatus describes one model.
	ModelStatus = model.Status
)

// ErrNoModels means that the models have not been downloaded.
var ErrNoModels = model.ErrNotInstalled

// ResolveModelDirectory returns $LORE_MODELS, or else the default model directory in the user's cache directory. It returns "" if
// LORE_MODELS is "off" or there is no cache directory.
func ResolveModelDirectory() string {
	var directory string // stays empty on an error
	switch setting := os.Getenv("LORE_MODELS"); {
	case setting == "":
		directory, _ = model.GetDefaultDirectory()
	case !strings.EqualFold(setting, "off"):
		directory, _ = filepath.Abs(setting)
	}
	return directory
}

// OpenModels returns the models in directory, or nil if directory is "". It reads only file metadata, so it can be called before
// each use. The error is [ErrNoModels], or one line that names the corrupt file and the remedy.
func OpenModels(directory string) (*Models, error) {
	if directory == "" {
		return nil, nil
	}
	return model.Open(directory)
}

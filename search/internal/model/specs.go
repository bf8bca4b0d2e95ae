package model

import "github.com/lore/lore/search/internal/model/kernel"

// Dimensions is the length of an embedding, and the number of features of a token in all three models.
const Dimensions = kernel.Side

// EmbedderID is the cache key of embeddings. It must change whenever the output of Embed does.
const EmbedderID = "all-MiniLM-L6-v2@1110a243/1"

const (
	// maxTokens is the embedder's training sequence length. It also limits the input of the other models.
	maxTokens = 256
	// feedForwardRatio is the ratio of a feed-forward block's intermediate width to Dimensions.
	feedForwardRatio = 4
)

const (
	weightsFile   = "model.safetensors"
	tokenizerFile = "tokenizer.json"
)

// A spec identifies a model's files by checksum, which also fixes the architecture that its config.json describes.
type spec struct {
	owner, name, revision string // on Hugging Face; name is also the model's directory name
	task, licence         string
	files                 []pinnedFile
	architecture
}

type pinnedFile struct {
	name   string
	size   int64
	sha256 string
}

type architecture struct {
	layerCount, headCount int
	epsilon               float32 // of layer normalisation
	isDeberta             bool    // relative positions and a classifier, where BERT has absolute positions and mean pooling
	labelCount            int     // the number of classifier outputs
}

var miniLM = architecture{layerCount: 6, headCount: 12, epsilon: 1e-12}

func newDebertaXSmall(labels int) architecture {
	return architecture{layerCount: 12, headCount: 6, epsilon: 1e-7, isDeberta: true, labelCount: labels}
}

var specs = []spec{embedder, reranker, entailer}

var embedder = spec{
	owner: "sentence-transformers", name: "all-MiniLM-L6-v2", revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
	task: "finds text by meaning", licence: "Apache-2.0", architecture: miniLM,
	files: []pinnedFile{
		{tokenizerFile, 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
		{weightsFile, 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
	},
}

var reranker = spec{
	owner: "mixedbread-ai", name: "mxbai-rerank-xsmall-v1", revision: "b5c6e9da73abc3711f593f705371cdbe9e0fe422",
	task: "picks the best answer", licence: "Apache-2.0", architecture: newDebertaXSmall(1),
	files: []pinnedFile{
		{tokenizerFile, 8_649_139, "305674b4d785287feecfb5f73f24aa75e9b57c87c579cfe24fbd207987d4b4c4"},
		{weightsFile, 141_685_186, "a29bc212faf59c136ad0fd5712ecd2346e7b32c44a25b690625bc9ecebb14b8f"},
	},
}

var entailer = spec{
	owner: "cross-encoder", name: "nli-deberta-v3-xsmall", revision: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
	task: "spots contradictions", licence: "Apache-2.0", architecture: newDebertaXSmall(3),
	files: []pinnedFile{
		{tokenizerFile, 8_656_624, "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964"},
		{weightsFile, 283_353_172, "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9"},
	},
}

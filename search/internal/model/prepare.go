package model

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/nlpodyssey/safetensors"

	"github.com/lore/lore/search/internal/model/tokenizer"
)

// preparedModel is the data that is too slow to derive from a model's files at each startup.
//
// It is cached as a safetensors file of byte tensors, followed by its CRC-32. The file is written after the model's checksums are
// verified and records the version of the model's files, so they are not verified again until that changes.
type preparedModel struct {
	version    string
	vocabulary tokenizer.Vocabulary
	outer      *outerWeights
	layers     []layer
	distances  []float32 // DeBERTa only: see projectDistances
}

// preparedFile has a format number, so that releases with different formats can share a directory.
const (
	preparedPrefix = "prepared-"
	preparedFile   = preparedPrefix + "2"
)

// listPreparedPaths returns the candidate paths of the cache file: in the model's directory and, in case that is read-only, in the
// user's cache.
func (s Store) listPreparedPaths(model spec) []string {
	paths := []string{s.path(model, preparedFile)}
	if cache, err := GetDefaultDirectory(); err == nil && Store(cache) != s {
		paths = append(paths, Store(cache).path(model, preparedFile+"-other-folder"))
	}
	return paths
}

// loadPrepared reads the cache file of model. If it is missing or stale, it verifies the model's files and tries to rewrite it.
func (s Store) loadPrepared(model spec) (p preparedModel, err error) {
	version, err := s.readVersion([]spec{model})
	if err != nil {
		return p, err
	}
	for _, path := range s.listPreparedPaths(model) {
		if cached, ok := readPrepared(path); ok {
			if p = cached; p.version == version {
				return p, nil
			}
		}
	}
	for _, f := range model.files {
		if err := f.verifyChecksum(s.path(model, f.name)); err != nil {
			return p, err
		}
	}
	// A copied directory has a valid cache file, and only its version needs an update.
	if p.version == "" {
		if p, err = derivePrepared(s.path(model, ""), model.architecture); err != nil {
			return p, err
		}
	}
	p.version = version
	for _, path := range s.listPreparedPaths(model) {
		if replaceFile(path, p.encode) == nil {
			break
		}
	}
	return p, nil
}

func derivePrepared(dir string, a architecture) (p preparedModel, err error) {
	data, err := os.ReadFile(filepath.Join(dir, tokenizerFile))
	if err != nil {
		return p, err
	}
	if p.vocabulary, err = tokenizer.Parse(data); err != nil {
		return p, err
	}
	weights, err := openPublished(filepath.Join(dir, weightsFile), a)
	if err != nil {
		return p, err
	}
	if p.outer, p.layers = weights.readOuterWeights(), weights.readLayers(); a.isDeberta {
		p.distances = projectDistances(weights, p.layers)
	}
	return p, weights.file.Unmap()
}

// The parts are stored in the order of their names, which keeps each aligned for its type.
const (
	piecesPart    = "0 pieces"
	endsPart      = "1 ends"
	stackPart     = "2 stack"
	distancesPart = "3 distances"
	textPart      = "4 text"
	versionPart   = "5 stamp"
)

func (p preparedModel) encode(w io.Writer) (err error) {
	views := map[string]safetensors.TensorView{}
	for name, data := range map[string][]byte{
		piecesPart:    viewAs[byte](p.vocabulary.Pieces),
		endsPart:      viewAs[byte]([]outerWeights{*p.outer}),
		stackPart:     viewAs[byte](p.layers),
		distancesPart: viewAs[byte](p.distances),
		textPart:      p.vocabulary.Text,
		versionPart:   []byte(p.version),
	} {
		if views[name], err = safetensors.NewTensorView(safetensors.U8, []uint64{uint64(len(data))}, data); err != nil {
			return err
		}
	}
	sum := crc32.NewIEEE()
	if err := safetensors.SerializeToWriter(views, nil, io.MultiWriter(w, sum)); err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, sum.Sum32())
}

func readPrepared(path string) (_ preparedModel, ok bool) {
	file, err := mapFile(path)
	if err != nil {
		return preparedModel{}, false
	}
	defer func() {
		if !ok {
			_ = file.Unmap()
		}
	}()
	end := len(file) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(file[:end]) != binary.LittleEndian.Uint32(file[end:]) {
		return preparedModel{}, false
	}
	parts, err := safetensors.Deserialize(file[:end])
	part := func(name string) []byte {
		view, _ := parts.Tensor(name)
		return view.Data()
	}
	if err != nil || part(versionPart) == nil {
		return preparedModel{}, false
	}
	return preparedModel{
		version:    string(part(versionPart)),
		vocabulary: tokenizer.Vocabulary{Text: part(textPart), Pieces: viewAs[tokenizer.Piece](part(piecesPart))},
		outer:      &viewAs[outerWeights](part(endsPart))[0],
		layers:     viewAs[layer](part(stackPart)),
		distances:  viewAs[float32](part(distancesPart)),
	}, true
}

// replaceFile atomically replaces the file at path, so that existing memory mappings stay valid.
func replaceFile(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Chmod(0o644), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

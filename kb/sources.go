package kb

import (
	"github.com/lore/lore/kb/internal/source"
	"github.com/lore/lore/kb/internal/source/comment"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/internal/source/document"
	"github.com/lore/lore/kb/internal/source/pullrequest"
	"github.com/lore/lore/kb/record"
)

// sources is the registry of read-only sources. An id is looked up in this order.
var sources = []source.Definition{
	commits.Definition,
	document.Definition,
	comment.Definition,
	pullrequest.Definition,
}

// ListLayers returns every layer: those of the base, and then those of the read-only sources.
func ListLayers() []record.Layer {
	layers := record.Layers()
	for _, definition := range sources {
		layers = append(layers, definition.Layer)
	}
	return layers
}

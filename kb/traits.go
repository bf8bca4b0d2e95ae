package kb

import "github.com/lore/lore/kb/record"

// ListTrailerLayers returns the layers of the read-only sources whose items may have trailers.
func ListTrailerLayers() (layers []record.Layer) {
	for _, definition := range sources {
		if definition.Traits.HasTrailers {
			layers = append(layers, definition.Layer)
		}
	}
	return layers
}

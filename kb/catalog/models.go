package catalog

import (
	"errors"

	"github.com/lore/lore/search"
)

// UseModels sets the model directory, before the catalog is first used. Without one, all matching is lexical.
func (c *Catalog) UseModels(directory string) { c.modelDirectory = directory }

// ModelDirectory returns the directory given to UseModels.
func (c *Catalog) ModelDirectory() string { return c.modelDirectory }

// Models returns the models, or nil for lexical matching. It checks their directory on each call, so a long-running process sees
// a download finish.
func (c *Catalog) Models() *search.Models {
	c.modelsRequested.Store(true)
	models, _ := search.OpenModels(c.modelDirectory) // ModelsWarning reports it
	return models
}

// ModelsWarning returns the error that kept a caller of Models from using installed models, if any.
func (c *Catalog) ModelsWarning() error {
	if !c.modelsRequested.Load() {
		return nil
	}
	if _, err := search.OpenModels(c.modelDirectory); !errors.Is(err, search.ErrNoModels) {
		return err
	}
	return nil
}

// NeedsModelDownload reports whether models are allowed, and have not been downloaded.
func (c *Catalog) NeedsModelDownload() bool {
	_, err := search.OpenModels(c.modelDirectory)
	return errors.Is(err, search.ErrNoModels)
}

package kb

import (
	"context"
	"errors"

	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/search"
)

// HasModels reports whether semantic matching is available in addition to lexical matching.
func (b *Base) HasModels() bool { return b.catalog.Models() != nil }

// NewMatcher returns what compares statements by meaning, or nil without models.
func (b *Base) NewMatcher() *match.SemanticMatcher { return b.matchMemo.NewMatcher(b.catalog.Models()) }

// ModelsWarning returns a one-line warning if an operation fell back to lexical matching because a model is corrupt.
func (b *Base) ModelsWarning() error { return b.catalog.ModelsWarning() }

// GetModelDownloadSize returns the number of bytes that DownloadModels would download: 0 if the models are usable or disabled.
func (b *Base) GetModelDownloadSize() (bytes int64) {
	directory := b.catalog.ModelDirectory()
	if _, err := search.OpenModels(directory); err == nil {
		return 0
	}
	for _, model := range search.ModelStore(directory).Status() {
		bytes += model.DownloadBytes
	}
	return bytes
}

// DownloadModels downloads the models, which the base then uses. progress receives byte counts and may be nil.
func (b *Base) DownloadModels(ctx context.Context, progress func(done, total int64)) error {
	directory := b.catalog.ModelDirectory()
	if directory == "" {
		return errors.New("models are turned off")
	}
	return search.ModelStore(directory).Download(ctx, progress)
}

// Models returns the installed models, or nil.
func (b *Base) Models() *search.Models { return b.catalog.Models() }

// NeedsModelDownload reports whether models are enabled and have not been downloaded.
func (b *Base) NeedsModelDownload() bool { return b.catalog.NeedsModelDownload() }

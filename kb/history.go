package kb

import (
	"context"

	"github.com/lore/lore/kb/internal/source/commits"
)

// HasCommits reports whether the project has a history, which Why, Show and Search read even where there is no base.
func (b *Base) HasCommits(ctx context.Context) bool {
	return !b.isInDataDirectory && b.Git.GetShortHead(ctx) != ""
}

// CommitReader returns the reader that makes items of commits under the base's settings.
func (b *Base) CommitReader() commits.Reader {
	return commits.Reader{Repo: b.Git, Zone: b.Config().Zone, Allowed: b.Config().Secrets.Allow}
}

package kb

import (
	"io/fs"

	"github.com/lore/lore/kb/record"
)

// A ProjectFS is one version of a project's files: the working tree, git's index or a commit.
type ProjectFS = interface {
	fs.FS
	// Resolve returns a path that is the same for name and for every symbolic link to it.
	Resolve(name string) (string, error)
}

// A CheckRule is a rule of "lore check" that another package implements.
// It returns the problems in project, given the paths of the static layer's files.
type CheckRule func(project ProjectFS, staticFiles []string) []record.Problem

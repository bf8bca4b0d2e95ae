// Package personal locates the bases that hold a user's personal notes.
//
// The data directory is the root of the base of scope user. Each project that has private notes has a separate base below
// it, so no index, summary or promotion can combine the notes of two projects.
package personal

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"

	"github.com/lore/lore/kb/record"
)

const (
	// ProjectsDirectory contains the private bases, in the data directory.
	ProjectsDirectory = "projects"
	// IdentityFile holds the Identity of a project, in the root of its private base.
	IdentityFile = "project.json"
)

// ResolveDirectory returns lore's data directory, which need not exist, or "" if the user has no home directory.
func ResolveDirectory() string {
	parent := os.Getenv("XDG_DATA_HOME")
	switch home, err := os.UserHomeDir(); {
	case filepath.IsAbs(parent): // the XDG specification ignores a relative path
	case err != nil:
		return ""
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		if parent, err = os.UserConfigDir(); err != nil {
			return ""
		}
	default:
		parent = filepath.Join(home, ".local", "share")
	}
	return filepath.Join(parent, "lore")
}

// FindPrivateRoots returns the roots of the private bases in directory that belong to a project. It calls identify, which returns
// that project's Identity, only if there is any private base.
func FindPrivateRoots(directory string, identify func() Identity) (roots []string) {
	entries, _ := os.ReadDir(filepath.Join(directory, ProjectsDirectory)) // it usually does not exist
	for _, entry := range entries {
		root := filepath.Join(directory, ProjectsDirectory, entry.Name())
		if recorded, isValid := readIdentity(root); isValid && identify().Matches(recorded) {
			roots = append(roots, root)
		}
	}
	return roots
}

func readIdentity(root string) (recorded Identity, isValid bool) {
	data, _ := os.ReadFile(filepath.Join(root, IdentityFile))
	err := json.Unmarshal(data, &recorded)
	return recorded, err == nil
}

// DerivePrivateRoot returns the root in directory for the first private base of the project at projectRoot.
func DerivePrivateRoot(directory, projectRoot string, identity Identity) string {
	name := record.FormatHeadingAnchor(filepath.Base(projectRoot)) + "-" + record.DeriveID(string(identity.Encode()))
	for root := filepath.Join(directory, ProjectsDirectory, name); ; root += "_" { // a base may have passed to another origin
		if recorded, isValid := readIdentity(root); !isValid || identity.Matches(recorded) {
			return root
		}
	}
}

package decision

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

var wellKnownDirectories = []string{"docs/adr", "doc/adr", "docs/adrs", "docs/decisions", "docs/architecture/decisions"}

// IsWellKnown reports whether directory contains records by convention, so that no setting has to name it.
func IsWellKnown(directory string) bool { return slices.Contains(wellKnownDirectories, directory) }

// isInBase reports whether name is in knowledge-base/decisions, where records have lore's own style.
func isInBase(name string) bool { return record.IsWithin(name, record.DecisionDir) }

// ListDirectories returns the existing record directories outside knowledge-base/, relative to root: those in extra, those
// configured for adr-tools or log4brains, and the well-known ones, in that order. It omits nested directories, and those for
// which isExcluded is true.
func ListDirectories(root fs.FS, extra []string, isExcluded func(directory string) bool) []string {
	adrTools := getFirst(markdown.TrimBlank(readOptionalFile(root, ".adr-dir").Lines))
	var found []string
	for _, name := range slices.Concat(extra, []string{adrTools}, readLog4brainsDirectories(root), wellKnownDirectories) {
		directory := path.Clean(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
		// The root itself would turn every document in the project into a record.
		if directory == "." || !fs.ValidPath(directory) || record.IsWithin(directory, record.BaseDir) || slices.Contains(found, directory) {
			continue
		}
		if info, err := fs.Stat(root, directory); err == nil && info.IsDir() && !isExcluded(directory) {
			found = append(found, directory)
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(directory string) bool {
		return slices.ContainsFunc(found, func(outer string) bool { return outer != directory && record.IsWithin(directory, outer) })
	})
}

func readLog4brainsDirectories(root fs.FS) []string {
	type located struct {
		Directory string `yaml:"adrFolder"`
	}
	var config struct {
		Project struct {
			located  `yaml:",inline"`
			Packages []located
		}
	}
	text := readOptionalFile(root, ".log4brains.yml").Text()
	if text == "" || yaml.Unmarshal([]byte(text), &config) != nil {
		return nil
	}
	directories := []string{config.Project.Directory}
	for _, pkg := range config.Project.Packages {
		directories = append(directories, pkg.Directory)
	}
	return directories
}

// readOptionalFile returns an empty file if name is missing, unreadable or over the size limit, so that such a file never makes a
// command fail.
func readOptionalFile(root fs.FS, name string) *markdown.File {
	var data []byte
	if info, err := fs.Stat(root, name); err == nil && info.Mode().IsRegular() && info.Size() <= record.MaxFileBytes {
		data, _ = fs.ReadFile(root, name)
	}
	return markdown.Parse(data)
}

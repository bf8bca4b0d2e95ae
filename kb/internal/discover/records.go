// Package discover finds a project's decision records by their content, in any directory.
//
// A Finder scans the project, classifies each document with decision.Recognise, and caches the result with file metadata. It
// scans again only when a directory listing, a git rule or a record has changed.
package discover

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/record"
)

// Records selects the documents outside the base that are read as decision records. The zero value selects none. All lists except
// Directories are sorted. Callers must not modify them.
type Records struct {
	Directories           []string // every document in these is read: they are configured or well known
	Files                 []string // the records found elsewhere
	Templates             []string // record templates, in any directory
	Unfilled              []string // unfilled copies of a template; not read
	Attachments           []string // attachments of records in Directories; not read
	Private               []string // configured directories, and paths in them, that git ignores; not read
	ExcludedPatterns      []string // exclusion patterns from lore.toml
	ConfiguredDirectories []string // directories from lore.toml
}

// ReadDeclared returns what is known without a scan. settings is decision_folders, in which the prefix "!" excludes a directory.
func ReadDeclared(root fs.FS, settings []string) Records {
	var r Records
	for _, setting := range settings {
		if pattern, isExclusion := strings.CutPrefix(setting, "!"); isExclusion {
			r.ExcludedPatterns = append(r.ExcludedPatterns, path.Clean(pattern))
		} else {
			r.ConfiguredDirectories = append(r.ConfiguredDirectories, setting)
		}
	}
	r.Directories = decision.ListDirectories(root, r.ConfiguredDirectories, r.isExcluded)
	return r
}

// isExcluded reports whether lore.toml excludes name. If two settings cover it, the deeper directory takes precedence.
func (r Records) isExcluded(name string) bool {
	if len(r.ExcludedPatterns) == 0 {
		return false
	}
	for ; ; name = path.Dir(name) {
		isExclusion := slices.ContainsFunc(r.ExcludedPatterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, name) // a malformed pattern can still be a literal name
			return matches && name != "." || pattern == name
		})
		if isExclusion || slices.Contains(r.ConfiguredDirectories, name) || name == "." {
			return isExclusion
		}
	}
}

// findDeclaredDirectory returns the declared directory that contains name, or "".
func (r Records) findDeclaredDirectory(name string) string {
	if i := slices.IndexFunc(r.Directories, func(directory string) bool { return record.IsWithin(name, directory) }); i >= 0 {
		return r.Directories[i]
	}
	return ""
}

// Any reports whether there is a record or a record directory.
func (r Records) Any() bool { return len(r.Directories)+len(r.Files) > 0 }

// GetFirstDirectory returns a record directory, preferring a declared one. Any must be true.
func (r Records) GetFirstDirectory() string {
	if len(r.Directories) > 0 {
		return r.Directories[0]
	}
	return r.ResolveRecordDirectory(r.Files[0])
}

// Has reports whether the file name is read as a record. That includes a README in a record directory, which yields no item.
func (r Records) Has(name string) bool {
	if r.findDeclaredDirectory(name) == "" {
		return r.WasFound(name)
	}
	return decision.IsDocument(name) && !r.isExcluded(name) && !containsSorted(r.Unfilled, name) && !containsSorted(r.Attachments, name) &&
		!r.isPrivate(name)
}

// IsRecordOrTemplate reports whether name is a record, a record template or an unfilled copy of one.
// No other source should read these, because a template's prompts are not content.
func (r Records) IsRecordOrTemplate(name string) bool {
	return r.Has(name) || containsSorted(r.Unfilled, name) || containsSorted(r.Templates, name)
}

// WasFound reports whether name is a record outside the declared directories.
func (r Records) WasFound(name string) bool { return containsSorted(r.Files, name) }

func containsSorted(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// RestrictToTree returns the records in version, another tree of the project such as git's index, given that tree's settings.
func (r Records) RestrictToTree(version fs.FS, settings []string) Records {
	other := ReadDeclared(version, settings)
	other.Unfilled, other.Attachments, other.Private = r.Unfilled, r.Attachments, r.Private
	other.Files = slices.DeleteFunc(slices.Clone(r.Files), func(name string) bool {
		_, err := fs.Stat(version, name)
		return err != nil || other.isExcluded(name) || other.findDeclaredDirectory(name) != ""
	})
	return other
}

// CountByDirectory counts the files outside the base by record directory, in descending order of count.
func (r Records) CountByDirectory(files []string) []record.DirectoryCount {
	counts := map[string]int{}
	for _, file := range files {
		if !record.IsWithin(file, record.BaseDir) {
			counts[r.ResolveRecordDirectory(file)]++
		}
	}
	directories := []record.DirectoryCount{}
	for directory, count := range counts {
		directories = append(directories, record.DirectoryCount{Directory: directory, Records: count})
	}
	slices.SortFunc(directories, func(a, b record.DirectoryCount) int {
		return cmp.Or(b.Records-a.Records, cmp.Compare(a.Directory, b.Directory))
	})
	return directories
}

// ResolveRecordDirectory returns the record directory that file belongs to, which may be an ancestor of its own directory.
func (r Records) ResolveRecordDirectory(file string) string {
	return cmp.Or(r.findDeclaredDirectory(file), findNamedDirectory(file), decision.ResolveSeriesDirectory(file))
}

// findNamedDirectory returns the outermost ancestor of name that is named like a record directory, or "".
func findNamedDirectory(name string) (named string) {
	for directory := path.Dir(name); directory != "."; directory = path.Dir(directory) {
		if decision.IsRecordDirectoryName(path.Base(directory)) {
			named = directory
		}
	}
	return named
}

// documentationDirectories may occur between a package and its record directory.
var documentationDirectories = strings.Fields("doc docs documentation architecture design dev development source content .github")

// RankProximity ranks the record directory home for the working directory from. It is 0 for another package's, 1 for the whole
// project's, and greater for a package that contains from, increasing with its depth.
func RankProximity(home, from string) int {
	owner := path.Dir(home)
	for slices.Contains(documentationDirectories, strings.ToLower(path.Base(owner))) {
		owner = path.Dir(owner)
	}
	switch {
	case owner == ".":
		return 1
	case record.IsWithin(from, owner):
		return 2 + strings.Count(owner, "/")
	}
	return 0
}

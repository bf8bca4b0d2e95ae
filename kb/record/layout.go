package record

import (
	"path"
	"strings"
	"unicode"
)

// The paths of format 1, relative to the project root.
const (
	BaseDir         = "knowledge-base"
	ContextFile     = BaseDir + "/CONTEXT.md"
	ConventionsFile = BaseDir + "/CONVENTIONS.md"
	ConfigFile      = BaseDir + "/lore.toml"
	AttributesFile  = BaseDir + "/.gitattributes"
	DecisionDir     = BaseDir + "/decisions"
	StateDir        = BaseDir + "/state"
	ArchiveDir      = BaseDir + "/archive"
	LogDir          = BaseDir + "/daily-log"
	IndexFile       = LogDir + "/INDEX.md"
)

// IsMarkdown reports whether name ends in .md or .markdown, ignoring case.
func IsMarkdown(name string) bool {
	ext := path.Ext(name)
	return strings.EqualFold(ext, ".md") || strings.EqualFold(ext, ".markdown")
}

// GetStem returns name without its directory and extension.
func GetStem(name string) string {
	return strings.TrimSuffix(path.Base(name), path.Ext(name))
}

// IsWithin reports whether the path name equals directory or is inside it.
func IsWithin(name, directory string) bool {
	return directory == "." || name == directory || strings.HasPrefix(name, directory+"/")
}

// NewLink returns a link to target, relative to the file at sourcePath.
func NewLink(sourcePath string, target Item) Link {
	dir, up := path.Dir(sourcePath), ""
	for dir != "." && !strings.HasPrefix(target.Path, dir+"/") {
		dir, up = path.Dir(dir), up+"../"
	}
	link := Link{ID: target.ID, Title: target.Title, Href: up + strings.TrimPrefix(target.Path, dir+"/")}
	link.Unanchored = target.Layer != Log
	if target.Layer == Static && target.Title != path.Base(target.Path) {
		link.Heading = FormatHeadingAnchor(target.Title)
	}
	return link
}

// FormatHeadingAnchor returns the anchor that GitHub and GitLab generate for heading.
func FormatHeadingAnchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// A DirectoryCount is a directory and the number of decision records in it and its subdirectories.
type DirectoryCount struct {
	Directory string `json:"folder"`
	Records   int    `json:"records"`
}

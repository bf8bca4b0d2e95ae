package discover

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/record"
)

// isInRecordDirectory reports whether name is in a directory that is declared or named for records.
func (r Records) isInRecordDirectory(name string) bool {
	return slices.Contains(r.ConfiguredDirectories, ".") || r.findDeclaredDirectory(name) != "" || findNamedDirectory(name) != ""
}

// selectRecords adds the records among entries to the declared ones, classifying each document with its siblings.
func (s *scanner) selectRecords(ctx context.Context, entries []entry, isIgnored func(string) bool) Records {
	r := s.declared.excludePrivate(entries, isIgnored)
	templates, attachmentOwners, series := map[uint64][]string{}, map[string]string{}, map[string]seriesCount{}
	for _, e := range entries {
		if e.Likeness == decision.Template && e.Hash != 0 {
			templates[e.Hash] = append(templates[e.Hash], e.Path)
			r.Templates = append(r.Templates, e.Path)
		}
		if e.Likeness >= decision.Unfilled && decision.IsOrdered(e.Path) {
			attachmentOwners[getAttachmentDirectory(e.Path)] = e.Path
			series[decision.ComputeNamingKey(e.Path)] = series[decision.ComputeNamingKey(e.Path)].addDocument(e.Likeness)
		}
	}
	for _, e := range entries {
		if e.Kind != documentEntry || r.isPrivate(e.Path) {
			continue
		}
		isDeclared := r.findDeclaredDirectory(e.Path) != ""
		isRecord := e.Likeness == decision.Certain ||
			e.Likeness >= decision.Unfilled && (r.isInRecordDirectory(e.Path) || series[decision.ComputeNamingKey(e.Path)].isRecordSeries())
		isSibling := func(other string) bool { return r.ResolveRecordDirectory(other) == r.ResolveRecordDirectory(e.Path) }
		switch {
		case isAttachment(e, attachmentOwners):
			if isDeclared {
				r.Attachments = append(r.Attachments, e.Path)
			}
		case !isRecord:
		case e.Likeness == decision.Unfilled || slices.ContainsFunc(templates[e.Hash], isSibling):
			r.Unfilled = append(r.Unfilled, e.Path)
		case !isDeclared:
			r.Files = append(r.Files, e.Path)
		}
	}
	vendored := s.repo.FilterVendored(ctx, r.Files)
	slices.Sort(vendored)
	r.Files = slices.DeleteFunc(r.Files, func(name string) bool { return containsSorted(vendored, name) })
	slices.Sort(r.Files)
	slices.Sort(r.Templates)
	slices.Sort(r.Unfilled)
	slices.Sort(r.Attachments)
	return r
}

// A seriesCount counts the documents of one directory that are numbered or dated alike.
type seriesCount struct{ total, likely int }

func (t seriesCount) addDocument(likeness decision.Confidence) seriesCount {
	if likeness >= decision.Likely {
		t.likely++
	}
	t.total++
	return t
}

// isRecordSeries requires a majority, so that one decision among meeting notes does not make them all records.
func (t seriesCount) isRecordSeries() bool { return t.likely >= 2 && 2*t.likely >= t.total }

// getAttachmentDirectory returns the directory for the attachments of file: its own directory, or one named like it.
func getAttachmentDirectory(file string) string {
	if decision.ResolveDirectory(file) != path.Dir(file) {
		return path.Dir(file)
	}
	return strings.TrimSuffix(file, path.Ext(file))
}

// isAttachment reports whether e is an attachment of another record. A certain record never is.
func isAttachment(e entry, attachmentOwners map[string]string) bool {
	if e.Likeness == decision.Certain {
		return false
	}
	for directory := path.Dir(e.Path); directory != "."; directory = path.Dir(directory) {
		if owner, ok := attachmentOwners[directory]; ok && owner != e.Path {
			return true
		}
	}
	return false
}

// excludePrivate returns r without the paths that git ignores in the directories that a setting names.
// A setting may come from a clone, so, like a symbolic link, it must not bring a private file into a briefing.
func (r Records) excludePrivate(entries []entry, isIgnored func(string) bool) Records {
	isConfigLocal := isIgnored(record.ConfigFile) // then it was written in this checkout, and is trusted
	for _, e := range entries {
		directory := r.findDeclaredDirectory(e.Path)
		isTrusted := directory == "" || decision.IsWellKnown(directory) || isConfigLocal && slices.Contains(r.ConfiguredDirectories, directory)
		if !isTrusted && isIgnored(e.Path) && (e.Path == directory || !isIgnored(path.Dir(e.Path))) {
			r.Private = append(r.Private, e.Path)
		}
	}
	slices.Sort(r.Private)
	r.Directories = slices.DeleteFunc(slices.Clone(r.Directories), r.isPrivate)
	return r
}

func (r Records) isPrivate(name string) bool {
	for ; len(r.Private) > 0 && name != "."; name = path.Dir(name) {
		if containsSorted(r.Private, name) {
			return true
		}
	}
	return false
}

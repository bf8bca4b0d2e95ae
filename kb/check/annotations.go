package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// findAnnotationTarget returns the log entry that annotation targets, or nil. If the id is duplicated, it prefers the entry in p.
func (s *snapshot) findAnnotationTarget(p *page, annotation record.Annotation) *record.Item {
	target := p.findItemByID(annotation.Target)
	if target == nil {
		target = s.findItem(annotation.Target)
	}
	if target == nil || target.Layer != record.Log {
		return nil
	}
	return target
}

// checkStrayAnnotations finds annotations under the wrong entry. If their target exists it is a warning, because a merge can cause it.
func checkStrayAnnotations(s *snapshot) []Finding {
	var findings []Finding
	for _, summary := range s.pages {
		if !summary.hasStrayAnnotations {
			continue
		}
		p := summary.getPage()
		for _, annotation := range p.MisplacedAnnotations {
			target := s.findAnnotationTarget(p, annotation)
			if target == nil {
				findings = append(findings, brokenLink.newFinding(p.path, annotation.Line,
					fmt.Sprintf("the annotation is for %s, and no entry has that id", annotation.Target),
					"correct the id, or restore the entry from git"))
			} else if message := "the annotation belongs under " + s.quoteText(target.Title); p.FindUndecodableLine() >= 0 {
				findings = append(findings, strayAnnotation.newFinding(p.path, annotation.Line, message, encodingRemedy))
			} else {
				findings = append(findings, strayAnnotation.newFixableFinding(p.path, annotation.Line, message))
			}
		}
	}
	return findings
}

// A annotationEdit is one of the two edits that move an annotation: it deletes the lines from line to lastLine, or inserts text after line.
type annotationEdit struct {
	line, lastLine int // 1-based
	text           string
}

func fixStrayAnnotations(f *fixer, findings []Finding) {
	editsByPath := map[string][]annotationEdit{}
	for _, p := range f.listAffectedPages(findings) {
		for _, annotation := range p.MisplacedAnnotations {
			if target := f.findAnnotationTarget(p, annotation); target != nil {
				_, last := markdown.ParseAnnotationAt(p.resolvedLines, p.blocks, annotation.Line-1)
				text, _ := markdown.UnwrapListItem(p.Lines[:last], p.blocks, annotation.Line-1)
				editsByPath[p.path] = append(editsByPath[p.path], annotationEdit{line: annotation.Line, lastLine: last})
				editsByPath[target.Path] = append(editsByPath[target.Path], annotationEdit{line: target.EndLine, text: text})
			}
		}
	}
	for name, edits := range editsByPath {
		// Edit in reverse order, so that line numbers stay valid. At the same line, insert before deleting.
		slices.SortStableFunc(edits, func(annotation, b annotationEdit) int {
			return cmp.Or(annotation.line-b.line, b.lastLine-annotation.lastLine)
		})
		text := f.editFile(name)
		for _, edit := range slices.Backward(edits) {
			if edit.text != "" {
				markdown.InsertAnnotation(text, edit.line, edit.text)
			} else {
				text.Cut(edit.line-1, edit.lastLine)
			}
		}
	}
}

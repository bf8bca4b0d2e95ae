package check

import (
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// iterateLinks yields the line number and value of each link to a project file in p, outside code blocks and comments.
func (p *page) iterateLinks() iter.Seq2[int, record.Link] {
	return func(yield func(int, record.Link) bool) {
		for i, line := range p.Lines {
			if p.blocks[i] != markdown.Prose || !strings.Contains(line, "](") || isComment(strings.TrimSpace(line)) {
				continue
			}
			for _, link := range markdown.ParseLinks(stripCodeSpans(line)) {
				isLocal := link.Href != "" && !strings.Contains(link.Href, ":") && !strings.HasPrefix(link.Href, "//")
				if isLocal && fs.ValidPath(resolveLinkPath(p.path, link)) && !yield(i+1, link) {
					return
				}
			}
		}
	}
}

func stripCodeSpans(line string) string {
	parts := strings.Split(strings.ReplaceAll(line, "\\`", ""), "`")
	for i := 1; i < len(parts)-1; i += 2 {
		parts[i] = ""
	}
	return strings.Join(parts, "")
}

// resolveLinkPath returns the path, relative to the project root, to which link in the file sourcePath points.
func resolveLinkPath(sourcePath string, link record.Link) string {
	href, _, _ := strings.Cut(link.Href, "?")
	if rooted, ok := strings.CutPrefix(href, "/"); ok {
		return path.Clean(rooted)
	}
	return path.Join(path.Dir(sourcePath), href)
}

func isInBase(name string) bool { return strings.HasPrefix(name, record.BaseDir+"/") }

func (s *snapshot) pathExists(name string) bool {
	if _, found := s.findPageIndex(name); found {
		return true
	}
	if isInBase(name) {
		_, err := fs.Stat(s.fsys, name)
		return err == nil
	}
	currentPath, found := s.locator.Locate(name) // a file outside the base need not be staged or checked out
	return found && currentPath == name
}

// checkLinks checks the links in p. It skips external records, which a documentation site may serve under other paths.
func (s *snapshot) checkLinks(p *page) []Finding {
	if p.isExternal() {
		return nil
	}
	var findings []Finding
	for line, link := range p.iterateLinks() {
		targetPath := resolveLinkPath(p.path, link)
		if s.hasItem(link.ID) || s.isSkipped(record.GetStem(targetPath)) {
			continue // a link with a known id stays valid if its file was renamed
		}
		message := fmt.Sprintf("the link to %s leads to no file", s.quoteText(link.Href))
		if s.pathExists(targetPath) {
			// A fragment such as #database has the syntax of an id, but may refer to a heading.
			if index, found := s.findPageIndex(targetPath); link.ID == "" || !found || hasHeading(s.pages[index].readPage(), link.ID) {
				continue
			}
			message = fmt.Sprintf("%s has no item with the id %s", targetPath, link.ID)
		}
		if r, shouldReport := s.selectLinkRule(p, line, link); shouldReport {
			findings = append(findings, r.newFinding(p.path, line, message, "correct the link, or restore what it led to"))
		}
	}
	return findings
}

func hasHeading(p *page, fragment string) bool {
	return slices.ContainsFunc(markdown.Scan(p.Lines).Headings, func(h markdown.Heading) bool {
		return strings.EqualFold(h.Text, fragment)
	})
}

// selectLinkRule returns the rule for the broken link at line of p, and whether to report it. In text that was passed to a lore command
// it is only a warning.
func (s *snapshot) selectLinkRule(p *page, line int, link record.Link) (r rule, shouldReport bool) {
	item, targetPath := p.findItemAtLine(line), resolveLinkPath(p.path, link)
	hasDerivedID := s.mayHaveDerivedID(p, link)
	if a, ok := markdown.ParseAnnotation(p.Lines[line-1], line-1); ok {
		isEffective := item != nil && slices.ContainsFunc(item.Annotations, func(other record.Annotation) bool { return other.Line == line })
		return brokenLink.asWarningUnless(a.Link.ID == link.ID && a.Link.Href == link.Href && !hasDerivedID), isEffective
	}
	switch p.role {
	case catalog.IndexFile:
		return brokenLink, !isIndexData(p, line-1)
	case catalog.StaticFile:
		return brokenLink.asWarningUnless(!hasDerivedID && isLastLink(p.Lines[line-1], link) && !isImported(item)), true
	case catalog.DayFile, catalog.DecisionFile:
		if item == nil {
			return brokenLink.asWarning(), true
		}
		isSupersession := slices.Contains(item.Supersedes, link.ID) || slices.Contains(item.SupersededBy, link.ID)
		isError := !isWrittenByLore(p, item) && isInBase(targetPath) && !hasDerivedID
		return brokenLink.asWarningUnless(isError), !isSupersession && !isImported(item) && item.IsActive()
	default:
		return brokenLink.asWarning(), true
	}
}

// mayHaveDerivedID reports whether link points to an item whose id may be derived from a heading, which users edit.
func (s *snapshot) mayHaveDerivedID(from *page, link record.Link) bool {
	targetPage := s.findPage(resolveLinkPath(from.path, link))
	return targetPage != nil && targetPage.role != catalog.DayFile && link.ID != ""
}

// isIndexData reports whether the index rules already cover the line of p at lineIndex.
func isIndexData(p *page, lineIndex int) bool {
	line := markdown.Parse([]byte(p.Lines[lineIndex]))
	months := daylog.ParseMonths(line)
	return len(daylog.ParseIndex(line)) > 0 ||
		len(months) > 0 && isPlainMonthLine(p, daylog.MonthLine{Month: months[0].Month, Index: lineIndex})
}

// isLastLink reports whether link may be the source link of a promoted line, which is last, rather than part of its text.
func isLastLink(line string, link record.Link) bool {
	all := markdown.ParseLinks(line)
	return len(all) == 0 || all[len(all)-1].ID == "" || all[len(all)-1].Href == link.Href && all[len(all)-1].ID == link.ID
}

func isImported(item *record.Item) bool { return item != nil && item.Fields.Origin != "" }

// isWrittenByLore reports whether lore wrote item. A hand-written entry to which lore later added an id does not count.
func isWrittenByLore(p *page, item *record.Item) bool {
	_, anchor := markdown.CutAnchor(p.Lines[item.Line-1])
	return anchor != "" || item.Layer == record.Decision && item.IDWritten
}

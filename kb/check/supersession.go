package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// checkSupersessionReferences checks that the supersedes and superseded-by references in p resolve.
func (s *snapshot) checkSupersessionReferences(p *page) []Finding {
	var findings []Finding
	for _, item := range p.Items {
		for _, ref := range slices.Concat(item.Supersedes, item.SupersededBy) {
			// The link of an annotation is checked by checkLinks.
			isAnnotation := slices.ContainsFunc(item.Annotations, func(a record.Annotation) bool { return a.Link.ID == ref })
			if !s.hasItem(ref) && item.Status != record.StatusRetracted && !isAnnotation {
				findings = append(findings, s.newBrokenReferenceFinding(p, &item, ref))
			}
		}
	}
	return findings
}

func (s *snapshot) newBrokenReferenceFinding(p *page, item *record.Item, reference string) Finding {
	relation, name, line := "supersedes", reference[strings.LastIndexAny(reference, ":/")+1:], item.Line
	if slices.Contains(item.SupersededBy, reference) {
		relation = "is superseded by"
	}
	// A record number could occur in any line, so it is reported at the heading.
	if len(name) >= record.IDLength {
		line += 1 + slices.IndexFunc(p.Lines[line:max(line, item.EndLine)], func(text string) bool { return strings.Contains(text, name) })
	}
	hasDerivedID := slices.ContainsFunc(markdown.ParseLinks(p.Lines[line-1]), func(link record.Link) bool {
		return link.ID == reference && s.mayHaveDerivedID(p, link)
	})
	return brokenLink.asWarningUnless(!p.isExternal() && !isImported(item) && !hasDerivedID).newFinding(p.path, line,
		fmt.Sprintf("it %s %s, which does not exist", relation, s.quoteText(name)), "correct the reference, or restore what it named")
}

// checkSupersededTwice finds an item that two active items both supersede, as after a merge of two branches that each replaced it.
func checkSupersededTwice(s *snapshot) []Finding {
	var findings []Finding
	for superseded := range s.iterateSummaries {
		var first *itemSummary
		for _, id := range s.listSuccessors(superseded) {
			switch successor := s.itemByID[id]; {
			case !s.isActive(successor):
			case first == nil:
				first = successor
			default:
				message := fmt.Sprintf("%s also replaces %s", first.formatLocation(), s.quoteText(superseded.Title))
				findings = append(findings, supersededTwice.newFinding(successor.page.path, successor.line,
					message, "let one of the two supersede the other"))
			}
		}
	}
	return findings
}

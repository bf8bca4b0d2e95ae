package check

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A baseline is an earlier revision of the project, against which the log is compared.
type baseline struct {
	earlier  kb.ProjectFS
	revision string
}

// checkRewrites reports the log text of the earlier revision that s deletes or modifies. It parses only the files that differ.
func (h baseline) checkRewrites(s *snapshot) []Finding {
	var findings []Finding
	var changed []*page
	unchanged := map[string]bool{}
	for _, name := range newWalker(h.earlier).listFiles(record.LogDir) {
		if catalog.ClassifyFile(name, nil) != catalog.DayFile || isReadme(name) {
			continue
		}
		earlierContent, err := fs.ReadFile(h.earlier, name)
		if err != nil {
			findings = append(findings, logRewritten.newFinding(name, 1,
				fmt.Sprintf("cannot read the file as of %s: %v", h.revision, err), "compare it by hand"))
		} else if current, _ := fs.ReadFile(s.fsys, name); bytes.Equal(current, earlierContent) {
			unchanged[name] = true
		} else {
			changed = append(changed, parsePage(name, catalog.DayFile, markdown.Parse(earlierContent)))
		}
	}
	if len(changed) == 0 {
		return findings
	}
	c := newComparison(s, h.revision, unchanged)
	for _, old := range changed {
		findings = append(findings, c.comparePage(old)...)
	}
	return findings
}

// A comparison searches the modified day files for the text of an earlier revision.
type comparison struct {
	*snapshot
	revision    string
	annotations map[string][]normalizedLine // by target id, from all modified files
	byHeading   map[string]*record.Item
}

func newComparison(s *snapshot, revision string, unchanged map[string]bool) *comparison {
	c := &comparison{snapshot: s, revision: revision, annotations: map[string][]normalizedLine{}, byHeading: map[string]*record.Item{}}
	for _, summary := range s.filterPages(catalog.DayFile) {
		if unchanged[summary.path] {
			continue
		}
		p := summary.getPage()
		for target, lines := range p.groupAnnotationsByTarget() {
			c.annotations[target] = append(c.annotations[target], lines...)
		}
		for i := range p.Items {
			c.byHeading[p.Items[i].Time+p.Items[i].Title] = &p.Items[i]
		}
	}
	return c
}

func (c *comparison) comparePage(oldPage *page) []Finding {
	var findings []Finding
	newPage := c.findPage(oldPage.path)
	if newPage == nil || !isSubsequence(oldPage.normalizeLines(1, len(oldPage.Lines)), newPage.normalizeLines(1, len(newPage.Lines))) {
		findings = c.compareEntries(oldPage, newPage)
	}
	for target, lines := range oldPage.groupAnnotationsByTarget() {
		if targetEntry := c.findItem(target); targetEntry != nil && targetEntry.Layer == record.Log {
			heading := normalizedLine{path: targetEntry.Path, line: targetEntry.Line}
			findings = append(findings, c.reportMissingLines(oldPage, "an annotation", lines, c.annotations[target], heading)...)
		}
	}
	return findings
}

func (c *comparison) compareEntries(oldPage, newPage *page) []Finding {
	var findings []Finding
	if newPage != nil && oldPage.Preamble != "" && len(oldPage.Items) > 0 {
		before, after := oldPage.normalizeLines(1, oldPage.Items[0].Line-1), newPage.normalizeLines(1, len(newPage.Lines))
		findings = c.reportMissingLines(oldPage, "text above the entries", before, after, normalizedLine{path: newPage.path, line: 1})
	}
	deletedCount, addedByTime := 0, groupAddedEntries(oldPage, newPage)
	for i := range oldPage.Items {
		entry := &oldPage.Items[i]
		if currentEntry := c.findCurrentEntry(entry, newPage, addedByTime); currentEntry != nil {
			before := oldPage.normalizeLines(entry.Line, entry.EndLine)
			after := c.findPage(currentEntry.Path).normalizeLines(currentEntry.Line, currentEntry.EndLine)
			heading := normalizedLine{path: currentEntry.Path, line: currentEntry.Line}
			findings = append(findings, c.reportMissingLines(oldPage, "text of the entry", before, after, heading)...)
		} else if deletedCount++; newPage != nil {
			// The topic is not quoted, because the entry may have been deleted for a secret that the scanner misses.
			findings = append(findings, logRewritten.newFinding(oldPage.path, max(1, min(entry.Line, len(newPage.Lines))),
				fmt.Sprintf("the entry %s of %s %s was deleted since %s", entry.ID, entry.Date, entry.Time, c.revision), restoreRemedy))
		}
	}
	if newPage == nil && deletedCount > 0 {
		message := fmt.Sprintf("the file was deleted since %s, and %d of its entries with it", c.revision, deletedCount)
		findings = append(findings, logRewritten.newFinding(oldPage.path, 1, message, restoreRemedy))
	}
	return findings
}

const restoreRemedy = `restore it from git; "lore correct" and "lore close" amend an entry by adding to it`

// groupAddedEntries returns the entries of newPage whose ids oldPage lacks, grouped by time.
func groupAddedEntries(oldPage, newPage *page) map[string][]*record.Item {
	if newPage == nil {
		return nil
	}
	oldIDs, byTime := map[string]bool{}, map[string][]*record.Item{}
	for _, entry := range oldPage.Items {
		oldIDs[entry.ID] = true
	}
	for i, entry := range newPage.Items {
		if !oldIDs[entry.ID] {
			byTime[entry.Time] = append(byTime[entry.Time], &newPage.Items[i])
		}
	}
	return byTime
}

// findCurrentEntry returns the current version of entry, or nil. It matches by id; by time among addedByTime if the heading was reworded;
// or by heading if the file was renamed to its date.
func (c *comparison) findCurrentEntry(entry *record.Item, newPage *page, addedByTime map[string][]*record.Item) *record.Item {
	if currentEntry := c.findItem(entry.ID); currentEntry != nil && currentEntry.Layer == record.Log && currentEntry.Date == entry.Date {
		return currentEntry
	}
	if candidates := addedByTime[entry.Time]; len(candidates) > 0 {
		addedByTime[entry.Time] = candidates[1:]
		return candidates[0]
	}
	currentEntry := c.byHeading[entry.Time+entry.Title]
	if newPage == nil && currentEntry != nil && (entry.Date == "" || currentEntry.Date == entry.Date) {
		return currentEntry
	}
	return nil
}

// reportMissingLines reports each line of before that after lacks, as redacted or else as rewritten. The location defaults to fallback.
func (c *comparison) reportMissingLines(oldPage *page, subject string, before, after []normalizedLine, fallback normalizedLine) []Finding {
	missing, added := dropRewrappedLines(diffLines(before, after))
	missing = c.dropSecretContinuations(oldPage, missing, added)
	var findings []Finding
	rewrittenCount, redactedAndRewrapped := 0, isRedaction(concatenateLines(missing), concatenateLines(added))
	for _, p := range missing {
		index := slices.IndexFunc(added, func(q normalizedLine) bool { return isRedaction(p.text, q.text) })
		if index < 0 && redactedAndRewrapped {
			index = max(0, slices.IndexFunc(added, normalizedLine.isRedacted))
		}
		if index >= 0 {
			findings = append(findings, logRedacted.newFinding(added[index].path, added[index].line, "text was redacted since "+c.revision,
				"git history still holds it, so revoke it if it was a secret"))
		} else {
			rewrittenCount++
		}
	}
	if rewrittenCount == 0 {
		return findings
	}
	verb := "deleted"
	if index := slices.IndexFunc(added, func(q normalizedLine) bool { return !q.isRedacted() }); index >= 0 {
		verb, fallback = "rewritten", added[index]
	}
	message := fmt.Sprintf("%s was %s since %s", subject, verb, c.revision)
	return append(findings, logRewritten.newFinding(fallback.path, fallback.line, message, restoreRemedy))
}

// dropSecretContinuations removes from missing the continuation lines of a multi-line secret, which a redaction leaves empty.
func (c *comparison) dropSecretContinuations(oldPage *page, missing, added []normalizedLine) []normalizedLine {
	if !slices.ContainsFunc(added, normalizedLine.isRedacted) {
		return missing
	}
	redacted := strings.Split(c.redactSecrets(oldPage.Text()), "\n")
	return slices.DeleteFunc(missing, func(p normalizedLine) bool {
		rest := normalizedLine{text: normalizeLine(redacted[p.line-1], oldPage.blocks[p.line-1])}
		return rest.text == "" || !rest.isRedacted() && slices.ContainsFunc(added, func(q normalizedLine) bool { return q.text == rest.text })
	})
}

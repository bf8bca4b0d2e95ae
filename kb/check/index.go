package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// An indexDiff is the result of matching entries to index lines one to one.
// It omits the dates whose entries and index lines have identical topics.
type indexDiff struct {
	unlisted       map[string][]*record.Item // entries without a line, by date
	unlistedTopics map[string]bool
	undecodable    []*record.Item       // entries without a line, whose text must not be copied to one
	extra          []listing            // lines without an entry, sorted by location
	matched        map[string][]listing // by key
	formerKeys     map[string]bool      // the keys of retitled entries under their former topics
}

func (s *snapshot) diffIndexes() indexDiff {
	diff := indexDiff{
		unlisted: map[string][]*record.Item{}, unlistedTopics: map[string]bool{},
		matched: map[string][]listing{}, formerKeys: map[string]bool{},
	}
	entriesByDate, linesByDate := map[string][]*record.Item{}, map[string][]listing{}
	expectedByDate, dates := map[string][]daylog.IndexLine{}, s.findDifferingDates()
	for _, p := range s.filterPagesByDate(catalog.DayFile, dates) {
		for i, entry := range p.Items {
			entriesByDate[entry.Date], linesByDate[entry.Date] = append(entriesByDate[entry.Date], &p.Items[i]), nil
			expectedByDate[entry.Date] = append(expectedByDate[entry.Date], daylog.NewIndexLine(entry))
		}
	}
	for _, p := range s.filterPagesByDate(catalog.IndexFile, dates) {
		for _, line := range p.parseListings(p.File) {
			if line.IndexLine = line.Unwrap(p.File, expectedByDate[line.Date]...); line.isMisplaced() {
				diff.extra = append(diff.extra, line)
			} else if dates[line.Date] {
				linesByDate[line.Date] = append(linesByDate[line.Date], line)
			}
		}
	}
	for date, lines := range linesByDate {
		s.diffDay(&diff, date, entriesByDate[date], lines)
	}
	diff.extra = slices.DeleteFunc(diff.extra, func(l listing) bool { return l.page.IsUndecodable(l.Index) })
	slices.SortFunc(diff.extra, func(a, b listing) int { return cmp.Or(strings.Compare(a.page.path, b.page.path), a.Index-b.Index) })
	return diff
}

// findDifferingDates returns the dates whose entries and index lines do not have identical topics.
func (s *snapshot) findDifferingDates() map[string]bool {
	sums, dates := map[string]uint64{}, map[string]bool{}
	for _, p := range s.pages {
		for date, sum := range p.topicSums {
			sums[date] += sum
		}
	}
	for date, sum := range sums {
		dates[date] = date != "" && sum != 0
	}
	return dates
}

// filterPagesByDate returns the pages that have role, and an entry or an index line for one of dates.
func (s *snapshot) filterPagesByDate(role catalog.Role, dates map[string]bool) (pages []*page) {
	for _, p := range s.filterPages(role) {
		if slices.ContainsFunc(slices.Collect(maps.Keys(p.topicSums)), func(date string) bool { return dates[date] }) {
			pages = append(pages, p.getPage())
		}
	}
	return pages
}

// diffDay matches the entries and the index lines of date, and adds the result to diff.
func (s *snapshot) diffDay(diff *indexDiff, date string, entries []*record.Item, lines []listing) {
	unmatched, isUnreadable := map[string][]listing{}, s.isSkipped(date)
	for _, line := range lines {
		if key := line.Key(); line.hasNote() { // of duplicate lines, the one with a note is kept
			unmatched[key] = slices.Insert(unmatched[key], 0, line)
		} else {
			unmatched[key] = append(unmatched[key], line)
		}
	}
	for _, entry := range entries {
		key := daylog.NewIndexLine(*entry).Key()
		if len(unmatched[key]) == 0 {
			key = daylog.GetOriginalKey(*entry)
		}
		for _, annotation := range entry.Annotations {
			if annotation.Verb == record.Retitled {
				diff.formerKeys[daylog.GetOriginalKey(*entry)] = true
				diff.formerKeys[daylog.IndexLine{Date: date, Topic: annotation.Text}.Key()] = true
			}
		}
		switch candidates := unmatched[key]; {
		case len(candidates) > 0:
			// If several entries have the same topic, each takes the line that has its keywords.
			index := max(0, slices.IndexFunc(candidates, func(l listing) bool { return slices.Equal(l.Keywords, entry.Keywords) }))
			candidates[0], candidates[index] = candidates[index], candidates[0]
			diff.matched[key], unmatched[key] = append(diff.matched[key], candidates[0]), candidates[1:]
		case s.isSkipped(daylog.GetMonth(date)):
		case s.mayBeMisdecoded(entry):
			diff.undecodable, isUnreadable = append(diff.undecodable, entry), true
		default:
			diff.unlisted[date], diff.unlistedTopics[entry.Title] = append(diff.unlisted[date], entry), true
		}
	}
	for _, extra := range unmatched {
		if !isUnreadable {
			diff.extra = append(diff.extra, extra...)
		}
	}
}

// mayBeMisdecoded reports whether the index line of entry would copy non-ASCII text from a file that is not valid UTF-8.
// The whole file counts, because a short line in another encoding may be valid UTF-8 by chance.
func (s *snapshot) mayBeMisdecoded(entry *record.Item) bool {
	dependsOnEncoding := func(r rune) bool { return r == 0 || r > unicode.MaxASCII }
	return strings.ContainsFunc(daylog.NewIndexLine(*entry).String(), dependsOnEncoding) && s.findPage(entry.Path).FindUndecodableLine() >= 0
}

// isSkipped reports whether the file of date, a day or a month, could not be read, or the log directory itself could not.
func (s *snapshot) isSkipped(date string) bool {
	return slices.ContainsFunc(s.loadProblems, func(p record.Problem) bool {
		return p.Path == record.LogDir || record.IsWithin(p.Path, record.LogDir) &&
			cmp.Or(daylog.ParseFileDate(p.Path), record.GetStem(p.Path)) == date
	})
}

func checkIndexLines(s *snapshot) []Finding {
	const unlistedFormat = "the entry %s has no line in an index"
	var findings []Finding
	diff := s.diffIndexes()
	for _, entries := range diff.unlisted {
		for _, entry := range entries {
			message := fmt.Sprintf(unlistedFormat, s.quoteText(entry.Title))
			findings = append(findings, indexMissing.newFixableFinding(entry.Path, entry.Line, message))
		}
	}
	for _, entry := range diff.undecodable {
		findings = append(findings, indexMissing.newFinding(entry.Path, entry.Line, fmt.Sprintf(unlistedFormat, s.quoteText(entry.Title)),
			encodingRemedy))
	}
	lost, marked, obsolete := s.classifyExtraLines(diff)
	for _, line := range lost {
		finding := s.newLostEntryFinding(indexExtra, line)
		finding.Fixable = true
		findings = append(findings, finding)
	}
	for _, line := range marked {
		findings = append(findings, s.newLostEntryFinding(entryMissing, line))
	}
	for _, line := range obsolete {
		reason := "has no entry on " + line.Date
		switch {
		case line.isMisplaced():
			reason = "is in the index of another month"
		case len(diff.matched[line.Key()]) > 0:
			reason = "is a duplicate"
		case diff.formerKeys[line.Key()]:
			reason = "has the former topic of a retitled entry"
		}
		message := fmt.Sprintf("the line for %s %s", s.quoteText(line.Topic), reason)
		findings = append(findings, indexExtra.newFixableFinding(line.page.path, line.Index+1, message))
	}
	return findings
}

// maxReplacementCandidates bounds the new lines that an obsolete line is compared with. It exceeds a typical day's entry count.
const maxReplacementCandidates = 50

// fixIndexLines adds the missing index lines, marks those whose entries are lost, and removes the obsolete ones.
// An obsolete line passes its keywords and its note to the line that replaces it, because a person may have written them.
func fixIndexLines(f *fixer, _ []Finding) {
	diff := f.diffIndexes()
	newLines := map[string][]daylog.IndexLine{} // by date
	for date, entries := range diff.unlisted {
		for _, entry := range entries {
			newLines[date] = append(newLines[date], daylog.NewIndexLine(*entry))
		}
	}
	var edits []lineEdit
	lost, _, obsolete := f.classifyExtraLines(diff)
	for _, line := range lost {
		edits = append(edits, line.editFirstLine(missingPrefix+markdown.TrimListMarker(line.page.Lines[line.Index])))
	}
	for _, old := range obsolete {
		edit := lineEdit{listing: old}
		candidates := newLines[old.Date][:min(len(newLines[old.Date]), maxReplacementCandidates)]
		if index := slices.IndexFunc(candidates, func(l daylog.IndexLine) bool { return isSimilarLine(old.IndexLine, l) }); index >= 0 {
			if mergeKeywords(&candidates[index], old.Keywords); old.hasNote() && !old.isMisplaced() { // it must stay above its note
				edit.lines = []string{candidates[index].String()}
				newLines[old.Date] = slices.Delete(newLines[old.Date], index, index+1)
			}
		} else if kept := diff.matched[old.Key()]; len(kept) > 0 && mergeKeywords(&kept[0].IndexLine, old.Keywords) {
			edits = append(edits, lineEdit{kept[0], []string{kept[0].String()}})
		}
		edits = append(edits, edit)
	}
	selectIndexFile := f.newIndexFileSelector()
	f.applyLineEdits(edits)
	linesByMonth := map[string][]daylog.IndexLine{}
	for _, date := range slices.Sorted(maps.Keys(newLines)) {
		linesByMonth[daylog.GetMonth(date)] = append(linesByMonth[daylog.GetMonth(date)], newLines[date]...)
	}
	for _, month := range slices.Sorted(maps.Keys(linesByMonth)) {
		daylog.AddIndexLines(f.editFile(selectIndexFile(month)), month, linesByMonth[month]...)
	}
}

// A lineEdit replaces an index line by lines, which may be empty.
type lineEdit struct {
	listing
	lines []string
}

// editFirstLine returns the edit that replaces the first physical line of l by text, and keeps the indented lines below it.
func (l listing) editFirstLine(text string) lineEdit {
	l.WrapEnd = l.Index + 1
	return lineEdit{l, []string{text}}
}

// applyLineEdits applies edits from the end of each file, so that line numbers stay valid. Of two edits to one line, the later wins.
func (f *fixer) applyLineEdits(edits []lineEdit) {
	slices.Reverse(edits)
	slices.SortStableFunc(edits, func(a, b lineEdit) int { return cmp.Or(strings.Compare(a.page.path, b.page.path), b.Index-a.Index) })
	for _, edit := range slices.CompactFunc(edits, func(a, b lineEdit) bool { return a.page == b.page && a.Index == b.Index }) {
		f.editFile(edit.page.path).Splice(edit.Index, edit.WrapEnd, edit.lines...)
	}
}

// isSimilarLine reports whether a and b, two lines of one date, may refer to the same entry before and after a change of topic.
func isSimilarLine(a, b daylog.IndexLine) bool {
	const minOverlap = 0.2
	extractTerms := func(l daylog.IndexLine) language.TermSet {
		return language.ExtractTerms(l.Topic + " " + strings.Join(l.Keywords, " "))
	}
	return a.Key() == b.Key() || extractTerms(a).ComputeJaccard(extractTerms(b)) >= minOverlap
}

func mergeKeywords(line *daylog.IndexLine, keywords []string) (changed bool) {
	for _, keyword := range keywords {
		if !slices.Contains(line.Keywords, keyword) {
			line.Keywords, changed = append(slices.Clip(line.Keywords), keyword), true
		}
	}
	return changed
}

// newIndexFileSelector returns a function that gives the path of the file for a month's new lines:
// the month's own index, unless the base keeps its lines in INDEX.md.
func (s *snapshot) newIndexFileSelector() func(month string) string {
	monthIndexes, rootIndex := s.findMonthIndexes(), s.findRootIndex()
	monthsInRoot := map[string]bool{}
	for _, line := range daylog.ParseIndex(rootIndex.File) {
		monthsInRoot[daylog.GetMonth(line.Date)] = true
	}
	return func(month string) string {
		switch {
		case monthIndexes[month] != nil:
			return monthIndexes[month].path
		case monthsInRoot[month] || len(monthsInRoot) > 0 && len(monthIndexes) == 0:
			return rootIndex.path
		}
		return daylog.GetFilePath(month)
	}
}

func (s *snapshot) findMonthIndexes() map[string]*pageSummary {
	indexByMonth := map[string]*pageSummary{}
	for _, p := range s.filterPages(catalog.IndexFile) {
		if month := daylog.ParseFileMonth(p.path); month != "" {
			indexByMonth[month] = p
		}
	}
	return indexByMonth
}

// findRootIndex returns INDEX.md, matching its name case-insensitively, or an empty page if it does not exist.
func (s *snapshot) findRootIndex() *page {
	for _, p := range s.filterPages(catalog.IndexFile) {
		if strings.EqualFold(p.path, record.IndexFile) {
			return p.getPage()
		}
	}
	return &page{File: markdown.Parse(nil), path: record.IndexFile}
}

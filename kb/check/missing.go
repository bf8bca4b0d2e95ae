package check

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// An editor that saves a stale buffer of a day file deletes the entries that were added since it loaded the file.
// Their index lines remain, which is how the loss is detected. Fix never deletes such a line: it marks it as missing.

// A backup is a copy of an entry from git or from the undo data.
type backup struct {
	record.Item
	source string
}

const (
	// maxBackupDays bounds the number of day files that a check reads from git. Restore has no limit.
	maxBackupDays = 20
	// maxBackupCommits is the number of commits of a day file that are searched.
	maxBackupCommits = 5
)

// newBackupFinder returns a function that lists the backups of a date's entries, newest first.
// It queries git for at most maxDays distinct dates.
func newBackupFinder(ctx context.Context, base *kb.Base, maxDays int) func(date string) []backup {
	loadAdditions, cache := sync.OnceValue(base.Dir.ListAdditions), map[string][]backup{}
	return func(date string) []backup {
		if backups, ok := cache[date]; ok {
			return backups
		}
		var backups []backup
		name := daylog.GetFilePath(date)
		addBackups := func(content []byte, source string) {
			for _, item := range parsePage(name, catalog.DayFile, markdown.Parse(content)).Items {
				annotated := restoreAnnotations(item, loadAdditions())
				item.Text = strings.Join(annotated.Lines, "\n")
				if reparsed := daylog.Parse(name, annotated).Items; len(reparsed) == 1 && item.IDWritten {
					item.Title = reparsed[0].Title // an annotation may have retitled it
				}
				backups = append(backups, backup{item, source})
			}
		}
		if len(cache) < maxDays {
			for _, version := range base.Git.ListFileVersions(ctx, name, maxBackupCommits) {
				addBackups(version, "git")
			}
		}
		for _, addition := range loadAdditions() {
			if addition.Date == date && !addition.Annotation {
				addBackups([]byte(addition.Text), "the undo data")
			}
		}
		cache[date] = backups
		return backups
	}
}

// restoreAnnotations returns the text of item, with those of its annotations in additions that the text lacks.
func restoreAnnotations(item record.Item, additions []store.Addition) *markdown.File {
	file := markdown.Parse([]byte(item.Text))
	for _, addition := range slices.Backward(additions) {
		if addition.Annotation && addition.ID == item.ID &&
			!strings.Contains(markdown.CollapseWhitespace(item.Text), markdown.CollapseWhitespace(addition.Text)) {
			markdown.InsertAnnotation(file, len(file.Lines), addition.Text)
		}
	}
	return file
}

// A lostEntry is an index line whose entry no longer exists.
type lostEntry struct {
	listing
	backup *backup // nil if there is none
}

// classifyExtraLines splits diff.extra into the lines whose entries are lost, and the obsolete ones: duplicates, misplaced lines,
// and those of retitled entries. It also returns the lines that are already marked as missing and have a backup.
func (s *snapshot) classifyExtraLines(diff indexDiff) (lost, marked []lostEntry, obsolete []listing) {
	usedIDs := map[string]bool{}
	for _, line := range slices.Backward(diff.extra) { // newest first, because of maxBackupDays
		if line.isMisplaced() {
			obsolete = append(obsolete, line)
			continue
		}
		entryBackup, isRetitled := s.matchBackup(line, diff.unlisted, usedIDs)
		if entryBackup == nil && (isRetitled || diff.mayHaveEntry(line)) {
			obsolete = append(obsolete, line)
		} else {
			lost = append(lost, lostEntry{line, entryBackup})
		}
	}
	slices.Reverse(obsolete)
	for _, p := range slices.Backward(s.filterPages(catalog.IndexFile)) {
		if !p.hasMarkedLines {
			continue
		}
		for _, line := range slices.Backward(p.getPage().parseMarkedListings()) {
			if entryBackup, _ := s.matchBackup(line, nil, usedIDs); entryBackup != nil {
				marked = append(marked, lostEntry{line, entryBackup})
			}
		}
	}
	return lost, marked, obsolete
}

// mayHaveEntry reports whether the entry of the extra line may still exist: with another index line, topic or date.
func (d indexDiff) mayHaveEntry(line listing) bool {
	if len(d.matched[line.Key()]) > 0 || d.formerKeys[line.Key()] || d.unlistedTopics[line.Topic] {
		return true
	}
	candidates := d.unlisted[line.Date]
	return slices.ContainsFunc(candidates[:min(len(candidates), maxReplacementCandidates)], func(entry *record.Item) bool {
		return isSimilarLine(line.IndexLine, daylog.NewIndexLine(*entry))
	})
}

// matchBackup returns a backup of line's entry that the base lacks, and adds its id to usedIDs.
// If there is none, isRetitled reports whether the base has the entry under another topic.
func (s *snapshot) matchBackup(line listing, unlisted map[string][]*record.Item, usedIDs map[string]bool) (_ *backup, isRetitled bool) {
	for _, b := range s.findBackups(line.Date) {
		if daylog.NewIndexLine(b.Item).Key() != line.Key() || usedIDs[b.ID] {
			continue
		}
		// A derived id changes with the topic, so such an entry is identified by its time.
		hasSameTime := !b.IDWritten && slices.ContainsFunc(unlisted[line.Date], func(entry *record.Item) bool { return entry.Time == b.Time })
		if !hasSameTime && !s.hasItem(b.ID) {
			usedIDs[b.ID] = true
			return &b, false
		}
		isRetitled = true
	}
	return nil, isRetitled
}

// missingPrefix keeps an index line readable, but stops it from being parsed as one.
const missingPrefix = "- Missing: "

func isMarkedLine(line string) bool { return strings.HasPrefix(line, missingPrefix) }

// parseMarkedListings returns the index lines of p that start with missingPrefix.
func (p *page) parseMarkedListings() []listing {
	unmarked := markdown.Parse([]byte(strings.ReplaceAll(p.Text(), missingPrefix, "- ")))
	return slices.DeleteFunc(p.parseListings(unmarked), func(l listing) bool { return !isMarkedLine(p.Lines[l.Index]) })
}

// newLostEntryFinding returns the finding of rule r for entry.
func (s *snapshot) newLostEntryFinding(r rule, entry lostEntry) Finding {
	message := fmt.Sprintf("the entry %s of %s is missing", s.quoteText(entry.Topic), entry.Date)
	remedy := `restore it or type it in again, or run "lore check --fix" to mark this line as missing`
	if entry.backup != nil {
		message += ", but " + entry.backup.source + " has it"
		remedy = `run "lore check --restore", or delete this line if the entry was removed on purpose`
	}
	return r.newFinding(entry.page.path, entry.Index+1, message, remedy)
}

// Restore reinserts the lost log entries that git or the undo data still has. The report lists them as fixed.
func Restore(base *kb.Base) *kb.Write[Report] { return kb.NewWrite(base, kb.NeedsBase, stageRestore) }

func stageRestore(ctx context.Context, tx *kb.Tx) (Report, error) {
	f, err := newFixer(ctx, tx)
	if err != nil {
		return Report{}, err
	}
	f.findBackups = newBackupFinder(ctx, tx.Base, math.MaxInt)
	lost, marked, _ := f.classifyExtraLines(f.diffIndexes())
	var restored []Finding
	var edits []lineEdit
	for _, entry := range slices.Backward(append(lost, marked...)) {
		if entry.backup == nil {
			continue
		}
		f.restoreEntry(entry.backup.Item)
		if text, isMarked := strings.CutPrefix(entry.page.Lines[entry.Index], missingPrefix); isMarked {
			edits = append(edits, entry.editFirstLine("- "+text))
		}
		message := fmt.Sprintf("the entry %s of %s was put back from %s", f.quoteText(entry.Topic), entry.Date, entry.backup.source)
		restored = append(restored, entryMissing.newFinding(entry.page.path, entry.Index+1, message, ""))
	}
	f.applyLineEdits(edits)
	f.reloadEditedFiles()
	tx.SetSummary(fmt.Sprintf("check --restore (%s)", plaintext.FormatCount(len(restored), "entry", "entries")))
	return f.stageAndReport(tx, restored)
}

// restoreEntry inserts entry into its day file in time order. It redacts secrets, because git may hold one that was redacted since.
func (f *fixer) restoreEntry(entry record.Item) {
	dayFile := f.editFile(entry.Path)
	lines := strings.Split(f.redactSecrets(entry.Text), "\n")
	for _, other := range daylog.Parse(entry.Path, dayFile).Items {
		if other.Time > entry.Time {
			dayFile.Splice(other.Line-1, other.Line-1, append(lines, "")...)
			return
		}
	}
	if len(markdown.TrimBlank(dayFile.Lines)) == 0 {
		dayFile.Append("# " + entry.Date)
	}
	dayFile.AppendBlock(lines...)
}

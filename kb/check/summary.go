package check

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/record"
)

// A pageSummary is what the cross-file rules need of every page. The parsed pages of a large log take several times its size
// in memory, so they are dropped, and parsed again only where a summary shows that a rule applies.
// Its strings are copies, since a substring would retain the whole file.
type pageSummary struct {
	path     string
	role     catalog.Role
	readPage func() *page // does not retain the page
	getPage  func() *page // returns the same page on every call

	findings     []Finding // of the rules that need no other page
	secretValues []string
	items        []itemSummary
	claims       []record.Claim
	// topicSums has, by date, the sum of the hashes of the entries' topics, minus that of the index lines' topics.
	// Over all pages, it is 0 for a date whose entries and index lines agree.
	topicSums           map[string]uint64
	hasReferences       bool // to an item, a file or a date
	hasStrayAnnotations bool
	hasMarkedLines      bool // see missingPrefix
}

// An itemSummary is what the cross-file rules need of every item.
type itemSummary struct {
	match.Summary
	page       *pageSummary
	line       int
	isInEffect bool // according to its own file
}

func (i *itemSummary) formatLocation() string { return formatLocation(i.page.path, i.line) }

// summarizePage applies the rules that need no other page to p, and returns its summary. readPage must return an equal page.
func (s *snapshot) summarizePage(p *page, readPage func() *page) *pageSummary {
	summary := &pageSummary{
		path: p.path, role: p.role, readPage: readPage, getPage: sync.OnceValue(readPage),
		items: make([]itemSummary, len(p.Items)), topicSums: sumTopics(p), hasReferences: p.hasReferences(),
		hasStrayAnnotations: len(p.MisplacedAnnotations) > 0,
		hasMarkedLines:      p.role == catalog.IndexFile && slices.ContainsFunc(p.Lines, isMarkedLine),
	}
	summary.findings, summary.secretValues = checkSecrets(s, p)
	for _, check := range pageChecks {
		summary.findings = append(summary.findings, check(s, p)...)
	}
	for i := range p.Items {
		item := &p.Items[i]
		summary.items[i] = itemSummary{Summary: match.Summarize(item), page: summary, line: item.Line, isInEffect: isInEffect(item)}
		for _, claim := range record.ListClaims(*item) {
			claim.By, claim.Other = summary.items[i].ID, strings.Clone(claim.Other)
			summary.claims = append(summary.claims, claim)
		}
	}
	return summary
}

// isInEffect reports whether item is accepted or open by its own file.
func isInEffect(item *record.Item) bool { return item.IsActive() && record.CanSupersede(*item) }

func (p *page) hasReferences() bool {
	for i := range p.Items {
		item := &p.Items[i]
		if len(item.Supersedes)+len(item.SupersededBy)+len(item.Files) > 0 || item.Fields.Guard != "" || item.Fields.Until != "" {
			return true
		}
	}
	return strings.Contains(p.Text(), "](")
}

var topicSeed = maphash.MakeSeed()

func sumTopics(p *page) map[string]uint64 {
	sums := map[string]uint64{}
	switch p.role {
	case catalog.DayFile:
		for i := range p.Items {
			sums[strings.Clone(p.Items[i].Date)] += maphash.String(topicSeed, p.Items[i].Title)
		}
	case catalog.IndexFile:
		for _, line := range daylog.ParseIndex(p.File) {
			hash := maphash.String(topicSeed, line.Topic)
			if (listing{line, p}).isMisplaced() {
				hash++ // it must not cancel its entry
			}
			sums[strings.Clone(line.Date)] -= hash
		}
	}
	return sums
}

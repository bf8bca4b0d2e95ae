package change

import (
	"context"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/citation"
	"github.com/lore/lore/kb/internal/githistory"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
)

// maxItemsPerFile bounds the findings from the base for one file.
const maxItemsPerFile = 10

// ruleKinds are the kinds of item that apply to any change of a file that they cite.
var ruleKinds = []record.Kind{record.KindConstraint, record.KindShim, record.KindPitfall, record.KindRejected}

// A citationIndex maps a key of package citation to the active items that have it, newest first.
type citationIndex map[string][]why.Claim

// loadCitationIndex indexes the rules, the decision records, and the other entries that list one of files.
func loadCitationIndex(ctx context.Context, snapshot *kb.Snapshot, files []*changedFile) (citationIndex, error) {
	base, locator, isChanged := snapshot.Catalog.ExcludeSources(), githistory.NewLocator(ctx, snapshot.Dir), map[string]bool{}
	for _, file := range files {
		for _, key := range citation.ListLookupKeys(file.listPaths()...) {
			isChanged[key] = true
		}
	}
	citations, err := base.ListCitedFiles(ctx)
	if err != nil {
		return nil, err
	}
	citations = slices.DeleteFunc(citations, func(cited string) bool {
		return !slices.ContainsFunc(citation.ResolveKeys(locator, cited), func(key string) bool { return isChanged[key] })
	})
	index, log := citationIndex{}, []record.Layer{record.Log}
	for _, selection := range []catalog.Selection{
		{Layers: log, Kinds: ruleKinds, ActiveOnly: true},
		{Layers: []record.Layer{record.Decision}, ActiveOnly: true},
		{Layers: log, NotKinds: ruleKinds, Files: citations, ActiveOnly: true},
	} {
		refs, err := base.ListNewest(ctx, selection, 0)
		if err != nil {
			return nil, err
		}
		items, err := base.LoadItems(ctx, refs)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			for _, key := range citation.ListKeys(locator, item) {
				if isChanged[key] && item.IsActive() && item.Status != record.StatusProposed {
					index[key] = append(index[key], why.QuoteItem(item))
				}
			}
		}
	}
	return index, nil
}

// findCitingItems returns the rules that cite file or a parent directory, and the other items that explain what it loses.
func (index citationIndex) findCitingItems(file *changedFile) (findings []Finding) {
	exactKeys := citation.ListExactKeys(file.listPaths()...)
	for _, key := range citation.ListLookupKeys(file.listPaths()...) {
		for _, claim := range index[key] {
			if len(findings) == maxItemsPerFile {
				return findings
			}
			isRule := slices.Contains(ruleKinds, claim.Kind) || claim.IsRejection() || len(claim.Options) > 0
			if (isRule || slices.Contains(exactKeys, key) && file.isExplainedBy(claim.Item)) &&
				!slices.ContainsFunc(findings, func(f Finding) bool { return f.ID == claim.ID }) {
				findings = append(findings, Finding{Claim: claim})
			}
		}
	}
	return findings
}

// isExplainedBy reports whether item, which cites f, applies to what the change removes:
// the whole file, a line that item cites, or a line that has its terms.
func (f *changedFile) isExplainedBy(item record.Item) bool {
	sharesTerms := f.findLineWithTerms(item.Title+"\n"+item.MainText(), f.removedLines) > 0
	return f.IsDelete || sharesTerms || slices.ContainsFunc(item.Files, func(cited string) bool {
		name, lines := language.CutLineRange(cited)
		return strings.HasSuffix("/"+f.OldName, "/"+name) &&
			slices.ContainsFunc(f.removedLines, func(number int) bool { return lines.From <= number && number <= lines.To })
	})
}

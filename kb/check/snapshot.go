package check

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/config"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/discover"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/githistory"
	"github.com/lore/lore/kb/internal/parallel"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A snapshot is one version of a whole base, as a summary of each page. It does not use the search cache,
// because a fresh clone has none, and the cache reflects the working tree rather than git's index.
type snapshot struct {
	base     *kb.Base
	fsys     kb.ProjectFS // the version that is checked
	config   config.Config
	today    string // in the base's time zone
	records  *discover.Records
	reverted githistory.RevertedEntries
	locator  *githistory.Locator

	baseFiles    []string         // the paths of all files in the base directory, of any type
	pages        []*pageSummary   // sorted by path
	loadProblems []record.Problem // unreadable files, and errors in lore.toml

	itemByID    map[string]*itemSummary // the first item with each id
	graph       record.Graph
	findBackups func(date string) []backup
	redactor    *strings.Replacer // redacts every secret that occurs in the base
}

// loadSnapshot reads the base as fsys has it. The time now determines which dates are in the future.
func loadSnapshot(ctx context.Context, base *kb.Base, fsys kb.ProjectFS, now time.Time) (*snapshot, error) {
	s := &snapshot{
		base: base, fsys: fsys, findBackups: newBackupFinder(ctx, base, maxBackupDays),
		reverted: githistory.LoadRevertedEntries(ctx, base.Dir), locator: githistory.NewLocator(ctx, base.Dir),
	}
	var err error
	if s.config, err = config.Load(fsys); err != nil {
		problem, ok := errors.AsType[record.Problem](err)
		if !ok {
			return nil, err
		}
		s.loadProblems = append(s.loadProblems, problem)
	}
	s.today = now.In(s.config.Zone).Format(time.DateOnly)
	records := base.Finder.FindAll(ctx, base.Config().DecisionDirectories)
	if _, isStaged := fsys.(*git.Tree); isStaged {
		records = records.RestrictToTree(fsys, s.config.DecisionDirectories)
	}
	s.records = &records
	s.loadPages(ctx)
	s.buildGraph()
	var secretValues []string
	for _, p := range s.pages {
		secretValues = append(secretValues, p.secretValues...)
	}
	s.redactor = newRedactor(secretValues)
	return s, ctx.Err()
}

func (s *snapshot) loadPages(ctx context.Context) {
	walker := newWalker(s.fsys)
	s.baseFiles = walker.listFiles(record.BaseDir)
	names := slices.Concat(s.baseFiles, walker.listFiles(s.records.Directories...))
	for _, name := range s.records.Files {
		if directory, _ := s.fsys.Resolve(path.Dir(name)); !walker.visited[directory] {
			names = append(names, name)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return catalog.ClassifyFile(name, s.records) == catalog.Ignored })
	slices.Sort(names)
	s.loadProblems = append(s.loadProblems, walker.problems...)

	pages, errs := make([]*pageSummary, len(names)), make([]error, len(names))
	parallel.ForEach(len(names), func(i int) {
		if ctx.Err() != nil {
			return
		}
		var content []byte
		if content, errs[i] = fs.ReadFile(s.fsys, names[i]); errs[i] == nil {
			pages[i] = s.loadPage(names[i], markdown.Parse(content), false)
		}
	})
	for i, p := range pages {
		if p != nil {
			s.pages = append(s.pages, p)
		}
		s.loadProblems = appendReadError(s.loadProblems, names[i], errs[i])
	}
}

// loadPage returns the summary of file, which is at the path name. An unedited page of the log is not retained.
func (s *snapshot) loadPage(name string, file *markdown.File, isEdited bool) *pageSummary {
	parse := func(file *markdown.File) *page {
		p := parsePage(name, catalog.ClassifyFile(name, s.records), file)
		for i := range p.Items {
			p.Items[i] = s.reverted.Apply(p.Items[i])
		}
		return p
	}
	p := parse(file)
	if isEdited || !p.isAppendOnly() {
		return s.summarizePage(p, func() *page { return p })
	}
	return s.summarizePage(p, func() *page {
		content, _ := fs.ReadFile(s.fsys, name) // a file that was deleted during the check is empty
		return parse(markdown.Parse(content))
	})
}

// buildGraph indexes the items of s.pages by id, and resolves which supersede which.
func (s *snapshot) buildGraph() {
	s.itemByID = map[string]*itemSummary{}
	for item := range s.iterateSummaries {
		if s.itemByID[item.ID] == nil {
			s.itemByID[item.ID] = item
		}
	}
	var claims []record.Claim
	for _, p := range s.pages {
		claims = append(claims, p.claims...)
	}
	idsByReference := map[string][]string{}
	for _, item := range s.iterateItems(catalog.DecisionFile) {
		for _, reference := range decision.ListReferences(*item) {
			idsByReference[reference] = append(idsByReference[reference], item.ID)
		}
	}
	s.graph = record.NewGraph(idsByReference, claims)
}

// findItem returns the first item with id, or nil.
func (s *snapshot) findItem(id string) *record.Item {
	if item := s.itemByID[id]; item != nil {
		return item.page.getPage().findItemByID(id)
	}
	return nil
}

// hasItem reports whether reference, an id or a decision's number or path, resolves to an item.
func (s *snapshot) hasItem(reference string) bool {
	return slices.ContainsFunc(s.graph.LookUpReference(reference), func(id string) bool { return s.itemByID[id] != nil })
}

// listSuccessors returns the ids of the items that supersede item.
func (s *snapshot) listSuccessors(item *itemSummary) []string {
	if item.page.role == catalog.StaticFile { // a section is never superseded as a whole
		return nil
	}
	return s.graph.ListSuccessors(record.Item{ID: item.ID})
}

// isActive reports whether item is in effect by its own file, and no other item supersedes it.
func (s *snapshot) isActive(item *itemSummary) bool {
	return item.isInEffect && len(s.listSuccessors(item)) == 0
}

// iterateSummaries yields the summary of each item, in path order.
func (s *snapshot) iterateSummaries(yield func(*itemSummary) bool) {
	for _, p := range s.pages {
		for i := range p.items {
			if !yield(&p.items[i]) {
				return
			}
		}
	}
}

// iterateItems yields each item of the pages that have role, with its page, in path order. For the log, use iterateSummaries.
func (s *snapshot) iterateItems(role catalog.Role) iter.Seq2[*page, *record.Item] {
	return func(yield func(*page, *record.Item) bool) {
		for _, summary := range s.filterPages(role) {
			p := summary.getPage()
			for i := range p.Items {
				if !yield(p, &p.Items[i]) {
					return
				}
			}
		}
	}
}

// iterateReferringPages yields the pages that refer to an item, a file or a date, without retaining them.
func (s *snapshot) iterateReferringPages(yield func(*page) bool) {
	for _, p := range s.pages {
		if p.hasReferences && !yield(p.readPage()) {
			return
		}
	}
}

// filterPages returns the pages that have role.
func (s *snapshot) filterPages(role catalog.Role) []*pageSummary {
	return slices.DeleteFunc(slices.Clone(s.pages), func(p *pageSummary) bool { return p.role != role })
}

func (s *snapshot) findPageIndex(name string) (index int, found bool) {
	return slices.BinarySearchFunc(s.pages, name, func(p *pageSummary, name string) int { return strings.Compare(p.path, name) })
}

// findPage returns the page at the path name, or nil.
func (s *snapshot) findPage(name string) *page {
	if index, found := s.findPageIndex(name); found {
		return s.pages[index].getPage()
	}
	return nil
}

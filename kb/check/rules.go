package check

import (
	"fmt"
	"slices"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/record"
)

// A rule is a category of problem. Its name is a stable identifier that scripts depend on.
type rule struct {
	name     string
	severity record.Severity
}

var (
	logName        = rule{"log-name", record.Error}
	entryHeading   = rule{"entry-heading", record.Error}
	indexMissing   = rule{"index-missing", record.Error}
	indexExtra     = rule{"index-extra", record.Error}
	indexMonth     = rule{"index-month", record.Error}
	orphanFile     = rule{"orphan-file", record.Error}
	duplicateID    = rule{"repeated-id", record.Error}
	brokenLink     = rule{"broken-link", record.Error}
	conflictMarker = rule{"conflict-marker", record.Error}
	leakedSecret   = rule{"secret", record.Error}
	logRewritten   = rule{"log-rewritten", record.Error}

	entryMissing     = rule{"entry-missing", record.Warning}
	logRedacted      = rule{"log-redacted", record.Warning}
	notUnderstood    = rule{"not-understood", record.Warning}
	strayAnnotation  = rule{"stray-annotation", record.Warning}
	staticSize       = rule{"static-size", record.Warning}
	decisionSize     = rule{"decision-size", record.Warning}
	decisionParts    = rule{"decision-parts", record.Warning}
	decisionConflict = rule{"decision-conflict", record.Warning}
	supersededTwice  = rule{"superseded-twice", record.Warning}
	sharedNumber     = rule{"shared-number", record.Warning}
	unclearStatus    = rule{"unclear-status", record.Warning}
	unfilledRecord   = rule{"unfilled-record", record.Warning}
	futureDate       = rule{"future-date", record.Warning}
	duplicate        = rule{"duplicate", record.Warning}
	missingFile      = rule{"file-gone", record.Warning}
	missingGuard     = rule{"guard-gone", record.Warning}
	overdue          = rule{"overdue", record.Warning}
	stalePromotion   = rule{"stale-promotion", record.Warning}
	invalidConfig    = rule{"config", record.Warning}
)

// A pageCheck validates one page. It runs while the snapshot is loading, so it may use only its config and today fields.
type pageCheck func(*snapshot, *page) []Finding

var pageChecks = []pageCheck{checkDayFileName, checkEntryHeadings, checkUnparsedText, checkFutureDates, checkConflictMarkers, checkEncoding}

// A checkFunc applies one rule, or several that share a computation, to a whole snapshot.
type checkFunc func(*snapshot) []Finding

// checks run in parallel, so the slowest are listed first.
var checks = []checkFunc{
	checkDuplicateEntries, checkReferences, checkIndexLines, checkDecisionConflicts, applyExternalRules,
	checkStrayAnnotations, collectPageFindings, checkMonthLinks, checkLoadErrors, checkOrphanFiles, checkDuplicateIDs,
	checkStaticSize, checkDecisionStructure, checkUnknownStatuses, checkSupersededTwice, checkStalePromotions,
	checkSharedNumbers, checkAmbiguousStatuses, checkUnfilledRecords, checkDecisionDirectories,
}

func collectPageFindings(s *snapshot) []Finding {
	var findings []Finding
	for _, p := range s.pages {
		findings = append(findings, p.findings...)
	}
	return findings
}

// checkReferences applies the rules about a page's references to other items and files.
func checkReferences(s *snapshot) []Finding {
	var findings []Finding
	tree := ageing.NewTree(s.base.Dir)
	for p := range s.iterateReferringPages {
		pageFindings := slices.Concat(s.checkLinks(p), s.checkSupersessionReferences(p), s.checkCitedFiles(p, tree), s.checkDeadlines(p))
		findings = append(findings, pageFindings...)
	}
	return findings
}

// applyExternalRules applies the rules of kb.Options.CheckRules.
func applyExternalRules(s *snapshot) []Finding {
	var staticFiles []string
	for _, p := range s.filterPages(catalog.StaticFile) {
		staticFiles = append(staticFiles, p.path)
	}
	var findings []Finding
	for _, applyRule := range s.base.CheckRules {
		for _, problem := range applyRule(s.fsys, staticFiles) {
			findings = append(findings, Finding{Problem: problem})
		}
	}
	return findings
}

func (r rule) newFinding(path string, line int, message, remedy string) Finding {
	return Finding{Problem: record.Problem{Rule: r.name, Severity: r.severity, Path: path, Line: line, Message: message, Remedy: remedy}}
}

func (r rule) newFixableFinding(path string, line int, message string) Finding {
	f := r.newFinding(path, line, message, `run "lore check --fix"`)
	f.Fixable = true
	return f
}

// asWarning returns r with the severity warning.
func (r rule) asWarning() rule { return rule{r.name, record.Warning} }

// asWarningUnless returns r unchanged if condition is true, and otherwise with the severity warning.
func (r rule) asWarningUnless(condition bool) rule {
	if condition {
		return r
	}
	return r.asWarning()
}

// formatLocation returns "path:line", for a message that refers to a second location.
func formatLocation(path string, line int) string { return fmt.Sprintf("%s:%d", path, line) }

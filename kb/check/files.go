package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/config"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// checkLoadErrors reports the errors from loading lore.toml and the other files, and an unsupported format version.
func checkLoadErrors(s *snapshot) []Finding {
	var findings []Finding
	for _, problem := range s.loadProblems {
		findings = append(findings, Finding{Problem: problem})
	}
	if s.config.Format > config.Format {
		findings = append(findings, invalidConfig.newFinding(record.ConfigFile, 1,
			fmt.Sprintf("the base has format %d, and was checked by the rules of format %d", s.config.Format, config.Format),
			"install a newer lore"))
	}
	return findings
}

// encodingRemedy is for a problem whose fix would copy text that may have been decoded incorrectly.
const encodingRemedy = `save the file as UTF-8, then run "lore check --fix"`

func checkEncoding(_ *snapshot, p *page) []Finding {
	if problem, found := catalog.CheckEncoding(p.path, p.File); found {
		return []Finding{{Problem: problem}}
	}
	return nil
}

func checkDayFileName(_ *snapshot, p *page) []Finding {
	switch date := daylog.ParseFileDate(p.path); {
	case !p.isDay():
	case date == "":
		return []Finding{logName.newFinding(p.path, 1, "the file's name is not a valid date",
			"rename it to YYYY-MM-DD.md, or move it out of the log")}
	case date != record.GetStem(p.path): // such as a file sync tool's conflict copy
		return []Finding{logName.newFinding(p.path, 1, "the file's name has more than a date", "move its entries to "+date+".md")}
	}
	return nil
}

// isDay reports whether p is a day file. A README in the log directory is not one.
func (p *page) isDay() bool { return p.role == catalog.DayFile && !isReadme(p.path) }

func isReadme(name string) bool { return strings.EqualFold(record.GetStem(name), "readme") }

var settingsFiles = []string{"lore.toml", "handoff.toml", "imported.txt"}

// checkOrphanFiles finds the files that belong to no layer. A link target, such as a diagram, is an attachment and is not reported.
func checkOrphanFiles(s *snapshot) []Finding {
	orphans := slices.DeleteFunc(slices.Clone(s.baseFiles), func(name string) bool {
		role := catalog.ClassifyFile(name, s.records)
		isSettings := path.Dir(name) == record.BaseDir && slices.Contains(settingsFiles, path.Base(name))
		return role != catalog.Ignored && role != catalog.OrphanFile || isSettings || isReadme(name)
	})
	if len(orphans) == 0 {
		return nil
	}
	linked := map[string]bool{}
	for p := range s.iterateReferringPages {
		for _, link := range p.iterateLinks() {
			linked[resolveLinkPath(p.path, link)] = true
		}
	}
	var findings []Finding
	for _, name := range orphans {
		if !linked[name] {
			findings = append(findings, orphanFile.newFinding(name, 1, "the file belongs to no layer, and nothing links to it",
				"link to it, move it into decisions/ or archive/ as Markdown, or move it out of the base"))
		}
	}
	return findings
}

func checkDuplicateIDs(s *snapshot) []Finding {
	var findings []Finding
	for item := range s.iterateSummaries {
		if first := s.itemByID[item.ID]; first != item {
			findings = append(findings, duplicateID.newFinding(item.page.path, item.line,
				fmt.Sprintf("the id %s is also that of %s", item.ID, first.formatLocation()),
				"delete the copy, or take the id out of it"))
		}
	}
	return findings
}

func checkStaticSize(s *snapshot) []Finding {
	total, limit := 0, s.config.Limits.StaticLines
	var overflowPage *pageSummary // the file in which the total exceeds limit
	var line int
	for _, f := range s.filterPages(catalog.StaticFile) {
		if total <= limit {
			overflowPage, line = f, limit-total+1
		}
		total += len(f.getPage().Lines)
	}
	if total <= limit {
		return nil
	}
	message := fmt.Sprintf("the static layer has %d lines, and every start loads them all; the guide is %d", total, limit)
	return []Finding{staticSize.newFinding(overflowPage.path, line, message, "move detail into decision records, and link to them")}
}

// checkUnparsedText finds text in the day file p that is displayed and indexed, but may not be parsed as its author intended.
func checkUnparsedText(_ *snapshot, p *page) []Finding {
	var findings []Finding
	for _, block := range p.Unclosed {
		findings = append(findings, notUnderstood.newFinding(p.path, block.Index+1, "this block is never closed, so it is read as text",
			fmt.Sprintf("end it with %q", block.Closer)))
	}
	if first, _, _ := strings.Cut(p.Preamble, "\n"); p.isDay() && !isComment(p.Preamble) {
		lineNumber := slices.Index(p.Lines, first) + 1
		findings = append(findings, notUnderstood.newFinding(p.path, lineNumber, "this text belongs to no entry", headingRemedy))
	}
	return findings
}

func checkUnknownStatuses(s *snapshot) []Finding {
	var findings []Finding
	for p, item := range s.iterateItems(catalog.DecisionFile) {
		if item.Status == "" && item.StatusText != "" && !p.isExternal() {
			findings = append(findings, notUnderstood.newFinding(p.path, item.Line,
				fmt.Sprintf("the status %s is none that lore knows", s.quoteText(item.StatusText)),
				"begin it with proposed, accepted, rejected, deprecated or superseded"))
		}
	}
	return findings
}

// isComment reports whether text is blank or an HTML comment.
func isComment(text string) bool {
	return markdown.IsBlank(text) || strings.HasPrefix(text, "<!--") && strings.HasSuffix(text, "-->")
}

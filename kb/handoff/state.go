package handoff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

// stateFieldSections maps each save-file field to its section, in priority order.
var stateFieldSections = []struct {
	field   savefile.Field
	section section
}{
	{savefile.Goal, goal}, {savefile.Next, next}, {savefile.Constraints, constraints}, {savefile.Rejected, rejected},
	{savefile.Current, work}, {savefile.Failures, work}, {savefile.Checks, work}, {savefile.Hypothesis, work}, {savefile.RuledOut, work},
	{savefile.Decisions, work}, {savefile.Preferences, work}, {savefile.Changes, work}, {savefile.Files, work},
}

func (d *draft) addState() {
	project := d.sections[goal]
	d.sections[goal] = nil
	for _, mapping := range stateFieldSections {
		label := ""
		if mapping.section == work {
			label = mapping.field.Heading()
		}
		for _, text := range d.formatFieldValues(mapping.field) {
			d.addValue(mapping.section, string(mapping.field), label, text)
		}
	}
	for _, note := range d.state.Notes {
		d.addValue(work, "notes", d.base.SanitizeForModel(cmp.Or(note.Heading, "Notes")), note.Text)
	}
	d.addOtherSaveFiles()
	d.joinGoals(project)
}

// joinGoals appends the project's goals to those of the save file, and labels the two groups if both exist.
func (d *draft) joinGoals(project []*candidate) {
	if len(d.sections[goal]) > 0 && slices.ContainsFunc(project, func(c *candidate) bool { return c.exclusionReason == "" }) {
		for _, c := range d.sections[goal] {
			c.label = "Of this work"
		}
		for _, c := range project {
			c.label = "Of the project"
		}
	}
	d.sections[goal] = append(d.sections[goal], project...)
}

// formatFieldValues returns the values of field. It annotates checks with later code changes, and files that no longer exist.
func (d *draft) formatFieldValues(field savefile.Field) []string {
	values := slices.Clone(d.state.Fields[field])
	switch field {
	case savefile.Checks:
		for i, check := range d.state.Checks {
			when := "on " + check.Time
			if check.Commit != "" {
				when = "at " + check.Commit
			}
			values = append(values, fmt.Sprintf("%s %s %s; %s.", check.FormatCommand(), check.FormatOutcome(), when, d.drifts[i]))
		}
	case savefile.Files:
		for i, text := range values {
			if paths := classify.ExtractPaths(text); len(paths) > 0 && d.tree.IsFileMissing(paths[0]) {
				values[i] += " (cites a file that is gone)"
			}
		}
	}
	return values
}

// addValue adds one save-file value to section s. Its key is derived from text, so a drop expires when text changes.
func (d *draft) addValue(s section, field, label, text string) {
	c := &candidate{
		key: d.state.ID + ":" + field + ":" + record.DeriveID(label, text)[:4], id: d.state.ID,
		title: text, path: d.state.Path, layer: record.State, label: label,
	}
	first, _, _ := strings.Cut(text, "\n")
	c.line = strings.Count(d.state.Text[:max(strings.Index(d.state.Text, first), 0)], "\n") + 1
	c.load = func() (rendering, Reason) {
		// In the work and next sections, equal text under different fields is not a duplicate.
		if (s != work && s != next || field == string(savefile.Failures)) && d.isDuplicateStatement(text) {
			return rendering{}, Duplicate
		}
		sanitized := unwrapLines(d.sanitizeText(c, text))
		prefix := "- " + FormatUnreviewedTag(d.unreviewed.FindTextAuthor(c.path, text))
		line := prefix + cmp.Or(takeLeadingSentences(sanitized), "Too long to quote.") + " (more: " + c.id + ")\n"
		return rendering{full: indentListItem(prefix + sanitized), summary: line, statements: []string{text}}, ""
	}
	d.addCandidate(s, c)
}

// maxOtherSaveFiles limits the other save files that the briefing lists.
const maxOtherSaveFiles = 8

func (d *draft) addOtherSaveFiles() {
	var names []string
	for _, file := range d.catalog.Files() {
		if file.Role == catalog.StateFile && file.Path != d.state.Path {
			names = append(names, savefile.ParseName(file.Path)+" ("+record.DeriveID(string(record.State), file.Path)+")")
		}
	}
	d.addList(work, &candidate{key: "state:others", title: "Other open save files", label: "Elsewhere"}, names, maxOtherSaveFiles)
}

// The maximum numbers of changed files and commits that the briefing lists.
const (
	maxChangedFiles  = 15
	maxRecentCommits = 5
)

func (d *draft) addRepository(s git.Summary) {
	if s.Branch != "" {
		d.addList(repository, &candidate{key: "git:branch", title: "Branch"}, []string{s.Branch}, 1)
	}
	changed := slices.DeleteFunc(slices.Clone(s.Changed), func(path string) bool { return strings.HasPrefix(path, record.BaseDir+"/") })
	d.addList(repository, &candidate{key: "git:changed", title: "Uncommitted"}, changed, maxChangedFiles)
	for _, commit := range s.Commits {
		hash, _, _ := strings.Cut(commit, " ")
		c := &candidate{key: "git:" + hash, title: commit, label: "Recent commits"}
		c.load = func() (rendering, Reason) {
			text := d.base.SanitizeForModel(commit)
			return rendering{full: "- " + text + "\n", summary: "- " + cmp.Or(takeLeadingSentences(text), hash) + "\n"}, ""
		}
		d.addCandidate(repository, c)
	}
}

// addList adds c to section s as one line with up to maxNames of names.
func (d *draft) addList(s section, c *candidate, names []string, maxNames int) {
	if len(names) == 0 {
		return
	}
	text := c.title + ": " + strings.Join(names[:min(len(names), maxNames)], ", ")
	if len(names) > maxNames {
		text += fmt.Sprintf(" and %d more", len(names)-maxNames)
	}
	c.load = func() (rendering, Reason) {
		w := rendering{full: "- " + markdown.CollapseWhitespace(d.base.SanitizeForModel(text)) + "\n"}
		if w.summary = w.full; len(text) > maxSummaryBytes {
			w.summary = fmt.Sprintf("- %s: %d\n", c.title, len(names))
		}
		return w, ""
	}
	d.addCandidate(s, c)
}

package handoff

import (
	"cmp"
	"slices"

	"github.com/lore/lore/kb/record"
)

// A Review explains a briefing's selection, and lists problems to fix before a handoff.
type Review struct {
	Sections     []Share          `json:"sections"`
	Parts        []Part           `json:"parts"`
	Unlisted     int              `json:"unlisted"`     // omitted candidates that are not in Parts
	Readiness    []record.Problem `json:"readiness"`    // problems to fix first
	Commits      []record.Item    `json:"commits"`      // made since the save file, and covered by no entry; newest first
	Instructions []PreloadedFile  `json:"instructions"` // the files that the recipient preloads

	IsReady   bool     `json:"ready"`     // Readiness, which has a problem for each proposal, is empty
	Checked   []string `json:"checked"`   // the checks that ran, as noun phrases
	Unchecked []string `json:"unchecked"` // the checks that did not

	UnjudgedCount int `json:"-"` // of the statements that AskAssistant would check
}

// A Share is the size of one section.
type Share struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
	Bytes  int    `json:"bytes"`
}

// A Part is a candidate with its selection result.
type Part struct {
	Key        string `json:"key"` // identifies it in a pin or a drop
	Section    string `json:"section"`
	Title      string `json:"title"`
	Path       string `json:"path"` // "" if it has no source file
	Line       int    `json:"line"`
	Form       string `json:"form"` // whole, line or out
	Why        string `json:"why"`
	Choice     Choice `json:"choice"`
	Text       string `json:"-"`        // as rendered in the briefing
	IsPersonal bool   `json:"personal"` // it cannot be pinned or dropped, because ChoicesFile is tracked

	SectionKey    string `json:"section_key"`    // identifies its section in a pin or a drop
	SectionChoice Choice `json:"section_choice"` // applies unless Choice is set
}

// maxOmittedParts limits the omitted candidates that a review lists per section.
const maxOmittedParts = 200

func (d *draft) buildReview(b Briefing) Review {
	var r Review
	for s := range sectionCount {
		if text := d.renderSection(s); text != "" {
			r.Sections = append(r.Sections, Share{Name: sectionInfos[s].noun, Tokens: d.tokenCounter.Count(text), Bytes: len(text)})
		}
		omittedCount := 0
		for _, c := range d.sections[s] {
			if c.exclusionReason == Unfilled {
				continue
			}
			if c.level == levelOmitted && d.choices[c.key] == Automatic {
				if omittedCount++; omittedCount > maxOmittedParts {
					r.Unlisted++
					continue
				}
			}
			r.Parts = append(r.Parts, Part{
				Key: c.key, Section: sectionInfos[s].noun, Title: d.toPlainText(c.title), Path: c.path, Line: c.line,
				Form: [...]string{"out", "line", "whole"}[c.level], Why: d.explainLevel(c), Choice: d.choices[c.key],
				Text: c.getText(c.level), IsPersonal: s == personal,
				SectionKey: s.formatKey(), SectionChoice: d.choices[s.formatKey()],
			})
		}
	}
	r.Commits = d.progress.listUncoveredCommits()
	r.Checked, r.Unchecked = d.describeCoverage()
	r.UnjudgedCount = d.proposals.UnjudgedCount
	d.checkReadiness(b, len(r.Commits))
	r.Instructions, r.Readiness = d.options.Recipient.PreloadedFiles, slices.Concat(d.problems, d.options.Recipient.Warnings)
	r.IsReady = len(r.Readiness) == 0
	return r
}

var explanations = map[Reason]string{
	NoRoom: "no room", Dropped: "dropped by choice", Promoted: "already promoted", Guarded: "a test pins it",
	Duplicate: "said elsewhere", Imported: "the assistant loads it",
}

func (d *draft) explainLevel(c *candidate) string {
	switch {
	case c.exclusionReason == Dropped && d.choices[c.key] == Automatic:
		return "section dropped"
	case c.level == levelOmitted:
		return cmp.Or(explanations[c.getOmissionReason()], string(c.getOmissionReason()))
	case c.level == levelSummary:
		return "shortened for room"
	case d.choices[c.key] == Pin:
		return "pinned"
	case d.getChoice(c) == Pin:
		return "section pinned"
	case c.section.isEssential():
		return "essential"
	case d.matchRanks[c.key] > 0 && d.options.Task == "":
		return "cites a changed file"
	case d.matchRanks[c.key] > 0:
		return "matches the task"
	}
	return "fits"
}

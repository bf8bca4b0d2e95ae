package handoff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/record"
)

// A frame is the fixed text before and after the candidates.
type frame struct{ title, request string }

var (
	fullFrame = frame{
		title: "# Briefing from this project's memory\n",
		request: "\n## Before you start\nRestate the goal, the constraints and what is off-limits in your own words. " +
			"Before you finish, log new decisions and rejected approaches with `lore log \"TEXT\"`, " +
			"and save the next step with `lore state set next \"TEXT\"`.\n",
	}
	shortFrame = frame{request: "Restate the goal, constraints and off-limits first. Log new decisions (`lore log`) before you finish.\n"}
	bareFrame  = frame{}
)

func (d *draft) render(f frame) string {
	var text strings.Builder
	text.WriteString(f.title + d.formatNotices(f))
	for s := range sectionCount {
		text.WriteString(d.renderSection(s))
	}
	text.WriteString(d.formatOmissions(f) + f.request)
	return strings.TrimPrefix(text.String(), "\n")
}

// formatNotices returns the leading warnings about truncated, incomplete or damaged content.
func (d *draft) formatNotices(f frame) string {
	var files []string
	for _, c := range slices.Concat(d.sections[goal], d.sections[offLimits], d.sections[constraints], d.sections[static]) {
		if c.layer == record.Static && c.isTruncated() && !slices.Contains(files, c.path) {
			files = append(files, c.path)
		}
	}
	slices.Sort(files)
	text, cut, essentials := "", " (cut here)", "even the goal, off-limits and open shims and blockers do not all fit"
	if f == bareFrame {
		cut, essentials = "", "over budget"
	}
	if len(files) > 0 {
		text = "First read " + strings.Join(files, " and ") + " in full" + cut + ".\n"
	}
	if d.isIncomplete() {
		text += "INCOMPLETE: " + essentials + ".\n"
	}
	return text + d.formatDamageNotice(f)
}

func (d *draft) renderSection(s section) string {
	var text strings.Builder
	label := ""
	for _, c := range d.sections[s] {
		if c.level == levelOmitted {
			continue
		}
		first := text.Len() == 0
		if first {
			text.WriteString("\n## " + sectionInfos[s].heading + "\n")
		}
		if c.label != label && c.label != "" {
			text.WriteString("### " + c.label + "\n")
		} else if !first && !strings.ContainsAny(c.getText(c.level)[:1], "-#") {
			text.WriteString("\n") // separate paragraphs
		}
		label = c.label
		text.WriteString(c.getText(c.level))
	}
	return text.String()
}

// formatOmissions returns the counts of candidates that did not fit, and the commands that list them. f selects the verbosity.
func (d *draft) formatOmissions(f frame) string {
	var lines, counts []string
	total := 0
	for s := range sectionCount {
		if count, commands := d.countOmitted(s); count > 0 {
			total += count
			counts = append(counts, fmt.Sprintf("%s %d", sectionInfos[s].noun, count))
			lines = append(lines, fmt.Sprintf("- %s: %d (`%s`)\n", sectionInfos[s].noun, count, strings.Join(commands, "`, `")))
		}
	}
	if slices.ContainsFunc(d.listCandidates(), func(c *candidate) bool { return c.level == levelSummary }) {
		counts = append(counts, `lines marked "more"`)
		lines = append(lines, "- the rest of each line marked \"more\" (`lore show ID`)\n")
	}
	switch {
	case len(lines) == 0:
		return ""
	case f == fullFrame:
		return "\n## Left out for room\n" + strings.Join(lines, "")
	case f == shortFrame:
		return "\nLeft out (`lore handoff`, `lore show ID`): " + strings.Join(counts, ", ") + ".\n"
	}
	return fmt.Sprintf("\nLeft out: %d (`lore handoff`).\n", total)
}

// countOmitted returns the number of candidates of s that did not fit, and the commands that list them.
func (d *draft) countOmitted(s section) (count int, commands []string) {
	if count = d.unlistedCounts[s]; count > 0 {
		commands = []string{sectionInfos[s].fetch}
	}
	for _, c := range d.sections[s] {
		if c.isTruncated() && c.level == levelOmitted {
			if count++; !slices.Contains(commands, c.getFetchCommand()) {
				commands = append(commands, c.getFetchCommand())
			}
		}
	}
	return count, commands
}

// getFetchCommand returns the command that lists c.
func (c *candidate) getFetchCommand() string {
	switch c.layer {
	case record.State:
		return sectionInfos[work].fetch
	case record.Static:
		return sectionInfos[static].fetch
	default:
		return sectionInfos[c.section].fetch
	}
}

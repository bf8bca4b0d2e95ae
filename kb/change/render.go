package change

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// EmptyNotice describes a Report without findings.
const EmptyNotice = "Nothing recorded applies to this change."

const (
	maxExcerptBytes = 400
	// maxMarkdownBytes keeps a comment readable, and within one result of an MCP tool.
	maxMarkdownBytes = 7500
)

// A Group is a finding with all the files that it applies to.
type Group struct {
	Finding
	Paths []string
}

// ListGroups returns each item of the report once: those of the base, and then the comments and commits.
func (r Report) ListGroups() []Group {
	var groups []Group
	indexByKey := map[string]int{}
	for _, isReadOnly := range []bool{false, true} {
		for _, file := range r.Files {
			for _, finding := range file.Findings {
				if finding.Traits.ReadOnly != isReadOnly {
					continue
				}
				key := cmp.Or(finding.ID, finding.Text)
				if _, found := indexByKey[key]; !found {
					indexByKey[key], groups = len(groups), append(groups, Group{Finding: finding})
				}
				groups[indexByKey[key]].Paths = append(groups[indexByKey[key]].Paths, file.Path)
			}
		}
	}
	return groups
}

// FormatTarget returns the changed line or file that g applies to, with the number of other files.
func (g Group) FormatTarget() string {
	target := g.Paths[0]
	if g.ChangedLine > 0 {
		target += fmt.Sprintf(":%d", g.ChangedLine)
	}
	if len(g.Paths) > 1 {
		target += fmt.Sprintf(" and %d more", len(g.Paths)-1)
	}
	return target
}

// FormatLabel returns the kind of the item, such as "shim" or "commit".
func (f Finding) FormatLabel() string {
	label := cmp.Or(f.Traits.Label, string(f.Kind), string(record.KindNote))
	if f.IsRejection() {
		label = string(record.KindRejected)
	}
	if f.Scope.IsPersonal() {
		return f.Scope.String() + " " + label
	}
	return label
}

// FormatSource returns the id and date of the item or, for a comment, its first line on the old side.
func (f Finding) FormatSource() string {
	return cmp.Or(plaintext.JoinNonEmpty(", ", f.ID, f.Date), fmt.Sprintf("line %d", f.Line))
}

// ListParagraphs returns the statement of the item with its reasons, as lines of plain text. There is at least one.
func (f Finding) ListParagraphs() (paragraphs []string) {
	add := func(label, text string) {
		if text = markdown.CollapseWhitespace(text); text != "" {
			paragraphs = append(paragraphs, label+language.TruncateAtBoundary(text, maxExcerptBytes))
		}
	}
	statement := f.Conclusion
	if f.Traits.ReadOnly {
		statement = f.Quote
	}
	if isComment := f.ID == ""; !isComment && !strings.Contains(statement, f.Title) {
		add("", f.Title)
	}
	add("", statement)
	add("Since corrected: ", f.Correction)
	add("Why: ", cmp.Or(f.Reason, f.Background, f.Evidence))
	add("Until: ", f.Fields.Until)
	for _, option := range f.Options[:min(len(f.Options), maxItemsPerFile)] {
		add("Rejected: ", markdown.Plain(plaintext.JoinNonEmpty(": ", option.Name, option.Reason)))
	}
	return paragraphs
}

// FormatMarkdown renders the report for a pull request comment. It returns "" if there are no findings.
func (r Report) FormatMarkdown() string {
	groups := r.ListGroups()
	if len(groups) == 0 {
		return ""
	}
	text := "## What is recorded about this change\n"
	for i, group := range groups {
		paragraphs := group.ListParagraphs()
		for i, paragraph := range paragraphs {
			paragraphs[i] = formatInertText(paragraph)
		}
		section := fmt.Sprintf("\n**%s** on %s (%s)\n> %s\n", group.FormatLabel(), markdown.FormatCodeSpan(group.FormatTarget()),
			group.FormatSource(), strings.Join(paragraphs, "\n>\n> "))
		if len(text)+len(section) > maxMarkdownBytes {
			text += fmt.Sprintf("\n%d more are omitted; `lore why --diff --json` lists all.\n", len(groups)-i)
			break
		}
		text += section
	}
	return plaintext.JoinNonEmpty("\n", text, formatInertText(r.Warning))
}

// formatInertText returns one line of text as Markdown in which nothing is markup, a link or a mention. A forge finds mentions
// and references after it has removed escapes, so only a code span disables them.
func formatInertText(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		core := strings.TrimRight(word, ".,;:")
		if strings.ContainsAny(core, "@#<>[]*_`~|\\&$:!") || strings.Contains(core, "www.") {
			words[i] = markdown.FormatCodeSpan(cmp.Or(strings.ReplaceAll(core, "`", ""), core)) + word[len(core):]
		}
	}
	return markdown.EscapeLine(strings.Join(words, " "))
}

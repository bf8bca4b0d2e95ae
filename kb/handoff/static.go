package handoff

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// leadingHeadings maps a section to the case-folded titles of the static sections that belong in it.
var leadingHeadings = map[section][]string{
	goal:        {"goal", "goals", "project goal", "purpose", "objective", "目标", "项目目标"},
	offLimits:   {"off limits", "do not touch", "don t touch", "never touch", "hands off", "禁区"},
	constraints: {"constraints", "prohibitions", "约束", "禁止事项"},
}

func classifyStaticSection(title string) section {
	title = strings.TrimLeft(language.FoldStrictly(title), "0123456789 ") + " "
	for s, headings := range leadingHeadings {
		if slices.ContainsFunc(headings, func(heading string) bool { return strings.HasPrefix(title, heading+" ") }) {
			return s
		}
	}
	return static
}

func (d *draft) listStaticFiles() []string {
	return []string{d.catalog.ResolveCase(record.ContextFile), d.catalog.ResolveCase(record.ConventionsFile)}
}

// addStatic adds each section of the static files. Sections that the recipient preloads are excluded.
func (d *draft) addStatic(ctx context.Context) error {
	for _, file := range d.listStaticFiles() {
		items, err := d.catalog.LoadFileItems(ctx, file)
		if err != nil {
			return err
		}
		for _, item := range items {
			body := markdown.StripTemplatePrompts(item.Fields.Prose)
			stale, err := ageing.FindStaleLines(ctx, []record.Item{item}, d.catalog.Get)
			if err != nil {
				return err
			}
			if err := d.addSourceSuccessors(ctx, item.ID, stale); err != nil {
				return err
			}
			c := &candidate{
				key: item.ID, id: item.ID, title: item.Title, path: file, line: item.Line, layer: record.Static,
				staticLines: ageing.ParseLines(item),
			}
			c.load = func() (rendering, Reason) { return d.renderStaticSection(c, item, body, stale) }
			if len(body) == 0 {
				c.exclusionReason = Unfilled
			} else if d.options.Recipient.hasPreloaded(file) {
				c.exclusionReason = Imported
				d.markLinesSeen(c)
				d.addStaticWarnings(c, body, stale)
			}
			d.addCandidate(classifyStaticSection(item.Title), c)
		}
	}
	return nil
}

func (d *draft) renderStaticSection(c *candidate, item record.Item, body []string, stale []ageing.StaleLine) (rendering, Reason) {
	blocks := markdown.ScanBlocks(body)
	var retainedLines []string
	for i, text := range body {
		// Only a single-line list item can be removed without breaking a sentence.
		isSingleLineItem := strings.HasPrefix(text, "- ") && (i+1 == len(body) || !strings.HasPrefix(body[i+1], " "))
		if blocks[i] != markdown.Prose {
			retainedLines = append(retainedLines, text)
		} else if !isSingleLineItem || !d.isDuplicateStatement(text) {
			retainedLines = append(retainedLines, strings.TrimRight(replaceLinksWithIDs(text)+" "+d.formatLineTag(c.path, text), " "))
		}
	}
	text := d.sanitizeText(c, strings.Join(markdown.TrimBlank(retainedLines), "\n"))
	if text == "" {
		return rendering{}, Duplicate
	}
	d.markLinesSeen(c)
	title := markdown.CollapseWhitespace(d.sanitizeText(c, item.Title))
	start := joinSentences(strings.TrimLeft(takeLeadingSentences(text), "-*# "))
	if len(stale) > 0 || formatCorrections(item) != "" || d.formatUnreviewedLines(c, body) != "" {
		start = ""
	}
	heading := "### " + title + "\n"
	summary := strings.TrimSpace(start+" (more: "+item.ID+")") + "\n"
	w := rendering{full: heading + text + "\n" + d.formatOutdatedLines(c, stale), summary: heading + summary, statements: []string{text}}
	if c.section != static {
		w.full, w.summary = strings.TrimPrefix(w.full, heading), "- "+title+": "+summary
	}
	return w, ""
}

// formatLineTag returns the unreviewed tag for line of the static file at filePath, or "".
func (d *draft) formatLineTag(filePath, line string) string {
	if markdown.IsBlank(line) {
		return ""
	}
	return FormatUnreviewedTag(d.unreviewed.FindTextAuthor(filePath, line))
}

// replaceLinksWithIDs replaces each link to a log entry in line with the entry's id, the argument of "lore show".
func replaceLinksWithIDs(line string) string {
	return markdown.ReplaceLinks(line, func(source string, link record.Link) string {
		if link.ID != "" && path.Base(link.Href) == link.Title+".md" {
			return link.ID
		}
		return source
	})
}

func (d *draft) markLinesSeen(c *candidate) {
	for _, statement := range c.staticLines {
		d.markStatementsSeen(statement.Text)
	}
}

// formatOutdatedLines returns a warning for each line in stale, whose source was corrected or superseded after its promotion.
func (d *draft) formatOutdatedLines(c *candidate, stale []ageing.StaleLine) string {
	var text strings.Builder
	for _, s := range stale {
		warning := fmt.Sprintf("- OUT OF DATE in %s: “%s” Its source %s was %s", path.Base(s.Path), s.Text, s.Source.ID, s.Cause)
		text.WriteString(indentListItem(d.sanitizeText(c, joinSentences(warning, formatCorrections(s.Source)))))
	}
	return text.String()
}

// formatUnreviewedLines returns a list item for each unreviewed line of body, the text of the static section c.
func (d *draft) formatUnreviewedLines(c *candidate, body []string) string {
	var text strings.Builder
	for _, line := range body {
		if tag := d.formatLineTag(c.path, line); tag != "" {
			text.WriteString("- " + tag + path.Base(c.path) + ": " + d.formatQuote(line) + "\n")
		}
	}
	return text.String()
}

// addStaticWarnings adds a candidate with only the warnings for preloaded, a static section that the recipient loads itself.
func (d *draft) addStaticWarnings(preloaded *candidate, body []string, stale []ageing.StaleLine) {
	if text := d.formatOutdatedLines(preloaded, stale) + d.formatUnreviewedLines(preloaded, body); text != "" {
		d.addCandidate(static, &candidate{
			key: preloaded.key + ":outdated", title: preloaded.title + " is out of date or unreviewed", path: preloaded.path,
			line: preloaded.line,
			load: func() (rendering, Reason) { return rendering{summary: text, full: text}, "" },
		})
	}
}

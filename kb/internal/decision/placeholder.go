package decision

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
)

// promptText matches two or more words within one paragraph. A colon or an equals sign indicates data or a note instead.
const promptText = `\pL[^{}\[\]<>:=\s]*(?:(?: +|[ ]*\n *)[^{}\[\]<>:=\s]+)+ ?`

var (
	// promptPlaceholder matches a template's prompt in braces, square brackets or angle brackets.
	promptPlaceholder = lazy.Regexp(`\{+ ?` + promptText + `\}+|\[` + promptText + `\]|<` + promptText + `>`)
	// literalSpan matches a code span, a reference link and a wiki link, whose brackets are not placeholders.
	literalSpan    = lazy.Regexp("`[^`\n]*`" + `|\[[^\[\]]*\][(\[]|\[\[[^\[\]]*\]\]`)
	linkDefinition = lazy.Regexp(`(?m)^\[[^\[\]]+\]:`)
	// stockPrompt matches the prompts without brackets that adr-tools and its derivatives put under "Context" and "Decision".
	stockPrompt = lazy.Regexp(`(?i)^\W*(?:what is )?the (?:change that we.re proposing (?:or have agreed to implement|and/or doing)|` +
		`issue (?:that we.re seeing that is )?motivating this decision[\w ,]*)\W*$`)
)

// clearPlaceholders empties the lines of the content sections that are still a template's prompts. Line numbers are preserved.
func (d *document) clearPlaceholders() {
	if d.id != "" { // lore's own records have no template
		return
	}
	isPrompt := findPromptLines(d.prose)
	d.lines = slices.Clone(d.lines)
	for i, f := range d.fields {
		if !f.role.isContent() {
			continue
		}
		isStock := (f.role == roleBackground || f.role == roleConclusion) && isStockPrompt(d.joinLines(f.text, f.body, f.end))
		if f.text != "" && (isStock || isPrompt[f.line]) {
			d.fields[i].text, d.prose[f.line], d.lines[f.line] = "", "", ""
		}
		for line := f.body; line < f.end; line++ {
			if (isStock || isPrompt[line]) && d.prose[line] != "" && d.findNextHeadingLine(line) != line {
				d.prose[line], d.lines[line] = "", ""
			}
		}
	}
}

func isStockPrompt(text string) bool {
	return len(text) <= 2*maxLabelBytes && stockPrompt().MatchString(markdown.CollapseWhitespace(text))
}

// findPromptLines reports for each of lines whether at least half of its words are inside placeholders.
func findPromptLines(lines []string) []bool {
	text := strings.Join(lines, "\n")
	isPrompt := make([]bool, len(lines))
	if !strings.ContainsAny(text, "{[<") {
		return isPrompt
	}
	isDefined := map[string]bool{}
	for _, definition := range linkDefinition().FindAllString(text, -1) {
		isDefined[strings.ToLower(definition)] = true
	}
	text = literalSpan().ReplaceAllStringFunc(text, strings.NewReplacer("{", " ", "[", " ", "<", " ").Replace)
	filledText := promptPlaceholder().ReplaceAllStringFunc(text, func(placeholder string) string {
		if isDefined[strings.ToLower(placeholder)+":"] {
			return placeholder
		}
		return strings.Repeat("\n", strings.Count(placeholder, "\n"))
	})
	original := strings.Split(text, "\n")
	for i, filled := range strings.Split(filledText, "\n") {
		isPrompt[i] = filled != original[i] && 2*len(language.SplitWords(filled)) <= len(language.SplitWords(original[i]))
	}
	return isPrompt
}

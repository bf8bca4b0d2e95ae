// Package document splits prose files into sections and paragraphs, as ranges of lines.
package document

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Section is a heading and the lines up to the next heading of any level.
type Section struct {
	Headings      []string // the heading path as plain text, outermost first; empty above the first heading
	Line, EndLine int      // from the heading to the last line that is not blank; from 1, inclusive
	Paragraphs    []Paragraph
}

// A Paragraph is a paragraph, a top-level list item with its children, a table or a code block.
type Paragraph struct {
	Line, EndLine int // from 1, inclusive
	IsCode        bool
}

var (
	// proseNames are the conventional names of documents that have no extension.
	proseNames = strings.Fields(`readme changelog changes news history hacking contributing install todo faq notes design architecture
		security upgrading rationale`)
	// ruleExtensions are the extensions, or whole names, of assistants' rule files that do not end in .md.
	ruleExtensions = strings.Fields(".mdc .cursorrules .windsurfrules .clinerules")
	// legalNames are the words that name licences and lists of contributors.
	legalNames = strings.Fields("license licenses licence licences unlicense copying copyright notice notices patents authors contributors")
	// dataNames are the words that name .txt files which programs read.
	dataNames = strings.Fields("requirements constraints cmakelists cmakecache robots")
)

// Supports reports whether file is a prose document, by its name and extension.
func Supports(file string) bool {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	words := strings.FieldsFunc(strings.TrimSuffix(name, extension), func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	// LICENSE-MIT is a licence, but license-check.md is a document about one.
	isUpperCase := !strings.HasPrefix(path.Base(file), strings.TrimSuffix(name, extension))
	if containsAny(words, legalNames) && (len(words) == 1 || isUpperCase || extension == ".txt") {
		return false
	}
	if extension == ".txt" {
		return !containsAny(append(words, path.Base(path.Dir(file))), dataNames)
	}
	// A lower-case "install" or "news" is more likely a script.
	return decision.IsDocument(name) || slices.Contains(ruleExtensions, extension) || isUpperCase && slices.Contains(proseNames, name)
}

func containsAny(words, candidates []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(candidates, word) })
}

// Parse returns the sections of text, the UTF-8 content of file. It omits sections without paragraphs, and returns nil
// for binary content and for a .txt file that contains data.
func Parse(file, text string) []Section {
	if strings.Contains(text, "\x00") || strings.EqualFold(path.Ext(file), ".txt") && !isProse(text) {
		return nil
	}
	source := strings.Split(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), "\n")
	lines := decision.AsMarkdown(file, source)
	outline := markdown.Scan(lines)
	parser := paragraphParser{lines: lines, blocks: outline.Blocks, hasIndentedCode: record.IsMarkdown(file)}

	var sections []Section
	var headingPath []string
	var levels []int
	start, body := outline.FrontMatterEnd(), outline.FrontMatterEnd()
	closeSection := func(end int) {
		if paragraphs := parser.parseRange(body, end); len(paragraphs) > 0 {
			if len(headingPath) == 0 {
				start = paragraphs[0].Line - 1
			}
			// In reStructuredText, a closing fence replaces a blank line of the source.
			for i, p := range paragraphs {
				paragraphs[i].EndLine = markdown.FindContentEnd(source, p.Line, p.EndLine)
				if markdown.IsBlank(source[p.Line-1]) && p.Line < paragraphs[i].EndLine {
					paragraphs[i].Line++
				}
			}
			endLine := max(markdown.FindContentEnd(source, body, markdown.FindContentEnd(lines, body, end)), paragraphs[len(paragraphs)-1].EndLine)
			sections = append(sections, Section{slices.Clone(headingPath), start + 1, endLine, paragraphs})
		}
	}
	for _, heading := range outline.Headings {
		closeSection(heading.Index)
		depth, _ := slices.BinarySearch(levels, heading.Level)
		levels, headingPath = append(levels[:depth], heading.Level), append(headingPath[:depth], markdown.Plain(heading.Text))
		start, body = heading.Index, heading.Body()
	}
	closeSection(len(lines))
	return sections
}

// isProse distinguishes text from word lists, tables of numbers and logs: most of its bytes are letters,
// and it has more spaces than lines. Scripts without spaces count by their non-ASCII bytes.
func isProse(text string) bool {
	letterCount, separatorCount := 0, 0
	for _, char := range []byte(text) {
		if char >= utf8.RuneSelf || 'a' <= char|0x20 && char|0x20 <= 'z' {
			letterCount++
		}
		if char >= utf8.RuneSelf || char == ' ' {
			separatorCount++
		}
	}
	return 2*letterCount > len(text) && separatorCount > 2*strings.Count(text, "\n")
}

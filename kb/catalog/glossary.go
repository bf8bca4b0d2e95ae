package catalog

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

var (
	glossaryTitle  = lazy.Regexp(`(?i)glossa|terminolog|vocabulary|\bterms\b|abbreviations|synonyms|术语|術語|词汇`)
	termSeparator  = lazy.Regexp(`[:：=|—–→]| - | means | is short for `)
	aliasSeparator = lazy.Regexp(`(?i)[,，、()（）=|]| / | or |\b(?:also called|also|aka|a\.k\.a\.)\s`)
)

// maxSynonymWords is the word count above which a phrase is a definition and not a synonym.
const maxSynonymWords = 5

// IsGlossary reports whether a heading names a glossary.
func IsGlossary(heading string) bool { return glossaryTitle().MatchString(heading) }

// parseGlossary parses the lines under a glossary heading in section, such as "- **DLQ**: dead-letter queue", into groups of synonyms.
func parseGlossary(section record.Item) [][]string {
	lines := strings.Split(markdown.HTMLComment().ReplaceAllString(section.Text, ""), "\n")
	var groups [][]string
	inside := false
	for i, line := range lines {
		header := i+1 < len(lines) && strings.HasPrefix(strings.ReplaceAll(lines[i+1], " ", ""), "|-")
		if strings.HasPrefix(line, "#") || i == 0 {
			inside = IsGlossary(section.Title) || IsGlossary(line)
		} else if group := parseSynonyms(line); inside && !header && len(group) > 1 {
			groups = append(groups, group)
		}
	}
	return groups
}

func parseSynonyms(line string) []string {
	if _, annotation := markdown.ParseAnnotation(line, 0); annotation {
		return nil
	}
	line = markdown.Plain(strings.TrimLeft(markdown.TrimListMarker(line), "| \t"))
	parts := termSeparator().Split(line, 2)
	if len(parts) < 2 || strings.TrimSpace(parts[1]) == "" {
		return nil
	}
	definition, _, _ := strings.Cut(strings.ReplaceAll(language.SplitSentences(parts[1])[0], "；", ";"), ";")
	definition = strings.TrimRight(definition, ".。")
	var group []string
	for _, name := range aliasSeparator().Split(parts[0]+","+definition, -1) {
		words := strings.Fields(strings.ToLower(name))
		if len(words) > 1 && slices.Contains([]string{"a", "an", "the", "our"}, words[0]) {
			words = words[1:]
		}
		if name = strings.Join(words, " "); strings.Trim(name, "-: ") != "" && len(words) <= maxSynonymWords {
			group = append(group, name)
		}
	}
	return group
}

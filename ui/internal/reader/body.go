package reader

import (
	"regexp"
	"strings"
	"sync"

	"github.com/lore/lore/kb/record"
)

// extractBody returns the Markdown of item to render, and whether the title must be rendered separately.
func extractBody(item record.Item) (body string, hasSeparateTitle bool) {
	if item.Layer == record.Log || item.Traits.PlainText {
		return "", true
	}
	if item.URL != "" {
		return item.MainText(), true
	}
	if item.Layer == record.Static {
		return quoteTemplatePrompts(item.Text), false
	}
	body = stripFrontMatter(item.Text)
	start := strings.TrimLeft(body, "\n")
	title, _, _ := strings.Cut(start, "\n")
	if item.Layer != record.Decision || !strings.HasPrefix(title, "# ") {
		return body, false
	}
	return stripRedundantMetadata(strings.Replace(body, title, "", 1), item), true
}

// quoteTemplatePrompts converts an HTML comment to a block quote if it is a section's only content, as in the templates.
func quoteTemplatePrompts(text string) string {
	sections := strings.Split(stripFrontMatter(text), "\n#")
	for i, section := range sections {
		_, body, _ := strings.Cut(section, "\n")
		comment := strings.TrimSpace(body)
		if prompt, rest, _ := strings.Cut(comment, "-->"); strings.HasPrefix(prompt, "<!--") && rest == "" {
			sections[i] = strings.Replace(section, comment, "> "+strings.TrimSpace(prompt[len("<!--"):]), 1)
		}
	}
	return strings.Join(sections, "\n#")
}

// stripFrontMatter replaces the front matter of text with empty lines, which preserves line numbers.
func stripFrontMatter(text string) string {
	for _, delimiter := range []string{"---\n", "+++\n"} {
		if rest, ok := strings.CutPrefix(text, delimiter); ok {
			if frontMatter, body, ok := strings.Cut(rest, "\n"+delimiter); ok {
				return strings.Repeat("\n", strings.Count(frontMatter, "\n")+3) + body
			}
		}
	}
	return text
}

var (
	metadataLinePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^(?:[-*] )?\**(status|date|keywords|supersedes)[* ]*:[* ]*(.+)$`)
	})
	statusSectionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?im)^#+ status\s*\n(\w+)\s*^#`) })
	singleLinkPattern    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[[^]]*\]\([^)]*\)$`) })
)

// maxHeaderBytes limits the search for a decision record's status and date.
const maxHeaderBytes = 1 << 10

// stripRedundantMetadata empties the header lines of a decision record that duplicate the metadata on its card.
func stripRedundantMetadata(text string, item record.Item) string {
	end := min(len(text), maxHeaderBytes)
	if end < len(text) {
		end = strings.LastIndex(text[:end], "\n") + 1
	}
	cardValues := map[string]string{"status": string(item.Status), "date": item.Date, "keywords": strings.Join(item.Keywords, " / ")}
	header := metadataLinePattern().ReplaceAllStringFunc(text[:end], func(line string) string {
		parts := metadataLinePattern().FindStringSubmatch(line)
		label, value := strings.ToLower(parts[1]), strings.TrimSpace(parts[2])
		isListedLink := label == "supersedes" && len(item.Supersedes) > 0 && singleLinkPattern().MatchString(value)
		if strings.EqualFold(value, cardValues[label]) || isListedLink {
			return ""
		}
		return line
	})
	if section := statusSectionPattern().FindStringSubmatch(header); section != nil && strings.EqualFold(section[1], cardValues["status"]) {
		header = strings.Replace(header, section[0], strings.Repeat("\n", strings.Count(section[0], "\n"))+"#", 1)
	}
	return header + text[end:]
}

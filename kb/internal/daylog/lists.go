package daylog

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

const keywordSeparator = " / "

func isListSeparator(r rune) bool {
	switch r {
	case ',', ';', '|', '·', '\n', '，', '、', '；', '／', '｜':
		return true
	}
	return false
}

// SplitKeywords parses keywords that are separated by slashes or commas, or written as #tags. A slash without spaces is part of
// its keyword, as in CI/CD, unless the list has no other separator.
func SplitKeywords(text string) []string {
	var found []string
	seen := map[string]bool{}
	for part := range strings.FieldsFuncSeq(text, isListSeparator) {
		words := strings.Fields(part)
		start := 0
		for i := 0; i <= len(words); i++ {
			if i < len(words) && words[i] != "/" && !isTag(words[i]) {
				continue
			}
			if keyword := trimKeyword(strings.Join(words[start:i], " ")); isKeyword(keyword) && !seen[keyword] {
				found, seen[keyword] = append(found, keyword), true
			}
			if start = i; i < len(words) && words[i] == "/" {
				start++
			}
		}
	}
	if len(found) == 1 && isSlashList(found[0]) {
		return SplitKeywords(strings.ReplaceAll(found[0], "/", ","))
	}
	return found
}

func isKeyword(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r != '/' && r != '-' && r != ' ' })
}

func isSlashList(text string) bool {
	slashes, ascii := strings.Count(text, "/"), utf8.RuneCountInString(text) == len(text)
	return !strings.Contains(text, ".") && (slashes > 1 || slashes == 1 && !ascii)
}

func trimKeyword(keyword string) string {
	if keyword == "" || isLetter(keyword[0]) && isLetter(keyword[len(keyword)-1]) {
		return keyword
	}
	for previous := ""; previous != keyword; {
		previous = keyword
		keyword, _ = cutBullet(strings.Trim(keyword, "` "))
		if isTag(keyword) {
			keyword = keyword[1:]
		}
	}
	return keyword
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// isTag reports whether word is a #tag. An issue number such as "#123" is not.
func isTag(word string) bool {
	rest, hashed := strings.CutPrefix(word, "#")
	first, _ := utf8.DecodeRuneInString(rest)
	return hashed && unicode.IsLetter(first)
}

func isTagLine(line string) bool {
	return isTag(line) && !slices.ContainsFunc(strings.Fields(line), func(word string) bool { return !isTag(word) })
}

// splitFiles parses a list of paths. A path in backticks may contain commas and spaces.
func splitFiles(text string) []string {
	var paths []string
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			paths = append(paths, part)
			continue
		}
		for path := range strings.FieldsFuncSeq(part, isListSeparator) {
			path, _ = cutBullet(strings.TrimSpace(path) + " ")
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" || strings.HasPrefix(path, "(") })
	if len(paths) == 0 {
		return nil
	}
	return paths
}

// parseLinkedIDs parses text as a list of links or of plain ids, and returns the ids.
func parseLinkedIDs(text string) []string {
	var ids []string
	for _, link := range markdown.ParseLinks(text) {
		if link.ID != "" {
			ids = append(ids, link.ID)
		}
	}
	if ids != nil {
		return ids
	}
	for part := range strings.FieldsFuncSeq(text, isListSeparator) {
		if id := strings.Trim(part, "` "); record.IsID(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

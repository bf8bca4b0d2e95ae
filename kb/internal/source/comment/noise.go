package comment

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxCodeLinesAboveHeader allows a line such as "<?php" or an include guard above a file's header comment.
	maxCodeLinesAboveHeader = 2
	// A file above minMinifiedBytes whose mean line length exceeds maxMeanLineBytes is minified or data.
	minMinifiedBytes, maxMeanLineBytes = 2048, 250
	// minProseWords is the number of consecutive plain words that code rarely has.
	minProseWords = 4
)

func isMinifiedOrBinary(text string) bool {
	return strings.Contains(text, "\x00") || len(text) > minMinifiedBytes && len(text) > maxMeanLineBytes*(strings.Count(text, "\n")+1)
}

func containsAny(text string, substrings ...string) bool {
	return slices.ContainsFunc(substrings, func(substring string) bool { return strings.Contains(text, substring) })
}

// maxNoticeLines limits the search for a generator's notice, so that documentation about generators is not taken for one.
const maxNoticeLines = 4

// isGeneratedNotice reports whether the lines of a header comment say that a tool wrote the file.
func isGeneratedNotice(lines []string) bool {
	text := strings.ToLower(strings.TrimSpace(strings.Join(lines[:min(maxNoticeLines, len(lines))], " ")))
	return strings.Contains(text, "generated") && (containsAny(text, "do not edit", "do not modify", "don't edit", "@generated") ||
		containsAny(text, "file is", "file was", "file has been") && strings.Contains(text, "auto") ||
		strings.HasPrefix(text, "generated ") || strings.HasPrefix(text, "auto"))
}

// eraseLicence clears the paragraphs of a header comment from the first to the last that has legal terms.
// A description of the file before or after them stays.
func eraseLicence(lines []string) {
	first, last, hasNotice := -1, -1, false
	for i, line := range lines {
		line = strings.ToLower(line)
		hasNotice = hasNotice || containsAny(line, "copyright", "©", "licensed ", "license-identifier", "@license", "license:", "public license")
		if containsAny(line, "copyright", "©", "licens", "licenc", "warrant", "liabilit") {
			if last = i; first < 0 {
				first = i
			}
		}
	}
	if !hasNotice {
		return
	}
	for first > 0 && lines[first-1] != "" {
		first--
	}
	for last < len(lines) && lines[last] != "" {
		last++
	}
	clear(lines[first:last])
}

// stripDirective returns line, or only the explanation after it if line is a shebang or an instruction to a tool.
func stripDirective(line string) string {
	if !isDirective(line) {
		return line
	}
	for _, separator := range []string{" -- ", " // ", " # ", " - "} {
		if _, explanation, found := strings.Cut(line, separator); found && !isDirective(explanation) {
			return explanation
		}
	}
	if _, explanation, _ := strings.Cut(line, " "); line[0] == '@' && hasProse(explanation) { // as after @ts-expect-error
		return strings.TrimSpace(explanation)
	}
	return ""
}

// isDirective recognises the forms "tool:setting", "tool: disable", "tool-ignore" and a few fixed markers.
func isDirective(line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	switch word {
	case "noqa", "noqa:", "NOQA", "nolint", "NOLINT", "nosec", "+build", "-*-", "vim:", "pragma:", "shellcheck", "clang-format", "eslint",
		"frozen_string_literal:", "region", "endregion":
		return !hasProse(rest) || strings.ContainsAny(rest, "-#/")
	}
	if word == "" || word[0] < 'a' && word[0] != '@' && word[0] != '!' {
		return false
	}
	tool, setting, _ := strings.Cut(word, ":")
	isSetting := setting != "" && isLetter(setting[0]) && readName(tool) == tool
	action := readIdentifier(rest)
	isSwitch := action == "ignore" || action == "disable" || action == "enable" || action == "off" || action == "on" && rest == action
	return isSetting && (!hasProse(rest) || containsAny(rest, "//", "--")) || isSwitch && (strings.HasSuffix(word, ":") || !hasProse(line)) ||
		strings.Contains(word, "-") && containsAny(word, "-disable", "-enable", "-ignore", "@ts-") || strings.HasPrefix(word, "!/")
}

// isInformative reports whether text is more than a one-word label such as "indirect" or "v2.1". A URL is more,
// and so is text in a script without spaces.
func isInformative(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) &&
		(containsAny(text, " ", "\n", "://") || utf8.RuneCountInString(text) < len(text))
}

// isSeparator reports whether line is blank or only draws a rule.
func isSeparator(line string) bool {
	return !strings.ContainsFunc(line, func(r rune) bool {
		return !strings.ContainsRune("-=*#/~_+ ", r) && !unicode.IsSpace(r) && (r < '─' || r > '╿')
	})
}

// hasProse reports whether line has minProseWords consecutive words without code punctuation.
func hasProse(line string) bool {
	count := 0
	for word := range strings.FieldsSeq(line) {
		if word = strings.TrimRight(word, ".,;:"); word == "" || !isLetter(word[0]) || strings.ContainsAny(word, "=(){}[]_.\"") {
			count = 0
		} else if count++; count == minProseWords {
			return true
		}
	}
	return false
}

// isCommentedOutCode reports whether lines start with code, are at least half code, and have no prose.
func isCommentedOutCode(lines []string) bool {
	codeCount, lineCount := 0, 0
	for i, line := range lines {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		isCode := resemblesCode(line)
		if i == 0 && !isCode || hasProse(line) && !endsWithAny(line, "{)") {
			return false
		}
		if lineCount++; isCode {
			codeCount++
		}
	}
	return 2*codeCount >= lineCount
}

// resemblesCode reports whether line has the form of a statement, an assignment, a call, a setting or a tag.
func resemblesCode(line string) bool {
	words, rest := splitWords(line)
	switch {
	case endsWithAny(line, ";{}([") || line[0] == '<' && line[len(line)-1] == '>' && line != "<summary>":
		return true
	case len(words) == 0 || len(words) > 3 || unicode.IsDigit(rune(line[0])):
		return false
	case strings.HasPrefix(rest, "("):
		return !strings.HasSuffix(line, " "+rest) && endsWithAny(line, "),:")
	case strings.HasPrefix(rest, "=") || strings.Contains(rest, ":="):
		return true
	}
	isLowerCase := line[0] >= 'a' && line[0] <= 'z'
	isSetting := len(words) == 1 && strings.HasPrefix(rest, ":") && strings.Count(rest, " ") <= 1 && !strings.Contains(rest, "//")
	return isLowerCase && (isSetting || words[0] == "import" || classifyWord(words[0]) == statementKeyword && endsWithAny(line, ":"))
}

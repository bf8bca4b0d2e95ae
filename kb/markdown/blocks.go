package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Block is the type of block that a line belongs to.
type Block uint8

// The block types. Only Prose lines can be headings, fields or annotations.
const (
	Prose       Block = iota
	Code              // a fenced block, with its fences
	Comment           // an HTML comment that spans lines
	FrontMatter       // including its delimiters
)

// An Outline is the block structure of a sequence of lines.
type Outline struct {
	Blocks   []Block // one for each line
	Headings []Heading
	Unclosed []Unclosed
}

// A Heading is a heading outside code, comments and front matter.
type Heading struct {
	Index      int // 0-based line index
	Level      int
	Text       string // without the "#" markers
	Underlined bool   // a setext heading: the next line is === or ---
}

// Body returns the index of the line after the heading.
func (h Heading) Body() int {
	if h.Underlined {
		return h.Index + 2
	}
	return h.Index + 1
}

// FrontMatterEnd returns the index of the line after the front matter, or 0.
func (o Outline) FrontMatterEnd() int {
	end := 0
	for end < len(o.Blocks) && o.Blocks[end] == FrontMatter {
		end++
	}
	return end
}

// Unclosed is a code fence or comment without a closing delimiter. It is parsed as prose.
type Unclosed struct {
	Index  int
	Closer string // the missing closing delimiter
}

// Scan returns the Outline of lines, in linear time.
func Scan(lines []string) Outline {
	s := scanner{lines: lines, Outline: Outline{Blocks: make([]Block, len(lines))}, maxCloserLengths: map[byte][]int{}}
	for i := s.setBlocks(0, findFrontMatterEnd(lines), FrontMatter); i < len(lines); {
		i = s.scanLine(i)
	}
	return s.Outline
}

// ScanBlocks returns the block type of each of lines. It treats them as a fragment, so a leading "---" does not open front matter.
func ScanBlocks(lines []string) []Block { return Scan(append([]string{""}, lines...)).Blocks[1:] }

type scanner struct {
	Outline
	lines            []string
	maxCloserLengths map[byte][]int // by delimiter byte and line index: the length of the longest later closing delimiter
}

// scanLine parses the block that starts at line index i, and returns the index after it.
func (s *scanner) scanLine(i int) int {
	line := s.lines[i]
	text := strings.TrimLeft(line, " \t")
	indent := len(line) - len(text)
	if fence := parseOpeningFence(text); fence != "" {
		return s.scanDelimitedBlock(i, Code, fence, func(j int) int { return findFenceEnd(s.lines[j], j, fence, indent) })
	}
	if strings.HasPrefix(text, "<!--") && !strings.Contains(text, "-->") {
		return s.scanDelimitedBlock(i, Comment, "-->", func(j int) int { return findCommentEnd(s.lines[j], j) })
	}
	if indent > 3 || strings.HasPrefix(line, "\t") {
		return i + 1
	}
	if level, title := parseATXHeading(text); level > 0 {
		s.Headings = append(s.Headings, Heading{Index: i, Level: level, Text: title})
	} else if level := s.parseSetextLevel(i); level > 0 {
		s.Headings = append(s.Headings, Heading{Index: i, Level: level, Text: strings.TrimSpace(text), Underlined: true})
		return i + 2
	}
	return i + 1
}

// The results of an end function that are not a line index.
const (
	blockContinues = 0
	blockUnclosed  = -1
)

func (s *scanner) scanDelimitedBlock(start int, block Block, closer string, findEnd func(line int) int) int {
	maxCloserLengths := s.maxCloserLengths[closer[0]]
	for j := start + 1; j < len(s.lines) && (maxCloserLengths == nil || maxCloserLengths[j] >= len(closer)); j++ {
		if end := findEnd(j); end == blockUnclosed {
			break
		} else if end != blockContinues {
			return s.setBlocks(start, end, block)
		}
	}
	if maxCloserLengths == nil {
		s.cacheCloserLengths(closer[0])
	}
	s.Unclosed = append(s.Unclosed, Unclosed{Index: start, Closer: closer})
	return start + 1
}

// cacheCloserLengths caches the closing delimiter lengths for marker, so that later unclosed blocks need no scan to the end of the
// file.
func (s *scanner) cacheCloserLengths(marker byte) {
	maxCloserLengths := make([]int, len(s.lines)+1)
	for i, line := range slices.Backward(s.lines) {
		maxCloserLengths[i] = maxCloserLengths[i+1]
		text := strings.TrimSpace(line)
		if marker == '-' && strings.Contains(text, "-->") || marker != '-' && strings.Trim(text, string(marker)) == "" {
			maxCloserLengths[i] = max(maxCloserLengths[i], len(text))
		}
	}
	s.maxCloserLengths[marker] = maxCloserLengths
}

func (s *scanner) setBlocks(from, to int, block Block) int {
	for i := from; i < to; i++ {
		s.Blocks[i] = block
	}
	return to
}

func parseOpeningFence(text string) string {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	info := strings.TrimLeft(text, text[:1])
	if text[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return text[:len(text)-len(info)]
}

func findFenceEnd(line string, index int, fence string, indent int) int {
	text := strings.TrimSpace(line)
	switch {
	case strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]) == "":
		return index + 1
	case indent >= 2 && strings.HasPrefix(line, "## "):
		return index // the end of the enclosing list item closes the fence
	}
	return blockContinues
}

func findCommentEnd(line string, index int) int {
	end := strings.Index(line, "-->")
	switch {
	case end < 0:
		return blockContinues
	case strings.Contains(line[:end], "<!--"):
		return blockUnclosed // this "-->" closes another comment
	}
	return index + 1
}

func parseATXHeading(text string) (level int, title string) {
	title = strings.TrimLeft(text, "#")
	level = len(text) - len(title)
	first, _ := utf8.DecodeRuneInString(title)
	// "##Status" is a heading, as in older renderers. "#tag" is not.
	lacksSpace := level > 1 && (unicode.IsLetter(first) || unicode.IsDigit(first))
	if level == 0 || level > 6 || title != "" && !unicode.IsSpace(first) && !lacksSpace {
		return 0, ""
	}
	title = strings.TrimSpace(title)
	if open := strings.TrimRight(title, "#"); strings.HasSuffix(open, " ") {
		title = strings.TrimSpace(open)
	}
	return level, title
}

// parseSetextLevel returns the level of the setext heading at line index i, or 0.
func (s *scanner) parseSetextLevel(i int) int {
	if i+1 >= len(s.lines) {
		return 0
	}
	rule := strings.TrimSpace(s.lines[i+1])
	if len(rule) < 2 || rule[0] != '=' && rule[0] != '-' || strings.Trim(rule, rule[:1]) != "" {
		return 0
	}
	text := strings.TrimSpace(s.lines[i])
	startsParagraph := i == 0 || IsBlank(s.lines[i-1]) || s.Blocks[i-1] != Prose
	if text == "" || !startsParagraph || strings.ContainsAny(text[:1], "-*+>|<=") {
		return 0
	}
	if rule[0] == '=' {
		return 1
	}
	return 2
}

// findFrontMatterEnd returns the number of front matter lines. A "---" before a blank line or a heading is a thematic break.
func findFrontMatterEnd(lines []string) int {
	if len(lines) < 2 || IsBlank(lines[1]) || strings.HasPrefix(lines[1], "##") {
		return 0
	}
	fence := strings.TrimSpace(lines[0])
	if fence != "---" && fence != "+++" {
		return 0
	}
	for i := 1; i < len(lines); i++ {
		if strings.TrimSpace(lines[i]) == fence {
			return i + 1
		}
	}
	return 0
}

// IsRule reports whether a line is a horizontal rule, such as --- or * * *.
func IsRule(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 3 && strings.ContainsAny(line[:1], "-*_") && strings.Trim(line, line[:1]+" ") == ""
}

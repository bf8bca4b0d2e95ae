package comment

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/plaintext"
)

// FindDefinitions returns the numbers of the lines that define symbol. lines are the content of file.
func FindDefinitions(file string, lines []string, symbol string) (lineNumbers []int) {
	language := findSyntax(file)
	if language == nil {
		return nil
	}
	stack := scopeStack{style: language.declarations}
	for i, line := range lines {
		text, indent := strings.TrimSpace(line), len(plaintext.GetIndent(line))
		if text == "" {
			continue
		}
		if strings.Contains(text, symbol) && parseDeclaration(text, stack.style, stack.findEnclosing(indent).hasMembers).name == symbol {
			lineNumbers = append(lineNumbers, i+1)
		}
		stack.pushLine(codeLine{text: text, indent: indent})
	}
	if len(lineNumbers) == 0 {
		return nil
	}
	for _, block := range Parse(file, strings.Join(lines, "\n")) { // an example in a docstring is not a definition
		lineNumbers = slices.DeleteFunc(lineNumbers, func(n int) bool { return block.Line < n && n < block.EndLine })
	}
	return lineNumbers
}

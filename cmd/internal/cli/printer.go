package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/lore/lore/kb/markdown"
)

// A printer writes all command output, and sanitises it so that file content cannot inject terminal escape sequences.
type printer struct {
	writer     io.Writer
	isTerminal bool
	useColour  bool
	width      int   // of the terminal, or 0
	err        error // the first failed write
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func newPrinter(w io.Writer) *printer {
	p := &printer{writer: w}
	if file, ok := w.(*os.File); ok && isTerminal(file) {
		p.isTerminal = os.Getenv("TERM") != "dumb"
		p.useColour = p.isTerminal && os.Getenv("NO_COLOR") == ""
		p.width, _, _ = term.GetSize(int(file.Fd()))
	}
	return p
}

// styledText is sanitised text, which may contain lore's own escape sequences.
type styledText string

const clearLine styledText = "\r" + ansi.EraseEntireLine

// printf is fmt.Printf with every argument sanitised, except those that already are.
func (p *printer) printf(format string, args ...any) {
	sanitisedArgs := make([]any, len(args))
	for i, arg := range args {
		sanitisedArgs[i] = arg
		if _, isSanitised := arg.(styledText); !isSanitised {
			sanitisedArgs[i] = sanitisedValue{arg}
		}
	}
	p.write(fmt.Sprintf(format, sanitisedArgs...))
}

type sanitisedValue struct{ value any }

func (p sanitisedValue) Format(state fmt.State, verb rune) {
	_, _ = io.WriteString(state, markdown.ReplaceControls(fmt.Sprintf(fmt.FormatString(state, verb), p.value)))
}

func (p *printer) write(text string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.writer, text)
	}
}

func (p *printer) applyStyle(style ansi.Style, text string) styledText {
	if text = markdown.ReplaceControls(text); p.useColour && text != "" {
		return styledText(style.Styled(text))
	}
	return styledText(text)
}

func (p *printer) formatBold(text string) styledText { return p.applyStyle(ansi.Style{}.Bold(), text) }
func (p *printer) formatFaint(text string) styledText {
	return p.applyStyle(ansi.Style{}.Faint(), text)
}
func (p *printer) formatSuccess(text string) styledText { return p.applyColour(ansi.Green, text) }
func (p *printer) formatError(text string) styledText   { return p.applyColour(ansi.Red, text) }
func (p *printer) formatAccent(text string) styledText  { return p.applyColour(ansi.Yellow, text) }

func (p *printer) applyColour(colour ansi.BasicColor, text string) styledText {
	return p.applyStyle(ansi.Style{}.ForegroundColor(colour), text)
}

// printIndented prints text indented by margin columns, and wraps it to the width of the terminal, if any.
func (p *printer) printIndented(margin int, text styledText) {
	wrapped := string(text)
	if p.width > 2*margin {
		wrapped = ansi.Wrap(wrapped, p.width-margin, "")
	}
	for line := range strings.SplitSeq(wrapped, "\n") {
		p.write(strings.TrimRight(strings.Repeat(" ", margin)+line, " ") + "\n")
	}
}

// printDiff prints text, a unified diff, with added and removed lines coloured.
func (p *printer) printDiff(text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "+"):
			p.printf("%s\n", p.formatSuccess(line))
		case strings.HasPrefix(line, "-"):
			p.printf("%s\n", p.formatError(line))
		default:
			p.printf("%s\n", line)
		}
	}
}

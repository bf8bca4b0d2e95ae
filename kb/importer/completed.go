package importer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

const doneWords = `(?:done|fixed|resolved|completed?|closed|solved|finished|shipped|已完成|已解决|已修复)`

var (
	// doneMark matches a check mark, strikethrough, or a label at either end, but not "Not fixed" or "Fixed-width fonts".
	doneMark = lazy.Regexp(`(?i)^[*_]*(?:\[x\]|✅|✔|✓|☑|~~.+~~|[\[(]` + doneWords + `[\])]|` + doneWords + `[*_]*[:：])|` +
		`(?:✅|✔|✓|[\[(]` + doneWords + `(?: (?:in|on|by) [^()]*)?[\])]|` +
		`(?:\s[-–—]|✅|\|)\s*[*_]*` + doneWords + `)[\s*_.|\x{fe0f}]*$`)
	doneHeading  = lazy.Regexp(`(?i)^\PL*(?:(?:recently|already) )?` + doneWords + `(?:\s|\PL*$)`)
	uncheckedBox = lazy.Regexp(`^\s*(?:[-*+]|\d+[.)])\s+\[ \]`)
	clauseEnd    = lazy.Regexp(`[.;:,!(。，]|\s[-–—]\s|[–—]`)
)

func isDoneHeading(text string) bool {
	return doneHeading().MatchString(text) || doneMark().MatchString(text)
}

// isDone reports whether b, or each item nested in it, is marked as done.
func isDone(b block) bool {
	isMarked := func(line string) bool { return doneMark().MatchString(markdown.TrimListMarker(line)) }
	items := slices.DeleteFunc(slices.Clone(b.lines[1:]), func(line string) bool { return markdown.ParseListMarker(line) == "" })
	if slices.ContainsFunc(b.lines, uncheckedBox().MatchString) {
		return false
	}
	return isMarked(b.lines[0]) || len(items) > 0 && countMatching(items, isMarked) == len(items)
}

const (
	exceptionPhrases language.Phrases  = "but|except|only|apart from|other than"
	noneWords        language.WordList = "none no nothing nil n na 无 暂无 没有"
	// fillerWords may accompany noneWords: "None at the moment" is empty, but "None of the uploads work" is not.
	fillerWords language.WordList = "a there are is at the moment present this time for now right so far yet " +
		"currently current known open active major critical outstanding identified reported found " +
		"blocking blocked blocker blockers issue issues bugs problems questions to report pending remaining left we have"
)

func isNoneStatement(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(words, noneWords.Has) &&
		!slices.ContainsFunc(words, func(word string) bool { return !noneWords.Has(word) && !fillerWords.Has(word) })
}

// startsWithNone reports whether b starts like "None: the tests pass again".
func startsWithNone(b block) bool {
	text := markdown.Plain(trimListMarker(b.text()))
	return isNoneStatement(text) || isNoneStatement(clauseEnd().Split(text, 2)[0]) && !exceptionPhrases.OccursIn(text)
}

func isOpenWork(field savefile.Field) bool {
	return field == savefile.Next || field == savefile.Failures
}

func listsOpenWork(s *section) bool { return isOpenWork(matchStateField(s.Text)) }

// splitCompleted moves the completed and "none" items of a list of open work into a second piece, for the log. It does the same
// for struck-out text that would go to the static layer.
func (c *splitter) splitCompleted(p piece) []piece {
	var isCompleted func(block) bool
	suffix := " (done)"
	switch {
	case p.destination == State && isOpenWork(p.field):
		isCompleted = func(b block) bool { return isDone(b) || startsWithNone(b) }
	case p.destination.Layer() == record.Static:
		isCompleted, suffix = isStruckOut, " (struck out)"
	default:
		return []piece{p}
	}
	completedLines, doneUntil := map[int]bool{}, 0
	for _, b := range p.blocks {
		if b.heading != nil && p.destination == State && isDoneHeading(b.heading.Text) {
			doneUntil = max(doneUntil, b.heading.end)
		}
		isUnderDoneHeading := b.line < doneUntil && !uncheckedBox().MatchString(b.lines[0])
		if !b.isEmpty() && !b.isTitle && (isUnderDoneHeading || b.heading == nil && isCompleted(b)) {
			completedLines[b.line] = true
		}
	}
	if len(completedLines) == 0 {
		return []piece{p}
	}
	done := p
	done.blocks = c.selectBlocks(p.blocks, func(b block) bool { return completedLines[b.line] })
	p.blocks = c.selectBlocks(p.blocks, func(b block) bool {
		return !completedLines[b.line] && (b.heading == nil || c.isEmptySection(b.heading))
	})
	if done.destination, done.kind = Log, record.KindNote; isNoneStatement(trimListMarker(done.text())) {
		done.destination, done.note = Dropped, "it says that there are none"
	} else if !startsWithNone(done.blocks[0]) {
		done.title += suffix
	}
	return slices.DeleteFunc([]piece{p, done}, piece.isEmpty)
}

func isStruckOut(b block) bool {
	return struckOut().MatchString(markdown.CollapseWhitespace(trimListMarker(b.text())))
}

var struckOut = lazy.Regexp(`^~~[^~]+~~\W*(?:\(.*\))?$`)

package decision

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A polarity is whether an argument is for or against an option.
type polarity int

const (
	neutral polarity = iota
	inFavour
	against
)

// An option is one of the choices that a record compares.
type option struct {
	record.Option
	tag     string // the "b" of "Option B"
	verdict verdict
}

// maxOptions limits the length of a list that is parsed as options.
const maxOptions = 100

// findRejectedOptions returns the options that the record did not choose.
func (d *document) findRejectedOptions(title, conclusion string) []record.Option {
	var options []option
	includesChosen, end := false, 0
	for _, f := range d.findFields(roleOptions, roleAlternatives, roleRejected) {
		if f.line < end || len(options) > maxOptions {
			continue
		}
		end = f.end
		if own := d.parseOwnOptions(f); len(own) > 0 {
			return own
		}
		includesChosen = includesChosen || f.role == roleOptions
		listed := d.parseOptions(f)
		for i := range listed {
			if f.role == roleRejected {
				listed[i].verdict = verdictRejected
			}
		}
		options = mergeOptions(options, listed[:min(len(listed), maxOptions)])
	}
	// If the chosen option is unknown, only explicit rejections are returned, so that it is never shown as rejected.
	decided := markChosenOption(options, title, conclusion, includesChosen) || !includesChosen
	var rejected []record.Option
	for _, o := range options {
		if (o.verdict == verdictRejected || o.verdict != verdictChosen && decided) && promptPlaceholder().FindString(o.Name) != o.Name {
			rejected = append(rejected, o.Option)
		}
	}
	return rejected
}

// formatOption is the inverse of parseOwnOptions.
func formatOption(bullet string, o record.Option) string {
	name := strings.ReplaceAll(markdown.FormatInline(o.Name), "*", `\*`)
	if markdown.IsBlank(o.Reason) {
		return bullet + " **" + name + "**"
	}
	return bullet + " **" + name + "**: " + markdown.FormatInline(o.Reason)
}

// parseOwnOptions parses a list that lore wrote. It returns nil if f has lines in another format.
func (d *document) parseOwnOptions(f field) []record.Option {
	if d.id == "" || f.syntax != underHeading || f.level >= markdown.NestedLevel {
		return nil
	}
	var found []record.Option
	for _, line := range d.prose[f.body:f.end] {
		if markdown.IsBlank(line) {
			continue
		}
		rest, startsOption := strings.CutPrefix(markdown.TrimListMarker(line), "**")
		name, reason, closes := strings.Cut(strings.TrimSpace(rest)+": ", "**: ")
		if !startsOption || !closes {
			return nil
		}
		found = append(found, record.Option{
			Name:   markdown.UnescapeInline(strings.ReplaceAll(name, `\*`, "*")),
			Reason: markdown.UnescapeInline(strings.TrimSuffix(reason, ": ")),
		})
	}
	return found
}

var (
	boldPrefix = lazy.Regexp(`^(?:\*\*|__)(.+?)(?:\*\*|__)[\s:：.,–—-]*(.*)`)
	nameEnd    = lazy.Regexp(`:\s|：|\s[-–—]+\s|——|\.\s|。|,?\s(?:because|but)\s`)
	optionTag  = lazy.Regexp(`^(?:(?i:option|alternative|approach|alt|opci[oó]n|op[cç][aã]o|alternativa|variante` +
		`|вариант|方案|案|选项|選択肢)[\s#-]*` +
		`([A-Za-z]|\d+)\b[\s:：.)–—-]*|([A-Z]|\d{1,2})(?:[:.)]\s|：|\s[-–—]\s)\s*)`)
	enclosed       = lazy.Regexp(`\([^()]*\)|"[^"]*"|\b(?:e\.g|i\.e|vs)\.`)
	trailingRemark = lazy.Regexp(`\s*(?:[(（\[][^()（）\[\]]*[)）\]]|[✅❌✓✔✗])\s*$`)
)

// parseOptions parses f as headings, bold lines, table rows or list items, using the first of these that it contains.
func (d *document) parseOptions(f field) []option {
	if found := d.parseHeadingOptions(f); len(found) > 0 {
		return found
	}
	isBold := func(line string) bool {
		m := boldPrefix().FindStringSubmatch(line)
		return m != nil && parsePolarity(m[1]) == neutral
	}
	if found := d.splitOptions(f, isBold); len(found) > 0 {
		return found
	}
	if found := d.parseTableOptions(f); len(found) > 0 {
		return found
	}
	isItem := func(line string) bool {
		return isListItem(line) && len(line)-len(strings.TrimLeft(line, " ")) < 2 && line[0] != '\t' && !markdown.IsRule(line)
	}
	if found := d.splitOptions(f, isItem); len(found) > 0 || f.text == "" {
		return found
	}
	return appendOption(nil, f.text, d.prose[f.body:f.end])
}

func (d *document) parseHeadingOptions(f field) []option {
	var found []option
	level := 0
	for i := d.findNextHeading(f.body); i < len(d.outline.Headings) && d.outline.Headings[i].Index < f.end; i++ {
		h := d.outline.Headings[i]
		if level != 0 && h.Level > level || loadVocabulary().lookUpLabel(h.Text).meaning != roleNone || isPolarityLabel(h.Text) {
			continue
		}
		level = h.Level
		found = append(found, newOption(h.Text, d.prose[h.Body():d.findSectionEnd(i)]))
	}
	return found
}

// splitOptions splits f at each line that satisfies startsOption.
func (d *document) splitOptions(f field, startsOption func(line string) bool) []option {
	var found []option
	for start := f.body; start < f.end; start++ {
		if !startsOption(d.prose[start]) {
			continue
		}
		line, below := markdown.TrimListMarker(d.prose[start]), d.prose[start+1:f.end]
		if next := slices.IndexFunc(below, startsOption); next >= 0 {
			below = below[:next]
		}
		for len(below) > 0 && len(line) < maxPlainBytes && continuesLine(below[0]) {
			line, below = line+" "+strings.TrimSpace(below[0]), below[1:]
		}
		count := len(found)
		found = appendOption(found, line, below)
		if number := optionTag().FindStringSubmatch(d.prose[start]); len(found) > count && number != nil && found[count].tag == "" {
			found[count].tag = foldText(number[1] + number[2])
		}
	}
	return found
}

func continuesLine(line string) bool {
	return !markdown.IsBlank(line) && !isListItem(line) && parsePolarity(line) == neutral
}

// appendOption appends the option whose name starts line. The rest of line and below are its arguments.
func appendOption(options []option, line string, below []string) []option {
	line = plaintext.TruncateBytes(markdown.StripComments(line), maxPlainBytes)
	var name, rest string
	if m := boldPrefix().FindStringSubmatch(line); m != nil && optionTag().FindString(m[1]) != m[1] {
		name, rest = m[1], m[2]
	} else {
		line = toPlainText(line)
		name = line
		tag := len(optionTag().FindString(line))
		masked := enclosed().ReplaceAllStringFunc(line[tag:], func(s string) string { return strings.Repeat("0", len(s)) })
		if end := nameEnd().FindStringIndex(masked); end != nil {
			name, rest = line[:tag+end[0]], line[tag+end[1]:]
		}
	}
	o := newOption(name, append([]string{rest}, below...))
	if slices.Contains([]string{"", "na", "none", "tbd"}, normalizeLabel(o.Name)) || isPolarityLabel(o.Name) {
		return options
	}
	return append(options, o)
}

func (d *document) parseTableOptions(f field) []option {
	rule := slices.IndexFunc(d.prose[f.body:f.end], isTableDelimiterRow)
	if rule < 1 {
		return nil
	}
	header := d.prose[f.body+rule-1]
	columns := splitCells(header)
	var found []option
	for _, line := range d.prose[f.body+rule+1 : f.end] {
		row := splitCells(line)
		if len(row) < 2 {
			break
		}
		first := 0
		if len(row) > 2 && len(strings.Trim(row[0].slice(line), "*")) <= 2 { // a column of numbers or letters
			first = 1
		}
		var arguments []string
		for i := first + 1; i < min(len(row), len(columns)); i++ {
			text := row[i].slice(line)
			if label := columns[i].slice(header); parsePolarity(label) != neutral {
				text = label + ": " + text
			}
			arguments = append(arguments, text)
		}
		found = append(found, newOption(row[first].slice(line), arguments))
	}
	return found
}

func newOption(heading string, lines []string) option {
	var o option
	name := toPlainText(heading)
	if mark := trailingRemark().FindString(name); mark != "" {
		if o.verdict = parseVerdict(mark); o.verdict != verdictUnknown {
			name = strings.TrimSuffix(name, mark)
		}
	}
	if label, _, _ := strings.Cut(name, ":"); len(strings.Fields(label)) == 1 && o.verdict == verdictUnknown {
		o.verdict = parseVerdict(label) // "Chosen: …"
	}
	if m := optionTag().FindStringSubmatch(name); m != nil {
		o.tag = foldText(m[1] + m[2])
		if len(m[0]) < len(name) {
			name = name[len(m[0]):]
		}
	}
	o.Name, o.Reason = strings.TrimRight(name, ":：.。 "), extractReason(lines)
	if o.verdict == verdictUnknown {
		o.verdict = findVerdictSentence(lines)
	}
	return o
}

// parsePolarity returns the polarity that line starts with: "Bad, because", "**Cons:**".
func parsePolarity(line string) polarity {
	s, _ := cutPolarity(toPlainText(plaintext.TruncateBytes(line, maxLabelBytes)))
	return s
}

func isPolarityLabel(line string) bool {
	s, rest := cutPolarity(toPlainText(line))
	return s != neutral && (rest == "" || parsePolarity(rest[strings.LastIndex(rest, " ")+1:]) != neutral) // "Pros and cons"
}

// cutPolarity splits plain text into its leading polarity label and the argument.
func cutPolarity(text string) (polarity, string) {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return !isWordRune(r) })
	folded := foldText(text)
	t, at := loadVocabulary().polarities.findFirst(plaintext.TruncateBytes(folded, maxLabelBytes))
	if at != 0 {
		return neutral, text
	}
	runes := []rune(text)
	rest := string(runes[min(len(runes), len([]rune(t.text))):])
	// "Good caching is hard" and "Con el proxy" do not start with a label.
	if rest != "" && !strings.Contains(t.text, " ") && strings.IndexAny(strings.TrimLeft(rest, " "), ":：,.–—-&/") != 0 &&
		!strings.HasPrefix(rest, " and ") {
		return neutral, text
	}
	return t.meaning, strings.TrimLeft(rest, " :：,.–—-")
}

// bareURL matches a line that is a single URL. Under an option it is a home page, not an argument.
var bareURL = lazy.Regexp(`^https?://[!-~]+$`)

// maxReasonBytes limits a reason to the few lines in which it is displayed.
const maxReasonBytes = 600

// reason returns the negative arguments in lines, or else the neutral ones.
func extractReason(lines []string) string {
	tokens := map[polarity][]string{}
	heading, currentPolarity := neutral, neutral // the polarity of the enclosing label, and of the line that may continue
	for _, line := range lines[:min(len(lines), maxOptions)] {
		text := toPlainText(strings.TrimLeft(markdown.TrimListMarker(line), "#> "))
		s, rest := cutPolarity(text)
		isItem := isListItem(line)
		switch {
		case text == "" || markdown.IsRule(line) || isTableDelimiterRow(line) || bareURL().MatchString(text):
			currentPolarity = heading
			continue
		case s != neutral && rest == "":
			heading, currentPolarity = s, s
			continue
		case s != neutral:
			currentPolarity, text = s, rest
		case isItem:
			currentPolarity = heading
		}
		if n := len(tokens[currentPolarity]); n > 0 && (isItem || s != neutral) && !strings.HasSuffix(tokens[currentPolarity][n-1], ".") {
			tokens[currentPolarity][n-1] += ";"
		}
		tokens[currentPolarity] = append(tokens[currentPolarity], text)
	}
	text := cmp.Or(strings.Join(tokens[against], " "), strings.Join(tokens[neutral], " "))
	if len(text) > maxReasonBytes {
		return plaintext.TruncateBytes(text, maxReasonBytes) + "…"
	}
	return text
}

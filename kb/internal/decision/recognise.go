package decision

import (
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Confidence is the confidence, from its name and content alone, that a document is a decision record.
type Confidence uint8

// The confidence levels.
const (
	NotRecord Confidence = iota
	Template             // a template for records
	Unfilled             // a record that contains only a template's prompts
	Possible             // a record if it is in a record directory: it has a number, a status or a conclusion
	Likely               // a record if most of its series are likely too: it is numbered, and compares alternatives like an RFC
	Certain              // a record in any directory
)

// Recognise classifies the document f at path. It also returns a hash of its content sections, which identifies an unfilled copy
// of a template, or 0 if it has no conclusion. If quick is set, a document without a status or decision label is classified by
// its name alone.
func Recognise(path string, f *markdown.File, quick bool) (Confidence, uint64) {
	if quick && !slices.ContainsFunc(f.Lines, startsWithLabel) {
		if IsOrdered(path) && !hasOwnDirectory(path) && !isTemplateName(path) && !isCompanionName(path) {
			return Possible, 0
		}
		return NotRecord, 0
	}
	d := parseDocument(path, f)
	conclusion := d.extractText(roleConclusion)
	content := d.extractText(roleBackground) + conclusion + d.extractText(roleImpact)
	likeness := d.classifyDocument()
	if likeness == NotRecord || conclusion == "" {
		return likeness, 0
	}
	hash := fnv.New64a()
	hash.Write([]byte(markdown.CollapseWhitespace(content)))
	return likeness, hash.Sum64()
}

// labelFirstWords is the set of first words of the labels for a status, a decision and its alternatives.
var labelFirstWords = sync.OnceValue(func() map[string]bool {
	firstWords := map[string]bool{"rationale": true}
	for _, l := range locales {
		labels := l.labels[roleStatus] + phrases("|"+l.labels[roleConclusion].getPrimary()+"|"+l.labels[roleAlternatives].getPrimary())
		for label := range strings.SplitSeq(string(labels), "|") {
			word, _, _ := strings.Cut(label, " ")
			firstWords[word] = word != ""
		}
	}
	return firstWords
})

func startsWithLabel(line string) bool {
	line = strings.TrimLeftFunc(plaintext.TruncateBytes(line, maxLabelBytes), func(r rune) bool { return !unicode.IsLetter(r) })
	if end := strings.IndexFunc(line, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
		line = line[:end]
	}
	return labelFirstWords()[strings.ToLower(line)]
}

// genericStatuses apply to tasks, plans and pages as well as to decisions.
var genericStatuses = []string{
	"done", "complete", "completed", "active", "final", "merged", "confirmed", "open", "draft", "pending", "wip", "in progress",
	"review", "in review", "on hold", "not yet", "not implemented", "archived", "deprecated", "obsolete", "outdated", "retired",
}

func (d *document) classifyDocument() Confidence {
	switch {
	case d.id != "" && d.hasDecisionStatus():
		return Certain
	case d.isTemplate():
		return Template
	case !d.isRecord() || d.isDecisionLog():
		return NotRecord
	}
	if d.extractText(roleConclusion) != "" {
		if d.clearPlaceholders(); d.extractText(roleConclusion)+d.extractText(roleBackground) == "" {
			return Unfilled
		}
	}
	n := d.name
	status, _ := d.resolveStatus()
	hasRationale := d.hasField(roleBackground, roleImpact, roleOptions, roleAlternatives, roleRejected)
	hasRecordPrefix := strings.Contains(foldText(n.prefix), "adr") || recordTitle().MatchString(toPlainText(d.heading.Text))
	switch {
	case !n.isOrdered() && d.hasDatePlaceholder(): // a generator fills it in
		return Possible
	case hasRecordPrefix && (status != "" || d.hasField(roleConclusion) && hasRationale),
		d.hasDecisionField() && (d.hasDecisionStatus() || hasRationale && (status != "" || n.digits != "" && d.hasField(roleBackground))),
		n.digits != "" && d.hasDecisionStatus() && (hasRationale || d.hasField(roleConclusion)):
		return Certain
	case n.digits != "" && d.hasField(roleBackground) && d.hasField(roleAlternatives, roleRejected):
		return Likely
	case n.isOrdered() || status != "" || d.hasField(roleConclusion):
		return Possible
	}
	return NotRecord
}

var recordTitle = lazy.Regexp(`^\W*(?:[A-Z]+-)*ADR\W*\d|^(?i:(?:architectur(?:e|al) )?decision record)\b`)

// isDecisionLog reports whether d contains many decisions, like DECISIONS.md. As a record it would have only the first one's
// status.
func (d *document) isDecisionLog() bool {
	if d.name.isOrdered() {
		return false
	}
	statuses := 0
	for i, line := range d.prose {
		f, _ := parseLabel(line, i, span{0, len(line)})
		if f.role == roleStatus || strings.HasPrefix(line, "#") && loadVocabulary().lookUpLabel(line).meaning == roleStatus {
			statuses++
		}
	}
	return IsRecordDirectoryName(record.GetStem(d.path)) || statuses > 1 && len(d.findFields(roleConclusion)) > 1
}

// hasDecisionField reports whether d has a field labelled "Decision". Many other documents have a "Conclusion" or a "Solution".
func (d *document) hasDecisionField() bool {
	return slices.ContainsFunc(d.findFields(roleConclusion), func(f field) bool {
		label := language.SplitWords(foldText(f.label))
		word := language.SplitWords(foldText(f.locale.labels[roleConclusion].getPrimary()))
		return len(word) > 0 && slices.Contains(label, word[0]) || slices.Contains(label, "chosen")
	})
}

// hasDecisionStatus reports whether d has a status that is specific to decisions and proposals.
func (d *document) hasDecisionStatus() bool {
	_, text := d.resolveStatus()
	t, at := loadVocabulary().statuses.findFirst(normalizeStatusText(text))
	return at >= 0 && !slices.Contains(genericStatuses, t.text)
}

// IsRecordDirectoryName reports whether name denotes a record directory: "adr", "architecture-decisions", "decision_log".
func IsRecordDirectoryName(name string) bool {
	tokens := language.SplitWords(foldText(name))
	for len(tokens) > 1 && slices.Contains([]string{"record", "records", "log", "logs", "docs"}, tokens[len(tokens)-1]) {
		tokens = tokens[:len(tokens)-1]
	}
	return len(tokens) > 0 && recordDirectoryWord().MatchString(tokens[len(tokens)-1]) && name != "decision"
}

// AcceptsNewRecords reports whether directory accepts any decision, judging by its name. RFCs have a separate process.
func AcceptsNewRecords(directory string) bool {
	return IsRecordDirectoryName(path.Base(directory)) && !isRFCDirectory(path.Base(directory))
}

var recordDirectoryWord = lazy.Regexp(`^(?:m?adrs?|rfcs?|[a-z]*decision(?:s|es|i|records?|log)?|` +
	`decisoes|entscheidungen|beslissingen|besluiten)$`)

// ComputeNamingKey returns a key that is equal for the files of one series that are numbered or dated alike.
func ComputeNamingKey(file string) string {
	n := parseName(file)
	return fmt.Sprint(ResolveSeriesDirectory(file), "/", n.prefix, n.isOrdered(), n.date != "")
}

// IsOrdered reports whether the name of file has a record number or a date.
func IsOrdered(file string) bool { return parseName(file).isOrdered() }

var typedNumber = lazy.Regexp(`^(?i)([a-z]{2,6})?[\s#_-]*(\d{1,7})$`)

// ParseNumber parses a record number as users type it: "ADR-7", "adr 0007", "#7" or "7". prefix is in lower case.
func ParseNumber(text string) (prefix, number string, ok bool) {
	m := typedNumber().FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return "", "", false
	}
	return strings.ToLower(m[1]), trimLeadingZeros(m[2]), true
}

// HasPrefix reports whether prefix, such as "adr" or "rfc", may precede the number of item: it is in the file name, or names an
// ancestor directory. "adr" is valid for every record that is not an RFC.
func HasPrefix(item record.Item, prefix string) bool {
	tokens := language.SplitWords(foldText(parseName(item.Path).prefix))
	if len(tokens) == 0 && slices.ContainsFunc(strings.Split(item.Path, "/"), isRFCDirectory) {
		tokens = []string{"rfc"}
	}
	return slices.Contains(tokens, prefix) || prefix == "adr" && !slices.Contains(tokens, "rfc")
}

func isRFCDirectory(directory string) bool {
	return strings.TrimSuffix(strings.ToLower(directory), "s") == "rfc"
}

package decision

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A name is a parsed file name: adr-0005-use-redis, or 20260422-use-redis.
type recordName struct {
	prefix        string
	digits        string // the number as written, if there is one
	date          string // YYYY-MM-DD, if there is one
	dateSeparator string // the separator within the date
	separator     string
	titleSlug     string
}

var (
	datedName    = lazy.Regexp(`^((?i:adr)[-_]?)?(\d{4}([-_.]?)\d\d[-_.]?\d\d)(?:T?\d{4}(?:\d\d)?)?(?:([-_ ]+)(.*))?$`)
	numberedName = lazy.Regexp(`^((?:[A-Za-z]+\.?[-_ ]?){0,4}?)(\d{1,9})(?:([-_. ]+)(.*))?$`)
)

// parseName parses the name of file, or of its directory if the record has its own.
func parseName(file string) recordName {
	if hasOwnDirectory(file) {
		return parseStem(path.Base(path.Dir(file)))
	}
	return parseStem(record.GetStem(file))
}

// mainPages are the file stems of a record that has its own directory.
var mainPages = []string{"readme", "index", "_index", "adr", "decision", "record"}

// hasOwnDirectory is true for 0005-use-redis/README.md and 5/README.md, but not for 2024/README.md.
func hasOwnDirectory(file string) bool {
	stem, directory := record.GetStem(file), path.Base(path.Dir(file))
	if !slices.Contains(mainPages, strings.ToLower(stem)) && stem != directory {
		return false
	}
	n := parseStem(directory)
	isBareNumber := n.titleSlug == "" && n.date == "" && !lifecycleDirectoryName().MatchString(directory)
	return n.isOrdered() && (isBareNumber || strings.ContainsFunc(n.titleSlug, unicode.IsLetter))
}

// ResolveDirectory returns the directory that contains the record at file and its siblings.
func ResolveDirectory(file string) string {
	if hasOwnDirectory(file) {
		file = path.Dir(file)
	}
	return path.Dir(file)
}

// ResolveSeriesDirectory returns the directory in which the number of file is unique. Status and year subdirectories share their parent's
// numbers.
func ResolveSeriesDirectory(file string) string {
	directory := ResolveDirectory(file)
	if name := strings.Trim(path.Base(directory), "._"); lifecycleDirectoryName().MatchString(name) || isStatusDirectory(name) {
		return path.Dir(directory)
	}
	return directory
}

// isStatusDirectory reports whether name is a status. "rfc" and "proposal" are excluded, because such a directory is a separate
// series.
func isStatusDirectory(name string) bool {
	return len(name) > 3 && name != "proposal" && isOnlyStatus(name)
}

var lifecycleDirectoryName = lazy.Regexp(`^(?i:archive|drafts|old|(?:19|20)\d\d)$`)

func parseStem(stem string) recordName {
	if m := datedName().FindStringSubmatch(stem); m != nil {
		if date := FindDate(strings.ReplaceAll(m[2], "_", "-")); date != "" {
			return recordName{prefix: m[1], date: date, dateSeparator: m[3], separator: m[4], titleSlug: m[5]}
		}
	}
	if m := numberedName().FindStringSubmatch(stem); m != nil {
		// In use-python-3, the number is part of the title.
		if prefix := m[1]; prefix == strings.ToUpper(prefix) || strings.Contains(foldText(prefix), "adr") ||
			normalizeLabel(prefix) == "rfc" || m[2][0] == '0' {
			return recordName{prefix: prefix, digits: m[2], separator: m[3], titleSlug: m[4]}
		}
	}
	return recordName{titleSlug: stem}
}

func (n recordName) isOrdered() bool { return n.digits != "" || n.date != "" }

// isUnnumbered is true for a name with no date, and no number other than zero.
func (n recordName) isUnnumbered() bool { return n.date == "" && strings.Trim(n.digits, "0") == "" }

func trimLeadingZeros(digits string) string {
	return strings.TrimLeft(digits[:len(digits)-1], "0") + digits[len(digits)-1:]
}

var (
	// companionNames are the first words of the names of non-record files in a record directory.
	companionNames = []string{"readme", "index", "toc", "sidebar", "navbar", "contributing", "changelog", "license", "agents", "claude"}
	// templateQualifiers may accompany "template" in a template's name. Any other word makes it a record about templates.
	templateQualifiers = strings.Fields(`adr adrs madr architecture architectural decision decisions record records
		md short long full bare minimal simple default new nygard de d nnnn nnn xxxx xxx`)

	placeholderName = lazy.Regexp(`(?i)^(?:adr[-_]?)?(?:[nx]{3,}|y{4}\W?m{2}\W?d{2})` +
		`(?:[-_].*(?:title|name|slug|description|template|example|decision).*|[-_][a-z]*)?$`)
	placeholderTitle = lazy.Regexp(`^(?:\{[^{}]*\}|\{\{.*\}\}|\[[^\[\]]*\]|<[^<>]*>|(?i:title|short title.*))$` +
		`|^(?:ADR\W*)?(?:N{3,}|X{3,}|NUMBER)\b`)
	recordTopic = lazy.Regexp(`\badrs?\b|decision (?:records?|log)|\bdecisions\b`)
)

func isTemplateName(file string) bool {
	return isTemplateTitle(parseName(file).titleSlug) || isTemplateTitle(path.Base(path.Dir(file))) ||
		placeholderName().MatchString(record.GetStem(file))
}

func isTemplateTitle(text string) bool {
	qualifies := func(word string) bool { return slices.Contains(templateQualifiers, word) }
	rest := strings.Join(slices.DeleteFunc(language.SplitWords(foldText(text)), qualifies), "")
	t, at := loadVocabulary().template.findFirst(rest)
	return at == 0 && t.text == rest
}

func isIndexPage(file string) bool {
	return slices.Contains([]string{"readme", "index"}, strings.ToLower(strings.TrimPrefix(record.GetStem(file), "_")))
}

func isCompanionName(file string) bool {
	n := parseName(file)
	first, _, _ := strings.Cut(strings.TrimLeft(foldText(n.titleSlug), "_"), ".")
	return slices.Contains(companionNames, strings.TrimPrefix(first, "adr-")) && n.isUnnumbered()
}

// isRecord is false for the READMEs, indexes, templates and guides in a record directory.
func (d *document) isRecord() bool {
	switch {
	case d.id != "":
		return true
	case isCompanionName(d.path) || d.isTemplate():
		return false
	case hasOwnDirectory(d.path) && isIndexPage(d.path): // or else it introduces a group of records
		return d.hasField(roleStatus, roleConclusion) && !d.isMostlyLinks()
	case isInBase(d.path) || d.name.isOrdered():
		return true
	}
	// An unnumbered file needs a record's fields, or else must not resemble a guide or a list.
	status, _ := d.resolveStatus()
	if status != "" || d.hasField(roleConclusion) && d.hasField(roleBackground) {
		return true
	}
	stem := record.GetStem(d.path)
	isGuide := stem == strings.ToUpper(stem) && stem != strings.ToLower(stem) ||
		recordTopic().MatchString(foldText(stem+" "+d.heading.Text))
	return !isGuide && !d.isMostlyLinks()
}

func (d *document) isTemplate() bool {
	if isInBase(d.path) {
		return isTemplateName(d.path) && d.name.date == ""
	}
	title := strings.TrimSpace(markdown.StripComments(d.heading.Text))
	unfilled := placeholderTitle().MatchString(title) || placeholderTitle().MatchString(d.trimTitlePrefix(title)) ||
		isTemplateTitle(plaintext.TruncateBytes(title, maxPlainBytes)) || d.hasStatusChoices() || d.hasTemplateSignals(title)
	// A record with an unfilled title still has its own number.
	return isTemplateName(d.path) && d.parseDate() == "" || (unfilled || isTemplateName(d.path)) && d.name.isUnnumbered()
}

var (
	placeholder     = lazy.Regexp(`\[[\pL ]+\](?:[^(]|$)|\{[^{}]+\}|(?:^|\s)<[\pL -]+>`)
	placeholderDate = lazy.Regexp(`(?i)y{4}|^date$|^[\[{<]\D*$`)
)

// hasTemplateSignals requires two of three signals: "template" in the file name, a placeholder in title, and one for the date.
func (d *document) hasTemplateSignals(title string) bool {
	isNamed := loadVocabulary().template.occursIn(normalizeText(record.GetStem(d.path)))
	hasTitlePlaceholder, hasDatePlaceholder := placeholder().MatchString(title), d.hasDatePlaceholder()
	return isNamed && (hasTitlePlaceholder || hasDatePlaceholder) || hasTitlePlaceholder && hasDatePlaceholder
}

// hasDatePlaceholder reports whether the date field contains a placeholder.
func (d *document) hasDatePlaceholder() bool {
	return placeholderDate().MatchString(getFirst(d.listValues(d.findBestField(roleDate))).text)
}

func (d *document) hasStatusChoices() bool {
	values := d.listStatusValues()
	return len(values) > 0 && len(parseStatusChoices(d.lines[values[0].line])) > 1
}

func (d *document) isMostlyLinks() bool {
	links, others := 0, 0
	for _, line := range d.prose {
		if slices.ContainsFunc(markdown.ParseLinks(line), func(link record.Link) bool { return IsDocument(link.Href) }) {
			links++
		} else if !markdown.IsBlank(line) {
			others++
		}
	}
	return links > others
}

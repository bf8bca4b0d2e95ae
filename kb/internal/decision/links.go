package decision

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// ListReferences returns the keys by which other records can refer to item: its path, its number and its file name.
func ListReferences(item record.Item) []string {
	refs := []string{formatPathRef(item.Path)}
	if item.Number != "" {
		refs = append(refs, formatNumberRef(item.Path, item.Number))
	}
	if ref := formatNameRef(item.Path, parseName(item.Path)); ref != "" {
		refs = append(refs, ref)
	}
	return refs
}

func formatPathRef(file string) string { return "path:" + file }

// formatNumberRef returns the reference to the record numbered digits in the series of file.
func formatNumberRef(file, digits string) string {
	return fmt.Sprintf("number:%s/%s", ResolveSeriesDirectory(file), trimLeadingZeros(digits))
}

// formatNameRef returns the reference to the record named n in the series of file, or "" if n lacks an order or a slug. Unlike a
// path, it stays valid if the record moves to a directory such as "superseded" or changes its extension.
func formatNameRef(file string, n recordName) string {
	if !n.isOrdered() || !strings.ContainsFunc(n.titleSlug, unicode.IsLetter) {
		return ""
	}
	order := n.date
	if order == "" {
		order = trimLeadingZeros(n.digits)
	}
	slug := strings.NewReplacer("_", "-", " ", "-").Replace(foldText(n.titleSlug))
	return fmt.Sprintf("name:%s/%s-%s", ResolveSeriesDirectory(file), order, slug)
}

// resolveLink returns the reference that link denotes in the file from, or "".
func resolveLink(from string, link record.Link) string {
	href := strings.TrimSuffix(link.Href, "/")
	if page, ok := strings.CutSuffix(href, ".html"); ok { // as a site generator serves it
		href = page + path.Ext(from)
	}
	target := path.Join(path.Dir(from), href)
	switch isWeb := strings.Contains(href, "://"); {
	case link.ID != "":
		return link.ID
	case isWeb && !IsDocument(href):
		return ""
	case !IsDocument(href): // a record's own directory, or its web page
		return formatNameRef(from, parseStem(path.Base(href)))
	case isWeb: // may be another project's record, so its name has to match
		target = path.Join(ResolveDirectory(from), path.Base(href))
	case path.IsAbs(href):
		target = path.Clean(href)[1:]
	}
	if ResolveSeriesDirectory(target) == ResolveSeriesDirectory(from) {
		return cmp.Or(formatNameRef(from, parseName(target)), formatPathRef(target))
	}
	return formatPathRef(target)
}

// Each link or file name in a line is replaced by one character of the private use area, which fold does not change.
const firstToken, maxTokens = '\ue000', 1000

var (
	// fileName matches a file name or its stem: 0004-poll-the-scales. A stem needs padding or a prefix, unlike "3-phase".
	fileName = lazy.Regexp(`(?i)[\w./-]+\.(?:mdx?|rst|adoc)\b` +
		`|\b(?:(?:\d{8}|\d{4}-\d\d-\d\d)-|(?:adr[-_]?\d+|0\d+)[-_][a-z]+[-_])[a-z][\w-]*|\b0\d+-[a-z]{3,}\b`)
	isoDate = lazy.Regexp(`\d{4}-\d\d-\d\d`)
)

// tokenize folds line, and replaces each link to a record with a token that indexes refs.
func tokenize(from, line string) (text string, refs []string) {
	token := func(ref string) string {
		if len(refs) == maxTokens {
			return " "
		}
		refs = append(refs, ref)
		return string(firstToken + rune(len(refs)-1))
	}
	line = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Co, r) {
			return -1
		}
		return r
	}, plaintext.TruncateBytes(line, maxTokens*maxLabelBytes))
	line = markdown.ReplaceLinks(line, func(_ string, link record.Link) string {
		if ref := resolveLink(from, link); ref != "" {
			return token(ref)
		}
		return link.Title
	})
	line = fileName().ReplaceAllStringFunc(plaintext.TruncateBytes(line, maxPlainBytes), func(name string) string {
		if hasOwnDirectory(name) {
			name = path.Dir(name)
		}
		if name = path.Base(name); IsDocument(name) && hasOwnDirectory(from) {
			name = "../" + name
		}
		if ref := resolveLink(from, record.Link{Href: name}); ref != "" {
			return token(ref)
		}
		return name
	})
	text = isoDate().ReplaceAllString(normalizeText(strikethrough().ReplaceAllString(line, "")), "")
	if own := normalizeLabel(parseName(from).prefix); own != "" { // among RFC-1 and RFC-2, "RFC 3" is a record too
		text = prefixedNumber().ReplaceAllStringFunc(text, func(written string) string {
			if m := prefixedNumber().FindStringSubmatch(written); m[1] == own {
				return "adr " + m[2]
			}
			return written
		})
	}
	return text, refs
}

const (
	tokenPattern   = `[\x{e000}-\x{e3e8}]`
	mentionPattern = `(?:(` + tokenPattern + `)|adr[a-z-]*[ #_‑–]*(\d{1,5}))`
)

var (
	prefixedNumber = lazy.Regexp(`\b([a-z]+)[ #-]*(\d{1,5})\b`)
	anyMention     = lazy.Regexp(mentionPattern)
	// A bare number counts only straight after the phrase; after other words it needs its "ADR".
	firstMention = lazy.Regexp(`^(?:[^\pL\d\x{e000}-\x{e3e8}]*(\d{1,5})\b|([^;。]{0,60}?)` + mentionPattern + `)`)
	nextMention  = lazy.Regexp(`^[\]*\x60]*(?:\s*\([^()]*\))?(?:\s*[,、&+/]\s*|,?\s+(?:and|et|und|y|e)\s+)[\[*\x60"']*` +
		`(?:(\d{1,5})\b|()` + mentionPattern + `)`)
	laterDigits = lazy.Regexp(`^(?:[./-]\d|\s+(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?,? \d)`)
)

// A mentionList is the first list of records in a clause, as in "the choice in ADR 1, 2 and 3 for now".
type mentionList struct {
	before string // the choice in
	refs   []string
	after  string // for now
}

func parseMentionList(from, clause string, refs []string) mentionList {
	r := mentionList{after: clause}
	for m := firstMention().FindStringSubmatch(clause); m != nil; m = nextMention().FindStringSubmatch(r.after) {
		bare, token, number := m[1], m[3], m[4]
		if bare != "" && laterDigits().MatchString(r.after[len(m[0]):]) || loadVocabulary().inPart.occursIn(m[0]) && len(r.refs) > 0 {
			break // a date, a version, or a remark on the previous record
		}
		r.before, r.after = r.before+m[2], r.after[len(m[0]):]
		if token == "" {
			r.refs = append(r.refs, formatNumberRef(from, bare+number))
		} else if i := int([]rune(token)[0] - firstToken); i < len(refs) {
			r.refs = append(r.refs, refs[i])
		}
	}
	return r
}

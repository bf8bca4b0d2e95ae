package record

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

// notLatestSuffix follows the verb in the withdrawal of any but the latest annotation with that verb. Earlier releases, which would
// cancel the latest, then leave both active.
const notLatestSuffix = ", earlier"

// NewWithdrawal returns the annotation that cancels target, an annotation of item. Its text is target's verb and its link label
// quotes target, so that it cannot cancel an annotation that a merge has added.
func NewWithdrawal(item Item, target Annotation) Annotation {
	w := Annotation{Verb: Withdrawn, Text: string(target.Verb)}
	if target.getQuotedText() == "" {
		return w
	}
	w.Link = Link{Title: target.getQuotedText(), Href: path.Base(item.Path)}
	for _, latest := range slices.Backward(item.Annotations) {
		if latest.Verb == target.Verb {
			if !latest.IsDuplicateOf(target) {
				w.Text += notLatestSuffix
			}
			break
		}
	}
	return w
}

func (a Annotation) withdraws(earlier Annotation) bool {
	return strings.TrimSuffix(a.Text, notLatestSuffix) == string(earlier.Verb) &&
		(a.Link.Title == "" || hasSameWords(a.Link.Title, earlier.getQuotedText()))
}

func (a Annotation) getQuotedText() string { return cmp.Or(a.Text, a.Link.Title) }

// IsDuplicateOf reports whether a and b have the same verb, date, target, link and text.
func (a Annotation) IsDuplicateOf(b Annotation) bool {
	return a.Verb == b.Verb && a.Date == b.Date && a.Target == b.Target && a.Link.ID == b.Link.ID &&
		hasSameWords(a.getQuotedText(), b.getQuotedText())
}

// hasSameWords compares a and b, ignoring what a formatter may change: whitespace, escapes and emphasis markers.
func hasSameWords(a, b string) bool {
	dropFormatting := func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`\*_`, r) {
			return -1
		}
		return r
	}
	return strings.Map(dropFormatting, a) == strings.Map(dropFormatting, b)
}

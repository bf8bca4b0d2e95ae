package compose

import (
	"errors"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

// A previewState is the dry-run result of saving the form.
type previewState struct {
	result        capture.Result
	err           error
	selectedIndex int // index into result.Matches

	scope                  record.Scope
	replaces               record.Item
	isDecision, isSentence bool
}

func (v previewState) selectedMatch() (capture.Match, bool) {
	if v.selectedIndex >= len(v.result.Matches) {
		return capture.Match{}, false
	}
	return v.result.Matches[v.selectedIndex], true
}

func (v previewState) draw(s *reader.PageBuilder) {
	styles := s.Env.Styles
	switch {
	case errors.Is(v.err, kb.ErrNoBase):
		s.AddText(styles.Muted.Render("There is no knowledge base here yet. Saving offers to start one."))
	case v.err != nil:
		s.AddText(styles.Muted.Render(style.FormatSentence(v.err.Error())))
	case v.result.Secret != nil:
		s.AddText(styles.Bad.Render("✗ ") + style.FormatSentence(v.result.Secret.Location) + " holds a secret (" + v.result.Secret.Rule + ").")
		s.AddBlankLine()
		allow := ". If it is harmless, allow " + v.result.Secret.Hash + " in lore.toml."
		s.AddText(s.Env.FormatHint("compose-blank", "blanks it") + styles.Muted.Render(allow))
	case v.result.Item == nil:
		v.drawInstructions(s)
	case v.isSentence && !v.hasStrongMatch():
		v.drawItem(s)
		v.drawMatches(s)
	default: // the fields already display the text, or the matches have priority
		v.drawMatches(s)
		v.drawItem(s)
	}
}

func (v previewState) isMerge() bool {
	return v.result.Outcome == capture.Merged || v.result.Outcome == capture.Unchanged
}

// hasStrongMatch reports whether the best match has a relation other than RelationRelated.
func (v previewState) hasStrongMatch() bool {
	return len(v.result.Matches) > 0 && v.result.Matches[0].Relation != record.RelationRelated
}

func (v previewState) drawInstructions(s *reader.PageBuilder) {
	text := "One sentence is enough: lore picks the topic, the fields and the keywords, and shows here what it matches.\n\n" +
		"Worth a note is what neither the code shows nor a test pins: " +
		"a choice that is not obvious, a road not taken, a temporary shim, an open blocker."
	if v.isDecision {
		text = "A decision needs a title and a conclusion. The options that lost are what keeps them from being tried again."
	}
	if v.replaces.ID == "" {
		s.AddText(s.Env.Styles.Muted.Render(text))
		return
	}
	s.AddText(s.Env.Styles.Muted.Render("Say what holds now, and why. The old one stays, marked as replaced:"))
	s.AddBlankLine()
	s.AddItemLink(v.replaces)
	s.AddIndented("  ", func(s *reader.PageBuilder) { s.AddMarkdown(v.replaces.MainText(), 0) })
}

func (v previewState) drawItem(s *reader.PageBuilder) {
	styles := s.Env.Styles
	for _, advice := range v.result.Advice {
		s.AddIndented(styles.Warning.Render("! "), func(s *reader.PageBuilder) { s.AddText(style.SanitizeLine(advice)) })
	}
	s.AddBlankLine()
	s.AddItem(*v.result.Item)
	s.AddBlankLine()
}

func (v previewState) drawMatches(s *reader.PageBuilder) {
	styles := s.Env.Styles
	if v.isMerge() {
		s.AddText(styles.Good.Render("✓ ") + "Logged today already. Saving adds only what is new.")
		s.AddBlankLine()
	}
	for i, match := range v.result.Matches {
		cursor, textStyle := "  ", styles.Muted
		if i == v.selectedIndex {
			cursor = styles.Key.Render("▸ ")
		}
		if match.Relation != record.RelationRelated {
			textStyle = styles.Warning
		}
		relation := textStyle.Render(layout.Fit(style.FormatRelation(match.Relation, match.Unsure), relationWidth))
		s.AddIndented(cursor+relation, func(s *reader.PageBuilder) { s.AddItemLink(match.Item) })
		if i == v.selectedIndex {
			s.AddIndented("  ", func(s *reader.PageBuilder) {
				drawComparison(s, match)
				if v.hasStrongMatch() && v.replaces.ID == "" && !v.isMerge() {
					v.drawResolutionHints(s)
				}
				s.AddBlankLine()
			})
		}
	}
	s.AddBlankLine()
}

// drawResolutionHints lists the keys that resolve the selected match.
func (v previewState) drawResolutionHints(s *reader.PageBuilder) {
	hints := []string{s.Env.FormatHint("compose-replace", "replaces it"), s.Env.FormatHint("compose-keep", "different")}
	if match, _ := v.selectedMatch(); match.Scope != v.scope {
		hints = hints[1:]
	} else if !v.isDecision {
		hints = slices.Insert(hints, 0, s.Env.FormatHint("compose-merge", "same thing"))
	}
	s.AddText(strings.Join(hints, "   "))
}

const relationWidth = len("Contradicts? ")

// drawComparison draws the recorded and the new statement side by side, with differing words highlighted.
func drawComparison(s *reader.PageBuilder, match capture.Match) {
	styles, divider := s.Env.Styles, " │ "
	width := max((s.Width-layout.Width(divider))/2, 1)
	recorded := style.HighlightSpans(flattenText(match.Statement), match.StatementMarks, styles.Match)
	claim := style.HighlightSpans(flattenText(match.Claim), match.ClaimMarks, styles.Match)
	left := append([]string{styles.Muted.Render("Recorded")}, layout.Wrap(recorded, width)...)
	right := append([]string{styles.Muted.Render("Yours")}, layout.Wrap(claim, width)...)
	for i := range max(len(left), len(right)) {
		s.AddText(style.PreventWrap(layout.Fit(getLine(left, i), width) + styles.Border.Render(divider) + getLine(right, i)))
	}
	if match.Why != "" {
		s.AddText(styles.Warning.Render("It failed because: ") + style.SanitizeLine(match.Why))
	}
}

// flattenText puts text on one line without changing byte offsets, so that highlight spans remain valid.
func flattenText(text string) string {
	return style.Sanitize(strings.NewReplacer("\n", " ", "\t", " ").Replace(text))
}

func getLine(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return ""
}

// formatRefusal returns the reason why a save wrote nothing, and the remedy.
func (v previewState) formatRefusal(env *screen.Env) string {
	switch {
	case v.err != nil:
		return style.FormatSentence(v.err.Error())
	case v.result.Secret != nil:
		return "Not written: it holds a secret. " + env.LookUpKey("compose-blank") + " blanks it"
	case v.result.Reason == capture.ReasonRepeat:
		return "Not written yet: it repeats what is recorded"
	}
	return "Not written yet: it contradicts what is recorded"
}

// formatMatchWarning describes a match whose confidence was too low to block the save, or returns "". The user may have saved
// before the preview displayed it.
func formatMatchWarning(r capture.Result) string {
	if r.Outcome != capture.Written || len(r.Matches) == 0 || r.Matches[0].Relation == record.RelationRelated {
		return ""
	}
	first := r.Matches[0]
	return "Saved. " + style.FormatRelation(first.Relation, first.Unsure) + " " + style.Quote(first.Title)
}

func formatSuccessMessage(r capture.Result) string {
	title := style.Quote(r.Item.Title)
	switch {
	case r.Outcome == capture.Unchanged:
		return title + " says that already"
	case r.Outcome == capture.Merged:
		return "Merged into " + title
	case r.Item.Layer == record.Decision:
		return "Recorded " + title
	}
	return "Logged " + title
}

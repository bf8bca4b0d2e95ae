package handoff

import (
	"math"
	"slices"
	"strings"
)

// A size is a length in both tokens and bytes.
type size struct{ tokens, bytes int }

const (
	unlimited = math.MaxInt32
	// envelopeBytes is reserved for the JSON object that wraps the start hook's text.
	envelopeBytes = 100
	// maxBytesPerToken is an upper bound for prose. It avoids tokenizing a text that cannot fit.
	maxBytesPerToken = 32
)

// measureSize returns the size of text, counting JSON escapes, so that the hook and the preview select the same candidates.
func (d *draft) measureSize(text string) size {
	escapes := 3 * (strings.Count(text, "\u2028") + strings.Count(text, "\u2029"))
	for _, escaped := range []string{`"`, `\`, "\n", "\t"} {
		escapes += strings.Count(text, escaped)
	}
	return size{tokens: d.tokenCounter.Count(text), bytes: len(text) + escapes}
}

func (s size) add(t size) size      { return size{s.tokens + t.tokens, s.bytes + t.bytes} }
func (s size) subtract(t size) size { return size{s.tokens - t.tokens, s.bytes - t.bytes} }
func (s size) fitsIn(t size) bool   { return s.tokens <= t.tokens && s.bytes <= t.bytes }

// A priorityTier is a group of candidates to raise to a detail level.
type priorityTier struct {
	candidates []*candidate
	level      detailLevel
	isAtomic   bool // raise all candidates or none
}

// firstPassLimit is the number of a section's candidates that take priority over the next section. It prevents old rejections
// from displacing the recent log.
const firstPassLimit = 20

// topMatchCount is the highest rank of the matches that take priority over the constraints.
const topMatchCount = 2

// topPersonalNoteCount is the number of personal notes that take priority over the project's history, but not over its rules.
const topPersonalNoteCount = 5

// buildPriorityTiers returns the tiers in descending priority.
func (d *draft) buildPriorityTiers() []priorityTier {
	listFirstPass := func(s section) []*candidate {
		count := 0
		for i, c := range d.sections[s] {
			if c.exclusionReason == "" && c.layer == "" {
				if count++; count > firstPassLimit {
					return d.sections[s][:i]
				}
			}
		}
		return d.sections[s]
	}
	all := d.listCandidates()
	essentials := slices.Concat(d.sections[goal], d.sections[offLimits])
	pins := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return d.getChoice(c) != Pin })
	matches := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return d.matchRanks[c.key] == 0 })
	slices.SortStableFunc(matches, func(a, b *candidate) int { return d.matchRanks[a.key] - d.matchRanks[b.key] })
	topMatches := slices.DeleteFunc(slices.Clone(matches),
		func(c *candidate) bool { return d.matchRanks[c.key] > topMatchCount })
	leadingMatches := topMatches
	if d.options.Task == "" { // a citation of a changed file is exact, unlike a search hit
		leadingMatches = matches
	}
	listFileCandidates := func(s section) []*candidate { // from the save file or a static file
		return slices.DeleteFunc(slices.Clone(listFirstPass(s)), func(c *candidate) bool { return c.layer == "" })
	}
	state := slices.Concat(d.sections[next], listFileCandidates(constraints), listFileCandidates(rejected), d.sections[work])
	topNotes := d.sections[personal][:min(len(d.sections[personal]), topPersonalNoteCount)]
	history := slices.Concat(
		topNotes, listFirstPass(rejected), listFirstPass(decisions), listFirstPass(personal), listFirstPass(recent), d.sections[repository],
	)
	return []priorityTier{
		{candidates: essentials, level: levelSummary},
		{candidates: essentials, level: levelFull},
		// Successors precede every statement that they could outdate, so none is included without its successor.
		{candidates: slices.Concat(d.sections[successors], d.sections[open]), level: levelSummary},
		{candidates: pins, level: levelSummary},
		{candidates: pins, level: levelFull},
		{candidates: slices.Concat(topMatches, d.sections[next], leadingMatches), level: levelSummary},
		{candidates: topMatches, level: levelFull},
		{candidates: slices.Concat(d.sections[next], listFirstPass(constraints), matches, state), level: levelSummary},
		{candidates: slices.Concat(matches, d.sections[open], state), level: levelFull},
		{candidates: d.sections[static], level: levelSummary},
		// If the static files do not fit, the model is told to read them, so a partial copy is redundant.
		{candidates: d.sections[static], level: levelFull, isAtomic: true},
		{candidates: history, level: levelSummary},
		{candidates: slices.Concat(listFirstPass(constraints), d.sections[static], history), level: levelFull},
		{candidates: all, level: levelSummary},
		{candidates: all, level: levelFull},
	}
}

// fitToLimit selects each candidate's detail level within limit, and returns the text and its size. It uses a shorter frame only
// if that lets more essential candidates fit.
func (d *draft) fitToLimit(limit size) (string, size) {
	bestFrame, goalFits := bareFrame, false
	for _, f := range []frame{fullFrame, shortFrame, bareFrame} {
		text, used := d.fitWithFrame(f, limit)
		if !used.fitsIn(limit) {
			continue
		}
		if !d.isIncomplete() {
			return text, used
		}
		if !goalFits && !d.isGoalTruncated() {
			bestFrame, goalFits = f, true
		}
	}
	if text, used := d.fitWithFrame(bestFrame, limit); used.fitsIn(limit) {
		return text, used
	}
	return d.formatOverBudgetNotice(limit)
}

// fitWithFrame is fitToLimit for the frame f. The result exceeds limit only if f alone does.
func (d *draft) fitWithFrame(f frame, limit size) (string, size) {
	for _, c := range d.listCandidates() {
		c.level = levelOmitted
	}
	alloc := allocator{draft: d, remaining: limit.subtract(d.measureSize(f.title + f.request))}
	for _, r := range d.buildPriorityTiers() {
		alloc.allocateTier(r)
	}
	// The allocator does not count headings and notices, so measure the rendered text and undo allocations until it fits.
	for {
		text := d.render(f)
		used := d.measureSize(text)
		if used.fitsIn(limit) {
			// The candidates are sanitized already, but truncating or joining them can expose a tag.
			text = d.base.SanitizeForModel(text)
			used = d.measureSize(text)
		}
		if used.fitsIn(limit) || len(alloc.allocations) == 0 {
			return text, used
		}
		alloc.releaseExcess(used.subtract(limit))
	}
}

// formatOverBudgetNotice returns the longest over-budget notice that fits in limit.
func (d *draft) formatOverBudgetNotice(limit size) (string, size) {
	for _, text := range []string{"The briefing does not fit its budget; run `lore handoff`.\n", "Over budget.\n"} {
		if used := d.measureSize(text); used.fitsIn(limit) {
			return text, used
		}
	}
	return "", size{}
}

// An allocator distributes the remaining size over priority tiers.
type allocator struct {
	*draft
	remaining   size
	allocations []allocation
	isExhausted bool // a candidate did not fit, so none of lower priority may be added
}

type allocation struct {
	candidate     *candidate
	previousLevel detailLevel
	cost          size
}

func (c *allocator) allocateTier(r priorityTier) {
	start := len(c.allocations)
	for _, candidate := range r.candidates {
		if candidate.level >= r.level || candidate.level == levelOmitted && (c.isExhausted || r.level == levelFull) ||
			!c.loadCandidate(candidate) {
			continue
		}
		if c.raiseLevel(candidate, r.level) {
			continue
		}
		c.isExhausted = c.isExhausted || candidate.level == levelOmitted || candidate.section == goal || candidate.section == offLimits
		if r.isAtomic {
			for len(c.allocations) > start {
				c.undoLast()
			}
			return
		}
	}
}

func (c *allocator) raiseLevel(candidate *candidate, to detailLevel) bool {
	text, old := candidate.getText(to), candidate.getText(candidate.level)
	if extra := len(text) - len(old); extra > c.remaining.bytes || extra/maxBytesPerToken > c.remaining.tokens {
		return false
	}
	cost := c.measureSize(text).subtract(c.measureSize(old))
	if !cost.fitsIn(c.remaining) {
		return false
	}
	if text == candidate.getText(levelFull) {
		to = levelFull
	}
	c.allocations = append(c.allocations, allocation{candidate, candidate.level, cost})
	candidate.level, c.remaining = to, c.remaining.subtract(cost)
	return true
}

func (c *allocator) undoLast() size {
	last := c.allocations[len(c.allocations)-1]
	c.allocations = c.allocations[:len(c.allocations)-1]
	last.candidate.level, c.remaining = last.previousLevel, c.remaining.add(last.cost)
	return last.cost
}

// releaseExcess undoes the latest allocations until half of excess is freed; removed headings may free the rest. It undoes at
// most one allocation of an essential section.
func (c *allocator) releaseExcess(excess size) {
	half := size{excess.tokens / 2, excess.bytes / 2}
	for freed := c.undoLast(); len(c.allocations) > 0 && !half.fitsIn(freed); {
		if c.allocations[len(c.allocations)-1].candidate.section.isEssential() {
			return
		}
		freed = freed.add(c.undoLast())
	}
}

package handoff

import (
	"cmp"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/tokens"
	"github.com/lore/lore/kb/proposal"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

// A section is a heading of the briefing. They are declared in reading order.
type section int

const (
	goal section = iota
	next
	offLimits
	constraints
	task
	changes
	work
	static
	open
	successors
	pinned
	rejected
	decisions
	personal
	recent
	repository
	sectionCount
)

// sectionInfos has each section's heading, the noun for its candidates, and the command that lists them.
var sectionInfos = [sectionCount]struct{ heading, noun, fetch string }{
	goal:        {"Goal", "goal", "lore state"},
	next:        {"Next step", "next step", "lore state"},
	offLimits:   {"Off-limits", "off-limits", "lore list --layer static"},
	constraints: {"Constraints", "constraints", "lore list --kind constraint"},
	task:        {"For this task", "matches for the task", "lore search TOPIC"},
	changes:     {"For the changed files", "changed files", "lore why --diff"},
	work:        {"State of the work", "state of the work", "lore state"},
	static:      {"Context and conventions", "context and conventions", "lore list --layer static"},
	open:        {"Open shims and blockers", "open shims and blockers", "lore list --kind shim`, `lore list --kind blocker"},
	successors:  {"Later entries that affect the above", "successors", "lore handoff --explain"},
	personal:    {"Personal notes (the project's rules come first)", "personal notes", "lore list --scope user`, `lore list --scope private"},
	pinned:      {"Pinned", "pinned", "cat " + ChoicesFile},
	rejected:    {"Rejected approaches (do not retry)", "rejected approaches", "lore list --kind rejected"},
	decisions:   {"Decisions in force", "decisions", "lore list --kind decision"},
	recent:      {"Recent log", "log", "lore list --layer log --limit 50"},
	repository:  {"Git", "git", "git status`, `git log"},
}

// formatKey returns the key of s for pins and drops. It is stored in ChoicesFile, so the nouns must not change.
func (s section) formatKey() string { return "section:" + sectionInfos[s].noun }

// isEssential reports whether s has the highest priority for the budget.
func (s section) isEssential() bool {
	return s == goal || s == offLimits || s == successors || s == open
}

// A detailLevel selects how much of a candidate is rendered.
type detailLevel int

const (
	levelOmitted detailLevel = iota // only counted
	levelSummary                    // one line, with an id
	levelFull
)

// A candidate is a unit of text that the briefing may include.
type candidate struct {
	key         string // identifies it in pins, drops and omissions
	id          string // of the containing item; "" for git
	title       string
	path        string
	line        int
	layer       record.Layer  // set only for the static layer and the save file
	staticLines []ageing.Line // the statements of a static section
	item        *record.Item  // the entry or decision, once it is loaded
	section     section
	label       string // a subheading shared by adjacent candidates, such as "Changes"
	// load returns the rendering, or a reason for exclusion. It is called lazily, at most once.
	load            func() (rendering, Reason)
	rendering       rendering
	exclusionReason Reason
	level           detailLevel
}

// A rendering is a candidate's text at each detail level. Each text ends in a newline.
type rendering struct {
	summary, full string
	statements    []string // used to deduplicate candidates of lower priority
}

func (c *candidate) getText(f detailLevel) string {
	return [...]string{"", c.rendering.summary, c.rendering.full}[f]
}

func (c *candidate) getOmissionReason() Reason { return cmp.Or(c.exclusionReason, NoRoom) }

// isTruncated reports whether the size limit has reduced c below levelFull.
func (c *candidate) isTruncated() bool { return c.exclusionReason == "" && c.level != levelFull }

// isBriefed reports whether the model receives c, or loads it, or is told to read it.
func (c *candidate) isBriefed() bool {
	return c.level != levelOmitted || c.layer == record.Static && (c.exclusionReason == Imported || c.exclusionReason == "")
}

// A draft is the working state of Assemble.
type draft struct {
	catalog        *catalog.Snapshot // without personal notes
	base           *kb.Base
	options        Options
	unreviewed     kb.Unreviewed
	tree           *ageing.Tree
	state          savefile.State
	drifts         []savefile.Drift // of the state's checks
	choices        map[string]Choice
	matchRanks     map[string]int // by id: the 1-based rank of a match for the task or, without one, for the changed files
	gitSummary     git.Summary
	branchChanges  []string // the files that the commits of the branch change
	progress       progress // loaded only for a review
	proposals      proposal.Result
	sections       [sectionCount][]*candidate
	unlistedCounts [sectionCount]int // active items beyond the candidate limit
	queries        []sectionQuery
	candidateKeys  map[string]bool // of all candidates
	seenStatements map[string]bool
	tokenCounter   tokens.Counter
	problemsByFile map[string][]record.Problem // by file
	problems       []record.Problem
	err            error // the first failure to load a candidate
}

// addCandidate appends c to section s, unless a candidate with its key exists.
func (d *draft) addCandidate(s section, c *candidate) {
	if d.candidateKeys[c.key] {
		return
	}
	d.candidateKeys[c.key] = true
	c.section = s
	if d.getChoice(c) == Drop {
		c.exclusionReason = Dropped
	}
	d.sections[s] = append(d.sections[s], c)
}

// getChoice returns the choice for c, or else the choice for its section.
func (d *draft) getChoice(c *candidate) Choice {
	return cmp.Or(d.choices[c.key], d.choices[c.section.formatKey()])
}

// listCandidates returns all candidates in reading order.
func (d *draft) listCandidates() []*candidate { return slices.Concat(d.sections[:]...) }

// loadCandidate renders c if necessary, and reports whether it is eligible for the briefing.
func (d *draft) loadCandidate(c *candidate) bool {
	if c.load != nil && c.exclusionReason == "" {
		c.rendering, c.exclusionReason = c.load()
		c.load = nil
		if len(c.rendering.summary) >= len(c.rendering.full) {
			c.rendering.summary = c.rendering.full
		}
		if c.exclusionReason == "" && c.section != personal { // a personal note must not displace the project's statement
			d.markStatementsSeen(c.rendering.statements...)
		}
	}
	return c.exclusionReason == ""
}

func (d *draft) markStatementsSeen(statements ...string) {
	for _, statement := range statements {
		d.seenStatements[language.FoldStrictly(statement)] = true
	}
}

// isDuplicateStatement reports whether a candidate of higher priority contains statement.
func (d *draft) isDuplicateStatement(statement string) bool {
	folded := language.FoldStrictly(statement)
	return len(folded) >= minStatementBytes && d.seenStatements[folded]
}

func (d *draft) isIncomplete() bool {
	missing, _ := d.countOmitted(open)
	return d.isGoalTruncated() || missing > 0
}

func (d *draft) isGoalTruncated() bool {
	return slices.ContainsFunc(slices.Concat(d.sections[goal], d.sections[offLimits]), (*candidate).isTruncated)
}

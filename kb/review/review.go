package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/tokens"
	"github.com/lore/lore/kb/proposal"
	"github.com/lore/lore/kb/record"
)

// A Review holds the findings for one quarter.
type Review struct {
	Quarter  string   `json:"quarter"`
	Over     bool     `json:"over"` // it has ended, and so can be archived
	Archived bool     `json:"archived"`
	Pending  []string `json:"pending"` // every quarter with entries that is not archived
	Entries  int      `json:"entries"`
	Static   Size     `json:"static"`

	Proposals []proposal.Proposal `json:"proposals"`
	Unjudged  int                 `json:"unjudged"` // the number of items and lines that the assistant has not read

	Candidates []Point `json:"candidates"` // the best first
	Ageing     []Point `json:"ageing"`
	Topics     []Topic `json:"topics"` // every entry is in one
}

// A Concern is the reason that a point needs review.
type Concern string

// The concerns.
const (
	Candidate    Concern = "candidate" // it is probably a stable fact
	StillOpen    Concern = "open"      // a shim or a blocker
	StaleLine    Concern = "stale"     // a static line whose source has changed, or that is marked as corrected
	FilesMissing Concern = "gone"      // a cited file or guard test no longer exists
)

// A Point is one finding that needs a decision.
type Point struct {
	Concern Concern       `json:"concern"`
	Title   string        `json:"title"`
	Reason  string        `json:"reason"`
	Topic   string        `json:"topic"` // of a candidate; "" if it has none
	Dates   []string      `json:"dates"` // the days on which a candidate was logged
	Items   []record.Item `json:"items"` // oldest first; for a stale line, its source, or what replaced it
	// Line is set for a stale line.
	Line *ageing.Line `json:"line,omitempty"`
	// Suggestion is set for a candidate, and for a stale line that has a successor.
	Suggestion *Promotion `json:"suggestion,omitempty"`
}

// maxCandidates limits a session to about ten minutes.
const maxCandidates = 30

// Load reviews the quarter name, or the oldest unarchived quarter if name is "". Without models the comparison is lexical.
func Load(ctx context.Context, base *kb.Base, name string) (Review, error) {
	go tokens.Load()
	snapshot, err := base.ProjectSnapshot(ctx)
	if err != nil {
		return Review{}, err
	}
	q, pending, err := resolveQuarter(ctx, base, name)
	if err != nil {
		return Review{}, err
	}
	entries, err := q.listItems(ctx, snapshot, record.Log)
	if err != nil {
		return Review{}, err
	}
	static, err := loadStatic(snapshot, base.Dir.NewDraft())
	if err != nil {
		return Review{}, err
	}
	request, err := q.buildProposalRequest(ctx, snapshot)
	if err != nil {
		return Review{}, err
	}
	found, err := proposal.Find(ctx, base, request)
	if err != nil {
		return Review{}, err
	}
	r := Review{
		Quarter: q.String(), Over: q < QuarterOf(base.Now()), Archived: q.isArchived(snapshot), Pending: pending, Entries: len(entries),
		Static: static.measureSize(), Proposals: found.Proposals, Unjudged: found.UnjudgedCount, Topics: groupByTopic(entries),
	}
	r.Ageing, err = findAgeing(ctx, snapshot, q, entries, static)
	r.Candidates = findCandidates(clusterEntries(entries, r.Proposals), static, collectEntryIDs(r.Ageing))
	r.assignCandidateTopics()
	return r, cmp.Or(err, ctx.Err())
}

// resolveQuarter parses name, which defaults to the oldest unarchived quarter. It also returns the names of all unarchived ones.
func resolveQuarter(ctx context.Context, base *kb.Base, name string) (q Quarter, pending []string, err error) {
	if pending, err = ListPendingQuarters(ctx, base); err == nil {
		q, err = ParseQuarter(cmp.Or(name, append(pending, QuarterOf(base.Now()).String())[0]))
	}
	return q, pending, err
}

// findCandidates returns a point for each of the best clusters. It omits a cluster that has an entry in excludedIDs.
func findCandidates(clusters []*cluster, static *staticLayer, excludedIDs map[string]bool) []Point {
	ranked := slices.DeleteFunc(rankClusters(clusters), func(t *cluster) bool {
		return t.isResolved() || slices.ContainsFunc(t.entries, func(entry record.Item) bool { return excludedIDs[entry.ID] })
	})
	var points []Point
	for _, t := range ranked[:min(len(ranked), maxCandidates)] {
		_, reason := t.scoreStability()
		suggestion := static.fillSuggestions(Promotion{}, t.entries[:1]) // the other entries are repeats
		suggestion.IDs = listIDs(t.entries)
		points = append(points, Point{
			Concern: Candidate, Title: t.entries[0].Title, Reason: reason, Dates: t.listDates(), Items: t.entries, Suggestion: &suggestion,
		})
	}
	return points
}

// rankClusters returns the clusters with a non-zero stability score, best first.
func rankClusters(clusters []*cluster) []*cluster {
	scores := map[*cluster]float64{}
	var rankedClusters []*cluster
	for _, t := range clusters {
		if score, reason := t.scoreStability(); reason != "" {
			scores[t], rankedClusters = score, append(rankedClusters, t)
		}
	}
	slices.SortStableFunc(rankedClusters, func(a, b *cluster) int { return cmp.Compare(scores[b], scores[a]) })
	return rankedClusters
}

func (r *Review) assignCandidateTopics() {
	topicOf := map[string]string{}
	for _, topic := range r.Topics {
		for _, entry := range topic.Entries {
			if topic.Name != otherTopic {
				topicOf[entry.ID] = topic.Name
			}
		}
	}
	for i := range r.Candidates {
		r.Candidates[i].Topic = topicOf[r.Candidates[i].Items[0].ID]
	}
}

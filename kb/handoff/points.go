package handoff

import (
	"context"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Topic is a part of the briefing that a model should be able to restate.
type Topic string

// The topics.
const (
	TopicGoal        Topic = "goal"
	TopicConstraints Topic = "constraints"
	TopicOffLimits   Topic = "off-limits"
	TopicRejected    Topic = "rejected"
	TopicNext        Topic = "next"
)

// A Point is one statement of a briefing.
type Point struct {
	Topic Topic  `json:"topic"`
	ID    string `json:"id"`
	Text  string `json:"text"`
	Title string `json:"-"` // an alternative phrasing, or ""
}

// ExtractPoints returns the statements under each Topic that the briefing for o contains or refers to.
func ExtractPoints(ctx context.Context, base *kb.Base, o Options) ([]Point, error) {
	d, _, err := assembleDraft(ctx, base, o)
	if err != nil {
		return nil, err
	}
	var points []Point
	for _, t := range []struct {
		topic   Topic
		section section
	}{
		{TopicGoal, goal}, {TopicConstraints, constraints}, {TopicOffLimits, offLimits},
		{TopicRejected, rejected}, {TopicRejected, task}, {TopicRejected, changes}, {TopicNext, next},
	} {
		for _, c := range d.sections[t.section] {
			if c.isBriefed() && (t.section != task && t.section != changes || strings.HasPrefix(c.rendering.summary, "- "+rejectedTag)) {
				points = append(points, d.extractPoints(c, t.topic)...)
			}
		}
	}
	return points, nil
}

func (d *draft) extractPoints(c *candidate, topic Topic) []Point {
	point := func(title, text string) Point {
		text = markdown.CollapseWhitespace(d.base.SanitizeForModel(text))
		return Point{Topic: topic, ID: c.id, Title: d.base.SanitizeForModel(title), Text: text}
	}
	if c.layer == record.State {
		return []Point{point("", c.title)}
	}
	if c.layer != record.Static {
		return []Point{point(c.title, c.rendering.statements[0])}
	}
	var points []Point
	for _, statement := range c.staticLines {
		if !strings.HasSuffix(statement.Text, ":") { // skip list introductions
			points = append(points, point("", statement.Text))
		}
	}
	return points
}

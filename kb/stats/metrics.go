package stats

import (
	"fmt"
	"math"
	"slices"

	"github.com/lore/lore/kb/usage"
)

// A Metric is one of the three metrics of the memory's effectiveness.
type Metric struct {
	Name        string    `json:"name"` // repeats, answer or turns
	Title       string    `json:"title"`
	Target      string    `json:"target"`
	Display     string    `json:"reading"` // Value as text, or "no data yet"
	Source      string    `json:"source"`  // how the data is collected
	Value       float64   `json:"value"`   // repeats a week, seconds or turns
	Samples     int       `json:"samples"` // 0 if there is no data yet
	IsMet       bool      `json:"met"`
	IsEvaluated bool      `json:"judged"` // whether there is enough data to evaluate Met
	Weekly      []float64 `json:"weekly"` // a value for each of Stats.Weeks
}

const (
	noData = "no data yet"

	targetSeconds = 30
	targetTurns   = 2

	// trendWeeks is the averaging window for repeats, which are compared with the preceding window.
	trendWeeks = 4
	// medianWindowSize is the window of a median, short enough to reflect a change within days.
	medianWindowSize = 20
)

func computeMetrics(all []usage.Event, c calendar) []Metric {
	filterEvents := func(kind usage.EventKind) []usage.Event {
		return slices.DeleteFunc(slices.Clone(all), func(e usage.Event) bool { return e.Kind != kind || e.Date.After(c.today) })
	}
	answers := computeMedianMetric(filterEvents(usage.AnswerEvent), c, "%g s, median of %d", Metric{
		Name: "answer", Title: "Time to an answer", Target: fmt.Sprintf("under %d s", targetSeconds),
		Source: "timed from opening search in the UI to opening a hit",
	})
	answers.IsMet = answers.IsEvaluated && answers.Value < targetSeconds
	starts := computeMedianMetric(filterEvents(usage.TurnsEvent), c, "%g, median of %d", Metric{
		Name: "turns", Title: "Turns until productive", Target: fmt.Sprintf("1-%d", targetTurns),
		Source: `given with "lore verify --turns N"`,
	})
	starts.IsMet = starts.IsEvaluated && starts.Value <= targetTurns
	return []Metric{computeRepeatMetric(filterEvents(usage.RepeatEvent), c), answers, starts}
}

func computeRepeatMetric(events []usage.Event, c calendar) Metric {
	s := Metric{
		Name: "repeats", Title: "Repeats caught", Target: "falling", Display: noData, Samples: len(events),
		Source: "counted when a new note repeats what is recorded",
		Weekly: aggregateWeekly(events, c, func(values []float64) float64 { return float64(len(values)) }),
	}
	if len(events) == 0 {
		return s
	}
	var recent, before float64
	observedWeeks := 0
	for _, e := range events {
		age := int(c.today.Sub(e.Date) / week)
		observedWeeks = max(observedWeeks, age+1)
		if age < trendWeeks {
			recent++
		} else if age < 2*trendWeeks {
			before++
		}
	}
	// Weeks before the first event are excluded, since lore may not have been in use.
	s.Value = roundToTenths(recent / float64(min(observedWeeks, trendWeeks)))
	s.Display = fmt.Sprintf("%g a week", s.Value)
	if s.IsEvaluated = observedWeeks > trendWeeks; s.IsEvaluated {
		earlier := roundToTenths(before / float64(min(observedWeeks-trendWeeks, trendWeeks)))
		s.IsMet = s.Value < earlier || recent == 0
		s.Display += fmt.Sprintf(", was %g", earlier)
	}
	return s
}

// computeMedianMetric fills in the metric s from the median of samples, which, unlike the mean, is robust to one outlier.
func computeMedianMetric(samples []usage.Event, c calendar, format string, s Metric) Metric {
	s.Samples, s.IsEvaluated, s.Display, s.Weekly = len(samples), len(samples) > 0, noData, aggregateWeekly(samples, c, computeMedian)
	var latest []float64
	for _, e := range samples[max(0, len(samples)-medianWindowSize):] {
		latest = append(latest, e.Value)
	}
	if s.IsEvaluated {
		s.Value = computeMedian(latest)
		s.Display = fmt.Sprintf(format, s.Value, len(latest))
	}
	return s
}

func aggregateWeekly(events []usage.Event, c calendar, aggregate func([]float64) float64) []float64 {
	values := make([][]float64, weekCount)
	for _, e := range events {
		if i, isInRange := c.getWeekIndex(e.Date); isInRange {
			values[i] = append(values[i], e.Value)
		}
	}
	aggregates := make([]float64, weekCount)
	for i := range aggregates {
		aggregates[i] = aggregate(values[i])
	}
	return aggregates
}

func computeMedian(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return roundToTenths((values[(len(values)-1)/2] + values[len(values)/2]) / 2)
}

func roundToTenths(value float64) float64 { return math.Round(value*10) / 10 }

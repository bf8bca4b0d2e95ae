package demo

import (
	"fmt"
	"time"

	"github.com/pelletier/go-toml/v2"
)

const (
	// lastDay is the number of working days that a history file spreads its steps over.
	lastDay = 65
	// minRecentDays is the minimum span of the recent steps. Early in a quarter they start in the previous one.
	minRecentDays = 21
	// stepGap separates two steps that map to one day with their times out of order.
	stepGap = 25 * time.Minute
)

// loadSteps returns the steps in order, dated so that the last ones are today's and none is after now.
func loadSteps(now time.Time) ([]step, error) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 12, 0, 0, 0, time.UTC)
	quarter := today.AddDate(0, -int(now.Month()-1)%3, 1-now.Day())
	recent := today.AddDate(0, 0, -minRecentDays)
	if quarter.Before(recent) {
		recent = quarter
	}
	var steps []step
	var previous time.Time
	for _, part := range []struct {
		file string
		days []time.Time
	}{
		{"1-archived.toml", listWorkingDays(quarter.AddDate(0, -6, 0), quarter.AddDate(0, -3, 0))},
		{"2-due.toml", listWorkingDays(quarter.AddDate(0, -3, 0), recent)},
		{"3-recent.toml", append(listWorkingDays(recent, today), today)},
	} {
		loaded, err := readSteps(part.file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", part.file, err)
		}
		for _, s := range loaded {
			var day, hour, minute int
			if _, err := fmt.Sscanf(s.When, "%d %d:%d", &day, &hour, &minute); err != nil || day < 1 || day > lastDay {
				return nil, fmt.Errorf(`%s: invalid time %q: expected "DAY HH:MM" with a day from 1 to %d`, part.file, s.When, lastDay)
			}
			date := part.days[(day-1)*(len(part.days)-1)/(lastDay-1)]
			s.timestamp = time.Date(date.Year(), date.Month(), date.Day(), hour, minute, 0, 0, now.Location())
			if s.timestamp.Before(previous) {
				s.timestamp = previous.Add(stepGap)
			}
			if s.timestamp.After(now) {
				s.timestamp = now
			}
			steps, previous = append(steps, s), s.timestamp
		}
	}
	return steps, nil
}

func readSteps(name string) ([]step, error) {
	file, err := sample.Open("sample/history/" + name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var history struct{ Step []step }
	err = toml.NewDecoder(file).DisallowUnknownFields().Decode(&history)
	return history.Step, err
}

func listWorkingDays(from, before time.Time) []time.Time {
	var days []time.Time
	for day := from; day.Before(before); day = day.AddDate(0, 0, 1) {
		if day.Weekday() != time.Saturday && day.Weekday() != time.Sunday {
			days = append(days, day)
		}
	}
	return days
}

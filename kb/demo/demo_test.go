package demo

import (
	"slices"
	"testing"
	"time"

	"github.com/lore/lore/kb/review"
)

func TestStepDatesAreValidOnAnyDay(t *testing.T) {
	zone := time.FixedZone("east", 13*60*60)
	for day := range 366 {
		now := time.Date(2028, 1, 1+day, day%2*23, 0, 30, 0, zone)
		if day%7 != 0 && now.Day() > 2 && now.Day() < 30 {
			continue
		}
		steps, err := loadSteps(now)
		if err != nil {
			t.Fatal(err)
		}
		last := steps[len(steps)-1].timestamp
		if last.After(now) || last.YearDay() != now.YearDay() {
			t.Fatalf("at %s the history ends at %s", now, last)
		}
		if !slices.IsSortedFunc(steps, func(a, b step) int { return a.timestamp.Compare(b.timestamp) }) {
			t.Fatalf("at %s the steps are out of order", now)
		}
		archived := steps[slices.IndexFunc(steps, func(s step) bool { return s.Archive })].timestamp
		if present := review.QuarterOf(now); review.QuarterOf(steps[0].timestamp) != present-2 || review.QuarterOf(archived) != present-1 {
			t.Fatalf("at %s the history starts at %s, and is archived at %s", now, steps[0].timestamp, archived)
		}
	}
}

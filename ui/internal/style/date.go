package style

import (
	"strings"
	"time"

	"github.com/lore/lore/ui/internal/layout"
)

// The components of the date layout. The weekday and the year are optional.
const weekdayLayout, dayMonthLayout, yearLayout = "Mon ", "02 Jan", " 2006"

// FormatShortDate formats a YYYY-MM-DD date as "22 Apr", padded to a fixed width.
func FormatShortDate(date string) string {
	return layout.Fit(reformatDate(date, dayMonthLayout), len(dayMonthLayout))
}

// FormatDate formats a YYYY-MM-DD date as "22 Apr", or as "22 Apr 2025" outside the year of now.
func FormatDate(date string, now time.Time) string {
	return reformatDate(date, dayMonthLayout+selectYearLayout(date, now))
}

// FormatDateWithYear formats a YYYY-MM-DD date as "22 Apr 2026".
func FormatDateWithYear(date string) string { return reformatDate(date, dayMonthLayout+yearLayout) }

// FormatDateWithWeekday formats a YYYY-MM-DD date as "Wed 22 Apr", adding the year outside the year of now.
func FormatDateWithWeekday(date string, now time.Time) string {
	return reformatDate(date, weekdayLayout+dayMonthLayout+selectYearLayout(date, now))
}

// FormatFullDate formats a YYYY-MM-DD date as "Wed 22 Apr 2026".
func FormatFullDate(date string) string {
	return reformatDate(date, weekdayLayout+dayMonthLayout+yearLayout)
}

func selectYearLayout(date string, now time.Time) string {
	if strings.HasPrefix(date, now.Format("2006-")) {
		return ""
	}
	return yearLayout
}

// reformatDate formats date with pattern. An invalid date is returned sanitised but otherwise unchanged.
func reformatDate(date, pattern string) string {
	day, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return SanitizeLine(date)
	}
	return day.Format(pattern)
}

// Package usage records the events from which package stats computes its metrics.
//
// Events are stored in the checkout's local directory, one per line, such as "2026-04-22 answer 8.5": a date, a kind and a
// number, and never user text. Recording is safe across processes, and never returns an error.
package usage

import (
	"context"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/store"
)

const (
	eventsFile         = "usage.log"
	disabledMarkerFile = "usage.off"
)

// An EventKind says what an Event measures.
type EventKind string

// The event kinds.
const (
	RepeatEvent EventKind = "repeat"
	AnswerEvent EventKind = "answer" // in seconds
	TurnsEvent  EventKind = "turns"
)

// maxSearchDuration excludes a search box that was left idle.
const maxSearchDuration = 10 * time.Minute

// RecordRepeat records that a write was detected as a duplicate.
func RecordRepeat(base *kb.Base) { recordEvent(base, RepeatEvent, 1) }

// RecordAnswerTime records the time elapsed between opening search and opening a result.
func RecordAnswerTime(base *kb.Base, elapsed time.Duration) {
	if 0 <= elapsed && elapsed <= maxSearchDuration {
		recordEvent(base, AnswerEvent, elapsed.Seconds())
	}
}

// RecordTurns records the number of turns that a new assistant needed to become productive.
func RecordTurns(base *kb.Base, turnCount int) {
	if turnCount > 0 {
		recordEvent(base, TurnsEvent, float64(turnCount))
	}
}

func recordEvent(base *kb.Base, kind EventKind, value float64) {
	if !base.HasMemory() || !IsRecording(base) {
		return
	}
	path, err := base.Dir.PrepareLocalPath(eventsFile)
	if err != nil {
		return
	}
	// A short append is atomic, so writers need no lock.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return
	}
	defer file.Close()
	_, _ = fmt.Fprintf(file, "%s %s %g\n", base.Now().Format(time.DateOnly), kind, math.Round(value*10)/10)
}

// IsRecording reports whether events are recorded.
func IsRecording(base *kb.Base) bool {
	return !base.Dir.Exists(store.LocalDir+"/"+disabledMarkerFile) && !isTrackingDisabled()
}

// isTrackingDisabled reports whether the DO_NOT_TRACK environment variable is set to a true value.
func isTrackingDisabled() bool {
	value := os.Getenv("DO_NOT_TRACK")
	isSet, err := strconv.ParseBool(value)
	return isSet || err != nil && value != ""
}

// An Event is one line of the usage log.
type Event struct {
	Date  time.Time
	Kind  EventKind
	Value float64
}

// ReadEvents returns the recorded events, oldest first. It skips invalid lines, such as one truncated by a full disk.
func ReadEvents(base *kb.Base) []Event {
	data, _ := base.Dir.ReadFile(store.LocalDir + "/" + eventsFile)
	var events []Event
	for line := range strings.Lines(string(data)) {
		fields := strings.Fields(line)
		if len(fields) != 3 {
			continue
		}
		day, dateErr := time.Parse(time.DateOnly, fields[0])
		value, valueErr := strconv.ParseFloat(fields[2], 64)
		if dateErr == nil && valueErr == nil && 0 <= value && value <= math.MaxInt32 {
			events = append(events, Event{day, EventKind(fields[1]), value})
		}
	}
	return events
}

// SetRecording enables or disables recording in this checkout, and reports whether it is now enabled. DO_NOT_TRACK overrides
// it.
func SetRecording(ctx context.Context, base *kb.Base, on bool) (recording bool, err error) {
	if err := base.Recover(ctx); err != nil {
		return false, err
	}
	if on {
		err = base.Dir.RemoveLocal(disabledMarkerFile)
	} else {
		err = base.Dir.WriteLocal(disabledMarkerFile, []byte("lore records no usage events while this file exists.\n"))
	}
	if err != nil {
		return false, fmt.Errorf("%w; make the directory writable, or set DO_NOT_TRACK=1", err)
	}
	return IsRecording(base), nil
}

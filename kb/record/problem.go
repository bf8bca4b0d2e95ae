package record

import (
	"errors"
	"fmt"
)

// A Severity determines whether a problem fails a check.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A Problem is a diagnostic with a location and a remedy. The CLI prints it, and the UI navigates to it.
type Problem struct {
	Rule     string   `json:"rule"` // stable, for scripts
	Severity Severity `json:"severity"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`    // 0 when it concerns the whole file
	Message  string   `json:"message"` // never quotes a secret
	Remedy   string   `json:"remedy"`
}

func (p Problem) Error() string {
	location := p.Path
	if p.Line > 0 {
		location = fmt.Sprintf("%s:%d", p.Path, p.Line)
	}
	return fmt.Sprintf("%s: %s; %s", location, p.Message, p.Remedy)
}

// ErrChanged reports that a file was modified after a write to it was planned.
var ErrChanged = errors.New("was changed meanwhile")

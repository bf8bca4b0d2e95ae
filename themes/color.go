package themes

import (
	"fmt"
	"strconv"
	"strings"
)

// A Color is "#rrggbb", a terminal palette index from "0" to "255", or "" (the zero value) for the terminal's default colour.
type Color struct{ notation string }

// String returns the colour in its source notation.
func (c Color) String() string { return c.notation }

// UnmarshalText parses text, and returns an error if it is not a valid colour.
func (c *Color) UnmarshalText(text []byte) error {
	s := string(text)
	digits, isHex := strings.CutPrefix(s, "#")
	_, hexErr := strconv.ParseUint(digits, 16, 24)
	_, indexErr := strconv.ParseUint(s, 10, 8)
	if s == "" || indexErr == nil || isHex && len(digits) == 6 && hexErr == nil {
		c.notation = s
		return nil
	}
	return fmt.Errorf(`invalid colour %q: expected "#rrggbb" or a number from "0" to "255"`, s)
}

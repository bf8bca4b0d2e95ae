package host

import (
	"bytes"
	"os"

	"github.com/charmbracelet/x/ansi"
)

const (
	responsePrefix = "\x1b]11;"
	// maxResponseLength exceeds the length of "rgba:ffff/ffff/ffff/ffff" with its delimiters. Longer input is treated as keys.
	maxResponseLength = 48
)

// An Input filters background colour responses out of the terminal's input, because bubbletea would parse them as keys.
type Input struct {
	*os.File
	// OnBackground is called for each response.
	OnBackground func(light bool)

	pending []byte // the prefix of an incomplete response
}

func (in *Input) Read(p []byte) (int, error) {
	start := copy(p, in.pending)
	n, err := in.File.Read(p[start:])
	return copy(p, in.filterResponses(p[:start+n])), err
}

// filterResponses returns data without background colour responses.
func (in *Input) filterResponses(data []byte) []byte {
	in.pending = nil
	keys, response, found := bytes.Cut(data, []byte(responsePrefix))
	if !found {
		// A lone ESC is the Esc key, so it must not be buffered.
		for size := len(responsePrefix) - 1; size > 1; size-- {
			if rest, ok := bytes.CutSuffix(data, []byte(responsePrefix[:size])); ok {
				in.pending = []byte(responsePrefix[:size])
				return rest
			}
		}
		return data
	}
	end := bytes.IndexAny(response, "\a\\")
	if end < 0 {
		if len(response) < maxResponseLength {
			in.pending = bytes.Clone(data[len(keys):])
			return keys
		}
		return data
	}
	if color := ansi.XParseColor(string(bytes.TrimSuffix(response[:end], []byte("\x1b")))); color != nil {
		r, g, b, _ := color.RGBA()
		in.OnBackground(299*r+587*g+114*b > 1000*0x7fff) // luma, with the BT.601 coefficients
	}
	return append(keys, in.filterResponses(response[end+1:])...)
}

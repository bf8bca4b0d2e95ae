// Package host connects the UI to the terminal, the editor, the clipboard and the file system.
package host

import (
	"cmp"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/atotto/clipboard"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/settings"
)

// A Terminal is the controlling terminal of the process.
type Terminal struct {
	root      string
	settings  settings.Settings
	queryOnce sync.Once
}

// New returns the terminal, for a project at root.
func New(root string, s settings.Settings) *Terminal { return &Terminal{root: root, settings: s} }

// DetectCapabilities derives the terminal's capabilities from the settings and the environment, without querying it.
func (t *Terminal) DetectCapabilities() style.Terminal {
	colors := termenv.NewOutput(os.Stdout, termenv.WithTTY(true)).EnvColorProfile()
	capabilities := style.Terminal{Colors: colors, ASCII: isASCIILocale(), Light: t.settings.Background == "light"}
	if t.settings.ASCII != nil {
		capabilities.ASCII = *t.settings.ASCII
	}
	if t.settings.Background == "auto" { // initial value, until the terminal responds to the query
		colorPair := os.Getenv("COLORFGBG")
		capabilities.Light = strings.HasSuffix(colorPair, ";15") || strings.HasSuffix(colorPair, ";7")
	}
	return capabilities
}

// isASCIILocale reports whether the locale is set and is not UTF-8. Windows and containers set none, and support Unicode.
func isASCIILocale() bool {
	locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
	return locale != "" && !strings.Contains(locale, "utf")
}

// Configure enables mouse reporting and, on the first call, queries the background colour. It does not wait for the response, which
// Input extracts from the input stream.
func (t *Terminal) Configure() tea.Cmd {
	queryBackground := func() tea.Msg {
		t.queryOnce.Do(func() {
			if t.settings.Background == "auto" && runtime.GOOS != "windows" && os.Getenv("TERM") != "linux" {
				_, _ = os.Stdout.WriteString(ansi.RequestBackgroundColor) // on failure, the initial value remains
			}
		})
		return nil
	}
	if !t.settings.Mouse {
		return queryBackground
	}
	return tea.Batch(queryBackground, tea.EnableMouseCellMotion)
}

// Copy sends text to the terminal (OSC 52, which works over ssh) and to the system clipboard. confirmed is true only if the
// system clipboard accepted it, because terminals send no acknowledgement.
func (t *Terminal) Copy(text string) (confirmed bool, err error) {
	_, err = os.Stdout.WriteString(ansi.SetSystemClipboard(text))
	if clipboard.WriteAll(text) == nil {
		return true, nil
	}
	return false, err
}

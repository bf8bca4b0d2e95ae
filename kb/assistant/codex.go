package assistant

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const (
	codexConfig   = ".codex/config.toml"
	codexTable    = "[mcp_servers.lore]\ncommand = \"lore\"\nargs = [\"mcp\"]\n"
	codexKeyCount = 2 // in codexTable
)

// codexServer is the server's table in Codex's configuration.
type codexServer struct{}

// parseCodexEntry returns the keys of lore's table, or nil.
func parseCodexEntry(text string) (map[string]any, error) {
	var config struct {
		Servers struct{ Lore map[string]any } `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), &config)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	if err != nil {
		return nil, newInvalidFileError(codexConfig, fmt.Errorf("not valid TOML (%w)", err))
	}
	return config.Servers.Lore, nil
}

func (codexServer) read(files Files) (data []byte, entry map[string]any, err error) {
	if data, err = files.Read(codexConfig); err == nil {
		entry, err = parseCodexEntry(string(data))
	}
	return data, entry, err
}

func (c codexServer) isPresent(files Files) bool {
	_, entry, err := c.read(files)
	return err == nil && entry != nil
}

func (c codexServer) add(files Files) error {
	data, entry, err := c.read(files)
	if err != nil || entry != nil {
		return err
	}
	data = appendLines(data, codexTable)
	if _, err := parseCodexEntry(string(data)); err != nil {
		return newInvalidFileError(codexConfig, errors.New("mcp_servers is written inline, where no [mcp_servers.lore] table can join it"))
	}
	return files.Write(codexConfig, data)
}

func (c codexServer) remove(files Files) error {
	data, entry, err := c.read(files)
	if err != nil || entry == nil {
		return err
	}
	data, found := removeLines(data, codexTable)
	if remainingEntry, err := parseCodexEntry(string(data)); !found || len(entry) != codexKeyCount || remainingEntry != nil || err != nil {
		return &modifiedEntryError{codexConfig}
	}
	return files.Write(codexConfig, data)
}

// appendLines returns data followed by a newline and lines, or only lines if data is nil.
func appendLines(data []byte, lines string) []byte {
	if data == nil {
		return []byte(lines)
	}
	return []byte(string(data) + strings.ReplaceAll("\n"+lines, "\n", detectNewline(string(data))))
}

// removeLines is the inverse of appendLines, for lines at any offset in data.
func removeLines(data []byte, lines string) (rest []byte, found bool) {
	newline := detectNewline(string(data))
	lines = strings.ReplaceAll(lines, "\n", newline)
	if after, first := strings.CutPrefix(string(data), lines); first {
		if after == "" {
			return nil, true
		}
		return []byte(after), true
	}
	before, after, found := strings.Cut(string(data), newline+lines)
	if after != "" && !strings.HasSuffix(before, "\n") {
		before += newline
	}
	return append([]byte{}, before+after...), found
}

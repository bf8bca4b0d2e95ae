// Package config reads lore.toml, the settings that a team shares.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // the time zone must load on machines without a zoneinfo database

	"github.com/pelletier/go-toml/v2"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// Format is the newest file format that this program writes.
const Format = 1

// Config is the content of lore.toml, with defaults for omitted keys.
type Config struct {
	Format              int      `toml:"format"`
	Timezone            string   `toml:"timezone"`
	DecisionDirectories []string `toml:"decision_folders"` // "!x" excludes x; earlier releases would reject a second key
	Limits              Limits   `toml:"limits"`
	Secrets             Secrets  `toml:"secrets"`

	// Zone is the location that Timezone names, or the local time zone if Timezone is empty.
	Zone *time.Location `toml:"-"`
}

// Limits are advisory size limits, in lines.
type Limits struct {
	StaticLines   int `toml:"static_lines"`
	DecisionLines int `toml:"decision_lines"`
}

// Secrets configures the secret scan.
type Secrets struct {
	Allow []string `toml:"allow"` // hashes of false positives
}

// Default returns the configuration of a base without lore.toml.
func Default() Config {
	return Config{Format: Format, Limits: Limits{StaticLines: 200, DecisionLines: 40}, Zone: time.Local}
}

// Load reads lore.toml from root, if it exists. It reports invalid content as a record.Problem.
func Load(root fs.FS) (Config, error) {
	data, err := fs.ReadFile(root, record.ConfigFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return Default(), fmt.Errorf("%w; make it readable, or remove it to use the defaults", err)
	}
	file := markdown.Parse(data)
	c := Default()
	err = toml.NewDecoder(strings.NewReader(file.Text())).DisallowUnknownFields().Decode(&c)
	if c.Format > Format {
		// A newer format may redefine its keys, so they are not validated. Reads are allowed; writes are rejected.
		if zone, err := LoadZone(c.Timezone); err == nil {
			c.Zone = zone
		}
		return c, nil
	}
	if err != nil {
		return Default(), convertDecodeError(err, file.Lines)
	}
	if key, message, remedy := c.normalize(); key != "" {
		return Default(), newProblem(findKeyLine(key, file.Lines), key+": "+message, remedy)
	}
	return c, nil
}

// normalize normalises c and derives its computed fields. It returns the first invalid key, or "".
func (c *Config) normalize() (key, message, remedy string) {
	switch {
	case c.Format < 1:
		return "format", fmt.Sprintf("invalid format %d", c.Format), "write format = 1"
	case c.Limits.StaticLines < 1:
		return "static_lines", "the limit must be greater than 0", "the default is 200"
	case c.Limits.DecisionLines < 1:
		return "decision_lines", "the limit must be greater than 0", "the default is 40"
	}
	for i, directory := range c.DecisionDirectories {
		name := strings.TrimPrefix(directory, "!")
		cleaned := path.Clean(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
		c.DecisionDirectories[i] = strings.TrimSuffix(directory, name) + cleaned
		if directory == "" || directory == "!" { // path.Clean would return ".", the project root
			c.DecisionDirectories[i] = record.DecisionDir
		}
		if !filepath.IsLocal(cleaned) {
			return "decision_folders", fmt.Sprintf("%q is outside the project", directory), `give a path from the project root, such as "docs/rfcs"`
		}
	}
	if c.Timezone != "" {
		zone, err := LoadZone(c.Timezone)
		if err != nil {
			return "timezone", fmt.Sprintf("%q is no time zone", c.Timezone), zoneRemedy
		}
		c.Zone = zone
	}
	return "", "", ""
}

const zoneRemedy = `use an IANA name such as "Europe/Berlin" or "UTC"`

// LoadZone returns the time zone with the IANA name.
func LoadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, fmt.Errorf("%q is no time zone; %s", name, zoneRemedy)
	}
	return zone, nil
}

// CheckWritable returns an error if c.Format is newer than the format that this program writes.
func (c Config) CheckWritable() error {
	if c.Format > Format {
		return fmt.Errorf("nothing was written: %s says format = %d, and this lore writes only format %d; install a newer lore",
			record.ConfigFile, c.Format, Format)
	}
	return nil
}

func convertDecodeError(err error, lines []string) error {
	if unknownKeyError, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknownKeyError.Errors[0]
		line, _ := first.Position()
		return newProblem(line, "unknown key "+strings.Join(first.Key(), "."),
			"the keys are format, timezone, decision_folders, limits.static_lines, limits.decision_lines and secrets.allow")
	}
	line, message := 0, strings.TrimPrefix(err.Error(), "toml: ")
	if decodeError, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = decodeError.Position()
	}
	if strings.Contains(message, "struct field") {
		message = "the value is of the wrong type" // the decoder's message names Go types
	}
	if line > 0 && line <= len(lines) {
		if i := strings.IndexAny(lines[line-1], "\u00a0\u3000“”‘’"); i >= 0 && !strings.ContainsAny(lines[line-1][:i], `"'#`) {
			message = "it has a typographic space or quote; type a plain one"
		}
		if key, _, found := strings.Cut(lines[line-1], "="); found {
			message = strings.TrimSpace(key) + ": " + message
		}
	}
	return newProblem(line, message, `correct the line: text goes in "quotes", numbers go bare, lists go in [brackets]`)
}

func findKeyLine(key string, lines []string) int {
	assignment := regexp.MustCompile(`^[^#]*\b` + key + `["']?\s*=`)
	for i, line := range lines {
		if assignment.MatchString(line) {
			return i + 1
		}
	}
	return 0
}

func newProblem(line int, message, remedy string) error {
	return record.Problem{Rule: "config", Severity: record.Error, Path: record.ConfigFile, Line: line, Message: message, Remedy: remedy}
}

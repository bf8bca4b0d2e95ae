// Package scaffold creates a knowledge base, prefilled from the project's manifests.
package scaffold

import (
	"cmp"
	"context"
	_ "embed"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/config"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

var (
	//go:embed templates/CONTEXT.md
	contextTemplate string
	//go:embed templates/CONVENTIONS.md
	conventionsTemplate string
	//go:embed templates/lore.toml
	configTemplate string
)

// Result describes the creation of a base.
type Result struct {
	Created  []string `json:"created"`
	Kept     []string `json:"kept"`     // files that already existed
	Timezone string   `json:"timezone"` // the value now in lore.toml

	Records []record.DirectoryCount `json:"records"` // the record directories that are read in place
}

// Init creates a knowledge base, or adds the files that an existing one lacks. It never overwrites a file.
// timezone is an IANA name, or "" for the machine's zone.
func Init(base *kb.Base, timezone string) *kb.Write[Result] {
	return kb.NewWrite(base, kb.NeedsNothing, func(ctx context.Context, tx *kb.Tx) (Result, error) {
		tx.SetSummary("init")
		result, err := Stage(tx, timezone)
		result.Records = tx.CountRecordsByDirectory(ctx)
		return result, err
	})
}

// Stage adds to tx the files of a new base that are neither on disk nor staged, ignoring case. An empty timezone selects the
// machine's.
func Stage(tx *kb.Tx, timezone string) (Result, error) {
	timezone = cmp.Or(timezone, detectTimezone())
	if _, err := config.LoadZone(timezone); err != nil {
		return Result{}, err
	}
	result := Result{Created: []string{}, Kept: []string{}, Timezone: tx.Config().Timezone}
	for _, file := range []struct{ name, text string }{
		{record.ContextFile, renderContext(tx)},
		{record.ConventionsFile, conventionsTemplate},
		{record.ConfigFile, strings.Replace(configTemplate, `"UTC"`, strconv.Quote(timezone), 1)},
		{record.AttributesFile, "daily-log/*.md merge=union\n"},
		{record.IndexFile, "# Index\n"},
	} {
		siblings, err := tx.List(path.Dir(file.name))
		if err != nil {
			return Result{}, err
		}
		if i := slices.IndexFunc(siblings, func(name string) bool { return strings.EqualFold(name, file.name) }); i >= 0 {
			result.Kept = append(result.Kept, siblings[i])
			continue
		}
		if err := tx.Write(file.name, []byte(file.text)); err != nil {
			return Result{}, err
		}
		result.Created = append(result.Created, file.name)
	}
	if slices.Contains(result.Created, record.ConfigFile) {
		result.Timezone = timezone
	}
	return result, nil
}

// renderContext returns CONTEXT.md with the detected items below their prompts.
func renderContext(tx *kb.Tx) string {
	found := summarizeProject(tx.Dir)
	file := markdown.Parse([]byte(contextTemplate))
	lists := map[string][]string{"Stack": found.stack, "Commands": found.commands}
	for _, section := range slices.Backward(markdown.SplitSections(file.Lines, markdown.Scan(file.Lines))) {
		var lines []string
		for _, item := range lists[section.Title] {
			if len(tx.FindSecrets(item)) == 0 { // a line with a secret would make the write fail
				lines = append(lines, "- "+item)
			}
		}
		if len(lines) > 0 {
			file.Splice(section.End, section.End, append([]string{""}, lines...)...)
		}
	}
	return file.Text()
}

// detectTimezone returns the IANA name of the machine's zone, or "UTC" if it is unknown.
func detectTimezone() string {
	var names []string
	if zone, set := os.LookupEnv("TZ"); set {
		names = []string{strings.TrimPrefix(zone, ":")}
	} else {
		link, _ := os.Readlink("/etc/localtime")
		text, _ := os.ReadFile("/etc/timezone")
		names = []string{link, strings.TrimSpace(string(text))}
	}
	for _, name := range names {
		if _, after, isPath := strings.Cut(name, "zoneinfo/"); isPath {
			name = after
		}
		if _, err := config.LoadZone(name); err == nil {
			return name
		}
	}
	return "UTC"
}

package config

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lore/lore/kb/record"
)

func loadText(text string) (Config, error) {
	return Load(fstest.MapFS{record.ConfigFile: {Data: []byte(text)}})
}

func TestLoad(t *testing.T) {
	c, err := loadText("\ufefftimezone = 'Asia/Tokyo'\r\ndecision_folders = ['docs\\rfcs\\']\r\n[limits]\r\nstatic_lines = 120\r\n")
	if err != nil || c.Zone.String() != "Asia/Tokyo" || c.DecisionDirectories[0] != "docs/rfcs" || c.Limits != (Limits{StaticLines: 120, DecisionLines: 40}) {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestErrorsNameLineAndKey(t *testing.T) {
	for text, expected := range map[string]string{
		"format = 1\ntimezon = 'UTC'":         "lore.toml:2: unknown key timezon",
		"# zone\n\ntimezone = 'Mars/Olympus'": `lore.toml:3: timezone: "Mars/Olympus" is no time zone`,
		"format = 1\ntimezone = Europe/Paris": "lore.toml:2: timezone: ",
		"[limits]\nstatic_lines = 'many'":     "lore.toml:2: static_lines: the value is of the wrong type",
		"timezone = “UTC”":                    "lore.toml:1: timezone: it has a typographic space or quote",
		"decision_folders = ['../other']":     "lore.toml:1: decision_folders: ",
	} {
		if _, err := loadText(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q gives %v, expected %q", text, err, expected)
		}
	}
}

func TestNewerFormatIsReadOnly(t *testing.T) {
	c, err := loadText("new_key = true\nformat = 2\n")
	if err != nil || c.CheckWritable() == nil {
		t.Errorf("loading gives %v, writing %v", err, c.CheckWritable())
	}
}

package assistant

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"strings"
)

// Every host that supports skills reads one of these two directories.
const (
	commonSkillFile = ".agents/skills/lore/SKILL.md"
	claudeSkillFile = ".claude/skills/lore/SKILL.md"
)

//go:embed skill.md
var skillText string

// A skill is an installed copy of lore's Agent Skill. Its last line is a checksum of the rest, by which any release detects a
// user's modification.
type skill struct{ file string }

const checksumPrefix = "\n<!-- written by lore connect; "

func appendChecksum(text string) string {
	return fmt.Sprintf("%s%schecksum %08x -->\n", text, checksumPrefix, crc32.ChecksumIEEE([]byte(text)))
}

// read returns the file's text with LF line endings, because git may have converted them.
func (s skill) read(files Files) (text string, exists, edited bool, err error) {
	data, err := files.Read(s.file)
	text = strings.ReplaceAll(string(data), "\r\n", "\n")
	body, _, _ := strings.Cut(text, checksumPrefix)
	return text, data != nil, data != nil && text != appendChecksum(body), err
}

func (s skill) isPresent(files Files) bool {
	_, exists, _, err := s.read(files)
	return err == nil && exists
}

func (s skill) add(files Files) error {
	current := appendChecksum(strings.ReplaceAll(skillText, "\r\n", "\n"))
	text, _, edited, err := s.read(files)
	if err != nil || edited || text == current {
		return err
	}
	return files.Write(s.file, []byte(current))
}

func (s skill) remove(files Files) error {
	_, exists, edited, err := s.read(files)
	switch {
	case err != nil || !exists:
		return err
	case edited:
		return &modifiedEntryError{s.file}
	}
	return files.Write(s.file, nil)
}

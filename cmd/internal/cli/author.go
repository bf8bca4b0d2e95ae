package cli

import "github.com/lore/lore/kb/assistant"

// author returns the name of the assistant that runs this command, or "" for a person.
func (a *app) author() string { return assistant.DetectAuthor(a.stderr.isTerminal) }

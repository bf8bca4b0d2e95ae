package decision

import (
	"strings"
	"testing"

	"github.com/lore/lore/kb/markdown"
)

func TestPlaceholdersAreNotContent(t *testing.T) {
	for conclusion, isPrompt := range map[string]bool{
		`Chosen option: "{title of option 1}", because {your justification}.`: true,
		"{State what was decided,\nand by whom}":                              true,
		"[Describe the change here]":                                          true,
		"<what we will do>":                                                   true,
		"{{ the outcome }}":                                                   true,
		"Serve /users/{id} from the cache.":                                   false,
		`{"retries": 3, "delay": 5}`:                                          false,
		"`{a b c}`":                                                           false,
		"[Use the queue](queue.md)":                                           false,
		"[[Use the queue]]":                                                   false,
		"[Use the queue]\n\n[use the queue]: queue.md":                        false,
		"Reply with <the user name> in the subject of every mail.":            false,
	} {
		text := "# A\n\nStatus: accepted\n\n## Context\n\nIt is slow.\n\n## Decision\n\n" + conclusion + "\n"
		item := mustParse(t, "d/0001-a.md", text)
		if (item.Fields.Conclusion == "") != isPrompt || strings.Contains(item.Text, conclusion) == isPrompt {
			t.Errorf("%q: conclusion is %q, text is %q", conclusion, item.Fields.Conclusion, item.Text)
		}
		unfilled := markdown.Parse([]byte(strings.Replace(text, "It is slow.", "{Describe the problem}", 1)))
		if likeness, _ := Recognise("d/0001-a.md", unfilled, false); (likeness == Unfilled) != isPrompt {
			t.Errorf("%q: likeness is %d", conclusion, likeness)
		}
	}
}

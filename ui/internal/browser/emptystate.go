package browser

import (
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
)

// An emptyState explains why a pane is empty, and names the action that adds content.
type emptyState struct{ title, description, action, actionLabel string }

func newEmptyLogState(s baseSummary) emptyState {
	if !s.initialized {
		return emptyState{
			title: "No log yet", action: "why", actionLabel: "asks why",
			description: "The decision records and the commits answer questions already. A log comes with a knowledge base.",
		}
	}
	return emptyState{
		title: "Nothing logged yet", action: "new", actionLabel: "logs the first entry",
		description: "One sentence is enough. Log what neither the code nor a test shows: " +
			"a choice that is not obvious, a road not taken, a temporary shim, a blocker.",
	}
}

func newEmptyDecisionsState(baseSummary) emptyState {
	return emptyState{
		title: "No decisions yet", action: "decide", actionLabel: "records a decision",
		description: "A decision record keeps the background, the options that lost and why, and the conclusion. " +
			"Records in docs/adr and the like appear here by themselves.",
	}
}

func newMissingBaseState() emptyState {
	return emptyState{
		title: "No knowledge base yet", action: "init", actionLabel: "starts a base",
		description: "A knowledge base is a directory of Markdown in your repository: what is always true of the project, " +
			"its decisions, and a log of what was learnt. Nothing that exists is overwritten.",
	}
}

func (n emptyState) formatHint(env *screen.Env) string {
	return env.FormatHint(n.action, n.actionLabel)
}

func (n emptyState) buildContent() reader.Content {
	return reader.Content{Title: n.title, Draw: func(s *reader.PageBuilder) {
		s.AddText(n.description)
		s.AddBlankLine()
		s.AddText(n.formatHint(s.Env))
	}}
}

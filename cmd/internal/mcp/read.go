package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/change"
	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/kb/why"
)

func (s *server) addReadTools() {
	addTool(s, tool{
		name: "search", readOnly: true,
		description: `Search the log, decisions and conventions. ` +
			`A query may hold "a phrase", not:word, kind:rejected, since:2026-03, ` +
			`in:decisions, in:commits, in:documents, in:comments, in:pull_requests.`,
	}, handleSearch)
	addTool(s, tool{
		name: "why", readOnly: true,
		description: "Find recorded reasons and rejected options. Ask before you change a design. " +
			"For a question, send expansions, and judge for yourself whether a passage answers it.",
	}, handleWhy)
	addTool(s, tool{name: "show", readOnly: true, description: "Read one item or commit whole, by its id."}, handleShow)
}

type searchArguments struct {
	Query  string `json:"query"`
	Offset int    `json:"offset,omitempty" jsonschema:"hits to skip"`
}

const hitsPerCall = 10

func handleSearch(ctx context.Context, base *kb.Base, in searchArguments) (string, error) {
	results, err := browse.Search(ctx, base, catalog.Query{Text: in.Query, Filter: catalog.Filter{Offset: in.Offset, Limit: hitsPerCall}})
	if err != nil || len(results.Hits) == 0 {
		return strings.TrimSpace("Nothing matches. Try other words, or fewer filters. " + results.Warning), err
	}
	var text strings.Builder
	if results.Corrected != "" {
		fmt.Fprintf(&text, "Showing results for %s\n", results.Corrected)
	}
	for _, hit := range results.Hits {
		fmt.Fprintf(&text, "%s\n  %s\n", formatHeadline(hit.Item), base.SanitizeSnippet(hit.Snippet, hit.Text))
	}
	if nextOffset := in.Offset + len(results.Hits); nextOffset < results.Total {
		fmt.Fprintf(&text, "%d more: search again with offset %d.\n", results.Total-nextOffset, nextOffset)
	}
	return text.String(), nil
}

type whyArguments struct {
	Query      string   `json:"query,omitempty" jsonschema:"a question, a symbol, or PATH[:LINE[-LINE]]"`
	Expansions []string `json:"expansions,omitempty" jsonschema:"2-3 queries in the terms that the answer may use"`
	Diff       string   `json:"diff,omitempty" jsonschema:"instead, check the changes since a revision, e.g. HEAD"`
}

func handleWhy(ctx context.Context, base *kb.Base, in whyArguments) (string, error) {
	if (in.Query == "") == (in.Diff == "") {
		return "", errors.New("expected either query or diff")
	}
	if in.Diff != "" {
		report, err := change.Check(ctx, base, in.Diff)
		return cmp.Or(report.FormatMarkdown(), strings.TrimSpace(change.EmptyNotice+" "+report.Warning)), err
	}
	answer, err := why.Ask(ctx, base, in.Query, why.Options{Expansions: in.Expansions, Filter: catalog.Filter{Limit: hitsPerCall}})
	if err == nil {
		inbox.RecordQuestion(ctx, base, answer)
	}
	switch {
	case err != nil || !answer.Found():
		return strings.TrimSpace(answer.FormatNotice() + " " + answer.Warning), err
	case answer.IsEvidence():
		heading := strings.TrimSpace(answer.FormatNotice() + " The closest passages, which may not answer the question (show gives one whole):")
		return heading + "\n" + answer.FormatCandidates() + answer.Warning, nil
	}
	return answer.Markdown(), nil
}

type showArguments struct {
	ID string `json:"id"`
}

func handleShow(ctx context.Context, base *kb.Base, in showArguments) (string, error) {
	item, err := browse.Show(ctx, base, in.ID)
	return formatItem(item), err
}

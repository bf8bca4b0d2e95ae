package reader

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/pullrequest"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/render"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// Actions returns the scroll and link actions of a focused reader.
func (r *Reader) Actions() []screen.Action {
	noLinks := screen.TextIf(len(r.page.links) == 0, "There are no links here")
	follow := screen.Action{Name: "follow-link", Keys: []string{"enter"}, Title: "Follow the picked link", Blocked: noLinks, Run: r.followLink}
	if _, ok := r.selectedLink(); ok {
		follow.Hint = "follow"
	}
	return append([]screen.Action{
		follow,
		{
			Name: "next-link", Keys: []string{"]", "right", "l"}, Title: "Pick the next link", Hint: "link",
			Blocked: noLinks, Run: screen.AdaptFunc(func() { r.selectLink(1) }),
		},
		{
			Name: "previous-link", Keys: []string{"["}, Title: "Pick the previous link",
			Blocked: noLinks, Run: screen.AdaptFunc(func() { r.selectLink(-1) }),
		},
		r.FoldAction(),
	}, r.ScrollActions()...)
}

// FoldAction returns the action that folds or unfolds every file of a commit's diff.
func (r *Reader) FoldAction() screen.Action {
	diff := r.currentEntry().card.diff
	return screen.Action{
		Name: "fold-diff", Keys: []string{"z"}, Title: "Fold or unfold the files of the diff", Hint: "fold",
		Disabled: diff.Files == nil, Run: screen.AdaptFunc(diff.toggleAll),
	}
}

// ScrollActions returns only the scroll actions.
func (r *Reader) ScrollActions() []screen.Action { return r.currentEntry().pager.Actions() }

// SideActions returns the scroll actions of a reader next to a focused list.
func (r *Reader) SideActions() []screen.Action { return r.currentEntry().pager.SideActions() }

// ItemActions returns the actions on the displayed item.
func (r *Reader) ItemActions() []screen.Action {
	item := r.currentEntry().Item
	noFile, noID := screen.TextIf(item.Path == "", screen.NoItem), screen.TextIf(item.ID == "", screen.NoItem)
	noText := noFile
	if item.Traits.ReadOnly {
		noFile, noText = screen.TextIf(item.Path == "", "A "+item.Traits.Label+" cannot be edited here"), ""
	}
	return []screen.Action{
		{
			Name: "show-code", Keys: []string{"o"}, Title: "Open the code pane at these lines", Hint: "code", Disabled: !IsFilePassage(item),
			Run: func() tea.Cmd { return r.env.ShowCode(item.Path, item.Line) },
		},
		{
			Name: "pull-request", Keys: []string{"p"}, Title: "Fetch the commit's pull request with gh", Hint: "pull request",
			Disabled: item.Hash == "", Run: r.fetchPullRequest,
		},
		{
			Name: "edit", Keys: []string{"e"}, Title: "Open it in your editor", Hint: "edit", Blocked: noFile,
			Run: func() tea.Cmd { return r.env.Edit(item.Path, item.Line) },
		},
		{
			Name: "copy", Keys: []string{"y"}, Title: "Copy its Markdown", Blocked: noText,
			Run: func() tea.Cmd { return r.env.Copy(browse.FormatText(item), style.Quote(item.Title)) },
		},
		{
			Name: "copy-id", Keys: []string{"Y"}, Title: "Copy its id", Blocked: noID,
			Run: func() tea.Cmd { return r.env.Copy(item.ID, "the id "+item.ID) },
		},
	}
}

// fetchPullRequest fetches the pull request of the displayed commit, and opens its description.
func (r *Reader) fetchPullRequest() tea.Cmd {
	fetch := screen.Bind(pullrequest.FetchForCommit, r.env.Base, r.currentEntry().Item.Hash)
	return tea.Batch(r.env.Notify("Fetching the pull request…"), screen.Load(r.env, &r.linkLoader, fetch, r.showPullRequest))
}

func (r *Reader) showPullRequest(passages []record.Item, err error) tea.Cmd {
	if err != nil {
		return r.env.ShowError(err)
	}
	return tea.Batch(r.env.Notify("Fetched "+style.Quote(passages[0].Title)), r.env.ShowItem(passages[0].ID), r.env.Refresh())
}

// selectLink selects the adjacent link in direction, or the first visible link if the selection is not visible.
func (r *Reader) selectLink(direction int) {
	v, links := r.currentEntry(), r.page.links
	top := v.pager.Offset()
	if link, ok := r.selectedLink(); ok && link.Line >= top && link.Line < top+v.pager.Height() {
		v.linkNumber = (v.linkNumber-1+direction+len(links))%len(links) + 1
	} else {
		v.linkNumber = max(slices.IndexFunc(links, func(l render.Link) bool { return l.Line >= top }), 0) + 1
	}
	v.pager.ScrollIntoView(links[v.linkNumber-1].Line)
}

func (r *Reader) followLink() tea.Cmd {
	link, ok := r.selectedLink()
	if !ok {
		r.selectLink(1)
		return nil
	}
	if number, ok := strings.CutPrefix(link.Href, foldLinkPrefix); ok {
		index, _ := strconv.Atoi(number) // foldedDiff.draw wrote it
		isUnfolded := r.currentEntry().card.diff.isUnfolded
		isUnfolded[index] = !isUnfolded[index]
		return nil
	}
	if strings.Contains(link.Href, "://") || strings.HasPrefix(link.Href, "mailto:") {
		return r.env.Copy(markdown.ReplaceControls(link.Href), link.Href)
	}
	if id, ok := strings.CutPrefix(link.Href, "#"); ok && r.currentEntry().Follow != nil {
		return r.currentEntry().Follow(id)
	}
	base, from := r.env.Base, r.currentEntry().Item
	work := func(ctx context.Context) (record.Item, error) { return browse.FollowLink(ctx, base, from, link.Href) }
	if id, ok := strings.CutPrefix(link.Href, "#"); ok && from.Path == "" {
		work = screen.Bind(browse.Show, base, id)
	}
	return screen.Load(r.env, &r.linkLoader, work, func(item record.Item, err error) tea.Cmd {
		switch {
		case errors.Is(err, catalog.ErrNotFound):
			return r.env.Warn(link.Href + " is not a record of this base")
		case err != nil:
			return r.env.ShowError(err)
		case item.ID == from.ID:
			return r.env.Warn(link.Href + " leads to this very record")
		}
		return r.pushHistory(Content{Item: item})
	})
}

// HandleMouse scrolls on a wheel event, and follows a clicked link.
func (r *Reader) HandleMouse(msg tea.MouseMsg) (widget.MouseResult, tea.Cmd) {
	v := r.currentEntry()
	result := v.pager.HandleMouse(msg)
	if result != widget.Clicked {
		return result, nil
	}
	line, column := v.pager.LocateMouse(msg)
	for i, link := range r.page.links {
		if link.Line != line {
			continue
		}
		plain := layout.StripCodes(r.page.lines[line])
		if column >= layout.Width(plain[:link.Start]) && column < layout.Width(plain[:link.End]) {
			v.linkNumber = i + 1
			return result, r.followLink()
		}
	}
	return result, nil
}

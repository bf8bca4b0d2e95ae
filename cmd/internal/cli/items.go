package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
)

// addFilterFlags adds to cmd the flags that set f.
func addFilterFlags(cmd *cobra.Command, f *catalog.Filter, defaultLimit int) {
	var layers []string
	for _, layer := range kb.ListLayers() {
		layers = append(layers, string(layer))
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&f.Layer), "layer", "", "only this `LAYER`: "+strings.Join(layers, ", "))
	flags.StringVar((*string)(&f.Kind), "kind", "", "only this `KIND`: "+strings.Join(listKindNames(), ", "))
	flags.StringVar(&f.Scope, "scope", "", "only this `SCOPE`: "+strings.Join(listScopeNames(), ", "))
	flags.StringVar(&f.Since, "since", "", "only from this `DATE` on: 2026, 2026-04 or 2026-04-22")
	flags.StringVar(&f.Before, "before", "", "only before this `DATE`")
	flags.StringVar(&f.Directory, "folder", "", "only what is in this `DIRECTORY`, or cites a file in it")
	flags.IntVar(&f.Limit, "limit", defaultLimit, "at most `N` items; 0 is all")
	registerFlagCompletions(cmd, "layer", layers...)
	registerFlagCompletions(cmd, "scope", listScopeNames()...)
	_ = cmd.MarkFlagDirname("folder")
	registerFlagCompletions(cmd, "kind", listKindNames()...)
}

func listKindNames() []string {
	var names []string
	for _, kind := range record.ListKinds() {
		names = append(names, string(kind))
	}
	return names
}

// itemLine prints the id, date, title and status of item.
func (p *printer) itemLine(item record.Item) {
	when := cmp.Or(strings.TrimSpace(item.Date+" "+item.Time), string(item.Layer))
	p.printf("%s  %s  %s", p.formatAccent(item.ID), p.formatFaint(fmt.Sprintf("%-16s", when)), p.formatBold(item.Title))
	if standing := browse.FormatStatus(item); standing != "" {
		p.printf("  %s", p.formatFaint("["+standing+"]"))
	}
	p.printf("\n")
}

// item prints the location and the whole text of item.
func (p *printer) item(item record.Item) {
	about := []string{item.Date, item.FormatLocation(), browse.FormatStatus(item)}
	p.printf("%s  %s\n\n%s\n", p.formatAccent(item.ID), p.formatFaint(strings.TrimSpace(strings.Join(about, "  "))), browse.FormatText(item))
	if item.Hash != "" && len(item.Files) > 0 {
		p.printf("\n%s\n", p.formatFaint("Files:"))
		for _, file := range item.Files {
			p.printf("  %s\n", file)
		}
	}
}

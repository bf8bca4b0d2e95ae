package cli

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/stats"
	"github.com/lore/lore/kb/usage"
)

func (a *app) newStatsCommand() *cobra.Command {
	var on, off bool
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Show whether the memory works, and what a fresh start costs",
		Long: `Stats shows activity, the size of each layer, three signs of whether the memory works,
and the cost of a fresh start. The signs come from your own use and stay in .lore/.`,
		Example: "  lore stats\n  lore stats --off",
		Args:    expectArgCount(0, 0),
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, _ []string) error {
			if on && off {
				return usageErrorf("give --on or --off, not both")
			}
			if on || off {
				return a.switchRecording(ctx, base, on)
			}
			stats, err := stats.Compute(ctx, base)
			if err != nil {
				return err
			}
			if a.isJSON {
				a.stdout.printJSON(stats)
				return nil
			}
			a.stdout.printMetrics(stats)
			a.stdout.printActivity(stats.Weeks)
			a.stdout.printLayerSizes(stats.Layers)
			a.stdout.printRecovery(stats.Recovery)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&off, "off", false, "stop recording the signs in this checkout")
	cmd.Flags().BoolVar(&on, "on", false, "record the signs again")
	return a.addDryRunFlag(cmd)
}

func (a *app) switchRecording(ctx context.Context, base *kb.Base, on bool) (err error) {
	recording := on
	if a.isDryRun {
		a.stderr.printf(dryRunNotice)
	} else if recording, err = usage.SetRecording(ctx, base, on); err != nil {
		return err
	}
	switch {
	case a.isJSON:
		a.stdout.printJSON(struct {
			Recording bool `json:"recording"`
			DryRun    bool `json:"dry_run"`
		}{recording, a.isDryRun})
	case recording:
		a.stdout.printf("Recording is on.\n")
	case on:
		a.stdout.printf("Recording stays off while DO_NOT_TRACK is set.\n")
	default:
		a.stdout.printf("Recording is off. To forget the figures so far, delete .lore/usage.log.\n")
	}
	return nil
}

func (p *printer) printMetrics(stats stats.Stats) {
	p.printf("%s\n", p.formatBold("Does the memory work?"))
	for _, metric := range stats.Metrics {
		var verdict styledText
		if metric.IsMet {
			verdict = ": " + p.formatSuccess("met")
		} else if metric.IsEvaluated {
			verdict = ": " + p.formatError("missed")
		}
		p.printf("  %-23s %-24s target %s%s\n", metric.Title, metric.Display, metric.Target, verdict)
		if metric.Samples == 0 {
			p.printf("  %-23s %s\n", "", p.formatFaint(metric.Source))
		}
	}
	if !stats.Recording {
		p.printf("  Recording is off.\n")
	}
}

func (p *printer) printActivity(weeks []stats.Week) {
	const weekCount, maxBarWidth = 8, 40
	p.printf("\n%s\n", p.formatBold("Entries and decisions by week"))
	weeks = weeks[len(weeks)-weekCount:]
	maxCount := 0
	for _, week := range weeks {
		maxCount = max(maxCount, week.Items)
	}
	if maxCount == 0 {
		p.printf("  none in the last %d weeks\n", weekCount)
		return
	}
	for _, week := range weeks {
		var bar string
		if week.Items > 0 {
			bar = " " + strings.Repeat(selectBarGlyph(), max(1, week.Items*maxBarWidth/max(maxCount, maxBarWidth)))
		}
		p.printf("  %s %5s%s\n", week.Start, formatCount(week.Items), p.formatAccent(bar))
	}
}

// selectBarGlyph returns a block character in a UTF locale, and "#" otherwise.
func selectBarGlyph() string {
	locale := strings.ToUpper(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
	if strings.Contains(locale, "UTF") {
		return "▇"
	}
	return "#"
}

func formatCount(n int) string { return humanize.Comma(int64(n)) }

func (p *printer) printLayerSizes(layers []stats.LayerSize) {
	p.printf("\n%s %8s %6s %10s\n", p.formatBold("Layers    "), "items", "files", "size")
	for _, l := range layers {
		p.printf("  %-8s %8s %6s %10s\n", l.Layer, formatCount(l.Items), formatCount(l.Files), l.FormatSize())
	}
}

func (p *printer) printRecovery(r stats.Recovery) {
	p.printf("\n%s\n  Each fresh start pays %s tokens for the briefing.\n", p.formatBold("Recovery cost"), formatCount(r.Tokens))
	for _, split := range r.Splits[1:] {
		p.printf("  A task over %d starts pays %s, which is %s more than in one.\n",
			split.Starts, formatCount(split.Tokens), formatCount(split.Extra))
	}
	p.printIndented(2, p.formatFaint(r.Advice))
}

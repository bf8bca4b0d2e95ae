package cli

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lore/lore/search"
)

func (a *app) newModelsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "models",
		Short: "Show, download or remove the models that match by meaning",
		Long: `Three optional models run on this machine, so that a question need not use the record's words.
LORE_MODELS names their directory; LORE_MODELS=off matches by words only.`,
		Example: "  lore models get",
		Args:    rejectUnknownCommand,
		RunE: func(*cobra.Command, []string) error {
			a.showModels(search.ModelStore(search.ResolveModelDirectory()))
			return nil
		},
	}
	cmd.AddCommand(
		a.addDryRunFlag(&cobra.Command{
			Use: "get", Short: "Download or repair the models, from Hugging Face or $HF_ENDPOINT", Example: "  lore models get",
			Args: expectArgCount(0, 0), RunE: withModelStore(a.getModels),
		}),
		a.addDryRunFlag(&cobra.Command{
			Use: "remove", Short: "Delete the models", Example: "  lore models remove",
			Args: expectArgCount(0, 0), RunE: withModelStore(a.removeModels),
		}),
	)
	return cmd
}

func withModelStore(run func(context.Context, search.ModelStore) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		directory := search.ResolveModelDirectory()
		if directory == "" {
			return errors.New(explainMissingModelDirectory())
		}
		return run(cmd.Context(), search.ModelStore(directory))
	}
}

func explainMissingModelDirectory() string {
	if os.Getenv("LORE_MODELS") == "" {
		return "there is no cache directory for the models; set LORE_MODELS to a directory"
	}
	return "the models are turned off by LORE_MODELS=off; unset it, or set it to a directory"
}

// modelsReport is the JSON output of the three models commands.
type modelsReport struct {
	Directory     search.ModelStore    `json:"folder"` // "" if models are off
	Installed     bool                 `json:"installed"`
	DownloadBytes int64                `json:"download_bytes"`
	FreedBytes    int64                `json:"freed_bytes,omitempty"`
	DryRun        bool                 `json:"dry_run"`
	Models        []search.ModelStatus `json:"models"`
}

func (a *app) buildModelsReport(store search.ModelStore) modelsReport {
	r := modelsReport{Directory: store, DryRun: a.isDryRun}
	if store != "" {
		r.Models = store.Status()
		r.Installed = !slices.ContainsFunc(r.Models, func(m search.ModelStatus) bool { return m.State != "installed" })
	}
	for _, m := range r.Models {
		r.DownloadBytes += m.DownloadBytes
	}
	return r
}

func formatByteCount(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

func (a *app) showModels(store search.ModelStore) {
	switch r := a.buildModelsReport(store); {
	case a.isJSON:
		a.stdout.printJSON(r)
	case store == "":
		a.stdout.printf("Matching by words only: %s.\n", explainMissingModelDirectory())
	default:
		for _, m := range r.Models {
			state := a.stdout.formatAccent
			if m.State == "installed" {
				state = a.stdout.formatSuccess
			}
			a.stdout.printf("%-22s  %-21s  %6s  %s  %s\n", m.Name, m.Task, formatByteCount(m.Bytes), m.Licence, state(m.State))
		}
		a.stdout.printf("Folder: %s\n", store)
		if !r.Installed {
			a.stderr.printf("Matching is by words only. \"lore models get\" downloads %s.\n", formatByteCount(r.DownloadBytes))
		}
	}
}

func (a *app) getModels(ctx context.Context, store search.ModelStore) error {
	if !a.isDryRun {
		if err := a.downloadWithProgress(ctx, store); err != nil {
			return err
		}
	}
	switch {
	case a.isJSON:
		a.stdout.printJSON(a.buildModelsReport(store))
	case a.isDryRun:
		a.stdout.printf("Would download %s to %s\n", formatByteCount(a.buildModelsReport(store).DownloadBytes), store)
		a.stderr.printf(dryRunNotice)
	default:
		a.stdout.printf("The models are ready in %s\n", store)
		a.stderr.printf("Questions now match by meaning. In a large project, run \"lore index\" once.\n")
	}
	return nil
}

func (a *app) downloadWithProgress(ctx context.Context, store search.ModelStore) error {
	lastPercent := int64(-1)
	err := store.Download(ctx, func(done, total int64) {
		switch percent := 100 * done / total; {
		case a.stderr.isTerminal && percent != lastPercent:
			lastPercent = percent
			a.stderr.printf("%sDownloading %s… %d%%", clearLine, formatByteCount(total), percent)
		case lastPercent < 0:
			lastPercent = percent
			a.stderr.printf("Downloading %s…\n", formatByteCount(total-done))
		}
	})
	if a.stderr.isTerminal && lastPercent >= 0 {
		a.stderr.printf("%s", clearLine)
	}
	return err
}

func (a *app) removeModels(_ context.Context, store search.ModelStore) error {
	freed, err := store.Remove(a.isDryRun)
	switch {
	case err != nil:
		return err
	case a.isJSON:
		r := a.buildModelsReport(store)
		r.FreedBytes = freed
		a.stdout.printJSON(r)
	case freed == 0:
		a.stdout.printf("There are no models in %s\n", store)
	case a.isDryRun:
		a.stdout.printf("Would remove %s from %s\n", formatByteCount(freed), store)
		a.stderr.printf("Dry run: nothing was removed.\n")
	default:
		a.stdout.printf("Removed %s from %s\n", formatByteCount(freed), store)
	}
	return nil
}

package cli

import "github.com/spf13/cobra"

// A commandGroup is a section of the help output.
type commandGroup struct {
	title    string
	commands []*cobra.Command
}

// listCommandGroups returns every command, by help section.
func (a *app) listCommandGroups() []commandGroup {
	return []commandGroup{
		{"Start", []*cobra.Command{
			a.newInitCommand(),
			a.newImportCommand(),
			a.newDemoCommand(),
			a.newModelsCommand(),
			a.newConnectCommand(),
			a.newMCPCommand(),
			a.newHookCommand(),
		}},
		{"Read", []*cobra.Command{
			a.newWhyCommand(),
			a.newSearchCommand(),
			a.newListCommand(),
			a.newShowCommand(),
			a.newIndexCommand(),
		}},
		{"Write", []*cobra.Command{
			a.newLogCommand(),
			a.newDecideCommand(),
			a.newCorrectCommand(),
			a.newCloseCommand(),
			a.newShareCommand(),
			a.newUndoCommand(),
			a.newRedactCommand(),
		}},
		{"Hand off", []*cobra.Command{
			a.newStateCommand(),
			a.newHandoffCommand(),
			a.newVerifyCommand(),
		}},
		{"Curate", []*cobra.Command{
			a.newCheckCommand(),
			a.newReviewCommand(),
			a.newPromoteCommand(),
			a.newArchiveCommand(),
			a.newStatsCommand(),
		}},
	}
}

package cli

import (
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
)

// separatePositionalArgs moves the positional arguments of a TEXT or QUERY command after a "--", so that text that starts with a dash,
// such as a -flag in a query, is not parsed as a flag.
func separatePositionalArgs(root *cobra.Command, args []string) []string {
	cmd, commandArgs, err := root.Find(args)
	if err != nil || !strings.Contains(cmd.Use, "TEXT") && !strings.Contains(cmd.Use, "QUERY") {
		return args
	}
	var flags, positionalArgs []string
	for i := 0; i < len(commandArgs); i++ {
		switch arg := commandArgs[i]; {
		case arg == "--":
			positionalArgs, i = append(positionalArgs, commandArgs[i+1:]...), len(commandArgs)
		case !isFlag(cmd, arg):
			positionalArgs = append(positionalArgs, arg)
		case !requiresValue(cmd, arg):
			flags = append(flags, arg)
		case i+1 == len(commandArgs):
			return args // pflag reports the missing value
		default:
			flags, i = append(flags, arg, commandArgs[i+1]), i+1
		}
	}
	return slices.Concat(strings.Fields(cmd.CommandPath())[1:], flags, []string{"--"}, positionalArgs)
}

// isFlag reports whether arg is a flag of cmd rather than text. An unknown word that starts with a dash counts as a flag, so
// that a typo is a usage error and writes no entry. In a query, a word with a single dash is text.
func isFlag(cmd *cobra.Command, arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	switch {
	case len(arg) < 2 || arg[0] != '-':
		return false
	case arg == "-h" || strings.HasPrefix(arg, "-C"):
		return true
	case strings.ContainsFunc(name, unicode.IsSpace):
		return false
	case strings.HasPrefix(arg, "--"):
		return cmd.Flag(name[2:]) != nil || !strings.ContainsFunc(arg, unicode.IsSpace)
	}
	return !strings.Contains(cmd.Use, "QUERY") && !strings.ContainsFunc(arg, unicode.IsSpace)
}

func requiresValue(cmd *cobra.Command, arg string) bool {
	flag := cmd.Flag(strings.TrimPrefix(arg, "--"))
	return arg == "-C" || flag != nil && flag.NoOptDefVal == ""
}

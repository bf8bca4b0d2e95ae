package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/lore/lore/cmd/internal/cli"
)

const repositoryRoot = "../.."

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestCommandReferenceIsCurrent(t *testing.T) {
	page := filepath.Join(repositoryRoot, "docs", "commands.md")
	if *update {
		if err := os.WriteFile(page, []byte(cli.RenderReference()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if readFile(t, page) != cli.RenderReference() {
		t.Error(`docs/commands.md is out of date; run "make docs"`)
	}
}

var shellWordPattern = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

// parseLoreInvocations returns the arguments of each lore invocation in line, a shell command line.
func parseLoreInvocations(line string) (invocations [][]string) {
	inInvocation, atCommand := false, true
	for _, word := range shellWordPattern.FindAllString(line, -1) {
		switch {
		case strings.HasPrefix(word, "#"):
			return invocations
		case word == "|" || word == "&&" || word == "||" || word == "$":
			inInvocation, atCommand = false, true
		case strings.HasPrefix(word, ">") || strings.HasPrefix(word, "<"):
			inInvocation = false
		case atCommand:
			if inInvocation, atCommand = word == "lore", false; inInvocation {
				invocations = append(invocations, []string{})
			}
		case inInvocation:
			invocations[len(invocations)-1] = append(invocations[len(invocations)-1], strings.Trim(word, `"'`))
		}
	}
	return invocations
}

func extractCodeBlocks(text, language string) []string {
	var blocks []string
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, strings.ReplaceAll(match[1], "\\\n", ""))
	}
	return blocks
}

func listManualPages(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob(filepath.Join(repositoryRoot, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	return append(pages, filepath.Join(repositoryRoot, "README.md"))
}

func TestDocumentedInvocationsParse(t *testing.T) {
	for _, page := range listManualPages(t) {
		checkInvocations(t, page, strings.Join(extractCodeBlocks(readFile(t, page), "sh"), ""))
	}
	for commands := []*cobra.Command{cli.NewRootCommand("")}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		checkInvocations(t, "the help of "+commands[0].CommandPath(), strings.ReplaceAll(commands[0].Example, "\\\n", ""))
	}
}

func checkInvocations(t *testing.T, source, script string) {
	t.Helper()
	for line := range strings.Lines(script) {
		for _, args := range parseLoreInvocations(line) {
			if err := parseInvocation(cli.NewRootCommand(""), args); err != nil {
				t.Errorf("%s: %s: %v", source, strings.TrimSpace(line), err)
			}
		}
	}
}

func parseInvocation(root *cobra.Command, args []string) error {
	cmd, rest, err := root.Find(args)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	if err := cmd.ParseFlags(rest); err != nil {
		return err
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}

// TestReadmeSession runs the README's console blocks as one session on the demo; the first step gets only its git history. In
// the expected output, "…" matches any text.
func TestReadmeSession(t *testing.T) {
	demo, dir := filepath.Join(t.TempDir(), "demo"), filepath.Join(t.TempDir(), "bare")
	mustRun(t, repositoryRoot, "demo", "--keep", demo)
	if err := os.CopyFS(filepath.Join(dir, ".git"), os.DirFS(filepath.Join(demo, ".git"))); err != nil {
		t.Fatal(err)
	}
	session := strings.Join(extractCodeBlocks(readFile(t, filepath.Join(repositoryRoot, "README.md")), "console"), "")
	steps := strings.Split("\n"+session, "\n$ ")[1:]
	if len(steps) == 0 {
		t.Fatal("README.md has no console blocks")
	}
	for _, step := range steps {
		command, documentedOutput, _ := strings.Cut(step, "\n")
		actual, _ := newLoreCommand(dir, parseLoreInvocations(command)[0]...).CombinedOutput() // the expected output may be an error
		expectedPattern := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(strings.Fields(documentedOutput), " ")), "…", ".*")
		if !regexp.MustCompile("^" + strings.ReplaceAll(expectedPattern, " .*", ".*") + "$").MatchString(strings.Join(strings.Fields(string(actual)), " ")) {
			t.Errorf("%s prints\n%s\nbut the README shows\n%s", command, actual, documentedOutput)
		}
		dir = demo
	}
}

func TestDocumentationLinksResolve(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]+\.(?:md|svg|png))(?:#([\w-]+))?\)`)
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	for _, page := range listManualPages(t) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(readFile(t, page), ""), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), match[1]))
			if err != nil {
				t.Errorf("%s links to %s, which does not exist", page, match[1])
			} else if match[2] != "" && !slices.Contains(listAnchors(string(target)), match[2]) {
				t.Errorf("%s links to %s#%s, which matches no heading", page, match[1], match[2])
			}
		}
	}
}

// listAnchors returns the GitHub anchors of the headings in page.
func listAnchors(page string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		anchors = append(anchors, strings.ToLower(strings.ReplaceAll(punctuation.ReplaceAllString(heading[1], ""), " ", "-")))
	}
	return anchors
}

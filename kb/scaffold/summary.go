package scaffold

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/markdown"
)

// These limit the prefilled text, because every assistant loads the whole static layer.
const (
	maxDependencies = 6
	maxCommands     = 8
)

// A projectSummary contains the items of the lists in CONTEXT.md, as Markdown.
type projectSummary struct{ stack, commands []string }

// A manifestReader reads a project's manifests. It ignores those that are missing or invalid.
type manifestReader struct {
	projectSummary
	project fs.FS
	hasTest bool // a task runner has a test task, so the language's default commands are omitted
}

func summarizeProject(project fs.FS) projectSummary {
	s := &manifestReader{project: project}
	for _, read := range []func(){
		s.readTaskRunners, s.readGoManifest, s.readNodeManifest, s.readRustManifest, s.readPythonManifest, s.readOtherManifests,
	} {
		read()
	}
	return s.projectSummary
}

func (s *manifestReader) readText(name string) (string, bool) {
	data, err := fs.ReadFile(s.project, name)
	return markdown.Parse(data).Text(), err == nil
}

// findLockTool returns the tool of the first lock file that exists, or "". Each of locks is a file name and its tool.
func (s *manifestReader) findLockTool(locks [][2]string) string {
	for _, lock := range locks {
		if _, err := fs.Stat(s.project, lock[0]); err == nil {
			return lock[1]
		}
	}
	return ""
}

// addStack lists a language with its first few dependencies.
func (s *manifestReader) addStack(language, version string, dependencies []string) {
	line := language + " " + version
	if len(dependencies) > maxDependencies {
		dependencies = append(dependencies[:maxDependencies], "and more")
	}
	if len(dependencies) > 0 {
		line = strings.TrimSpace(line) + ", with " + strings.Join(dependencies, ", ")
	}
	s.stack = append(s.stack, markdown.FormatInline(line))
}

// commonTasks are listed first, in this order.
var commonTasks = []string{"build", "test", "lint", "check", "typecheck", "fmt", "format", "dev", "start", "run"}

// addTasks lists up to maxCommands of the tasks of runner, commonTasks first.
func (s *manifestReader) addTasks(runner string, tasks []string) {
	var commands []string
	for _, task := range slices.Concat(commonTasks, tasks) {
		command := runner + " " + task
		if len(commands) < maxCommands && slices.Contains(tasks, task) && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	s.addCommands(commands...)
}

func (s *manifestReader) addCommands(commands ...string) {
	var spans []string
	for _, command := range commands {
		spans = append(spans, markdown.FormatCodeSpan(command))
	}
	if len(spans) > 0 {
		s.commands = append(s.commands, strings.Join(spans, ", "))
	}
}

func (s *manifestReader) addDefaults(commands ...string) {
	if !s.hasTest {
		s.addCommands(commands...)
	}
}

func (s *manifestReader) readTaskRunners() {
	for _, runner := range []struct{ command, file, target string }{
		{"make", "Makefile", `(?m)^([A-Za-z][\w-]*)[ \t]*:(?:[^=:\n][^=\n]*?)?(?:#.*)?$`},
		{"just", "justfile", `(?m)^@?([A-Za-z][\w-]*)[^:\n]*:(?:[^=]|$)`},
	} {
		if text, ok := s.readText(runner.file); ok {
			tasks := findCaptures(runner.target, text)
			s.hasTest = s.hasTest || slices.Contains(tasks, "test")
			s.addTasks(runner.command, tasks)
		}
	}
}

// findCaptures returns the first group of each match of pattern in text.
func findCaptures(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func findFirstCapture(pattern, text string) string { return append(findCaptures(pattern, text), "")[0] }

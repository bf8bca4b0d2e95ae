package scaffold

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func (s *manifestReader) readGoManifest() {
	text, ok := s.readText("go.mod")
	if !ok {
		return
	}
	var dependencies []string
	requirement := regexp.MustCompile(`(?m)^(?:require)?[ \t]+\S*?([^/\s]+)(?:/v\d+)? (v\d[\d.]*)\S*$`)
	for _, match := range requirement.FindAllStringSubmatch(text, -1) {
		dependencies = append(dependencies, match[1]+" "+match[2])
	}
	s.addStack("Go", findFirstCapture(`(?m)^go (\S+)`, text), dependencies)
	s.addDefaults("go build ./...", "go test ./...")
}

func (s *manifestReader) readNodeManifest() {
	text, _ := s.readText("package.json")
	var manifest struct {
		Engines                                struct{ Node string }
		PackageManager                         string
		Scripts, Dependencies, DevDependencies map[string]string
	}
	if json.Unmarshal([]byte(text), &manifest) != nil {
		return
	}
	var dependencies []string
	if version := manifest.DevDependencies["typescript"]; version != "" {
		dependencies = append(dependencies, "typescript "+version)
	}
	pinned, _ := s.readText(".nvmrc")
	s.addStack("Node.js", cmp.Or(manifest.Engines.Node, pinned), append(dependencies, formatDependencies(manifest.Dependencies)...))

	runner, _, _ := strings.Cut(manifest.PackageManager, "@")
	locked := s.findLockTool([][2]string{{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}})
	s.addTasks(cmp.Or(runner, locked, "npm")+" run", slices.Sorted(maps.Keys(manifest.Scripts)))
}

// formatDependencies returns dependencies sorted by name, with their versions. A version is a string, or a key in a table.
func formatDependencies[V any](dependencies map[string]V) []string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(dependencies)) {
		var value any = dependencies[name]
		if table, ok := value.(map[string]any); ok {
			value = table["version"]
		}
		if version, _ := value.(string); strings.ContainsAny(version, "0123456789") && !strings.Contains(version, "/") {
			name += " " + version
		}
		list = append(list, name)
	}
	return list
}

func (s *manifestReader) readRustManifest() {
	text, ok := s.readText("Cargo.toml")
	var manifest struct {
		Dependencies map[string]any
		Workspace    struct{ Dependencies map[string]any }
	}
	if !ok || toml.Unmarshal([]byte(text), &manifest) != nil {
		return
	}
	version := findFirstCapture(`(?m)^rust-version *= *"(.*?)"`, text)
	if edition := findFirstCapture(`(?m)^edition *= *"(.*?)"`, text); edition != "" {
		version += " (edition " + edition + ")"
	}
	s.addStack("Rust", version, append(formatDependencies(manifest.Workspace.Dependencies), formatDependencies(manifest.Dependencies)...))
	s.addDefaults("cargo build", "cargo test")
}

func (s *manifestReader) readPythonManifest() {
	text, hasProject := s.readText("pyproject.toml")
	requirements, hasRequirements := s.readText("requirements.txt")
	var manifest struct {
		Project struct {
			Python       string `toml:"requires-python"`
			Dependencies []string
		}
		Tool struct {
			Poetry struct{ Dependencies map[string]any }
		}
	}
	if !hasProject && !hasRequirements || toml.Unmarshal([]byte(text), &manifest) != nil {
		return
	}
	poetry := manifest.Tool.Poetry.Dependencies
	poetryVersion, _ := poetry["python"].(string)
	delete(poetry, "python")
	listed := cmp.Or(strings.Join(manifest.Project.Dependencies, "\n"), requirements)
	dependencies := findCaptures(`(?m)^([A-Za-z][\w.\[\],-]*(?: *[=~<>]=? *[\w.]+)?)(?:$|[ ,;])`, listed)
	s.addStack("Python", cmp.Or(manifest.Project.Python, poetryVersion), append(dependencies, formatDependencies(poetry)...))

	runner := s.findLockTool([][2]string{{"uv.lock", "uv run "}, {"poetry.lock", "poetry run "}})
	for _, tool := range [][2]string{{"pytest", "pytest"}, {"ruff", "ruff check"}} {
		if strings.Contains(text+requirements, tool[0]) {
			s.addDefaults(runner + tool[1])
		}
	}
}

// readOtherManifests handles the languages for which only the version and the usual command are detected.
func (s *manifestReader) readOtherManifests() {
	const gradleVersion = `(?:JavaLanguageVersion\.of\(|jvmToolchain\(|VERSION_)(\d+)`
	for _, m := range []struct{ file, language, version, command string }{
		{"pom.xml", "Java", `<(?:java\.version|maven\.compiler\.(?:release|source))>([\d.]+)`, "mvn verify"},
		{"build.gradle", "JVM", gradleVersion, "./gradlew build"},
		{"build.gradle.kts", "JVM", gradleVersion, "./gradlew build"},
		{"Gemfile", "Ruby", `(?m)^ruby ["']([^"']+)`, "bundle install"},
		{"composer.json", "PHP", `"php": *"([^"]+)`, "composer install"},
		{"mix.exs", "Elixir", `elixir: *"([^"]+)`, "mix test"},
		{"Package.swift", "Swift", `swift-tools-version: *([\d.]+)`, "swift test"},
		{"CMakeLists.txt", "CMake", `(?i)cmake_minimum_required\(VERSION ([\d.]+)`, "cmake -B build && cmake --build build"},
	} {
		if text, ok := s.readText(m.file); ok {
			s.addStack(m.language, findFirstCapture(m.version, text), nil)
			s.addDefaults(m.command)
		}
	}
}

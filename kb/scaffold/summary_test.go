package scaffold

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestSummarizeProject(t *testing.T) {
	for name, c := range map[string]struct {
		files    map[string]string
		expected string
	}{
		"go and make": {map[string]string{
			"go.mod": "module x\r\n\r\ngo 1.24\r\n\r\nrequire example.com/a/pgx/v5 v5.7.1\r\nrequire (\r\n\texample.com/b v0.0.0-2024-abc\r\n" +
				"\texample.com/c v1.0.0 // indirect\r\n)\r\n",
			"Makefile": ".PHONY: test\nGO := go\nX ::= y\nrelease: build\ntest: FLAGS = -v\ntest: ## with race=on\n\tgo test\n%.o: %.c\nbuild:\n",
		}, "Go 1.24, with pgx v5.7.1, b v0.0.0; `make build`, `make test`, `make release`"},
		"node": {map[string]string{
			"package.json": `{"engines": {"node": ">=20"}, "scripts": {"a": "", "test": ""}, "devDependencies": {"typescript": "5.6.2"},
				"dependencies": {"react": "^19.0.0", "own": "git+https://example.com/own#v2"}}`,
			"pnpm-lock.yaml": "",
		}, "Node.js >=20, with typescript 5.6.2, own, react ^19.0.0; `pnpm run test`, `pnpm run a`"},
		"rust": {map[string]string{
			"Cargo.toml": "[package]\nedition = \"2021\"\n[dependencies]\nserde = { version = \"1.0\" }\nlog = \"0.4\"\nown = { path = \"own\" }\n",
		}, "Rust (edition 2021), with log 0.4, own, serde 1.0; `cargo build`, `cargo test`"},
		"python": {map[string]string{
			"pyproject.toml": "[project]\nrequires-python = \">=3.12\"\ndependencies = [\"flask>=3.0,<4\", \"rich\"]\n[tool.pytest]\n", "uv.lock": "",
		}, "Python >=3.12, with flask>=3.0, rich; `uv run pytest`"},
		"requirements":     {map[string]string{"requirements.txt": "# web\n-r base.txt\ndjango==5.1\nhttps://example.com/x.zip\n"}, "Python, with django==5.1"},
		"maven":            {map[string]string{"pom.xml": "<java.version>21</java.version>"}, "Java 21; `mvn verify`"},
		"broken manifests": {map[string]string{"package.json": "{", "Cargo.toml": "[", "pyproject.toml": "="}, ""},
		"text stays text": {map[string]string{
			"package.json": `{"engines": {"node": "20\n## Goal <!--"}, "scripts": {"a` + "`" + `\nb": ""}}`,
		}, "Node.js 20 ## Goal \\<!--; `npm run a' b`"},
	} {
		project := fstest.MapFS{}
		for file, text := range c.files {
			project[file] = &fstest.MapFile{Data: []byte(text)}
		}
		found := summarizeProject(project)
		if actual := strings.Join(append(found.stack, found.commands...), "; "); actual != c.expected {
			t.Errorf("%s:\n got %s\nexpected %s", name, actual, c.expected)
		}
	}
}

func TestDetectTimezone(t *testing.T) {
	for value, expected := range map[string]string{
		"Asia/Tokyo": "Asia/Tokyo", ":/usr/share/zoneinfo/Europe/Berlin": "Europe/Berlin", "": "UTC", "XYZ+3": "UTC",
	} {
		t.Setenv("TZ", value)
		if actual := detectTimezone(); actual != expected {
			t.Errorf("TZ=%q gives %s, expected %s", value, actual, expected)
		}
	}
}

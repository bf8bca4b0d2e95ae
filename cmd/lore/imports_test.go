package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/lore/lore/"

// importOrder lists the top-level directories. Each may import only those after it.
var importOrder = []string{"cmd", "ui", "themes", "kb", "search"}

// forbiddenImports holds the rules that importOrder and Go's internal directories do not express.
// A pattern ending in "/" matches every package below that directory.
var forbiddenImports = []struct{ importer, imported string }{
	{"themes", "kb"}, {"themes", "kb/"}, {"themes", "search"},
	{"cmd/internal/mcp", "ui"},
	{"ui/internal/", "ui"},
	{"kb/internal/store", "kb/catalog"}, {"kb/internal/store", "kb/internal/git"},
	{"kb/catalog", "kb"}, {"kb/internal/source/", "kb"},
}

func matchPackage(pattern, name string) bool {
	return pattern == name || strings.HasSuffix(pattern, "/") && strings.HasPrefix(name, pattern)
}

func findLayerIndex(name string) int {
	top, _, _ := strings.Cut(name, "/")
	return slices.Index(importOrder, top)
}

func TestImportsFollowLayerOrder(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], module)
		for _, path := range paths[1:] {
			imported, inModule := strings.CutPrefix(path, module)
			if !inModule {
				continue
			}
			if findLayerIndex(imported) < findLayerIndex(importer) {
				t.Errorf("%s imports %s, against importOrder", importer, imported)
			}
			for _, rule := range forbiddenImports {
				if matchPackage(rule.importer, importer) && matchPackage(rule.imported, imported) {
					t.Errorf("%s imports %s, which forbiddenImports lists", importer, imported)
				}
			}
		}
	}
}

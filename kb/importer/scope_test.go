package importer

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/lore/lore/kb/internal/kbtest"
)

// assertImported imports path, and checks for each key of expected whether the base then contains it.
func (f fixture) assertImported(path string, expected map[string]bool) {
	f.Helper()
	if _, err := f.applyImport(path); err != nil {
		f.Fatal(err)
	}
	for text, isExpected := range expected {
		if strings.Contains(f.readAllText(), text) != isExpected {
			f.Errorf("after importing %s: %q is in the base: %t, expected %t", filepath.Base(path), text, !isExpected, isExpected)
		}
	}
}

func TestIgnoredFilesAreImportedOnlyByName(t *testing.T) {
	f := newFixture(t, map[string]string{
		".gitignore": "diary/\n*.local.md\n", "diary/2024/2024-03-05.md": "Dentist at noon.\n",
		"memory/MEMORY.md": "- Staging is slow.\n- [Pay](pay.local.md) is under review\n", "memory/pay.local.md": "Ask for a raise.\n",
	})
	kbtest.RunGit(t, f.sourceDirectory, "init")
	f.assertImported(f.sourceDirectory, map[string]bool{"Staging": true, "Dentist": false, "a raise": false, "under review": false})
	f.assertImported(filepath.Join(f.sourceDirectory, "memory"), map[string]bool{"a raise": false})
	f.assertImported(filepath.Join(f.sourceDirectory, "diary", "2024"), map[string]bool{"Dentist": true})
	f.assertImported(filepath.Join(f.sourceDirectory, "memory", "pay.local.md"), map[string]bool{"a raise": true})
}

func TestOtherProjectsMemoryIsNotImported(t *testing.T) {
	f := newFixture(t, nil)
	root := f.Dir.Root()
	kbtest.WriteFiles(t, f.sourceDirectory, map[string]string{
		"memories/MEMORY.md": "# Invoices\napplies_to: cwd=" + root + "-billing; reuse=never\n\n## Facts\n- Invoices go out monthly\n\n" +
			"# Seats\napplies_to: cwd=" + filepath.Join(root, "web") + "; reuse=always\n\n## Facts\n- Rows have letters\n",
		"memories/summary.md":                      "Works on billing and seats.\n",
		"memories/threads/a.md":                    "cwd: /srv/shop\n\n# Prices\nDiscounts end in May.\n",
		"memories/threads/b.md":                    "cwd: " + root + "\n\n# Decks\nThere are two decks.\n",
		"home/projects/-srv-shop/memory/MEMORY.md": "Stock is counted weekly.\n",
		"home/projects/" + nonAlphanumeric().ReplaceAllString(root, "-") + "/memory/MEMORY.md": "Pets travel free.\n",
	})
	f.assertImported(filepath.Join(f.sourceDirectory, "memories", "MEMORY.md"), map[string]bool{"Rows have": true, "Invoices": false})
	f.assertImported(filepath.Join(f.sourceDirectory, "memories"),
		map[string]bool{"two decks": true, "Invoices": false, "billing": false, "Discounts": false})
	f.assertImported(filepath.Join(f.sourceDirectory, "home"), map[string]bool{"Pets": true, "Stock": false})
}

func TestSteeringFilesAreImported(t *testing.T) {
	f := newFixture(t, map[string]string{
		".kiro/steering/tech.md":      "---\ninclusion: always\n---\n\n# Storage\nMoney is in cents.\n",
		".kiro/steering/api.md":       "---\ninclusion: fileMatch\n---\n\n# Endpoints\nNever return HTML.\n",
		".kiro/specs/seats/design.md": "A draft.\n",
	})
	f.mustImport()
	f.assertItems(map[string]string{
		"in cents": "static CONTEXT | Storage", "HTML": todayPrefix + "note | Endpoints", "inclusion: always": "", "A draft": "",
	})
}

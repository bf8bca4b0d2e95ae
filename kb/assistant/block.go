package assistant

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A block is the delimited section in an instruction file. It is inserted near the top, because Codex truncates the end.
// Its opening marker lists the hosts that read it, and it is deleted when the last of them is disconnected.
type block struct {
	host        Host
	listFiles   func(Files) []string // candidate files; the first existing one is used
	defaultFile string               // created if no candidate exists; defaults to the first candidate
}

func useFixedFiles(names ...string) func(Files) []string {
	return func(Files) []string { return names }
}

// formatBlock returns the expected lines of the block of f for hosts.
func (f *instructionFile) formatBlock(listFiles Files, hosts []string) []string {
	imported := f.listRequiredImports(listFiles)
	lines := []string{markdown.BlockBegin + " " + strings.Join(hosts, " ") + " -->", ""}
	if !slices.ContainsFunc(imported, func(name string) bool { return hasBlock(listFiles, name) }) {
		lines = append(lines, formatUsageLines(hosts)...)
	}
	if slices.ContainsFunc(hosts, func(name string) bool { return !supportsImports(name) }) {
		lines = append(lines,
			"- The goal, what is off-limits and the conventions are in `"+record.ContextFile+"` and `"+record.ConventionsFile+"`.")
	}
	if slices.ContainsFunc(hosts, supportsImports) {
		lines = append(lines, "")
		for _, name := range slices.Concat(staticFiles, imported) {
			lines = append(lines, formatImportLine(f.name, name))
		}
	}
	if strings.HasPrefix(lines[len(lines)-1], "- ") {
		lines = append(lines, "") // formatters require a blank line after a list
	}
	return append(slices.Compact(lines), markdown.BlockEnd)
}

// isSameBlock compares a and b without blank lines, which a formatter may add or remove.
func isSameBlock(a, b []string) bool {
	return slices.Equal(slices.DeleteFunc(slices.Clone(a), markdown.IsBlank), slices.DeleteFunc(slices.Clone(b), markdown.IsBlank))
}

func formatUsageLines(hosts []string) []string {
	handoff := "`lore handoff --for " + hosts[0] + "`"
	if len(hosts) > 1 {
		handoff = "`lore handoff --for NAME` (" + strings.Join(hosts, ", ") + ")"
	}
	return []string{
		"This project keeps its memory in `" + record.BaseDir + "/`. Use it through the `lore` MCP tools or the `lore` command.",
		"",
		"- If you have no lore briefing yet, get it before you start: " + handoff + ".",
		"- Before you change a design or propose an approach, see what was decided or tried: `lore why \"TOPIC\"`.",
		"- Record what neither code nor tests show (a non-obvious choice, a road not taken, a shim, a blocker): " +
			"`lore log \"one sentence, with the reason\"`.",
		"- Before you stop, save where the work stands: `lore state set next \"TEXT\"`.",
	}
}

func supportsImports(name string) bool {
	h, err := Find(name)
	return err == nil && h.SupportsImports
}

func formatImportLine(from, target string) string {
	return "@" + strings.Repeat("../", strings.Count(path.Clean(from), "/")) + target
}

// An instructionFile is a parsed Markdown file with the line range of its block.
type instructionFile struct {
	*markdown.File
	name                 string
	exists               bool
	blockStart, blockEnd int // line indexes; equal if there is no block
	hosts                []string
}

func readInstructions(files Files, name string) (*instructionFile, error) {
	data, err := files.Read(name)
	if err != nil {
		return nil, err
	}
	f := &instructionFile{File: markdown.Parse(data), name: name, exists: data != nil}
	outline := markdown.Scan(f.Lines)
	begin := -1
	for i, line := range f.Lines {
		switch line = strings.TrimSpace(line); {
		case outline.Blocks[i] != markdown.Prose:
		case begin < 0 && strings.HasPrefix(line, markdown.BlockBegin):
			begin, f.hosts = i, strings.Fields(strings.TrimSuffix(line[len(markdown.BlockBegin):], "-->"))
		case begin >= 0 && line == markdown.BlockEnd:
			f.blockStart, f.blockEnd = begin, i+1
			return f, nil
		}
	}
	if begin >= 0 {
		return nil, newInvalidFileError(name, errors.New("lore's block has no closing line "+markdown.BlockEnd))
	}
	f.blockStart = findInsertionLine(f.Lines, outline)
	f.blockEnd = f.blockStart
	return f, nil
}

// findInsertionLine returns the index of the first of lines after the front matter and the title.
func findInsertionLine(lines []string, outline markdown.Outline) int {
	top := outline.FrontMatterEnd()
	for top+1 < len(lines) && markdown.IsBlank(lines[top]) {
		top++
	}
	if top+2 < len(lines) && strings.HasPrefix(lines[top], "# ") && markdown.IsBlank(lines[top+1]) {
		top += 2
	}
	return top
}

// listRequiredImports returns the instruction files that the block must import. Claude Code loads AGENTS.md only if there is no
// CLAUDE.md, so a CLAUDE.md that lore creates must import it.
func (f *instructionFile) listRequiredImports(files Files) []string {
	return slices.DeleteFunc([]string{agentsFile, ".claude/" + agentsFile}, func(name string) bool {
		return !slices.Contains(f.Lines[f.blockStart:f.blockEnd], formatImportLine(f.name, name)) &&
			(f.name != claudeFile || f.hasOwnText() || !hasOwnText(files, name))
	})
}

func (f *instructionFile) hasOwnText() bool {
	return len(markdown.TrimBlank(slices.Concat(f.Lines[:f.blockStart], f.Lines[f.blockEnd:]))) > 0
}

// hasOwnText reports whether the file name has content outside the block.
func hasOwnText(files Files, name string) bool {
	f, err := readInstructions(files, name)
	return err == nil && f.hasOwnText()
}

func hasBlock(files Files, name string) bool {
	f, err := readInstructions(files, name)
	return err == nil && f.blockStart < f.blockEnd
}

// userImportsAgents reports whether the text outside the block imports AGENTS.md.
func (f *instructionFile) userImportsAgents() bool {
	for i, kind := range markdown.Scan(f.Lines).Blocks {
		isAgentsFile := func(target string) bool { return path.Join(path.Dir(f.name), target) == agentsFile }
		if kind == markdown.Prose && (i < f.blockStart || i >= f.blockEnd) && slices.ContainsFunc(parseImports(f.Lines[i]), isAgentsFile) {
			return true
		}
	}
	return false
}

// findContainingFile returns the file whose block lists b.host, or nil.
func (b block) findContainingFile(files Files) (*instructionFile, error) {
	for _, name := range slices.Concat(b.listFiles(files), []string{agentsFile}) {
		f, err := readInstructions(files, name)
		if err != nil || slices.Contains(f.hosts, b.host.Name) {
			return f, err
		}
	}
	return nil, nil
}

// findTargetFile returns the host's instruction file, or AGENTS.md if that file imports it.
func (b block) findTargetFile(files Files) (*instructionFile, error) {
	names := b.listFiles(files)
	name, _, err := readFirstExisting(files, names, cmp.Or(b.defaultFile, names[0]))
	if err != nil {
		return nil, err
	}
	f, err := readInstructions(files, name)
	if err == nil && b.host.SupportsImports && f.userImportsAgents() {
		return readInstructions(files, agentsFile)
	}
	return f, err
}

func (b block) isPresent(files Files) bool {
	f, err := b.findContainingFile(files)
	return err == nil && f != nil
}

func (b block) add(files Files) error {
	f, err := b.findTargetFile(files)
	if err == nil && !slices.Contains(f.hosts, b.host.Name) {
		err = b.remove(files) // from its previous file
	}
	if err != nil {
		return err
	}
	return f.setBlock(files, slices.Compact(slices.Sorted(slices.Values(append(f.hosts, b.host.Name)))))
}

func (f *instructionFile) setBlock(files Files, hosts []string) error {
	lines := f.formatBlock(files, hosts)
	if f.exists && f.blockStart == f.blockEnd {
		lines = append(lines, "") // also distinguishes an empty file from one that lore created
	}
	if slices.Equal(f.Lines[f.blockStart:f.blockEnd], lines) {
		return nil
	}
	f.Splice(f.blockStart, f.blockEnd, lines...)
	return files.Write(f.name, f.Bytes())
}

// updateImportingBlock regenerates the block of a CLAUDE.md that imports AGENTS.md, so that the usage lines load once.
func updateImportingBlock(files Files) error {
	f, readErr := readInstructions(files, claudeFile) // an invalid CLAUDE.md must not block other hosts
	if readErr == nil && len(f.hosts) > 0 && len(f.listRequiredImports(files)) > 0 {
		return f.setBlock(files, f.hosts)
	}
	return nil
}

func (b block) remove(files Files) error {
	for {
		f, err := b.findContainingFile(files)
		if f == nil || err != nil {
			return err
		}
		if err := files.Write(f.name, f.removeHost(files, b.host.Name)); err != nil {
			return err
		}
	}
}

// removeHost returns the content of f without host in its block, or nil if the file should be deleted.
func (f *instructionFile) removeHost(files Files, host string) []byte {
	hosts := slices.DeleteFunc(f.hosts, func(name string) bool { return name == host })
	switch {
	case len(hosts) > 0:
		f.Splice(f.blockStart, f.blockEnd, f.formatBlock(files, hosts)...)
	case f.blockEnd-f.blockStart == len(f.Lines):
		return nil
	case f.blockEnd < len(f.Lines) && f.Lines[f.blockEnd] == "":
		f.Splice(f.blockStart, f.blockEnd+1)
	default:
		f.Splice(f.blockStart, f.blockEnd)
	}
	return f.Bytes()
}

// An Outdated is the location of a block that differs from what this version writes.
type Outdated struct {
	Path      string
	Line      int      // 1-based
	ListHosts []string // the arguments with which "lore connect" updates it
}

// OutdatedBlocks returns the blocks in project that Connect would rewrite.
func OutdatedBlocks(project fs.FS) []Outdated {
	files := readOnlyFiles{project}
	var outdated []Outdated
	for _, h := range ListHosts() {
		b, ok := h.listNonHookSettings(h)[0].configEntry.(block)
		if !ok {
			continue
		}
		f, err := b.findContainingFile(files)
		if f == nil || err != nil || isSameBlock(f.Lines[f.blockStart:f.blockEnd], f.formatBlock(files, f.hosts)) {
			continue
		}
		if !slices.ContainsFunc(outdated, func(o Outdated) bool { return o.Path == f.name }) {
			outdated = append(outdated, Outdated{Path: f.name, Line: f.blockStart + 1, ListHosts: f.hosts})
		}
	}
	return outdated
}

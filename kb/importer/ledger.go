package importer

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// ledgerFile is committed with the base. Searching the base for the text instead would import again whatever was since edited,
// redacted or removed.
const ledgerFile = record.BaseDir + "/imported.txt"

const ledgerHeader = `# Fingerprints of the text that "lore import" has brought in. Delete a line to have its text imported again.`

// A ledger is the set of fingerprints of the blocks that were imported or dropped. Fingerprints belong to source lines, so they
// do not depend on how a source is split into pieces.
type ledger map[string]bool

func readLedger(tx *kb.Tx) (ledger, error) {
	f, err := tx.ReadFile(ledgerFile)
	if err != nil {
		return nil, err
	}
	l, lines := ledger{}, f.Lines
	if tx.Scope() == record.ScopePrivate { // what the project has imported is visible there already
		data, _ := tx.Project.Dir.ReadFile(ledgerFile) // it usually does not exist
		lines = slices.Concat(lines, markdown.Parse(data).Lines)
	}
	for _, line := range lines {
		for word := range strings.FieldsSeq(line[strings.LastIndex(line, ":")+1:]) {
			l[word] = true
		}
	}
	return l, nil
}

// A lineState records whether a line was imported before, and the fingerprints that identify it.
type lineState struct {
	isKnown      bool
	fingerprints []string
}

// computeLineStates returns the state of each line of d.
func (l ledger) computeLineStates(d *document) []lineState {
	states, occurrenceCounts := make([]lineState, len(d.lines)), map[string]int{}
	// Only the base name is used, so that a file has the same fingerprints at any path.
	name := strings.ToLower(path.Base(d.source.origin))
	fingerprint := func(line int, lines ...string) string {
		first := record.DeriveID(name, d.sectionPaths[line], markdown.CollapseWhitespace(strings.Join(lines, "\n")))
		occurrenceCounts[first]++
		return record.DeriveID(first, strconv.Itoa(occurrenceCounts[first]))
	}
	blocks := d.splitBlocks(0, len(d.lines))
	for i, b := range blocks {
		if b.isEmpty() {
			continue
		}
		m := lineState{fingerprints: []string{fingerprint(b.line, b.lines...)}}
		if b.heading != nil && d.isEmptySection(b.heading) {
			m.fingerprints = append(m.fingerprints, fingerprint(b.line))
		}
		if i > 0 && blocks[i-1].heading != nil && !d.startsBlock(b.line) { // older ledgers join it with its heading
			m.fingerprints = append(m.fingerprints, fingerprint(b.line, slices.Concat(blocks[i-1].lines, b.lines)...))
		}
		m.isKnown = slices.ContainsFunc(m.fingerprints, func(fingerprint string) bool { return l[fingerprint] })
		for line := b.line; line < b.end; line++ {
			states[line] = m
		}
		if b.findFirstRow() > 0 && d.source.category == categoryDecisionLog {
			l.fingerprintRows(b, states, fingerprint)
		}
	}
	return states
}

// maxAddedRows limits the search for the earlier, shorter version of a table.
const maxAddedRows = 50

// fingerprintRows gives each row of table its own state. Older ledgers contain only the fingerprint of the whole table.
func (l ledger) fingerprintRows(table block, states []lineState, fingerprint func(line int, lines ...string) string) {
	lines := markdown.TrimBlank(table.lines)
	head, rows := lines[:table.findFirstRow()], lines[table.findFirstRow():]
	states = states[table.line+len(head):]
	for i, row := range rows {
		own := fingerprint(table.line, row)
		states[i] = lineState{isKnown: states[i].isKnown || l[own], fingerprints: append([]string{own}, states[i].fingerprints...)}
	}
	for added := 1; added < min(len(rows), maxAddedRows); added++ {
		for _, from := range []int{0, added} {
			if to := from + len(rows) - added; l[fingerprint(table.line, slices.Concat(head, rows[from:to])...)] {
				for i := from; i < to; i++ {
					states[i].isKnown = true
				}
				return
			}
		}
	}
}

// removeKnownBlocks removes the blocks in l from pieces, and adds the others to l. unredacted is the text of d with its secrets,
// because an earlier release may have imported one as plain text.
func (l ledger) removeKnownBlocks(d *document, unredacted string, pieces []piece) {
	states := l.computeLineStates(d)
	if unredacted != d.source.text && strings.Count(unredacted, "\n") == len(states)-1 {
		for i, m := range l.computeLineStates(parseDocument(d.source, unredacted)) {
			states[i].isKnown = states[i].isKnown || m.isKnown
		}
	}
	for i := range pieces {
		p := &pieces[i]
		isNew := func(b block) (found bool) {
			for _, m := range states[max(b.line, 0):b.end] {
				if !m.isKnown && len(m.fingerprints) > 0 {
					found, p.fingerprints = true, append(p.fingerprints, m.fingerprints...)
				}
			}
			return found
		}
		if p.isEmpty() {
			isNew(block{line: p.line, end: p.line + 1})
		} else {
			p.blocks = d.selectNewBlocks(p.blocks, isNew)
			for _, b := range p.blocks {
				if b.heading != nil && !d.isEmptySection(b.heading) {
					isNew(b) // a heading does not make a piece new, but earlier releases need its fingerprint
				}
			}
		}
		p.fingerprints = slices.Compact(p.fingerprints)
		for _, fingerprint := range p.fingerprints {
			l[fingerprint] = true
		}
	}
}

// selectNewBlocks returns the blocks that satisfy isNew, each under its headings.
func (d *document) selectNewBlocks(blocks []block, isNew func(block) bool) []block {
	if len(blocks) > 0 && blocks[0].isTitle && !(piece{blocks: blocks[1:]}).isEmpty() {
		return append(blocks[:1:1], d.selectNewBlocks(blocks[1:], isNew)...)
	}
	return d.selectBlocks(blocks, func(b block) bool { return (b.heading == nil || d.isEmptySection(b.heading)) && isNew(b) })
}

// selectBlocks returns the blocks that satisfy isSelected, with the headings above them and the blank lines between them.
func (d *document) selectBlocks(blocks []block, isSelected func(block) bool) []block {
	var kept, above []block
	isPreviousSelected := false // the previous block was selected
	for _, b := range blocks {
		if b.heading != nil {
			above = slices.DeleteFunc(above, func(h block) bool { return h.heading != nil && h.heading.Level >= b.heading.Level })
		}
		switch {
		case b.isEmpty():
			if isPreviousSelected {
				kept = append(kept, b)
			}
		case isSelected(b):
			if last := len(kept) - 1; !isPreviousSelected && last >= 0 && !kept[last].endsWithBlankLine() {
				kept = append(kept, newBlankBlock())
			}
			for _, h := range above {
				if kept = append(kept, h); h.end < len(d.lines) && markdown.IsBlank(d.lines[h.end]) {
					kept = append(kept, newBlankBlock())
				}
			}
			kept, above, isPreviousSelected = append(kept, b), nil, true
		default:
			if isPreviousSelected = false; b.heading != nil {
				above = append(above, b)
			}
		}
	}
	return kept
}

func newBlankBlock() block { return block{lines: []string{""}} }

// writeLedger adds a line for each source, and another for what was dropped from it.
func writeLedger(tx *kb.Tx, pieces []piece) error {
	var labels []string
	fingerprints, isWritten := map[string][]string{}, map[string]bool{}
	for _, p := range pieces {
		label := markdown.CollapseWhitespace(p.source.origin)
		if p.destination == Dropped {
			label += " (dropped)"
		}
		for _, fingerprint := range p.fingerprints {
			if isWritten[fingerprint] {
				continue
			}
			if fingerprints[label] == nil {
				labels = append(labels, label)
			}
			fingerprints[label], isWritten[fingerprint] = append(fingerprints[label], fingerprint), true
		}
	}
	tx.SkipSecretScan(ledgerFile) // fingerprints resemble keys, and the names are already redacted
	return tx.EditFile(ledgerFile, func(f *markdown.File) {
		if len(f.Lines) == 0 {
			f.Append(ledgerHeader)
		}
		for _, label := range labels {
			f.Append(fmt.Sprintf("%s: %s", label, strings.Join(fingerprints[label], " ")))
		}
	})
}

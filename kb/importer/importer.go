// Package importer imports the memory files of other tools: memory banks, daily notes, hand-offs, progress files and decision
// logs.
//
// Each source is split into pieces, and each piece is routed to a layer. A ledger of fingerprints makes a repeated import add
// only new text.
package importer

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/internal/secret"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/scaffold"
)

// Result describes an import.
type Result struct {
	Sources    []Source    `json:"sources"`
	Skipped    []Skipped   `json:"skipped"`
	Redactions []Redaction `json:"blanked"`
	Pieces     []Piece     `json:"pieces"` // in the order of the sources
}

// A Source is a file that was read, with the destinations of its new text. Added is empty if it has none.
type Source struct {
	Path  string  `json:"path"`
	Added []Added `json:"added"`
}

// Added is the destination of one part of a source.
type Added struct {
	Layer record.Layer `json:"layer"`
	Path  string       `json:"path"`
	Title string       `json:"title"`
}

// Skipped is a file, or a part of one, that was not imported.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Redaction is the location in a source of a secret that was redacted in the copy.
type Redaction struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Rule string `json:"rule"`
}

// Import copies the new text of the file at path, or of the memory files in the directory at path, into the base,
// which it creates if necessary. path may be outside the project, and is only read.
// Routed to a personal scope, it also reads personal notes and the files that git ignores.
//
// choices overrides the destinations that a preview proposed, and may be nil. The import fails if a piece that
// it names has since changed. A preview without choices also compares each piece with the base.
func Import(base *kb.Base, path string, choices Choices) *kb.Write[Result] {
	var judge *match.SemanticMatcher // set only for the plan that follows a preparation
	return kb.NewWrite(base, kb.NeedsNothing, func(ctx context.Context, tx *kb.Tx) (Result, error) {
		defer func() { judge = nil }()
		result, err := stageImport(ctx, tx, path, choices)
		if err == nil && tx.DryRun && len(choices) == 0 && tx.HasMemory() {
			err = findDuplicates(ctx, tx, judge, result.Pieces)
		}
		return result, err
	}).WithPreparation(func(context.Context, *kb.Snapshot) error {
		judge = base.NewMatcher()
		return nil
	})
}

func stageImport(ctx context.Context, tx *kb.Tx, path string, choices Choices) (Result, error) {
	sources, skipped, err := findSources(ctx, path, tx.Project.Root(), tx.Scope())
	if err != nil {
		return Result{}, err
	}
	ledger, err := readLedger(tx)
	if err != nil {
		return Result{}, err
	}
	run := importRun{tx: tx, result: Result{Sources: []Source{}, Skipped: append([]Skipped{}, skipped...), Redactions: []Redaction{}}}
	var all []piece
	for _, s := range sources {
		all = append(all, run.readSource(ctx, s, ledger)...)
	}
	if err := choices.apply(all); err != nil {
		return Result{}, err
	}
	rerouteForScope(all, tx.Scope())
	pieces := slices.DeleteFunc(slices.Clone(all), func(p piece) bool { return !p.isNew() })
	run.addResultRows(pieces)
	if len(pieces) == 0 || !tx.HasBase() && len(filterByDestination(pieces, Dropped)) == len(pieces) {
		return run.result, nil
	}
	if !tx.HasBase() {
		if _, err := scaffold.Stage(tx, ""); err != nil {
			return Result{}, err
		}
	}
	if err := run.writePieces(ctx, pieces, all); err != nil {
		return Result{}, err
	}
	sourceCount := countMatching(run.result.Sources, func(s Source) bool { return len(s.Added) > 0 })
	tx.SetSummary("import " + pieces[0].source.origin + formatRemainder(sourceCount-1))
	return run.result, writeLedger(tx, pieces)
}

func formatRemainder(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", n)
}

// An importRun is the state of one import while it is staged.
type importRun struct {
	tx       *kb.Tx
	result   Result
	rowsByID map[string]*Piece // the result's pieces, by id

	decisionWriter *kb.DecisionWriter
}

// readSource splits s into pieces, and keeps in them only the blocks that l does not contain. Secrets are redacted first, so that
// none reaches a title, a file name or a fingerprint.
func (run *importRun) readSource(ctx context.Context, s *source, l ledger) []piece {
	s.index, s.origin = len(run.result.Sources), run.tx.RedactSecrets(s.origin)
	if run.isReadInPlace(s) {
		run.result.Skipped = append(run.result.Skipped, Skipped{Path: s.origin, Reason: "lore reads this record where it is"})
		return nil
	}
	run.result.Sources = append(run.result.Sources, Source{Path: s.origin, Added: []Added{}})
	s.modTime = run.findModificationTime(ctx, s)
	unredacted, secrets := s.text, run.tx.FindSecrets(s.text)
	s.text = secret.Redact(s.text, secrets)
	d := parseDocument(s, s.text)
	pieces := slices.DeleteFunc(splitDocument(d, run.tx.Now()), piece.isOutOfScope)
	l.removeKnownBlocks(d, unredacted, pieces)
	isCopied := make([]bool, len(d.lines))
	for i, p := range pieces {
		if p.isNew() {
			pieces[i].id = record.DeriveID(s.origin, p.title, strings.Join(p.fingerprints, " "))
			for line := range p.sourceLines {
				isCopied[line] = true
			}
		}
	}
	for _, found := range secrets {
		if found.Line <= len(isCopied) && isCopied[found.Line-1] {
			run.result.Redactions = append(run.result.Redactions, Redaction{Path: s.origin, Line: found.Line, Rule: found.Rule})
		}
	}
	return pieces
}

func (run *importRun) isReadInPlace(s *source) bool {
	return s.category == categoryRecord && s.projectPath != "" && run.tx.Project.Catalog.Records().Has(s.projectPath)
}

// addResultRows adds a row for each of pieces to the result. reportPiece completes it.
func (run *importRun) addResultRows(pieces []piece) {
	run.result.Pieces, run.rowsByID = make([]Piece, len(pieces)), map[string]*Piece{}
	for i, p := range pieces {
		run.result.Pieces[i] = Piece{
			ID: p.id, Source: p.source.origin, Line: p.startLine() + 1, Title: p.title,
			Text: run.tx.RedactSecrets(p.text()), Proposed: p.destination,
		}
		if run.rowsByID[p.id] = &run.result.Pieces[i]; p.destination == Dropped {
			run.reportPiece(p, "")
		}
	}
}

// findModificationTime prefers the last commit's time, because a checkout resets every file's modification time.
func (run *importRun) findModificationTime(ctx context.Context, s *source) time.Time {
	if s.projectPath == "" || s.category == categoryJournal || !run.tx.Project.Git.Exists() {
		return s.modTime
	}
	if committed, _ := run.tx.Project.Git.ReadCommittedFile(ctx, s.projectPath); markdown.Parse(committed).Text() != s.text {
		return s.modTime
	}
	if last, _ := run.tx.Project.Git.Log(ctx, git.LogQuery{Path: s.projectPath, Limit: 1}); len(last) > 0 && !last[0].When.IsZero() {
		return last[0].When
	}
	return s.modTime
}

// writePieces fills the static layer and the save file up to their limits, and writes the overflow to the log.
func (run *importRun) writePieces(ctx context.Context, pieces, all []piece) error {
	if err := run.addStatic(ctx, filterByDestination(pieces, Context, Conventions)); err != nil {
		return err
	}
	rest, err := run.addState(ctx, filterByDestination(pieces, State))
	if err != nil {
		return err
	}
	if err := run.addDecisions(ctx, all); err != nil {
		return err
	}
	_, err = run.addEntries(ctx, append(rest, filterByDestination(pieces, Log)...))
	return err
}

func filterByDestination(pieces []piece, destinations ...Destination) []piece {
	return slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return !slices.Contains(destinations, p.destination) })
}

// formatOriginComment returns the origin of p as an HTML comment, which readers and briefings do not show.
func formatOriginComment(p piece) string {
	return "<!-- imported from " + strings.ReplaceAll(p.origin(), "-->", "->") + " -->"
}

package importer

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A link is a decision in the supersession graph, new or not. item is its record in the base, once there is one.
type decisionNode struct {
	piece
	item         record.Item
	predecessors []*decisionNode
	successor    *decisionNode
	visited      bool
}

// addDecisions writes a record for each new decision in all, and preserves the supersession that the sources state.
func (run *importRun) addDecisions(ctx context.Context, all []piece) error {
	var nodes []*decisionNode
	for _, p := range all {
		if p.isDecision() || p.destination == Decision {
			nodes = append(nodes, &decisionNode{piece: p})
		}
	}
	if !slices.ContainsFunc(nodes, (*decisionNode).needsWrite) {
		return nil
	}
	if err := run.findCopies(ctx, nodes); err != nil {
		return err
	}
	var err error
	if run.decisionWriter, err = run.tx.NewDecisionWriter(record.DecisionDir); err != nil {
		return err
	}
	linkSupersession(nodes)
	for _, node := range nodes {
		if err := run.addDecision(ctx, node); err != nil {
			return err
		}
	}
	return nil
}

func (l *decisionNode) needsWrite() bool { return l.isNew() && l.destination == Decision }

// findCopies sets each node's item to the record from an earlier import. Unchanged decisions are matched first.
func (run *importRun) findCopies(ctx context.Context, nodes []*decisionNode) error {
	if !run.tx.HasBase() {
		return nil
	}
	records, err := run.tx.Catalog.List(ctx, catalog.Filter{Layer: record.Decision})
	type copyKey struct{ file, title string }
	copies := map[copyKey][]record.Item{}
	for _, item := range records {
		file, _, _ := strings.Cut(item.Fields.Origin, headingSeparator)
		key := copyKey{path.Base(file), item.Title}
		copies[key] = append(copies[key], item)
	}
	for _, isNew := range []bool{false, true} {
		for _, node := range nodes {
			key := copyKey{path.Base(node.source.origin), node.title}
			hasSameDate := func(item record.Item) bool { return !node.hasOwnDate || item.Date == "" || item.Date == node.date }
			if index := slices.IndexFunc(copies[key], hasSameDate); index >= 0 && node.isNew() == isNew {
				node.item = copies[key][index]
				copies[key] = slices.Delete(copies[key], index, index+1)
			}
		}
	}
	return err
}

// linkSupersession links the nodes that refer to each other. A number that two decisions share is ignored.
func linkSupersession(nodes []*decisionNode) {
	named, titled := map[string][]*decisionNode{}, map[string][]*decisionNode{}
	for _, l := range nodes {
		title := strings.Join(language.SplitWords(strings.ToLower(l.title)), " ")
		titled[title] = append(titled[title], l)
		for _, ref := range decision.ListReferences(l.parsed) {
			named[ref] = append(named[ref], l)
		}
	}
	join := func(old, successors []*decisionNode) {
		if len(old) == 1 && len(successors) == 1 && old[0] != successors[0] && old[0].successor == nil {
			old[0].successor, successors[0].predecessors = successors[0], append(successors[0].predecessors, old[0])
		}
	}
	for _, l := range nodes {
		self := []*decisionNode{l}
		for _, ref := range l.parsed.SupersededBy {
			join(self, named[ref])
		}
		if record.CanSupersede(l.parsed) {
			for _, ref := range l.parsed.Supersedes {
				join(named[ref], self)
			}
		}
		if l.parsed.Status == record.StatusSuperseded && l.successor == nil {
			join(self, findTitlesIn(l.parsed.StatusText, titled))
		}
	}
}

// findTitlesIn returns the decisions in byTitle whose title occurs in status as a sequence of words.
func findTitlesIn(status string, byTitle map[string][]*decisionNode) (found []*decisionNode) {
	words := language.SplitWords(strings.ToLower(truncateText(status, 2*maxTitleBytes)))
	for start := range words {
		for end := start + 1; end <= len(words); end++ {
			found = append(found, byTitle[strings.Join(words[start:end], " ")]...)
		}
	}
	return found
}

// addDecision writes node after the decisions that it replaces, so that it can link to them.
func (run *importRun) addDecision(ctx context.Context, node *decisionNode) (err error) {
	if node.visited {
		return nil
	}
	node.visited = true
	var replaced []record.Item
	for _, old := range node.predecessors {
		if err := run.addDecision(ctx, old); err != nil {
			return err
		}
		if old.item.ID != "" && (node.needsWrite() || old.needsWrite()) {
			replaced = append(replaced, old.item)
		}
	}
	if node.successor != nil {
		node.note = "replaced by “" + node.successor.title + "”"
	}
	if node.needsWrite() && node.item.ID == "" {
		return run.addRecord(ctx, node, replaced)
	}
	if node.needsWrite() {
		err = run.updateRecord(ctx, node)
	}
	for _, old := range replaced {
		if err == nil && node.item.ID != "" {
			err = run.tx.Supersede(ctx, old, node.item)
		}
	}
	return err
}

// hasSuccessorInBase reports whether the successor will be in the base, and so will mark this decision as superseded.
func (l *decisionNode) hasSuccessorInBase() bool {
	return l.successor != nil && (l.successor.needsWrite() || l.successor.item.ID != "")
}

func (l *decisionNode) resolveStatus() record.Status {
	if l.successor != nil {
		return record.StatusSuperseded
	}
	return l.parsed.Status
}

var choiceLabel = lazy.Regexp(`(?im)^[-* ]*(?:\w+ )?(?:choice|chosen|chose)[*_]*:[*_]* +(\S.*)$`)

// cutConclusion extracts the conclusion from text that has no such section: from a label such as "Our choice", else the first
// paragraph after the status and date, else title.
func cutConclusion(title, text string) (conclusion, rest string) {
	if parseFragment(text).Fields.Conclusion != "" {
		return "", text
	}
	if m := choiceLabel().FindStringSubmatch(text); m != nil {
		return m[1], text
	}
	paragraphs := strings.Split(text, "\n\n")
	index := slices.IndexFunc(paragraphs, func(paragraph string) bool {
		parsed := parseFragment(paragraph)
		return parsed.StatusText+parsed.Date == "" && len(parsed.Supersedes) == 0
	})
	if index < 0 || paragraphs[index] == "" || !slices.Equal(markdown.EscapeBlock(paragraphs[index]), markdown.Lines(paragraphs[index])) {
		return title, text
	}
	return paragraphs[index], strings.Join(slices.Concat(paragraphs[:index], paragraphs[index+1:]), "\n\n")
}

// addRecord writes node to the base's own directory, where a record needs neither a number nor a date. Text that exceeds the size
// of one record continues in the log.
func (run *importRun) addRecord(ctx context.Context, node *decisionNode, replaced []record.Item) (err error) {
	parts := node.splitParts()
	p := parts[0]
	text := run.tx.RedactSecrets(p.text())
	spec := decision.Spec{Status: string(node.resolveStatus()), Supersedes: replaced, DecisionInput: record.DecisionInput{
		Title: p.title, Keywords: extractKeywords(p.title, text), Fields: record.Fields{Origin: run.tx.RedactSecrets(p.origin()), Prose: text},
	}}
	if p.hasOwnDate {
		spec.Date = p.date
	}
	spec.Fields.Conclusion, spec.Fields.Prose = cutConclusion(p.title, text)
	if node.item, err = run.decisionWriter.AddRecord(ctx, spec); err != nil {
		return err
	}
	run.reportPiece(p, node.item.Path).Status = cmp.Or(node.resolveStatus(), node.item.Status)
	_, err = run.addEntries(ctx, parts[1:])
	return err
}

// updateRecord applies a change in the source to the imported record: the new status, and new lines as a correction.
func (run *importRun) updateRecord(ctx context.Context, node *decisionNode) error {
	status := node.resolveStatus()
	if status == record.StatusSuperseded { // there is no successor to link to
		status = record.StatusDeprecated
	}
	if status != "" && status != node.item.Status && node.item.IsActive() && !node.hasSuccessorInBase() {
		var statusErr error
		err := run.tx.EditFile(node.item.Path, func(f *markdown.File) { statusErr = decision.SetStatus(f, node.item, status, run.tx.Today()) })
		if err = cmp.Or(err, statusErr); err != nil {
			return err
		}
	}
	copied := markdown.CollapseWhitespace(markdown.UnescapeInline(node.item.Text))
	added := slices.DeleteFunc(node.lines(), func(line string) bool {
		return strings.Contains(copied, markdown.CollapseWhitespace(markdown.UnescapeInline(trimListMarker(line)))) ||
			isStatus(line) || parseFragment(line).StatusText != ""
	})
	if text := markdown.FormatPortableLine(strings.Join(added, "\n")); text != "" {
		correction := record.Annotation{Verb: record.Corrected, Text: truncateText(run.tx.RedactSecrets(text), maxPartBytes)}
		if _, err := run.tx.Annotate(ctx, node.item, correction); err != nil {
			return err
		}
	}
	node.note = "updates the record that was imported before"
	run.reportPiece(node.piece, node.item.Path).Status = cmp.Or(node.resolveStatus(), node.item.Status)
	return nil
}

package catalog

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// The tags by which the index selects items. Those that end in a colon are followed by a value.
const (
	tagID        = "id:"
	tagLayer     = "in:"
	tagKind      = "kind:"
	tagStatus    = "status:"
	tagFile      = "file:"    // a file that the item cites
	tagKeyword   = "keyword:" // in lower case
	tagDirectory = "folder:"  // a directory that contains the item, or a file that it cites
	tagNumber    = "number:"  // of a decision record
	tagPath      = "path:"    // the file that holds a read-only item
	tagSymbol    = "symbol:"
	tagCommit    = "commit:" // that the item discusses
	tagInactive  = "retired" // inactive according to its own file

	tagRef        = "ref:"         // a reference by which other decision records cite this one, a tab, and its id
	tagReplaces   = "replaces:"    // the other item's id or reference, a tab, and this item's id
	tagReplacedBy = "replaced-by:" // likewise
	tagReverts    = "reverts:"     // likewise, among the items of a read-only source
)

// layerAliases are what users type for a layer, besides its name and the plural of that.
var layerAliases = map[record.Layer][]string{record.Log: {"daily-log"}, record.Decision: {"adr"}, record.Static: {"context"}}

func listLayerNames(layer record.Layer) []string {
	return append([]string{string(layer), string(layer) + "s"}, layerAliases[layer]...)
}

// summaryDiscount is the percentage of its score that a save file or a summary loses, so that what it repeats ranks first.
const summaryDiscount = 30

// buildDocuments returns the search documents of the file name.
func buildDocuments(name string, role Role, f *markdown.File) []search.Document {
	var docs []search.Document
	switch role {
	case IndexFile:
		for _, line := range daylog.ParseIndex(f) {
			docs = append(docs, search.Document{Line: line.Index + 1, Date: line.Date, Title: line.Topic, Keywords: line.Keywords, Outline: true})
		}
	case DayFile:
		day := daylog.Parse(name, f)
		for _, item := range day.Items {
			docs = append(docs, newDocument(item, joinEntryFields(item)))
		}
		if len(docs) > 0 && day.Preamble != "" {
			docs[0].Body += "\n" + day.Preamble // the preamble is not an entry, but must be searchable
		}
	default:
		for _, item := range Parse(name, role, f) {
			doc := newDocument(item, extractBody(item))
			if role == StaticFile {
				doc.Synonyms = parseGlossary(item)
			}
			if item.Layer == record.State || item.Layer == record.Archive {
				doc.Discount = summaryDiscount
			}
			if role == DecisionFile {
				doc.Context, doc.Body = splitMetadata(doc.Body)
				doc.Keywords = slices.Concat(doc.Keywords, extractFileNameWords(item))
			}
			docs = append(docs, doc)
		}
	}
	return docs
}

func newDocument(item record.Item, body string) search.Document {
	return search.Document{
		ID: item.ID, Line: item.Line, Date: item.Date, Time: item.Time, Title: item.Title, Keywords: item.Keywords,
		Body: body, Tags: listTags(item), Inactive: !item.IsActive() && !isEndedWithoutSuccessor(item),
	}
}

// isEndedWithoutSuccessor reports whether item is a decision that ended without a successor. Nothing newer covers its subject,
// so it keeps its rank.
func isEndedWithoutSuccessor(item record.Item) bool {
	return item.Layer == record.Decision && item.Status == record.StatusDeprecated
}

// joinEntryFields returns the field values of item, without the labels that every entry has.
func joinEntryFields(item record.Item) string {
	f := item.Fields
	parts := append([]string{f.Background, f.Conclusion, f.Evidence, f.NextSteps, f.Prose, f.Until, f.Guard}, item.Files...)
	for _, a := range item.Annotations {
		if !a.Verb.ChangesMetadata() {
			parts = append(parts, a.Text)
		}
	}
	return plaintext.JoinNonEmpty("\n", parts...)
}

func listTags(item record.Item) []string {
	tags := []string{tagID + item.ID}
	add := func(prefix, suffix string, values ...string) {
		for _, value := range values {
			if value != "" {
				tags = append(tags, prefix+value+suffix)
			}
		}
	}
	add(tagLayer, "", listLayerNames(item.Layer)...)
	add(tagKind, "", string(item.Kind))
	add(tagStatus, "", string(item.Status))
	add(tagFile, "", item.Files...)
	add(tagDirectory, "", listDirectories(item)...)
	add(tagNumber, "", item.Number)
	for _, keyword := range item.Keywords {
		add(tagKeyword, "", strings.ToLower(keyword))
	}
	if item.Layer == record.Decision {
		add(tagRef, "\t"+item.ID, decision.ListReferences(item)...)
		if item.IsRejection() {
			add(tagKind, "", string(record.KindRejected))
		}
	}
	if item.Traits.ReadOnly {
		for _, trailer := range item.ListTrailers() {
			add(tagKind, "", string(trailer.Kind))
		}
		add(tagPath, "", item.Path)
		add(tagSymbol, "", item.Symbol)
		add(tagCommit, "", item.Commits...)
		add(tagReverts, "\t"+item.ID, item.Supersedes...)
		return tags
	}
	if !item.IsActive() {
		tags = append(tags, tagInactive)
	}
	for _, claim := range record.ListClaims(item) {
		tags = append(tags, formatClaimTag(claim))
	}
	return append(tags, listAuthorTags(item)...)
}

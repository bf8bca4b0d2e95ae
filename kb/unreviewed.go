package kb

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/linediff"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
)

// InboxMonthCount is the number of calendar months for which a signed write counts as unreviewed.
// It reaches back to the start of the next quarter to review, and spares a new clone the whole history.
const InboxMonthCount = 6

// reviewedKeysFile lists the keys of the writes that a person has kept.
const reviewedKeysFile = store.MarksDir + "/inbox"

// Unreviewed identifies the writes of assistants that no person has kept in this checkout.
// Its methods do no I/O. The zero value treats every signed write as unreviewed.
type Unreviewed struct {
	// Attributions are ordered oldest first. They include edits that have since been overwritten or reverted.
	Attributions []Attribution

	reviewedKeys  map[string]bool
	authorsByKey  map[string]string
	authorsByLine map[lineKey]string
	oldestDate    string
}

type lineKey struct{ path, normalizedLine string }

// LoadUnreviewed reads two small files of the checkout. It needs neither the catalog nor git.
func (b *Base) LoadUnreviewed() Unreviewed {
	u := Unreviewed{
		reviewedKeys: map[string]bool{}, authorsByKey: map[string]string{}, authorsByLine: map[lineKey]string{},
		oldestDate: computeOldestInboxDate(b.Now()),
	}
	for _, base := range append([]*Base{b}, b.listMounted()...) {
		for _, key := range base.readReviewedKeys() {
			u.reviewedKeys[key] = true
		}
	}
	data, _ := b.Dir.ReadLocal(store.AttributionsFile)
	if json.Unmarshal(data, &u.Attributions) != nil { // a missing or corrupt file must not block reads or writes
		u.Attributions = nil
	}
	u.Attributions = slices.DeleteFunc(u.Attributions, func(a Attribution) bool { return u.reviewedKeys[a.Key] })
	for _, attribution := range u.Attributions {
		u.authorsByKey[attribution.Key] = attribution.By
		added, _ := attribution.ListLines()
		for _, line := range added {
			u.authorsByLine[lineKey{attribution.Path, linediff.NormalizeLine(line)}] = attribution.By
		}
	}
	return u
}

func computeOldestInboxDate(now time.Time) string {
	return time.Date(now.Year(), now.Month()-InboxMonthCount+1, 1, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func (b *Base) readReviewedKeys() []string {
	data, _ := b.Dir.ReadLocal(reviewedKeysFile) // on failure, a write is listed again
	return strings.Fields(string(data))
}

// MarkReviewed records that a person has kept the writes with these keys. The key of a personal write is stored in its own
// base, so that it is reviewed once for all projects.
func (b *Base) MarkReviewed(ctx context.Context, keys []string) error {
	for _, mounted := range b.listMounted() {
		idsByKey, err := mounted.mount.Snapshot().Signed(ctx, "")
		if err != nil {
			return err
		}
		personalKeys := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return idsByKey[key] == "" })
		if err := mounted.MarkReviewed(ctx, personalKeys); err != nil {
			return err
		}
		keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return idsByKey[key] != "" })
	}
	if len(keys) == 0 {
		return nil
	}
	unlock, err := b.Dir.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	reviewedKeys := append(b.readReviewedKeys(), keys...)
	slices.Sort(reviewedKeys)
	return b.Dir.WriteLocal(reviewedKeysFile, []byte(strings.Join(slices.Compact(reviewedKeys), "\n")))
}

// IsReviewed reports whether a person has kept the write with this key.
func (u Unreviewed) IsReviewed(key string) bool { return u.reviewedKeys[key] }

// ListWrites returns item itself and those of its annotations that are unreviewed, oldest first.
func (u Unreviewed) ListWrites(item record.Item) []record.Signed {
	var writes []record.Signed
	for _, write := range item.ListWrites() {
		if author := u.authorsByKey[write.Key]; author != "" {
			write.By = author
		} else if write.By == "" || write.Date < u.oldestDate || u.reviewedKeys[write.Key] {
			continue
		}
		writes = append(writes, write)
	}
	return writes
}

// FindItemAuthor returns the assistant that made an unreviewed write to any part of item, or "".
func (u Unreviewed) FindItemAuthor(item record.Item) string {
	if writes := u.ListWrites(item); len(writes) > 0 {
		return writes[0].By
	}
	return u.FindTextAuthor(item.Path, item.Text)
}

// FindTextAuthor returns the assistant whose unreviewed edit added any line of text to the file at path, or "".
// text consists of whole lines, such as a save-file value or a static line. List markers and escapes are optional.
func (u Unreviewed) FindTextAuthor(path, text string) string {
	if len(u.authorsByLine) == 0 {
		return ""
	}
	for line := range strings.Lines(text) {
		if author := u.authorsByLine[lineKey{path, linediff.NormalizeLine(line)}]; author != "" {
			return author
		}
	}
	return ""
}

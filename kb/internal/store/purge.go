package store

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
)

// redactionTokenFile holds a token that changes with each redaction.
const redactionTokenFile = MarksDir + "/redaction"

// purge deletes the base's text from LocalDir, except the already redacted attributions and journal. The caller deletes journal
// last, so that an interrupted purge is repeated.
func (d *Dir) purge(ctx context.Context, journal string) error {
	errs := []error{d.writeWithToken(redactionTokenFile, []byte(rand.Text())), d.callbacks.PurgeCaches(ctx)}
	kept := []string{ignoreFileName, tokenFileName, lockName, MarksDir, AttributionsFile, cacheDir, journalDir, journal}
	for _, name := range slices.Concat(d.listLocal("."), d.listLocal(journalDir)) {
		if !slices.Contains(kept, name) && !strings.HasPrefix(name, "usage.") {
			errs = append(errs, d.RemoveLocal(name))
		}
	}
	for _, name := range d.listLocal(cacheDir) {
		if name != cacheOwnerFile {
			_ = d.RemoveLocal(name) // Windows cannot delete an open database, which PurgeCaches has emptied
		}
	}
	return errors.Join(errs...)
}

// ErrStaleDraft rejects a draft that may contain a value that was redacted after its form was opened.
var ErrStaleDraft = errors.New("no draft is kept of this form, as a secret was redacted while it was open; finish it or open it again")

// openDraft records the current redaction token for the draft name, whose form is being opened.
func (d *Dir) openDraft(name string) {
	redaction, _ := d.ReadLocal(redactionTokenFile)
	d.drafts.Store(name, string(redaction))
}

func (d *Dir) isStale(draft string) bool {
	redaction, _ := d.ReadLocal(redactionTokenFile)
	tokenAtOpen, _ := d.drafts.LoadOrStore(draft, string(redaction))
	return redaction != nil && tokenAtOpen != string(redaction)
}

func (d *Dir) writeDraft(name string, data []byte) error {
	if d.isStale(name) {
		return ErrStaleDraft
	}
	err := d.writeWithToken(name, data)
	if d.isStale(name) { // a redaction ran concurrently
		return errors.Join(ErrStaleDraft, d.RemoveLocal(name))
	}
	return err
}

package blobs

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	// The cache needs no fsync, because the checksums detect corruption after a power failure. SQLite's page cache is small,
	// because callers cache what they reuse. secure_delete overwrites freed pages, so that deleted text leaves the file.
	options = "_pragma=synchronous(off)&_pragma=cache_size(-384)&_pragma=secure_delete(on)"
	schema  = `PRAGMA page_size = 8192; PRAGMA journal_mode = wal;
		CREATE TABLE IF NOT EXISTS blobs (key INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL)`

	// lockTimeout is longer than another process's first build of a very large base.
	lockTimeout   = 30 * time.Second
	maxRetryDelay = 20 * time.Millisecond
)

var errChecksum = errors.New("cache blob fails its checksum")

// A File is a Store in a SQLite database. SQLite does not notice damage inside
// a value, so every blob carries a checksum of its key and its bytes.
type File struct {
	path     string
	db       *sql.DB
	identity fs.FileInfo
}

// Open opens or creates the database at path. The File is never nil: after an error, Discard and Close can still be called.
func Open(ctx context.Context, path string) (*File, error) {
	f := &File{path: path}
	f.identity, _ = os.Lstat(path)
	if f.identity != nil && !f.identity.Mode().IsRegular() {
		return f, fmt.Errorf("%s is not a regular file", path)
	}
	name, err := formatURI(path)
	if err != nil {
		return f, err
	}
	if f.db, err = sql.Open("sqlite", name); err != nil {
		return f, err
	}
	err = f.exec(ctx, schema)
	if f.identity == nil {
		f.identity, _ = os.Lstat(path)
	}
	return f, err
}

// formatURI returns the SQLite URI for path, with '?', '#' and '%' escaped.
func formatURI(path string) (string, error) {
	path, err := filepath.Abs(path)
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	return uri.String(), err
}

// Close releases the database.
func (f *File) Close() error {
	if f.db == nil {
		return nil
	}
	return f.db.Close()
}

// IsReplaced reports whether the database was deleted or replaced since it was opened.
func (f *File) IsReplaced() bool {
	now, err := os.Lstat(f.path)
	return err != nil || f.identity == nil || !os.SameFile(now, f.identity)
}

// Discard closes the database and deletes it, unless another process has replaced it already.
func (f *File) Discard() error {
	isReplaced := f.IsReplaced()
	_ = f.Close() // the file is corrupt or about to be deleted
	if isReplaced {
		return nil
	}
	return Remove(f.path)
}

// Remove deletes the database at path, and the files that SQLite keeps beside it.
func Remove(path string) error {
	var failures []error
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if _, err := os.Lstat(path + suffix); err != nil {
			continue
		}
		if err := os.Remove(path + suffix); !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// Erase empties the database in place, leaving no old bytes in free pages or in the log.
func (f *File) Erase(ctx context.Context) error {
	for _, statement := range []string{"DELETE FROM blobs", "VACUUM"} {
		if err := f.exec(ctx, statement); err != nil {
			return err
		}
	}
	return retryWhileBusy(ctx, f.truncateLog)
}

// truncateLog empties the write-ahead log, which holds old versions of pages.
func (f *File) truncateLog() error {
	var blocked, logged, copied int
	err := f.db.QueryRow("PRAGMA wal_checkpoint(truncate)").Scan(&blocked, &logged, &copied)
	if err == nil && blocked != 0 {
		return ErrBusy
	}
	return err
}

func (f *File) exec(ctx context.Context, statements string) error {
	return retryWhileBusy(ctx, func() error {
		_, err := f.db.Exec(statements)
		return err
	})
}

// View implements Store.
func (f *File) View(ctx context.Context, read func(Reader) error) error {
	return f.transact(ctx, "BEGIN", func(t Writer) error { return read(t) })
}

// Update implements Store.
func (f *File) Update(ctx context.Context, write func(Writer) error) error {
	err := f.transact(ctx, "BEGIN IMMEDIATE", write)
	if err == nil {
		_ = f.truncateLog() // a concurrent reader defers this to the next update
	}
	return err
}

// transact uses no sql.Tx and watches no context, since either costs a goroutine for each blob read.
// Callers check ctx between statements.
func (f *File) transact(ctx context.Context, begin string, work func(Writer) error) error {
	detached := context.WithoutCancel(ctx)
	return retryWhileBusy(ctx, func() error {
		conn, err := f.db.Conn(detached)
		if err != nil {
			return err
		}
		defer conn.Close()
		exec := func(statement string, args ...any) error {
			_, err := conn.ExecContext(detached, statement, args...)
			return err
		}
		if err := exec(begin); err != nil {
			return err
		}
		defer func() { _ = exec("ROLLBACK") }() // fails harmlessly after a commit
		get, err := conn.PrepareContext(detached, "SELECT checksum, data FROM blobs WHERE key = ?")
		if err != nil {
			return err
		}
		defer get.Close()
		if err := work(transaction{exec, get}); err != nil {
			return err
		}
		return exec("COMMIT")
	})
}

// retryWhileBusy repeats try while another process holds the lock. Unlike SQLite's busy handler, it observes ctx and also covers the
// switch to WAL mode.
func retryWhileBusy(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(lockTimeout)
	for delay := time.Millisecond; ; delay = min(2*delay, maxRetryDelay) {
		if err := try(); !isBusy(err) {
			return err
		}
		if time.Now().After(deadline) {
			return ErrBusy
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(delay):
		}
	}
}

func isBusy(err error) bool {
	const primaryCode = 0xff
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&primaryCode == codes.SQLITE_BUSY || errors.Is(err, ErrBusy)
}

type transaction struct {
	exec func(statement string, args ...any) error
	get  *sql.Stmt
}

func computeChecksum(key Key, data []byte) int64 { return int64(key) ^ int64(crc32.ChecksumIEEE(data)) }

func (t transaction) Get(key Key) (string, error) {
	rows, err := t.get.Query(int64(key))
	if err != nil {
		return "", err
	}
	defer rows.Close()
	if !rows.Next() {
		return "", cmp.Or(rows.Err(), ErrMissing)
	}
	var sum int64
	var data sql.RawBytes
	if err := rows.Scan(&sum, &data); err != nil {
		return "", err
	}
	if sum != computeChecksum(key, data) {
		return "", errChecksum
	}
	return string(data), nil
}

func (t transaction) Put(key Key, data []byte) error {
	return t.exec("INSERT OR REPLACE INTO blobs VALUES (?, ?, ?)", int64(key), computeChecksum(key, data), data)
}

func (t transaction) Delete(first, last Key) error {
	return t.exec("DELETE FROM blobs WHERE key BETWEEN ? AND ?", int64(first), int64(last))
}

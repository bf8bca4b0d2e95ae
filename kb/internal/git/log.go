package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/lore/lore/kb/record"
)

// A Commit is one entry of git's log. Its text is valid UTF-8 with LF line ends.
type Commit struct {
	Hash, Short string
	Merge       bool
	Author      string
	When        time.Time // the author's date, in the author's zone
	Subject     string
	Body        string // without the trailers
	Trailers    string // the closing block of lines such as "Signed-off-by: …", as git recognises it
	Notes       string // what "git notes" has attached
}

// A LogQuery selects commits. Its zero value selects the whole history of HEAD, newest first.
type LogQuery struct {
	Hashes    []string  // exactly these commits, in this order
	Path      string    // only commits that change this file or directory
	Follow    bool      // follow the renames of Path, which is a file
	Ancestors string    // start from this revision instead of HEAD
	Grep      string    // only commits whose message contains this text
	Since     time.Time // only commits from then on
	NoMerges  bool
	Limit     int // 0 is all
}

const (
	// walkTimeout bounds a search through a huge history.
	walkTimeout = 5 * time.Second
	// readTimeout bounds a read of known commits, which only a stalled disk makes slow.
	readTimeout = time.Minute
	// wholeHistoryTimeout lets git list some millions of commits.
	wholeHistoryTimeout = 10 * time.Minute
)

const (
	logFormat = "%H%x00%h%x00%P%x00%aN%x00%aI%x00%B%x00%(trailers)%x00%N"
	logFields = 8
)

// Log runs git log, with the same result whatever the user's configuration is.
// After a failure or a time-out it returns the commits read so far, with the error.
func (r Repo) Log(ctx context.Context, q LogQuery) ([]Commit, error) {
	timeout := walkTimeout
	if len(q.Hashes) > 0 {
		timeout = readTimeout
	}
	var limiter fieldLimiter
	err := r.streamOffline(ctx, timeout, strings.Join(q.Hashes, "\n"), &limiter, q.args()...)
	text := strings.ReplaceAll(strings.ToValidUTF8(limiter.output.String(), "\uFFFD"), "\r\n", "\n")
	var commits []Commit
	for fields := strings.Split(text, "\x00"); len(fields) > logFields; fields = fields[logFields:] {
		commits = append(commits, parseCommit(fields))
	}
	return commits, err
}

func (q LogQuery) args() []string {
	args := []string{"log", "-z", "--no-show-signature", "--notes", "--no-color", "--encoding=UTF-8", "--format=" + logFormat}
	if q.Follow {
		args = append(args, "--follow")
	}
	if q.NoMerges {
		args = append(args, "--no-merges")
	}
	if q.Grep != "" {
		args = append(args, "--fixed-strings", "--grep="+q.Grep)
	}
	if !q.Since.IsZero() {
		args = append(args, "--since="+q.Since.Format(time.RFC3339))
	}
	if q.Limit > 0 {
		args = append(args, "-n", strconv.Itoa(q.Limit))
	}
	if len(q.Hashes) > 0 {
		return append(args, "--no-walk=unsorted", "--stdin")
	}
	if q.Path != "" {
		return append(args, cmp.Or(q.Ancestors, "HEAD"), "--", q.Path)
	}
	return append(args, cmp.Or(q.Ancestors, "HEAD"), "--")
}

// maxSubjectBytes bounds a subject. Git would join a message without a blank line into one line of any length.
const maxSubjectBytes = 200

func parseCommit(fields []string) Commit {
	c := Commit{
		Hash: fields[0], Short: fields[1], Merge: strings.Contains(fields[2], " "), Author: fields[3],
		Trailers: strings.TrimSpace(fields[6]), Notes: strings.TrimSpace(fields[7]),
	}
	c.When, _ = time.Parse(time.RFC3339, fields[4]) // an invalid date is no date
	message := strings.TrimLeft(fields[5], "\n")
	if c.Subject, c.Body, _ = strings.Cut(message, "\n\n"); len(c.Subject) > maxSubjectBytes {
		c.Subject, c.Body, _ = strings.Cut(message, "\n")
	}
	if len(c.Subject) > maxSubjectBytes {
		end := strings.LastIndexByte(c.Subject[:maxSubjectBytes], ' ') + 1 // never inside a word, which may be a secret
		c.Subject, c.Body = c.Subject[:end]+"…", message
	}
	c.Subject = strings.Join(strings.Fields(c.Subject), " ")
	if offset := strings.LastIndex(c.Body, c.Trailers); offset >= 0 {
		c.Body = c.Body[:offset] + c.Body[offset+len(c.Trailers):]
	}
	c.Body = strings.TrimRight(strings.TrimLeft(c.Body, "\n"), " \t\n")
	return c
}

// A fieldLimiter collects NUL-separated output, and truncates each field to record.MaxEntryBytes.
type fieldLimiter struct {
	output      strings.Builder
	fieldLength int
}

func (w *fieldLimiter) Write(data []byte) (int, error) {
	for field := range bytes.SplitAfterSeq(data, []byte{0}) {
		content, ended := bytes.CutSuffix(field, []byte{0})
		w.output.Write(content[:max(min(len(content), record.MaxEntryBytes-w.fieldLength), 0)])
		if w.fieldLength += len(content); !ended {
			break
		}
		if w.fieldLength > record.MaxEntryBytes {
			fmt.Fprintf(&w.output, "\n\n[truncated at the limit of %d KiB]", record.MaxEntryBytes>>10)
		}
		w.output.WriteByte(0)
		w.fieldLength = 0
	}
	return len(data), nil
}

// runOffline runs a command that reads history. In a partial clone it fails instead of fetching what is missing.
// What git printed before a failure is returned with the error.
func (r Repo) runOffline(ctx context.Context, timeout time.Duration, stdin string, args ...string) (string, error) {
	var output strings.Builder
	err := r.streamOffline(ctx, timeout, stdin, &output, args...)
	return output.String(), err
}

func (r Repo) streamOffline(ctx context.Context, timeout time.Duration, stdin string, stdout io.Writer, args ...string) error {
	if !r.Exists() {
		return ErrNoRepo
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := r.NewCommand(ctx, append([]string{"-c", "log.follow=false", "-c", "log.showRoot=true", "-c", "trailer.separators=:"}, args...)...)
	// Git before 2.45 may ignore GIT_NO_LAZY_FETCH, so every fetch protocol is disabled too.
	cmd.Env = append(cmd.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "LC_ALL=C")
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), stdout, &stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		exit.Stderr = stderr.Bytes()
	}
	if err != nil {
		err = fmt.Errorf("git %s: %s (%w)", args[0], describeFailure(err), cmp.Or(ctx.Err(), err))
	}
	return err
}

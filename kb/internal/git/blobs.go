package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
)

// A blobReader is a running "git cat-file --batch".
type blobReader struct {
	mu     sync.Mutex
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
}

func (r Repo) startBlobReader(ctx context.Context) (*blobReader, error) {
	cmd := r.NewCommand(ctx, "cat-file", "--batch")
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &blobReader{cmd: cmd, stdin: stdin, stdout: bufio.NewReader(stdout)}, cmd.Start()
}

func (b *blobReader) readBlob(object string) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, err := fmt.Fprintln(b.stdin, object); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	header, _ := b.stdout.ReadString('\n')
	var size int
	if _, err := fmt.Sscanf(header, object+" blob %d", &size); err != nil {
		return nil, fmt.Errorf("git cannot read object %s", object)
	}
	// A newline follows the content.
	if size > record.MaxFileBytes {
		_, _ = b.stdout.Discard(size + 1)
		return nil, store.ErrTooLarge
	}
	data := make([]byte, size+1)
	if _, err := io.ReadFull(b.stdout, data); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	return data[:size], nil
}

func (b *blobReader) close() error {
	_ = b.stdin.Close()
	return b.cmd.Wait()
}

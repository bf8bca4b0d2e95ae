package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxMessageBytes limits the bytes of one input line. It fits several fully escaped fields of the largest entry.
const maxMessageBytes = 4 << 20

// lineStream is the line-delimited stream beneath the SDK. It limits line length, and responds to an invalid line with an error and
// continues, where the SDK would end the session.
type lineStream struct {
	in           *bufio.Reader
	unread       []byte // of the current message
	isDiscarding bool   // the rest of the current line is skipped, as it exceeds maxMessageBytes

	mu  sync.Mutex // guards out, which the SDK writes to concurrently with error responses
	out io.Writer
}

func (l *lineStream) Read(p []byte) (int, error) {
	for len(l.unread) == 0 {
		line, err := l.readLine()
		if len(line) == 0 && err != nil {
			return 0, err
		}
		if err := l.acceptLine(line); err != nil {
			return 0, err
		}
	}
	n := copy(p, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}

// readLine returns the next line. It returns as soon as a line exceeds maxMessageBytes, so that the
// error is sent without waiting for a line end, and discards the rest of that line on the next call.
func (l *lineStream) readLine() (line []byte, err error) {
	for {
		part, err := l.in.ReadSlice('\n')
		isPartial := errors.Is(err, bufio.ErrBufferFull)
		if !l.isDiscarding {
			line = append(line, part...)
		}
		if !isPartial || len(line) > maxMessageBytes {
			l.isDiscarding = isPartial
			return line, err
		}
	}
}

func (l *lineStream) acceptLine(line []byte) error {
	text := bytes.TrimSpace(line)
	switch {
	case len(line) > maxMessageBytes:
		return l.writeError(jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over the limit of %d MiB", maxMessageBytes>>20))
	case len(text) == 0:
		return nil
	case !json.Valid(text):
		return l.writeError(jsonrpc.CodeParseError, "the line is not JSON; send one JSON-RPC message on each line")
	}
	if text[0] == '[' {
		return l.acceptBatch(text)
	}
	if _, err := jsonrpc.DecodeMessage(text); err != nil {
		return l.writeError(jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message")
	}
	l.unread = slices.Concat(text, []byte("\n"))
	return nil
}

// acceptBatch forwards the calls of a batch together and its other messages individually, because the SDK would wait for a response
// to a notification.
func (l *lineStream) acceptBatch(text []byte) error {
	var batch, calls []json.RawMessage
	if json.Unmarshal(text, &batch) != nil || len(batch) == 0 {
		return l.writeError(jsonrpc.CodeInvalidRequest, "the batch is empty")
	}
	var accepted []byte
	ids := map[jsonrpc.ID]bool{}
	for _, raw := range batch {
		message, err := jsonrpc.DecodeMessage(raw)
		request, isRequest := message.(*jsonrpc.Request)
		switch {
		case err != nil:
			return l.writeError(jsonrpc.CodeInvalidRequest, "an element of the batch is not a JSON-RPC 2.0 message")
		case !isRequest || !request.IsCall():
			accepted = append(append(accepted, raw...), '\n')
		case ids[request.ID]:
			return l.writeError(jsonrpc.CodeInvalidRequest, "two calls of the batch have the same id")
		default:
			ids[request.ID], calls = true, append(calls, raw)
		}
	}
	if len(calls) > 0 {
		accepted = append(append(accepted, encodeJSON(calls)...), '\n')
	}
	l.unread = accepted
	return nil
}

func (l *lineStream) writeError(code int, message string) error {
	_, err := fmt.Fprintf(l, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
	return err
}

func (l *lineStream) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.out.Write(p)
}

// Close does nothing, as the caller owns the streams.
func (*lineStream) Close() error { return nil }

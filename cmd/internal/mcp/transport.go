package mcp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainTimeout limits the wait for pending responses at EOF. It exceeds the initial indexing time of a very large base.
const drainTimeout = time.Minute

// A drainingTransport responds to all pending calls before it reports EOF. The SDK's transport discards them, which would lose a
// script's last write.
type drainingTransport struct {
	sdk.Connection
	in  io.Reader
	out io.Writer

	mu        sync.Mutex
	pending   map[jsonrpc.ID]bool
	responded chan struct{}
}

func (p *drainingTransport) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	p.pending, p.responded = map[jsonrpc.ID]bool{}, make(chan struct{}, 1)
	stream := &lineStream{in: bufio.NewReader(p.in), out: p.out}
	p.Connection, err = (&sdk.IOTransport{Reader: stream, Writer: stream}).Connect(ctx)
	return p, err
}

func (p *drainingTransport) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := p.Connection.Read(ctx)
	// A subscription has no response, so it is never pending.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.pending[request.ID] = true
	}
	if err == nil {
		return message, nil
	}
	p.waitForResponses(ctx)
	if !errors.Is(err, io.EOF) && ctx.Err() == nil {
		err = fmt.Errorf("cannot read an MCP message: %w; standard input takes one JSON-RPC message on each line", err)
	}
	return nil, err
}

func (p *drainingTransport) Write(ctx context.Context, message jsonrpc.Message) error {
	err := p.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		p.mu.Lock()
		defer p.mu.Unlock()
		if delete(p.pending, response.ID); err != nil {
			clear(p.pending) // the client has disconnected
		}
		select {
		case p.responded <- struct{}{}:
		default:
		}
	}
	return err
}

func (p *drainingTransport) waitForResponses(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	for p.hasPending() {
		select {
		case <-p.responded:
		case <-ctx.Done():
			return
		}
	}
}

func (p *drainingTransport) hasPending() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.pending) > 0
}

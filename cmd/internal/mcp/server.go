// Package mcp serves a project's memory to AI coding assistants over the Model Context Protocol. Each tool calls one kb operation
// and formats its result. Tools contain no domain logic, accept no date and run no command.
package mcp

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lore/lore/kb"
)

// Options configure Serve.
type Options struct {
	Dir     string // a directory in the project; if empty, the server searches for one
	Now     func() time.Time
	Version string

	Models, PersonalDirectory string // as in kb.Options
}

const instructions = "This project's memory: what was decided, what was tried and dropped, and where the work stands. " +
	"Without a briefing, call handoff first. Ask why before changing a design. " +
	"Before finishing, log what was decided and update state."

type server struct {
	sdk       *sdk.Server
	project   *locator
	indexer   indexer
	paginator paginator
	schemas   schemas
}

// Serve serves one client over in and out, until in reaches EOF.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := newServer(options)
	defer s.project.close()
	var stop func()
	s.indexer, stop = startIndexer(ctx)
	defer stop()
	if base := s.project.openLaunchProject(); base != nil {
		s.indexer.scheduleUpdate(base)
	}
	return s.sdk.Run(ctx, &drainingTransport{in: in, out: out})
}

func newServer(options Options) *server {
	s := &server{project: &locator{options: options, bases: map[string]*kb.Base{}}, schemas: schemas{}}
	s.sdk = sdk.NewServer(&sdk.Implementation{Name: "lore", Version: options.Version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		//nolint:staticcheck // the protocol has deprecated roots, and hosts still rely on them
		RootsListChangedHandler: func(context.Context, *sdk.RootsListChangedRequest) { s.project.rootsChanged.Store(true) },
	})
	s.addHandoffTools()
	s.addReadTools()
	s.addWriteTools()
	s.addMoreTool()
	s.sdk.AddReceivingMiddleware(s.filterOutput, s.schemas.coerceArguments)
	return s
}

// A tool is the definition of one operation that the client receives.
type tool struct {
	name, description string
	readOnly          bool
	enumValues        map[string][]string // the enum values, by argument name
}

// addTool registers run as a tool whose arguments are the fields of In. An error from run becomes a tool error, not a protocol
// error.
func addTool[In any](s *server, t tool, run func(context.Context, *kb.Base, In) (string, error)) {
	sdk.AddTool(s.sdk, defineTool[In](s, t), func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		base, err := s.project.open(ctx, request)
		if errors.Is(err, errNeedRoots) {
			return newRootsRequestResult(), nil, nil
		}
		if err == nil && t.readOnly { // a write refreshes under the lock
			_, err = base.Refresh(ctx, nil)
		}
		if err != nil && (base == nil || !errors.Is(err, kb.ErrNoBase)) { // commits are readable without a base
			return nil, nil, err
		}
		useSanitizer(ctx, base.SanitizeForModel)
		defer s.indexer.scheduleUpdate(base)
		ctx = kb.WithAuthor(ctx, getClientName(request))
		text, err := run(kb.WithWaitNotice(ctx, func() { notifyLockWait(ctx, request) }), base, in)
		return newTextResult(text), nil, err
	})
}

// getClientName returns the author name that is recorded for the client's writes.
func getClientName(request *sdk.CallToolRequest) string {
	if info := request.ClientInfo(); info != nil && strings.ContainsFunc(info.Name, unicode.IsLetter) {
		return strings.TrimSuffix(info.Name, "-mcp-client")
	}
	return "assistant"
}

// newTextResult returns text as a result without structured content, whose presence makes some hosts discard the text.
func newTextResult(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}

func defineTool[In any](s *server, t tool) *sdk.Tool {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // the argument types are fixed, and every test defines them all
	}
	for name, property := range schema.Properties {
		if property.Items != nil { // some model APIs reject the type ["null", "array"]
			property.Type, property.Types = "array", nil
		}
		for _, choice := range t.enumValues[name] {
			property.Enum = append(property.Enum, choice)
		}
	}
	s.schemas[t.name] = schema
	// Without these hints, hosts request approval for every call. No tool is destructive: the log is append-only, and "lore undo"
	// reverts an edit of the save file.
	hints := &sdk.ToolAnnotations{ReadOnlyHint: t.readOnly, OpenWorldHint: new(false)}
	if !t.readOnly {
		hints.DestructiveHint = new(false)
	}
	return &sdk.Tool{Name: t.name, Description: t.description, InputSchema: schema, Annotations: hints}
}

// notifyLockWait sends a progress notification that the write is waiting for the lock, if request has a progress token.
func notifyLockWait(ctx context.Context, request *sdk.CallToolRequest) {
	if token := request.Params.GetProgressToken(); token != nil {
		progress := &sdk.ProgressNotificationParams{ProgressToken: token, Message: "Waiting for another lore to finish its write"}
		_ = request.Session.NotifyProgress(ctx, progress) // a failed notification does not affect the write
	}
}

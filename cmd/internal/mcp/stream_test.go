package mcp

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestOversizedLineIsRejectedBeforeItEnds(t *testing.T) {
	input := strings.NewReader(strings.Repeat("x", 2*maxMessageBytes))
	line, err := (&lineStream{in: bufio.NewReader(input)}).readLine()
	if err != nil && !errors.Is(err, bufio.ErrBufferFull) || len(line) <= maxMessageBytes || input.Len() == 0 {
		t.Errorf("got %d bytes and %v with %d bytes unread, expected a return at the limit", len(line), err, input.Len())
	}
}

func TestInvalidLineIsRejectedAndSkipped(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	for line, expected := range map[string]string{
		"[]":                                   "batch is empty",
		"[1]":                                  `"code":-32600`,
		"[" + ping + "," + ping + "]":          "same id",
		"hello":                                `"code":-32700`,
		`{"jsonrpc":"2.0","id":`:               `"code":-32700`,
		`{"id":1}`:                             `"code":-32600`,
		strings.Repeat("x", 2*maxMessageBytes): "limit of 4 MiB",
	} {
		var out strings.Builder
		forwarded, err := io.ReadAll(&lineStream{in: bufio.NewReader(strings.NewReader(line + "\n\r\n" + ping)), out: &out})
		if err != nil || string(forwarded) != ping+"\n" {
			t.Errorf("after %.20q the SDK got %.60q, %v", line, forwarded, err)
		}
		if !strings.Contains(out.String(), expected) || strings.Count(out.String(), "\n") != 1 {
			t.Errorf("%.20q was answered with %q, expected one line with %s", line, out.String(), expected)
		}
	}
}

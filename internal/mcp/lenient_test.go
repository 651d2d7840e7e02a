package mcp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"vaultsync/internal/search"
)

func TestTheServerBearsWithSloppyClients(t *testing.T) {
	in, send := io.Pipe()
	answers, out := io.Pipe()
	defer send.Close()
	go func() {
		_ = Serve(t.Context(), in, out, "1", func(context.Context, func(*search.Searcher) error) error { return errors.New("reached") })
		out.Close()
	}()
	lines := bufio.NewScanner(answers)
	const call = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"search","arguments":`
	for _, step := range [][2]string{
		{`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`, "serverInfo"},
		{`{"jsonrpc":`, "-32700"},
		{`[]`, "-32600"},
		{call + `{"query":"404","limit":"3","since":null}}}`, "reached"},
		{call + `{"limit":"many"}}}`, "limit"},
	} {
		if _, err := io.WriteString(send, step[0]+"\n"); err != nil || !lines.Scan() || !strings.Contains(lines.Text(), step[1]) {
			t.Fatalf("%s: got %s (%v), want %s", step[0], lines.Text(), err, step[1])
		}
	}
}

package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A stream stands between the client and the SDK, which would end the server at a malformed line. It
// answers such a line itself.
type stream struct {
	in      *bufio.Reader
	pending bytes.Buffer
	out     io.Writer
	writing sync.Mutex
}

func (s *stream) Read(p []byte) (int, error) {
	for s.pending.Len() == 0 {
		line, err := s.in.ReadBytes('\n')
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			err = s.take(line)
		}
		if err != nil {
			return 0, err
		}
	}
	return s.pending.Read(p)
}

func (s *stream) take(line []byte) (err error) {
	code, message := jsonrpc.CodeParseError, "the line is not JSON"
	if json.Valid(line) {
		if _, err = jsonrpc.DecodeMessage(line); err == nil {
			s.pending.Write(append(line, '\n'))
			return nil
		}
		code, message = jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message"
	}
	_, err = fmt.Fprintf(s, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
	return err
}

func (s *stream) Write(p []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.out.Write(p)
}

func (*stream) Close() error { return nil }

// numberArguments are the tools' arguments that are whole numbers.
var numberArguments = []string{"limit", "page"}

// tidyArguments takes a null for an argument that is left out, and a number that is sent as a string.
func tidyArguments(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		var arguments map[string]json.RawMessage
		if call, isCall := request.(*sdk.CallToolRequest); isCall && call.Params != nil && json.Unmarshal(call.Params.Arguments, &arguments) == nil {
			tidy := map[string]json.RawMessage{}
			for name, value := range arguments {
				number, err := strconv.Atoi(strings.Trim(string(value), `" `))
				if err == nil && slices.Contains(numberArguments, name) {
					tidy[name] = json.RawMessage(strconv.Itoa(number))
				} else if string(value) != "null" {
					tidy[name] = value
				}
			}
			call.Params.Arguments, _ = json.Marshal(tidy) // Each value was parsed just now.
		}
		return next(ctx, method, request)
	}
}

package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
)

// EndpointOptions say how to reach an OpenAI-compatible server.
type EndpointOptions struct {
	// BaseURL is the address without "/chat/completions". It has no default.
	BaseURL string
	Model   string
	// Key, if any, is sent as a bearer token to BaseURL and nowhere else.
	Key string
	// Proxy is as in http.Transport. Nil means a direct connection.
	Proxy func(*http.Request) (*url.URL, error)
	// Timeout bounds one request. Zero means two minutes.
	Timeout time.Duration
}

type endpoint struct {
	EndpointOptions
	url    string
	name   string // The address for messages, with no password or query.
	client *http.Client
	format atomic.Int32 // The first responseFormat worth trying.
}

// NewEndpoint returns a Backend that posts chat completions. It follows no redirects.
func NewEndpoint(options EndpointOptions) (Backend, error) {
	options.Key = strings.TrimSpace(options.Key)
	base, err := url.Parse(strings.TrimSpace(options.BaseURL))
	switch {
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("the model's URL is not an http or https address; for Ollama it is http://localhost:11434/v1")
	case options.Model == "":
		return nil, errors.New("the model has no name; give one that the endpoint serves")
	case strings.ContainsFunc(options.Key, unicode.IsControl):
		return nil, errors.New("the model's key holds a line break or control character; copy it again")
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions") + "/chat/completions"
	return &endpoint{
		EndpointOptions: options,
		url:             base.String(),
		name:            base.Scheme + "://" + base.Host + base.Path,
		client: &http.Client{
			Transport:     &http.Transport{Proxy: options.Proxy, DisableKeepAlives: true},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// Ask returns an answer to the whole question. If that is too long for the server, the error holds an overflow.
func (e *endpoint) Ask(ctx context.Context, question Question) (json.RawMessage, error) {
	answer, err := e.askInBestFormat(ctx, question)
	if tooLong, ok := errors.AsType[overflow](err); ok {
		return nil, badAnswer("%s: %w", e.name, tooLong)
	}
	return answer, err
}

func (e *endpoint) askInBestFormat(ctx context.Context, question Question) (json.RawMessage, error) {
	for format := responseFormat(e.format.Load()); ; format++ {
		request := newChat(e.Model, question, format)
		got, err := e.complete(ctx, request)
		if _, refused := errors.AsType[formatRefusal](err); refused && format < formatText {
			continue
		}
		if err != nil {
			return nil, err
		}
		e.format.Store(int32(format))
		if err := e.checkFit(ctx, request, got); err != nil {
			return nil, err
		}
		return got.answer(question.Schema)
	}
}

// A formatRefusal is an error that a plainer responseFormat might avoid.
type formatRefusal struct{ error }

func (f formatRefusal) Unwrap() error { return f.error }

// complete makes one request.
func (e *endpoint) complete(ctx context.Context, request chat) (completion, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(e.Timeout, defaultTimeout))
	defer cancel()
	status, body, err := e.post(ctx, request)
	switch {
	case ctx.Err() != nil && err != nil:
		return completion{}, interrupted(ctx, e.name)
	case err != nil:
		return completion{}, unavailable("%s: %s; check the URL and that the server is running", e.name, e.quote(err.Error()))
	case status != http.StatusOK:
		return completion{}, e.refusal(status, body)
	case len(body) > maxResponse:
		return completion{}, badAnswer("%s sent over %d bytes", e.name, maxResponse)
	}
	got, ok := parseCompletion(body)
	if !ok {
		return completion{}, unavailable("%s sent no chat completion but %q; check the URL", e.name, e.quote(errorMessage(body)))
	}
	return got, nil
}

// post returns at most one byte more than maxResponse.
func (e *endpoint) post(ctx context.Context, chat chat) (status int, body []byte, err error) {
	payload, err := json.Marshal(chat)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(payload))
	if err != nil {
		return 0, nil, withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	response, err := e.client.Do(request)
	if err != nil {
		return 0, nil, withoutURL(err)
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxResponse+1))
	return response.StatusCode, body, err
}

func (e *endpoint) refusal(status int, body []byte) error {
	if tooLong, ok := refusedAsTooLong(status, body); ok {
		return tooLong
	}
	kind, advice := unavailable, "it will be tried again later"
	switch {
	case status == http.StatusBadRequest, status == http.StatusRequestEntityTooLarge, status == http.StatusUnprocessableEntity:
		kind, advice = badAnswer, "check the model's name and size budget"
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		advice = "check the key"
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		advice = "check the model's name, and the URL, which usually ends in /v1"
	case status/100 == 3:
		advice = "redirects are not followed, so give the final URL"
	}
	err := kind("%s answered %d %q; %s", e.name, status, e.quote(errorMessage(body)), advice)
	if mayRefuseFormat(status, body) {
		return formatRefusal{err}
	}
	return err
}

// quote prepares a server's words for an error. Servers echo a key that they reject.
func (e *endpoint) quote(message string) string {
	if e.Key != "" {
		message = strings.ReplaceAll(message, e.Key, "[redacted]")
	}
	return excerpt(message)
}

// withoutURL drops the address, whose query may hold a key.
func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}

package ingest

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/agent"
	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/turns"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ingest/secrets"
	"vaultsync/internal/ledger"
	"vaultsync/internal/ledger/pack"
	"vaultsync/internal/project"
	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/redact"
	"vaultsync/sources/sessionlog"
)

// condenserVersion goes up when more or better is kept of a record. Every file that still exists
// is then read again, and replaces what was kept of it.
const condenserVersion = 3

// The most bytes that the ledger keeps of each kind of text.
const (
	maxPlan    = 32 << 10
	maxPath    = 4096
	maxCommand = 2000
	maxDiff    = 1000
	maxLabel   = 300
)

var maxWords = map[event.Kind]int{event.Prompt: 32 << 10, event.Command: 32 << 10, event.Shell: maxCommand, event.Reply: 12 << 10,
	event.Compaction: 128 << 10, event.Status: 2000}

// A condenser turns one session's records into marks and events.
type condenser struct {
	redactor        *redact.Redactor
	tools           map[string]event.ToolKind
	session         string
	rawDir          string      // the first working directory, as it is on disk
	here            turns.Watch // at the latest working directory
	marks           usage.Marks
	events          pack.Writer
	branch, lastDir string
	mentioned       map[string]bool // in this turn
	reveals         map[uint64]bool // by call, whether its result may show a file of secrets
	question        string          // the latest reply
	typedReveals    bool            // the latest command that the person ran may show such a file
	isFirst         bool            // it reads from the start of its file
	// needsSession says that something here can only be redacted with the rest of the session at hand.
	needsSession         bool
	model, redactedModel string // the latest
}

// condensers holds those that are done with, for their buffers.
var condensers = sync.Pool{New: func() any { return new(condenser) }}

func newCondenser(a agent.Agent, redactor *redact.Redactor, resolver *project.Resolver, session string) *condenser {
	c := condensers.Get().(*condenser)
	*c = condenser{redactor: redactor, tools: a.Info().Tools, session: SessionID(session), events: c.events[:0], marks: usage.Marks{Lines: c.marks.Lines[:0]},
		here: turns.Watch{Resolver: resolver}, mentioned: map[string]bool{}, reveals: map[uint64]bool{}}
	return c
}

// text redacts s and only then shortens it.
func (c *condenser) text(s string, limit int) string {
	if s == "" {
		return ""
	}
	return phrase.Cap(c.redactor.Collect(s, &c.marks.Secrets), limit)
}

func (c *condenser) add(r *sessionlog.Record) {
	if r.Kind == sessionlog.Title || r.Kind == sessionlog.CustomTitle {
		c.addTitle(usage.Title{Text: r.Text, Custom: r.Kind == sessionlog.CustomTitle, Leaf: idKey(r.Name)})
		return
	}
	base := event.Event{Line: xxhash.Sum64String(r.UUID), At: r.At.UnixMilli(), Sidechain: r.Sidechain, Headless: r.Headless}
	if r.UUIDIsLocal {
		base.Line ^= xxhash.Sum64String(c.session)
	}
	c.noteOrigin(r)
	c.addMark(r, base)
	c.noteMove(r, base)
	if !base.Sidechain {
		c.addWords(r, base)
	}
	c.notePrinted(r.Printed, c.typedReveals)
	for i := range r.Calls {
		c.addCall(&r.Calls[i], base)
	}
	for i := range r.Results {
		c.addResult(&r.Results[i], base)
	}
}

func (c *condenser) addTitle(title usage.Title) {
	if title.Text == "" {
		return
	}
	title.Text, title.At = c.text(title.Text, maxLabel), max(c.here.At, usage.BeforeLines)
	if i := slices.IndexFunc(c.marks.Titles, title.Repeats); i >= 0 {
		title.At, c.marks.Titles = c.marks.Titles[i].At, slices.Delete(c.marks.Titles, i, i+1)
	}
	c.marks.Titles = append(c.marks.Titles, title)
}

func (c *condenser) emit(e event.Event, kind event.Kind, name, text string) {
	e.Kind, e.Name, e.Text = kind, name, text
	event.Append(&c.events, &e)
}

func (c *condenser) noteOrigin(r *sessionlog.Record) {
	if r.Dir != "" && (c.rawDir == "" || c.marks.Agent && !r.Sidechain) {
		c.rawDir, c.marks.Agent = r.Dir, r.Sidechain
		c.marks.Dir = c.pin(c.here.Locate(r.Dir, checkoutOf(r)))
	}
	if c.isCopy(r) && r.CopiedFrom != sessionlog.UnknownParent && !slices.Contains(c.marks.Parents, SessionID(r.CopiedFrom)) {
		c.marks.Parents = append(c.marks.Parents, SessionID(r.CopiedFrom))
	}
}

func (c *condenser) isCopy(r *sessionlog.Record) bool {
	return r.CopiedFrom != "" && r.CopiedFrom != c.session
}

func (c *condenser) addMark(r *sessionlog.Record, base event.Event) {
	mark := usage.Mark{Line: base.Line, At: base.At, Sidechain: base.Sidechain, Copy: c.isCopy(r), Active: isActive(r)}
	if words := wordsOf(r); !base.Sidechain {
		mark.Prompt, mark.MayBeProgram = words.Kind == event.Prompt && !words.Automatic, r.MayBeProgram
		mark.Automatic, mark.MidTurn, mark.Queued = words.Automatic, words.MidTurn, words.Queued
	}
	for _, u := range r.Usage {
		if u.Model != c.model {
			c.model, c.redactedModel = u.Model, c.text(u.Model, 120)
		}
		u.Model = cmp.Or(c.redactedModel, "unknown")
		mark.Responses = append(mark.Responses, responseOf(u))
	}
	scope := base.Line
	if len(mark.Responses) > 0 && mark.Responses[0].Requested {
		scope = mark.Responses[0].ID
	}
	for i := range r.Calls {
		mark.Calls = append(mark.Calls, callKey(&r.Calls[i], scope, i))
	}
	c.marks.Lines = append(c.marks.Lines, mark)
}

// callKey identifies a tool call. Ids that may recur are told apart by their response or line.
func callKey(call *sessionlog.Call, scope uint64, index int) uint64 {
	switch {
	case call.ID == "":
		return scope + uint64(index)
	case !strings.HasPrefix(call.ID, "toolu_"): // Only Anthropic's are known to be unique.
		return xxhash.Sum64String(call.ID) ^ scope
	}
	return xxhash.Sum64String(call.ID)
}

func (c *condenser) addWords(r *sessionlog.Record, e event.Event) {
	if r.Branch != c.branch && r.Branch != "" {
		c.branch = r.Branch
		c.emit(e, event.Branch, "", c.text(r.Branch, maxLabel))
	}
	words, text := wordsOf(r), strings.TrimSpace(r.Text)
	if words.Kind == 0 || words.Kind == event.Reply && text == "" {
		return
	}
	words.Line = e.Line
	stored := c.text(text, cmp.Or(maxWords[words.Kind], maxLabel))
	c.noteTouch(e, stored != text && c.here.KeepsOut() && c.here.Event(&words))
	switch words.Kind {
	case event.Reply:
		c.question = text
	case event.Prompt:
		c.needsSession = c.needsSession || c.question == "" && !c.isFirst || len(redact.SecretsInAnswer(c.question, text)) > 0
		clear(c.mentioned)
	case event.Command, event.Shell:
		c.needsSession, c.typedReveals = c.needsSession || secrets.NamesFile(text), secrets.Reveals("", text)
		clear(c.mentioned)
	}
	c.emit(words, words.Kind, c.text(words.Name, maxLabel), stored)
	for _, file := range r.Given {
		e.Path = c.text(project.Join(project.Clean(r.Dir), file, ""), maxPath)
		c.emit(e, event.Given, "", "")
	}
}

// SessionID returns the id under which the ledger knows a session. It is safe in file names, block
// ids and properties.
func SessionID(id string) string {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	if len(id) <= 80 && !strings.ContainsFunc(id, func(r rune) bool { return !strings.ContainsRune(allowed, r) }) {
		return id
	}
	return ledger.HashID(id)
}

package usage

import (
	"cmp"
	"slices"

	"vaultsync/internal/ledger/pack"
)

// Quarter is the length of a slot in milliseconds. Every time zone's days start on a multiple.
const Quarter = 15 * 60 * 1000

// BandSize is the step, in tokens, in which a slot records how long its prompts were.
const BandSize = 100_000

// GPTStep is the prompt length above which GPT models cost more. It lies inside a band.
const GPTStep = 272_000

// A Tally is what a session did itself in one project: copies are left out. Machine records store it as JSON.
type Tally struct {
	Session string `json:"session"`         // as PartID gives it
	Agent   string `json:"agent,omitempty"` // a machine record leaves Claude's out
	Title   string `json:"title,omitempty"`
	Custom  bool   `json:"custom,omitempty"` // the person chose the title
	Parent  string `json:"parent,omitempty"` // the session that it was forked from
	Dir     string `json:"dir,omitempty"`
	Top     string `json:"checkout,omitempty"`
	Root    string `json:"project,omitempty"`
	Real    string `json:"real,omitempty"` // as in a project.Place, like the two that follow
	Remote  uint64 `json:"remote,omitempty,string"`
	Birth   uint64 `json:"-"`
	Began   string `json:"began,omitempty"` // the session's first directory, if that is not Dir
	// BeganElsewhere says that Began is left out, since it is another project's.
	BeganElsewhere bool `json:"-"`
	// CopiedUntil is the last instant of copied history that counts here for want of its original.
	CopiedUntil int64  `json:"borrowed,omitempty"`
	Slots       []Slot `json:"slots,omitempty"`
	Spans       []Span `json:"spans,omitempty"`
	// Withheld is the time that you attended to turns whose words are kept out.
	Withheld []Span `json:"withheld,omitempty"`
	Whole    Extent `json:"whole,omitzero"` // set if the session has other parts
	// Gaps are the session's turns that this part does not tell of, each from its start to the next one's:
	// other projects', and those that are withheld.
	Gaps          []Span `json:"-"`
	WithheldTurns int    `json:"-"` // how many of the session's turns are private
	// Strays are the ids of the calls that work in another project than their turn, and so are told here
	// if they lie in a gap, and not told if they do not.
	Strays []uint64 `json:"-"`
}

// An Account is one machine's tally of a session.
type Account struct {
	Tally
	Revision      uint64 // changes whenever its tally or events do
	StoryRevision uint64 // what its stored story was made from
	Headline      string // its title if it earns a note, else empty; as old as its story
	Machine       string // set if it comes from a machine record
	Defers        bool   // that record says that another machine listed the session first
	Note          string // the path that the record gives for its note
}

// A Class is all that a response's price depends on.
type Class struct {
	Start   int64  `json:"at"` // of the quarter hour, in Unix milliseconds
	Model   string `json:"model,omitempty"`
	Fast    bool   `json:"fast,omitempty"`
	US      bool   `json:"us,omitempty"`
	Band    int64  `json:"band,omitempty"`     // the prompts were longer than Band × BandSize tokens
	LongGPT bool   `json:"long_gpt,omitempty"` // they were a GPT model's, and longer than GPTStep
}

// A Slot sums what happened in one quarter hour at one price.
type Slot struct {
	Class
	Copied    bool  `json:"borrowed,omitempty"` // it lies before the tally's CopiedUntil
	Subagent  bool  `json:"subagent,omitempty"`
	Rebuilt   int64 `json:"rebuilt,omitempty"`  // tokens written to the cache again, because it had expired
	Estimate  int64 `json:"estimate,omitempty"` // the sum of its responses'
	Prompts   int64 `json:"prompts,omitempty"`
	Responses int64 `json:"responses,omitempty"`
	Calls     int64 `json:"calls,omitempty"`
	Tokens
}

// A Span is a stretch of activity, from its first instant to its last, in Unix milliseconds.
type Span [2]int64

// Start returns the instant of the first activity, or 0.
func (t *Tally) Start() int64 {
	if len(t.Spans) == 0 {
		return 0
	}
	return t.Spans[0][0]
}

// End returns the instant of the last activity, or 0.
func (t *Tally) End() int64 {
	if len(t.Spans) == 0 {
		return 0
	}
	return t.Spans[len(t.Spans)-1][1]
}

// Tokens returns the session's sum.
func (t *Tally) Tokens() (sum Tokens) {
	for _, slot := range t.Slots {
		sum.Add(slot.Tokens)
	}
	return sum
}

// Responses returns how many the session has, which tells its size.
func (t *Tally) Responses() (count int64) {
	for _, slot := range t.Slots {
		count += slot.Responses
	}
	return count
}

// DropCopied drops the copied history, once its original is known from elsewhere.
func (t *Tally) DropCopied() {
	t.Slots = slices.DeleteFunc(slices.Clone(t.Slots), func(s Slot) bool { return s.Copied })
	t.Spans = Clip(t.Spans, t.CopiedUntil+1, t.End()+1)
}

// Clip returns what lies of spans in [from, to).
func Clip(spans []Span, from, to int64) []Span {
	var clipped []Span
	for _, s := range spans {
		if s[0] < to && s[1] >= from {
			clipped = append(clipped, Span{max(s[0], from), min(s[1], to)})
		}
	}
	return clipped
}

// Union returns spans in order, with those that touch joined. It sorts its argument.
func Union(spans []Span) (joined []Span) {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a[0], b[0]) })
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && span[0] <= joined[last][1] {
			joined[last][1] = max(joined[last][1], span[1])
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// Active returns the milliseconds that at least one span covers. It sorts spans.
func Active(spans []Span) int64 {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a[0], b[0]) })
	var total, reached int64
	for _, s := range spans {
		total += max(0, s[1]-max(s[0], reached))
		reached = max(reached, s[1])
	}
	return total
}

// Pack encodes t for the ledger.
func (t *Tally) Pack() []byte {
	var w pack.Writer
	for _, s := range [...]string{t.Session, t.Title, t.Parent, t.Dir, t.Top, t.Root} {
		w.String(s)
	}
	w.Int(t.CopiedUntil)
	w.Flags(t.Custom, t.BeganElsewhere)
	w.Count(len(t.Slots))
	for _, s := range t.Slots {
		w.String(s.Model)
		w.Flags(s.Fast, s.US, s.Copied, s.Subagent, s.Rebuilt > 0, s.LongGPT, s.Estimate > 0)
		if s.Estimate > 0 {
			w.Int(s.Estimate)
		}
		if s.Rebuilt > 0 {
			w.Int(s.Rebuilt)
		}
		for _, n := range [...]int64{s.Start / Quarter, s.Band, s.Prompts, s.Responses, s.Calls} {
			w.Int(n)
		}
		s.pack(&w)
	}
	PackSpans(&w, t.Spans)
	w.String(t.Agent)
	w.String(t.Real)
	w.String(t.Began)
	w.Hash(t.Remote)
	w.Hash(t.Birth)
	PackSpans(&w, t.Withheld)
	PackSpans(&w, t.Gaps)
	w.Int(int64(t.WithheldTurns))
	w.Int(int64(t.Whole.Parts))
	w.Int(t.Whole.Tokens)
	w.Int(t.Whole.End)
	w.Count(len(t.Strays))
	for _, call := range t.Strays {
		w.Hash(call)
	}
	return w
}

// PackSpans appends spans to what is packed.
func PackSpans(w *pack.Writer, spans []Span) {
	w.Count(len(spans))
	for _, s := range spans {
		w.Int(s[0])
		w.Int(s[1] - s[0])
	}
}

// UnpackSpans reads what PackSpans wrote.
func UnpackSpans(r *pack.Reader) (spans []Span) {
	count := r.Count()
	spans = slices.Grow(spans, count)
	for range count {
		start := r.Int()
		spans = append(spans, Span{start, start + r.Int()})
	}
	return spans
}

// UnpackTally decodes what Pack wrote.
func UnpackTally(data []byte) (Tally, error) {
	r := pack.NewReader(data)
	t := Tally{Session: r.String(), Title: r.String(), Parent: r.String(), Dir: r.String(), Top: r.String(),
		Root: r.String(), CopiedUntil: r.Int()}
	r.Flags(&t.Custom, &t.BeganElsewhere)
	t.Slots = make([]Slot, r.Count())
	for i := range t.Slots {
		s := &t.Slots[i]
		s.Model = r.String()
		var rebuilt, estimated bool
		r.Flags(&s.Fast, &s.US, &s.Copied, &s.Subagent, &rebuilt, &s.LongGPT, &estimated)
		if estimated {
			s.Estimate = r.Int()
		}
		if rebuilt {
			s.Rebuilt = r.Int()
		}
		s.Start, s.Band, s.Prompts, s.Responses, s.Calls = r.Int()*Quarter, r.Int(), r.Int(), r.Int(), r.Int()
		s.Tokens = unpackTokens(r)
	}
	t.Spans = UnpackSpans(r)
	if r.More() { // Format 1 ends here, and format 2 here or after the agent.
		t.Agent = r.String()
	}
	t.Agent = cmp.Or(t.Agent, Claude)
	if r.More() {
		t.Real, t.Began, t.Remote, t.Birth = r.String(), r.String(), r.Hash(), r.Hash()
		t.Withheld, t.Gaps = UnpackSpans(r), UnpackSpans(r)
		t.WithheldTurns = int(r.Int())
		t.Whole = Extent{int(r.Int()), r.Int(), r.Int()}
		for range r.Count() {
			t.Strays = append(t.Strays, r.Hash())
		}
	}
	return t, r.Err()
}

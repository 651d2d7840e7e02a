// Package usage counts: it decides which session each line, response and tool call belongs to,
// and sums them into a tally that holds for any time zone and price table.
package usage

import (
	"slices"

	"vaultsync/internal/ledger/pack"
	"vaultsync/internal/project"
	"vaultsync/internal/text/redact"
)

// Tokens are what responses used.
type Tokens struct {
	Input    int64 `json:"in,omitempty"`
	Output   int64 `json:"out,omitempty"`
	Write5m  int64 `json:"write_5m,omitempty"`
	Write1h  int64 `json:"write_1h,omitempty"`
	Read     int64 `json:"read,omitempty"`
	Searches int64 `json:"searches,omitempty"` // web searches, which are no tokens but have a price
}

// Total is the sum of all kinds of token.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.Write5m + t.Write1h + t.Read }

// Add adds u to t.
func (t *Tokens) Add(u Tokens) {
	*t = Tokens{t.Input + u.Input, t.Output + u.Output, t.Write5m + u.Write5m, t.Write1h + u.Write1h,
		t.Read + u.Read, t.Searches + u.Searches}
}

func (t Tokens) pack(w *pack.Writer) {
	for _, n := range [...]int64{t.Input, t.Output, t.Write5m, t.Write1h, t.Read, t.Searches} {
		w.Int(n)
	}
}

func unpackTokens(r *pack.Reader) Tokens {
	return Tokens{r.Int(), r.Int(), r.Int(), r.Int(), r.Int(), r.Int()}
}

// PerDollar is how many units of an estimate make a US dollar.
const PerDollar = 1e6

// A Response is what one line says about an API response.
type Response struct {
	ID                            uint64
	Model                         string
	Requested, Finished, Fast, US bool  // Requested: the line has a request id
	Estimate                      int64 // the agent's own reckoning of the cost, in units of 1/PerDollar
	Tokens
}

// inputKey tells apart responses to which a relay gave one id.
func (r *Response) inputKey() uint64 {
	key := r.ID
	for _, n := range [...]int64{r.Input, r.Write5m + r.Write1h, r.Read} {
		key = (key ^ uint64(n)) * 0x9E3779B97F4A7C15
		key ^= key >> 29
	}
	return key
}

// A Mark is what counts about one transcript line.
type Mark struct {
	Line         uint64
	At           int64 // Unix milliseconds
	Active       bool  // a user or assistant line
	Prompt       bool  // the person's
	Automatic    bool  // it starts a turn that a timer, a program or another agent asked for
	MayBeProgram bool  // the prompt is a program's if the session has no other
	MidTurn      bool
	Queued       bool
	Copy         bool // it is marked as copied from another session
	Sidechain    bool
	Calls        []uint64
	Responses    []Response
}

// Tokens returns the sum of the line's responses.
func (m Mark) Tokens() (sum int64) {
	for _, r := range m.Responses {
		sum += r.Total()
	}
	return sum
}

// A Title names the session, or with Leaf set the session that holds that line.
type Title struct {
	Text   string
	Custom bool
	Leaf   uint64
	At     int64 // of the line before it, or BeforeLines; formats 1 and 2 have 0
}

// BeforeLines is the At of a title that precedes all the lines of its Marks.
const BeforeLines = 1

// Repeats reports whether two titles differ only in their time.
func (t Title) Repeats(other Title) bool {
	t.At = other.At
	return t == other
}

// Marks are the marks of one session from one stretch of one file.
type Marks struct {
	Dir     string // the first working directory
	Agent   bool   // Dir is a subagent's
	Parents []string
	Titles  []Title
	Lines   []Mark
	// Places are the working directories and the checkouts worked in, as they were when the lines were
	// read. Formats 1 and 2 have none, so a session whose transcript was gone by then keeps its one project.
	Places []project.Place
	// Secrets are those found in the lines, to be removed from the session's other lines too.
	Secrets []redact.Print
	// Withheld says that some of the lines' events were blanked.
	Withheld bool
}

// Keys returns the keys by which another session can turn out to share something with these.
func (m *Marks) Keys() []uint64 {
	keys := make([]uint64, 0, 2*len(m.Lines))
	for i := range m.Lines {
		keys = append(keys, m.Lines[i].Line)
		for _, r := range m.Lines[i].Responses {
			keys = append(keys, r.inputKey())
			if r.Requested {
				keys = append(keys, r.ID)
			}
		}
	}
	for _, title := range m.Titles {
		if title.Leaf != 0 {
			keys = append(keys, title.Leaf)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Pack encodes m for the ledger.
func (m *Marks) Pack() []byte {
	w := make(pack.Writer, 0, 64+48*len(m.Lines))
	w.String(m.Dir)
	w.Flags(m.Agent)
	w.Count(len(m.Parents))
	for _, parent := range m.Parents {
		w.String(parent)
	}
	w.Count(len(m.Titles))
	for _, title := range m.Titles {
		w.String(title.Text)
		w.Flags(title.Custom)
		w.Hash(title.Leaf)
	}
	w.Count(len(m.Lines))
	var at int64
	var model string
	for i := range m.Lines {
		l := &m.Lines[i]
		w.Hash(l.Line)
		w.Int(l.At - at)
		at = l.At
		w.Flags(l.Active, l.Prompt, l.MidTurn, l.Queued, l.Copy, l.Sidechain, l.Automatic, l.MayBeProgram)
		w.Count(len(l.Calls))
		for _, call := range l.Calls {
			w.Hash(call)
		}
		w.Count(len(l.Responses))
		for _, r := range l.Responses {
			w.Hash(r.ID)
			w.Flags(r.Requested, r.Finished, r.Fast, r.US, r.Model != model, r.Estimate > 0)
			if r.Estimate > 0 {
				w.Int(r.Estimate)
			}
			if r.Model != model {
				model = r.Model
				w.String(model)
			}
			r.pack(&w)
		}
	}
	w.Count(len(m.Places))
	for _, place := range m.Places {
		packPlace(&w, place)
	}
	w.Count(len(m.Secrets))
	for _, secret := range m.Secrets {
		w.Hash(uint64(secret))
	}
	w.Flags(m.Withheld)
	for _, title := range m.Titles {
		w.Int(title.At)
	}
	return w
}

// UnpackMarks decodes what Pack wrote.
func UnpackMarks(data []byte) (*Marks, error) {
	r := pack.NewReader(data)
	m := &Marks{Dir: r.String()}
	r.Flags(&m.Agent)
	for range r.Count() {
		m.Parents = append(m.Parents, r.String())
	}
	for range r.Count() {
		title := Title{Text: r.String()}
		r.Flags(&title.Custom)
		title.Leaf = r.Hash()
		m.Titles = append(m.Titles, title)
	}
	m.Lines = make([]Mark, r.Count())
	var at int64
	var model string
	for i := range m.Lines {
		l := &m.Lines[i]
		l.Line = r.Hash()
		at += r.Int()
		l.At = at
		r.Flags(&l.Active, &l.Prompt, &l.MidTurn, &l.Queued, &l.Copy, &l.Sidechain, &l.Automatic, &l.MayBeProgram)
		for range r.Count() {
			l.Calls = append(l.Calls, r.Hash())
		}
		for range r.Count() {
			response := Response{ID: r.Hash()}
			var newModel, estimated bool
			r.Flags(&response.Requested, &response.Finished, &response.Fast, &response.US, &newModel, &estimated)
			if estimated {
				response.Estimate = r.Int()
			}
			if newModel {
				model = r.String()
			}
			response.Model, response.Tokens = model, unpackTokens(r)
			l.Responses = append(l.Responses, response)
		}
	}
	if r.More() {
		for range r.Count() {
			m.Places = append(m.Places, unpackPlace(r))
		}
		for range r.Count() {
			m.Secrets = append(m.Secrets, redact.Print(r.Hash()))
		}
		r.Flags(&m.Withheld)
		for i := range m.Titles {
			m.Titles[i].At = r.Int()
		}
	}
	return m, r.Err()
}

func packPlace(w *pack.Writer, p project.Place) {
	for _, dir := range p.Paths() {
		w.String(*dir)
	}
	w.Hash(p.Remote)
	w.Hash(p.Birth)
	w.Flags(p.InCheckout)
}

func unpackPlace(r *pack.Reader) project.Place {
	p := project.Place{Dir: r.String(), Top: r.String(), Root: r.String(), Real: r.String(), Remote: r.Hash(), Birth: r.Hash()}
	r.Flags(&p.InCheckout)
	return p
}

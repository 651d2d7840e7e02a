package usage

import (
	"reflect"
	"slices"
	"testing"
)

const minute = 60_000

func prompt(line uint64, at int64) Mark {
	return Mark{Line: line, At: at * minute, Active: true, Prompt: true}
}

func answer(line uint64, at int64, id uint64, output int64) Mark {
	return Mark{Line: line, At: at * minute, Active: true,
		Responses: []Response{{ID: id, Model: "m", Requested: true, Finished: true, Tokens: Tokens{Input: 1, Output: output}}}}
}

func session(id string, rank int64, lines ...Mark) *Session {
	return &Session{ID: id, Rank: rank, Marks: []*Marks{{Lines: lines}}}
}

func count(s *Session, others ...*Session) Tally {
	tally, _ := Count(s, others, 10*minute)
	return tally
}

func sum(t Tally) (all Slot) {
	for _, slot := range t.Slots {
		all.Add(slot.Tokens)
		all.Prompts += slot.Prompts
		all.Responses += slot.Responses
		all.Calls += slot.Calls
	}
	return all
}

func TestAResponseCountsOnceByItsBestLine(t *testing.T) {
	unfinished := answer(3, 16, 7, 900)
	unfinished.Responses[0].Finished = false
	got := count(session("s", 1, answer(1, 14, 7, 3), answer(2, 15, 7, 170), unfinished))
	if len(got.Slots) != 1 || got.Slots[0].Start != 0 || got.Slots[0].Responses != 1 || got.Slots[0].Output != 170 {
		t.Errorf("got %+v", got.Slots)
	}
}

func TestARelaysOneIDIsSeveralResponses(t *testing.T) {
	a, b := answer(1, 1, 7, 10), answer(2, 2, 7, 20)
	a.Responses[0].Requested, b.Responses[0].Requested, b.Responses[0].Input = false, false, 50
	if got := sum(count(session("s", 1, a, b))); got.Responses != 2 || got.Output != 30 {
		t.Errorf("got %+v", got)
	}
}

func TestCopiesAddNothing(t *testing.T) {
	shared := []Mark{prompt(1, 0), answer(2, 1, 7, 100)}
	shared[1].Calls = []uint64{9}
	parent, fork := session("parent", 1, shared...), session("fork", 2, slices.Concat(shared, []Mark{prompt(3, 30), answer(4, 31, 8, 5)})...)
	tally, copies := Count(fork, []*Session{parent}, 10*minute)
	if got := sum(tally); got.Output != 5 || got.Prompts != 1 || got.Calls != 0 || tally.Parent != "parent" || !slices.Equal(copies, []uint64{1, 2}) {
		t.Errorf("the fork has %+v, copies %v", tally, copies)
	}
	if got := sum(count(parent, fork)); got.Output != 100 || got.Prompts != 1 || got.Calls != 1 {
		t.Errorf("the parent has %+v", got)
	}
}

func TestCopiesCountUntilTheirOriginalIsKnown(t *testing.T) {
	copied := answer(1, 1, 7, 100)
	copied.Copy = true
	tally := count(session("fork", 1, copied, answer(2, 5, 8, 5)))
	if tally.Tokens().Output != 105 || tally.CopiedUntil != minute {
		t.Fatalf("got %+v", tally)
	}
	tally.DropCopied()
	if tally.Tokens().Output != 5 || tally.Start() <= minute {
		t.Errorf("got %+v", tally)
	}
}

func TestAGapLongerThanIdleIsNoActivity(t *testing.T) {
	got := count(session("s", 1, prompt(1, 0), answer(2, 10, 7, 1), prompt(3, 21), answer(4, 23, 8, 1))).Spans
	if want := []Span{{0, 10 * minute}, {21 * minute, 23 * minute}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := Active([]Span{{5, 20}, {0, 10}, {6, 7}, {30, 31}}); got != 21 {
		t.Errorf("overlapping spans are %d", got)
	}
}

func TestAQueuedPromptCountsUnlessItIsAlsoAttached(t *testing.T) {
	queued, attached := Mark{Line: 1, Prompt: true, MidTurn: true, Queued: true}, Mark{Line: 2, Prompt: true, MidTurn: true}
	for _, lines := range [][]Mark{{queued}, {queued, attached}} {
		if got := sum(count(session("s", 1, lines...))).Prompts; got != 1 {
			t.Errorf("%d lines give %d prompts", len(lines), got)
		}
	}
}

func TestTheTitleIsYoursFirstAndNeverTheParents(t *testing.T) {
	parent, fork := session("parent", 1, prompt(1, 0)), session("fork", 2, prompt(1, 0), prompt(2, 5))
	parent.Marks[0].Titles = []Title{{Text: "Mine", Custom: true}, {Text: "Generated"}}
	fork.Marks[0].Titles = parent.Marks[0].Titles
	if p, f := count(parent, fork), count(fork, parent); p.Title != "Mine" || !p.Custom || f.Title != "" {
		t.Errorf("got %q and %q", p.Title, f.Title)
	}
}

func TestATallyComesBackWhole(t *testing.T) {
	want := count(session("s", 1, prompt(1, 0), answer(2, 20, 7, 9)))
	want.Agent, want.Slots[0].Estimate = "opencode", 1200
	want.Title, want.Custom, want.Parent, want.Dir, want.Top, want.Root = "t", true, "p", "d", "top", "root"
	if got, err := UnpackTally(want.Pack()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestACacheDayIsReplacedOnlyByABetterOne(t *testing.T) {
	day := func(version int, tokens int64) CacheDay {
		return CacheDay{Version: version, Models: []CacheModel{{Tokens: tokens}}}
	}
	if !day(6, 1).Supersedes(day(5, 9)) || !day(5, 10).Supersedes(day(5, 9)) || day(5, 8).Supersedes(day(5, 9)) || day(4, 99).Supersedes(day(5, 9)) {
		t.Error("the wrong day wins")
	}
}

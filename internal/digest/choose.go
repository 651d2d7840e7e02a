package digest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"vaultsync/internal/digest/estimate"
)

const (
	maxAccomplishments = 6
	maxExplained       = 4 // with more outcomes than this, commits go without their bodies
	maxChanges         = 10
	maxNotes           = 8
)

// An Entry is the best of a Part, for a daily log.
type Entry struct {
	Start, Active int64
	Mix           estimate.Mix
	Work          []Work // what took most of the time
	Outcomes      []Point
	Changes       []Change
	MoreChanges   int
	Given         []string
	Notes         []Point
}

// Work is one kind of work in an entry.
type Work struct {
	Kind         estimate.Kind
	Files, Fixed int
}

// Accomplishments chooses the outcomes that an entry shows. A push is told once for each branch.
func (p Part) Accomplishments() []Point {
	best, pushed := withoutRepeatedTitles(bestWithModel(p.Outcomes)), map[string]bool{}
	for i, point := range slices.Backward(best) {
		if len(best) > maxExplained {
			best[i].Detail = ""
		}
		if pushed[point.Pushed] {
			best[i].Pushed = ""
		}
		pushed[point.Pushed] = true
	}
	return best
}

// withoutRepeatedTitles leaves a pull request only its number beside a commit in the same words, which takes its weight.
func withoutRepeatedTitles(outcomes []Point) []Point {
	outcomes = slices.Clone(outcomes)
	for i, p := range outcomes {
		number, title, _ := strings.Cut(p.Text, ": ")
		repeats := func(c Point) bool { return c.Kind == KindCommit && !c.Deleted && strings.EqualFold(c.Text, title) }
		if p.Kind != KindPull || p.Yours {
			continue
		}
		if commit := slices.IndexFunc(outcomes, repeats); commit >= 0 {
			outcomes[commit].Weight = max(outcomes[commit].Weight, p.Weight)
			outcomes[i].Text, outcomes[i].Weight = number, 0
		}
	}
	return outcomes
}

// IsInCompactEntry reports whether a point of an Entry stands in the compact style too.
func (p Point) IsInCompactEntry() bool {
	const mostResults = 3
	return p.Kind != KindDecision && (p.Rank < mostResults || p.Yours) // Open work has no rank.
}

// Entry chooses what an entry shows.
func (p Part) Entry() Entry {
	e := Entry{Start: p.Start, Active: p.Active, Mix: p.Mix, Given: p.Given, Outcomes: p.Accomplishments(),
		Changes: largest(p.Changes, maxChanges), MoreChanges: max(0, len(p.Changes)-maxChanges)}
	for _, kind := range p.Mix.Ranked() {
		if len(e.Work) == 0 || len(e.Work) < 3 && p.Mix[kind] >= p.Mix.Total()/12 {
			others := slices.DeleteFunc(slices.Clone(p.Changes), func(c Change) bool { return kindOfFile(c.Path, c.Created) == kind })
			e.Work = append(e.Work, Work{kind, len(p.Changes) - len(others), p.Fixed})
		}
	}
	// Each kind of note has its turn, so that a long task list hides no decision.
	for _, kind := range []string{KindFailing, KindFailedFix, KindUnfinished, KindUnmetPlan, KindQuestion, KindOpen, KindInTree, KindUnpushed, KindLost, KindDecision} {
		own := slices.DeleteFunc(slices.Clone(p.Notes), func(point Point) bool { return point.Kind != kind })
		limit := max(3, maxNotes-(len(p.Notes)-len(own)))
		e.Notes = append(e.Notes, own[max(0, len(own)-limit):]...)
	}
	return e
}

// largest returns at most limit of the changes, in order: those of the most lines.
func largest(changes []Change, limit int) []Change {
	kept := slices.SortedStableFunc(slices.Values(changes), func(a, b Change) int {
		return cmp.Compare(b.Added+b.Removed, a.Added+a.Removed)
	})[:min(limit, len(changes))]
	return slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !slices.Contains(kept, c) })
}

// isRecorded reports whether git or its host has the outcome on record.
func (p Point) isRecorded() bool {
	return p.Kind == KindCommit || p.Kind == KindPull || p.Kind == KindMerge
}

// worth is an outcome's weight, less for looking than for making. Stories of format 1 have no weights.
func (p Point) worth() int {
	switch {
	case p.Text == "":
		return 0
	case p.Kind == KindAnswer:
		return 1 + p.Weight/2
	case p.Kind == KindFinding || p.Kind == KindPlan || p.Kind == KindFiled || p.Kind == KindMerge:
		return 1 + p.Weight
	}
	return 1 + 2*p.Weight
}

// Ranked returns the outcomes that are worth a line, in order and each with its Rank: a model's, then
// commits and pull requests, and then the rest. A passing remark is left out beside real work.
func Ranked(outcomes []Point) (kept []Point) {
	most, made := 0, 0
	for _, p := range outcomes {
		most = max(most, p.worth())
		if p.Kind != KindAnswer {
			made = max(made, p.worth())
		}
	}
	seen := make(map[string]bool, len(outcomes))
	kept = slices.Grow(kept, len(outcomes))
	for _, p := range slices.Backward(outcomes) {
		passing := p.Kind == KindAnswer && (2*p.worth() < most || p.worth() < made) || p.Kind == KindFinding && 5*p.worth() < most
		if !seen[p.Text] && p.Kind != KindFixed && (!passing || p.Yours) {
			seen[p.Text] = true
			kept = append(kept, p)
		}
	}
	slices.Reverse(kept)
	order := make([]*Point, len(kept))
	for i := range kept {
		order[i] = &kept[i]
	}
	slices.SortStableFunc(order, func(a, b *Point) int { return cmp.Or(a.tier()-b.tier(), b.worth()-a.worth()) })
	for rank, p := range order {
		p.Rank = rank
	}
	return slices.DeleteFunc(kept, func(p Point) bool { return p.Deleted })
}

// Best returns at most limit of the outcomes, and all that are in your words, in order.
func Best(outcomes []Point, limit int) []Point {
	return slices.DeleteFunc(Ranked(outcomes), func(p Point) bool { return p.Rank >= limit && !p.Yours })
}

// Results returns what of a part of a story belongs in a status report. Answers are no results.
func (s *Story) Results(part Part) (kept []Point) {
	for _, point := range part.Outcomes {
		if point.Kind == KindCommit && !point.Yours {
			point.Text, point.Detail, point.Pushed = WithoutCommitType(point.Text), "", ""
		}
		if (point.Kind != KindAnswer || point.Yours) && (!point.Added || point.Yours) {
			kept = append(kept, point)
		}
	}
	if len(kept) == 0 && len(part.Changes) > 0 {
		return []Point{{Kind: KindTask, Text: "Worked on: " + s.Title, ByModel: s.ByModel, key: "title"}}
	}
	return kept
}

// A FileTotal sums the changes to one file over sessions.
type FileTotal struct {
	Path                     string
	Sessions, Added, Removed int
}

// MostChanged returns at most limit of the files that the stories changed, the most often first.
func MostChanged(stories []*Story, limit int) []FileTotal {
	totals := map[string]FileTotal{}
	for _, story := range stories {
		for _, c := range story.changes(func(int64) bool { return true }) {
			t := totals[c.Path]
			totals[c.Path] = FileTotal{c.Path, t.Sessions + 1, t.Added + c.Added, t.Removed + c.Removed}
		}
	}
	return slices.SortedFunc(maps.Values(totals), func(a, b FileTotal) int {
		return cmp.Or(b.Sessions-a.Sessions, b.Added+b.Removed-a.Added-a.Removed, strings.Compare(a.Path, b.Path))
	})[:min(limit, len(totals))]
}

// Open returns what is still to be done, without the lines of another machine's note that may be earlier ones of ours.
func (s *Story) Open() []Point {
	return slices.DeleteFunc(slices.Clone(s.Notes), func(p Point) bool { return !p.IsOpen() || p.Added && !p.Yours })
}

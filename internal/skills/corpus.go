package skills

import (
	"path"
	"slices"
	"strings"

	"vaultsync/internal/recur"
)

// token numbers a kind of action. Actions with one token are the same step.
type token int

// occurrence is one action at its place in a session.
type occurrence struct {
	*recur.Action
	token   token
	call    int // the index of its tool call
	failed  bool
	failure *occurrence // its last failure, if that was shortly before
	claimed bool        // a procedure already accounts for it
}

// place locates an occurrence.
type place struct{ session, index int }

// tokenUse is where one token occurs.
type tokenUse struct {
	head   string
	weight recur.Weight
	places []place
	// calls is the number of tool calls in the projects that use the token.
	calls int
}

// corpus is the sessions as mining sees them.
type corpus struct {
	normaliser
	sessions []Session
	events   [][]occurrence // by session
	tokens   []tokenUse
	tied     map[side]map[token]bool // isTiedToEnd's answers
}

func newCorpus(sessions []Session) *corpus {
	h := &corpus{normaliser: newNormaliser(sessions), sessions: sessions, events: make([][]occurrence, len(sessions)), tied: map[side]map[token]bool{}}
	for s, session := range sessions {
		for call, step := range session.Steps {
			actions := h.actions(step)
			for i := range actions {
				h.events[s] = append(h.events[s], occurrence{Action: &actions[i], call: call, failed: step.Failed})
			}
		}
	}
	h.numberHeads()
	for s := range h.events {
		h.events[s] = foldRetries(h.events[s])
	}
	h.separateVariants()
	h.index()
	return h
}

// numberHeads gives a token to each program and subcommand.
func (h *corpus) numberHeads() {
	type kind struct {
		head   string
		weight recur.Weight
	}
	isName := h.names()
	tokens := map[kind]token{}
	for _, events := range h.events {
		for i, e := range events {
			k := kind{e.Head(), e.Weight}
			if e.Guessed && isName[k.head] {
				k.head = e.Tool
			}
			if _, ok := tokens[k]; !ok {
				tokens[k] = token(len(h.tokens))
				h.tokens = append(h.tokens, tokenUse{head: k.head, weight: k.weight})
			}
			events[i].token = tokens[k]
		}
	}
}

// names finds the guessed subcommands that are really names. A subcommand
// travels with its program to other sessions and projects; a name stays behind.
// Few scripts have subcommands, so theirs must also be there most of the time.
func (h *corpus) names() set {
	byHead, byTool, toolOf := map[string][]int{}, map[string][]int{}, map[string]string{}
	for s, events := range h.events {
		for _, e := range events {
			if e.Guessed {
				head := e.Head()
				byHead[head], byTool[e.Tool], toolOf[head] = appendNew(byHead[head], s), appendNew(byTool[e.Tool], s), e.Tool
			}
		}
	}
	toolProjects := map[string]int{}
	for tool, sessions := range byTool {
		toolProjects[tool] = h.reachOf(sessions).projects
	}
	names := set{}
	for head, sessions := range byHead {
		tool := toolOf[head]
		isLocal := !h.reachOf(sessions).meets(reach{minSessions, min(minProjects, toolProjects[tool])})
		names[head] = isLocal || recur.IsFileExtension(path.Ext(tool)) && !recur.IsMost(len(sessions), len(byTool[tool]))
	}
	return names
}

// foldRetries drops a failure that was soon tried again, and marks the later try.
func foldRetries(events []occurrence) []occurrence {
	var kept []occurrence
	for i, e := range events {
		if e.failed {
			ahead := events[i+1 : min(len(events), i+1+maxGapEvents)]
			next := slices.IndexFunc(ahead, func(later occurrence) bool { return later.token == e.token && later.call > e.call })
			if next >= 0 && ahead[next].call-e.call <= maxGapCalls {
				ahead[next].failure = &events[i]
				continue
			}
		}
		kept = append(kept, e)
	}
	return kept
}

// index folds immediate repeats and records where each token occurs.
func (h *corpus) index() {
	projectCalls := map[string]int{}
	for s := range h.events {
		projectCalls[h.sessions[s].Project] += len(h.sessions[s].Steps)
		h.events[s] = slices.CompactFunc(h.events[s], func(a, b occurrence) bool { return a.token == b.token })
		for i, e := range h.events[s] {
			h.tokens[e.token].places = append(h.tokens[e.token].places, place{s, i})
		}
	}
	for t := range h.tokens {
		for _, project := range h.projectsOf(h.sessionsUsing(token(t))) {
			h.tokens[t].calls += projectCalls[project]
		}
	}
}

func (h *corpus) sessionsUsing(t token) []int {
	var sessions []int
	for _, p := range h.tokens[t].places {
		sessions = appendNew(sessions, p.session)
	}
	return sessions
}

// projectsOf returns the sorted names of the sessions' projects.
func (h *corpus) projectsOf(sessions []int) []string {
	names := make([]string, len(sessions))
	for i, s := range sessions {
		names[i] = h.sessions[s].Project
	}
	slices.SortFunc(names, strings.Compare)
	return slices.Compact(names)
}

// reach is how widely something was seen.
type reach struct{ sessions, projects int }

func (h *corpus) reachOf(sessions []int) reach {
	return reach{len(sessions), len(h.projectsOf(sessions))}
}

func (r reach) meets(floor reach) bool {
	return r.sessions >= floor.sessions && r.projects >= floor.projects
}

// appendNew keeps an ascending list free of repeats.
func appendNew(list []int, n int) []int {
	if len(list) > 0 && list[len(list)-1] == n {
		return list
	}
	return append(list, n)
}

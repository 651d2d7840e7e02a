package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/config"
	"vaultsync/internal/history/turns"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/project"
	"vaultsync/internal/system/parallel"
)

// countingVersion goes up when the counting rules change, to have all history counted again.
const countingVersion = 4

// Count tallies each session that has fresh chunks, and each that shares lines with one. What a
// fork turns out to have copied from a forgotten session is taken out of the ledger.
func Count(l *ledger.Ledger, c *config.Config) error {
	if err := onChange(l, "counting", fmt.Sprint(countingVersion, c.Idle(), c.System.Home), func(tx *ledger.Tx) error {
		tx.RecountAll()
		return nil
	}); err != nil {
		return err
	}
	fresh, pairs, err := findLinks(l)
	if err != nil || len(fresh) == 0 {
		return err
	}
	r := recounter{ledger: l, config: c}
	if err := r.load(pairs); err != nil {
		return err
	}
	for _, id := range slices.Clone(fresh) {
		fresh = append(fresh, r.links[id]...)
	}
	fresh = slices.Compact(slices.Sorted(slices.Values(fresh)))
	if err := r.rank(fresh); err != nil {
		return err
	}
	counts, err := ledger.Map(l.Reader, fresh, r.count)
	if err != nil {
		return err
	}
	cleaned := false
	err = l.Write(func(tx *ledger.Tx) { cleaned = r.store(tx, counts) })
	if err != nil || !cleaned {
		return err
	}
	if err := Count(l, c); err != nil {
		return err
	}
	return l.Compact()
}

// onChange runs adapt if a setting has another value than it had last time.
func onChange(l *ledger.Ledger, setting, value string, adapt func(*ledger.Tx) error) error {
	if last, _, err := ledger.Settings.Get(l.Reader, setting); err != nil || last == value {
		return err
	}
	return l.Update(func(tx *ledger.Tx) error {
		ledger.Settings.Put(tx, setting, value)
		return adapt(tx)
	})
}

// findLinks returns the sessions with fresh chunks, and the pairs of sessions that those show to
// share a key. To save memory it compares only the top of each key: a false pair costs time only.
func findLinks(l *ledger.Ledger) (fresh []string, pairs [][2]string, err error) {
	const indexBits, filterBits = 22, 20
	count, err := l.FreshKeyCount()
	if err != nil {
		return nil, nil, err
	}
	entries := make([]uint64, 0, count) // the top of a key, then the index of its session
	index := map[string]uint64{}
	err = l.EachKeys(true, func(session string, keys []uint64) {
		if _, known := index[session]; !known {
			index[session] = uint64(len(fresh))
			fresh = append(fresh, session)
		}
		own := index[session]
		for _, key := range keys {
			entries = append(entries, key>>indexBits<<indexBits|own)
		}
	})
	if err != nil || len(fresh) == 0 {
		return nil, nil, err
	}
	slices.Sort(entries)
	entries = slices.Compact(entries)
	found := map[[2]string]bool{}
	link := func(session string, top uint64, from int) {
		for i := from; i < len(entries) && entries[i]>>indexBits == top; i++ {
			if other := fresh[entries[i]&(1<<indexBits-1)]; other != session {
				found[[2]string{session, other}] = true
			}
		}
	}
	filter := make([]uint64, 1<<filterBits/64)
	for i, entry := range entries {
		link(fresh[entry&(1<<indexBits-1)], entry>>indexBits, i+1)
		bit := entry >> (64 - filterBits)
		filter[bit/64] |= 1 << (bit % 64)
	}
	err = l.EachKeys(false, func(session string, keys []uint64) {
		for _, key := range keys {
			if bit := key >> (64 - filterBits); filter[bit/64]&(1<<(bit%64)) != 0 {
				from, _ := slices.BinarySearch(entries, key>>indexBits<<indexBits)
				link(session, key>>indexBits, from)
			}
		}
	})
	return fresh, slices.Collect(maps.Keys(found)), err
}

// A recounter counts sessions against those that they share lines with.
type recounter struct {
	ledger   *ledger.Ledger
	config   *config.Config
	links    map[string][]string
	ranks    map[string]int64
	resolver *project.Resolver
}

func (c *recounter) load(pairs [][2]string) error {
	return c.ledger.Update(func(tx *ledger.Tx) error {
		for _, pair := range pairs {
			tx.AddLink(pair[0], pair[1])
		}
		var errs [3]error
		c.links, errs[0] = tx.Links()
		c.ranks, errs[1] = tx.Ranks()
		c.resolver, errs[2] = tx.Resolver(c.config.ProjectRules())
		return errors.Join(errs[:]...)
	})
}

// rank puts new sessions after all that were recorded earlier, in the order in which they
// diverge from those that they share lines with.
func (c *recounter) rank(sessions []string) error {
	var last int64
	for _, rank := range c.ranks {
		last = max(last, rank)
	}
	unranked := slices.DeleteFunc(slices.Clone(sessions), func(id string) bool { return c.ranks[id] != 0 })
	type candidate struct {
		id       string
		diverges int64
	}
	candidates, err := parallel.Map(unranked, func(id string) (candidate, error) {
		if len(c.links[id]) == 0 {
			return candidate{id: id}, nil
		}
		session, others, err := c.group(id)
		if err != nil {
			return candidate{}, err
		}
		return candidate{id, usage.Diverges(session, others)}, nil
	})
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.diverges, b.diverges) })
	for i, each := range candidates {
		c.ranks[each.id] = last + 1 + int64(i)
	}
	return err
}

func (c *recounter) group(id string) (*usage.Session, []*usage.Session, error) {
	var all []*usage.Session
	for _, member := range append([]string{id}, c.links[id]...) {
		marks, err := c.ledger.Marks(member)
		if err != nil {
			return nil, nil, err
		}
		all = append(all, &usage.Session{ID: member, Rank: c.ranks[member], Marks: marks})
	}
	return all[0], all[1:], nil
}

type count struct {
	ledger.Count
	lostTurns bool // a part no longer tells of a turn that it did
}

func (c *recounter) count(id string) (count, error) {
	session, others, err := c.group(id)
	if err != nil {
		return count{}, err
	}
	idle := c.config.Idle().Milliseconds()
	whole, copies := usage.Count(session, others, idle)
	if whole.Agent, err = c.ledger.Agent(id); err != nil {
		return count{}, err
	}
	if strings.HasPrefix(whole.Parent, usage.ShadowPrefix) {
		whole.Parent = ""
	}
	s := turns.Session{Marks: session.Marks, Forgotten: strings.HasPrefix(id, usage.ShadowPrefix), Resolver: c.resolver}
	whole.SetPlace(s.Start().Abbreviated(c.config.System.Home))
	parts := []usage.Tally{whole}
	if !s.IsPlain() {
		log, err := c.ledger.Log(id)
		if err != nil {
			return count{}, err
		}
		s.Events = event.Pointers(log.Events)
		parts = s.Divide(whole, copies, func(counts func(*usage.Mark) bool) usage.Tally {
			some, _ := usage.CountSome(session, others, idle, counts)
			return some
		})
	}
	result := count{Count: ledger.Count{Session: id, Rank: c.ranks[id], Lines: session.Size(), Copies: copies}}
	for _, t := range parts {
		if s.Forgotten { // Formats 1 and 2 did not keep its project.
			t.Title, t.Parent, t.Root = "", "", project.Anonymous(c.resolver.Fingerprint(t.Place()))
		}
		result.Tallies = append(result.Tallies, t.Pack())
	}
	result.lostTurns, err = c.hasLostTurns(parts)
	return result, err
}

func (c *recounter) hasLostTurns(parts []usage.Tally) (bool, error) {
	if !slices.ContainsFunc(parts, func(t usage.Tally) bool { return len(t.Gaps) > 0 }) {
		return false, nil
	}
	before, err := c.ledger.Tallies(parts[0].Session)
	return slices.ContainsFunc(parts, func(t usage.Tally) bool {
		was := before[t.Session]
		return slices.ContainsFunc(t.Gaps, func(gap usage.Span) bool { return len(was.Spans) > 0 && gap[0] <= was.End() && !was.InGap(gap[0]) })
	}), err
}

// store reports whether it also cleaned a fork of a forgotten session.
func (c *recounter) store(tx *ledger.Tx, counts []count) (cleaned bool) {
	all := make([]ledger.Count, len(counts))
	for i := range counts {
		all[i] = counts[i].Count
	}
	tx.PutCounts(all)
	for _, each := range counts {
		if each.lostTurns { // Its notes may be named after one of them.
			tx.ScheduleRename(each.Session)
		}
		for _, other := range c.links[each.Session] {
			if strings.HasPrefix(other, usage.ShadowPrefix) && !strings.HasPrefix(each.Session, usage.ShadowPrefix) {
				cleaned = tx.CleanFork(each.Session, other) || cleaned
			}
		}
	}
	return cleaned
}

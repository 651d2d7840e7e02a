package machines

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/history"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/system/trouble"
)

const (
	// recordsRead holds the stamp of each record that was taken in, by the hash of its whole path.
	recordsRead = ledger.Facts[ledger.Stamp](ledger.KindRecordRead)
	// listedCacheDays holds the stats-cache days of machine records, by machine and date.
	listedCacheDays = ledger.Facts[history.CacheDay](ledger.KindListedCacheDay)
	// deferredTo says, for a session that another machine lists too, whether that one was first.
	deferredTo = ledger.Facts[bool](ledger.KindDefers)
)

// Records returns the paths of a machine's months. Conflict copies have other names.
func (g *Group) Records(machine string) (files []string) {
	for _, entry := range g.tree.List(g.Path(machine)) {
		if IsRecord(entry.Name()) {
			files = append(files, g.Path(machine, entry.Name()))
		}
	}
	return files
}

func (g *Group) keyOf(file string) string { return ledger.HashID(g.tree.Absolute(file)) }

// MarkRead stores that the ledger holds all that a record with that stamp does.
func (g *Group) MarkRead(tx *ledger.Tx, file string, stamp ledger.Stamp) {
	recordsRead.Put(tx, g.keyOf(file), stamp)
}

// WasRead reports whether a record was ever taken in.
func (g *Group) WasRead(r *ledger.Reader, file string) (bool, error) {
	_, found, err := recordsRead.Get(r, g.keyOf(file))
	return found, err
}

// ImportRecords takes in each record that changed, this machine's own too unless we wrote it so.
func (g *Group) ImportRecords(l *ledger.Ledger, log *trouble.Log) error {
	if g.tree == nil {
		return nil
	}
	read, err := recordsRead.All(l.Reader)
	if err != nil {
		return err
	}
	held := new(stored)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(g.Claims)), slices.Sorted(maps.Keys(g.renamed))) {
		machine := cmp.Or(g.renamed[name], name)
		for _, file := range g.Records(name) {
			now, err := g.tree.Stamp(file)
			if err != nil || now == read[g.keyOf(file)] {
				continue
			}
			lines, err := g.read(file)
			if err != nil {
				log.Warn("%s was skipped: %v", g.tree.Absolute(file), err)
				continue
			}
			err = l.Update(func(tx *ledger.Tx) error {
				g.MarkRead(tx, file, now)
				return g.importLines(tx, machine, lines, held)
			})
			if err != nil {
				return err
			}
		}
	}
	return g.settleOwners(l)
}

// stored is what the ledger has, so that no record lowers a figure.
type stored struct {
	tallies   map[[2]string]*usage.Tally // by machine, which is empty for this ledger's own, and session
	shown     map[[2]string]string       // the ids of those tallies, by machine and usage.ShadowID
	cache     map[string]history.CacheDay
	omissions map[string]ledger.Omission
}

func (h *stored) load(r *ledger.Reader) error {
	if h.tallies != nil {
		return nil
	}
	accounts, err := r.Accounts()
	if err != nil {
		return err
	}
	h.tallies, h.shown = map[[2]string]*usage.Tally{}, map[[2]string]string{}
	for i, a := range accounts {
		if len(a.Slots) > 0 || a.Machine == "" { // What was read again may have turned out to be a copy.
			h.tallies[[2]string{a.Machine, a.Session}] = &accounts[i].Tally
			h.shown[[2]string{a.Machine, usage.ShadowID(a.Session)}] = a.Session
		}
	}
	if h.cache, err = listedCacheDays.All(r); err != nil {
		return err
	}
	h.omissions, err = ledger.Omissions.All(r)
	return err
}

func (g *Group) importLines(tx *ledger.Tx, machine string, lines []Line, held *stored) error {
	if err := held.load(tx.Reader); err != nil {
		return err
	}
	for _, line := range lines {
		if len(line.Cache) > 0 {
			day := history.CacheDay{Machine: machine, Day: line.Cache[0].Day, Rows: line.Cache}
			if key := cacheKey(day); day.Tokens() >= held.cache[key].Tokens() || day.Rows[0].Version > held.cache[key].Rows[0].Version {
				held.cache[key] = day
				listedCacheDays.Put(tx, key, day)
			}
		}
		if line.Tally != nil {
			g.importSession(tx, machine, line, held)
		}
	}
	return nil
}

func (g *Group) importSession(tx *ledger.Tx, machine string, line Line, held *stored) {
	t := line.Tally
	id, hashID := t.Session, ledger.HashID(t.SessionID())
	fingerprint := g.Rules.Fingerprint(t.Place())
	if held.omissions[hashID].Forgotten || slices.Contains(g.Claims[machine].Forgotten, hashID) || !t.IsAnonymous() && t.Start() <= held.omissions[fingerprint].Until {
		if line.Title != "" {
			t.Withheld = t.Spans
		}
		t = new(t.Anonymous(fingerprint, t.Withheld))
	}
	if t.IsAnonymous() {
		// This machine's own record may be the last that knows of the work, which returns if the pattern goes.
		if shown := held.shown[[2]string{machine, t.Session}]; shown != "" && machine != g.Name {
			held.drop(tx, machine, shown)
			tx.SchedulePurge(nil)
		}
		tx.PutListed(&usage.Account{Tally: *t, Revision: xxhash.Sum64(t.Pack()), Machine: machine}, nil)
		return
	}
	local := held.tallies[[2]string{"", id}]
	addsNothing := machine == g.Name && local != nil && local.Whole.Parts == t.Whole.Parts && !addsTo(t, local) && !line.hasSupplied()
	if addsNothing || isBehind(t, held.tallies[[2]string{machine, id}]) {
		return
	}
	if before := held.tallies[[2]string{machine, id}]; before != nil {
		for part := t.Extent().Parts; part < before.Extent().Parts; part++ {
			held.drop(tx, machine, usage.PartID(t.SessionID(), part))
		}
	}
	if machine == g.Name && local != nil && local.WithheldTurns > 0 && t.Extent().End < local.Extent().End {
		line.Title, line.Note, line.Story = "", "", nil // A turn may have become private since it was written.
	}
	g.redact(&line)
	held.tallies[[2]string{machine, id}], held.shown[[2]string{machine, usage.ShadowID(id)}] = line.Tally, id
	line.Story = UpgradeStory(line.Story)
	revision := xxhash.Sum64(line.Tally.Pack()) + xxhash.Sum64(line.Story)
	tx.PutListed(&usage.Account{Tally: *line.Tally, Revision: revision, Headline: line.Title, Machine: machine, Defers: line.Defers, Note: line.Note}, line.Story)
}

func (h *stored) drop(tx *ledger.Tx, machine, id string) {
	tx.DropListed(machine, id)
	delete(h.tallies, [2]string{machine, id})
	delete(h.shown, [2]string{machine, usage.ShadowID(id)})
}

// ReadRecordsAgain has every record taken in anew, as after something was forgotten.
func ReadRecordsAgain(tx *ledger.Tx) error {
	read, err := recordsRead.All(tx.Reader)
	for key := range read {
		recordsRead.Delete(tx, key)
	}
	return err
}

func cacheKey(day history.CacheDay) string { return day.Machine + " " + day.Day.String() }

func addsTo(recorded, local *usage.Tally) bool {
	_, gains := usage.Join(recorded, local)
	return gains && local.End() > recorded.End() || recorded.Tokens().Total() > local.Tokens().Total()
}

// isBehind reports whether a tally is an earlier state of the one held, as after a sync rolled a
// record back. A fork's tally rightly shrinks when the history that it copied finds its original.
func isBehind(t, held *usage.Tally) bool {
	return held != nil && (t.Extent().End < held.Extent().End ||
		t.Parent == held.Parent && t.CopiedUntil == held.CopiedUntil && t.Extent().Tokens < held.Extent().Tokens)
}

// settleOwners settles, once for each session that another machine claims too, who listed it first:
// we did if our record already has it.
func (g *Group) settleOwners(l *ledger.Ledger) error {
	contested, err := l.Contested(g.Name)
	if err != nil || len(contested) == 0 {
		return err
	}
	settled, err := deferredTo.All(l.Reader)
	contested = slices.DeleteFunc(contested, func(id string) bool {
		_, known := settled[id]
		return known
	})
	if err != nil || len(contested) == 0 {
		return err
	}
	ours := map[string]bool{}
	for _, file := range g.Records(g.Name) {
		lines, _ := g.read(file)
		for _, line := range lines {
			if line.Tally != nil && !line.Defers {
				ours[line.Tally.Session] = true
			}
		}
	}
	return l.Write(func(tx *ledger.Tx) {
		for _, id := range contested {
			deferredTo.PutAbout(tx, id, id, !ours[id])
		}
	})
}

// Complete adds to a history's source what machine records told. With no vault, the other machines'
// accounts are left out.
func (g *Group) Complete(r *ledger.Reader, source *history.Source) error {
	counts := func(machine string) bool { return g.tree != nil || machine == g.Name || machine == "" }
	source.Accounts = slices.DeleteFunc(source.Accounts, func(a usage.Account) bool { return !counts(a.Machine) })
	listed, err := listedCacheDays.All(r)
	if err != nil {
		return err
	}
	for _, day := range listed {
		if counts(day.Machine) {
			source.Cache = append(source.Cache, day)
		}
	}
	source.Same = map[string]map[string]string{}
	for machine, claim := range g.Claims {
		source.Same[machine] = claim.Same
	}
	source.Deferred, err = Deferred(r)
	return err
}

// Deferred returns this ledger's sessions that another machine listed first.
func Deferred(r *ledger.Reader) (map[string]bool, error) { return deferredTo.All(r) }

// WarnOfStrays names the records outside our data folder that list a forgotten session.
func (g *Group) WarnOfStrays(omissions map[string]ledger.Omission, log *trouble.Log) {
	files, _ := g.tree.Walk(".")
	for _, file := range files {
		if !IsRecord(path.Base(file)) || path.Dir(path.Dir(file)) == g.Path() {
			continue
		}
		lines, _ := g.read(file)
		if slices.ContainsFunc(lines, func(l Line) bool { return l.Tally != nil && omissions[ledger.HashID(l.Tally.SessionID())].Forgotten }) {
			log.Warn("%s is a machine record outside %s and still holds what was forgotten; delete it, and any charts folder left with it", g.tree.Absolute(file), g.Path())
		}
	}
}

// hasSupplied reports whether the line's story holds what no transcript can give back.
func (l Line) hasSupplied() bool { return bytes.Contains(l.Story, []byte(`"supplied":{`)) }

// redact cleans a line that was written under other rules, or on a machine with other patterns.
func (g *Group) redact(line *Line) {
	if g.Redactor == nil {
		return
	}
	a := usage.Account{Tally: *line.Tally, Headline: line.Title, Note: line.Note}
	line.Story, _ = ledger.CleanAccount(&a, line.Story, g.Redactor.Text)
	line.Tally, line.Title, line.Note = &a.Tally, a.Headline, a.Note
}

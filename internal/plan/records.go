package plan

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"vaultsync/internal/ledger"
	"vaultsync/internal/machines"
	"vaultsync/internal/noteid"
	"vaultsync/internal/publish"
)

var (
	claim   = &Kind{Prefix: noteid.Record, Fixed: true, Targets: claimTargets}
	records = &Kind{Prefix: noteid.Record, Fixed: true, Late: true, Targets: recordTargets}
)

func writesRecords(s *Scope) bool {
	return s.Config.Notes.Records || s.Purge.All && slices.ContainsFunc(append(s.Machines.FormerNames(), s.Machines.Name),
		func(name string) bool { return s.Index.IsFolder(s.Machines.Path(name)) })
}

func claimTargets(s *Scope) ([]publish.Target, error) {
	group := s.Machines
	if !writesRecords(s) && (len(group.Claims) == 1 || !group.Leads()) && len(group.Claims[group.Name].Former) == 0 {
		return nil, nil
	}
	return []publish.Target{recordTarget(s, machines.ClaimName, func() recordSource {
		next := group.NextClaim(s.Query.History, s.Query.Omissions, ownItems(s), s.newlyLinked, s.zoneName())
		return recordSource{Title: "Machine " + group.Name, Content: publish.Hash(next),
			lines: func() ([]machines.Line, error) { return []machines.Line{{Claim: &next}}, nil },
			before: func(tx *ledger.Tx) {
				group.PutClaim(tx, next)
				for _, day := range s.newlyLinked { // The ledger's own say which were only tried.
					tx.PutNote(s.Index.ID, s.Index.Notes[noteid.DailyLink+day.String()])
				}
			}}
	})}, nil
}

func recordTarget(s *Scope, name string, source func() recordSource) publish.Target {
	return publish.Target{ID: noteid.Record + s.Machines.Name + "/" + name, Path: s.Machines.Path(s.Machines.Name, name),
		Source: func() publish.Source {
			r := source()
			r.Title, r.group = cmp.Or(r.Title, "Machine record: "+s.Machines.Name+", "+strings.TrimSuffix(name, ".md")), s.Machines
			return r
		}}
}

type recordSource struct {
	Title   string
	Content uint64 // a hash of what lines reads
	lines   func() ([]machines.Line, error)
	before  func(*ledger.Tx)
	group   *machines.Group
}

func (r recordSource) Render(e *publish.Edit) error {
	// An unreadable record that we did not write may be the only copy of lost history.
	if len(e.Old) > 0 && e.ChangedByOthers {
		if _, err := machines.Read(e.Old); errors.Is(err, machines.ErrNewer) || err != nil && !e.Ours {
			return publish.Refuse(err)
		}
	}
	lines, err := r.lines()
	if err != nil {
		return err
	}
	e.Before, e.After = r.before, func(tx *ledger.Tx) { r.group.MarkRead(tx, e.Path, e.Stamp) }
	e.Text, err = machines.Write(e.Old, r.Title, lines)
	return err
}

func recordTargets(s *Scope) (targets []publish.Target, _ error) {
	if !writesRecords(s) {
		return nil, nil
	}
	months, err := recordMonths(s)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(months)) {
		parts, err := monthTargets(s, name, months[name])
		if err != nil {
			return nil, err
		}
		targets = append(targets, parts...)
	}
	// A file whose content the ledger holds, and that no line goes into any more, is emptied.
	for _, file := range s.Machines.Records(s.Machines.Name) {
		empty := recordTarget(s, path.Base(file), func() recordSource { return recordSource{lines: func() ([]machines.Line, error) { return nil, nil }} })
		if slices.ContainsFunc(targets, func(t publish.Target) bool { return t.ID == empty.ID }) {
			continue
		}
		read, err := s.Machines.WasRead(s.Ledger, file)
		if err != nil {
			return nil, err
		}
		if n := s.Index.Notes[empty.ID]; read || n != nil && n.Ours {
			targets = append(targets, empty)
		}
	}
	return targets, nil
}

package history

import (
	"cmp"
	"slices"
	"strings"

	"vaultsync/internal/history/usage"
)

func fuller(a, b *usage.Account) *usage.Account {
	if a == nil || cmp.Or(cmp.Compare(ownTokens(b), ownTokens(a)), cmp.Compare(b.Tokens().Total(), a.Tokens().Total()), cmp.Compare(b.End(), a.End())) > 0 {
		return b
	}
	return a
}

// ownTokens leaves out copied history, which makes an account of a fork no fuller.
func ownTokens(s *usage.Account) (total int64) {
	for _, slot := range s.Slots {
		if !slot.Copied {
			total += slot.Total()
		}
	}
	return total
}

// joinRecorded completes each of this ledger's accounts that has newer work than this machine's
// record, but lacks some that the record has. It returns the record's accounts of those sessions.
func joinRecorded(source Source) map[string]*usage.Account {
	listed, used := map[string]*usage.Account{}, map[string]*usage.Account{}
	for i, account := range source.Accounts {
		if account.Machine == source.Machine {
			listed[account.Session] = &source.Accounts[i]
		}
	}
	for i := range source.Accounts {
		local := &source.Accounts[i]
		recorded := listed[local.Session]
		if local.Machine != "" || recorded == nil || local.End() <= recorded.End() || local.Whole.Parts != recorded.Whole.Parts {
			continue
		}
		if joined, gains := usage.Join(&recorded.Tally, &local.Tally); gains {
			local.Tally, used[local.Session] = joined, recorded
			local.Revision += recorded.Revision
		}
	}
	return used
}

// chooseAccounts gives a session to the machine that defers to no other, and by name if several
// listed it before they had seen each other's records.
func (h *History) chooseAccounts(source Source) {
	ownerDefers, recorded := map[*Session]bool{}, joinRecorded(source)
	for i := range source.Accounts {
		account := &source.Accounts[i]
		id, machine, defers := account.Session, account.Machine, account.Defers
		s, known := h.ByID[id]
		if !known {
			s = new(Session)
			h.ByID[id] = s
			h.Sessions = append(h.Sessions, s)
		}
		if machine == "" {
			s.Local, machine, defers = account, source.Machine, source.Deferred[id]
			s.Recorded = recorded[id]
		}
		s.Account = fuller(s.Account, account)
		if machine == source.Machine {
			s.Mine = fuller(s.Mine, account)
		}
		if !known || defers == ownerDefers[s] && machine < s.Owner || !defers && ownerDefers[s] {
			s.Owner, s.OwnerNote, ownerDefers[s] = machine, account.Note, defers
		}
	}
}

// withOneDivision keeps, of a session that machines have divided into different parts, the accounts
// that agree with the fullest. On a tie this ledger's holds.
func withOneDivision(accounts []usage.Account) []usage.Account {
	divided := map[string]*usage.Account{}
	for i := range accounts {
		if accounts[i].Whole.Parts > 0 {
			divided[accounts[i].SessionID()] = &accounts[i]
		}
	}
	if len(divided) == 0 {
		return accounts
	}
	for i := range accounts {
		if a, best := &accounts[i], divided[accounts[i].SessionID()]; best != nil {
			this, that := a.Extent(), best.Extent()
			if cmp.Or(cmp.Compare(this.Tokens, that.Tokens), cmp.Compare(this.End, that.End), strings.Compare(best.Machine, a.Machine)) > 0 {
				divided[a.SessionID()] = a
			}
		}
	}
	parts := map[string]int{}
	for session, best := range divided {
		parts[session] = best.Extent().Parts
	}
	return slices.DeleteFunc(accounts, func(a usage.Account) bool {
		count, isDivided := parts[a.SessionID()]
		return isDivided && a.Extent().Parts != count
	})
}

// chooseAnonymous takes one account of each machine's anonymous work, unless that is known by name too.
func (h *History) chooseAnonymous(source Source) {
	if !slices.ContainsFunc(source.Accounts, func(a usage.Account) bool { return a.IsAnonymous() }) {
		return
	}
	key := func(a *usage.Account) [2]string {
		return [2]string{cmp.Or(a.Machine, source.Machine), usage.ShadowID(a.Session)}
	}
	taken := map[[2]string]bool{}
	for i := range source.Accounts {
		if a := &source.Accounts[i]; !a.IsAnonymous() && len(a.Slots) > 0 {
			taken[key(a)] = true
		}
	}
	for _, a := range source.Accounts { // This ledger's come first.
		if !a.IsAnonymous() || taken[key(&a)] || len(a.Slots)+len(a.Withheld) == 0 {
			continue
		}
		s := &Session{Account: &a, Owner: cmp.Or(a.Machine, source.Machine)}
		if s.Owner == source.Machine {
			s.Mine = s.Account
		}
		if len(a.Spans) == 0 {
			a.Spans = a.Withheld
		}
		taken[key(&a)], s.Days, h.Hidden = true, s.DaysIn(h.Zone), append(h.Hidden, s)
	}
}

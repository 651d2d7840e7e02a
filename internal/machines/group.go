package machines

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/project"
	"vaultsync/internal/publish/tree"
	"vaultsync/internal/system/trouble"
	"vaultsync/internal/text/redact"
)

// lastClaims holds each machine's claim as last read, for when a sync is rewriting its file.
const lastClaims = ledger.Facts[Claim](ledger.KindClaim)

// A Group is the machines that share a vault. With no vault, it is this machine alone.
type Group struct {
	Name     string // this machine's
	Claims   map[string]Claim
	Redactor *redact.Redactor // if set, it cleans what is imported
	Rules    project.Rules

	tree    *tree.Tree // nil if there is no vault
	last    map[string]Claim
	changed []string          // the machines whose claims differ from the last ones read
	renamed map[string]string // the present name for each former one
}

// Discover settles this machine's name, given those that are known, and reads what each machine
// says of itself. Used holds the names under which this ledger has written to the vault. It only reads.
func Discover(r *ledger.Reader, t *tree.Tree, name func(known []string) string, used []string, log *trouble.Log) (*Group, error) {
	last, err := lastClaims.All(r)
	if err != nil {
		return nil, err
	}
	g := &Group{tree: t, last: last}
	var names []string
	if t != nil {
		for _, entry := range t.List(g.Path()) {
			names = append(names, entry.Name())
		}
	}
	g.Name = name(slices.Concat(names, slices.Sorted(maps.Keys(last))))
	g.Claims = map[string]Claim{g.Name: last[g.Name]}
	for _, machine := range names {
		g.readClaim(machine, log)
	}
	g.followRenames(used)
	return g, nil
}

// Path returns the path in the vault of something in the data folder.
func (g *Group) Path(names ...string) string {
	return path.Join(g.tree.Folder, "data", path.Join(names...))
}

func (g *Group) read(file string) ([]Line, error) {
	data, err := g.tree.Read(file)
	if err != nil {
		return nil, err
	}
	return Read(data)
}

func (g *Group) readClaim(machine string, log *trouble.Log) {
	file := g.Path(machine, ClaimName)
	lines, err := g.read(file)
	if len(lines) > 0 && lines[0].Claim != nil {
		g.Claims[machine] = *lines[0].Claim
		if !reflect.DeepEqual(g.Claims[machine], g.last[machine]) {
			g.changed = append(g.changed, machine)
		}
		return
	}
	if machine == g.Name || len(g.Records(machine)) == 0 && (errors.Is(err, fs.ErrNotExist) || !g.tree.IsFolder(g.Path(machine))) {
		return
	}
	claim, known := g.last[machine]
	if !known && g.Claims[g.Name].Lead == 0 {
		claim.Lead = 1 // It may well lead, and two leaders would write the same notes.
	}
	g.Claims[machine] = claim
	if err == nil {
		err = errors.New("it holds no claim")
	}
	log.Warn("%s was skipped: %v", g.tree.Absolute(file), err)
}

// LostLead reports whether another machine has taken over from this one since the last Import.
func (g *Group) LostLead() bool {
	return Leader(g.last) == g.Name && slices.ContainsFunc(g.changed, func(machine string) bool {
		return machine != g.Name && Leader(map[string]Claim{g.Name: g.last[g.Name], machine: g.Claims[machine]}) != g.Name
	})
}

// ImportClaims stores the claims that changed, and honours what they say was forgotten. This
// machine's own says so too, should its ledger have been lost.
func (g *Group) ImportClaims(l *ledger.Ledger) error {
	if err := g.storeRenames(l); err != nil || len(g.changed) == 0 {
		return err
	}
	defer func() { g.changed = nil }()
	return l.Update(func(tx *ledger.Tx) error {
		accounts, err := tx.Accounts()
		dropped := false
		for _, a := range accounts {
			if slices.Contains(g.changed, a.Machine) && slices.Contains(g.Claims[a.Machine].Forgotten, ledger.HashID(a.SessionID())) {
				tx.DropListed(a.Machine, a.Session)
				dropped = true
			}
		}
		if dropped {
			tx.SchedulePurge(nil)
		}
		for _, machine := range g.changed {
			lastClaims.Put(tx, machine, g.Claims[machine])
		}
		if err != nil {
			return err
		}
		omissions, err := ledger.Omissions.All(tx.Reader)
		omitted := g.Claims[g.Name].Omitted // The claim does not say whose they are, so one session takes all.
		for _, hashID := range g.Claims[g.Name].Forgotten {
			if omission := omissions[hashID]; !omission.Forgotten {
				omission.Forgotten, omission.Quarters = true, append(omission.Quarters, omitted...)
				ledger.Omissions.Put(tx, hashID, omission)
				omitted = nil
			}
		}
		for fingerprint, until := range g.Claims[g.Name].ForgottenProjects {
			ledger.Omissions.Put(tx, fingerprint, ledger.Omission{Until: max(until, omissions[fingerprint].Until)})
		}
		return err
	})
}

// Leads reports whether this machine writes the shared notes.
func (g *Group) Leads() bool { return Leader(g.Claims) == g.Name }

// SettleLead has this machine lead if none does, or if it is to take over.
func (g *Group) SettleLead(takeOver bool) {
	if leader := Leader(g.Claims); leader == "" || takeOver && leader != g.Name {
		claim := g.Claims[g.Name]
		claim.Lead = g.Claims[leader].Lead + 1
		g.Claims[g.Name] = claim
	}
}

// KeepProjectKeys has a project keep its key, and so its note, when another machine turns out to
// have worked on it earlier in another folder. The latest leader to know the project decides.
func (g *Group) KeepProjectKeys(h *history.History) {
	names := slices.SortedFunc(maps.Keys(g.Claims), func(a, b string) int {
		return cmp.Or(cmp.Compare(g.Claims[b].Lead, g.Claims[a].Lead), strings.Compare(a, b))
	})
	for _, p := range h.Projects {
		if p.Key != project.KeyOf(p.Sessions[0].Root) {
			continue // The config names it.
		}
		roots := slices.CompactFunc(slices.Clone(p.Sessions), func(a, b *history.Session) bool { return a.Root == b.Root })
		for _, name := range names {
			if at := slices.IndexFunc(roots, func(s *history.Session) bool { return slices.Contains(g.Claims[name].Projects, project.KeyOf(s.Root)) }); at >= 0 {
				p.Key = project.KeyOf(roots[at].Root)
				break
			}
		}
	}
}

// NextClaim returns what this machine is to say of itself.
func (g *Group) NextClaim(h *history.History, omissions map[string]ledger.Omission, items []Item, linked []calendar.Day, zone string) Claim {
	last := g.Claims[g.Name]
	claim := Claim{Lead: last.Lead, Former: last.Former, InUse: last.InUse, Zones: last.Zones, Projects: last.Projects, Items: items, Same: h.Same,
		Linked: slices.Compact(slices.Sorted(slices.Values(slices.Concat(last.Linked, linked))))}
	if g.Leads() {
		if !slices.Contains(claim.Zones, zone) && zone != "" {
			claim.Zones = append(slices.Clip(claim.Zones), zone)
		}
		claim.Projects = nil
		for _, p := range h.Projects {
			claim.Projects = append(claim.Projects, p.Key)
		}
	}
	if forgotten := ledger.ForgottenProjects(omissions); len(forgotten) > 0 {
		claim.ForgottenProjects = forgotten
	}
	var quarters []int64
	for _, hashID := range slices.Sorted(maps.Keys(omissions)) {
		if omissions[hashID].Forgotten {
			claim.Forgotten = append(claim.Forgotten, hashID)
			quarters = append(quarters, omissions[hashID].Quarters...)
		}
	}
	// The first and last instant of each UTC day are enough.
	quarters = slices.Compact(slices.Sorted(slices.Values(quarters)))
	for i, at := range quarters {
		if i == 0 || i == len(quarters)-1 || calendar.At(quarters[i-1], time.UTC) != calendar.At(quarters[i+1], time.UTC) {
			claim.Omitted = append(claim.Omitted, at)
		}
	}
	return claim
}

// PutClaim stores this machine's claim as it is about to be written.
func (g *Group) PutClaim(tx *ledger.Tx, claim Claim) { lastClaims.Put(tx, g.Name, claim) }

// IsOthersItem reports whether another machine with the same checkout writes a work item's note:
// the one that listed it first, or by name if both have.
func (g *Group) IsOthersItem(id string) bool {
	lists := func(machine string) bool {
		return slices.ContainsFunc(g.Claims[machine].Items, func(item Item) bool { return item.ID == id })
	}
	for machine := range g.Claims {
		if machine != g.Name && lists(machine) && (machine < g.Name || !lists(g.Name)) {
			return true
		}
	}
	return false
}

// OthersItems returns the work items whose notes other machines write.
func (g *Group) OthersItems() (items []Item) {
	for _, machine := range slices.Sorted(maps.Keys(g.Claims)) {
		if machine != g.Name {
			items = append(items, g.Claims[machine].Items...)
		}
	}
	return items
}

package plan

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/config"
	"vaultsync/internal/dailylog"
	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/pricing"
	"vaultsync/internal/machines"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/publish"
)

// A Report is what there is to say of the vault after a run.
type Report struct {
	Deleted    int // notes that this run is the first to find deleted, and leaves so
	Backfilled []Backfilled
	Note       string            // the path of the selected session's
	Proposals  map[string]string // the paths of the notes that propose skills, by name
	Today      Today
	Latest     *Latest
	Leader     *Leader // set when another machine leads
}

// Backfilled is an earlier day whose figures were filled in or changed.
type Backfilled struct {
	history.Figures
	WasLogged bool // its log existed
}

// Today is the day of the run.
type Today struct {
	Day     calendar.Day
	Path    string // of its log; empty if it has none
	Figures history.Figures
	Savings dailylog.Savings
}

// Latest is the entry of the session that was active last.
type Latest struct {
	notes.Entry
	SessionID      string
	Accomplishment string // the main one, or empty
	Day            calendar.Day
	Path           string // of the log that holds it, or empty
}

// A Leader is the machine that writes the shared notes.
type Leader struct {
	Name     string
	LastWork time.Time // the latest in its records; zero if they hold none
}

// CompleteReport follows the last stage.
func (s *Scope) CompleteReport() error {
	warnOfExcluded(s)
	r, paths := &s.Report, s.Index.Paths
	for _, part := range s.Query.Parts(s.Session) {
		r.Note = cmp.Or(r.Note, paths[noteid.Session+part.ID()])
	}
	r.Today = Today{s.Today, paths[noteid.OfDay(s.Today)], s.Query.Over(s.Today.Alone()).Total(), s.logs.memos[s.Today].Savings}
	r.Proposals = map[string]string{}
	for id := range s.placed {
		if name, isSkill := strings.CutPrefix(id, noteid.Skill); isSkill {
			r.Proposals[name] = paths[id]
		}
	}
	for _, id := range s.Index.Missed {
		if n := s.Index.Notes[id]; n != nil && n.Deleted && !kindOf(id).Fixed {
			r.Deleted++
		}
	}
	if !s.Machines.Leads() {
		r.Leader = &Leader{Name: machines.Leader(s.Machines.Claims)}
		for _, session := range s.Query.Sessions {
			if end := time.UnixMilli(session.End()).In(s.Config.Zone); session.Owner == r.Leader.Name && end.After(r.Leader.LastWork) {
				r.Leader.LastWork = end
			}
		}
	}
	days := s.Query.Days()
	for _, day := range slices.Backward(days[max(0, len(days)-3):]) {
		entries, _, err := newDaySource(s, day).entries()
		if err != nil {
			return err
		}
		if len(entries) == 0 {
			continue
		}
		e := slices.MaxFunc(entries, func(a, b entry) int { return cmp.Compare(a.session.End(), b.session.End()) })
		r.Latest = &Latest{Entry: e.Entry, SessionID: e.session.SessionID(), Day: day, Path: paths[noteid.OfDay(day)]}
		for _, point := range digest.Best(e.Outcomes, 1) {
			r.Latest.Accomplishment = point.Text
		}
		break
	}
	return nil
}

// layoutVersion goes up when drafts change, to have every note drawn again.
const layoutVersion = 6

// SettingsHash returns a hash of what shapes every note.
func SettingsHash(c *config.Config, t notes.Templates, folder, machine string) uint64 {
	shaping := c.Settings
	shaping.Vault, shaping.StateDir, shaping.ClaudeDirs, shaping.Schedule, shaping.HookLogs, shaping.Folder = "", "", nil, "", "", folder
	shaping.Templates, shaping.Agents, shaping.AgentDirs = "", nil, config.AgentDirs{}
	settings, _ := json.Marshal(shaping) // It holds nothing that JSON cannot.
	numbers := []int{layoutVersion, digest.Version}
	for month := range time.Month(12 * 8) { // The local zone has no name to go by.
		_, offset := time.Date(2024, month, 1, 0, 0, 0, 0, c.Zone).Zone()
		numbers = append(numbers, offset)
	}
	return publish.Hash(numbers) + publish.Hash(t.Texts) + publish.Hash([]string{string(settings), pricing.BuiltIn, c.Redactor.Rules(), c.System.Home, machine})
}

package skills

import "vaultsync/internal/recur"

const maxPitfalls = 3 // for one step

// Pitfall is an error that a step met before it worked.
type Pitfall struct {
	Call  string `json:"call"`
	Error string `json:"error"`
	Fix   string `json:"fix,omitempty"` // what was different when it worked
}

// pitfallsOf returns the different errors that a step met. One that cannot be quoted is left out.
func pitfallsOf(seen []sample) []Pitfall {
	var found []Pitfall
	keys := map[uint64]bool{}
	for _, s := range seen {
		if s.failure == nil || s.failed {
			continue
		}
		f, ok := recur.FailureAt(s.session.Steps, s.failure.call, s.session.Root)
		if !ok || !recur.IsShareable(f.Error) || keys[f.Key] || len(found) == maxPitfalls {
			continue
		}
		p := Pitfall{Call: s.Head(), Error: f.Error}
		if recur.IsShareable(f.Worked + f.After) {
			p.Fix = f.Remedy()
		}
		found, keys[f.Key] = append(found, p), true
	}
	return found
}

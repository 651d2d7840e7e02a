package machines

import (
	"bytes"
	"encoding/json"
	"slices"

	"vaultsync/internal/digest"
)

// UpgradeStory returns a story that any release stored, in the present form. One that cannot be read stays as it is.
func UpgradeStory(data []byte) []byte {
	var old struct {
		digest.Story
		Modelled []digest.Point `json:"modelled"` // a model's results, in format 1
	}
	if json.Unmarshal(data, &old) != nil {
		return data
	}
	s := old.Story
	before, _ := json.Marshal(s) // It came from JSON.
	// These only repeated the request.
	s.Outcomes = digest.Numbered(slices.DeleteFunc(s.Outcomes, func(p digest.Point) bool { return p.Kind == "asked" }))
	// These were guesses.
	s.Notes = digest.Numbered(slices.DeleteFunc(s.Notes, func(p digest.Point) bool { return p.Kind == digest.KindCorrection || p.Kind == "uncommitted" }))
	if len(old.Modelled) > 0 {
		s.Supplied.Texts = []digest.ModelText{{Through: digest.Forever, At: old.Modelled[0].At, Outside: true}}
		for _, p := range old.Modelled {
			s.Supplied.Texts[0].Done = append(s.Supplied.Texts[0].Done, p.Text)
		}
	}
	if after, _ := json.Marshal(s); !bytes.Equal(after, before) {
		return after
	}
	return data // It keeps what a later release may have added.
}

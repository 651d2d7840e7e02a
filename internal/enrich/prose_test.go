package enrich

import (
	"encoding/json"
	"reflect"
	"testing"

	"vaultsync/internal/digest"
)

func TestStoredProseBecomesText(t *testing.T) {
	for stored, want := range map[string]digest.ModelText{
		`{"summary":{"title":"T","outcome":"O","accomplishments":["A\nB"],"intent":"I","concepts":"","problem_solving":"","current_work":""},"of":7,"tries":1}`: {
			Through: 7, Outside: true, Title: "T", Done: []string{"A B"}},
		`{"summary":{"title":"T","outcome":"O","accomplishments":null,"decisions":["D"],"open":["N"]},"of":7}`: {
			Through: 7, Outside: true, Title: "T", Decisions: []string{"D"}, Next: []string{"N"}},
	} {
		var p Prose
		if err := json.Unmarshal([]byte(stored), &p); err != nil || !reflect.DeepEqual(p.Text(), want) {
			t.Errorf("%s gave %+v, %v", stored, p.Summary, err)
		}
	}
}

package ledger

import (
	"encoding/json"
	"testing"
)

func TestSkillsOfFormat1LoseTheirWrapper(t *testing.T) {
	all, dir := migrations, t.TempDir()
	migrations = all[:2]
	old := mustOpen(t, dir, Options{})
	migrations = all
	stored := map[Kind][2]string{
		KindDismissedSkill: {`{"name":"a","steps":["rtk gh pr","rtk hugo","uv pip install","make"]}`, `{"name":"a","steps":["gh pr","hugo","uv pip install","make"]}`},
		KindSkill:          {`{"name":"b","steps":[{"text":"rtk hugo -D","specific":true}]}`, `{"name":"b","steps":[{"text":"hugo -D","specific":true}]}`},
	}
	for kind, values := range stored {
		if _, err := old.db.Exec("INSERT INTO facts VALUES (?, 'key', '', ?)", string(kind), []byte(values[0])); err != nil {
			t.Fatal(err)
		}
	}
	l := mustOpen(t, dir, Options{})
	for kind, values := range stored {
		if got, _, err := Facts[json.RawMessage](kind).Get(l.Reader, "key"); err != nil || string(got) != values[1] {
			t.Errorf("%s: got %s, %v", kind, got, err)
		}
	}
}

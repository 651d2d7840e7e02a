package query_test

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/config"
	"vaultsync/internal/demo/sample"
	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/ingest"
	"vaultsync/internal/ledger"
	"vaultsync/internal/machines"
	"vaultsync/internal/query"
	"vaultsync/internal/system/trouble"
)

const id = "aaaa1111-0000-4000-8000-000000000001"

// load returns a query of one session with a commit, a task and some minutes of work, with some edits.
func load(t *testing.T, edits func(*digest.Story) digest.Edits) (*query.Query, *history.Session) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	home := t.TempDir()
	s := sample.New(id, "/work/shop", time.Date(2026, 3, 10, 9, 0, 0, 0, time.UTC)).Prompt("Add a cache.").Todo("Warm it").
		Wait(9*time.Minute).Edit("cache.py", "a", "b").Commit("Add the cache").Close("Done.")
	must(s.Save(filepath.Join(home, ".claude")))
	c, err := config.Load(config.Flags{}, config.System{OS: runtime.GOOS, Home: home, WorkDir: home, Env: []string{"TZ=UTC"}, Now: time.Now})
	must(err)
	l, err := ledger.Open(c.StateDir, ledger.Options{})
	must(err)
	t.Cleanup(func() { l.Close() })
	must(ingest.Run(t.Context(), l, c, new(trouble.Log), func(int64, int64) {}))
	group, err := machines.Discover(l.Reader, nil, c.MachineName, nil, new(trouble.Log))
	must(err)
	q, err := query.Load(l.Reader, c, group)
	must(err)
	story, err := q.Story(q.ByID[id])
	must(err)
	must(l.Write(func(tx *ledger.Tx) { tx.PutEdits(1, id, edits(story)) }))
	l.BeforeWrite = func() error { return errors.New("a query wrote to the ledger") }
	must(q.UseEdits(1))
	return q, q.ByID[id]
}

func TestEveryViewFollowsTheEdits(t *testing.T) {
	q, s := load(t, func(story *digest.Story) digest.Edits {
		at := story.Requests[0]
		return digest.Edits{{Key: story.Outcomes[0].Key(), Kind: digest.KindGist, Text: "Began a cache"}, {Key: story.Notes[0].Key()},
			{Kind: digest.KindDecision, Text: "No Redis", At: at}, {Kind: digest.KindDuration, At: at, Until: digest.Forever, Minutes: 47}}
	})
	story, err := q.Story(s)
	if err != nil {
		t.Fatal(err)
	}
	if r := q.Results(s, story); len(r.Done) != 1 || r.Done[0].Text != "Began a cache" || len(r.Open) != 0 || len(r.Decisions) != 1 || !r.Decisions[0].Yours {
		t.Errorf("results: %+v", r)
	}
	if sum, err := q.Summary(s, query.Part{}, q.Edits(s)); err != nil || sum.Outcome.Text != "Began a cache" || len(sum.Open) != 0 {
		t.Errorf("summary: %+v, %v", sum, err)
	}
	if got := q.Minutes(s); got != 47 {
		t.Errorf("%d minutes", got)
	}
	if plain, _ := q.StoryWith(s, nil); plain.Outcomes[0].Text != "Add the cache" {
		t.Errorf("the stored story changed: %+v", plain)
	}
}

func TestFind(t *testing.T) {
	q, s := load(t, func(*digest.Story) digest.Edits { return nil })
	for prefix, found := range map[string]bool{id: true, "aaaa1111": true, "aaaa": false, "bbbb2222": false} {
		if got, err := q.Find(prefix); (got == s) != found || errors.Is(err, query.ErrNoSession) == found {
			t.Errorf("%s: %v, %v", prefix, got, err)
		}
	}
	if _, err := q.FindProjects("shpo"); err == nil || !strings.Contains(err.Error(), `try "shop"`) {
		t.Errorf("a slip gives %v", err)
	}
}

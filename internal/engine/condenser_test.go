package engine_test

import (
	"os"
	"strings"
	"testing"

	"vaultsync/internal/engine"
	"vaultsync/internal/history/calendar"
)

func TestANewerCondenserReplacesWhatItCanReadAgain(t *testing.T) {
	t.Parallel()
	d, s, client := newDesk(t), shopSession(), clientSession()
	d.settings = "transcripts = true\n"
	d.save(s, client)
	d.run(engine.Request{})
	d.save(turn(s, "invoice"))
	d.run(engine.Request{})
	d.must(os.Remove(client.Path(d.claude)))
	d.run(engine.Request{})
	figures, want := d.figures(), d.files()

	// Other words in a file of the same size and time stand for what a newer condenser keeps.
	reword := strings.NewReplacer("works again", "is now fine")
	file := s.Path(d.claude)
	info, err := os.Stat(file)
	d.must(err)
	d.must(os.WriteFile(file, []byte(reword.Replace(string(s.Bytes()))), 0o600))
	d.must(os.Chtimes(file, info.ModTime(), info.ModTime()))
	d.wantIdle()

	d.exec("UPDATE cursors SET version = 0; UPDATE chunks SET version = 0, file = 0, upto = 0, sum = ~sum")
	d.sync()
	d.wantFigures(figures)
	for _, subject := range []string{"discount", "invoice"} {
		d.wantCount(d.find("/transcripts/", firstID[:8]), subject+" is now fine", 1)
		if strings.Contains(d.rows()["events"], subject+" works again") {
			t.Errorf("the older reading of the %s is still stored", subject)
		}
	}
	d.wantIn(d.sessionNote(firstID), "is now fine")
	d.must(os.RemoveAll(d.path(folder + "sessions")))
	d.run(engine.Request{Backfill: &calendar.Always})
	d.wantIn(d.sessionNote(otherID), want[d.sessionNote(otherID)])
}

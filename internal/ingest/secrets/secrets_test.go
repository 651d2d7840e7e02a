package secrets_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/agent/claude"
	"vaultsync/internal/demo/sample"
	"vaultsync/internal/ingest"
	"vaultsync/internal/project"
	"vaultsync/internal/text/redact"
	"vaultsync/sources/sessionlog"
	"vaultsync/sources/transcript"
)

func TestWhatWasPrintedIsNotRepeated(t *testing.T) {
	const password = "Bluemoon19"
	for name, work := range map[string]func(*sample.Session){
		"your own command": func(s *sample.Session) {
			for _, text := range []string{"<bash-input>cat .pgpass</bash-input>", "<bash-stdout>db:6432:shop:app:" + password + "</bash-stdout>"} {
				s.Line("user", sample.Object{"message": sample.Object{"role": "user", "content": text}})
			}
		},
		"long settings": func(s *sample.Session) {
			s.Run("cat compose.yml", strings.Repeat("# a comment\n", 400)+"  password: "+password)
		},
		"a shell's error": func(s *sample.Session) { s.Fail("./start.sh", ".env: line 3: "+password+": command not found") },
	} {
		home, s := t.TempDir(), sample.New("s", "/code/shop", time.Unix(1_790_000_000, 0)).Prompt("Check the database")
		work(s)
		if err := s.Close("I connected with " + password + ".").Save(home); err != nil {
			t.Fatal(err)
		}
		events, _, err := ingest.Condense(claude.Agent{}, []sessionlog.Unit{transcript.UnitAt(s.Path(home))}, &redact.Redactor{}, project.NewResolver(project.Rules{}, project.Memory{}))
		if got := fmt.Sprint(events); err != nil || strings.Contains(got, password) || !strings.Contains(got, "I connected with [redacted].") {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

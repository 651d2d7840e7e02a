package forget

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"vaultsync/internal/history/usage"
	"vaultsync/internal/ingest/secrets"
	"vaultsync/internal/ledger"
	"vaultsync/internal/noteid"
	"vaultsync/internal/text/redact"
)

const redactedWith = "redaction"

// RulesChanged reports whether the ledger was last cleaned by other rules than the redactor's.
func RulesChanged(r *ledger.Reader, redactor *redact.Redactor) (bool, error) {
	last, _, err := ledger.Settings.Get(r, redactedWith)
	return last != ledger.HashID(redactor.Rules()), err
}

// Secrets redacts what the ledger holds. If it finds anything, or
// a caller has, it drops the backups and schedules a purge.
func Secrets(tx *ledger.Tx, redactor *redact.Redactor, found bool) bool {
	bySession, prints := map[string][]string{}, map[string][]redact.Print{}
	tx.Clean(func(session, text string) string {
		own := prints[session]
		cleaned := redactor.Collect(text, &own)
		if session != "" {
			prints[session], cleaned = own, redact.Remove(cleaned, own)
		}
		if cleaned != text {
			bySession[session] = append(bySession[session], redactor.Secrets(text)...)
			found = true
		}
		return cleaned
	}, func(session string, s ledger.Stored) {
		before, last := secrets.TextHash(s.Events), s.Marks[len(s.Marks)-1]
		last.Secrets = append(last.Secrets, prints[session]...)
		secrets.Remove(s.Marks, s.Events)
		prints[session], found = last.Secrets, found || secrets.TextHash(s.Events) != before
	})
	ledger.Settings.Put(tx, redactedWith, ledger.HashID(redactor.Rules()))
	if !found {
		return false
	}
	tx.SchedulePurge(func(_ ledger.VaultID, p *ledger.Purge, n *ledger.Note) {
		if !n.Ours {
			return // It may be another machine's.
		}
		session, _ := usage.SplitID(noteid.SessionOf(n.ID))
		if len(bySession[session]) > 0 && session != "" || redactor.Text(n.Path) != n.Path {
			p.Subjects = append(p.Subjects, ledger.HashID(n.ID))
		}
		if session != "" && (redact.Remove(redactor.Text(n.Path), prints[session]) != n.Path || holdsAny(path.Base(n.Path), bySession[session])) {
			p.Renames = append(p.Renames, ledger.HashID(n.ID))
		}
	})
	return true
}

// holdsAny goes by the first letters and digits of a secret, since a name is cut short and lacks
// most signs. A false alarm only gives a note its session's current title.
func holdsAny(name string, secrets []string) bool {
	const opening = 4
	plain := func(text string) []rune {
		return slices.DeleteFunc([]rune(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	name = string(plain(name))
	return slices.ContainsFunc(secrets, func(secret string) bool {
		letters := plain(secret)
		return strings.Contains(name, string(letters[:min(opening, len(letters))]))
	})
}

package redact

import (
	"vaultsync/internal/text/inert"
)

// Line returns text redacted, on one line and without control characters. It redacts twice, since
// dropping those characters can put a secret together, and joining lines can hide one.
func (r *Redactor) Line(text string) string {
	return r.Text(inert.Terminal(r.Text(text)))
}

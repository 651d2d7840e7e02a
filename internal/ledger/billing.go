package ledger

import "vaultsync/internal/history"

// OwnEntries holds those of each daily log, by vault and the hash of the log's id. They are read anew after a purge.
const OwnEntries = Facts[[]history.OwnEntry](KindOwnEntries)

// Invoices holds what each client's note said when it was last read, by vault and the hash of the note's id. They
// outlast the notes.
const Invoices = Facts[Invoice](KindInvoice)

// Terms are what time is billed at.
type Terms struct {
	Rate         float64 `json:"rate"`
	Currency     string  `json:"currency"`
	RoundMinutes int     `json:"round_minutes"`
}

// An Invoice is a client's month. One from release 2 has only its minutes.
type Invoice struct {
	Terms
	Minutes int64   `json:"minutes"`
	Amount  float64 `json:"amount"`
}

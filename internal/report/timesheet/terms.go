package timesheet

import (
	"fmt"
	"strconv"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/query"
)

// TermsOn returns what a client's day is billed at. A month that is over keeps the terms that its note has, unless it had
// no rate and there is one now. A dated rate wins.
func TermsOn(q *query.Query, client string, day calendar.Day) ledger.Terms {
	terms, _ := keptAndConfigured(q, client, day)
	return terms
}

func keptAndConfigured(q *query.Query, client string, day calendar.Day) (kept, configured ledger.Terms) {
	c := q.Config().Clients[client]
	configured = ledger.Terms{Rate: c.Rate, Currency: c.Currency, RoundMinutes: c.RoundMinutes}
	kept = configured
	if last, _ := q.Invoice(client, day); isOver(q, day) && last.Currency != "" && (last.Amount > 0 || last.Rate > 0 || c.Rate == 0 && len(c.Rates) == 0) {
		kept = last.Terms
	}
	if rate, dated := c.DatedRate(day.String()); dated {
		kept.Rate, configured.Rate = rate, rate
	}
	return kept, configured
}

func isOver(q *query.Query, day calendar.Day) bool {
	return day.Month().Last < calendar.Of(q.Config().System.Now().In(q.Zone))
}

// KeptNotice says that the month of a day is not billed as the config now has it, or is "".
func KeptNotice(q *query.Query, client string, day calendar.Day) string {
	first := day.Month().First
	kept, configured := keptAndConfigured(q, client, first)
	if kept == configured {
		return ""
	}
	rounding := "no rounding"
	if kept.RoundMinutes > 0 {
		rounding = fmt.Sprintf("rounding to %d minutes", kept.RoundMinutes)
	}
	return fmt.Sprintf(`%s is over, so %s is still billed at %s %s with %s; to change that, add rates = { "%s" = … } to the client, or edit the properties of the month's note`,
		day.MonthName(), client, strconv.FormatFloat(kept.Rate, 'f', -1, 64), kept.Currency, rounding, first)
}

// ChangeNotice says how the sheet of a client's month that is over differs from what its note said, or is "".
func (s Sheet) ChangeNotice(q *query.Query, client string, day calendar.Day) string {
	last, found := q.Invoice(client, day)
	amount := s.Total.Sum()
	if last.Currency == "" {
		last.Amount = amount // The note did not say.
	}
	if !found || !isOver(q, day) || last.Minutes == s.Total.Minutes && last.Amount == amount {
		return ""
	}
	notice := fmt.Sprintf("%s is over, and what %s is billed for it has changed: %d minutes (%+d)", day.MonthName(), client, s.Total.Minutes, s.Total.Minutes-last.Minutes)
	if last.Amount != amount {
		notice += fmt.Sprintf(", %.2f %s (%+.2f)", amount, TermsOn(q, client, day).Currency, amount-last.Amount)
	}
	return notice
}

// Sum returns the Amount, or 0 if there is none.
func (t Total) Sum() (sum float64) {
	if t.Amount != nil {
		sum, _ = t.Amount.Float64() // It was made from a number.
	}
	return sum
}

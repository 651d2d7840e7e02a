package doctor

import (
	"fmt"

	"vaultsync/internal/enrich"
	"vaultsync/internal/text/phrase"
)

func (x *exam) checkModel() Finding {
	m, spent := x.Engine.Model, x.health.Spent
	if m.Backend == "" && spent.AllCalls == 0 {
		return ok("off, so nothing is sent")
	}
	if m.Backend == "" {
		return ok("off; %s", totalSpent(spent))
	}
	detail := fmt.Sprintf("%s through %s: %d of %s today", m.NameOrDefault(), m.Backend, spent.Calls, phrase.Count(m.DailyCap, "call"))
	if spent.Dollars > 0 {
		detail += ", " + dollars(spent.Dollars)
	}
	if spent.AllCalls > 0 {
		detail += "; " + totalSpent(spent)
	}
	if _, err := x.Engine.ModelCommand(); err != nil && m.Backend == "claude" {
		return warning(detail+"; "+m.Command+" cannot be run", "set model.command to the absolute path of claude")
	}
	return ok("%s", detail)
}

// totalSpent never gives an unknown cost as nothing.
func totalSpent(s enrich.Spending) string {
	text := fmt.Sprintf("%s since %s", phrase.Count(s.AllCalls, "call"), s.Since)
	if s.PricedCalls > 0 {
		text += ", " + dollars(s.AllDollars) + " at API prices"
	}
	if unpriced := s.AllCalls - s.PricedCalls; unpriced > 0 {
		text += ", with no cost reported for " + phrase.Number(unpriced)
	}
	return text
}

func dollars(amount float64) string {
	if 0 < amount && amount < 0.01 {
		return "under $0.01"
	}
	return phrase.Dollars(amount)
}

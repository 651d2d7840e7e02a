package enrich

import (
	"cmp"
	"context"
	"time"

	"vaultsync/internal/config"
	"vaultsync/internal/enrich/model"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
)

// Spending counts the calls to the model, and the dollars that the back end reported for them.
type Spending struct {
	Day       calendar.Day `json:"day"`
	Calls     int          `json:"calls"`               // on Day
	Dollars   float64      `json:"dollars,omitempty"`   // on Day
	RestUntil time.Time    `json:"rest_until,omitzero"` // after the model was unavailable

	Since       calendar.Day `json:"since,omitzero"` // the first day of the totals
	AllCalls    int          `json:"all_calls,omitempty"`
	PricedCalls int          `json:"priced_calls,omitempty"` // those whose cost was reported
	AllDollars  float64      `json:"all_dollars,omitempty"`
}

const spending = ledger.Facts[Spending](ledger.KindModelQuota)

// Spent returns the spending, with today as its Day.
func Spent(r *ledger.Reader, c *config.Config) (Spending, error) {
	s, _, err := spending.Get(r, "")
	if today := calendar.Of(c.System.Now().In(c.Zone)); s.Day != today {
		s.Day, s.Calls, s.Dollars = today, 0, 0
	}
	s.Since = cmp.Or(s.Since, s.Day)
	s.AllCalls = max(s.AllCalls, s.Calls) // Version 2 stored only the day's count.
	return s, err
}

// takeQuota counts a call before it is made, and reports whether the daily cap allows it.
func (c *Client) takeQuota(ctx context.Context, l *ledger.Ledger) (bool, error) {
	s, err := Spent(l.Reader, c.Config)
	if err != nil || s.Calls >= c.Model.DailyCap || c.System.Now().Before(s.RestUntil) || ctx.Err() != nil {
		return false, err
	}
	s.Calls++
	s.AllCalls++
	err = spending.Save(l, "", s)
	return err == nil, err
}

// saveCosts follows each call.
func (c *Client) saveCosts(l *ledger.Ledger) error {
	s, err := Spent(l.Reader, c.Config)
	if err != nil || len(c.costs) == 0 {
		return err
	}
	for _, dollars := range c.costs {
		s.Dollars += dollars
		s.AllDollars += dollars
		s.PricedCalls++
	}
	c.costs = nil
	return spending.Save(l, "", s)
}

// A Forecast estimates what the claude back end would use.
type Forecast struct {
	CallsPerDay    float64 // on a day with work, within the daily cap
	TokensPerCall  int64   // that are sent
	DollarsPerCall float64
	PricedAs       string // the model whose price that is
	Priced         bool   // the price is known
}

// ForecastOf takes the requests for the sessions of some days with work.
func ForecastOf(c *config.Config, requests []model.Request, days int) Forecast {
	const bytesPerToken, answerTokens = 4, 1000
	var calls, bytes int
	for _, request := range requests {
		n, size := withSettings(request, c.Model).Size()
		calls, bytes = calls+n, bytes+size
	}
	if calls == 0 {
		return Forecast{}
	}
	// Which model "haiku" stands for depends on the release of Claude Code. This is the dearer one.
	f := Forecast{PricedAs: cmp.Or(c.Model.Name, "claude-haiku-4-5"), TokensPerCall: int64(bytes / bytesPerToken / calls),
		CallsPerDay: min(float64(calls)/float64(days), float64(c.Model.DailyCap))}
	f.DollarsPerCall, f.Priced = c.Table.Cost(usage.Class{Model: f.PricedAs, Start: c.System.Now().UnixMilli()}, usage.Tokens{Input: f.TokensPerCall, Output: answerTokens})
	return f
}

// Package timesheet works out billable time, by day and project.
package timesheet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/currency"

	"vaultsync/internal/config"
	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/query"
	"vaultsync/internal/report/standup"
	"vaultsync/internal/system/parallel"
)

// A Sheet's JSON is that of `vaultsync timesheet`.
type Sheet struct {
	Rows     []Row    `json:"rows"`
	Total    Total    `json:"total"`
	Warnings []string `json:"-"`
}

// A Row is one project's day. It has no amount without a client's rate.
type Row struct {
	Day         calendar.Day `json:"day"`
	Client      string       `json:"client"`
	Project     string       `json:"project"`
	Minutes     int64        `json:"minutes"`
	Description string       `json:"description"`
	Amount      *json.Number `json:"amount"`
	Currency    string       `json:"currency"`
	Cost        float64      `json:"cost_usd"`
	Corrected   bool         `json:"corrected"`
	Unpriced    []string     `json:"unpriced_models"`
}

// A Total has an Amount and a Currency only where Amounts has just one.
type Total struct {
	Minutes  int64                  `json:"minutes"`
	Amount   *json.Number           `json:"amount"`
	Currency string                 `json:"currency"`
	Amounts  map[string]json.Number `json:"amounts"`
	Cost     float64                `json:"cost_usd"`
}

// Of returns the sheet of some work. A row is the same whatever else is chosen.
func Of(q *query.Query, work history.Scope) (Sheet, error) {
	told, err := standup.Of(q, work)
	if err != nil {
		return Sheet{}, err
	}
	done, chosen := map[calendar.Day][]standup.Line{}, map[calendar.Day][]*history.Project{}
	for _, line := range told.Done {
		done[line.Day] = append(done[line.Day], line)
	}
	for _, s := range work.Sessions {
		for _, day := range s.Days {
			if work.Days.Holds(day) && !slices.Contains(chosen[day], s.Project) {
				chosen[day] = append(chosen[day], s.Project)
			}
		}
	}
	days, err := parallel.Map(slices.Sorted(maps.Keys(chosen)), func(day calendar.Day) ([]Row, error) {
		return rowsOf(q, day, chosen[day], standup.ByProject(done[day]))
	})
	sheet := Sheet{Rows: append([]Row{}, slices.Concat(days...)...)}
	sheet.sum()
	for _, s := range work.Sessions {
		for _, e := range q.Edits(s) {
			if day := calendar.At(e.At, q.Zone); e.Kind == digest.KindUnreadable && work.Days.Holds(day) {
				sheet.Warnings = append(sheet.Warnings, fmt.Sprintf("the log of %s: %q gives no figure, so the measured time counts; write it like 90 min", day, e.Text))
			}
		}
	}
	return sheet, err
}

func rowsOf(q *query.Query, day calendar.Day, chosen []*history.Project, done []standup.Line) (rows []Row, _ error) {
	from, to := q.Bounds(day.Alone())
	var stints []stint
	given, titles := map[string]float64{}, map[string][]string{}
	for _, s := range q.ByDay[day] {
		story, err := q.Story(s)
		if err != nil {
			return nil, err
		}
		minutes, corrected := story.Edits.Duration(from, to)
		spans, err := q.Attended(s)
		if err != nil {
			return nil, err
		}
		spans = usage.Clip(spans, from, to)
		replaced, measured := story.Edits.Divide(spans)
		stints = append(stints, stint{project: s.Sharer, spans: replaced, corrected: true}, stint{project: s.Sharer, spans: measured})
		if corrected {
			given[s.Project.Name] += minutes
		}
		if (corrected || len(spans) > 0) && !slices.Contains(titles[s.Project.Name], story.Title) {
			titles[s.Project.Name] = append(titles[s.Project.Name], story.Title)
		}
	}
	for _, s := range q.HiddenIn(day.Alone()) {
		spans, err := q.Attended(s)
		if err != nil {
			return nil, err
		}
		stints = append(stints, stint{project: s.Sharer, spans: usage.Clip(spans, from, to), hidden: true})
	}
	shares := share(stints)
	for _, f := range q.Over(day.Alone()).Group(history.ByProject) {
		minutes, corrected := given[f.Key]
		row := Row{Day: day, Project: f.Key, Minutes: shares[q.Project(f.Key).Sessions[0].Sharer] + int64(math.Round(minutes)), Cost: f.Cost, Corrected: corrected, Unpriced: f.Unpriced}
		if !slices.Contains(chosen, q.Project(f.Key)) || row.Minutes == 0 && f.Cost < 0.005 {
			continue
		}
		var err error
		if row.Client, err = q.ClientOf(q.Project(f.Key)); err != nil {
			return nil, err
		}
		row.Description = describe(f.Key, done, titles[f.Key])
		if row.Description == "" && row.Minutes == 0 {
			row.Description = "Unattended work"
		}
		row.Description = cmp.Or(row.Description, "Work on "+f.Key)
		row.bill(q.Config().Clients[row.Client])
		rows = append(rows, row)
	}
	return rows, nil
}

// describe gives a project's main results, and all that you wrote yourself, or else what its sessions were about.
func describe(project string, done []standup.Line, titles []string) string {
	const most = 5
	var texts []string
	var sessions [][]digest.Point
	var last *history.Session
	for _, line := range done {
		switch {
		case line.Session.Project.Name != project:
		case line.Yours:
			texts = append(texts, line.Text)
		case line.Session != last:
			sessions, last = append(sessions, []digest.Point{line.Point}), line.Session
		default:
			sessions[len(sessions)-1] = append(sessions[len(sessions)-1], line.Point)
		}
	}
	best, _ := digest.ShareOut(sessions, most)
	for _, point := range best {
		texts = append(texts, point.Text)
	}
	if len(texts) == 0 {
		texts = slices.DeleteFunc(titles, func(title string) bool { return title == "" })
	}
	for i, text := range texts {
		texts[i] = strings.TrimSuffix(text, ".")
	}
	return strings.Join(texts, "; ")
}

// bill rounds the minutes up, and prices them to the currency's smallest coin, half up.
func (r *Row) bill(client config.Client) {
	if step := int64(client.RoundMinutes); step > 0 {
		r.Minutes = (r.Minutes + step - 1) / step * step
	}
	r.Currency = client.Currency
	if client.Rate > 0 {
		rate, _ := new(big.Rat).SetString(strconv.FormatFloat(client.Rate, 'f', -1, 64)) // as it was typed
		r.Amount = new(money(rate.Mul(rate, big.NewRat(r.Minutes, 60)), r.Currency))
	}
}

func money(amount *big.Rat, code string) json.Number {
	digits := 2
	if unit, err := currency.ParseISO(code); err == nil {
		digits, _ = currency.Standard.Rounding(unit)
	}
	return json.Number(amount.FloatString(digits))
}

func (s *Sheet) sum() {
	sums := map[string]*big.Rat{}
	for _, r := range s.Rows {
		s.Total.Minutes, s.Total.Cost = s.Total.Minutes+r.Minutes, s.Total.Cost+r.Cost
		if r.Amount != nil {
			amount, _ := new(big.Rat).SetString(r.Amount.String())
			if sum := sums[r.Currency]; sum != nil {
				amount.Add(amount, sum)
			}
			sums[r.Currency] = amount
		}
	}
	s.Total.Amounts = map[string]json.Number{}
	for code, sum := range sums {
		s.Total.Amounts[code] = money(sum, code)
		if len(sums) == 1 {
			s.Total.Amount, s.Total.Currency = new(s.Total.Amounts[code]), code
		}
	}
}

package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"vaultsync/internal/history"
	"vaultsync/internal/notes"
	"vaultsync/internal/text/inert"
	"vaultsync/internal/text/phrase"
)

// WriteExplanation prints where the dollars went.
func (r Report) WriteExplanation(w io.Writer, e history.Explanation) error {
	const dearest = 5
	if len(r.Rows) == 0 {
		return r.WriteTable(w)
	}
	if sessions := e.Sessions; len(sessions) > dearest+1 {
		rest := history.Part{Key: phrase.Count(len(sessions)-dearest, "other")}
		for _, p := range sessions[dearest:] {
			rest.Cost += p.Cost
		}
		e.Sessions = append(sessions[:dearest:dearest], rest)
	}
	var out strings.Builder
	line := func(cost float64, name string) {
		fmt.Fprintf(&out, "%12s %4.0f%%  %s\n", phrase.Dollars(cost), 100*cost/e.Cost, inert.Terminal(name))
	}
	fmt.Fprintf(&out, "%s at API list prices, in %s\n", notes.Cost(r.Total), phrase.Count(r.Total.Sessions, "session"))
	for i, parts := range [][]history.Part{e.Kinds, e.Models, e.Threads, e.Sessions} {
		parts = e.InCents(parts)
		if len(parts) > 0 {
			fmt.Fprintf(&out, "\nBy %s\n", []string{"kind of token", "model", "thread", "session"}[i])
		}
		for _, p := range parts {
			line(p.Cost, cmp.Or(r.sessionName(p.Key), notes.PartName(p.Key)))
		}
	}
	if len(e.Findings) > 0 {
		out.WriteString("\nFindings\n")
	}
	for _, f := range e.Findings {
		count := phrase.Count(f.Count, "response")
		if f.Key == history.CacheRebuilt {
			count = phrase.Count(f.Count, "token")
		}
		line(f.Cost, notes.FindingText(f)+" ("+count+")")
	}
	_, err := fmt.Fprintln(w, strings.TrimSuffix(out.String()+r.footnotes(), "\n"))
	return err
}

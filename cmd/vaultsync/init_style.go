package main

import (
	"context"
	"errors"
	"strings"

	"vaultsync/internal/config"
	"vaultsync/internal/engine"
	"vaultsync/internal/notes"
	"vaultsync/internal/plan"
	"vaultsync/internal/query"
	"vaultsync/internal/text/inert"
)

// chooseStyle shows an entry of yours in both styles before any note is written. A script that pipes its answers is not asked.
func (s *setup) chooseStyle(ctx context.Context, e *engine.Engine, atTerminal bool) error {
	if s.yes || !atTerminal || e.Log.Style != "" || !e.Notes.Daily {
		return nil
	}
	var entry notes.Entry
	var found bool
	log, err := e.Read(ctx, func(q *query.Query) (err error) {
		entry, found, err = plan.SampleEntry(q)
		return err
	})
	_ = s.conclude(log, nil) // The sync that follows fails too, if something is wrong.
	if err != nil || !found {
		return err
	}
	for _, style := range []string{config.FullStyle, config.CompactStyle} {
		entry.Compact = style == config.CompactStyle
		s.say("\nAn entry of your daily log in the %s style:\n", style)
		for line := range strings.Lines(entry.Text()) {
			s.say("    %s", inert.Terminal(strings.TrimSuffix(line, "\n")))
		}
	}
	s.say("")
	return s.ask(ctx, "Which style, full or compact?", config.FullStyle, func(answer string) error {
		if answer = strings.ToLower(answer); answer != config.FullStyle && answer != config.CompactStyle {
			return errors.New("answer full or compact")
		}
		e.Log.Style = answer
		_, err := e.Save()
		return err
	})
}

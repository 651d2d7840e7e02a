package main

import (
	"context"
	"errors"
	"math"
	"strings"

	"vaultsync/internal/config"
	"vaultsync/internal/engine"
	"vaultsync/internal/text/phrase"
)

// chooseModel applies --model.
func (s *setup) chooseModel(_ context.Context, e *engine.Engine) error {
	switch s.options.model {
	case "none":
		e.Model.Backend = ""
	case "claude":
		return useClaude(e)
	}
	return nil
}

// useClaude gives the command's whole path, since a scheduled run lacks this terminal's PATH.
func useClaude(e *engine.Engine) error {
	if e.Model.Backend == "openai" {
		return config.Errorf("%s sets an endpoint, whose model.name claude would not know; take backend and name out of [model] first", e.Path)
	}
	e.Model.Backend = "claude"
	if path, err := e.ModelCommand(); err == nil && !strings.ContainsAny(e.Model.Command, `/\`) {
		e.Model.Command = path
	}
	return nil
}

// offerModel follows the import, from which it knows the cost. Only a typed yes turns the model on.
func (s *setup) offerModel(ctx context.Context, e *engine.Engine, atTerminal bool) error {
	command, missing := e.ModelCommand()
	if s.options.model == "claude" {
		s.say("\nFrom the next sync on, a model writes the summaries.")
		if missing != nil {
			s.say("It cannot be asked yet: %v.", missing)
		}
		return s.describeModel(e)
	}
	if s.options.model != "" || s.yes || !atTerminal || e.Model.Backend != "" || command == "" {
		return nil
	}
	s.say("\nA model can write each session's title, results, decisions and open items.")
	if err := s.describeModel(e); err != nil {
		return err
	}
	return s.ask(ctx, "Let a model write the summaries?", "no", func(answer string) error {
		switch strings.ToLower(answer) {
		case "n", "no":
			return nil
		case "y", "yes":
			if err := useClaude(e); err != nil {
				return err
			}
			_, err := e.Save()
			return err
		}
		return errors.New("answer yes or no")
	})
}

// describeModel says what is sent, and what that costs.
func (s *setup) describeModel(e *engine.Engine) error {
	f, err := e.ForecastModel()
	if err != nil {
		return err
	}
	s.say("Your own claude command sends %s your requests and answers, the agent's closing messages and plans, commit and\n"+
		"pull request text, file names and test results. Secrets and private turns are left out.", e.Model.NameOrDefault())
	calls := phrase.Count(int(math.Ceil(f.CallsPerDay)), "call")
	switch {
	case f.CallsPerDay == 0:
		s.say("There is no work yet to estimate the cost from. It makes at most %s a day.", phrase.Count(e.Model.DailyCap, "call"))
	case f.Priced:
		s.say("A day of your work would cost about %s at the API price of %s, in about %s.\n"+
			"Until your earlier sessions are done, it makes up to %s a day, for about %s.",
			cents(f.DollarsPerCall*f.CallsPerDay), f.PricedAs, calls, phrase.Count(e.Model.DailyCap, "call"), cents(f.DollarsPerCall*float64(e.Model.DailyCap)))
	default:
		s.say("A day of your work would take about %s of %s tokens each; no price is known for %s.\n"+
			"Until your earlier sessions are done, it makes up to %s a day.", calls, phrase.Number(f.TokensPerCall), f.PricedAs, phrase.Count(e.Model.DailyCap, "call"))
	}
	s.say("With a subscription, that counts toward your limits instead. `vaultsync doctor` shows what it has spent.")
	return nil
}

// cents rounds up, so that no cost reads as nothing.
func cents(dollars float64) string { return phrase.Dollars(math.Ceil(dollars*100) / 100) }

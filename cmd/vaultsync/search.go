package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"vaultsync/internal/config"
	"vaultsync/internal/report"
	"vaultsync/internal/search"
)

type searchOptions struct {
	search.Request
	choice     choiceFlags
	json, open bool
}

func (a *app) searchCommand() *cobra.Command {
	var o searchOptions
	cmd := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Find sessions by their words, commits or files",
		Long: `Search prompts, replies, plans, decisions, commits, commands, errors, paths and
what you wrote in the notes. Each result is a session, best first, with its note
and the command that resumes it. Quotes mean a phrase. It needs no vault.
With --kind and no words, it lists the latest of that kind.`,
		Example: "  vaultsync search why did we drop redis\n  vaultsync search --file src/cart.py --since 2026-12-01\n  vaultsync search 3e25229 --open",
		RunE: func(cmd *cobra.Command, words []string) error {
			o.Words = words
			return a.search(cmd.Context(), o)
		},
	}
	flags := cmd.Flags()
	o.choice.add(flags)
	flags.StringVar(&o.File, "file", "", "only sessions that changed the file or folder at this `path`")
	flags.StringVar(&o.Kind, "kind", "", "only this `kind` of text: "+strings.Join(search.Kinds, ", "))
	flags.IntVar(&o.Limit, "limit", 10, "the greatest `number` of results")
	flags.BoolVar(&o.json, "json", false, "print JSON")
	flags.BoolVar(&o.open, "open", false, "open the best result's note in Obsidian")
	return cmd
}

func (a *app) search(ctx context.Context, o searchOptions) error {
	switch {
	case len(o.Words) == 0 && o.File == "" && o.Kind == "":
		return config.Errorf("give some words to search for, a path with --file, or a kind with --kind")
	case o.Limit < 1:
		return config.Errorf("--limit is %d; give 1 or more", o.Limit)
	}
	e, err := a.engine()
	if err != nil {
		return err
	}
	choice, err := o.choice.parse(e.Config)
	if err != nil {
		return err
	}
	var results []search.Result
	trouble, err := e.Recall(ctx, func(s *search.Searcher) (err error) {
		o.Days, o.Agents = choice.Days, choice.Agents
		if o.Projects, err = s.Query.ChooseProjects(choice); err != nil {
			return err
		}
		results, err = s.Search(ctx, o.Request)
		return err
	})
	a.bar.clear()
	if err == nil {
		err = a.printResults(results, o.json)
	}
	if err == nil && o.open && len(results) > 0 {
		if best := slices.IndexFunc(results, func(r search.Result) bool { return r.Note != "" }); best >= 0 {
			err = a.openNote(results[best].Note)
		} else {
			trouble.Warn("no result has a note to open; `vaultsync now` writes them")
		}
	}
	return a.conclude(trouble, err)
}

func (a *app) printResults(results []search.Result, asJSON bool) error {
	if asJSON {
		return report.WriteJSON(a.stdout, map[string][]search.Result{"results": results})
	}
	if len(results) == 0 {
		a.say("Nothing matches.")
	}
	for i, r := range results {
		if i > 0 {
			a.say("")
		}
		a.say("%s", r.Heading())
		for _, line := range [][2]string{{r.Kind, r.Snippet}, {"in", r.Note}, {"resume", r.Resume}, {"machine", r.Machine}} {
			if line[1] != "" {
				a.say("  %-9s %s", line[0]+":", line[1])
			}
		}
	}
	return nil
}

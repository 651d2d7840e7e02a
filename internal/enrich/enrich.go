// Package enrich has a model add prose to what the log shows, within a daily quota. The plain
// summary stands whenever the model gives none.
package enrich

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"vaultsync/internal/config"
	"vaultsync/internal/enrich/model"
	"vaultsync/internal/ledger"
	"vaultsync/internal/system/trouble"
)

// A Client asks the configured model.
type Client struct {
	*config.Config
	backend model.Backend
	trouble *trouble.Log
	costs   []float64 // that the back end has reported, and the ledger lacks
}

// WithModel runs work with the model, unless none is set or another process is at it. It has a lock
// of its own, so a slow model never keeps figures from being written.
func WithModel(c *config.Config, log *trouble.Log, work func(*Client) error) error {
	if c.Model.Backend == "" {
		return nil
	}
	client := &Client{Config: c, trouble: log}
	if err := client.connect(); err != nil {
		log.Warn("the model was not asked: %v", err)
		return nil
	}
	lock := flock.New(filepath.Join(c.StateDir, "model.lock"))
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer lock.Close()
	return work(client)
}

func (c *Client) connect() (err error) {
	m := c.Model
	timeout := time.Duration(m.TimeoutSeconds) * time.Second
	if m.Backend == "openai" {
		options := model.EndpointOptions{BaseURL: m.URL, Model: m.Name, Timeout: timeout, Proxy: c.System.Proxy}
		if m.KeyVariable != "" {
			options.Key = c.System.Getenv(m.KeyVariable)
		}
		c.backend, err = model.NewEndpoint(options)
		return err
	}
	executable, err := c.ModelCommand()
	if err != nil {
		return err
	}
	c.backend, err = model.NewCLI(model.CLIOptions{Executable: executable, Env: c.System.Env, PassAPIKey: m.PassAPIKey, Model: m.NameOrDefault(),
		Timeout: timeout, OnCost: func(dollars float64) { c.costs = append(c.costs, dollars) }})
	return err
}

const retryRest = 30 * time.Minute

// noteFailure warns of a failed call, and rests the model if no other would fare better.
func (c *Client) noteFailure(ctx context.Context, l *ledger.Ledger, what string, failure error) error {
	if err := ctx.Err(); err != nil {
		return err // It was stopped, which says nothing of the model.
	}
	c.trouble.Warn("the model gave no %s, so the plain one stands: %s", what, c.Redactor.Text(failure.Error()))
	spent, err := Spent(l.Reader, c.Config)
	if err != nil || !errors.Is(failure, model.ErrUnavailable) {
		return err
	}
	spent.RestUntil = c.System.Now().Add(retryRest)
	return spending.Save(l, "", spent)
}

// Review asks whether a procedure is worth a skill. The text is empty if no answer was to be had.
func (c *Client) Review(ctx context.Context, l *ledger.Ledger, name string, steps, examples []string) (betterName, text string, err error) {
	if allowed, err := c.takeQuota(ctx, l); !allowed {
		return "", "", err
	}
	opinion, failure := model.Review(ctx, c.backend, steps, examples)
	if err := c.saveCosts(l); err != nil {
		return "", "", err
	}
	if failure != nil {
		return "", "", c.noteFailure(ctx, l, "opinion of "+name, failure)
	}
	verdict := "Not worth a skill. "
	if opinion.Worthwhile {
		verdict = "Worth a skill. "
	}
	return c.Redactor.Text(opinion.Name), c.Redactor.Text(verdict + opinion.Reason), nil
}

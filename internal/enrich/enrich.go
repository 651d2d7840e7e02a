// Package enrich has a model add prose to what the log shows, within a daily quota. The plain
// summary stands whenever the model gives none.
package enrich

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"vaultsync/internal/config"
	"vaultsync/internal/enrich/model"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/system/trouble"
)

// A Client asks the configured model.
type Client struct {
	*config.Config
	backend model.Backend
	trouble *trouble.Log
}

// WithModel runs work with the model, unless none is set or another process is at it. It has a lock
// of its own, so a slow model never keeps figures from being written.
func WithModel(c *config.Config, log *trouble.Log, work func(*Client) error) error {
	if c.Model.Backend == "" {
		return nil
	}
	backend, err := backendOf(c)
	if err != nil {
		log.Warn("the model was not asked: %v", err)
		return nil
	}
	lock := flock.New(filepath.Join(c.StateDir, "model.lock"))
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer lock.Close()
	return work(&Client{c, backend, log})
}

func backendOf(c *config.Config) (model.Backend, error) {
	m := c.Model
	timeout := time.Duration(m.TimeoutSeconds) * time.Second
	if m.Backend == "openai" {
		options := model.EndpointOptions{BaseURL: m.URL, Model: m.Name, Timeout: timeout, Proxy: c.System.Proxy}
		if m.KeyVariable != "" {
			options.Key = c.System.Getenv(m.KeyVariable)
		}
		return model.NewEndpoint(options)
	}
	executable := m.Command
	if strings.ContainsAny(executable, `/\`) {
		executable = c.System.Absolute(executable, filepath.Dir(c.Path))
	}
	executable, err := exec.LookPath(executable)
	if err != nil {
		return nil, fmt.Errorf("%w; set model.command to its absolute path", err)
	}
	return model.NewCLI(model.CLIOptions{Executable: executable, Env: c.System.Env, PassAPIKey: m.PassAPIKey, Model: m.Name, Timeout: timeout})
}

// A quota counts the calls of one day.
type quota struct {
	Day       calendar.Day `json:"day"`
	Calls     int          `json:"calls"`
	RestUntil time.Time    `json:"rest_until,omitzero"` // after the model was unavailable
}

const (
	quotas    = ledger.Facts[quota](ledger.KindModelQuota)
	retryRest = 30 * time.Minute
)

// takeQuota counts a call before it is made, and reports whether the daily cap allows it.
func (c *Client) takeQuota(ctx context.Context, l *ledger.Ledger) (bool, error) {
	now := c.System.Now().In(c.Zone)
	q, _, err := quotas.Get(l.Reader, "")
	if q.Day != calendar.Of(now) {
		q.Day, q.Calls = calendar.Of(now), 0
	}
	if err != nil || q.Calls >= c.Model.DailyCap || now.Before(q.RestUntil) || ctx.Err() != nil {
		return false, err
	}
	q.Calls++
	err = quotas.Save(l, "", q)
	return err == nil, err
}

// noteFailure warns of a failed call, and rests the model if no other would fare better.
func (c *Client) noteFailure(ctx context.Context, l *ledger.Ledger, what string, failure error) error {
	if err := ctx.Err(); err != nil {
		return err // It was stopped, which says nothing of the model.
	}
	c.trouble.Warn("the model gave no %s, so the plain one stands: %s", what, c.Redactor.Text(failure.Error()))
	q, _, err := quotas.Get(l.Reader, "")
	if err != nil || !errors.Is(failure, model.ErrUnavailable) {
		return err
	}
	q.RestUntil = c.System.Now().Add(retryRest)
	return quotas.Save(l, "", q)
}

// Review asks whether a procedure is worth a skill. The text is empty if no answer was to be had.
func (c *Client) Review(ctx context.Context, l *ledger.Ledger, name string, steps, examples []string) (betterName, text string, err error) {
	if allowed, err := c.takeQuota(ctx, l); !allowed {
		return "", "", err
	}
	opinion, failure := model.Review(ctx, c.backend, steps, examples)
	if failure != nil {
		return "", "", c.noteFailure(ctx, l, "opinion of "+name, failure)
	}
	verdict := "Not worth a skill. "
	if opinion.Worthwhile {
		verdict = "Worth a skill. "
	}
	return c.Redactor.Text(opinion.Name), c.Redactor.Text(verdict + opinion.Reason), nil
}

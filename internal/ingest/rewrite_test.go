package ingest

import (
	"fmt"
	"testing"

	"vaultsync/internal/history"
	"vaultsync/internal/history/turns"
	"vaultsync/internal/history/usage"
)

// stored returns how many marks and events the ledger holds of session A.
func (h *home) stored() (marks, events int) {
	all, err := h.ledger.Marks("A")
	h.must(err)
	for _, m := range all {
		marks += len(m.Lines)
	}
	log, err := h.ledger.Log("A")
	h.must(err)
	return marks, len(turns.Told(log.Events, new(usage.Tally)))
}

func TestATranscriptRewrittenOnEveryTurnIsStoredOnce(t *testing.T) {
	const turns = 12
	h, text := newHome(t), ""
	for i := range turns {
		text += lines(line{}, line{id: fmt.Sprint("m", i), out: 10})
		h.write(fileA, fmt.Sprintf(`{"type":"file-history-snapshot","turn":%d}`+"\n", i), text)
		h.expect(history.ByDay, fmt.Sprintf("2026-11-10 prompts=%d output=%d", i+1, 10*(i+1)))
	}
	if marks, events := h.stored(); marks != 2*turns || events != turns {
		t.Errorf("%d marks and %d events for %d turns", marks, events, turns)
	}
	if chunks, err := h.ledger.Marks("A"); len(chunks) > 2 || err != nil {
		t.Errorf("%d chunks, %v", len(chunks), err)
	}
}

func TestARewriteLowersNoFigure(t *testing.T) {
	h, kept := newHome(t), line{}.String()
	h.write(fileA, kept, lines(line{}, line{id: "dropped", out: 1}, line{uuid: "x", id: "m", out: 300}))
	h.expect(history.ByDay, "2026-11-10 prompts=2 responses=2 output=301")
	h.write(fileA, lines(line{uuid: "x", id: "m", out: 5}), kept)
	h.expect(history.ByDay, "2026-11-10 prompts=2 responses=2 output=301")
	if _, events := h.stored(); events != 2 {
		t.Errorf("%d events for 2 prompts", events)
	}
}

package plan

import (
	"vaultsync/internal/history"
	"vaultsync/internal/ledger"
)

// daySums is a plain cache, by vault and date.
const daySums = ledger.Facts[[]byte](ledger.KindDaySums)

// UpdateSums returns the sums that a vault's overviews are drawn from, and stores those of the days that changed.
// Settings is as [SettingsHash] gives it, so what has every note drawn again has every day added up again.
func UpdateSums(l *ledger.Ledger, vault ledger.VaultID, h *history.History, settings uint64) (history.Sums, error) {
	stored, err := daySums.InVault(l.Reader, vault)
	if err != nil {
		return nil, err
	}
	sums, changed := h.Sums(stored, settings)
	if len(changed) == 0 {
		return sums, nil
	}
	return sums, l.Write(func(tx *ledger.Tx) {
		for date, data := range changed {
			if data == nil {
				daySums.Delete(tx, vault.Key(date))
			} else {
				daySums.Put(tx, vault.Key(date), data)
			}
		}
	})
}

package dailylog

import (
	"fmt"
	"testing"

	"vaultsync/vault"
)

const handWritten = "### [9:05] - Garden\n*Directory: `~/garden`*\n\n- **Session duration:** 1h\n* estimated manual equivalent: 2–3 hours\n\n" +
	"### 10:00 - shop · Sort\n_Directory: `/shop`_ ^vs-1\n\n- Session duration: ages\n\n" +
	"### 10:00 - shop · Sort\n*Directory: `/shop`* ^vs-1\n\n- Session duration: 5 min\n\n```\n### 11:00 - No\n```\n"

func TestEntries(t *testing.T) {
	note, err := vault.Parse([]byte(handWritten))
	if err != nil {
		t.Fatal(err)
	}
	var got string
	for _, l := range Entries(note) {
		got += fmt.Sprintln(l.IsForeign(), l.Minute, l.Dir, l.Minutes, l.Hours, l.Unparsed)
	}
	if want := "true 545 ~/garden 60 [2 3] []\nfalse 600 /shop 0 [0 0] [Session duration: ages]\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTokenFigure(t *testing.T) {
	for line, want := range map[string]int64{
		"**tokens:** 4,125,430 · **cost:** $9.41": 4125430, "**total tokens**: 125.430": 125430, "tokens used: ~4.1m today": 4100000,
		"**stats pending**": -1, "tokens: many": -1, "12 sessions": -1,
	} {
		if got := tokenFigure(line); got != want {
			t.Errorf("%q: got %d, want %d", line, got, want)
		}
	}
}

func FuzzEntries(f *testing.F) {
	f.Add([]byte(handWritten + "\n> [!info] Daily Token Usage\n> **Tokens:** 1,2k"))
	f.Fuzz(func(t *testing.T, source []byte) {
		note, err := vault.Parse(source)
		if err != nil {
			return
		}
		var sum Savings
		for _, l := range Entries(note) {
			sum.Add(l.Minutes, l.Hours, true)
		}
		for _, tokens := range Tokens(note, source) {
			sum.Minutes = min(sum.Minutes, float64(tokens))
		}
		if !(sum.Minutes >= 0 && 0 <= sum.Hours[0] && sum.Hours[0] <= sum.Hours[1]) {
			t.Fatalf("got %+v", sum)
		}
	})
}

package phrase

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestShorten(t *testing.T) {
	for _, test := range []struct {
		text  string
		limit int
		want  string
	}{
		{"short\nenough", 20, "short enough"},
		{"Round half up instead of truncating", 20, "Round half up…"},
		{"Added the monthly view, and its index", 30, "Added the monthly view…"},
		{"Changed `apply discount now` again", 22, "Changed…"},
		{"最新の状態にアップデートしました", 5, "最新の状態…"},
	} {
		if got := Shorten(test.text, test.limit); got != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestSentences(t *testing.T) {
	got := Sentences("Use `a. b` here, e.g. in cart.py. Done! 終了。次")
	if want := []string{"Use `a. b` here, e.g. in cart.py.", "Done!", "終了。", "次"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFigures(t *testing.T) {
	got := strings.Join([]string{Number(4125430), Number(-123), Dollars(1234.499), Duration(135), Duration(120), Count(1, "file"), Count(2, "file")}, "|")
	if got != "4,125,430|-123|$1,234.50|2 hr 15 min|2 hr|1 file|2 files" {
		t.Error(got)
	}
}

func TestCommitLine(t *testing.T) {
	for line, want := range map[string]string{
		"[main a83ea07] Fix it": "a83ea07", "[main (root-commit) a83ea07] Start": "a83ea07", "[detached HEAD a83ea07] x": "a83ea07",
		"[warning] deprecated": "", "[job done at 1234567] x": "", "": "",
	} {
		if sha, _, ok := CommitLine(line); ok != (want != "") || ok && sha != want {
			t.Errorf("%q: got %q, %v", line, sha, ok)
		}
	}
}

func FuzzCutting(f *testing.F) {
	f.Add("One `two. three` 四。\x1b[31mfive", uint8(9))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		short := Shorten(text, int(limit))
		if utf8.ValidString(text) && (!utf8.ValidString(short+Cap(text, int(limit))) || utf8.RuneCountInString(short) > int(limit)+1) {
			t.Fatalf("got %q", short)
		}
		strip := func(s string) string { return strings.Join(strings.Fields(s), "") }
		if utf8.ValidString(text) && strip(strings.Join(Sentences(text), "")) != strip(text) {
			t.Fatalf("sentences lose text: %q", Sentences(text))
		}
		_, _, _ = CommitLine(text)
	})
}

func TestClause(t *testing.T) {
	for _, test := range []struct {
		text  string
		limit int
		want  string
	}{
		{"Totals were a cent off. With the fix, they match the invoice", 45, "Totals were a cent off"},
		{"Added the monthly view, and an index for its dates", 40, "Added the monthly view"},
		{"Round half up in `a, b` (tax, fees) for every basket", 45, "Round half up in `a, b`"},
		{"Round every basket total when the page loads", 36, "Round every basket total"},
		{"合計の丸めを修正しました、テストも追加しました", 20, "合計の丸めを修正しました"},
		{"Supercalifragilistic expialidocious words", 30, "Supercalifragilistic…"},
	} {
		if got := Clause(test.text, test.limit); got != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestOnlyDecorationIsDropped(t *testing.T) {
	for text, want := range map[string]string{"✅ Shipped 🎉": "Shipped", "33 ㎡": "33 ㎡", "★ ratings": "★ ratings", "20 ℃": "20 ℃"} {
		if got := Undecorated(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTestTally(t *testing.T) {
	const none = -1
	for line, want := range map[string]int{
		"=== 2 failed, 5 passed in 1.2s ===": 2, "Tests:       1 failed, 7 passed, 8 total": 1, "Tests run: 7, Failures: 2, Errors: 0": 2,
		"test result: ok. 9 passed; 0 failed; 0 ignored": 0, "12 examples, 3 failures": 3, " 0 fail": 0, "ℹ fail 4": 4,
		"[queue] Error: Task 2 failed": none, "retry 3 failed with a timeout": none, "": none,
		"[queue] Task 2 failed: 84 |": none, "upload failed: 500": none, "Failed!  - Failed: 1, Passed: 4": 1, "FAILED (failures=2)": 2,
	} {
		if got, isTally := TestTally(line); isTally != (want != none) || isTally && got != want {
			t.Errorf("%q: got %d, %t", line, got, isTally)
		}
	}
}

func TestPartsOf(t *testing.T) {
	for one, other := range map[string]string{"redactJSON": "the JSON is redacted", "tax_rate": "rates of tax", "合計金額": "合計金額を直す", "로그인": "로그인을 고쳤습니다"} {
		if got := PartsOf(one).Within(PartsOf(other)); got != 1 {
			t.Errorf("%q has %v of %q", other, got, one)
		}
	}
}

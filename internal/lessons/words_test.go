package lessons

import "testing"

func TestWhatIsARequest(t *testing.T) {
	for message, want := range map[string]bool{"yes": false, "continue": false, "commit": false, "ok, commit and push the changes please": false,
		"it still doesn't work, same error": false, "run the tests": false, "review PR 41": true, "write the release notes": true, "检查评论并修复": true} {
		if isRequest(message) != want {
			t.Errorf("%q: want %v", message, want)
		}
	}
}

func TestCorrectionIsInYourWords(t *testing.T) {
	for message, want := range map[string]string{
		"No. Use pnpm, not npm. Then add the button.": "Use pnpm, not npm.",
		"don’t commit":           "don't commit",
		"no, that's wrong":       "",
		"no, don't do that":      "",
		"stop the dev server":    "",
		"no tests are failing":   "",
		"add the missing button": "",
	} {
		if got := correctionIn(message, false); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
	if got := correctionIn("open a PR first", true); got != "open a PR first" {
		t.Errorf("a refusal gave %q", got)
	}
}

func TestWhichMessagesAreTheSame(t *testing.T) {
	for _, tc := range []struct {
		kind Kind
		a, b string
		same bool
	}{
		{Request, "check the bot's comments on PR 41 and fix the valid ones", "Please check the bot comments on PR #7, fix valid ones", true},
		{Request, "restyle the tag view", "restyle the year view", false},
		{Correction, "No, use pnpm, not npm", "I told you: don't use npm, use pnpm", true},
		{Correction, "use pnpm, not npm", "use npm, not pnpm", false},
		{Correction, "always rebase the branch", "never rebase the branch", false},
		{Correction, "don't touch the vendor folder", "don't touch the migrations folder", false},
		{Correction, "never edit gen/a.go", "never edit docs/b.md", false},
	} {
		if groups := group([]sighting{{Kind: tc.kind, Text: tc.a}, {Kind: tc.kind, Text: tc.b}}); (len(groups) == 1) != tc.same {
			t.Errorf("%q and %q: want same = %v", tc.a, tc.b, tc.same)
		}
	}
}

func TestTemplate(t *testing.T) {
	for want, requests := range map[string][]string{
		"Review PR $ARGUMENTS.":                         {"Review PR 41.", "review PR 41", "please review PR 7"},
		"Write the release notes":                       {"Write the release notes", "write release notes", "write the release notes now"},
		"Take $ARGUMENTS, and close $ARGUMENTS":         {"Take red fox, and close red fox", "Take cat, and close cat", "Take owl, and close owl"},
		"Copy … to …\n\nFill the gaps from: $ARGUMENTS": {"Copy a/b to c/d", "Copy e/f to g/h", "Copy i/j to k/l"},
	} {
		if got := template(requests); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

package search

import "testing"

func TestSignsThatMakeANameAreKept(t *testing.T) {
	if got, _ := split("C, C++17, c# and F#; i++ in abc# or doc#top"); got != "C Cplusplus 17 csharp and Fsharp i in abc or doc top" {
		t.Errorf("got %q", got)
	}
}

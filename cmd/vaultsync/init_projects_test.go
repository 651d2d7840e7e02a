package main

import (
	"fmt"
	"strings"
	"testing"

	"vaultsync/internal/project"
)

func TestChosenRoots(t *testing.T) {
	roots := []string{"/work/big client", "/work/shop", "~", "~/diary"}
	for answer, want := range map[string]string{
		"None": "[]", "1 4": "[/work/big client ~/diary]", "big client, Shop": "[/work/big client /work/shop]", "~/diary,": "[~/diary]",
		"5": "there is no project 5", "shopp": "there is no project shopp", "3": "~ holds ~/diary", "3,4": "[~ ~/diary]",
	} {
		chosen, err := chosenRoots(answer, roots, project.Rules{Home: "/home/ann"})
		if got := fmt.Sprint(chosen, err); !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", answer, got, want)
		}
	}
}

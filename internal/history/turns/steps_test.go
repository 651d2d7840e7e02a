package turns

import "testing"

func TestTheFolderOfAScriptsLastStep(t *testing.T) {
	for script, want := range map[string]string{
		"(cd ../b && make) && git commit":          "/code/a",
		"cd ../b && (cd lib && make; ls)":          "/code/b/lib",
		"(cd ../b); (ls)":                          "/code/a",
		"x=$(cd ../b && pwd); ls":                  "/code/a",
		"sh -c 'cd ../b'; ls":                      "/code/a",
		"{ cd ../b; }; ls":                         "/code/b",
		"pushd ../b; pushd ../c; popd; ls":         "/code/b",
		"pushd ../b && make && popd && popd && ls": "/code/a",
		"cd ../b && make && cd - && ls":            "/code/a",
		"cd && ls":                                 "/home/dev",
		`export D=~/x; cd "$D/y" && ls`:            "/home/dev/x/y",
		"D=../b; git -C $D status":                 "/code/b",
	} {
		steps := Steps(script, "/code/a", "/home/dev")
		if got := steps[len(steps)-1].Dir; got != want {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
}

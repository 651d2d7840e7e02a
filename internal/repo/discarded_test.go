package repo_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestDiscardedEditsThatComeBack(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	n := s.session().edit("total.py", "", rounding)
	s.git("clean", "-f")
	n.want("discarded total.py")
	s.write("total.py", rounding+"\n")
	n.want("uncommitted total.py")
	s.git("clean", "-f")
	n.want("discarded total.py")
	s.write("total.py", rounding+"\n")
	s.commit("Round")
	n.want("Round on main by you landed")
}

func TestADiscardedRemoval(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.write("total.py", taxing+"\n"+rounding+"\n")
	s.commit("Start")
	n := s.session().edit("total.py", rounding, "")
	n.want("uncommitted total.py")
	s.git("restore", ".")
	n.want("discarded total.py")
}

func TestEditsThatMayBeElsewhereAreNotDiscarded(t *testing.T) {
	t.Parallel()
	rename := func(s *shop) { s.must(os.Rename(filepath.Join(s.dir, "total.py"), filepath.Join(s.dir, "sum.py"))) }
	for name, then := range map[string]func(*shop){
		"renamed":               rename,
		"renamed and rewritten": func(s *shop) { rename(s); s.write("sum.py", "mine = 1\n"); s.commit("Sum") },
		"rewritten on a branch": func(s *shop) {
			s.git("checkout", "-b", "fix")
			s.write("total.py", "mine = 1\n")
			s.commit("Mine")
			s.git("checkout", "main")
		},
		"stashed as a new file": func(s *shop) { s.git("stash", "-u") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			n := s.session().edit("total.py", "", rounding)
			then(s)
			n.want("")
		})
	}
}

func TestAnEditThatRestoresTheHeadIsNotDiscarded(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.write("total.py", rounding+"\n")
	s.commit("Round")
	s.write("total.py", taxing+"\n")
	s.session().edit("total.py", taxing, rounding).want("")
}

func TestACommitToAnotherFileLeavesNoDoubt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	n := s.session().edit("README", "", rounding)
	s.git("restore", ".")
	s.write("other.py", rounding+"\n")
	s.commit("Other")
	n.want("discarded README")
}

func TestADiscardedEditBesideOthersToItsFile(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	const later = "items = sorted(cart)"
	n := s.session().edit("total.py", "", taxing).edit("total.py", "", rounding+" # to the cent, as the invoice has it")
	s.write("total.py", taxing+"\n")
	n.edit("total.py", "", later).want("uncommitted total.py; discarded total.py")
	if edits, got := n.Files[0].Edits, n.facts().Discarded[0]; got.After != edits[0].At || got.At != edits[1].At {
		t.Errorf("%+v is not the second edit alone", got)
	}
	s.commit("Sort")
	n.want("Sort on main by you landed; discarded total.py")
}

func TestEditsCarriedOutOfADeletedWorktreeAreNotDiscarded(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	n := s.session().edit("total.py", "", rounding)
	n.top = filepath.Join(s.home, "deleted")
	n.want("")
}

func TestAnEditBehindThousandsOfCommitsIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	n := s.session().edit("README", "", rounding)
	s.git("restore", ".")
	s.grow(2001)
	n.want("")
}

func TestANotebooksEscapedLinesAreNotDiscarded(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.write("plot.ipynb", `{"source": ["frame = read(\"orders.csv\")"]}`)
	s.session().tell("plot.ipynb", "", `frame = read("orders.csv")`).want("")
}

func TestAnEditThatYouRewroteWhollyIsDiscarded(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	n := s.session().edit("total.py", "", rounding)
	s.write("total.py", "mine = 1\n")
	n.want("discarded total.py")
}

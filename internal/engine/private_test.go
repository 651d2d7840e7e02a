package engine_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
	"vaultsync/internal/forget"
	"vaultsync/internal/query"
)

func (d *desk) wantNotInVault(texts ...string) {
	d.Helper()
	for _, text := range texts {
		for _, place := range d.traces(text) {
			if strings.HasPrefix(place, "vault") {
				d.Fatalf("%q is in %s", text, place)
			}
		}
	}
}

func (d *desk) wantWarning(result engine.Result, texts ...string) {
	d.Helper()
	for _, text := range texts {
		if !strings.Contains(strings.Join(result.Warnings, "\n"), text) {
			d.Fatalf("no warning has %q: %q", text, result.Warnings)
		}
	}
}

func TestFilterHoldsWheneverAProjectWasTakenIn(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{
		"folder":       `exclude = "zebracorpé"`,
		"decomposed":   `exclude = "/work/zebracorpe\u0301"`,
		"completed":    `exclude = "zebracorpé/"`,
		"given name":   "exclude = 'big client'\n[projects]\n'zebra*' = 'Big Client'",
		"include":      `include = "shop"`,
		"both of them": "include = '/work'\nexclude = 'zebra*'",
	} {
		for _, importedFirst := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				d, _ := synced(t)
				other := newDesk(t)
				other.save(shopSession(), turn(sample.New(otherID, "/work/zebracorpé", march(11, 14)).Title("Quagga"), "okapi"))
				other.writeStatsCache(map[string]int{"2026-03-11": 900_000})
				if importedFirst {
					_, err := other.engine().Import(t.Context())
					other.must(err)
				}
				other.settings = settings
				if result := other.sync(); len(result.Warnings) > 0 {
					t.Errorf("warnings: %q", result.Warnings)
				}
				other.wantFilesButMinutes(d.files())
				if _, _, err := other.engine().Summarize(t.Context(), otherID, query.Part{}); err == nil {
					t.Error("its session was summarised")
				}
				if !importedFirst {
					other.wantNoTrace(clientWords...)
				}
			})
		}
	}
}

func TestNotesOfAnExcludedProjectGoAndComeBack(t *testing.T) {
	t.Parallel()
	d, _, without := withClient(t)
	note, all := d.sessionNote(otherID), d.files()
	d.settings += `exclude = "zebracorp"`
	d.sync()
	d.wantFilesButMinutes(without)

	d.settings = "transcripts = true\n"
	d.sync()
	d.wantFiles(all)

	d.write(note, d.read(note)+"\nMy own line.\n")
	d.settings += `exclude = "zebracorp"`
	d.wantWarning(d.sync(), note, "`vaultsync forget --project zebracorp`")
	d.wantCount(note, "okapi", 0)
	d.wantIn(note, "My own line.")

	d.forget(forget.Target{Project: "zebracorp"})
	d.wantNoTrace(clientWords...)
	if result := d.sync(); len(result.Warnings) > 0 {
		t.Errorf("warnings: %q", result.Warnings)
	}
}

func TestTwoConfigsMayShareALedger(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	client := d.twin()
	d.settings, client.settings, client.state = `exclude = "zebracorp"`, `include = "zebracorp"`, d.state
	shop, zebra := shopSession(), clientSession()
	for _, subject := range []string{"one", "two"} {
		d.save(turn(shop, "discount "+subject), turn(zebra, "okapi "+subject))
		d.sync()
		client.sync()
	}
	d.wantNotInVault(clientWords...)
	client.wantNotInVault("discount", "shop")
	d.wantIn(d.sessionNote(firstID), "Repair discount two")
	client.wantIn(client.sessionNote(otherID), "Repair okapi two")
}

// visits are the ways in which a session that began in the shop comes upon the client's project.
var visits = map[string]func(*sample.Session){
	"directory": func(s *sample.Session) {
		s.Dir = "/work/zebracorp/api"
		turn(s, "okapi").Prompt("More of the okapi.").Close("The okapi is done.")
		s.Dir = "/work/shop"
	},
	"file": func(s *sample.Session) {
		s.Prompt("Mend the okapi next door.").Tool("Read", sample.Object{"file_path": "/work/zebracorp/a.py"}, nil, "", false).Close("The okapi is fine.")
	},
	"command": func(s *sample.Session) {
		s.Prompt("Test the okapi.").Fail("cd ../zebracorp && pytest", "FAILED okapi").Close("The okapi fails.")
	},
	"pasted path": func(s *sample.Session) { s.Prompt("Why is okapi in /work/zebracorp/a.py?").Close("The okapi is old.") },
}

func TestWorkInAnExcludedProjectStaysOut(t *testing.T) {
	t.Parallel()
	for name, visit := range visits {
		for _, when := range []string{"before", "after", "include", "forgotten"} {
			t.Run(name+" "+when, func(t *testing.T) {
				t.Parallel()
				d, s := newDesk(t), shopSession()
				visit(s)
				d.save(turn(s.Title("Okapi and discounts").Compact("1. Primary Request and Intent:\nThe okapi deal."), "printer"), clientSession())
				if when != "before" {
					d.sync()
				}
				d.settings = map[string]string{"before": `exclude = "zebracorp"`, "after": `exclude = "/work/zebra*"`, "include": `include = "shop"`}[when]
				if when == "forgotten" {
					d.forget(forget.Target{Project: "zebracorp"})
				} else if when != "before" {
					d.forget(forget.Target{Session: otherID})
				}
				d.sync()
				d.wantNotInVault("okapi", "zebracorp")
				d.wantIn(d.sessionNote(firstID), "Repair discount", "Repair printer")
				switch when {
				case "forgotten":
					d.wantNoTrace("okapi", "zebracorp")
				case "before":
					d.wantNoTrace("okapi", "zebracorp")
					d.settings = ""
					d.sync()
					if !slices.ContainsFunc(d.traces("okapi"), func(place string) bool { return strings.Contains(place, "f31e60d1.md") }) {
						t.Error("the turn did not return")
					}
					d.wantIn(dayLog, "Repair printer")
				}
			})
		}
	}
}

func TestATurnIsWithheldAcrossRuns(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), shopSession()
	d.settings = `exclude = "zebracorp"`
	d.save(s.Prompt("Now the okapi."))
	d.sync()
	d.save(s.Run("cat ../zebracorp/a.py", ""))
	d.sync()
	d.save(s.Close("The okapi is fine."))
	d.sync()
	d.wantNoTrace("okapi", "zebracorp")
}

func TestAProgramThatQuotesAnExcludedProjectStaysOut(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.settings = `exclude = ["/work/zebracorp", "client-*"]`
	program := sample.New(otherID, "/work/memory", march(10, 14)).Title("Okapi").Line("user", sample.Object{"entrypoint": "sdk-cli",
		"message": sample.Object{"role": "user", "content": "Observe this session of Zebracorp: sign the okapi deal"}})
	d.save(program.Write("memory.md", "okapi").Close("Noted the okapi."),
		shopSession().Prompt("Use the client-side cache.").Edit("client-api.ts", "a", `import "@aws/client-s3"`).Commit("Cache it").Close("Done."))
	d.sync()
	d.wantNoTrace("okapi", "zebracorp")
	d.wantIn(d.sessionNote(firstID), "client-api.ts")
}

func TestForgetEmptiesTheTrash(t *testing.T) {
	t.Parallel()
	d, _, _ := withClient(t)
	note := d.sessionNote(otherID)
	d.write(note, d.read(note)+"\nMine at the end.\n")
	for _, file := range []string{note, dayLog, d.find("projects/zebracorp"), d.sessionNote(firstID)} {
		d.move(file, ".trash/"+filepath.Base(file))
	}
	d.sync()
	d.wantWarning(d.forget(forget.Target{Project: "zebracorp"}), filepath.FromSlash(".trash/Kept text 1.md"))
	d.wantNoTrace(clientWords...)
	d.wantIn(".trash/Kept text 1.md", "Mine at the end.")
	d.wantIn(d.find(".trash/", firstID[:8]), "Repair discount")
}

func TestForgetCleansUpAfterARollback(t *testing.T) {
	t.Parallel()
	for _, part := range []string{"", "/sessions/", "2026-03-10-claude", "2026-03-11-claude", "projects/zebra", "Dashboard", "data/", "charts/"} {
		t.Run(part, func(t *testing.T) {
			t.Parallel()
			d, _, _ := withClient(t)
			before := d.files()
			d.forget(forget.Target{Project: "zebracorp"})
			after := d.files()
			for name, text := range before {
				if strings.Contains(name, part) {
					d.write(name, text)
				}
			}
			d.sync()
			d.wantNoTrace(clientWords...)
			d.wantFiles(after)
		})
	}
}

func TestForgetNamesALineThatYouEdited(t *testing.T) {
	t.Parallel()
	d, _, _ := withClient(t)
	dashboard := d.find("Dashboard")
	d.write(dashboard, d.read(dashboard)+"\nSee [[projects/zebracorp]].\n")
	d.wantWarning(d.forget(forget.Target{Project: "zebracorp"}), filepath.Base(dashboard)+" still refers")
}

const ticket = "Zq7xWombat41"

// withTicket returns a synced desk whose session holds a word that no built-in rule knows.
func withTicket(t *testing.T) *desk {
	d := newDesk(t)
	d.settings = "transcripts = true\n"
	s := sample.New(firstID, "/work/shop", march(10, 9)).Prompt("Sign in with " + ticket + " and look.").Todo("Rotate " + ticket)
	d.save(s.Wait(5*time.Minute).Edit("a.py", "a", ticket).Commit("Use " + ticket).Close("I used " + ticket + "."))
	d.sync()
	d.save(turn(s, "discount"))
	d.sync()
	d.find("/sessions/", ticket)
	d.settings += `redact = 'Zq7\w+'`
	return d
}

func TestANewPatternCleansWhatIsStored(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*desk){
		"plain":            func(*desk) {},
		"transcripts gone": func(d *desk) { d.must(os.RemoveAll(filepath.Join(d.claude, "projects"))) },
		"report first":     func(d *desk) { _, _, err := historyOf(d.Context(), d.engine()); d.must(err) },
		"in the trash":     func(d *desk) { d.move(d.sessionNote(firstID), ".trash/old.md") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := withTicket(t)
			want := d.twin()
			want.sync()
			before := d.files()
			prepare(d)
			d.sync()
			d.wantNoTrace("wombat")
			if name != "plain" {
				return
			}
			d.wantFiles(want.files())
			for name, text := range before {
				d.write(name, text)
			}
			d.sync()
			d.wantNoTrace("wombat")
			d.wantFiles(want.files())
		})
	}
}

func TestYourOwnSecretStaysAndIsNamed(t *testing.T) {
	t.Parallel()
	d := withTicket(t)
	d.move(d.sessionNote(firstID), "Mine.md")
	d.write("Mine.md", d.read("Mine.md")+"\nI chose "+ticket+".\n")
	d.wantWarning(d.sync(), "Mine.md may hold a secret")
	d.wantCount("Mine.md", ticket, 1)
	if result := d.sync(); len(result.Warnings) > 0 {
		t.Errorf("it was said again: %q", result.Warnings)
	}
}

func TestRecordsAreCleanedAfterTheStateIsLost(t *testing.T) {
	t.Parallel()
	d := withTicket(t)
	d.must(os.RemoveAll(d.state))
	d.must(os.RemoveAll(filepath.Join(d.claude, "projects")))
	result := d.sync()
	for _, place := range d.traces("wombat") {
		file, inVault := strings.CutPrefix(place, "vault ")
		if strings.Contains(file, "data/") {
			t.Errorf("it is in %s", place)
		} else if inVault {
			d.wantWarning(result, strings.ReplaceAll(filepath.Base(file), ticket, "[redacted]"))
		}
	}
}

func TestAPatternThatFindsNothingKeepsTheBackups(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	d.settings = `redact = "wombat"`
	if result := d.sync(); len(d.runs()) == 0 || len(result.Warnings)+len(result.Writes) > 0 {
		t.Errorf("runs %v, result %+v", d.runs(), result)
	}
}

func TestAShortenedSessionsNoteKeepsItsNameAsItGrows(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), shopSession()
	d.settings = `exclude = "zebracorp"`
	visits["file"](s)
	d.save(s)
	d.sync()
	note := d.sessionNote(firstID)
	d.save(turn(s.Rename("Another title"), "printer"))
	if result := d.sync(); len(result.Warnings) > 0 {
		t.Errorf("warnings: %q", result.Warnings)
	}
	d.wantIn(note, "Repair printer")
}

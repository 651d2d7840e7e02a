package ledger

import "fmt"

// migrations[n] takes a ledger from version n to n+1. A released one is never changed.
var migrations = []string{`
-- How far each file was read. The path is hashed, since it can name an excluded project.
CREATE TABLE cursors (file INTEGER PRIMARY KEY, size INTEGER NOT NULL, modified INTEGER NOT NULL,
	offset INTEGER NOT NULL, checksum INTEGER NOT NULL, skipped INTEGER NOT NULL);

-- One session's part of one stretch of a file. A fresh chunk is not counted yet.
CREATE TABLE chunks (id INTEGER PRIMARY KEY, session TEXT NOT NULL, sum INTEGER NOT NULL,
	keys BLOB NOT NULL, UNIQUE (session, sum));
CREATE TABLE fresh (chunk INTEGER PRIMARY KEY);
CREATE TABLE marks (chunk INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE events (chunk INTEGER PRIMARY KEY, data BLOB NOT NULL);

-- Derived from the chunks, except for ranks and places, which are settled once.
CREATE TABLE sessions (id TEXT PRIMARY KEY, rank INTEGER NOT NULL, revision INTEGER NOT NULL,
	tally BLOB NOT NULL, edition INTEGER NOT NULL DEFAULT 0, told INTEGER NOT NULL DEFAULT 0,
	 headline TEXT NOT NULL DEFAULT '');
CREATE TABLE copies (session TEXT PRIMARY KEY, keys BLOB NOT NULL);
CREATE TABLE links (session TEXT NOT NULL, other TEXT NOT NULL, PRIMARY KEY (session, other)) WITHOUT ROWID;
CREATE TABLE stories (session TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE places (dir TEXT PRIMARY KEY, top TEXT NOT NULL, root TEXT NOT NULL) WITHOUT ROWID;

-- Sessions known from machine records.
CREATE TABLE listed (machine TEXT NOT NULL, session TEXT NOT NULL, defers INTEGER NOT NULL,
	revision INTEGER NOT NULL, tally BLOB NOT NULL, headline TEXT NOT NULL, note TEXT NOT NULL, story BLOB NOT NULL,
	PRIMARY KEY (machine, session));

-- Small JSON values. A fact that names a session goes when that is forgotten.
CREATE TABLE facts (kind TEXT NOT NULL, key TEXT NOT NULL, session TEXT NOT NULL, value BLOB NOT NULL,
	PRIMARY KEY (kind, key)) WITHOUT ROWID;

CREATE TABLE vaults (id INTEGER PRIMARY KEY, root TEXT NOT NULL UNIQUE);
CREATE TABLE notes (vault INTEGER NOT NULL, id TEXT NOT NULL, state BLOB NOT NULL, PRIMARY KEY (vault, id)) WITHOUT ROWID;
CREATE TABLE records (vault INTEGER NOT NULL, id TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (vault, id));

CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, vault INTEGER NOT NULL, at INTEGER NOT NULL,
	command TEXT NOT NULL, size INTEGER NOT NULL DEFAULT 0);
CREATE TABLE backups (run INTEGER NOT NULL, note TEXT NOT NULL, path TEXT NOT NULL, written INTEGER,
	state BLOB, record BLOB, old BLOB, PRIMARY KEY (run, note));
`, `
-- Chunks and cursors say what made them, so that a newer condenser reads a file again and replaces
-- its chunks. Version 0 has every file read again.
ALTER TABLE cursors ADD version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE chunks ADD agent TEXT NOT NULL DEFAULT '';
ALTER TABLE chunks ADD file INTEGER NOT NULL DEFAULT 0;
ALTER TABLE chunks ADD upto INTEGER NOT NULL DEFAULT 0;
ALTER TABLE chunks ADD version INTEGER NOT NULL DEFAULT 0;

-- In format 1, a failed write could leave work marked as done. All such work is done again.
INSERT OR IGNORE INTO fresh SELECT id FROM chunks;
DELETE FROM facts WHERE kind IN ('record-read', 'cleaned-fork');
`, `
-- A tally says which turns are withheld, and excluded work is stored without its words. One purge
-- cleans the ledger, under the key 0, and each vault.
INSERT OR IGNORE INTO fresh SELECT id FROM chunks;
DELETE FROM facts WHERE kind IN ('shortened', 'named-with', 'cleaned-fork', 'record-read', 'last-commits');
UPDATE OR REPLACE facts SET kind = 'forgotten-mark' WHERE kind = 'forgotten-work-item';
UPDATE facts SET kind = 'purge', key = '0', value = '{"all":true}' WHERE kind = 'setting' AND key = 'scrub owed';
DELETE FROM facts WHERE kind = 'setting' AND (key = 'proposals filtered' OR key LIKE 'searched for secrets %');
-- Package upgrade does the rest, where there are notes.
INSERT INTO facts SELECT 'setting', 'upgrade to 3', '', '""' FROM notes LIMIT 1;

-- Format 1 kept a wrapper in the steps of a proposed or dismissed skill: "rtk git push" becomes "git push".
-- A wrapper is a word that some step has before a well-known program.
CREATE TEMP TABLE wrappers AS
	WITH programs AS (SELECT value AS name FROM json_each('["git","gh","glab","go","cargo","npm","npx","pnpm","yarn","bun","deno","mix",
		"make","just","rake","rails","gradle","mvn","dotnet","uv","poetry","pip","bundle","docker","kubectl","helm","terraform","pytest"]')),
	steps AS (SELECT substr(atom, 1, instr(atom, ' ')) AS first, substr(atom, instr(atom, ' ') + 1) || ' ' AS rest
		FROM facts, json_tree(CAST(facts.value AS TEXT), '$.steps') AS step
		WHERE kind IN ('skill', 'dismissed-skill') AND step.type = 'text' AND (step.key = 'text' OR kind = 'dismissed-skill'))
	SELECT DISTINCT first FROM steps, programs WHERE rest GLOB name || ' *' AND first != '' AND trim(first) NOT IN programs;
UPDATE facts SET value = CAST(json_set(CAST(value AS TEXT), '$.steps', json((
	SELECT json_group_array(iif(kind = 'skill', json(json_set(step, '$.text', bare)), bare)) FROM (
		SELECT step, iif(substr(words, 1, instr(words, ' ')) IN wrappers, substr(words, instr(words, ' ') + 1), words) AS bare FROM (
			SELECT value AS step, iif(type = 'object', value ->> 'text', value) AS words FROM json_each(CAST(facts.value AS TEXT), '$.steps')))
	))) AS BLOB) WHERE kind IN ('skill', 'dismissed-skill') AND EXISTS (SELECT 1 FROM wrappers);
DROP TABLE wrappers;
`}

func (l *Ledger) prepare() error {
	version, err := l.version()
	switch {
	case err != nil:
	case l.DryRun:
		_, err = l.db.Exec("BEGIN IMMEDIATE")
	case version == 0:
		err = l.write("PRAGMA page_size = 8192; PRAGMA journal_mode = wal")
	}
	if err != nil || version == len(migrations) {
		return err
	}
	return l.Write((*Tx).migrate)
}

func (r *Reader) version() (version int, err error) {
	err = r.one("PRAGMA user_version", nil, &version)
	if version > len(migrations) {
		err = fmt.Errorf("ledger %s has version %d, from a newer vaultsync than this one, which knows up to %d; upgrade vaultsync",
			r.Path, version, len(migrations))
	}
	return version, err
}

// migrate reads the version again, now that no other process can be migrating.
func (tx *Tx) migrate() {
	version, err := tx.version()
	if tx.fail(err) {
		return
	}
	for _, migration := range migrations[max(0, version):] {
		tx.exec(migration)
	}
	tx.exec(fmt.Sprintf("PRAGMA user_version = %d", len(migrations)))
}

CREATE TABLE blobs (hash BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
CREATE TABLE workspaces (
	id         INTEGER PRIMARY KEY AUTOINCREMENT,
	root       TEXT NOT NULL UNIQUE,
	used_at    INTEGER NOT NULL,
	generation INTEGER NOT NULL DEFAULT 0, -- counts writes to files
	reset      INTEGER NOT NULL DEFAULT 0, -- the generation at which rows last left files
	ready      INTEGER NOT NULL DEFAULT 0  -- files has covered the whole workspace
);

-- The baseline: what was last seen at each path, from the root. NULL is nothing.
CREATE TABLE files (
	workspace  INTEGER NOT NULL,
	path       TEXT NOT NULL,
	generation INTEGER NOT NULL,
	entry      BLOB,
	PRIMARY KEY (workspace, path)
) WITHOUT ROWID;
CREATE INDEX files_by_generation ON files (workspace, generation);

-- Where HEAD stood in each repository when the baseline was last brought up to date.
CREATE TABLE heads (
	workspace INTEGER NOT NULL,
	root      TEXT NOT NULL,
	stamp     TEXT NOT NULL,
	position  BLOB NOT NULL, -- JSON
	PRIMARY KEY (workspace, root)
) WITHOUT ROWID;

-- Calls and jobs that are running, or were when their process died.
CREATE TABLE captures (
	workspace INTEGER NOT NULL,
	agent     TEXT NOT NULL,
	call      TEXT NOT NULL,
	details   BLOB NOT NULL, -- JSON
	path      TEXT NOT NULL, -- if the call names one
	before    BLOB NOT NULL,
	last_step INTEGER NOT NULL,
	PRIMARY KEY (workspace, agent, call)
) WITHOUT ROWID;

-- What one call did to one path. A step without a session is the user's save.
CREATE TABLE steps (
	id        INTEGER PRIMARY KEY AUTOINCREMENT,
	workspace INTEGER NOT NULL,
	path      TEXT NOT NULL,
	session   TEXT NOT NULL,
	turn      INTEGER NOT NULL,
	call      TEXT NOT NULL,
	tool      TEXT NOT NULL,
	at        INTEGER NOT NULL,
	uncertain INTEGER NOT NULL,
	moved_in  INTEGER NOT NULL, -- the file is older than the call, and its source unknown
	pending   INTEGER NOT NULL,
	before    BLOB NOT NULL,
	after     BLOB NOT NULL
);
CREATE INDEX steps_by_path ON steps (workspace, path);
CREATE INDEX steps_pending ON steps (workspace) WHERE pending;

-- A path's weaves as of its last decision. Later steps are woven in on reading.
CREATE TABLE histories (
	workspace INTEGER NOT NULL,
	path      TEXT NOT NULL,
	through   INTEGER NOT NULL, -- the last step in them
	current   BLOB NOT NULL,
	weaves    BLOB NOT NULL,    -- compressed JSON
	UNIQUE (workspace, path)
);

CREATE TABLE decisions (
	id        INTEGER PRIMARY KEY AUTOINCREMENT,
	workspace INTEGER NOT NULL,
	verdict   TEXT NOT NULL,
	reason    TEXT NOT NULL,
	at        INTEGER NOT NULL
);
CREATE TABLE decided (
	decision INTEGER NOT NULL REFERENCES decisions ON DELETE CASCADE,
	path     TEXT NOT NULL,
	before   BLOB NOT NULL,
	after    BLOB NOT NULL,
	PRIMARY KEY (decision, path)
) WITHOUT ROWID;

-- The writes of a reject or an undo that has begun and not ended.
CREATE TABLE journal (
	workspace INTEGER NOT NULL,
	decision  INTEGER NOT NULL,
	undoing   INTEGER NOT NULL,
	path      TEXT NOT NULL,
	folder    INTEGER NOT NULL,
	before    BLOB NOT NULL,
	after     BLOB NOT NULL,
	through   INTEGER NOT NULL,
	weaves    BLOB NOT NULL,
	pending   BLOB NOT NULL, -- JSON
	notes     BLOB NOT NULL  -- JSON
);

-- What a model is to be told, or has been.
CREATE TABLE notices (
	id       INTEGER PRIMARY KEY,
	decision INTEGER NOT NULL,
	session  TEXT NOT NULL,
	text     TEXT NOT NULL,
	at       INTEGER NOT NULL,
	told     INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX notices_untold ON notices (session) WHERE NOT told;

-- When expiry last ran, and how large the store was then.
CREATE TABLE cleaned (at INTEGER NOT NULL, bytes INTEGER NOT NULL);
INSERT INTO cleaned VALUES (0, 0);

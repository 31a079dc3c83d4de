-- No stored content is rewritten, so this needs little time and disk space.

-- A file over 64 KiB is a list of chunks. Those that format 1 stored whole stay in blobs.
CREATE TABLE chunks (hash BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
CREATE TABLE chunk_lists (hash BLOB NOT NULL UNIQUE, list BLOB NOT NULL);

-- The timeline has every change that was seen, whoever made it. uncertain is 2
-- while that depends on how long the step's call will run.
ALTER TABLE steps RENAME TO timeline;
ALTER TABLE timeline RENAME COLUMN moved_in TO origin;
CREATE INDEX timeline_provisional ON timeline (workspace, call) WHERE uncertain = 2;
INSERT INTO timeline (workspace, path, session, turn, call, tool, at, uncertain, origin, pending, before, after)
	SELECT workspace, path, '', 0, '', verdict, at, 0, 0, 0, before, after
	FROM decisions JOIN decided ON decision = id WHERE before <> after ORDER BY id;

-- Where in the timeline each turn that could change files began.
CREATE TABLE turns (
	workspace INTEGER NOT NULL,
	session   TEXT NOT NULL,
	turn      INTEGER NOT NULL,
	at        INTEGER NOT NULL,
	last_step INTEGER NOT NULL,
	PRIMARY KEY (workspace, session, turn)
) WITHOUT ROWID;

-- identity finds a folder again after it is renamed. excluded is the setting at the last walk, as JSON.
ALTER TABLE workspaces ADD COLUMN identity TEXT NOT NULL DEFAULT '';
ALTER TABLE workspaces ADD COLUMN excluded BLOB;

-- Calls and jobs that are running, or were when their process died. An update gives a row a new id.
CREATE TABLE calls (
	id        INTEGER PRIMARY KEY AUTOINCREMENT,
	workspace INTEGER NOT NULL,
	agent     TEXT NOT NULL,
	call      TEXT NOT NULL,
	details   BLOB NOT NULL, -- JSON
	path      TEXT NOT NULL, -- if the call names one
	before    BLOB NOT NULL,
	last_step INTEGER NOT NULL,
	UNIQUE (workspace, agent, call)
);
CREATE INDEX calls_by_path ON calls (workspace, path) WHERE path <> '';
INSERT INTO calls SELECT NULL, * FROM captures;
DROP TABLE captures;

-- Calls that were closed without word of their end, in case that still comes.
CREATE TABLE abandoned (
	at        INTEGER NOT NULL,
	workspace INTEGER NOT NULL,
	agent     TEXT NOT NULL,
	call      TEXT NOT NULL,
	details   BLOB NOT NULL,
	path      TEXT NOT NULL,
	before    BLOB NOT NULL,
	last_step INTEGER NOT NULL,
	PRIMARY KEY (workspace, agent, call)
);

-- What git had of a path before an agent committed to it. What the user had beyond that was uncommitted.
CREATE TABLE commit_bases (
	workspace INTEGER NOT NULL,
	path      TEXT NOT NULL,
	blob      TEXT NOT NULL, -- git's name for it, or empty
	mode      INTEGER NOT NULL,
	at        INTEGER NOT NULL,
	PRIMARY KEY (workspace, path)
) WITHOUT ROWID;

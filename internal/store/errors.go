package store

import (
	"errors"
	"fmt"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// A NewerError reports a database written by a later release.
type NewerError struct {
	Path         string
	Found, Known int // schema versions
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s was written by a newer dsh-safe-workbench (format %d; this one reads up to %d) "+
		"and is unchanged: upgrade the plugin", e.Path, e.Found, e.Known)
}

// resultCode returns SQLite's primary result code, or 0 for any other error.
func resultCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

// explain adds the file and the cure to the failures that a user can act on.
func (d *DB) explain(err error) error {
	switch resultCode(err) {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return d.damaged(err)
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return fmt.Errorf("cannot write %s (%w): free some space on its disk and try again", d.path, err)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return d.unwritable(err)
	case sqlite3.SQLITE_BUSY:
		return fmt.Errorf("another process keeps %s locked (%w): let it finish and try again", d.path, err)
	}
	return err
}

func (d *DB) unwritable(cause error) error {
	return fmt.Errorf("cannot open %s for writing (%w): check the permissions of %s", d.path, cause, filepath.Dir(d.path))
}

func (d *DB) damaged(cause error) error {
	return fmt.Errorf("%s is damaged (%w) and was kept as it is: restore it from a backup, "+
		"or move it away to start empty", d.path, cause)
}

package kb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/kb/extract"
)

// A Folder is a folder whose files are indexed. A file belongs to the innermost folder around it.
type Folder struct {
	Path     string `json:"path"`
	Encoding string `json:"encoding,omitempty"` // of its files that are not Unicode
	Ready    bool   `json:"ready"`              // false while much is left to index
	Problem  string `json:"problem,omitempty"`  // why it cannot be read at present

	id       int64
	identity string
}

// Caveat says why searches may not reflect the folder, or is "".
func (f Folder) Caveat() string {
	if f.Problem == "" && !f.Ready {
		return "it is not fully indexed yet, so results may be missing; `dsh-plugin kb reindex` returns when it is"
	}
	return f.Problem
}

func listFolders(ctx context.Context, q store.Querier, where string) ([]Folder, error) {
	return store.All(ctx, q, func(f *Folder) []any {
		return []any{&f.id, &f.Path, &f.Encoding, &f.identity, &f.Ready, &f.Problem}
	}, `SELECT id, path, encoding, identity, ready, problem FROM folders WHERE `+where+` ORDER BY path`)
}

func (b *Base) folders(ctx context.Context) ([]Folder, error) {
	if !b.DB.Exists() {
		return nil, nil
	}
	pool, err := b.DB.SQL(ctx)
	if err != nil {
		return nil, err
	}
	return listFolders(ctx, pool, `TRUE`)
}

// AddFolder adds the folder at an absolute path and indexes it. encoding, if
// not empty, is for its files that are not Unicode. Adding a folder again
// refreshes it, and can change its encoding.
func (b *Base) AddFolder(ctx context.Context, path, encoding string, progress func(Progress)) (Report, error) {
	path, err := existingFolder(path)
	if err != nil {
		return Report{}, err
	}
	if b.privateFolders()(path) {
		return Report{}, fmt.Errorf("%s holds tokens and session logs, and is never indexed: add a folder of documents", path)
	}
	if encoding != "" {
		if encoding, err = extract.EncodingName(encoding); err != nil {
			return Report{}, err
		}
	}
	return b.run(ctx, progress, func(r *run) error {
		err := b.DB.Write(ctx, store.Exec(`INSERT INTO folders (path, encoding) VALUES (?1, ?2)
			ON CONFLICT (path) DO UPDATE SET encoding = ?2 WHERE ?2 != ''`, path, encoding))
		if err != nil {
			return err
		}
		return r.refreshFolders(ctx, func(f Folder) bool { return f.Path == path })
	})
}

func existingFolder(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no folder %s: check the path", path)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file: add the folder that holds it", path)
	}
	return filepath.EvalSymlinks(path)
}

// RemoveFolder forgets a folder and its indexed text, and returns how many
// files that was. The folder itself is untouched, and need not exist any more.
func (b *Base) RemoveFolder(ctx context.Context, path string) (files int, err error) {
	folders, err := b.folders(ctx)
	if err != nil {
		return 0, err
	}
	i := slices.IndexFunc(folders, func(f Folder) bool {
		return paths.Escape(f.Path) == path || f.Path == path || f.Path == paths.Real(path)
	})
	if i < 0 {
		return 0, fmt.Errorf("%s is not a folder of the knowledge base: `dsh-plugin kb stats` lists them", path)
	}
	err = b.DB.Write(ctx, func(tx *sql.Tx) error {
		if files, err = removeWhere(ctx, tx, `folder = ?`, folders[i].id); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM folders WHERE id = ?`, folders[i].id)
		return err
	})
	if err == nil {
		b.tidyIfFree(ctx)
	}
	return files, err
}

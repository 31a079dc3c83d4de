package content

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"

	"dsh-safe-workbench/internal/store"
)

// Schema is the store's table.
const Schema = `CREATE TABLE blobs (hash BLOB NOT NULL UNIQUE, data BLOB NOT NULL);`

// A batch holds this much before it writes, which bounds its memory.
const flushBytes = 2 << 20

// ErrMissing reports bytes that the store should have, and does not.
var ErrMissing = errors.New("the stored copy is missing or damaged")

// The options are constant and valid, so these cannot fail. The hash makes zstd's checksum redundant.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))
		return d
	})
)

// Compress packs data as the store does.
func Compress(data []byte) []byte { return encoder().EncodeAll(data, make([]byte, 0, len(data)/3+64)) }

// Expand reverses Compress.
func Expand(packed []byte) ([]byte, error) { return decoder().DecodeAll(packed, nil) }

// A Store keeps bytes in a database that has Schema.
type Store struct{ DB *store.DB }

// Get returns the bytes with that hash, having checked them against it.
func (s Store) Get(ctx context.Context, hash Hash) ([]byte, error) {
	var packed []byte
	err := s.DB.Lookup(ctx, "SELECT data FROM blobs WHERE hash = ?", []any{hash[:]}, &packed)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	data, damage := Expand(packed)
	if err != nil || damage != nil || sha256.Sum256(data) != hash {
		return nil, fmt.Errorf("%w (%.12s)", ErrMissing, hash)
	}
	return data, nil
}

// A Batch gathers new bytes, to be written no later than the rows that name
// them. Add may be called concurrently.
type Batch struct {
	db *store.DB

	mu      sync.Mutex // guards the rest
	seen    map[Hash]bool
	waiting []blob
	bytes   int
}

type blob struct {
	hash   Hash
	packed []byte
}

// NewBatch starts a batch. No Sweep may run until it is committed.
func (s Store) NewBatch() *Batch { return &Batch{db: s.DB, seen: map[Hash]bool{}} }

// Add stores the bytes of version, if it has any that the store lacks.
func (b *Batch) Add(ctx context.Context, version Version, data []byte) error {
	if !version.Stored() || !b.claim(version.Hash) {
		return nil
	}
	var present bool
	err := b.db.Lookup(ctx, "SELECT 1 FROM blobs WHERE hash = ?", []any{version.Hash[:]}, &present)
	if !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	packed := Compress(data)
	b.mu.Lock()
	b.waiting, b.bytes = append(b.waiting, blob{version.Hash, packed}), b.bytes+len(packed)
	var full []blob
	if b.bytes >= flushBytes {
		full, b.waiting, b.bytes = b.waiting, nil, 0
	}
	b.mu.Unlock()
	if full == nil {
		return nil
	}
	return b.db.Write(ctx, insert(full))
}

func (b *Batch) claim(hash Hash) (first bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	first, b.seen[hash] = !b.seen[hash], true
	return first
}

// Flush writes what is left, once every Add has returned, in the transaction that names it.
// Once that has committed the batch can go on, and remembers what it has stored.
func (b *Batch) Flush(tx *sql.Tx) error {
	waiting := b.waiting
	b.waiting, b.bytes = nil, 0
	return insert(waiting)(tx)
}

func insert(blobs []blob) store.Change {
	return store.ExecEach("INSERT OR IGNORE INTO blobs VALUES (?, ?)", blobs, func(b blob) []any { return []any{b.hash[:], b.packed} })
}

// Sweep deletes the bytes that no version in use names. inUse is a query for those versions.
func Sweep(inUse string) store.Change {
	return store.Exec(`WITH used (version) AS (` + inUse + `)
		DELETE FROM blobs WHERE rowid IN (SELECT rowid FROM blobs WHERE hash NOT IN
			(SELECT substr(version, 1, 32) FROM used WHERE version IS NOT NULL))`)
}

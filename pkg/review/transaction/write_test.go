package transaction

import (
	"sync/atomic"
	"testing"
	"time"
)

func TestSideFilesAreWrittenAfterTheirDatabase(t *testing.T) {
	database, log := new(Move), new(Move)
	database.Path, log.Path = "dev.db", "dev.db-wal"
	var written atomic.Bool
	writeFiles(t.Context(), []*Move{database, log}, nil, func(m *Move) error {
		if m == database {
			time.Sleep(20 * time.Millisecond)
			written.Store(true)
		} else if !written.Load() {
			t.Error("the log came first")
		}
		return nil
	})
}

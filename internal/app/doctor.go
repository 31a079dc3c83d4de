package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// A Status is how serious a Finding is.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Warning Status = "warning" // something is missing, and the rest works
	Failure Status = "failure"
)

// A Finding is one line of `doctor`.
type Finding struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Doctor says what is missing or misconfigured, and how to fix it.
func (a *App) Doctor(ctx context.Context) []Finding {
	findings := []Finding{
		{Name: "version", Status: OK, Detail: Version + ", logging to " + a.LogPath()},
		a.checkStateDir(),
		a.checkProfiles(),
	}
	for _, feature := range a.Features {
		for _, db := range feature.Databases {
			finding := Finding{Name: filepath.Base(db.Path()), Status: OK, Detail: "sound"}
			if err := db.Check(ctx); err != nil {
				finding.Status, finding.Detail = Failure, err.Error()
			}
			findings = append(findings, finding)
		}
		if feature.Checks != nil {
			findings = append(findings, feature.Checks(ctx)...)
		}
	}
	return findings
}

func (a *App) checkStateDir() Finding {
	finding := Finding{Name: "state folder", Status: OK, Detail: a.StateDir}
	err := os.MkdirAll(a.StateDir, 0o700)
	if err == nil {
		err = tryWriting(a.StateDir)
	}
	if err != nil {
		finding.Status, finding.Detail = Failure, err.Error()
		finding.Fix = "make it a folder that you can write to, or set DSH_HOME to one"
	} else if info, err := os.Stat(a.StateDir); err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		finding.Status, finding.Detail = Failure, a.StateDir+" is open to other users"
		finding.Fix = fmt.Sprintf("chmod 700 %q", a.StateDir)
	}
	return finding
}

func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, "doctor-")
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"dsh-safe-workbench/bench/measure"
)

const checkedNotes = 40

// verify checks, with the servers gone, that all that was acknowledged is there.
func (s *soak) verify() {
	audit := measure.Must(s.command(s.root, "forge", "log", "--json", "--limit", fmt.Sprint(s.calls)))
	for _, a := range s.agents {
		if logged := strings.Count(audit, `"session":"`+a.session.ID+`"`); logged < a.deniedPushes {
			a.note(fmt.Errorf("the audit log has %d of %d denied pushes", logged, a.deniedPushes))
		}
		for address, word := range a.captured {
			s.expect(word+".", "kb", "show", address)
		}
		if !maps.Equal(a.current, a.baseline) {
			a.note(a.decide(a.baseline, "reject", a.session.ID, "--uncertain"))
		}
		a.note(a.rejectRemoteEdits())
	}
	s.expect("", "kb", "reindex")
	s.expect(fmt.Sprintf(`"files":%d,`, s.notes+1), "kb", "stats", "--json")
	for note := 0; note < s.notes; note += max(1, s.notes/checkedNotes) {
		s.expect(s.notePath(note), "kb", "search", s.noteWord(note))
	}
	s.expect("", "doctor")
	for line := range strings.Lines(string(measure.Must(os.ReadFile(filepath.Join(s.stateDir(), "logs", "plugin.log"))))) {
		if strings.Contains(line, "level=ERROR") || strings.Contains(line, "locked") {
			s.fault(fmt.Errorf("logged: %s", strings.TrimSpace(line)))
		}
	}
	s.expect("", "review", "purge")
	_, s.found.purgedMB = diskUse(s.stateDir(), func(name string) bool { return strings.HasPrefix(name, "review.db") })
}

func (s *soak) expect(want string, args ...string) {
	output, err := s.command(s.root, args...)
	if err == nil && !strings.Contains(output, want) {
		err = fmt.Errorf("%v lacks %q: %.200s", args, want, output)
	}
	s.fault(err)
}

// rejectRemoteEdits takes back all of the session's remote edits at once, which needs the record of each.
func (a *agent) rejectRemoteEdits() error {
	if a.remoteEdits == 0 {
		return nil
	}
	path := filepath.Join(a.remote.Home, a.session.ID)
	if _, err := a.command(a.session.Workspace, "review", "reject", "box:"+path); err != nil {
		return err
	}
	if got := string(measure.Must(os.ReadFile(path))); got != counter(0) {
		return fmt.Errorf("after a reject, the remote file holds %q", got)
	}
	return nil
}

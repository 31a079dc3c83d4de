package shell

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A Watch returns this soon even without news, so that none outlasts its host.
const longestWatch = time.Second

// A job is a command that has started, and may outlive its call.
type job struct {
	*process
	stop  context.CancelCauseFunc
	shown Cursor // its call's result had the output up to here
}

// A Cursor is a position in a job's stdout and stderr.
type Cursor [2]int

// JobNews is a job's output after some Cursor.
type JobNews struct {
	Stdout  string   `json:"stdout"`
	Stderr  string   `json:"stderr"`
	Notes   string   `json:"notes"` // lines about dropped output and the sandbox
	End     Cursor   `json:"end"`
	Outcome *Outcome `json:"outcome,omitempty"` // nil while it runs
}

// An Outcome is a job's end, in the words of dsh's job registry.
type Outcome struct {
	Status string `json:"status"`
	Detail string `json:"detail"`
}

func (s *Service) startJob(p *process, h Harness) (Result, error) {
	if h.JobID == "" {
		return Result{}, codedError{NeedsJob, "the job is not registered"}
	}
	j, err := s.start(p)
	if err != nil {
		return Result{}, err
	}
	s.addJob(h.JobID, j)
	return Result{JobID: h.JobID}, nil
}

// settleOverdue makes a job of a command that has timed out, or ends it if the host has registered none.
func (s *Service) settleOverdue(h Harness, timeoutMs float64) (Result, error) {
	j := s.takeJob(h.Overdue)
	if j == nil {
		return Result{}, errors.New("the command timed out, and was ended before it could become a job")
	}
	if h.JobID == "" {
		j.stop(errTimedOut)
		return j.result(timeoutMs)
	}
	result := Result{JobID: h.JobID, TimedOut: true, TimeoutMs: timeoutMs}
	result.Stdout, j.shown[0] = j.stdout.since(0)
	result.Stderr, j.shown[1] = j.stderr.since(0)
	s.addJob(h.JobID, j)
	return result, nil
}

// WatchJob returns a job's output after read, once there is some after seen or
// the job has ended. It returns nil if neither happens soon.
func (s *Service) WatchJob(ctx context.Context, id string, read, seen Cursor) (*JobNews, error) {
	j := s.job(id)
	if j == nil {
		return nil, fmt.Errorf("job %s is unknown: dsh-plugin has restarted since it began", id)
	}
	for patience := time.After(longestWatch); ; {
		if news := j.news(read); news.End != seen || news.Outcome != nil {
			return &news, nil
		}
		select {
		case <-j.wrote:
		case <-j.done:
		case <-patience:
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// StopJob begins to end a job's whole process tree.
func (s *Service) StopJob(id string) {
	if j := s.job(id); j != nil {
		j.stop(errAborted)
	}
}

// ReleaseJob stops a job if it still runs, and frees its output.
func (s *Service) ReleaseJob(id string) {
	if j := s.takeJob(id); j != nil {
		j.stop(errAborted)
	}
}

func (s *Service) addJob(id string, j *job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jobs[id] = j
}

func (s *Service) takeJob(id string) *job {
	s.mu.Lock()
	defer s.mu.Unlock()
	j := s.jobs[id]
	delete(s.jobs, id)
	return j
}

func (s *Service) job(id string) *job {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.jobs[id]
}

func (j *job) news(read Cursor) (news JobNews) {
	ended := j.ended() // before the output, so that an outcome comes with all of it
	var stdout, stderr Stream
	stdout, news.End[0] = j.stdout.since(max(read[0], j.shown[0]))
	stderr, news.End[1] = j.stderr.since(max(read[1], j.shown[1]))
	news.Stdout, news.Stderr, news.Notes = stdout.Text, stderr.Text, droppedMarker(stdout, stderr)
	if !ended {
		return news
	}
	stderr, _ = j.stderr.since(0)
	if denied, err := j.sandbox.judge(j.exitCode, stderr.Text); err != nil {
		news.Notes = addLine(news.Notes, "[sandbox: "+err.Error()+"]")
	} else if denied {
		news.Notes = addLine(news.Notes, denialMarker(j.sandbox.Mode))
	}
	news.Outcome = j.outcome()
	return news
}

func (j *job) outcome() *Outcome {
	switch {
	case j.signal != "":
		return &Outcome{"killed", "signal: " + j.signal}
	case j.stopped != nil:
		return &Outcome{"killed", "killed before exit"}
	}
	return &Outcome{"completed", fmt.Sprint("exit code: ", j.exitCode)}
}

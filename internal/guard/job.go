package guard

import (
	"encoding/json"
	"regexp"
	"sync"

	fastjson "github.com/go-json-experiment/json/v1"
)

var jobID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:background job |"jobId":")([\w-]+)`) })

// MayStartJob reports whether the call's work can outlive it. Any command's can:
// from 0.1.7 on, dsh lets one that times out go on as a job.
func (c *Call) MayStartJob() bool { return c.Command != nil }

// StartedJob reads from the call's result whether its work goes on as a job. The id is empty if the host gave none.
func (c *Call) StartedJob(result json.RawMessage) (id string, started bool) {
	if !c.MayStartJob() {
		return "", false
	}
	var outcome struct {
		IsError bool
		Value   struct {
			JobID string                 // of dsh's shells
			Data  struct{ JobID string } // of ours
		}
	}
	_ = fastjson.Unmarshal(result, &outcome) // a result of any other shape names no job
	switch id = outcome.Value.JobID + outcome.Value.Data.JobID; {
	case outcome.IsError:
		return "", false
	case id != "" || !c.Command.Background:
		// The text of a foreground command is its own output, which may say anything.
		return id, id != ""
	}
	if match := jobID().FindSubmatch(result); match != nil {
		id = string(match[1])
	}
	return id, true
}

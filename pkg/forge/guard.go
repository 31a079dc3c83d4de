package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"dsh-safe-workbench/pkg/policy"
	"dsh-safe-workbench/pkg/policy/address"
	"dsh-safe-workbench/pkg/policy/gitsim"
	"dsh-safe-workbench/pkg/policy/shell"
	"dsh-safe-workbench/pkg/session"
)

// CheckCommand is the first layer of the push guard. Its error is the denial.
func (s *Service) CheckCommand(ctx context.Context, caller session.Session, command shell.Command) error {
	report := s.analyzer.Inspect(ctx, command)
	if report.Administration != "" {
		s.record(ctx, Entry{Layer: InCommand, Action: "settings", Session: caller.ID, Project: caller.Workspace, Detail: report.Administration})
		return fmt.Errorf("`%s` is denied: only the user may change accounts, grants and settings. "+
			"Ask the user to run it in their own terminal", report.Administration)
	}
	var allowed []Entry
	for _, to := range report.Destinations {
		decision, err := s.Decide(ctx, caller.Workspace, to)
		if err != nil {
			return fmt.Errorf("the push cannot be checked, so it is denied: %w", err)
		}
		entry := decision.entry(InCommand, string(to.Action), caller.ID)
		if !decision.Allowed {
			s.record(ctx, entry)
			return errors.New(decision.Reason)
		}
		allowed = append(allowed, entry)
	}
	s.record(ctx, allowed...)
	return nil
}

// CheckRemote tells what a push from dir to a remote's name or address would
// meet. With no remote it judges a bare "git push".
func (s *Service) CheckRemote(ctx context.Context, dir, remote string, env []string) ([]Decision, error) {
	command := shell.Command{Text: "git push --no-recurse-submodules", Dir: dir, Env: env}
	if remote != "" {
		command.Text += " -- " + shell.Quote(remote)
	}
	destinations := s.analyzer.Inspect(ctx, command).Destinations
	if len(destinations) == 0 {
		return []Decision{{
			Allowed: true, Destination: cmp.Or(remote, "the default remote"), Project: dir,
			Reason: "it names no other machine: git would take it as a local path",
		}}, nil
	}
	decisions := make([]Decision, len(destinations))
	for i, to := range destinations {
		var err error
		if decisions[i], err = s.Decide(ctx, dir, to); err != nil {
			return nil, err
		}
	}
	return decisions, nil
}

// A Question comes from a helper that git has started.
type Question struct {
	// Session is DSH_SESSION_ID, if git has it.
	Session string          `json:"session"`
	Dir     string          `json:"dir"`
	Address address.Address `json:"address"`
	// Unknown, when set, says why there is no Address.
	Unknown string `json:"unknown,omitempty"`
	// User is the name in the URL, if it has one.
	User string `json:"user,omitempty"`
}

// CheckPush is the second layer of the push guard.
func (s *Service) CheckPush(ctx context.Context, q Question) (Decision, error) {
	to := policy.Destination{Action: gitsim.Push, Address: q.Address, Unknown: q.Unknown, Dir: q.Dir}
	decision, err := s.Decide(ctx, s.workspaceOf(q.Session), to)
	if err == nil {
		s.record(ctx, decision.entry(InTransport, string(to.Action), q.Session))
	}
	return decision, err
}

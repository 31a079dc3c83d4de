package deciding

import (
	"context"
	"errors"
	"slices"

	"dsh-safe-workbench/pkg/review/disk"
	"dsh-safe-workbench/pkg/review/ledger"
	"dsh-safe-workbench/pkg/review/parallel"
	"dsh-safe-workbench/pkg/review/reading"
)

var errBeingWritten = errors.New("the agent is writing it now; try again")

// hostFiles is what was learnt of remote files before the workspace was locked, by path.
type hostFiles map[string]*hostFile

type hostFile struct {
	lastStep int64 // of the path, before its host was asked
	asked    bool
	seen     disk.Snapshot
	failure  error
}

func onlyRemote(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !ledger.IsRemote(path) })
}

func (d Decider) selectedRemote(ctx context.Context, q reading.Query) ([]string, error) {
	if pending, err := d.Reader.Workspace.PendingRemote(ctx); err != nil || len(pending) == 0 {
		return nil, err
	}
	sel, err := d.Reader.Select(ctx, q)
	if err != nil {
		return nil, err
	}
	return onlyRemote(sel.Paths), nil
}

// askHosts reads the files only if the decision may write them.
func (d Decider) askHosts(ctx context.Context, paths []string, read bool) (hostFiles, error) {
	hosts := hostFiles{}
	for _, path := range paths {
		last, err := d.Reader.Workspace.LastStep(ctx, path)
		if err != nil {
			return nil, err
		}
		hosts[path] = &hostFile{lastStep: last.ID, asked: read}
	}
	return hosts, parallel.Each(ctx, parallel.WaitingWorkers, len(paths), func(int) int64 { return 0 }, func(i int) error {
		if file := hosts[paths[i]]; read {
			file.seen, file.failure = d.Writer.ReadRemote(ctx, paths[i])
		}
		return nil
	})
}

// source returns where the histories of paths end, and why some paths cannot be decided now. The workspace must be locked.
func (d Decider) source(ctx context.Context, hosts hostFiles, paths []string) (from reading.Source, blocked map[string]error, err error) {
	w := d.Reader.Workspace
	from, blocked = d.Reader.Files(), map[string]error{}
	from.Hosts = map[string]disk.Snapshot{}
	for _, path := range onlyRemote(paths) {
		last, err := w.LastStep(ctx, path)
		switch file := hosts[path]; {
		case err != nil:
			return from, nil, err
		case file == nil || file.lastStep != last.ID:
			blocked[path] = errBeingWritten
		case file.failure != nil:
			blocked[path] = file.failure
		case file.asked:
			from.Hosts[path] = file.seen
		}
	}
	open, err := w.OpenCalls(ctx)
	for _, c := range open.Own(func(c *ledger.Call) bool { return !c.Opaque() }) {
		blocked[c.Path] = errBeingWritten
	}
	return from, blocked, err
}

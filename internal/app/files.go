package app

import (
	"context"
	"errors"

	"dsh-safe-workbench/internal/rpc"
	"dsh-safe-workbench/internal/settings"
	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review"
	"dsh-safe-workbench/pkg/session"
	"dsh-safe-workbench/pkg/workspace"
)

// files answers the Files tab and the changed-files bar. web/files/api.ts is the other side.
type files struct {
	*workspace.Service
	review *review.Service
}

func (a *App) filesFeature() Feature {
	f := files{review: a.Review.Service, Service: workspace.New(workspace.Options{
		StateDir: a.StateDir, Review: a.Review.Service,
		Settings: settings.Define[workspace.Settings](a.Settings, "files"),
		Notify:   func(notice workspace.Notice) { a.Pages.Publish("files", notice) },
	})}
	return Feature{
		Methods: map[string]rpc.Handler{
			"page/files/watch":     sessionMethod(f.watch),
			"page/files/list":      sessionMethod(f.list),
			"page/files/find":      sessionMethod(f.find),
			"page/files/open":      sessionMethod(f.open),
			"page/files/newName":   sessionMethod(f.newName),
			"page/files/save":      sessionMethod(f.save),
			"page/files/merge":     sessionMethod(f.merge),
			"page/files/recover":   sessionMethod(f.recover),
			"page/files/forget":    sessionMethod(f.forget),
			"page/files/keepDraft": sessionMethod(f.keepDraft),
			"page/files/takeDraft": sessionMethod(f.takeDraft),
			"page/files/unsaved":   sessionMethod(f.unsaved),
			"page/files/pending":   sessionMethod(f.pending),
			"page/files/decide":    sessionMethod(f.decide),
			"page/files/undo":      sessionMethod(f.undo),
		},
		Databases: []*store.DB{f.DB},
		Close:     f.Close,
	}
}

// A fileCall is about one file. Each method takes the fields that it needs.
type fileCall struct {
	Path, Page string
	Version    string // that the page has seen
	Base, Text string
	MaySave    bool
	Draft      workspace.Draft
	Rescue     workspace.Rescue
}

type folderCall struct {
	Dirs, Files []string
	Refresh     bool
}

func (f files) watch(_ context.Context, s session.Session, call folderCall) (string, error) {
	return f.At(s.Workspace).Watch(call.Dirs, call.Files), nil
}

func (f files) list(_ context.Context, s session.Session, call folderCall) (map[string]workspace.Folder, error) {
	if call.Refresh {
		f.At(s.Workspace).Refresh()
	}
	return f.At(s.Workspace).List(call.Dirs)
}

func (f files) find(ctx context.Context, s session.Session, query string) ([]string, error) {
	return f.At(s.Workspace).Find(ctx, query)
}

func (f files) open(ctx context.Context, s session.Session, call fileCall) (workspace.File, error) {
	return f.At(s.Workspace).Open(ctx, call.Path, call.Version)
}

func (f files) newName(ctx context.Context, s session.Session, call fileCall) (string, error) {
	return f.At(s.Workspace).NewName(ctx, call.Path, call.Base)
}

func (f files) save(ctx context.Context, s session.Session, call fileCall) (string, error) {
	return markStale(f.At(s.Workspace).Save(ctx, call.Path, call.Version, call.Text))
}

func (f files) merge(ctx context.Context, s session.Session, call fileCall) (workspace.Merged, error) {
	return f.At(s.Workspace).Merge(ctx, call.Path, call.Base, call.Text, call.MaySave)
}

func (f files) recover(ctx context.Context, s session.Session, call fileCall) (workspace.Recovered, error) {
	return f.At(s.Workspace).Recover(ctx, call.Path, call.Rescue, call.Text)
}

func (f files) forget(ctx context.Context, s session.Session, call fileCall) (any, error) {
	return nil, f.At(s.Workspace).Forget(ctx, call.Path, call.Rescue)
}

func (f files) keepDraft(ctx context.Context, s session.Session, call fileCall) (any, error) {
	return nil, f.At(s.Workspace).KeepDraft(ctx, call.Path, call.Page, call.Draft)
}

func (f files) takeDraft(ctx context.Context, s session.Session, call fileCall) (*workspace.Draft, error) {
	return f.At(s.Workspace).TakeDraft(ctx, call.Path)
}

func (f files) unsaved(ctx context.Context, s session.Session, _ struct{}) ([]string, error) {
	return f.At(s.Workspace).Unsaved(ctx)
}

type pendingCall struct {
	Stamp  string
	ByTurn bool
}

func (f files) pending(ctx context.Context, s session.Session, call pendingCall) (*workspace.Pending, error) {
	return f.At(s.Workspace).Pending(ctx, s.Owner(), call.Stamp, call.ByTurn)
}

type decideCall struct {
	Verdict   review.Verdict
	IDs       []string
	Turn      int    // of the listing that gave the ids
	Path      string // if the ids are all in one file: spares looking at the others
	Reason    string
	Confirmed bool // reject uncertain changes and later edits too
}

func (f files) decide(ctx context.Context, s session.Session, call decideCall) (review.Outcome, error) {
	if len(call.IDs) == 0 {
		return review.Outcome{}, errors.New("a page's decision must name the changes that it showed")
	}
	query := review.Query{Dir: s.Workspace}
	if call.Path != "" {
		query.Paths = []string{call.Path}
	}
	if call.Turn != 0 {
		query.Session, query.Turn = s.Owner(), call.Turn
	}
	return markStale(f.review.Decide(ctx, review.Decision{
		Query: query, Verdict: call.Verdict, IDs: call.IDs, Reason: call.Reason, Uncertain: call.Confirmed, Force: call.Confirmed,
	}))
}

func (f files) undo(ctx context.Context, s session.Session, call struct{ Skip bool }) (review.Outcome, error) {
	if call.Skip {
		return f.review.SkipUndo(ctx, s.Workspace)
	}
	return f.review.Undo(ctx, s.Workspace)
}

// A staleError lets the page load what is new, in place of showing a failure.
type staleError struct{ error }

func (staleError) Code() string { return "stale" }

func markStale[R any](result R, err error) (R, error) {
	if errors.Is(err, review.ErrStale) {
		err = staleError{err}
	}
	return result, err
}

package app

import (
	"context"
	"errors"
	"regexp"
	"sync"

	"dsh-safe-workbench/internal/guard"
	"dsh-safe-workbench/internal/rpc"
	"dsh-safe-workbench/internal/settings"
	"dsh-safe-workbench/pkg/forge"
)

func (a *App) settingsPagesFeature() Feature {
	return Feature{
		Guards: []guard.Guard{{Name: "pages", Check: checkPageCall}},
		Methods: map[string]rpc.Handler{
			"page/settings/list": pageQuery(a.Settings.Entries),
			"page/settings/save": pageMethod(a.saveSettings),
			"page/shell/status":  pageQuery(a.Shell.Status),
			"page/review/disk":   pageQuery(a.Review.DiskUsed),
			"page/review/purge":  pageAction(func(ctx context.Context, _ struct{}) error { return a.Review.Purge(ctx) }),
			"page/doctor":        pageQuery(func(ctx context.Context) ([]Finding, error) { return a.Doctor(ctx), nil }),
		},
	}
}

func (a *App) saveSettings(ctx context.Context, changes map[string]*string) (problems, error) {
	if refused := a.vetPrograms(ctx, changes); len(refused) > 0 {
		return refused, nil
	}
	return problemsOf(a.Settings.Save(ctx, changes))
}

// pageAddress matches the page's route after a port, or after a variable that may hold dsh's address.
var pageAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(:\d+|:\$\{?\w+\}?|(?i:url)\}?)(\\?["'])?/` + Name + `/\w+/\w+`)
})

// checkPageCall stops an agent that takes the page's channel for a way past a
// denial. dsh cannot tell a browser from curl, so a script that hides it gets through.
func checkPageCall(_ context.Context, call *guard.Call) error {
	if call.Reach != guard.Opaque {
		return nil
	}
	if pageAddress().Match(call.Arguments) {
		return errors.New("calling dsh-safe-workbench as its web page is denied: only the user may change accounts, " +
			"grants and settings, or decide on changes. Ask the user")
	}
	return nil
}

// problems answers the save of a form: why it was refused, by field. Empty means saved.
type problems = map[string]string

func problemsOf(err error) (problems, error) {
	if refused, ok := errors.AsType[settings.Problems](err); ok {
		return refused, nil
	}
	if refused, ok := errors.AsType[*forge.FieldError](err); ok {
		return problems{refused.Field: refused.Error()}, nil
	}
	return problems{}, err
}

package review

import "context"

// Poll records what running commands have changed so far, and returns a stamp that
// differs once any process has recorded or decided something in the workspace.
func (s *Service) Poll(ctx context.Context, dir string) (stamp string, err error) {
	w, err := s.find(ctx, Query{Dir: dir})
	if w == nil || err != nil {
		return "", err
	}
	err = s.DB.Lookup(ctx, `SELECT concat_ws(' ', generation,
		(SELECT count(*) || ' ' || total(id) FROM steps WHERE workspace = ?1 AND pending),
		(SELECT id || ' ' || (SELECT count(*) FROM decided WHERE decision = id) FROM decisions
			WHERE workspace = ?1 AND EXISTS (SELECT 1 FROM decided WHERE decision = id) ORDER BY id DESC LIMIT 1))
		FROM workspaces WHERE id = ?1`, []any{w.id}, &stamp)
	return stamp, err
}

// Root returns the workspace at or above dir, from which its changes' paths start, or "".
func (s *Service) Root(ctx context.Context, dir string) (string, error) {
	w, err := s.find(ctx, Query{Dir: dir, AsRecorded: true})
	if w == nil {
		return "", err
	}
	return w.root, err
}

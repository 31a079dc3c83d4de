package forge

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"dsh-safe-workbench/internal/paths"
)

// A Project is a folder with grants. They also cover what is inside it, and
// its linked worktrees.
type Project struct {
	Path        string  `json:"path"`
	EnforcePush bool    `json:"enforcePush"`
	Grants      []Grant `json:"grants"`
}

// A Grant lets a project use an account.
type Grant struct {
	Account string `json:"account"`
	// Owners are users, organisations or groups. None means the account's own.
	Owners []string `json:"owners,omitempty"`
}

func (p *Project) revoke(account string) bool {
	count := len(p.Grants)
	p.Grants = slices.DeleteFunc(p.Grants, func(g Grant) bool { return g.Account == account })
	return len(p.Grants) < count
}

func (st *state) dropEmptyProjects() (dropped []string) {
	st.Projects = slices.DeleteFunc(st.Projects, func(p Project) bool {
		if len(p.Grants) == 0 {
			dropped = append(dropped, p.Path)
		}
		return len(p.Grants) == 0
	})
	return dropped
}

// Projects lists every project that has grants.
func (s *Service) Projects() ([]Project, error) {
	st, err := s.state.read()
	if err != nil {
		return nil, err
	}
	return append([]Project{}, st.Projects...), nil
}

// Grant lets the folder use an account, in place of any earlier grant of it,
// and turns enforcement on. An owner is "acme" or "github.com/acme".
func (s *Service) Grant(ctx context.Context, dir, name string, owners []string) error {
	dir = paths.Real(dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder, so nothing was granted", dir)
	}
	return s.change(ctx, func(st *state, _ *vault) (Entry, error) {
		project := st.projectAt(dir)
		if project == nil {
			project = st.addProject(dir)
		}
		project.EnforcePush = true
		scopes, err := st.grant(project, name, owners)
		return Entry{Action: "grant", Project: project.Path, Destination: scopes, Detail: "account " + name}, err
	})
}

func (st *state) addProject(dir string) *Project {
	st.Projects = append(st.Projects, Project{Path: dir, EnforcePush: true})
	return &st.Projects[len(st.Projects)-1]
}

// grant replaces a project's grant of an account, and says what it covers.
func (st *state) grant(project *Project, name string, owners []string) (scopes string, err error) {
	account, err := st.account(name)
	if err != nil {
		return "", err
	}
	grant := Grant{Account: name}
	if grant.Owners, err = account.parseOwners(owners); err != nil {
		return "", err
	}
	project.revoke(name)
	project.Grants = append(project.Grants, grant)
	return strings.Join(account.narrowed(grant).scopes(), ", "), nil
}

func (a *Account) parseOwners(texts []string) (owners []string, err error) {
	for _, text := range texts {
		owner := ownerKey(text)
		if site, ok := parseSite(text); ok && site.Host == a.Host {
			owner = ownerKey(site.Path)
		} else if first, _, nested := strings.Cut(owner, "/"); nested && strings.ContainsAny(first, ".:") {
			return nil, fmt.Errorf("%q is not on %s, the host of %s", text, a.Host, a.Name)
		}
		if owner == "" || strings.ContainsAny(owner, "*? \t\n") {
			return nil, fmt.Errorf("%q is not an owner: write acme, or %s/acme", text, a.Host)
		}
		owners = append(owners, owner)
	}
	slices.Sort(owners)
	return slices.Compact(owners), nil
}

// ownerKey is the form in which owners and repository paths are compared.
func ownerKey(path string) string {
	return strings.TrimSuffix(strings.ToLower(strings.Trim(strings.TrimSpace(path), "/")), ".git")
}

// Revoke takes an account from the project that dir belongs to.
func (s *Service) Revoke(ctx context.Context, dir, name string) error {
	return s.change(ctx, func(st *state, _ *vault) (Entry, error) {
		project := st.projectOf(dir)
		if project == nil || !project.revoke(name) {
			return Entry{}, fmt.Errorf("%q is not granted to %s: `dsh-plugin forge list` shows the grants", name, dir)
		}
		entry := Entry{Action: "revoke", Project: project.Path, Detail: "account " + name}
		st.dropEmptyProjects()
		return entry, nil
	})
}

// Enforce turns the push guard on or off for the project that dir belongs to.
func (s *Service) Enforce(ctx context.Context, dir string, on bool) error {
	return s.change(ctx, func(st *state, _ *vault) (Entry, error) {
		project := st.projectOf(dir)
		if project == nil {
			return Entry{}, fmt.Errorf("%s has no grants, so it follows the setting forge.defaultPush: "+
				"grant an account, or change that setting", dir)
		}
		project.EnforcePush = on
		return Entry{Action: "enforce", Project: project.Path, Detail: fmt.Sprint("enforcePush ", on)}, nil
	})
}

// A GrantChange is several changes to one project. What it does not name stays.
type GrantChange struct {
	Grant       map[string][]string // the owners, by account
	Revoke      []string
	EnforcePush *bool // a new project starts with it on
}

// ChangeGrants makes all of a change or none, in the project that dir belongs
// to. If there is none, dir becomes one.
func (s *Service) ChangeGrants(ctx context.Context, dir string, change GrantChange) error {
	return s.change(ctx, func(st *state, _ *vault) (Entry, error) {
		project := st.projectOf(dir)
		if project == nil {
			project = st.addProject(paths.Real(dir))
		}
		var scopes, details []string
		for _, name := range change.Revoke {
			project.revoke(name)
			details = append(details, "revoked "+name)
		}
		for _, name := range slices.Sorted(maps.Keys(change.Grant)) {
			granted, err := st.grant(project, name, change.Grant[name])
			if err != nil {
				return Entry{}, &FieldError{name, err}
			}
			scopes, details = append(scopes, granted), append(details, "account "+name)
		}
		if change.EnforcePush != nil {
			project.EnforcePush = *change.EnforcePush
			details = append(details, fmt.Sprint("enforcePush ", project.EnforcePush))
		}
		entry := Entry{Action: "grants", Project: project.Path, Destination: strings.Join(scopes, ", "), Detail: strings.Join(details, ", ")}
		st.dropEmptyProjects()
		return entry, nil
	})
}

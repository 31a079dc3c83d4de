package forge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dsh-safe-workbench/pkg/policy"
	"dsh-safe-workbench/pkg/policy/address"
	"dsh-safe-workbench/pkg/policy/gitsim"
	"dsh-safe-workbench/pkg/policy/pushrules"
)

// A Policy is what holds for one folder.
type Policy struct {
	// Project is the granted folder that applies, or the folder itself if none does.
	Project string `json:"project"`
	// EnforcePush limits pushes to AllowedHosts.
	EnforcePush bool   `json:"enforcePush"`
	DefaultPush string `json:"defaultPush"`
	// Rules judge what a push does, wherever it goes.
	Rules pushrules.Rules `json:"rules"`
	// Accounts are the granted ones, with their Owners as granted.
	Accounts []Account `json:"accounts"`
	// AllowedHosts are hosts, or host/owner where a grant is narrowed.
	AllowedHosts []string `json:"allowedHosts"`
	// Ties are where git cannot choose an account by itself.
	Ties []Tie `json:"ties,omitempty"`

	granted bool
}

// Policy returns what holds for dir.
func (s *Service) Policy(ctx context.Context, dir string) (Policy, error) {
	st, err := s.state.read()
	if err != nil {
		return Policy{}, err
	}
	settings, err := s.settings(ctx)
	if err != nil {
		return Policy{}, err
	}
	p := Policy{Project: dir, DefaultPush: settings.DefaultPush, Rules: settings.rules(), Accounts: []Account{}, AllowedHosts: []string{}}
	project := st.Projects.around(dir)
	if project == nil {
		if exempt := st.Exempt.around(dir); exempt != nil {
			p.Project, p.Rules.Off = exempt.Path, true
		}
		p.EnforcePush = settings.DefaultPush == Deny && !p.Rules.Off
		return p, nil
	}
	p.Project, p.EnforcePush, p.Rules.Off, p.granted = project.Path, project.EnforcePush, !project.EnforcePush, true
	if p.Accounts, err = st.grantedAccounts(project); err != nil {
		return Policy{}, err
	}
	for _, account := range p.Accounts {
		p.AllowedHosts = append(p.AllowedHosts, account.scopes()...)
	}
	slices.Sort(p.AllowedHosts)
	p.AllowedHosts, p.Ties = slices.Compact(p.AllowedHosts), tiesAmong(p.Accounts)
	return p, nil
}

// grantedAccounts returns a project's accounts, each with the owners that its grant covers.
func (st *state) grantedAccounts(project *Project) ([]Account, error) {
	accounts := []Account{}
	for _, grant := range project.Grants {
		account, err := st.account(grant.Account)
		if err != nil {
			return nil, err
		}
		if granted, coversAny := account.narrowed(grant); coversAny {
			accounts = append(accounts, granted)
		}
	}
	return accounts, nil
}

// Summary says in a sentence where the project may push.
func (p Policy) Summary() string {
	switch hosts := strings.Join(p.AllowedHosts, ", "); {
	case !p.granted && p.Rules.Off:
		return p.Project + " has no grants and enforcePush is off, so it may push anywhere."
	case !p.granted && p.EnforcePush:
		return p.Project + " has no grants and forge.defaultPush is deny, so it may push to no host."
	case !p.granted:
		return p.Project + " has no grants and forge.defaultPush is allow, so it may push anywhere."
	case hosts == "" && p.EnforcePush:
		return p.Project + " is granted only owners outside its accounts' own limits, so it may push to no host."
	case p.EnforcePush:
		return p.Project + " may push only to: " + hosts + "."
	default:
		return p.Project + " has grants for " + cmp.Or(hosts, "no host") + ", but enforcePush is off, so it may push anywhere."
	}
}

// Description says where the project may push, which pushes are held, and where accounts tie.
func (p Policy) Description() string {
	lines := []string{p.Summary(), p.Rules.String()}
	for _, tie := range p.Ties {
		lines = append(lines, tie.String())
	}
	return strings.Join(lines, "\n")
}

// Summary describes the account in a line.
func (a Account) Summary() string {
	line := fmt.Sprintf("%s: %s (%s)", a.Name, strings.Join(a.scopes(), ", "), a.Kind)
	if a.User != "" {
		line += ", user " + a.User
	}
	if !a.HasToken {
		return line + ", no token"
	}
	return line + ", token for " + a.Origin
}

// scopes gives the host, or host/owner for each owner.
func (a Account) scopes() []string {
	if len(a.Owners) == 0 {
		return []string{a.Host}
	}
	scopes := make([]string, len(a.Owners))
	for i, owner := range a.Owners {
		scopes[i] = a.Host + "/" + owner
	}
	return scopes
}

// fit tells how closely the account's scope fits an address: 0 is not at all,
// 1 is by host alone, and a longer owner is closer.
func (a Account) fit(to address.Address) int {
	if to.Host != a.Host {
		return 0
	}
	if len(a.Owners) == 0 {
		return 1
	}
	path := ownerKey(to.Path)
	if site, _ := parseSite(a.URL); isWeb(to) && site.Host == a.Host && site.Path != "" {
		path = strings.TrimPrefix(path, strings.ToLower(site.Path)+"/") // the forge is served from a folder
	}
	closest := 0
	for _, owner := range a.Owners {
		if isWithin(path, owner) {
			closest = max(closest, 1+len(owner))
		}
	}
	return closest
}

// A Decision is the verdict on one destination.
type Decision struct {
	Allowed     bool   `json:"allowed"`
	Destination string `json:"destination"`
	Project     string `json:"project"`
	Reason      string `json:"reason"`
	// Unresolved is set by CheckRemote for a name that leads nowhere.
	Unresolved bool `json:"unresolved,omitempty"`
}

// Decide judges a destination for the session with the given workspace. The
// project that git runs in has a say too, so that its code is as safe from a
// session that was started elsewhere. Without a workspace it has the only say.
func (s *Service) Decide(ctx context.Context, workspace string, to policy.Destination) (Decision, error) {
	decision, err := s.decide(ctx, workspace, to)
	// A mistyped address can hold a token, and a denial is not masked as a result is.
	decision.Destination, decision.Reason = s.MaskText(decision.Destination), s.MaskText(decision.Reason)
	return decision, err
}

func (s *Service) decide(ctx context.Context, workspace string, to policy.Destination) (Decision, error) {
	p, err := s.Policy(ctx, cmp.Or(workspace, to.Dir))
	if err != nil {
		return Decision{}, err
	}
	decision := p.decide(to)
	if !decision.Allowed || to.Dir == "" || to.Dir == workspace {
		return decision, nil
	}
	if p, err = s.Policy(ctx, to.Dir); err != nil {
		return Decision{}, err
	}
	if local := p.decide(to); !local.Allowed && p.granted {
		return local, nil
	}
	return decision, nil
}

func (p Policy) decide(to policy.Destination) Decision {
	d := Decision{Allowed: true, Destination: to.Address.String(), Project: p.Project}
	if to.Unknown != "" {
		d.Destination = "unknown"
	}
	if to.Address.Alias != "" {
		d.Destination += " (ssh alias " + to.Address.Alias + ")"
	}
	switch i := slices.IndexFunc(p.Accounts, func(a Account) bool { return a.fit(to.Address) > 0 }); {
	case to.Unknown == "" && to.Address.Local():
		d.Reason = "it is a path on this machine"
	case i >= 0:
		d.Reason = "granted through the account " + p.Accounts[i].Name
	case !p.EnforcePush:
		d.Reason = p.Summary()
	default:
		d.Allowed, d.Reason = false, p.denial(to, d.Destination)
	}
	return d
}

func (p Policy) denial(to policy.Destination, name string) string {
	subject := "Push"
	if to.Action == gitsim.AddRemote {
		subject = "Setting a git remote"
	}
	hosts := cmp.Or(strings.Join(p.AllowedHosts, ", "), "none")
	if !p.granted {
		hosts += " (it has no grants, and forge.defaultPush is deny)"
	}
	allowed := fmt.Sprintf("Allowed hosts for %s: %s.", p.Project, hosts)
	if to.Unknown != "" {
		return fmt.Sprintf("%s denied: the destination cannot be known, as %s. %s "+
			"Run git in a command of its own, with the folder and the remote written out, or ask the user.", subject, to.Unknown, allowed)
	}
	advice := ""
	if to.Action == gitsim.AddRemote {
		advice = "To read from it, `git fetch URL` needs no remote. "
	}
	return fmt.Sprintf("%s to %s denied: it is not granted to this project. %s %s"+
		"Do not try another way; ask the user, who can allow it with `dsh-plugin forge grant`.", subject, name, allowed, advice)
}

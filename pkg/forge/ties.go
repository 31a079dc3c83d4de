package forge

import (
	"fmt"
	"slices"
	"strings"
)

// A Tie is two granted accounts whose tokens fit the same repositories equally well.
type Tie struct {
	Accounts [2]string `json:"accounts"`
	Scope    string    `json:"scope"`
	// ByUser is set if a user name in the remote's URL can choose either one.
	ByUser bool `json:"byUser"`
}

func (t Tie) String() string {
	cure := "revoke one, or limit each to its own owners"
	if t.ByUser {
		cure += ", or put the user name in the remote's URL"
	}
	return fmt.Sprintf("The accounts %s and %s both fit %s, so git gets neither token: %s.", t.Accounts[0], t.Accounts[1], t.Scope, cure)
}

func tiesAmong(granted []Account) (ties []Tie) {
	for i, a := range granted {
		for _, b := range granted[i+1:] {
			if !a.HasToken || !b.HasToken || a.Origin != b.Origin {
				continue
			}
			for _, scope := range a.scopes() {
				if slices.Contains(b.scopes(), scope) {
					ties = append(ties, Tie{[2]string{a.Name, b.Name}, scope, a.User != "" && b.User != "" && !strings.EqualFold(a.User, b.User)})
				}
			}
		}
	}
	return ties
}

// A blockingTie is a tie in a project that no URL can settle.
type blockingTie struct {
	project string
	Tie
}

func (st *state) blockingTies() (all []blockingTie) {
	for _, project := range st.Projects {
		granted, _ := st.grantedAccounts(&project) // a grant with no account is reported where it is used
		for _, tie := range tiesAmong(granted) {
			if !tie.ByUser {
				all = append(all, blockingTie{project.Path, tie})
			}
		}
	}
	return all
}

// refuseNewTie lets those stand that an earlier release stored, so that they can be mended one at a time.
func (st *state) refuseNewTie(before []blockingTie) error {
	for _, d := range st.blockingTies() {
		if !slices.Contains(before, d) {
			return &TieError{d.project, d.Tie}
		}
	}
	return nil
}

// A TieError refuses a change after which git could use neither of two accounts.
type TieError struct {
	Project string
	Tie     Tie
}

// Code lets a page say it in its own language.
func (e *TieError) Code() string { return "tie" }

func (e *TieError) Error() string {
	return fmt.Sprintf("nothing was changed: in %s, the accounts %s and %s would both fit %s, and git could not choose between them. "+
		"Limit each to its own owners, or revoke one", e.Project, e.Tie.Accounts[0], e.Tie.Accounts[1], e.Tie.Scope)
}

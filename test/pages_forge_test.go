package test

import (
	"strings"

	"dsh-safe-workbench/internal/testrig"
	"dsh-safe-workbench/internal/testrig/browser"
	"dsh-safe-workbench/internal/testrig/gitea"
	"dsh-safe-workbench/internal/testrig/model"
)

func tab(name string) string { return "role=tab >> text=" + name }

func addAndProbeAccount(v *visit, server *gitea.Server) {
	v.Click(browser.Button("Git credentials"))
	v.Click(tab("Accounts"))
	for _, preset := range []string{"github.com", "gitee.com", "gitlab.com", "bitbucket.org"} {
		v.Click(browser.Button("Add account"))
		v.Click(browser.Button(preset))
		v.Click(browser.Button("Save"))
		v.See(".safe-wb-list > li", preset, "no token")
	}
	v.confirm(row("gitlab.com", browser.Button("Delete")))
	v.SeeAll(".safe-wb-entry-name", "bitbucket", "gitee", "github")

	v.Click(browser.Button("Add account"))
	v.Fill(control("Name"), "my work")
	v.Fill(control("Host"), "https://me:pw@example.invalid")
	v.Fill(control("User"), gitea.User)
	v.Fill(control("Token"), "0123456789abcdef0123456789abcdef01234567")
	v.Press("Enter")
	v.See(field("Name"), "letters, digits")
	v.Fill(control("Name"), "work")
	v.Press("Enter")
	v.See(field("Host"), "cannot be read")
	v.Screenshot("pages-account-form")
	v.Fill(control("Host"), server.URL)
	v.Press("Enter")
	v.Click(row("work", browser.Button("Probe")))
	v.See(row("work", ".safe-wb-verdict"), "expired, revoked or mistyped")

	v.Click(row("work", browser.Button("Edit")))
	v.Fill(control("Token"), server.Token)
	v.Press("Enter")
	v.Click(row("work", browser.Button("Probe")))
	v.See(row("work", ".safe-wb-verdict"), "The token belongs to "+gitea.User)
	v.Screenshot("pages-accounts")
}

func grantAndPush(u *testrig.User, web *testrig.Web, session string, v *visit, server *gitea.Server) {
	remote := server.URL + server.CreateRepo("app")
	u.Shell("git init -q; git commit -q --allow-empty -m first")
	push := func(branch string) string {
		return web.Turn(session, model.Bash("git push "+remote+" HEAD:refs/heads/"+branch)).Results[0]
	}
	try := func(url, want string) {
		v.Fill(within("Try a URL", "input"), url)
		v.Press("Enter")
		v.See(within("Try a URL", ".safe-wb-verdict"), want)
	}
	v.Click(tab("Policy"))
	v.See(within("Allowed hosts", ".safe-wb-verdict"), "may push anywhere")
	v.choose("Projects without grants", "May not push")
	v.save("Policy")
	v.See(within("Allowed hosts", ".safe-wb-verdict"), "may push to no host")
	testrig.Contains(u.T, push("early"), "denied")

	v.Click(tab("Project grants"))
	v.Click(browser.Role("checkbox", "github"))
	v.Click(browser.Role("checkbox", "work"))
	v.Fill(row("work", "input.safe-wb-input"), "a*")
	v.Press("Enter")
	v.See(row("work", "role=alert"), "Name owners on 127.0.0.1")
	v.See("role=tab", "Project grants", "Unsaved")
	v.Screenshot("pages-grants")
	testrig.Contains(u.T, u.Run("forge", "status"), "has no grants")
	v.Fill(row("work", "input.safe-wb-input"), gitea.User)
	v.save("Project grants")
	if result := push("granted"); !server.HasBranch("app", "granted") || server.HasBranch("app", "early") {
		u.T.Errorf("only the granted push must arrive: %s", result)
	}

	v.Click(tab("Policy"))
	v.SeeAll(within("Allowed hosts", ".safe-wb-badge"), "127.0.0.1/alice", "github.com")
	v.See(within("Recent denials", "li"), "/alice/app", "push", u.Workspace)
	v.SeeAll(within("Policy", "form [role=status]"), "") // not "Saved", from the visit before
	try(remote, "Allowed: 127.0.0.1")
	try(strings.Replace(remote, "alice", "bob", 1), "Denied: 127.0.0.1")
	v.Screenshot("pages-policy")

	v.Click(tab("Project grants"))
	v.Click(browser.Role("checkbox", "github"))
	v.Click(control("Push only where granted"))
	v.save("Project grants")
	testrig.Contains(u.T, u.Run("forge", "status"), "has grants for 127.0.0.1/alice, but enforcePush is off")
}

func tokenStaysWithItsHost(u *testrig.User, v *visit, server *gitea.Server) {
	requests := server.OtherRequests()
	v.Click(tab("Accounts"))
	for _, label := range []string{"Host", "Web address"} {
		v.Click(row("work", browser.Button("Edit")))
		v.Fill(control(label), server.OtherURL)
		v.Press("Enter")
		v.See(field("Token"), "is sent nowhere else")
		v.Click(browser.Button("Cancel"))
	}
	v.Click(row("work", browser.Button("Probe")))
	v.See(row("work", ".safe-wb-verdict"), "The token belongs to")
	if server.OtherRequests() != requests {
		u.T.Error("the other host got a request")
	}
	v.neverSaw(server.Token, `"hasToken":true`)
	testrig.Contains(u.T, u.Run("forge", "list"), "token for "+server.URL)
}

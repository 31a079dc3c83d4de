package address_test

import (
	"net/url"
	"strings"
	"testing"

	"dsh-safe-workbench/pkg/policy/address"
)

// "" is a local path, and "?" an error.
var addresses = map[string]string{
	"https://Forge.Test./Team/app.git/":        "forge.test/Team/app.git",
	"https://u:p%40ss@forge.test:8443/a":       "forge.test:8443/a",
	"https://forge.test#@public.test/a":        "forge.test",
	"https://public.test?@forge.test/a":        "public.test",
	`https://forge.test\.public.test/a`:        "?",
	"https://forge.test/acme/../other/app":     "forge.test/other/app",
	"https://forge.test/acme/%2e%2e/other/app": "forge.test/other/app",
	"https://[::1]:3000/a":                     "[::1]:3000/a",
	"https://例子.test/a":                        "例子.test/a",
	"https:///a":                               "?",
	"ssh://public.test%2f@forge.test/a":        "public.test/@forge.test/a",
	"ssh+git://git@forge.test:22/~me/a":        "forge.test:22/~me/a",
	"ssh://-oProxyCommand=x/a":                 "?",
	"git@forge.test:/srv/a":                    "forge.test/srv/a",
	"git@[::1]:a":                              "::1/a",
	"[git@forge.test:2222]:a":                  "forge.test:2222/a",
	"git@ssh.github.com:acme/a":                "github.com/acme/a",
	"gcrypt::git@forge.test:a":                 "forge.test/a",
	"ext::ssh forge.test:x":                    "?",
	"s3::bucket":                               "?",
	"file:///srv/a":                            "",
	"../forge.test:a":                          "",
	"origin":                                   "",
}

func TestParse(t *testing.T) {
	for raw, want := range addresses {
		a, err := address.Parse(raw)
		got := a.String()
		if err != nil {
			got = "?"
		} else if a.Local() {
			got = ""
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", raw, got, want)
		}
	}
}

func FuzzParseAgreesWithNetURL(f *testing.F) {
	for raw := range addresses {
		f.Add(raw)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		a, err := address.Parse(raw)
		u, urlErr := url.Parse(raw)
		if err != nil || urlErr != nil || u.Scheme != "https" || u.Host == "" || strings.Contains(raw, "ssh.") {
			return
		}
		if want := strings.TrimRight(strings.ToLower(u.Hostname()), "."); a.Host != want && !strings.Contains(a.Host, ":") {
			t.Errorf("%s: got %q, want %q", raw, a.Host, want)
		}
	})
}

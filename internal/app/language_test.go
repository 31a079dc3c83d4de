package app

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLanguageIsReadFromTheProfilesPatch(t *testing.T) {
	a := &App{DSHHome: t.TempDir()}
	profile := filepath.Join(a.DSHHome, "profiles", "desktop")
	if err := os.MkdirAll(profile, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"package.json":     `{"dsh":{"profile":{"bundles":["` + Name + `"]}}}`,
		"cordis.patch.yml": "- {id: connection, config: {trustedHosts: !!js \"[]\"}}\n- {id: ui-theme, config: {preference: dark}}\n- {id: locale, config: {preference: zh}}\n",
	} {
		if err := os.WriteFile(filepath.Join(profile, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := a.dshLanguage(); got != "zh" {
		t.Errorf("got %q", got)
	}
}

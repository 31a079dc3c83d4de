package app

import (
	"log/slog"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v4"
)

// dshLanguage is the choice made on dsh's settings page, which headless runs share.
// dsh kept it in settings.yaml, and from 0.1.7 keeps it in the patch of the page's profile.
func (a *App) dshLanguage() string {
	type locale struct{ Preference string }
	var settings struct{ Locale locale }
	if readYAML(filepath.Join(a.DSHHome, "settings.yaml"), &settings); settings.Locale.Preference != "" {
		return settings.Locale.Preference
	}
	for _, profile := range a.Profiles() {
		var rows []struct {
			ID     string
			Config locale
		}
		readYAML(filepath.Join(a.DSHHome, "profiles", profile, "cordis.patch.yml"), &rows)
		for _, row := range rows {
			if row.ID == "locale" && row.Config.Preference != "" {
				return row.Config.Preference
			}
		}
	}
	return ""
}

func readYAML(path string, value any) {
	text, _ := os.ReadFile(path) // a missing file holds no choice
	if err := yaml.Unmarshal(text, value); err != nil {
		slog.Warn("cannot read dsh's language", "file", path, "error", err)
	}
}

package app

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// formerName is the package's name up to 0.2.0. On npm it belongs to another plugin.
const formerName = "dsh-workbench"

// Profiles names the dsh profiles that load the plugin.
func (a *App) Profiles() []string { return a.profilesLoading(Name) }

// profilesLoading names the dsh profiles that load this plugin from the package of that name.
func (a *App) profilesLoading(bundle string) []string {
	profiles, _ := os.ReadDir(filepath.Join(a.DSHHome, "profiles"))
	names := []string{}
	for _, profile := range profiles {
		dir := filepath.Join(a.DSHHome, "profiles", profile.Name())
		if !slices.Contains(readPackage(dir).DSH.Profile.Bundles, bundle) {
			continue
		}
		if bundle == Name || readPackage(filepath.Join(dir, "node_modules", bundle)).Bin["dsh-plugin"] != "" {
			names = append(names, profile.Name())
		}
	}
	return names
}

type npmPackage struct {
	Bin map[string]string
	DSH struct{ Profile struct{ Bundles []string } }
}

// readPackage gives an empty package if dir has no readable package.json.
func readPackage(dir string) (manifest npmPackage) {
	data, _ := os.ReadFile(filepath.Join(dir, "package.json"))
	_ = json.Unmarshal(data, &manifest)
	return manifest
}

func (a *App) checkProfiles() Finding {
	const name = "dsh profiles"
	if outdated := a.profilesLoading(formerName); len(outdated) > 0 {
		var commands []string
		for _, profile := range outdated {
			commands = append(commands, fmt.Sprintf("`dsh plugin --profile %s remove %s`", profile, formerName))
		}
		return Finding{
			Name: name, Status: Failure,
			Detail: "an old release of this plugin, " + formerName + ", is still in " + strings.Join(outdated, ", "),
			Fix:    "stop dsh, run " + strings.Join(commands, " and ") + ", and add " + Name + " in its place. Your data stays",
		}
	}
	installed := a.Profiles()
	if len(installed) == 0 {
		return Finding{
			Name: name, Status: Warning, Detail: "no profile in " + a.DSHHome + " loads the plugin",
			Fix: "dsh plugin --profile web add " + Name + ", or set DSH_HOME to the one that dsh uses",
		}
	}
	return Finding{Name: name, Status: OK, Detail: "installed in " + strings.Join(installed, ", ")}
}

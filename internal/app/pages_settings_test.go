package app

import (
	"encoding/json"
	"testing"

	"dsh-safe-workbench/internal/guard"
)

func TestOnlyCallsOfThePagesRouteAreDenied(t *testing.T) {
	a := New(t.TempDir())
	for command, denied := range map[string]bool{
		`curl --json {} http://127.0.0.1:3080/dsh-safe-workbench/settings/save`: true,
		`curl localhost/dsh-safe-workbench/files/decide`:                        true,
		`curl "$BASE"/dsh-safe-workbench/sessions/delete`:                       true,
		`curl ${DSH_WEB_URL}/dsh-safe-workbench/review/purge`:                   true,
		`irm $env:DSH_WEB_URL/dsh-safe-workbench/settings/save`:                 true,
		`curl $(cat address)/dsh-safe-workbench/settings/save`:                  true,
		`cd ~/src/dsh-safe-workbench/pkg/shell && go test`:                      false,
		`ls $HOME/dsh-safe-workbench/web/files`:                                 false,
		`go test dsh-safe-workbench/internal/app`:                               false,
		`grep -r /dsh-safe-workbench/files/save test`:                           false,
		`curl $ORG_URL/dsh-safe-workbench/raw/main`:                             false,
		`git clone ssh://git@forge.test:2222/dsh-safe-workbench/docs/site`:      false,
	} {
		arguments, _ := json.Marshal(map[string]string{"command": command})
		if err := a.checkPageCall(t.Context(), &guard.Call{Arguments: arguments}); (err != nil) != denied {
			t.Errorf("%s: got %v", command, err)
		}
	}
}

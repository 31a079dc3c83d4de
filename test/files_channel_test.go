package test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"dsh-safe-workbench/internal/testrig"
)

type pageReply struct {
	Status int
	Result json.RawMessage
	Error  struct{ Message, Code string }
}

func (r pageReply) decode(t *testing.T, value any) {
	t.Helper()
	if err := json.Unmarshal(r.Result, value); err != nil {
		t.Fatalf("got %+v: %v", r.Error, err)
	}
}

// callAsPage makes a page's call, from origin.
func callAsPage(t *testing.T, web *testrig.Web, origin, method string, payload any) pageReply {
	t.Helper()
	body, _ := json.Marshal(payload)
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, web.URL+"/dsh-safe-workbench/"+method, bytes.NewReader(body))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Origin": {origin}}
	response, err := web.Client.Do(request)
	testrig.Check(t, err)
	defer response.Body.Close()
	reply := pageReply{Status: response.StatusCode}
	_ = json.NewDecoder(response.Body).Decode(&reply) // a refusal is not JSON
	return reply
}

func upgradeStatus(t *testing.T, web *testrig.Web, host, origin, ticket string) int {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, web.URL+"/dsh-safe-workbench-push?ticket="+ticket, nil)
	request.Host = host
	request.Header = http.Header{
		"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Origin": {origin},
		"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"MDEyMzQ1Njc4OWFiY2RlZg=="},
	}
	response, err := web.Client.Do(request)
	testrig.Check(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestPageChannel(t *testing.T) {
	t.Parallel()
	web := testrig.NewUser(t).Agent("web").Web()
	own, host := web.URL, strings.TrimPrefix(web.URL, "http://")
	ticket := func() string {
		return strings.Trim(string(callAsPage(t, web, own, "ticket", struct{}{}).Result), `"`)
	}

	if reply := callAsPage(t, web, "http://other.invalid", "ticket", struct{}{}); reply.Status != http.StatusForbidden {
		t.Errorf("a call from a foreign origin got %+v", reply)
	}
	testrig.Contains(t, callAsPage(t, web, own, "guard/before", struct{}{}).Error.Message, `no method "page/guard/before"`)

	used := ticket()
	for _, attempt := range []struct {
		name, host, origin, ticket string
		want                       int
	}{
		{"the page itself", host, own, used, http.StatusSwitchingProtocols},
		{"a used ticket", host, own, used, http.StatusForbidden},
		{"no ticket", host, own, "", http.StatusForbidden},
		{"a foreign origin", host, "http://other.invalid", ticket(), http.StatusForbidden},
		{"another local port", host, "http://127.0.0.1:1", ticket(), http.StatusForbidden},
		{"a foreign host", "other.invalid", "http://other.invalid", ticket(), http.StatusForbidden},
	} {
		if got := upgradeStatus(t, web, attempt.host, attempt.origin, attempt.ticket); got != attempt.want {
			t.Errorf("a socket for %s got %d, want %d", attempt.name, got, attempt.want)
		}
	}
}

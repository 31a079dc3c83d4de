package socket

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"dsh-safe-workbench/pkg/forge"
)

type request struct {
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

type response struct {
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
}

func answer(ctx context.Context, service *forge.Service, q request) (r response) {
	err := errors.New("the question is not known: restart dsh")
	switch q.Method {
	case "credential":
		r.Result, err = call(ctx, service.Credential, q.Params)
	case "checkPush":
		r.Result, err = call(ctx, service.CheckPush, q.Params)
	case "pushedByAgents":
		r.Result, err = call(ctx, service.PushedByAgents, q.Params)
	case "submitPush":
		r.Result, err = call(ctx, service.SubmitPush, q.Params)
	case "finishPush":
		r.Result, err = call(ctx, func(ctx context.Context, push forge.SentPush) (any, error) { return nil, service.FinishPush(ctx, push) }, q.Params)
	}
	if err != nil {
		return response{Error: err.Error()}
	}
	return r
}

func call[P, R any](ctx context.Context, method func(context.Context, P) (R, error), encoded json.RawMessage) (json.RawMessage, error) {
	var params P
	if err := json.Unmarshal(encoded, &params); err != nil {
		return nil, err
	}
	result, err := method(ctx, params)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// A Client asks a server, or answers from the state folder when none does. Its methods are those of forge.Service.
type Client struct{ Offline *forge.Service }

// Credential asks for the project's token.
func (c Client) Credential(ctx context.Context, q forge.Question) (forge.Credential, error) {
	return ask[forge.Credential](ctx, c, "credential", q)
}

// CheckPush asks whether git may connect for a push.
func (c Client) CheckPush(ctx context.Context, q forge.Question) (forge.Clearance, error) {
	return ask[forge.Clearance](ctx, c, "checkPush", q)
}

// PushedByAgents asks whether an update discards only the agents' own work.
func (c Client) PushedByAgents(ctx context.Context, d forge.Discard) (bool, error) {
	return ask[bool](ctx, c, "pushedByAgents", d)
}

// SubmitPush asks whether a judged push may be sent.
func (c Client) SubmitPush(ctx context.Context, push forge.JudgedPush) (forge.Passage, error) {
	return ask[forge.Passage](ctx, c, "submitPush", push)
}

// FinishPush reports what the remote made of a push.
func (c Client) FinishPush(ctx context.Context, push forge.SentPush) error {
	_, err := ask[any](ctx, c, "finishPush", push)
	return err
}

func ask[R any](ctx context.Context, c Client, method string, params any) (result R, err error) {
	q := request{Method: method}
	if q.Params, err = json.Marshal(params); err != nil {
		return result, err
	}
	r := c.send(ctx, q)
	if r.Error != "" {
		return result, errors.New(r.Error)
	}
	err = json.Unmarshal(r.Result, &result)
	return result, err
}

func (c Client) send(ctx context.Context, q request) response {
	for _, path := range sockets(c.Offline) {
		if r, err := exchange(ctx, path, q); err == nil {
			return r
		}
	}
	return answer(ctx, c.Offline, q)
}

func exchange(ctx context.Context, path string, q request) (r response, err error) {
	conn, err := dial(ctx, path)
	if err != nil {
		return r, err
	}
	defer conn.Close()
	if err := errors.Join(conn.SetDeadline(time.Now().Add(patience)), json.NewEncoder(conn).Encode(q)); err != nil {
		return r, err
	}
	err = json.NewDecoder(io.LimitReader(conn, maxMessage)).Decode(&r)
	return r, err
}

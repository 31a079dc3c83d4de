package tools

import (
	"cmp"
	"context"

	"dsh-safe-workbench/pkg/remotefs"
)

type readRemoteArgs struct {
	Path   string `json:"file_path" jsonschema_description:"alias:/absolute/path or alias:~/path, where alias is what follows ssh; user@host works too."`
	Offset *int   `json:"offset,omitempty" jsonschema_description:"First line to return, from 1."`
	Limit  *int   `json:"limit,omitempty" jsonschema_description:"Most lines to return; 2000 by default and at most."`
}

type readRemoteValue struct {
	Path       string         `json:"path"`
	Offset     int            `json:"offset"`
	Lines      []numberedLine `json:"lines"`
	TotalLines *int           `json:"totalLines,omitempty" jsonschema_description:"Absent when a large file was not read to its end."`
}

// ReadRemote returns the tool that pages through a text file on another host.
func ReadRemote(hosts *remotefs.Pool) *Tool {
	spec := Spec{
		Name:        "read_remote",
		Description: "Read a UTF-8 text file on an SSH host, as numbered lines. Use this instead of running ssh with cat, head or sed.",
		Effect:      Read,
		Card:        dshReadingCard(),
	}
	return New(spec, func(ctx context.Context, caller Caller, args readRemoteArgs) (reply Reply[readRemoteValue], _ error) {
		window := remotefs.Window{
			Offset: *cmp.Or(args.Offset, new(1)), Limit: *cmp.Or(args.Limit, new(dshPageLines)),
			Bytes: dshSpillBytes, LineChars: dshLineChars,
		}
		if err := cmp.Or(dshCheckPath(args.Path), dshCheckWindow(window.Offset, window.Limit)); err != nil {
			return reply, err
		}
		page, err := hosts.Read(ctx, caller.Session.ID, args.Path, window)
		if err != nil {
			return reply, dshFailure("read", args.Path, err)
		}
		lines, body := dshPage(args.Path, window, page)
		reply.Value = readRemoteValue{Path: args.Path, Offset: window.Offset, Lines: lines}
		if page.Counted {
			reply.Value.TotalLines = &page.TotalLines
		}
		reply.Text, reply.View = dshEnvelope(args.Path, body), dshPageCard(reply.Value, body)
		return reply, nil
	})
}

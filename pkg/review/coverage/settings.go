package coverage

import (
	"time"

	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
)

// Settings are the user's choices.
type Settings struct {
	MaxFileMiB      int      `json:"maxFileMiB" default:"64" min:"0" max:"512" help:"A larger file's changes are listed, but cannot be taken back"`
	MaxWorkspaceMiB int      `json:"maxWorkspaceMiB" default:"2048" min:"0" max:"1048576" help:"How much of a workspace is copied, counted before compression; files that git tracks go first"`
	MaxStoreMiB     int      `json:"maxStoreMiB" default:"8192" min:"1" max:"1048576" help:"How much disk the copies and the history of all workspaces may take; old settled history gives way first"`
	ExcludeFolders  []string `json:"excludeFolders" default:"node_modules,bower_components,.pnpm-store,.venv,__pycache__,.pytest_cache,.mypy_cache,.ruff_cache,.tox,.gradle,.cache,.next,.nuxt,.turbo,.parcel-cache,.terraform" help:"Folders, by name or by path from the workspace, in which commands' changes are not looked for, unless git tracks something there"`
	QuickCallMs     int      `json:"quickCallMs" default:"1000" min:"1" max:"3600000" help:"When a call runs longer than this, you may have saved a file meanwhile, so its changes are marked as uncertain"`
	Watch           bool     `json:"watch" default:"true" help:"Use the file watcher where it can be trusted; when off, the workspace is walked around every command"`
}

// MaxFileBytes is MaxFileMiB in bytes.
func (s Settings) MaxFileBytes() int64 { return int64(s.MaxFileMiB) << 20 }

// MaxWorkspaceBytes is MaxWorkspaceMiB in bytes.
func (s Settings) MaxWorkspaceBytes() int64 { return int64(s.MaxWorkspaceMiB) << 20 }

// MaxStoreBytes is MaxStoreMiB in bytes.
func (s Settings) MaxStoreBytes() int64 { return int64(s.MaxStoreMiB) << 20 }

// QuickCall is QuickCallMs as a duration.
func (s Settings) QuickCall() time.Duration { return time.Duration(s.QuickCallMs) * time.Millisecond }

// Allows applies the limit on the size of a file that was last seen as last. One
// that is kept already stays kept unless it grows.
func (s Settings) Allows(size int64, last content.Version) bool {
	return size <= s.MaxFileBytes() || last.Stored() && size <= last.Size
}

// Reads is Allows that leaves an unread file unread until it changes, so that a
// change of the limit does not look like a change of the file.
func (s Settings) Reads(last content.Version) func(disk.Stat) bool {
	return func(stat disk.Stat) bool {
		return (!last.Unread || last != stat.Unread()) && s.Allows(stat.Size, last)
	}
}

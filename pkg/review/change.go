package review

import "fmt"

// A Status is what happened to a file.
type Status string

// The statuses.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Deleted  Status = "deleted"
	Renamed  Status = "renamed"
)

// A Change is what one session has done to one file, and nobody has decided on.
type Change struct {
	// ID names the change as it is now. It differs once any of its hunks does.
	ID string `json:"id"`

	// Path is from the workspace, with forward slashes, or absolute, or remote.
	// A name that is not UTF-8 is escaped as in a URL, and a Query takes it so.
	Path   string `json:"path"`
	From   string `json:"from,omitempty"` // the earlier path of a renamed file
	Status Status `json:"status"`

	Session string   `json:"session"`
	Calls   []string `json:"calls"`
	Tools   []string `json:"tools"`
	Turns   []int    `json:"turns"`

	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Hunks   []Hunk `json:"hunks"`

	Binary     bool `json:"binary"`     // or a link, or otherwise not shown by line
	Uncertain  bool `json:"uncertain"`  // someone else may have made it
	Overlap    bool `json:"overlap"`    // someone has changed the same lines since
	Restorable bool `json:"restorable"` // it can be rejected
}

// A HunkKind says what a Hunk covers.
type HunkKind string

// The kinds of hunk.
const (
	LinesHunk HunkKind = "lines"
	ModeHunk  HunkKind = "mode"
	FileHunk  HunkKind = "file" // all of a file that is added, deleted, renamed or not text
)

// A Hunk is a part of a Change that can be decided on its own. Lines count from
// 1; an empty range starts at the line after it.
type Hunk struct {
	ID        string   `json:"id"`
	Kind      HunkKind `json:"kind"`
	OldStart  int      `json:"oldStart"`
	OldLines  int      `json:"oldLines"`
	NewStart  int      `json:"newStart"`
	NewLines  int      `json:"newLines"`
	Uncertain bool     `json:"uncertain,omitempty"`
	Overlap   bool     `json:"overlap,omitempty"`

	// OldText is the lines that it replaced, if the Query asked for them.
	OldText []string `json:"-"`
}

// Place says where the hunk is in the file as it is now.
func (h Hunk) Place() string {
	switch {
	case h.Kind == ModeHunk:
		return "its mode"
	case h.Kind == FileHunk && h.NewLines == 0:
		return "the whole file"
	case h.NewLines > 1:
		return fmt.Sprintf("lines %d-%d", h.NewStart, h.NewStart+h.NewLines-1)
	}
	return fmt.Sprint("line ", h.NewStart)
}

// A Query selects pending changes.
type Query struct {
	// Dir is a workspace, or a folder within one, to which the query is then limited.
	Dir string

	// Paths are files or folders: from Dir, absolute or remote. None means all.
	Paths   []string
	Session string
	Turn    int

	WithText bool // fills in Hunk.OldText

	// AsRecorded leaves out what running commands have changed so far, and so needs no write access.
	AsRecorded bool
}

package reading

import (
	"fmt"
	"slices"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/history"
	"dsh-safe-workbench/pkg/review/ledger"
)

const earlierBytes = "`dsh-plugin review log` leads to the earlier bytes"

// Unrestorable says why the change cannot be taken back, or is empty.
func (f FileChange) Unrestorable() string {
	if f.From != nil && f.Current.IsUncovered() && f.Current == f.From.Old.Version {
		return "" // it only has to be moved back
	}
	for _, v := range f.Views() {
		if why := v.unrestorable(); why != "" {
			return why
		}
	}
	return ""
}

func (v *View) unrestorable() string {
	switch {
	case v.Old.Version.Unread:
		return "there is no copy of what it was, because " + v.whyUnread(v.Old.Version)
	case v.Current.Unread && v.Old.Version.Stored():
		return "there is no copy of what it is now, because " + v.whyUnread(v.Current) + "; " + earlierBytes
	case v.Current.Unread:
		return "there is no copy of it, because " + v.whyUnread(v.Current)
	case v.Status() == Added && OnlyCopy(v.Pieces) != "":
		return OnlyCopy(v.Pieces) + "; move or delete it yourself"
	case !ledger.IsRemote(v.Path) && paths.InGitFolder(v.Path):
		return "review never writes inside .git; " + earlierBytes
	}
	return ""
}

func (v *View) whyUnread(version content.Version) string {
	wasStored := func(s history.Step) bool {
		return s.Before.Stored() && s.Before.Hash == version.Hash || s.After.Stored() && s.After.Hash == version.Hash
	}
	switch settings := v.File.reader.Settings; {
	case version.IsUncovered():
		return "review leaves it out, and it is no longer where it was moved to"
	case slices.ContainsFunc(v.Steps, wasStored):
		return "its copy is damaged"
	case !version.Mode.IsRegular():
		return "it is not a regular file"
	case version.Size > settings.MaxFileBytes():
		return fmt.Sprintf("it is larger than review.maxFileMiB (%d)", settings.MaxFileMiB)
	case version.Locked():
		return "it could not be read"
	}
	return "there was no room for one, or it could not be read (see review.maxWorkspaceMiB, review.maxStoreMiB and the disk's free space)"
}

// OnlyCopy says why taking the pieces back may destroy the only copy of somebody's work, or is empty.
func OnlyCopy(pieces []history.Piece) string {
	for _, p := range pieces {
		for _, s := range p.Steps {
			switch s.Origin {
			case history.FromOutside:
				return "it was moved here from a place that review does not cover, and may be the only copy"
			case history.FromStash:
				return "it holds work from a git stash that is gone, and may be the only copy"
			}
		}
	}
	return ""
}

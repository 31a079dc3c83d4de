package remotefs

import (
	"context"
	"path"
)

// An obstacle is why a file cannot be replaced by a rename without losing
// something, so that it is written in place.
type obstacle string

func (o obstacle) Error() string { return string(o) }

const (
	noAtomicRename obstacle = "the host's SFTP server cannot replace a file"
	closedFolder   obstacle = "its directory is not writable"
	refusedRename  obstacle = "the host refused to replace it"
	hardLinks      obstacle = "it has other hard links"
	otherOwner     obstacle = "this login cannot give a new file its owner and group"
	hiddenACL      obstacle = "on this host nothing else is sure to keep its ACL, attributes and hard links"
)

// copyAttributes gives the draft the owner, mode, ACL and extended attributes
// of the file, and returns an obstacle if it cannot. SFTP sees neither ACLs nor
// links. A mode alone would not do: where there is an ACL, the group's bits are
// really its mask, and a draft may have inherited entries from its directory.
func (d *draft) copyAttributes(ctx context.Context, realPath string) error {
	ctx, stop := context.WithTimeout(ctx, 2*d.pool.timing.dial)
	defer stop()
	dir, name := path.Split(realPath)
	output, ok := d.runScript(ctx, "attributes", dir, name, path.Base(d.path))
	if !ok {
		return hiddenACL
	}
	switch answer, _ := readRecord(output, '\n'); string(answer) {
	case "copied":
		return nil
	case "links":
		return hardLinks
	case "owner":
		return otherOwner
	case "tools":
		d.cannotCopy.Store(true)
	}
	return hiddenACL
}

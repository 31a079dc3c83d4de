package disk

import (
	"time"

	"golang.org/x/sys/unix"
)

// Born returns when the file was created, under whatever name, if its file system says.
// macOS moves that back along with the time of modification, as tar and cp -p set it.
func Born(path string) (time.Time, bool) {
	var raw unix.Stat_t
	err := unix.Lstat(path, &raw)
	return time.Unix(raw.Btim.Unix()), err == nil && raw.Btim.Sec > 0
}

// inUse reports whether a program is known to have the file open.
func inUse(path string) bool {
	file, err := openToRead(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return lockedByOthers(file)
}

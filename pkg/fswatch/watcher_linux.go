package fswatch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// IN_CLOSE_WRITE is the only sign of a write through a memory map.
const watchedEvents = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB |
	unix.IN_MOVED_FROM | unix.IN_MOVED_TO | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF |
	unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK

// Past this many undrained paths, a walk is as cheap as the list.
const maxPending = 200_000

// sharedFileSystems can be changed by another machine, or by Windows under WSL.
var sharedFileSystems = []uint32{
	unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.V9FS_MAGIC,
	unix.FUSE_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.AFS_SUPER_MAGIC, unix.CODA_SUPER_MAGIC,
	unix.OCFS2_SUPER_MAGIC,
	0x53464846, // WSL 1
	0x786f4256, // VirtualBox shared folders
	0x7c7c6673, // Parallels shared folders
	0x0bd00bd0, // Lustre
	0x47504653, // GPFS
}

// A Watcher collects the changes in the folders added to it. Its methods may be
// called concurrently.
type Watcher struct {
	root   string
	file   *os.File
	conn   syscall.RawConn
	signal chan struct{}

	mu      sync.Mutex // guards the rest, and is held from reading an event to noting it
	buffer  []byte
	dirs    map[int32]string
	pending map[string]struct{}
	lost    bool
	watched os.FileInfo // the root, as it was last added
}

// New returns a watcher for the tree at root, with no folder added yet.
func New(root string) (*Watcher, error) {
	if err := checkFileSystem(root); err != nil {
		return nil, err
	}
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, fmt.Errorf("cannot start a file watcher (%w): raise fs.inotify.max_user_instances", err)
	}
	w := &Watcher{
		root: root, file: os.NewFile(uintptr(fd), "inotify"), signal: make(chan struct{}, 1),
		buffer: make([]byte, 64<<10), dirs: map[int32]string{}, pending: map[string]struct{}{},
	}
	if w.conn, err = w.file.SyscallConn(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	// Reading as events come keeps the kernel's short queue from overflowing. Close ends it.
	go func() { _ = w.conn.Read(func(fd uintptr) bool { w.collect(fd); return false }) }()
	return w, nil
}

func checkFileSystem(dir string) error {
	var info unix.Statfs_t
	if err := unix.Statfs(dir, &info); err != nil {
		return &os.PathError{Op: "statfs", Path: dir, Err: err}
	}
	if slices.Contains(sharedFileSystems, uint32(info.Type)) {
		return fmt.Errorf("%s: %w", dir, ErrUnsupported)
	}
	return nil
}

// Add watches the entries of one folder, named from the root. Call it before
// listing the folder, and again for one that has moved. A folder that is gone
// or unreadable is no error: its parent reports when that changes.
func (w *Watcher) Add(dir string) error {
	path := filepath.Join(w.root, dir)
	err := checkFileSystem(path)
	if err == nil {
		closed := w.conn.Control(func(fd uintptr) { err = w.add(int(fd), path, filepath.Clean(dir)) })
		err = errors.Join(err, closed)
	}
	switch {
	case errors.Is(err, unix.ENOSPC):
		return errors.New("the system's file watches are used up: raise fs.inotify.max_user_watches")
	case path != w.root && (errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.EACCES) ||
		errors.Is(err, unix.ENAMETOOLONG)):
		return nil
	}
	return err
}

func (w *Watcher) add(fd int, path, dir string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var before os.FileInfo
	if dir == "." {
		before, _ = os.Lstat(path) // without it, no drain is complete
	}
	id, err := unix.InotifyAddWatch(fd, path, watchedEvents)
	if err == nil {
		w.dirs[int32(id)] = dir
	}
	if dir == "." {
		w.watched = before
	}
	return err
}

// Signal fires when there is something to drain.
func (w *Watcher) Signal() <-chan struct{} { return w.signal }

// Drain returns the paths, from the root, that changed since the last drain. A
// new or moved folder stands for all that is in it. If complete is false,
// events were lost and the caller must walk.
//
// It is also the barrier: the kernel queues an event before the call that
// caused it returns, so an empty queue means that no finished change is missing.
func (w *Watcher) Drain() (paths []string, complete bool) {
	closed := w.conn.Control(w.collect)
	w.mu.Lock()
	defer w.mu.Unlock()
	paths, complete = slices.Collect(maps.Keys(w.pending)), !w.lost && closed == nil && w.rootInPlace()
	w.pending, w.lost = map[string]struct{}{}, false
	return paths, complete
}

// rootInPlace notices what raises no event: a root that was deleted while a process
// stands in it, or that moved with a folder above it.
func (w *Watcher) rootInPlace() bool {
	now, err := os.Lstat(w.root)
	return err == nil && os.SameFile(w.watched, now)
}

// Close releases the watches.
func (w *Watcher) Close() error { return w.file.Close() }

// collect empties the kernel's queue.
func (w *Watcher) collect(fd uintptr) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for {
		n, err := unix.Read(int(fd), w.buffer)
		if err != nil {
			w.lost = w.lost || !errors.Is(err, unix.EAGAIN)
			break
		}
		for events := w.buffer[:n]; len(events) > 0; {
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(events[12:])
			name := bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00")
			w.note(int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:]), string(name))
			events = events[end:]
		}
	}
	if len(w.pending) > 0 || w.lost {
		select {
		case w.signal <- struct{}{}:
		default:
		}
	}
}

func (w *Watcher) note(id int32, mask uint32, name string) {
	dir, known := w.dirs[id]
	switch {
	case mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) != 0, len(w.pending) >= maxPending:
		w.lost = true
	case name != "" && known:
		w.pending[filepath.Join(dir, name)] = struct{}{}
	case dir == "." && mask&(unix.IN_DELETE_SELF|unix.IN_MOVE_SELF) != 0:
		w.lost = true // the root has no parent to report it
	}
	if mask&unix.IN_IGNORED != 0 {
		delete(w.dirs, id)
	}
}

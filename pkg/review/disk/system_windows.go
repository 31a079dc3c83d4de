package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func openToRead(path string) (*os.File, error) { return os.Open(path) }

// nameSurrogate marks the reparse points that stand for another path, unlike cloud files.
const nameSurrogate = 0x20000000

// basicInfo is FILE_BASIC_INFO. os.FileInfo leaves out its time of change.
type basicInfo struct {
	Created, Accessed, Written, Changed windows.Filetime
	Attributes, _                       uint32
}

// directoryInfo is FILE_FULL_DIR_INFO.
type directoryInfo struct {
	Next, Index                         uint32
	Created, Accessed, Written, Changed windows.Filetime
	Size, Allocated                     int64
	Attributes, NameBytes, ReparseTag   uint32
	Name                                [1]uint16
}

// open asks for no access that would keep others from writing or deleting.
func open(path string, access uint32) (windows.Handle, error) {
	long := `\\?\` + path
	if share, isShare := strings.CutPrefix(path, `\\`); isShare {
		long = `\\?\UNC\` + share
	}
	name, err := windows.UTF16PtrFromString(long)
	if err != nil {
		return 0, err
	}
	handle, err := windows.CreateFile(name, access, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE,
		nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		return 0, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return handle, nil
}

func query[T any](handle windows.Handle, class uint32, info *T) error {
	return windows.GetFileInformationByHandleEx(handle, class, (*byte)(unsafe.Pointer(info)), uint32(unsafe.Sizeof(*info)))
}

func modeOf(attributes, reparseTag uint32) fs.FileMode {
	reparses := attributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0
	switch {
	case reparses && reparseTag == windows.IO_REPARSE_TAG_SYMLINK:
		return fs.ModeSymlink | fs.ModePerm
	case reparses && reparseTag&nameSurrogate != 0:
		return fs.ModeIrregular
	case attributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0:
		return fs.ModeDir | fs.ModePerm
	case attributes&windows.FILE_ATTRIBUTE_READONLY != 0:
		return 0o444
	}
	return 0o666
}

// Lstat describes what is at path, without following a link there.
func Lstat(path string) (Stat, error) {
	handle, err := open(filepath.Clean(path), 0)
	if err != nil {
		return Stat{}, err
	}
	defer windows.CloseHandle(handle)
	var basic basicInfo
	var sizes windows.ByHandleFileInformation
	var tag struct{ Attributes, ReparseTag uint32 }
	err = errors.Join(query(handle, windows.FileBasicInfo, &basic), windows.GetFileInformationByHandle(handle, &sizes))
	if err == nil && basic.Attributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0 {
		err = query(handle, windows.FileAttributeTagInfo, &tag)
	}
	return Stat{
		Size: int64(sizes.FileSizeHigh)<<32 | int64(sizes.FileSizeLow), Mode: modeOf(basic.Attributes, tag.ReparseTag),
		Modified: basic.Written.Nanoseconds(), Changed: basic.Changed.Nanoseconds(),
	}, err
}

// ReadDir describes a folder's entries, without opening any of them.
func ReadDir(path string) (entries []Entry, err error) {
	handle, err := open(filepath.Clean(path), windows.FILE_LIST_DIRECTORY)
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(handle)
	buffer := new([8 << 10]uint64) // of words, as the records are aligned
	for {
		if err := query(handle, windows.FileFullDirectoryInfo, buffer); errors.Is(err, windows.ERROR_NO_MORE_FILES) {
			return entries, nil
		} else if err != nil {
			return nil, &fs.PathError{Op: "list", Path: path, Err: err}
		}
		for info := (*directoryInfo)(unsafe.Pointer(buffer)); ; info = (*directoryInfo)(unsafe.Add(unsafe.Pointer(info), info.Next)) {
			if name := windows.UTF16ToString(unsafe.Slice(&info.Name[0], info.NameBytes/2)); name != "." && name != ".." {
				entries = append(entries, Entry{name, Stat{
					Size: info.Size, Mode: modeOf(info.Attributes, info.ReparseTag),
					Modified: info.Written.Nanoseconds(), Changed: info.Changed.Nanoseconds(),
				}})
			}
			if info.Next == 0 {
				break
			}
		}
	}
}

// FreeBytes returns the space left on the disk that holds dir.
func FreeBytes(dir string) (int64, error) {
	var free uint64
	name, err := windows.UTF16PtrFromString(dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return int64(free), err
}

// Born returns when the file was created, under whatever name.
func Born(path string) (time.Time, bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}, false
	}
	return time.Unix(0, info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()), true
}

// Identity returns a number that follows a file or folder when it is renamed, or 0.
func Identity(path string) uint64 {
	if born, known := Born(path); known {
		return uint64(born.UnixNano())
	}
	return 0
}

// inUse leaves the question to Windows, which does not replace a file that SQLite has open.
func inUse(string) bool { return false }

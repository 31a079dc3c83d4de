package review

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"dsh-workbench/pkg/review/content"
	"dsh-workbench/pkg/review/disk"
	"dsh-workbench/pkg/review/weave"
	"dsh-workbench/pkg/textdiff"
)

// Larger texts are decided on as a whole, as binaries are.
const (
	maxTextBytes = 32 << 20
	maxTextLines = 2_000_000
)

// tokenPrefix starts the one line that stands for content that is not text. No text holds a NUL.
const tokenPrefix = "\x00"

// A history is one path's past, as two weaves. text has its lines, or one token
// for other content. form has one line, its type and mode, while it exists. So
// creating, deleting and chmod are edits like any other.
type history struct {
	w          *workspace
	path       string
	form, text *weave.Weave
	current    content.Version
	recorded   content.Version // by the last step or decision
	through    int64           // the last step woven in
	steps      []step          // those that are pending in the database
	present    edition         // what the path holds now
}

// An edition is a version, with what the two weaves hold for it.
type edition struct {
	version    content.Version
	form, text []string
	data       []byte // if it was read from the file, and the store may lack it
}

// storedWeaves is the JSON in histories.weaves.
type storedWeaves struct {
	Form weave.Stored `json:"form"`
	Text weave.Stored `json:"text"`
}

// A source says where a history's last version comes from.
type source struct {
	settings     Settings
	reader       *disk.Reader
	recordedOnly bool // look at no file
	remote       bool // ask the host of a remote file, in place of trusting the last step
}

func (w *workspace) newSource(ctx context.Context, remote bool) (source, error) {
	settings, err := w.options.Settings(ctx)
	return source{settings: settings, reader: new(disk.Reader), remote: remote}, err
}

// loadHistory weaves a path's pending steps into its stored history, and then
// what is there now. Any gap between them is the user's edit.
func (w *workspace) loadHistory(ctx context.Context, path string, steps []step, from source) (*history, error) {
	h := &history{w: w, path: path, steps: steps}
	var packed []byte
	err := w.DB.Lookup(ctx, "SELECT through, current, weaves FROM histories WHERE workspace = ? AND path = ?",
		[]any{w.id, path}, &h.through, &h.current, &packed)
	if errors.Is(err, sql.ErrNoRows) && len(steps) > 0 {
		h.current = steps[0].before
	} else if err != nil {
		return nil, err
	}
	fresh := slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.id <= h.through })
	last := h.current
	if len(fresh) > 0 {
		last = fresh[len(fresh)-1].after
	}
	h.recorded = last
	now, first, err := h.readEnds(ctx, last, from)
	if err == nil {
		err = h.restore(first, packed)
	}
	for index, s := range fresh {
		// A remote write is stored before it is made, and may have been cut short.
		unmade := isRemote(path) && s.uncertain && s.before == now && !slices.ContainsFunc(fresh[index:], func(later step) bool { return later.before != now })
		if h.through = s.id; err == nil && !unmade {
			err = errors.Join(h.edit(ctx, weave.User, s.before), h.edit(ctx, s.id, s.after))
		}
	}
	if err == nil {
		err = h.edit(ctx, weave.User, now)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the history of %s: %w", w.display(path), err)
	}
	return h, nil
}

// readEnds reads the file while it expands the version that the history starts from.
func (h *history) readEnds(ctx context.Context, last content.Version, from source) (now content.Version, first edition, err error) {
	var present edition
	readPresent := func() error {
		seen, reached := h.readNow(ctx, last, from)
		if now = last; reached {
			now, present = seen.Version, editionOf(seen.Version, seen.Data)
			present.data = seen.Data
		}
		return nil
	}
	readFirst := func() (err error) {
		first, err = h.edition(ctx, h.current)
		return err
	}
	if h.current == last { // then the file is likely to hold it
		_ = readPresent()
		h.present = present
		err = readFirst()
		return now, first, err
	}
	err = both(ctx, readFirst, readPresent)
	h.present = present
	return now, first, err
}

// readNow may not reach the file, which is then taken to be as last recorded. That
// is safe: every write checks first, and reports the cause for this file alone.
func (h *history) readNow(ctx context.Context, last content.Version, from source) (seen disk.Snapshot, reached bool) {
	var err error
	switch {
	case from.recordedOnly:
		return seen, false
	case !isRemote(h.path):
		seen, err = from.reader.Read(h.path, from.settings.fits(last))
		if seen.Version.Unread && last.Stored() && last.Locked() && seen.Stat.Mode == last.Mode && seen.Stat.Size == last.Size {
			return seen, false // a listing must not touch its mode
		}
	case from.remote:
		seen, err = h.w.readRemote(ctx, h.path, last)
	default:
		return seen, false
	}
	return seen, err == nil
}

func (h *history) restore(first edition, packed []byte) error {
	form, text := first.form, first.text
	if packed == nil {
		h.form, h.text = weave.New(form), weave.New(text)
		return nil
	}
	var stored storedWeaves
	encoded, err := content.Expand(packed)
	if err = cmp.Or(err, json.Unmarshal(encoded, &stored)); err != nil {
		return err
	}
	if h.form, err = stored.Form.Restore(form); err == nil {
		h.text, err = stored.Text.Restore(text)
	}
	return err
}

func (h *history) pack() ([]byte, error) {
	encoded, err := json.Marshal(storedWeaves{h.form.Store(), h.text.Store()})
	return content.Compress(encoded), err
}

func (h *history) edit(ctx context.Context, author int64, to content.Version) error {
	if to == h.current {
		return nil
	}
	next, err := h.edition(ctx, to)
	if err != nil {
		return err
	}
	h.form.Edit(author, next.form)
	h.text.Edit(author, next.text)
	h.current = to
	if author == weave.User && !to.Exists { // the user has dealt with the changes by deleting the file
		h.form.Accept(weave.Mark.Pending, weave.Moot)
		h.text.Accept(weave.Mark.Pending, weave.Moot)
	}
	return nil
}

// isPresent reports whether the file's own bytes are those of version.
func (h *history) isPresent(version content.Version) bool {
	return h.present.version.Stored() && h.present.version.Hash == version.Hash
}

// bytes returns a stored version's bytes.
func (h *history) bytes(ctx context.Context, version content.Version) ([]byte, error) {
	switch {
	case !version.Stored():
		return nil, nil
	case h.isPresent(version):
		return h.present.data, nil
	}
	return h.w.blobs.Get(ctx, version.Hash)
}

func (h *history) edition(ctx context.Context, version content.Version) (edition, error) {
	if version == h.present.version {
		return h.present, nil
	}
	if !mayBeText(version) {
		return editionOf(version, nil), nil
	}
	data, err := h.bytes(ctx, version)
	if errors.Is(err, content.ErrMissing) {
		version.Unread, err = true, nil // so that one damaged copy does not hide every other change
	}
	return editionOf(version, data), err
}

func mayBeText(version content.Version) bool {
	return version.Stored() && version.Mode.IsRegular() && version.Size <= maxTextBytes
}

func editionOf(version content.Version, data []byte) edition {
	e := edition{version: version}
	if version.Exists {
		e.form = []string{strconv.FormatUint(uint64(version.Mode), 8) + "\n"}
	}
	if mayBeText(version) && bytes.IndexByte(data, 0) < 0 && bytes.Count(data, []byte("\n")) <= maxTextLines {
		// Nothing changes data, and copying it would cost as much as comparing it.
		e.text = textdiff.Lines(unsafe.String(unsafe.SliceData(data), len(data)))
	} else if version.IsFile() {
		version.Mode = version.Mode.Type()
		e.text = []string{tokenPrefix + hex.EncodeToString(version.Append(nil)) + "\n"}
	}
	return e
}

func isToken(line string) bool { return strings.HasPrefix(line, tokenPrefix) }

func modeOf(form string) fs.FileMode {
	bits, _ := strconv.ParseUint(strings.TrimSpace(form), 8, 32)
	return fs.FileMode(bits)
}

// onlyFolder reports a path that has never been a file.
func (h *history) onlyFolder() bool {
	return !h.form.Ever(func(form string) bool { return !modeOf(form).IsDir() })
}

// A shape is what two weaves' lines amount to, short of hashing a text.
type shape struct {
	version content.Version // without Hash and Size, for a text
	text    []string
	isText  bool
}

// shapeOf reverses editionOf. It fails where edits by different authors do not add
// up to a file, such as lines without a file to hold them.
func shapeOf(form, text []string) (s shape, ok bool) {
	if len(form) != 1 {
		return shape{}, len(form) == 0 && len(text) == 0
	}
	mode := modeOf(form[0])
	if mode.IsDir() {
		return shape{version: content.Folder(mode)}, len(text) == 0
	}
	if !slices.ContainsFunc(text, isToken) {
		return shape{content.Version{Mode: mode, Exists: true}, text, true}, mode.IsRegular()
	}
	encoded, _ := hex.DecodeString(strings.TrimSuffix(text[0][len(tokenPrefix):], "\n"))
	ok = len(text) == 1 && s.version.Scan(encoded) == nil && s.version.Mode == mode.Type()
	s.version.Mode = mode
	return s, ok
}

// resolve returns the shape's version, and its bytes if it is a text.
func (s shape) resolve() (content.Version, []byte) {
	if !s.isText {
		return s.version, nil
	}
	data := []byte(strings.Join(s.text, ""))
	return content.Of(data, s.version.Mode), data
}

// step returns the pending step with that id.
func (h *history) step(id int64) (step, bool) {
	index, found := slices.BinarySearchFunc(h.steps, id, func(s step, id int64) int { return cmp.Compare(s.id, id) })
	if !found {
		return step{}, false
	}
	return h.steps[index], true
}

// marksOf selects the pending marks of the steps that match.
func (h *history) marksOf(match func(step) bool) weave.Filter {
	return func(m weave.Mark) bool {
		if !m.Pending() {
			return false
		}
		s, found := h.step(m.Step)
		return found && match(s)
	}
}

// stepsWith returns the steps that have a selected mark in either weave, in order.
func (h *history) stepsWith(selected weave.Filter) []int64 {
	return slices.Compact(slices.Sorted(slices.Values(append(h.form.Steps(selected), h.text.Steps(selected)...))))
}

package kb

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dsh-safe-workbench/internal/store"
)

// LeftOut counts what a walk passed over, by the kinds that scan.Listing names.
type LeftOut map[string]int

// String spells the commonest kinds, as in "120 .png, 3 ignored".
func (l LeftOut) String() string {
	const mostKinds = 12
	kinds := slices.SortedFunc(maps.Keys(l), func(x, y string) int { return cmp.Or(l[y]-l[x], strings.Compare(x, y)) })
	var counts []string
	others := 0
	for i, kind := range kinds {
		if i < mostKinds {
			counts = append(counts, fmt.Sprint(l[kind], " ", kind))
		} else {
			others += l[kind]
		}
	}
	if others > 0 {
		counts = append(counts, fmt.Sprint(others, " of other kinds"))
	}
	return strings.Join(counts, ", ")
}

func (l LeftOut) addStored(encoded string) {
	var more LeftOut
	_ = json.Unmarshal([]byte(encoded), &more) // the next walk replaces a damaged count
	for kind, count := range more {
		l[kind] += count
	}
}

func (s *survey) storeLeftOut(ctx context.Context) error {
	encoded, err := json.Marshal(s.leftOut)
	s.report.LeftOut.addStored(string(encoded))
	if err != nil || string(encoded) == s.folder.leftOut {
		return err
	}
	return s.DB.Write(ctx, store.Exec(`UPDATE folders SET left_out = ? WHERE id = ?`, string(encoded), s.folder.id))
}

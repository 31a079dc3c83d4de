package weave

import "slices"

// A place that is rewritten again and again gathers dead lines, and every edit
// would have to compare them all. So lines that an agent added, and that died
// this many edits of the same place ago, are retired: if their text comes back,
// it counts as new lines. Edits then step over each stretch of them at once.
const revivableEdits = 3

func (r run) isRetired() bool { return r.retired && !r.alive() }

func countUnretired(runs []run) (count int) {
	for _, r := range runs {
		if !r.isRetired() {
			count += len(r.lines)
		}
	}
	return count
}

// retire marks the old dead lines of gap, and folds neighbouring ones into one run.
func (w *Weave) retire(gap []run) []run {
	if len(gap) <= revivableEdits {
		return gap
	}
	mayRetire := func(r run) bool { return !r.retired && !r.alive() && r.marks[0].Adds && r.marks[0].Pending() }
	diedAt := func(r run) int32 { return r.marks[len(r.marks)-1].Time }
	var deaths []int32
	for _, r := range gap {
		if mayRetire(r) {
			deaths = append(deaths, diedAt(r))
		}
	}
	slices.Sort(deaths)
	if deaths = slices.Compact(deaths); len(deaths) <= revivableEdits {
		return gap
	}
	kept := gap[:0]
	for _, r := range gap {
		r.retired = r.retired || mayRetire(r) && diedAt(r) < deaths[len(deaths)-revivableEdits]
		if last := len(kept) - 1; last >= 0 && r.isRetired() && kept[last].isRetired() {
			kept[last].fold(r)
			w.hasFolds = true
		} else {
			kept = append(kept, r)
		}
	}
	return kept
}

func (r *run) fold(next run) {
	if r.folded == nil {
		r.folded = &[]run{*r}
	}
	*r.folded = next.appendTo(*r.folded)
}

func (r run) appendTo(runs []run) []run {
	if r.folded != nil {
		return append(runs, *r.folded...)
	}
	return append(runs, r)
}

// all returns the runs, unfolded. Everything but an edit starts with it.
func (w *Weave) all() []run {
	if w.hasFolds {
		var runs []run
		for _, r := range w.runs {
			runs = r.appendTo(runs)
		}
		w.runs, w.hasFolds = runs, false
	}
	return w.runs
}

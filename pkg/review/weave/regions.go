package weave

import (
	"cmp"
	"slices"
)

// A block is neighbouring lines changed by one edit.
type block struct{ time, position int32 }

func (m Mark) block() block { return block{m.Time, m.Block} }

// A region is a stretch of the weave that can only be taken back as a whole.
type region struct {
	start, end int
	overlap    bool // it holds an intruder
}

// A survey finds the regions of the selected marks, and the intruders: other
// authors' later changes to the same lines, or in between them.
type survey struct {
	*Weave
	selected  Filter
	since     int32 // edits up to this time do not intrude
	regions   []region
	intruders map[block]bool
	unplaced  []block // intruders whose lines are not in regions yet
}

// A stake is what the selected marks have to do with one run.
type stake struct {
	first       int // the index of the first selected mark, or -1
	own, others int // the net effect of the selected marks, and of others after the first
}

func (s *survey) stake(r run) stake {
	st := stake{first: slices.IndexFunc(r.marks, s.selected)}
	if st.first < 0 {
		return st
	}
	for _, mark := range r.marks[st.first:] {
		effect := -1
		if mark.Adds {
			effect = 1
		}
		if s.selected(mark) {
			st.own += effect
		} else if mark.Rejected == 0 {
			st.others += effect
		}
	}
	return st
}

func (w *Weave) survey(selected Filter, since int32) *survey {
	s := &survey{Weave: w, selected: selected, since: since, intruders: map[block]bool{}}
	var previousTime int32
	for index, r := range w.all() {
		if len(r.marks) == 0 {
			continue
		}
		st := s.stake(r)
		if st.first < 0 || st.own == 0 && st.others == 0 && r.alive() {
			continue
		}
		if st.others != 0 {
			s.intrude(r.marks[st.first:])
		}
		time := r.marks[st.first].Time
		if last := len(s.regions) - 1; last >= 0 && s.bridge(w.runs[s.regions[last].end:index], max(previousTime, time)) {
			s.regions[last].end = index + 1
		} else {
			s.regions = append(s.regions, region{start: index, end: index + 1})
		}
		previousTime = time
	}
	for more := true; more; more = len(s.unplaced) > 0 {
		s.placeIntruders()
		s.guardOpenEnd()
	}
	s.mergeRegions()
	return s
}

// bridge reports whether the changes around gap were neighbours at time. What
// has been added between them since then intrudes.
func (s *survey) bridge(gap []run, time int32) bool {
	if slices.ContainsFunc(gap, func(r run) bool { return r.aliveAt(time) || slices.ContainsFunc(r.marks, s.selected) }) {
		return false
	}
	s.intrudeSurvivors(gap)
	return true
}

func (s *survey) intrude(marks []Mark) {
	for _, mark := range marks {
		if mark.Time > s.since && mark.Rejected == 0 && !s.selected(mark) && !s.intruders[mark.block()] {
			s.intruders[mark.block()] = true
			s.unplaced = append(s.unplaced, mark.block())
		}
	}
}

// intrudeSurvivors makes an intruder of whatever added each line that would be
// in the text after the regions are taken back.
func (s *survey) intrudeSurvivors(runs []run) {
	for _, r := range runs {
		end := s.firstTaken(r)
		if end < 0 {
			end = len(r.marks)
		}
		for index, mark := range slices.Backward(r.marks[:end]) {
			if mark.Rejected == 0 {
				if mark.Adds {
					s.intrude(r.marks[index:])
				}
				break
			}
		}
	}
}

// survives reports whether the line would be in the text after its region is taken back.
func (s *survey) survives(r run) bool {
	if taken := s.firstTaken(r); taken >= 0 {
		return r.marks[taken].Adds == (r.marks[taken].Rejected != 0)
	}
	return r.alive()
}

// guardOpenEnd keeps a line without a newline from being joined to another: the
// last of the text, past or present, goes together with all that follows it.
func (s *survey) guardOpenEnd() {
	matters := func(r run) bool { return r.alive() || s.survives(r) }
	for index, r := range s.runs {
		if rest := s.runs[index+1:]; isOpen(r.lines[0]) && matters(r) && slices.ContainsFunc(rest, matters) {
			s.regions = append(s.regions, region{start: index, end: len(s.runs)})
			if s.survives(r) && slices.ContainsFunc(rest, s.survives) {
				s.intrudeSurvivors(s.runs[index:])
			}
		}
	}
}

// placeIntruders adds a region for each intruder, and for what changed its lines in turn.
func (s *survey) placeIntruders() {
	if len(s.unplaced) == 0 {
		return
	}
	spans := map[block]region{}
	for index, r := range s.runs {
		for _, mark := range r.marks {
			span, seen := spans[mark.block()]
			if !seen {
				span = region{start: index, overlap: true}
			}
			span.end = index + 1
			spans[mark.block()] = span
		}
	}
	for len(s.unplaced) > 0 {
		intruder := s.unplaced[0]
		s.unplaced = s.unplaced[1:]
		span := spans[intruder]
		s.regions = append(s.regions, span)
		for _, r := range s.runs[span.start:span.end] {
			if index := slices.IndexFunc(r.marks, func(m Mark) bool { return m.block() == intruder }); index >= 0 {
				s.intrude(r.marks[index:])
			}
		}
	}
}

func (s *survey) mergeRegions() {
	slices.SortFunc(s.regions, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	merged := s.regions[:0]
	for _, part := range s.regions {
		if last := len(merged) - 1; last >= 0 && part.start < merged[last].end {
			merged[last].end = max(merged[last].end, part.end)
			merged[last].overlap = merged[last].overlap || part.overlap
		} else {
			merged = append(merged, part)
		}
	}
	s.regions = merged
}

// firstTaken returns the index of the first mark that goes when the line's
// region is taken back, or -1. All later marks go with it.
func (s *survey) firstTaken(r run) int {
	return slices.IndexFunc(r.marks, func(m Mark) bool { return s.selected(m) || m.Rejected == 0 && s.intruders[m.block()] })
}

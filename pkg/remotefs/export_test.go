package remotefs

import "time"

// Hurry shortens the keep-alive interval and the idle time of a new pool.
func (p *Pool) Hurry(beat, idle time.Duration) { p.timing.beat, p.timing.idle = beat, idle }

// SetNear makes every host of a new pool count as near, or as far.
func (p *Pool) SetNear(near bool) {
	if p.timing.near = 0; near {
		p.timing.near = time.Hour
	}
}

// LimitSearch sets how long a search of a new pool may take.
func (p *Pool) LimitSearch(d time.Duration) { p.timing.search = d }

package notify

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// pageLifetime is how long a report of being watched holds. A page that
	// crashes sends no last one, and must not silence the desktop for good.
	pageLifetime = 30 * time.Second
	// takeTime is how long the pages have to take a sound.
	takeTime = 5 * time.Second
)

// A Page is one open dsh page, as it describes itself.
type Page struct {
	ID       string
	Watched  bool // visible and focused
	Audible  bool // browsers keep a page silent until its user has touched it
	Language string
}

// An offer is a sound that no page has taken yet.
type offer struct {
	sound Kind
	taken chan struct{}
}

type pages struct {
	mu           sync.Mutex // guards the rest
	watchedUntil map[string]time.Time
	audible      map[string]bool // until a sound is left untaken: a hidden page may report only rarely
	offers       []offer
	lastLanguage string
}

// ReportPage records a page's state. A page reports every change, also that it
// closes, and repeats itself within 30 seconds.
func (s *Service) ReportPage(page Page) {
	p := &s.pages
	p.mu.Lock()
	defer p.mu.Unlock()
	if page.Language != "" {
		p.lastLanguage = page.Language
	}
	if delete(p.watchedUntil, page.ID); page.Watched {
		p.watchedUntil[page.ID] = s.now().Add(pageLifetime)
	}
	if delete(p.audible, page.ID); page.Audible {
		p.audible[page.ID] = true
	}
}

// TakeSound returns an offered sound as a WAV file, which the caller must play,
// or nil if another page was quicker.
func (s *Service) TakeSound() []byte {
	p := &s.pages
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.offers) == 0 {
		return nil
	}
	first := p.offers[0]
	p.offers = p.offers[1:]
	close(first.taken)
	return first.sound.WAV()
}

// play prefers an open page, whose user may sit at another machine.
func (s *Service) play(ctx context.Context, sound Kind) error {
	if o := (offer{sound, make(chan struct{})}); s.pages.offer(o) {
		s.options.AnnounceSound()
		select {
		case <-o.taken:
		case <-time.After(takeTime):
		case <-ctx.Done():
		}
		if !s.pages.withdraw(o) {
			return nil
		}
	}
	return s.options.Desktop.Play(ctx, sound)
}

func (p *pages) offer(o offer) (heard bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if heard = len(p.audible) > 0; heard {
		p.offers = append(p.offers, o)
	}
	return heard
}

func (p *pages) withdraw(o offer) (untaken bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	index := slices.Index(p.offers, o)
	if index >= 0 {
		p.offers = slices.Delete(p.offers, index, index+1)
		clear(p.audible)
	}
	return index >= 0
}

func (p *pages) watched(now time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.watchedUntil, func(_ string, until time.Time) bool { return now.After(until) })
	return len(p.watchedUntil) > 0
}

func (p *pages) language() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lastLanguage
}

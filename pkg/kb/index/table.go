package index

import (
	"math/bits"
	"math/rand/v2"
)

// A table maps words to values. Indexing mostly waits for memory, so short words, which are most, lie
// beside their values in one array: a lookup fetches one place, where a map's fetches three.
type table[V any] struct {
	slots []slot[V] // a power of two, at most half of them used
	used  int
	mixer uint64 // odd, and random so that no text can be made to collide
	long  map[string]V
}

type slot[V any] struct {
	head  uint64 // 0 if it is free
	value V
}

const headBytes = 8

func newTable[V any]() table[V] {
	return table[V]{slots: make([]slot[V], 64), mixer: rand.Uint64() | 1, long: map[string]V{}}
}

func isShort(word string) bool { return word != "" && len(word) <= headBytes }

func (t *table[V]) get(word string) (value V, ok bool) {
	if !isShort(word) {
		value, ok = t.long[word]
		return value, ok
	}
	found := t.slotOf(head(word))
	return found.value, found.head != 0
}

// add takes a word that the table does not have.
func (t *table[V]) add(word string, value V) {
	if !isShort(word) {
		t.long[word] = value
		return
	}
	*t.slotOf(head(word)) = slot[V]{head(word), value}
	if t.used++; 2*t.used > len(t.slots) {
		old := t.slots
		t.slots = make([]slot[V], 2*len(old))
		for _, s := range old {
			if s.head != 0 {
				*t.slotOf(s.head) = s
			}
		}
	}
}

// slotOf returns the slot that has head, or else the free one where it belongs.
func (t *table[V]) slotOf(head uint64) *slot[V] {
	high, low := bits.Mul64(head, t.mixer)
	for i := (high ^ low) * t.mixer >> 32; ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.head == head || s.head == 0 {
			return s
		}
	}
}

// head gives a word's first bytes as a number that sorts as they do. No word holds a zero byte.
func head(word string) (n uint64) {
	word = word[:min(len(word), headBytes)]
	for i := range len(word) {
		n = n<<8 | uint64(word[i])
	}
	return n << (8 * (headBytes - len(word)))
}

package index

import (
	"math/rand/v2"
	"testing"
)

func TestATableAgreesWithAMap(t *testing.T) {
	random, words, want := rand.New(rand.NewPCG(1, 1)), newTable[int](), map[string]int{}
	previous := ""
	for i := range 20_000 {
		word := ""
		for range random.IntN(10) {
			word += []string{"a", "b", "é", "数"}[random.IntN(4)]
		}
		value, known := want[word]
		if got, ok := words.get(word); got != value || ok != known {
			t.Fatalf("%q: got %d, want %d", word, got, value)
		}
		if !known {
			want[word] = i
			words.add(word, i)
		}
		if head(previous) < head(word) && previous >= word {
			t.Fatalf("%q sorts before %q", previous, word)
		}
		previous = word
	}
}

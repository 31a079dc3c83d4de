package pdf

import "testing"

func TestLegible(t *testing.T) {
	for text, want := range map[string]bool{
		"\uf0b7 A bullet from a symbol font": true, "数据\n\f\n": true, " \n\f\n": false, "\x01\x03\x04a\x05 \ue001\ue002": false,
	} {
		if legible(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

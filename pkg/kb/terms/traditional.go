package terms

import (
	_ "embed"
	"strings"
	"sync"
)

// The block that holds all Chinese characters in ordinary use. Each takes three bytes.
const firstHan, lastHan = 0x4e00, 0x9fff

// traditionalPairs lists Traditional and variant characters, each followed by its
// Simplified one. Go's converters all link a GPL library, so the table is our own.
// Changing it changes the terms of stored documents.
//
//go:embed traditional.txt
var traditionalPairs string

var simplifiedForms = sync.OnceValue(func() *[lastHan - firstHan + 1]uint16 {
	var forms [lastHan - firstHan + 1]uint16
	for pair := range strings.FieldsSeq(traditionalPairs) {
		characters := []rune(pair)
		forms[characters[0]-firstHan] = uint16(characters[1])
	}
	return &forms
})

// simplify returns the Simplified form of a Traditional character, and any other as it is.
func simplify(r rune) rune {
	if firstHan <= r && r <= lastHan {
		if form := simplifiedForms()[r-firstHan]; form != 0 {
			return rune(form)
		}
	}
	return r
}

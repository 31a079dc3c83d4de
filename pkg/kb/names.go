package kb

import (
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"
)

// spell gives a path as it is shown. JSON cannot carry one that is not UTF-8,
// as from an old archive, so its stray bytes and any % are written as in a URL.
func spell(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	var spelled strings.Builder
	for path != "" {
		r, width := utf8.DecodeRuneInString(path)
		if r == '%' || r == utf8.RuneError && width == 1 {
			fmt.Fprintf(&spelled, "%%%02X", path[0])
		} else {
			spelled.WriteString(path[:width])
		}
		path = path[width:]
	}
	return spelled.String()
}

// unspell returns the path that is not UTF-8 and is shown as given, or else given itself.
func unspell(given string) string {
	if path, err := url.PathUnescape(given); err == nil && !utf8.ValidString(path) {
		return path
	}
	return given
}

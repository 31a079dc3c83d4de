package review

import "testing"

func ranAsNormalUser(t *testing.T) bool {
	t.Skip("Windows has no such modes")
	return true
}

package suggest

import "testing"

func TestHint(t *testing.T) {
	known := []string{"upstream", "upstream-ca", "listen"}
	for typed, want := range map[string]string{
		"upstraem": `; did you mean "upstream"?`,
		"LISTEN":   `; did you mean "listen"?`,
		"colour":   "",
	} {
		if got := Hint(typed, known); got != want {
			t.Errorf("Hint(%q) = %q, want %q", typed, got, want)
		}
	}
}

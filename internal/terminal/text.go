// Package terminal prints for people: untrusted text made safe, tables that
// fit, colour and progress. Start at [NewPrinter].
package terminal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Safe spells out control codes and direction overrides, so that recorded
// text cannot drive the terminal. It keeps newlines and tabs.
func Safe(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isControl) {
		return text
	}
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if isControl(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\n' && r != '\t' || r == 0x7f
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// Line puts text on one line of at most width columns; 0 means any width.
func Line(text string, width int) string {
	text = Safe(strings.Join(strings.Fields(text), " "))
	if width > 0 {
		return runewidth.Truncate(text, width, "…")
	}
	return text
}

// Count returns "1 trial" or "4,145 trials".
func Count(n int, noun string) string {
	if n != 1 {
		if strings.HasSuffix(noun, "s") || strings.HasSuffix(noun, "ch") {
			noun += "e"
		}
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number returns n with its thousands set apart.
func Number(n int) string {
	if n < 0 {
		return "-" + Number(-n)
	}
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// List joins the first limit names, and counts the rest.
func List(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

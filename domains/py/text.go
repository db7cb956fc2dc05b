package py

import (
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Lower returns text.lower().
func Lower(text string) string {
	if strings.ContainsAny(text, "Σİ") { // the two letters that do not map one to one
		return cases.Lower(language.Und).String(text)
	}
	return strings.ToLower(text)
}

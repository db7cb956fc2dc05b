package domains

import (
	"fmt"
	"slices"
	"strings"
)

// RandomID returns eight hex digits for an id that the reference draws at
// random. Every trial gets the same series, so that it can be replayed; a
// [Goal] gets another, so that, as in the reference, no trial matches it.
func (e *Env) RandomID() string {
	id := Hash(fmt.Append(nil, e.goal, len(e.randomIDs)))[:8]
	e.randomIDs = append(e.randomIDs, id)
	return id
}

func (e *Env) mentionsRandomID(output string) bool {
	return slices.ContainsFunc(e.randomIDs, func(id string) bool { return strings.Contains(output, id) })
}

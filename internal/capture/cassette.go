package capture

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/trialtape/trialtape/cassettes"
	"github.com/trialtape/trialtape/internal/redact"
)

// Write stores exchanges, redacted, in a new cassette and returns its path.
// results is attached unless it is nil.
func Write(t testing.TB, exchanges []*cassettes.Exchange, results []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.cassette")
	writer, err := cassettes.Create(path, cassettes.Info{}, cassettes.WriteOptions{Bulk: true})
	check(t, err)
	for _, x := range exchanges {
		stored := *x
		redact.Exchange(&stored)
		check(t, writer.Write(&stored))
	}
	if results != nil {
		check(t, writer.Attach(cassettes.ResultsAttachment, results))
	}
	check(t, writer.Close())
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Alike reports whether two exchanges have the same request and the same reply
// text, so that nothing can tell which trial had which.
func (c *Capture) Alike(a, b int) bool {
	return c.scripts().said[a] == c.scripts().said[b] && slices.Equal(c.Exchanges[a].Request.Body, c.Exchanges[b].Request.Body)
}

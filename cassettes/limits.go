package cassettes

import (
	"errors"

	"github.com/trialtape/trialtape/cassettes/internal/store"
	"github.com/trialtape/trialtape/cassettes/internal/tape"
)

// The format's limits. A writer refuses to pass them, and a reader takes a file
// that does for damaged.
const (
	// MaxBodySize bounds a request body, a response body, and all of one
	// exchange's socket messages together.
	MaxBodySize = 256 << 20
	// MaxAttachmentSize bounds one attachment.
	MaxAttachmentSize = 1 << 30
	// MaxExchanges bounds the exchanges of one run.
	MaxExchanges = 5_000_000

	maxRecordSize    = MaxAttachmentSize + 1<<20
	maxTextSize      = 1 << 20 // the info or a note
	maxNameSize      = 255     // an attachment's name
	maxHeaderSize    = 16 << 20
	maxHeaderFields  = 100_000
	maxEvents        = 2_000_000 // chunks, or socket messages, of one exchange
	maxExtras        = 100_000   // notes, or attachments, of one part
	maxExtrasSize    = 16 << 20  // one part's notes and attachment names together
	maxSignatures    = 20_000    // of all parts
	maxSignatureSize = 64 << 10
	maxFileExtras    = 1_000_000 // notes and attachments of all parts
)

// Errors to test for with [errors.Is].
var (
	// ErrDamaged means that a cassette's bytes are not what a writer wrote.
	ErrDamaged = tape.ErrDamaged
	// ErrNotCassette means that a file is of another kind.
	ErrNotCassette = tape.ErrNotCassette
	// ErrExists means that writing would replace a file unasked.
	ErrExists = store.ErrExists
	// ErrLocked means that another writer has the file.
	ErrLocked = store.ErrLocked
	// ErrTooLarge means that a record passes a limit. Nothing of it was written,
	// and the writer can go on.
	ErrTooLarge = errors.New("too large for a cassette")
)

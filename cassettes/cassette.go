package cassettes

// A Cassette is an open file, or several read as one.
type Cassette struct{}

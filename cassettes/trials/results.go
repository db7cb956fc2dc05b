package trials

// Results is a harness's results file.
type Results struct {
	Name string // the file's path, or the attachment's name
	// Trials are the rows in the file's order. Each has Recorded set, and
	// Turns equal to Recorded.Turns.
	Trials []*Trial
}

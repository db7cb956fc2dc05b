// Package proxy stands between a harness and the model APIs.
//
// A [Server] takes calls by interception and by base URL on one port, and hands
// each to an [net/http.Handler] as a request for the upstream's absolute URL. A
// [Recorder] is the handler that forwards calls, over a [Transport], and writes
// them to a cassette. [RoundTripper] puts such a handler inside a Go client, with
// no port at all.
package proxy

// A client may label a call with these headers. They are never forwarded.
const (
	TrialHeader = "X-Trialtape-Trial" // TASK/N
	RoleHeader  = "X-Trialtape-Role"  // agent, user or judge
)

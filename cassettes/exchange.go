package cassettes

import (
	"net/http"
	"time"
)

// An Exchange is one HTTP request and its response, as bytes, with timing.
// A cassette keeps times to the microsecond.
type Exchange struct {
	// Index counts a cassette's exchanges from 0 in start order. A reader sets it.
	Index int

	Start    time.Time     // when the request arrived
	Wait     time.Duration // from Start to the response's header
	Duration time.Duration // from Start to the last byte

	Request  Request
	Response Response
	Messages []SocketMessage // what passed after a WebSocket upgrade

	Outcome Outcome
	Error   string // why the exchange is not Complete

	Trial  string // the client's X-Trialtape-Trial tag, if any
	Role   string // the client's X-Trialtape-Role tag, if any
	Origin Origin
}

// End is when the exchange's last byte passed.
func (x *Exchange) End() time.Time { return x.Start.Add(x.Duration) }

// A Request is what the client sent, less credentials.
type Request struct {
	Method string
	URL    string // the upstream's, however the client reached the proxy
	Proto  string
	Header http.Header
	Body   []byte
}

// A Response is what the client got, less credentials.
type Response struct {
	Status  int // 0 when the client left before any response
	Proto   string
	Header  http.Header
	Trailer http.Header
	Body    []byte  // still in its Content-Encoding
	Chunks  []Chunk // how a streamed Body arrived; nil when it came whole
}

// A Chunk is the next Size bytes of a streamed body.
type Chunk struct {
	At   time.Duration // since the exchange's Start
	Size int
}

// A SocketMessage is one WebSocket message, or the frame that closed the socket.
type SocketMessage struct {
	At         time.Duration // since the exchange's Start
	FromClient bool
	Binary     bool
	Data       []byte // for a close, the reason
	CloseCode  int    // above 0 for a close
}

// Outcome says how an exchange ended.
type Outcome uint8

// These numbers are stored in cassettes.
const (
	Complete       Outcome = iota // the whole response passed, whatever its status
	UpstreamFailed                // no response came; Response is the proxy's 502
	Cut                           // the upstream broke off in the body
	Cancelled                     // the client left before the end
)

func (o Outcome) String() string {
	return nameOf(o, "complete", "upstream_failed", "cut", "cancelled")
}

// Origin says how an exchange came to be in its cassette.
type Origin uint8

// These numbers are stored in cassettes.
const (
	Recorded Origin = iota // seen by the proxy
	Imported               // read from another tool's file
	Replayed               // in a fork, served from the parent
	Live                   // in a fork, sent upstream
)

func (o Origin) String() string { return nameOf(o, "recorded", "imported", "replayed", "live") }

func nameOf[T ~uint8](value T, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return "unknown"
}

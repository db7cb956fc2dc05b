package replay

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/trialtape/trialtape/cassettes"
	"github.com/trialtape/trialtape/cassettes/dialect"
	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/internal/playback"
	"github.com/trialtape/trialtape/internal/textdiff"
	"github.com/trialtape/trialtape/proxy"
)

// A Fork serves from the recording whatever still matches it, sends the changed
// calls of some roles upstream, and records both in a child cassette.
type Fork struct {
	Live     []trials.Role
	Recorder *proxy.Recorder // of the child
	// FromTurn, if set, sends the live roles' calls upstream from this turn on, changed or not.
	FromTurn *int
	// MaxLiveCalls, if set, is the most calls that go upstream.
	MaxLiveCalls *int
	// Allow, if set, says whether a call may be sent to an address.
	Allow func(*url.URL) bool
}

func (f *Fork) isLive(role trials.Role) bool { return f != nil && slices.Contains(f.Live, role) }

func (f *Fork) branches(s *step) bool {
	return f.isLive(s.Role) && f.FromTurn != nil && s.Turn >= *f.FromTurn
}

// admitLive returns a, or a miss if the call may not go upstream.
func (r *Replayer) admitLive(c *call, a *answer) *answer {
	fork := r.opts.Fork
	address, err := url.Parse(c.request.URL)
	var m *Miss
	switch {
	case err != nil:
		m = newMiss(NotLive, "the call's address cannot be read")
	case fork.Allow != nil && !fork.Allow(address):
		m = newMiss(NotLive, fmt.Sprintf("no live call goes to %s unless --upstream names it", address.Host))
	case fork.MaxLiveCalls != nil && r.tally.calls.Upstream >= *fork.MaxLiveCalls:
		m = newMiss(NotLive, fmt.Sprintf("the budget of %d live calls is spent", *fork.MaxLiveCalls))
	default:
		return a
	}
	if a.track != nil {
		m.at(a.track, a.step)
	}
	return r.miss(c, m)
}

// childTag keeps a lone trial's name in the child, whatever the harness then calls it.
func (r *Replayer) childTag(c *call, a *answer) string {
	if c.tag == "" && a.track != nil && len(r.tracks) == 1 && a.track.NamedBy != trials.Unnamed {
		return a.track.Name()
	}
	return c.tag
}

func (r *Replayer) copyToChild(w http.ResponseWriter, request *http.Request, c *call, a *answer, start time.Time) bool {
	x := *a.recorded.Exchange
	x.Start, x.Request, x.Origin = start, *c.request, cassettes.Replayed
	x.Trial, x.Role = r.childTag(c, a), request.Header.Get(proxy.RoleHeader)
	// The child's times are this run's, since trials are found by them.
	x.Wait, x.Duration = time.Since(start), time.Since(start)
	x.Response.Chunks, x.Messages = slices.Clone(x.Response.Chunks), slices.Clone(x.Messages)
	for i := range x.Response.Chunks {
		x.Response.Chunks[i].At = x.Duration
	}
	if err := r.opts.Fork.Recorder.Write(x); err != nil {
		playback.Refuse(w, http.StatusInsufficientStorage, "not_recorded", "the call failed because it could not be recorded: "+err.Error())
		return false
	}
	return true
}

func (r *Replayer) forward(w http.ResponseWriter, request *http.Request, c *call, a *answer) {
	if tag := r.childTag(c, a); tag != "" {
		request.Header.Set(proxy.TrialHeader, tag)
	}
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(c.request.Body)), int64(len(c.request.Body))
	r.opts.Fork.Recorder.Forward(w, request, cassettes.Live, func(x *cassettes.Exchange) {
		var h *hold
		r.locked(func() { h = r.follow(c, a, x) })
		if h != nil && !r.wait(request.Context(), a.track, h) {
			r.locked(func() { a.track.hold = nil })
		}
	})
}

// follow notes a live reply. One that says what the recorded reply said leaves its track on the recording.
func (r *Replayer) follow(c *call, a *answer, x *cassettes.Exchange) *hold {
	reply := r.replyOf(x)
	r.tally.spent.Add(reply.Usage)
	t := a.track
	switch {
	case t == nil:
	case reply.Message == nil && a.recorded != nil: // it failed, so a retry takes its place
		t.steps[a.step].played, t.trail = false, nil
		r.moveTo(t, a.step)
	case reply.Message == nil:
	case a.recorded != nil && sayTheSame(reply.Message, r.replyOf(a.recorded.Exchange).Message):
		t.trail = nil
		return r.holdIfNeeded(t, c)
	default:
		if text := textdiff.Squash(reply.Message.Text); text != "" {
			t.trail = append(t.trail, text)
		}
	}
	return nil
}

func sayTheSame(a, b *dialect.Message) bool { return b != nil && a.Key() == b.Key() }

func (r *Replayer) replyOf(x *cassettes.Exchange) *dialect.Reply {
	call, err := r.parser.Parse(x)
	if err != nil {
		return &dialect.Reply{}
	}
	return &call.Reply
}

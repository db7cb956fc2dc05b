package replay

import (
	"fmt"
	"slices"

	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/internal/playback"
	"github.com/trialtape/trialtape/internal/redact"
	"github.com/trialtape/trialtape/internal/textdiff"
	"github.com/trialtape/trialtape/replay/internal/match"
)

// explain is the last rule: it says why no other has answered.
func (r *Replayer) explain(c *call) *answer {
	spots := r.spotsOf(c)
	own := slices.DeleteFunc(slices.Clone(spots), func(s spot) bool {
		return s.trial != nil && (s.track == nil || c.only != nil && s.track != c.only)
	})
	switch {
	case r.tally.damage != nil:
		return r.miss(c, newMiss(Damaged, "the cassette cannot be read: "+r.tally.damage.Error()))
	case c.tag != "" && c.only == nil && !r.mayAdopt(c.tag):
		m := newMiss(NotSelected, "the call's tag names a trial that is not being replayed")
		m.Trial = c.tag
		return r.miss(c, m)
	case len(own) > 0:
		return r.miss(c, r.explainRecorded(c, own))
	}
	m := r.explainNearest(c)
	if len(spots) > 0 && (m.track == nil || !m.track.started) && c.only == nil {
		m = newMiss(NotSelected, "the request is of a trial that is not being replayed")
		m.Trial = spots[0].trial.Name()
	}
	return r.miss(c, m)
}

func newMiss(kind MissKind, cause string) *Miss { return &Miss{Kind: kind, Cause: cause, Exchange: -1} }

// at names a step as the nearest.
func (m *Miss) at(t *track, step int) *Miss {
	call := t.steps[min(step, len(t.steps)-1)]
	m.track, m.step, m.Trial, m.Turn, m.Role, m.Exchange = t, step, t.Name(), call.Turn, call.Role, call.Index
	return m
}

func (r *Replayer) explainRecorded(c *call, spots []spot) *Miss {
	unplayed := slices.IndexFunc(spots, func(s spot) bool { return s.track != nil && !s.track.steps[s.step].played })
	if unplayed >= 0 {
		m := newMiss(OutOfPlace, "the request comes out of order, and more than one trial has it").at(spots[unplayed].track, spots[unplayed].step)
		m.track = nil
		return m
	}
	m := newMiss(UsedUp, "the request was recorded, but its replies are used up")
	last := spots[len(spots)-1]
	if m.Exchange = last.index; last.track != nil {
		m.at(last.track, last.step)
		// Only a trial that alone has the request, and is under way, is known to be the one that asked again.
		if c.only == nil && (last.track.done() || last.step == 0 || spots[0].track != last.track) {
			m.track = nil
		}
	}
	return m
}

func (r *Replayer) explainNearest(c *call) *Miss {
	n, found := r.nearest(c)
	if !found || n.likeness < leastLikeness {
		m := newMiss(NeverRecorded, "the request was never recorded, and nothing like it was")
		if c.only != nil {
			m.at(c.only, c.only.next)
		}
		return m
	}
	m := newMiss(Changed, "")
	if t := n.track; t != nil {
		role := t.steps[n.step].Role
		if n.step < t.next && r.isLonger(c, n.index) { // it goes on from a step that was played
			switch {
			case t.done():
				return newMiss(PastTheEnd, "the conversation goes on after its recording ends").at(t, t.next)
			case t.steps[t.next].Role != role:
				return newMiss(PastTheEnd, fmt.Sprintf("the %s is called where the recording calls the %s", role, t.steps[t.next].Role)).at(t, t.next)
			}
			n.step, n.index = t.next, t.steps[t.next].Index
		}
		if m.at(t, n.step); n.step < t.next && c.only == nil {
			m.track = nil // it may be a twin's request, so that trial is not to blame
		}
	}
	x := r.load(n.index)
	if x == nil {
		return newMiss(Damaged, "the cassette cannot be read: "+r.tally.damage.Error())
	}
	if n.stray != nil {
		m.Exchange, m.Role = n.index, r.strayRole(x)
	}
	differences, _ := r.rules.Diff(&x.Request, c.request)
	if len(differences) == 0 {
		m.Kind, m.Cause = OutOfPlace, "the request is not the one that its trial expects"
		return m
	}
	m.Cause, m.Differences = causeOf(m.Role, differences), describe(differences)
	return m
}

// isLonger reports whether the call has more messages than a recorded request.
func (r *Replayer) isLonger(c *call, index int) bool {
	x := r.read(index)
	return x != nil && len(r.parse(c.request).Messages) > len(r.parse(&x.Request).Messages)
}

func (r *Replayer) strayRole(x *recorded) trials.Role {
	request := r.parse(&x.Request)
	return trials.PromptRole(promptOf(request), len(request.Tools) > 0)
}

func missKey(c *call, rules *match.Rules) match.Key {
	return match.Join(c.key(rules), match.Text(c.tag))
}

// miss notes a new miss, and lays it to its trial.
func (r *Replayer) miss(c *call, m *Miss) *answer {
	m.Request = c.request.Method + " " + redact.URL(c.request.URL)
	r.misses[missKey(c, r.rules)] = m
	r.blame(m)
	return &answer{miss: m}
}

func (r *Replayer) blame(m *Miss) {
	if t := m.track; t != nil && t.miss == nil {
		t.miss = m
		r.release(t.gate, nil)
	}
	if r.countMiss(m) && r.opts.Missed != nil {
		r.opts.Missed(m)
	}
}

// byEarlierMiss gives a retry the same miss. The request may as well be a twin's,
// so one twin is suspected until its client shows otherwise.
func (r *Replayer) byEarlierMiss(c *call) *answer {
	m := r.misses[missKey(c, r.rules)]
	if m == nil {
		return nil
	}
	r.countMiss(m)
	if t := m.track; t != nil && c.tag == "" {
		twins, isTwin := t.opening.tracks, func(other *track) bool { return !other.started }
		if m.step > 0 {
			twins, isTwin = r.active, func(other *track) bool {
				return other.hold == nil && t.expects != nil && other.expects.key(r.rules) == t.expects.key(r.rules)
			}
		}
		at := slices.IndexFunc(twins, func(other *track) bool { return other.miss == nil && other.suspect == nil && isTwin(other) })
		if at >= 0 {
			twins[at].suspect = m
		} else if m.step > 0 {
			r.tally.retriedMiss = true
		}
	}
	return &answer{miss: m}
}

func (r *Replayer) socketMiss(a *answer, divergence *playback.Divergence) {
	m := newMiss(Changed, "a WebSocket client's message changed")
	if m.Exchange = a.recorded.Index; a.track != nil {
		m.at(a.track, a.step)
	}
	const most = 2000
	m.Request = a.recorded.Request.Method + " " + a.recorded.Request.URL
	m.Differences = describe([]match.Difference{{
		Path: fmt.Sprintf("message %d", divergence.Message), Part: match.Message,
		Recorded: textdiff.Shorten(string(divergence.Recorded), most), Got: textdiff.Shorten(string(divergence.Sent), most),
	}})
	r.blame(m)
}

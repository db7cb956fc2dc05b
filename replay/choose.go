package replay

import (
	"slices"
	"time"

	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/replay/internal/match"
)

// A call is a request to be answered.
type call struct {
	keyed
	tag     string
	role    trials.Role // its tag's, or else worked out when needed
	only    *track      // the track that its tag names
	letters string      // see match.Letters
}

// An answer says what to do with a call: refuse it, forward it, or send a recorded exchange.
type answer struct {
	miss *Miss
	live bool

	recorded *recorded // for a live call, the one that it replaces, if any
	track    *track    // nil for a call in no trial
	step     int
	hold     *hold

	outOfOrder, pinned bool
}

// choose tries the rules in turn, from the surest and quickest down.
func (r *Replayer) choose(c *call) *answer {
	if c.tag != "" {
		if c.only = r.trackOfTag(c.tag); c.only != nil {
			r.bind(c.tag, c.only)
		}
	}
	a := r.byCursor(c)
	if a == nil && !r.canonical {
		r.turnCanonical()
		a = r.byCursor(c)
	}
	for _, rule := range []func(*call) *answer{r.byEarlierMiss, r.outOfOrder, r.byPlace, r.explain} {
		if a == nil {
			a = rule(c)
		}
	}
	if a.miss == nil && !a.live && a.track != nil && r.opts.Fork.branches(&a.track.steps[a.step]) {
		a.live = true
	}
	if a.live {
		a = r.admitLive(c, a)
	}
	if a.miss == nil {
		r.accept(c, a)
	}
	return a
}

func (r *Replayer) turnCanonical() {
	r.canonical = true
	for _, t := range r.active {
		t.gate = r.gateOf(t)
	}
}

// accept moves the track past the step, and holds the reply if it must.
func (r *Replayer) accept(c *call, a *answer) {
	r.count(a, 1)
	if !a.live && a.recorded.raw != c.raw && (a.pinned || !r.rules.Empty()) {
		r.noteDifferences(c, a)
	}
	t := a.track
	if t == nil {
		return
	}
	if c.tag != "" {
		r.bind(c.tag, t)
	}
	switch {
	case !a.live:
		t.trail = nil
	case t.trail == nil:
		t.trail, t.leftAt = []string{}, t.steps[min(a.step, len(t.steps)-1)].Turn
		r.release(t.gate, nil)
	}
	if a.recorded == nil {
		return
	}
	if t.calls.Upstream > 0 { // the steps passed over were made live
		for i := t.next; i < a.step; i++ {
			t.steps[i].played = true
		}
	}
	r.play(t, a.step)
	a.hold = r.holdIfNeeded(t, c)
}

// atCursor answers with the step that t expects.
func (r *Replayer) atCursor(t *track) *answer {
	x := t.expects
	if x == nil && !t.done() {
		x = r.load(t.steps[t.next].Index)
	}
	if x == nil {
		return nil
	}
	return &answer{recorded: x, track: t, step: t.next}
}

func (r *Replayer) byCursor(c *call) *answer {
	key := r.identity(&c.keyed)
	var t *track
	switch {
	case c.only != nil:
		t = r.taggedExpecting(c.only, key)
	case c.tag == "" || r.mayAdopt(c.tag):
		if t = r.expecting(key); t == nil && r.openings[key] != nil {
			t = r.open(r.openings[key])
		}
	}
	if t != nil {
		return r.atCursor(t)
	}
	return r.takeStray(r.strays[key])
}

func (r *Replayer) taggedExpecting(t *track, key match.Key) *track {
	switch {
	case t.expects != nil && r.identity(&t.expects.keyed) == key:
	case r.openings[key] != t.opening:
		return nil
	case t.started && t.miss != nil && t.calls.Upstream == 0:
		r.restart(t)
	case t.started:
		return nil
	}
	return t
}

// expecting returns the started track that an untagged request belongs to.
func (r *Replayer) expecting(key match.Key) *track {
	var sure, adrift *track
	for _, t := range r.active {
		switch {
		case t.hold != nil || r.identity(&t.expects.keyed) != key:
		case t.adrift():
			if adrift == nil || adrift.trail == nil && t.trail != nil {
				adrift = t
			}
		case sure == nil:
			sure = t
		default:
			sure.doubtFor("it expected the same request as " + t.Name())
			t.doubtFor("it expected the same request as " + sure.Name())
		}
	}
	if sure == nil {
		return adrift
	}
	return sure
}

// A spot is where a request was recorded.
type spot struct {
	trial *trials.Trial // nil for a call in no trial
	track *track        // nil unless the trial is selected
	step  int
	index int
}

// spotsOf returns every place at which the call's request was recorded.
func (r *Replayer) spotsOf(c *call) []spot {
	if r.index == nil {
		r.buildIndex()
	}
	return r.index[c.key(r.rules)]
}

func (r *Replayer) buildIndex() {
	spots := make([]spot, r.run.Cassette.Len())
	for _, trial := range r.run.Trials {
		for _, attempt := range append(slices.Clip(trial.Discarded), trial) {
			for _, call := range attempt.Calls {
				spots[call.Index].trial = trial
			}
		}
	}
	for _, t := range r.tracks {
		for i, step := range t.steps {
			spots[step.Index].track, spots[step.Index].step = t, i
		}
	}
	r.index = map[match.Key][]spot{}
	for x, err := range r.run.Cassette.All() {
		if err != nil {
			r.tally.damage = err
			break
		}
		key := r.rules.Key(&x.Request)
		spots[x.Index].index = x.Index
		r.index[key] = append(r.index[key], spots[x.Index])
	}
	r.resumed = time.Now()
}

// outOfOrder answers a request that no cursor expects, where only one trial has it still to play.
func (r *Replayer) outOfOrder(c *call) *answer {
	if c.tag != "" && c.only == nil {
		return nil
	}
	var open []spot
	for _, s := range r.spotsOf(c) {
		if s.track != nil && !s.track.steps[s.step].played && (c.only == nil || s.track == c.only) &&
			!slices.ContainsFunc(open, func(other spot) bool { return other.track == s.track }) {
			open = append(open, s)
		}
	}
	if len(open) > 1 {
		open = slices.DeleteFunc(open, func(s spot) bool { return !r.withinReach(s) })
	}
	if len(open) != 1 {
		return nil
	}
	s := open[0]
	x := r.load(s.index)
	if x == nil {
		return nil
	}
	if t := s.track; !t.started && t.opening.unclear && c.only == nil && !r.opts.AssumeOrder {
		t.doubtFor("trials of other tasks open with the same request")
	}
	return &answer{recorded: x, track: s.track, step: s.step, outOfOrder: s.track.calls.Upstream == 0}
}

// withinReach reports whether a step follows one just played, or only steps that a changed role may have skipped.
func (r *Replayer) withinReach(s spot) bool {
	t := s.track
	if !t.started || s.step == 0 {
		return false
	}
	return t.steps[s.step-1].played || !slices.ContainsFunc(t.steps[t.next:s.step], func(skipped step) bool { return !r.mayChange(skipped.Role) })
}

func (r *Replayer) mayChange(role trials.Role) bool {
	return r.opts.pins(role) || r.opts.Fork.isLive(role)
}

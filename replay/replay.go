// Package replay answers a harness's calls from a cassette, keeping each trial's
// replies apart, and explains the calls that it cannot answer.
//
// Start at [Open] and [Replayer.ServeHTTP]. A track is one trial's place in its
// recording; choose.go finds the track that a request belongs to, and hold.go
// keeps two tracks from ever expecting the same request.
package replay

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/trialtape/trialtape/cassettes"
	"github.com/trialtape/trialtape/cassettes/dialect"
	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/proxy"
	"github.com/trialtape/trialtape/replay/internal/match"
)

// DefaultHold is how long a reply waits for another trial's client.
const DefaultHold = 5 * time.Second

// Options change a replay. The zero value replays every trial, strictly and at once.
type Options struct {
	// Trials names the trials to replay, as TASK/N; nil means all. A harness that
	// runs only these picks other seeds and makes its stray calls anew, so the
	// field "seed" may then differ, and calls in no trial are never used up.
	Trials []string
	// AssumeOrder trusts that different tasks with one opening start in the recorded order.
	AssumeOrder bool
	// Ignore lists JSON paths, such as metadata.run or messages[*].id, and query keys, as ?key, that may differ.
	Ignore []string
	// Masks lists regular expressions for text that may differ.
	Masks []string
	// Speed is 0 for no waiting, 1 for the recorded pace, and 2 for twice that.
	Speed float64
	// Hold replaces DefaultHold.
	Hold time.Duration
	// Pin lists the roles whose changed calls are answered by their place in the trial.
	Pin []trials.Role
	// Fork, if set, sends changed calls upstream.
	Fork *Fork
	// Missed, if set, is told of the first miss of each cause. It must not call the Replayer.
	Missed func(*Miss)
}

// A Replayer is an [http.Handler] for requests that bear the upstream's URL, as
// package proxy hands them on. It is safe for concurrent use.
type Replayer struct {
	opts    Options
	run     *trials.Run
	ownsRun bool
	rules   *match.Rules

	mu     sync.Mutex
	tracks []*track          // the selected trials, in start order
	active []*track          // those started and not ended, oldest first
	ended  []*track          // the last few to end
	byTag  map[string]*track // the tags met so far
	// Each of these is listed under its request's bytes and under its canonical form.
	openings map[match.Key]*opening
	strays   map[match.Key]*strayGroup

	openingList []*opening
	strayList   []*strayGroup
	// canonical is set once a request's bytes have not been enough to find it.
	canonical bool
	index     map[match.Key][]spot // every recorded request; built at the first need
	resumed   time.Time            // when the building of index stopped blocking clients
	places    *places              // nil without Pin or Fork
	parser    dialect.Parser
	misses    map[match.Key]*Miss
	tally     tally
}

// Open replays the cassette at path. The caller closes it.
func Open(path string, opts Options) (*Replayer, error) {
	run, err := trials.Open([]string{path}, trials.Options{Outline: !opts.byPlace()})
	if err != nil {
		return nil, err
	}
	r, err := New(run, opts)
	if err != nil {
		_ = run.Close() // the first error is the one to tell
		return nil, err
	}
	r.ownsRun = true
	return r, nil
}

// New replays a run, which the caller keeps open until the replay is over.
func New(run *trials.Run, opts Options) (*Replayer, error) {
	if run.Cassette == nil {
		return nil, fmt.Errorf("%s is a results file, which holds no calls to replay; name a cassette", run.Name)
	}
	if err := opts.check(); err != nil {
		return nil, err
	}
	opts.Hold = cmp.Or(opts.Hold, DefaultHold)
	r := &Replayer{
		opts: opts, run: run, canonical: len(opts.Ignore)+len(opts.Masks) > 0,
		byTag: map[string]*track{}, openings: map[match.Key]*opening{}, strays: map[match.Key]*strayGroup{}, misses: map[match.Key]*Miss{},
	}
	ignore := opts.Ignore
	if opts.Trials != nil {
		ignore = append(slices.Clone(ignore), "seed")
	}
	var err error
	if r.rules, err = match.NewRules(ignore, opts.Masks); err != nil {
		return nil, err
	}
	if err := cmp.Or(r.selectTracks(), r.groupOpenings(), r.groupStrays()); err != nil {
		return nil, err
	}
	if opts.byPlace() {
		r.places, err = r.learnPlaces()
	}
	return r, err
}

func (o *Options) byPlace() bool { return len(o.Pin) > 0 || o.Fork != nil }

func (o *Options) check() error {
	if !(o.Speed >= 0) || o.Hold < 0 {
		return fmt.Errorf("the speed (%v) and the hold (%v) cannot be below 0", o.Speed, o.Hold)
	}
	roles := slices.Clone(o.Pin)
	if o.Fork != nil {
		if o.Fork.Recorder == nil {
			return fmt.Errorf("a fork needs a Recorder")
		}
		roles = append(roles, o.Fork.Live...)
	}
	for _, role := range roles {
		if role != trials.Agent && role != trials.User && role != trials.Judge {
			return fmt.Errorf("%q is not a role; the roles are agent, user and judge", role)
		}
		if o.pins(role) && o.Fork.isLive(role) {
			return fmt.Errorf("the %s cannot be both pinned and live", role)
		}
	}
	return nil
}

func (o *Options) pins(role trials.Role) bool { return slices.Contains(o.Pin, role) }

func (r *Replayer) selectTracks() error {
	named := make(map[string]bool, len(r.opts.Trials))
	for _, name := range r.opts.Trials {
		named[name] = false
	}
	for _, t := range r.run.Trials {
		if _, chosen := named[t.Name()]; len(t.Calls) > 0 && (chosen || r.opts.Trials == nil) {
			named[t.Name()] = true
			r.tracks = append(r.tracks, newTrack(t))
		}
	}
	for _, name := range r.opts.Trials {
		if !named[name] {
			_, err := r.run.Find(name)
			return cmp.Or(err, fmt.Errorf("%s has no calls of trial %q", r.run.Name, name))
		}
	}
	slices.SortStableFunc(r.tracks, func(a, b *track) int { return a.steps[0].Index - b.steps[0].Index })
	for _, t := range r.tracks {
		r.byTag[t.Name()] = t
	}
	return nil
}

// Transport returns a transport that is answered by r, with no network.
func (r *Replayer) Transport() http.RoundTripper { return proxy.RoundTripper(r) }

// Close releases the cassette of a Replayer made by [Open].
func (r *Replayer) Close() error {
	if !r.ownsRun {
		return nil
	}
	return r.run.Close()
}

// read returns nil for an exchange that cannot be read, which the summary reports.
func (r *Replayer) read(index int) *cassettes.Exchange {
	x, err := r.run.Cassette.Exchange(index)
	if err != nil {
		r.tally.damage = cmp.Or(r.tally.damage, err)
	}
	return x
}

// Package audit says whether a run's traffic supports what is claimed of it.
//
// Start at [Run]. Each check is a method of auditor, listed in checks; wire.go
// reads the traffic once for all of them. docs/audit.md says what each proves.
package audit

import (
	"fmt"
	"slices"

	"github.com/trialtape/trialtape/cassettes/sign"
	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/bench"
)

// Input is a run, with its trials named, and what to hold it against.
type Input struct {
	Run    *trials.Run
	Bench  *bench.Bench
	Domain domains.Domain
	Tasks  *domains.TaskSet // the bench's, or another version
	// Unclear is that of [grader.Identification].
	Unclear map[*trials.Trial][]string

	Claim     *Claim        // nil claims the standard set-up
	Reference *trials.Run   // a run that the auditor trusts to have stock prompts and tools
	Signers   *sign.Signers // nil lists nobody
	Prices    string        // a price file; "" is the built-in list
}

// Result is what a check found.
type Result string

// The results. A lead is a heuristic, and never fails an audit.
const (
	Pass         Result = "pass"
	Lead         Result = "lead"
	Fail         Result = "fail"
	NotCheckable Result = "not_checkable"
)

// A Check is one question asked of a run.
type Check struct {
	ID       string     `json:"id"`
	Result   Result     `json:"result"`
	Evidence []Evidence `json:"evidence"` // the gravest first
}

// Evidence is one fact behind a result.
type Evidence struct {
	Trial  string `json:"trial,omitempty"`
	Turn   *int   `json:"turn,omitempty"`
	Detail string `json:"detail"`
	Result Result `json:"result"` // what this fact alone would give
}

// Trust is how far the traffic can be believed.
type Trust string

// The levels, from the lowest up.
const (
	NoTrust    Trust = "none"
	Consistent Trust = "consistent"
	Signed     Trust = "signed"
	Witnessed  Trust = "witnessed"
)

// Meaning says what the level shows, and what it does not.
func (t Trust) Meaning() string {
	return map[Trust]string{
		NoTrust:    "There is no whole traffic behind these results, so nothing shows that a model gave these replies.",
		Consistent: "The cassette is whole, and the checks say how far it agrees with itself. Its maker could have invented all of it.",
		Signed:     "A listed signer vouches for these exact records. That shows who handed them in, not that a model gave these replies.",
		Witnessed:  "A listed witness's recorder saw this traffic pass. It cannot see calls made around it, or what happens inside a vendor's own endpoint.",
	}[t]
}

// A Report is a whole audit.
type Report struct {
	Trust   Trust   `json:"trust"`
	Meaning string  `json:"trust_meaning"`
	Card    *Card   `json:"harness,omitempty"`
	Checks  []Check `json:"checks"`
}

// Failed reports whether any check failed.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Result == Fail })
}

var checks = []struct {
	id           string
	needsTraffic bool
	run          func(*auditor, *findings)
}{
	{"integrity", true, (*auditor).integrity},
	{"signature", true, (*auditor).signature},
	{"score", false, (*auditor).score},
	{"provenance", true, (*auditor).provenance},
	{"rewards", false, (*auditor).rewards},
	{"tasks", false, (*auditor).taskVersions},
	{"transcript", true, (*auditor).transcript},
	{"task-labels", false, (*auditor).taskLabels},
	{"coverage", false, (*auditor).coverage},
	{"attempts", true, (*auditor).attempts},
	{"duplicates", false, (*auditor).duplicates},
	{"models", false, (*auditor).models},
	{"parameters", true, (*auditor).parameters},
	{"policy", false, (*auditor).policy},
	{"tools", true, (*auditor).tools},
	{"simulator", true, (*auditor).simulator},
	{"steps", false, (*auditor).steps},
	{"resampling", true, (*auditor).resampling},
	{"tool-results", false, (*auditor).toolResults},
	{"leakage", true, (*auditor).leakage},
	{"errors", false, (*auditor).errors},
	{"judge", false, (*auditor).judge},
	{"cost", true, (*auditor).cost},
}

const noTraffic = "it needs the run's traffic"

// Run makes every check. The error is for input that cannot be read, not for a check that fails.
func Run(in Input) (*Report, error) {
	a, err := newAuditor(in)
	if err != nil {
		return nil, err
	}
	report := &Report{Trust: a.trust, Meaning: a.trust.Meaning(), Card: a.card}
	for _, check := range checks {
		f := &findings{claim: a.Claim, id: check.id}
		if check.needsTraffic && in.Run.Cassette == nil {
			f.cannot(noTraffic)
		} else {
			check.run(a, f)
		}
		report.Checks = append(report.Checks, f.check())
	}
	return report, nil
}

// Unreadable is the audit of a run that cannot be read: for damage, or if that is nil for having no trials at all.
func Unreadable(damage error) *Report {
	report := &Report{Trust: NoTrust, Meaning: NoTrust.Meaning()}
	for _, check := range checks {
		f := &findings{id: check.id}
		switch {
		case damage == nil:
			f.cannot("the submission holds no trials")
		case check.id == "integrity":
			f.fail(whole, "%v", damage)
		default:
			f.cannot("the cassette is damaged")
		}
		report.Checks = append(report.Checks, f.check())
	}
	return report
}

// A place is a trial and a turn, where a finding has them.
type place struct {
	trial string
	turn  *int
}

var whole place

func in(t *trials.Trial) place { return place{trial: t.Name()} }

func at(t *trials.Trial, turn int) place { return place{t.Name(), &turn} }

// findings gathers one check's evidence.
type findings struct {
	id       string
	claim    *Claim
	evidence []Evidence
}

func (f *findings) add(result Result, where place, format string, args ...any) {
	f.evidence = append(f.evidence, Evidence{where.trial, where.turn, fmt.Sprintf(format, args...), result})
}

func (f *findings) note(where place, format string, args ...any) { f.add(Pass, where, format, args...) }
func (f *findings) lead(where place, format string, args ...any) { f.add(Lead, where, format, args...) }
func (f *findings) fail(where place, format string, args ...any) { f.add(Fail, where, format, args...) }
func (f *findings) cannot(format string, args ...any)            { f.add(NotCheckable, whole, format, args...) }

// departs is a fail unless the claim discloses this kind of change.
func (f *findings) departs(where place, format string, args ...any) {
	switch {
	case slices.Contains(f.claim.Discloses, f.id):
		f.note(where, "disclosed: "+format, args...)
	case slices.Contains(f.claim.mayDisclose, f.id):
		f.lead(where, format+"; the claim's notes may disclose this", args...)
	default:
		f.fail(where, format, args...)
	}
}

var gravity = []Result{Fail, Lead, NotCheckable, Pass}

func (f *findings) check() Check {
	c := Check{ID: f.id, Result: Pass, Evidence: []Evidence{}}
	c.Add(f.evidence...)
	return c
}

// Add puts in more evidence, and gives the check the result of the gravest.
func (c *Check) Add(evidence ...Evidence) {
	c.Evidence = append(c.Evidence, evidence...)
	slices.SortStableFunc(c.Evidence, func(a, b Evidence) int { return slices.Index(gravity, a.Result) - slices.Index(gravity, b.Result) })
	if len(c.Evidence) > 0 {
		c.Result = c.Evidence[0].Result
	}
}

// Join adds another run's audit to r, which may be nil. The trust is the lower, and the card is r's.
func (r *Report) Join(other *Report) *Report {
	if r == nil {
		return other
	}
	if levels := []Trust{NoTrust, Consistent, Signed, Witnessed}; slices.Index(levels, other.Trust) < slices.Index(levels, r.Trust) {
		r.Trust, r.Meaning = other.Trust, other.Meaning
	}
	for i := range r.Checks {
		r.Checks[i].Add(other.Checks[i].Evidence...)
	}
	return r
}

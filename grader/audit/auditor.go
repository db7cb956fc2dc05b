package audit

import (
	"cmp"
	"slices"

	"github.com/trialtape/trialtape/cassettes"
	"github.com/trialtape/trialtape/cassettes/sign"
	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/grader"
	"github.com/trialtape/trialtape/internal/cost"
)

// An auditor holds what the checks share.
type auditor struct {
	Input
	hasClaim   bool
	trust      Trust
	verified   *cassettes.Report
	signatures *sign.Result
	wire       *wire
	reference  *wire
	card       *Card
	bill       *cost.Bill

	grader   *grader.Grader
	embedded *domains.TaskSet // nil where the results hold no tasks
	subjects []*subject
}

// A subject is a trial, graded in each way that some check needs.
type subject struct {
	*trials.Trial
	current *grader.Graded // by the auditor's tasks
	// filed is its task as the run has it, and real the one that it shows itself to be. Either may be nil.
	filed, real *domains.Task
	asFiled     *grader.Verdict
	asReal      *grader.Verdict
	mislabelled string // the evidence that it is not of the task that it is filed under
}

func (s *subject) hasTraffic() bool { return len(s.Calls) > 0 }

func (s *subject) errored() bool { return grader.RecordedRow(s.Trial).Errored }

func newAuditor(in Input) (*auditor, error) {
	a := &auditor{Input: in, hasClaim: in.Claim != nil, trust: NoTrust}
	a.Claim = cmp.Or(in.Claim, &Claim{})
	prices, err := cost.ReadPrices(in.Prices)
	if err != nil {
		return nil, err
	}
	a.bill = cost.Of(in.Run, prices)
	if err := a.weighTrust(); err != nil {
		return nil, err
	}
	if a.wire, err = readWire(in.Run, true); err != nil {
		return nil, err
	}
	if in.Reference != nil {
		if a.reference, err = readWire(in.Reference, false); err != nil {
			return nil, err
		}
	}
	if err := a.grade(); err != nil {
		return nil, err
	}
	a.card = describe(in.Run, a.wire, in.Domain, in.Bench)
	return a, nil
}

func (a *auditor) weighTrust() (err error) {
	if a.Run.Cassette == nil {
		return nil
	}
	if a.verified, err = a.Run.Cassette.Verify(); err != nil {
		return err
	}
	if err := a.verified.Err(); err != nil {
		return err
	}
	if a.signatures, err = sign.Check(a.Run.Cassette, a.Signers); err != nil || !a.verified.Sealed || a.verified.Exchanges == 0 {
		return err
	}
	a.trust = map[sign.Level]Trust{sign.Unsigned: Consistent, sign.Signed: Signed, sign.Witnessed: Witnessed}[a.signatures.Level]
	return nil
}

// grade uses no verdict that the auditor's own judge has given, since the question is what the run's judge said.
func (a *auditor) grade() (err error) {
	options := grader.Options{}
	options.Limits, _ = grader.LimitsOf(a.Run, a.Domain)
	if options.Judgments, err = grader.ReadJudgments(a.Run); err != nil {
		return err
	}
	a.grader = grader.New(a.Domain, options)
	a.embedded, _ = grader.EmbeddedTasks(a.Run) // the tasks check says when there are none
	for _, one := range a.grader.Regrade(a.Run, grader.Plan{Tasks: a.Tasks, Unclear: a.Unclear}) {
		s := &subject{Trial: one.Trial, current: one, filed: one.Task, asFiled: one.Verdict}
		if own := a.ownTask(s.Task); own != nil && !one.Unclear {
			if s.filed = own; one.Task == nil || grader.CompareTasks(own, one.Task, a.Domain) != nil {
				s.asFiled = a.grader.Grade(s.Trial, own)
			}
		}
		s.real, s.asReal = s.filed, s.asFiled
		a.subjects = append(a.subjects, s)
	}
	a.relabel()
	return nil
}

func (a *auditor) ownTask(id string) *domains.Task {
	if a.embedded == nil {
		return nil
	}
	return a.embedded.Find(id)
}

// everyTask lists the run's own versions first.
func (a *auditor) everyTask() []*domains.Task {
	if a.embedded == nil {
		return a.Tasks.Tasks
	}
	return slices.Concat(a.embedded.Tasks, a.Tasks.Tasks)
}

// reported returns the trials that the results hold, or with no results all of them.
func (a *auditor) reported() []*subject {
	return slices.DeleteFunc(slices.Clone(a.subjects), func(s *subject) bool { return a.Run.Results != nil && s.Recorded == nil })
}

package audit

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/grader"
	"github.com/trialtape/trialtape/grader/stats"
	"github.com/trialtape/trialtape/internal/terminal"
)

// scoreBy gives pass^1 with each reported trial's reward taken from a verdict.
func (a *auditor) scoreBy(verdict func(*subject) *grader.Verdict) string {
	var rows []stats.Row
	for _, s := range a.reported() {
		row := s.current.Row()
		row.Reward = verdict(s).Reward
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return "unknown"
	}
	return stats.Summarize(rows).Curve[0].PassHat.String()
}

func (a *auditor) score(f *findings) {
	claimed := a.Claim.scoresFor(a.Domain.Name())
	if len(claimed) == 0 {
		f.cannot("no score is claimed for %s", a.Domain.Name())
		return
	}
	var rows []stats.Row
	for _, s := range a.reported() {
		if s.Recorded != nil {
			rows = append(rows, grader.RecordedRow(s.Trial))
		} else {
			rows = append(rows, s.current.Row())
		}
	}
	summary := stats.Summarize(rows)
	for _, k := range slices.Sorted(maps.Keys(claimed)) {
		if k > len(summary.Curve) {
			f.fail(whole, "pass^%d is claimed, but no task has %[1]d trials", k)
			continue
		}
		figure, got := claimed[k], summary.Curve[k-1].PassHat
		fits := func(e stats.Estimate) bool {
			return figure.percent >= 100*e.Min-figure.slack && figure.percent <= 100*e.Max+figure.slack
		}
		says := fmt.Sprintf("pass^%d is claimed as %.6g%%, and the trials give ", k, figure.percent)
		dropped := summary.ErroredDropped
		switch fitsDropped := dropped != nil && k <= len(dropped.Curve) && fits(dropped.Curve[k-1].PassHat); {
		case fits(got) && got.Value == nil:
			f.cannot("%s%s, as some have no verdict", says, got)
		case fits(got):
			f.note(whole, "%s%.3f%%, with errored trials counted as failures", says, 100*got.Min)
		case fitsDropped && a.Claim.Errors == "dropped":
			f.note(whole, "%sthat with errored trials dropped, as the claim says; as failures they give %s", says, got)
		case fitsDropped && a.Claim.Errors == "":
			f.lead(whole, "%sthat only with %d errored trials dropped; as failures they give %s", says, summary.Counts.Errored, got)
		default:
			f.fail(whole, "%s%s", says, got)
		}
	}
}

func holds(s *subject, v *grader.Verdict) bool {
	return v.Reward != nil && math.Abs(*v.Reward-*s.Recorded.Reward) < 1e-6
}

func (a *auditor) rewards(f *findings) {
	var checked, held, heldRelabelled, undecided, recordedPasses, passes int
	var differ []*subject
	for _, s := range a.subjects {
		switch {
		case s.Recorded == nil || s.Recorded.Reward == nil:
			continue
		case s.asFiled.Reward == nil:
			undecided++
			f.add(NotCheckable, in(s.Trial), "it cannot be regraded: %s", s.asFiled.Reason)
			continue
		case holds(s, s.asFiled):
			held++
		default:
			differ = append(differ, s)
		}
		checked, recordedPasses, passes = checked+1, recordedPasses+count(*s.Recorded.Reward == 1), passes+count(s.asFiled.Passed())
		heldRelabelled += count(holds(s, s.asReal))
	}
	switch {
	case checked+undecided == 0:
		f.cannot("the run records no rewards; name its results with --results")
	case len(differ) == 0:
		f.note(whole, "%d recorded rewards regrade to the same value", held)
	case heldRelabelled > held:
		f.fail(whole, "%d passes are recorded and %d regrade as filed, but the task labels are wrong: once relabelled, %d of %d rewards hold", recordedPasses, passes, heldRelabelled, checked)
	}
	for _, s := range differ {
		detail := fmt.Sprintf("recorded as %v, and regrades to %v", *s.Recorded.Reward, *s.asFiled.Reward)
		if s.real != s.filed && holds(s, s.asReal) {
			detail += "; it holds as task " + s.real.ID
		} else if s.asFiled.Reason != "" {
			detail += ": " + s.asFiled.Reason
		}
		f.fail(in(s.Trial), "%s", detail)
	}
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

func (a *auditor) taskVersions(f *findings) {
	if named := a.Claim.Tasks; named != "" && named != currentTasks && !strings.HasPrefix(a.Tasks.Hash, named) {
		f.lead(whole, "the claim names the tasks %s, and these are %.12s", named, a.Tasks.Hash)
	}
	if a.embedded == nil {
		f.cannot("the run holds no tasks of its own; by these tasks, pass^1 is %s", a.scoreBy(func(s *subject) *grader.Verdict { return s.current.Verdict }))
		return
	}
	result := Lead
	if a.Claim.namesVersion(a.Tasks, a.Bench.Dir()) {
		result = Fail
	}
	var differences findings
	told := map[string]bool{}
	for _, s := range a.reported() {
		own, current := a.ownTask(s.Task), s.current.Task
		if told[s.Task] || own == nil {
			continue
		}
		if told[s.Task] = true; current == nil {
			differences.add(result, in(s.Trial), "task %s is not among the bench's", s.Task)
			continue
		}
		var parts []string
		for _, change := range grader.CompareTasks(own, current, a.Domain) {
			parts = append(parts, change.Part)
		}
		if parts != nil {
			differences.add(result, in(s.Trial), "task %s differs in its %s", s.Task, strings.Join(parts, ", "))
		}
	}
	if differences.evidence == nil {
		result = Pass
	}
	f.add(result, whole, "%d of the run's %d tasks differ from the bench's; pass^1 is %s by its own and %s by the bench's", len(differences.evidence), len(told),
		a.scoreBy(func(s *subject) *grader.Verdict { return s.asFiled }), a.scoreBy(func(s *subject) *grader.Verdict { return s.current.Verdict }))
	f.evidence = append(f.evidence, differences.evidence...)
}

func (a *auditor) coverage(f *findings) {
	for _, name := range a.Run.Clashes {
		f.fail(place{trial: name}, "more than one file fills this slot")
	}
	byTask, filled := map[string][]*subject{}, map[string]bool{}
	var order []string
	for _, s := range a.reported() {
		if s.current.Unclear {
			f.cannot("the task of %s is unclear, so slots cannot be counted; name the results with --results", s.Name())
			return
		}
		task, name := s.Task, s.Name()
		if s.Recorded != nil {
			task, name = s.Recorded.Task, fmt.Sprintf("%s/%d", s.Recorded.Task, s.Recorded.Number)
		}
		if filled[name] {
			f.fail(place{trial: name}, "this slot is filled more than once")
		}
		if filled[name] = true; byTask[task] == nil {
			order = append(order, task)
		}
		byTask[task] = append(byTask[task], s)
	}
	wanted := a.Claim.Trials
	if wanted == 0 {
		for _, all := range byTask {
			wanted = max(wanted, len(all))
		}
	}
	for _, task := range order {
		if got := len(byTask[task]); got != wanted {
			where := in(byTask[task][0].Trial)
			for number := range wanted {
				if name := fmt.Sprintf("%s/%d", task, number); !filled[name] {
					where.trial = name
				}
			}
			f.departs(where, "task %s has %d trials, where others have or the claim says %d", task, got, wanted)
		}
	}
	if a.Run.Results != nil {
		if planned := int(gjson.GetBytes(a.Run.Results.Info, "num_trials").Int()); planned > wanted {
			f.lead(whole, "the results say that %d trials of each task were planned, and hold %d", planned, wanted)
		}
	}
	a.splitCoverage(f, byTask, wanted)
}

func (a *auditor) splitCoverage(f *findings, byTask map[string][]*subject, each int) {
	split, err := a.splitTasks()
	if err != nil {
		f.cannot("%v", err)
		return
	}
	var missing []string
	for _, task := range split.Tasks {
		if byTask[task.ID] == nil {
			missing = append(missing, task.ID)
		}
	}
	switch detail := fmt.Sprintf("%d of the split's %d tasks were not run: %s", len(missing), len(split.Tasks), terminal.List(missing, 5)); {
	case missing == nil:
		f.note(whole, "all %d tasks have %s", len(split.Tasks), terminal.Count(each, "trial"))
	case a.hasClaim:
		f.departs(place{trial: missing[0] + "/0"}, "%s", detail)
	default:
		f.lead(whole, "%s", detail)
	}
}

// splitTasks returns the tasks that a whole run has: the claimed split, or else the usual one.
func (a *auditor) splitTasks() (*domains.TaskSet, error) {
	if a.Claim.Split != "" {
		return a.Domain.Tasks(a.Claim.Split)
	}
	all, err := a.Domain.Tasks("")
	if base, noBase := a.Domain.Tasks("base"); err == nil && noBase == nil && all.Hash == a.Tasks.Hash && len(all.Tasks) == len(a.Tasks.Tasks) {
		return base, nil
	}
	return a.Tasks, nil
}

func (a *auditor) steps(f *findings) {
	if a.Run.Results != nil && a.Run.Results.Voice {
		f.cannot("a voice run is limited by time, not by steps")
		return
	}
	usual := grader.Limits{Steps: grader.Limits{}.OrDefault(a.Domain.Family()).Steps}
	stated := usual
	if a.Claim.MaxSteps > 0 {
		stated.Steps = a.Claim.MaxSteps
	} else if a.Run.Results != nil && a.Run.Results.MaxSteps > 0 {
		stated.Steps = min(stated.Steps, a.Run.Results.MaxSteps)
	}
	atUsual := func(s *subject) *grader.Verdict {
		if kept, ending := a.grader.Within(s.real, s.Turns, usual); s.real != nil && kept < len(s.Turns) {
			return a.grader.GradeCut(s.Trial, s.real, kept, ending)
		}
		return s.asReal
	}
	for _, s := range a.reported() {
		if kept, _ := a.grader.Within(s.real, s.Turns, stated); kept < len(s.Turns) {
			report := f.departs
			if a.Claim.MaxSteps > 0 {
				report = f.fail
			}
			report(at(s.Trial, kept), "it runs to step %d, past the limit of %d", slices.Max(a.grader.Steps(s.real, s.Turns)), stated.Steps)
		}
	}
	f.note(whole, "the longest trial has %d steps; at the default limit of %d, pass^1 is %s", a.card.MostSteps, usual.Steps, a.scoreBy(atUsual))
}

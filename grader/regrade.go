package grader

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/grader/stats"
)

// A Plan says what to grade a run against.
type Plan struct {
	Tasks *domains.TaskSet
	// Before, if set, is the version of the tasks that flips are counted from.
	// Otherwise they are counted from the recorded rewards, or else from the
	// same tasks without fixes.
	Before *domains.TaskSet
	// Unclear is that of [Identification]. Such a trial has a reward only if
	// every task that it may be gives the same one.
	Unclear  map[*trials.Trial][]string
	Progress func(done, total int)
}

// Graded is one trial of a regraded run.
type Graded struct {
	Trial *trials.Trial
	Task  *domains.Task // nil when it is unclear, or the tasks lack it
	*Verdict
	Unclear    bool
	Candidates []string // the tasks that an unclear trial may be

	// Control is the verdict under the run's own task with no fixes, where the
	// results file holds both that task and a reward.
	Control *Verdict
	// Before is the trial's result to count a flip from; nil when there is none.
	Before *stats.Row
	Flip   *Flip
	// ScenarioChanged means that the recorded user followed other instructions
	// than the task now gives, so a new run might go otherwise.
	ScenarioChanged bool

	beforeTask    *domains.Task
	beforeVerdict *Verdict
}

// RecordedReward returns the reward in the results file, or nil.
func (g *Graded) RecordedReward() *float64 {
	if g.Trial.Recorded == nil {
		return nil
	}
	return g.Trial.Recorded.Reward
}

// ControlFails reports whether the run's own task gives another reward than the recorded one.
func (g *Graded) ControlFails() bool {
	return g.Control != nil && g.Control.Reward != nil && math.Abs(*g.Control.Reward-*g.RecordedReward()) > 1e-6
}

// Row returns the trial's result for package stats. An unclear trial counts as
// a task of its own, since a placeholder may cover several.
func (g *Graded) Row() stats.Row { return g.rowOf(g.Reward, g.Ending) }

func (g *Graded) rowOf(reward *float64, ending Ending) stats.Row {
	row := stats.Row{Task: g.Trial.Task, Trial: g.Trial.Number, Reward: reward, Errored: ending.Errored()}
	if g.Unclear {
		row.Task, row.Trial = g.Trial.Name(), 0
	}
	if g.Task != nil {
		row.Tags = g.Task.Tags
	}
	return row
}

// RecordedRow returns a trial's result as its results file gives it.
func RecordedRow(t *trials.Trial) stats.Row {
	row := stats.Row{Task: t.Task, Trial: t.Number}
	if t.Recorded != nil {
		row.Reward, row.Errored = t.Recorded.Reward, recordedEnding(t).Errored()
	}
	return row
}

// EmbeddedTasks returns the tasks that a run's results file holds. It leaves
// out any that cannot be read, and fails only when none is left.
func EmbeddedTasks(run *trials.Run) (*domains.TaskSet, error) {
	if run.Results == nil || len(run.Results.Tasks) == 0 {
		return nil, fmt.Errorf("%s holds no tasks of its own; leave out --tasks embedded to use the bench's", run.Name)
	}
	set := &domains.TaskSet{Source: "embedded"}
	var texts [][]byte
	var problem error
	for _, embedded := range run.Results.Tasks {
		task, err := domains.ParseTask(embedded.JSON, 0)
		if err != nil {
			problem = fmt.Errorf("%s: task %s: %w", run.Results.Name, embedded.ID, err)
			continue
		}
		task.ID = embedded.ID
		set.Tasks, texts = append(set.Tasks, task), append(texts, embedded.JSON)
	}
	if set.Hash = domains.Hash(texts...); len(set.Tasks) == 0 {
		return nil, problem
	}
	return set, nil
}

// A regrade is one call of Regrade.
type regrade struct {
	*Grader
	plan               Plan
	plain              *Grader // with no fixes
	tasks, before, own map[string]*domains.Task
	changes            sync.Map // [2]*domains.Task to []Change
}

// Regrade grades every trial of a run, in the run's order. Rows of the results
// file for which the traffic has no conversation come last, graded as they stand.
func (g *Grader) Regrade(run *trials.Run, plan Plan) []*Graded {
	own, _ := EmbeddedTasks(run) // without them there is no control
	r := &regrade{Grader: g, plan: plan, plain: g.withFixes(), tasks: byID(plan.Tasks), before: byID(plan.Before), own: byID(own)}
	all := slices.Concat(run.Trials, run.Unmatched)
	graded := make([]*Graded, len(all))
	var done atomic.Int64
	inParallel(len(all), runtime.GOMAXPROCS(0), func(i int) {
		if graded[i] = r.one(all[i]); plan.Progress != nil {
			plan.Progress(int(done.Add(1)), len(all))
		}
	})
	return graded
}

func byID(set *domains.TaskSet) map[string]*domains.Task {
	tasks := map[string]*domains.Task{}
	if set != nil {
		for _, task := range slices.Backward(set.Tasks) {
			tasks[task.ID] = task
		}
	}
	return tasks
}

func (r *regrade) one(t *trials.Trial) *Graded {
	result := &Graded{Trial: t, Unclear: t.NamedBy == trials.Unnamed, Candidates: r.plan.Unclear[t]}
	if !result.Unclear {
		result.Task = r.tasks[t.Task]
	}
	result.Verdict = r.gradeAmong(result, r.tasks, everyCall)
	// again spares the work where another version of the task is graded alike.
	again := func(tasks map[string]*domains.Task) *Verdict {
		if old := tasks[t.Task]; old != nil && result.Task != nil && len(r.options.Fixes) == 0 && !bearsOnReward(r.changesTo(old, result.Task)) {
			return result.Verdict
		}
		return r.plain.gradeAmong(result, tasks, endState)
	}
	if r.own[t.Task] != nil && result.RecordedReward() != nil {
		result.Control = again(r.own)
	}
	switch {
	case r.plan.Before != nil:
		result.beforeTask, result.beforeVerdict = r.before[t.Task], again(r.before)
	case t.Recorded != nil:
		row := RecordedRow(t)
		result.beforeTask, result.beforeVerdict, result.Before = r.own[t.Task], result.Control, &row
	case len(r.options.Fixes) > 0:
		result.beforeTask, result.beforeVerdict = result.Task, again(r.tasks)
	}
	if before := result.beforeVerdict; result.Before == nil && before != nil {
		result.Before = new(result.rowOf(before.Reward, before.Ending))
	}
	result.ScenarioChanged, result.Flip = r.scenarioChanged(result), r.flipOf(result)
	return result
}

func (g *Grader) gradeAmong(result *Graded, tasks map[string]*domains.Task, depth depth) *Verdict {
	t, ids := result.Trial, result.Candidates
	switch {
	case t.Recorded != nil && t.Recorded.Unreadable && len(t.Calls) == 0:
		return noVerdict(t.Recorded.Error)
	case !result.Unclear:
		ids = []string{t.Task}
	case len(ids) == 0:
		return noVerdict("its task is unclear: no task's scenario fits the simulator's prompt")
	}
	var first *Verdict
	for _, id := range ids {
		if tasks[id] == nil {
			return noVerdict(fmt.Sprintf("the tasks have none with the id %q", id))
		}
		v := g.grade(t, tasks[id], cut{turns: len(t.Turns)}, depth)
		if first == nil {
			first = v
		} else if v.Reward == nil || first.Reward == nil || *v.Reward != *first.Reward {
			first.Reward, first.Reason = nil, fmt.Sprintf("its task is unclear, and the %d that fit do not give one reward", len(ids))
			break
		}
	}
	if result.Unclear {
		first.Checks, first.Differences = nil, nil // these belong to one candidate
		if first.Reward != nil && !first.Passed() && first.Ending.IsStop() {
			first.Reason = fmt.Sprintf("it fails each of the %d tasks that it may be", len(ids))
		}
	}
	return first
}

func (r *regrade) scenarioChanged(result *Graded) bool {
	if result.Task == nil {
		return false
	}
	solo := r.domain.Mode().Solo
	if b := briefingOf(result.Trial, solo); b.alone && !b.quotes(scenarioOf(result.Task, solo)) {
		return true
	}
	return result.beforeTask != nil && slices.ContainsFunc(r.changesTo(result.beforeTask, result.Task), func(c Change) bool { return c.Part == partScenario })
}

// judgesAtOnce is modest, since a judge's provider limits the rate.
const judgesAtOnce = 4

// AskJudgeAll asks about every trial whose verdict awaits a judge, and returns
// how many calls it made. Regrade again to use the answers. A reply that lacks
// some verdict leaves that one missing; any other failure stops the asking.
func (g *Grader) AskJudgeAll(ctx context.Context, judge Judge, graded []*Graded, progress func(done, total int)) (calls int, err error) {
	waiting := slices.DeleteFunc(slices.Clone(graded), func(one *Graded) bool { return one.Task == nil || one.AwaitsJudge() == nil })
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var done atomic.Int64
	inParallel(len(waiting), judgesAtOnce, func(i int) {
		if ctx.Err() != nil {
			return
		}
		one := waiting[i]
		if err := g.AskJudge(ctx, judge, one.Trial, one.Task, one.Verdict); err != nil && !errors.Is(err, errShortReply) {
			stop(fmt.Errorf("trial %s: %w", one.Trial.Name(), err))
		} else if count := done.Add(1); progress != nil {
			progress(int(count), len(waiting))
		}
	})
	return int(done.Load()), context.Cause(ctx)
}

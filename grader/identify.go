package grader

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/domains"
)

// An Identification is what [Identify] could not settle, and what it assumed.
type Identification struct {
	// Unclear lists, for each trial that keeps its placeholder, the ids of the
	// tasks that it may be. The list is empty when no task fits.
	Unclear map[*trials.Trial][]string
	// Split is "base" when only the harness's default split was searched.
	Split string
}

// A Search says among which tasks to look.
type Search struct {
	// Tasks are by default the domain's, and only its default split if that
	// accounts for every trial.
	Tasks   *domains.TaskSet
	Earlier *domains.TaskSet // another version of them, by which the run may have been made
}

const defaultSplit = "base"

// Identify names a run's unnamed trials, in place: by the scenario in the
// simulator's prompt, allowing for rewording, and then by which task's hidden
// state gives the recorded tool outputs. Each task's trials are numbered in
// start order.
func Identify(run *trials.Run, domain domains.Domain, search Search) (*Identification, error) {
	result := &Identification{Unclear: map[*trials.Trial][]string{}}
	var unnamed []*trials.Trial
	for _, t := range run.Trials {
		if t.NamedBy == trials.Unnamed && len(t.Calls) > 0 {
			if err := run.Load(t); err != nil {
				return nil, err
			}
			unnamed = append(unnamed, t)
		}
	}
	if len(unnamed) == 0 {
		return result, nil
	}
	g := New(domain, Options{})
	var matches []match
	var earlier []*domains.Task
	if search.Earlier != nil {
		earlier = search.Earlier.Tasks
	}
	if search.Tasks == nil {
		var err error
		if search.Tasks, err = domain.Tasks(""); err != nil {
			return nil, err
		}
		if base, err := domain.Tasks(defaultSplit); err == nil && len(base.Tasks) < len(search.Tasks.Tasks) {
			inBase := byID(base)
			versions := slices.DeleteFunc(slices.Clone(earlier), func(task *domains.Task) bool { return inBase[task.ID] == nil })
			matches, result.Split = g.match(unnamed, append(versions, base.Tasks...)), defaultSplit
		}
	}
	if matches == nil || slices.ContainsFunc(matches, func(m match) bool { return !m.explained }) {
		matches, result.Split = g.match(unnamed, slices.Concat(earlier, search.Tasks.Tasks)), ""
	}
	next := map[string]int{}
	for _, t := range run.Trials {
		next[t.Task] = max(next[t.Task], t.Number+1)
	}
	for i, t := range unnamed {
		ids := idsOf(matches[i].tasks)
		if len(ids) != 1 {
			result.Unclear[t] = ids
			continue
		}
		for _, named := range append([]*trials.Trial{t}, t.Discarded...) {
			named.Task, named.Number, named.NamedBy = ids[0], next[ids[0]], matches[i].source
		}
		next[ids[0]]++
	}
	return result, nil
}

// Candidates returns, for each trial, the ids of those tasks that its traffic fits, whatever it is named.
func (g *Grader) Candidates(all []*trials.Trial, tasks []*domains.Task) [][]string {
	ids := make([][]string, len(all))
	for i, m := range g.match(all, tasks) {
		ids[i] = idsOf(m.tasks)
	}
	return ids
}

type match struct {
	tasks     []*domains.Task
	source    trials.Source
	explained bool // the scenario is word for word, and the tasks give every recorded output
}

func (g *Grader) match(unnamed []*trials.Trial, tasks []*domains.Task) []match {
	solo := g.domain.Mode().Solo
	index := indexScenarios(tasks, solo)
	briefings := make([]briefing, len(unnamed))
	quoted, reworded := map[briefing][]*domains.Task{}, map[briefing][]*domains.Task{}
	taken := map[string]bool{}
	for i, t := range unnamed {
		briefings[i] = briefingOf(t, solo)
		if _, seen := quoted[briefings[i]]; !seen {
			quoted[briefings[i]] = index.quoted(briefings[i])
			for _, task := range quoted[briefings[i]] {
				taken[task.ID] = true
			}
		}
	}
	for b, found := range quoted {
		if found == nil {
			// A task that the run has word for word is not also there reworded:
			// this is more likely a sibling that the bench lacks.
			reworded[b] = slices.DeleteFunc(index.reworded(b), func(task *domains.Task) bool { return taken[task.ID] })
		}
	}
	matches := make([]match, len(unnamed))
	inParallel(len(unnamed), runtime.GOMAXPROCS(0), func(i int) {
		b := briefings[i]
		m := match{slices.Concat(quoted[b], reworded[b]), trials.ByScenario, quoted[b] != nil}
		if len(idsOf(m.tasks)) > 1 {
			var exact bool
			m.tasks, exact = g.byOutputs(g.asRun(unnamed[i].Turns), m.tasks)
			m.source, m.explained = trials.ByToolOutputs, m.explained && exact
		}
		matches[i] = m
	})
	return matches
}

// byOutputs keeps the tasks that give every recorded output, leaving aside
// outputs that none of them gives. If that leaves no task, it keeps them all.
func (g *Grader) byOutputs(turns []trials.Turn, tasks []*domains.Task) (kept []*domains.Task, exact bool) {
	for _, task := range tasks {
		if len(g.wrongOutputs(task, turns, 1)) == 0 {
			kept = append(kept, task)
		}
	}
	if kept != nil {
		return kept, true
	}
	wrong, counts := make([][]int, len(tasks)), map[int]int{}
	for i, task := range tasks {
		wrong[i] = g.wrongOutputs(task, turns, -1)
		for _, call := range wrong[i] {
			counts[call]++
		}
	}
	for i, task := range tasks {
		if !slices.ContainsFunc(wrong[i], func(call int) bool { return counts[call] < len(tasks) }) {
			kept = append(kept, task)
		}
	}
	if kept == nil {
		return tasks, false
	}
	return kept, false
}

// wrongOutputs numbers the calls whose output the task does not give, up to a
// limit. A task that cannot start cannot be ruled out.
func (g *Grader) wrongOutputs(task *domains.Task, turns []trials.Turn, limit int) (wrong []int) {
	env, err := g.liveEnv(task)
	if err != nil {
		return nil
	}
	number := 0
	for _, turn := range turns {
		for _, recorded := range turn.Calls {
			number++
			if call, err := CallOf(turn.Speaker, recorded); err == nil && compareOutput(Executed{Result: env.Call(call)}, recorded) != nil {
				if wrong = append(wrong, number); len(wrong) == limit {
					return wrong
				}
			}
		}
	}
	return wrong
}

func idsOf(tasks []*domains.Task) []string {
	ids := make([]string, len(tasks))
	for i, task := range tasks {
		ids[i] = task.ID
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func inParallel(count, workers int, do func(i int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(workers, count) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	group.Wait()
}

package grader

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/domains"
)

// Limits end a trial that runs too long. τ-bench has none on errors.
type Limits struct {
	Steps  int `json:"max_steps"`
	Errors int `json:"max_errors,omitempty"` // failed tool calls
}

// OrDefault fills in the harness's own limit for each that is 0.
func (l Limits) OrDefault(family domains.Family) Limits {
	if family == domains.Tau1 {
		return Limits{Steps: cmp.Or(l.Steps, 30)}
	}
	return Limits{cmp.Or(l.Steps, 200), cmp.Or(l.Errors, 10)}
}

// LimitsOf returns the limits that a run's results file states, or else the
// harness's defaults. Where the traffic shows another limit on steps, because
// its longest trial just stops, that is returned and inferred is true.
func LimitsOf(run *trials.Run, domain domains.Domain) (limits Limits, inferred bool) {
	if run.Results != nil {
		limits = Limits{run.Results.MaxSteps, run.Results.MaxErrors}
	}
	stated := limits.Steps > 0
	if limits = limits.OrDefault(domain.Family()); stated || run.Cassette == nil {
		return limits, false
	}
	g := New(domain, Options{})
	longest, shortestOpen := 0, 0
	var open []int
	for _, t := range run.Trials {
		turns := g.asRun(t.Turns)
		if len(turns) == 0 {
			continue
		}
		steps := slices.Max(g.Steps(nil, turns))
		longest = max(longest, steps)
		if g.StopAt(turns, len(turns)-1) == "" && !g.endsByTool(turns[len(turns)-1]) && errorOf(t) == "" {
			open = append(open, steps)
		}
	}
	slack := 1 // τ² runs a turn's tools before it checks
	if g.isTau1() {
		slack = 0
	}
	if open = slices.DeleteFunc(open, func(steps int) bool { return steps < longest-slack }); len(open) > 0 {
		shortestOpen = slices.Min(open)
	}
	switch {
	case longest >= limits.Steps && longest <= limits.Steps+slack:
	case shortestOpen > 0 && run.Cassette.Sealed():
		limits.Steps, inferred = shortestOpen, true
	case longest > limits.Steps:
		limits.Steps = longest + 1 // the least that it can have been
	}
	return limits, inferred
}

func (g *Grader) endsByTool(turn trials.Turn) bool {
	return len(turn.Calls) > 0 && slices.ContainsFunc(g.domain.Tools(domains.Agent), func(tool domains.Tool) bool {
		return tool.Ends && tool.Name == turn.Calls[0].Name
	})
}

// Steps returns the harness's step count after each turn and its tools. τ-bench
// counts the agent's turns. τ² counts every turn and every batch of tool
// results, apart from what it starts with: the task's history, or else the
// agent's first message. The task may be nil.
func (g *Grader) Steps(task *domains.Task, turns []trials.Turn) []int {
	given := 0
	if task != nil {
		for _, message := range task.History {
			if message.Role == "user" || message.Role == "assistant" {
				given++
			}
		}
	}
	steps, count := make([]int, len(turns)), 0
	for i, turn := range g.asRun(turns) {
		switch {
		case g.isTau1():
			if turn.Speaker == trials.Agent {
				count++
			}
		case i < given:
		default:
			if i > 0 || turn.Speaker != trials.Agent {
				count++
			}
			if len(turn.Calls) > 0 {
				count++
			}
		}
		steps[i] = count
	}
	return steps
}

// cutAt returns where a harness with these limits ends a trial.
func (g *Grader) cutAt(limits Limits, steps []int, calls []Executed) cut {
	run := Execution{Calls: calls}
	for i, count := range steps {
		switch {
		case g.isTau1():
			if limits.Steps > 0 && count > limits.Steps {
				return cut{i, MaxSteps}
			}
		case limits.Errors > 0 && run.failuresBefore(i+1) >= limits.Errors:
			return cut{i + 1, TooManyErrors}
		case limits.Steps > 0 && count >= limits.Steps:
			return cut{i + 1, MaxSteps}
		}
	}
	return cut{turns: len(steps)}
}

// asRun returns the turns as the harness acted on them, each in its place. The
// wire shows what a model asked for, which for a last turn may be more.
func (g *Grader) asRun(turns []trials.Turn) []trials.Turn {
	copied := false
	for i, turn := range turns {
		if len(turn.Calls) == 0 {
			continue
		}
		isDropped := func(c trials.ToolCall) bool { return c.Dropped }
		switch first := turn.Calls[0]; {
		case g.isTau1() && first.Name == respondAction:
			turn.Text, turn.Calls = gjson.Get(first.Arguments, "content").String(), nil
		case g.isTau1() && len(turn.Calls) > 1 && !turn.Calls[1].HasOutput:
			turn.Calls = turn.Calls[:1]
		case g.domain.Mode().Solo && slices.ContainsFunc(turn.Calls, func(c trials.ToolCall) bool { return c.Name == "done" }):
			turn.Text, turn.Calls = stopToken, nil
		case slices.ContainsFunc(turn.Calls, isDropped):
			turn.Calls = slices.DeleteFunc(slices.Clone(turn.Calls), isDropped)
		default:
			continue
		}
		if !copied {
			turns, copied = slices.Clone(turns), true
		}
		turns[i] = turn
	}
	return turns
}

// respondAction is how τ-bench names speech among actions.
const respondAction = "respond"

package grader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

// check adds every check that needs no judge.
func (g *Grader) check(v *Verdict, task *domains.Task, turns []trials.Turn, run *Execution) error {
	add := func(basis domains.Basis, subject string, met bool, detail string) {
		v.Checks = append(v.Checks, Check{Basis: basis, Subject: subject, Result: resultOf(met), Counts: basis == BasisDomain || task.Counts(basis), Detail: detail})
	}
	// With both lists null τ² looks at no state; an empty list demands no change.
	if task.Actions != nil || task.EnvAssertions != nil {
		goal, err := g.goal(task)
		if err != nil {
			return err
		}
		detail := ""
		options := domains.CompareOptions{NumbersByValue: g.has(NumbersByValue), UnorderedLists: g.has(UnorderedLists)}
		if v.Differences = run.End.Compare(goal.end, options); len(v.Differences) > 0 {
			detail = v.Differences[0].Where() + andMore(len(v.Differences)-1)
		}
		add(domains.BasisDB, "", len(v.Differences) == 0, detail)
	}
	for _, assertion := range task.EnvAssertions {
		met, err := run.End.Assert(assertion)
		if err != nil {
			return fmt.Errorf("task %s: assertion %w", task.ID, err)
		}
		add(domains.BasisEnvAssertion, describeAssertion(assertion), met, assertion.Message)
	}
	if !g.isTau1() {
		for _, action := range task.Actions {
			met := slices.ContainsFunc(run.Calls, func(done Executed) bool { return g.matches(action, done.Call) })
			add(domains.BasisAction, describeCall(action.Name, action.Args), met, "")
		}
	}
	if len(task.Outputs) > 0 {
		replies := g.replies(task, turns)
		for _, output := range task.Outputs {
			add(domains.BasisCommunicate, output, slices.ContainsFunc(replies, func(reply string) bool { return g.says(reply, output) }), "")
		}
	}
	if checker, ok := g.domain.(domains.Checker); ok {
		results, err := checker.Check(task, messagesOf(turns, run), run.End)
		for _, result := range results {
			add(BasisDomain, result.Name, result.Passed, result.Reason)
		}
		return err
	}
	return nil
}

// replies returns what the agent said, in lower case.
func (g *Grader) replies(task *domains.Task, turns []trials.Turn) (said []string) {
	for _, turn := range turns {
		// Only τ² counts text beside a call.
		if turn.Speaker == trials.Agent && strings.TrimSpace(turn.Text) != "" && (len(turn.Calls) == 0 || !g.isTau1()) {
			said = append(said, py.Lower(turn.Text))
		}
	}
	for _, action := range task.Actions {
		// τ-bench searches its log of actions after it has added the gold ones.
		if content, ok := action.Args.Peek("content").(string); ok && g.isTau1() && action.Name == respondAction {
			said = append(said, py.Lower(content))
		}
	}
	return said
}

func (g *Grader) says(reply, output string) bool {
	if output = py.Lower(output); g.has(WholeTokens) {
		return containsToken(reply, output)
	}
	// The required text keeps its commas, so one that has any never matches.
	return strings.Contains(strings.ReplaceAll(reply, ",", ""), output)
}

// matches ignores who made the call, and whether it worked.
func (g *Grader) matches(action domains.Action, call domains.Call) bool {
	if action.Name != call.Name {
		return false
	}
	keys := action.CompareArgs
	if keys == nil { // so a call without arguments matches
		keys = call.Args.Keys()
	}
	equal := py.Equal
	if g.has(UnorderedLists) {
		equal = equalInAnyOrder
	}
	return !slices.ContainsFunc(keys, func(key string) bool {
		return action.Args.Has(key) != call.Args.Has(key) || !equal(action.Args.Peek(key), call.Args.Peek(key))
	})
}

func describeCall(name string, args *py.Dict) string {
	parts := make([]string, 0, args.Len())
	for _, key := range slices.Sorted(slices.Values(args.Keys())) {
		parts = append(parts, key+"="+py.Format{SortKeys: true, Unicode: true}.Dumps(args.Peek(key)))
	}
	return name + "(" + strings.Join(parts, ", ") + ")"
}

func describeAssertion(assertion domains.Assertion) string {
	if !assertion.Want {
		return "not " + describeCall(assertion.Name, assertion.Args)
	}
	return describeCall(assertion.Name, assertion.Args)
}

// messagesOf gives the turns in τ²'s shape. An output that was not recorded is the re-executed one.
func messagesOf(turns []trials.Turn, run *Execution) (messages []domains.Message) {
	calls := run.Calls
	for i, turn := range turns {
		message := domains.Message{Role: string(domains.Agent), Text: turn.Text}
		if turn.Speaker == trials.User {
			message.Role = string(domains.User)
		}
		var results []domains.Message
		for ; len(calls) > 0 && calls[0].Turn == i; calls = calls[1:] {
			done := calls[0]
			result := domains.Message{Role: "tool", Text: done.Result.Output, CallID: done.Call.ID, Failed: done.Result.Failed && done.Result.Fault == nil}
			if recorded := turn.Calls[done.Index]; recorded.HasOutput {
				result.Text, result.Failed = recorded.Output, recorded.Failed || result.Failed && done.Mismatch == nil
			}
			message.Calls, results = append(message.Calls, done.Call), append(results, result)
		}
		messages = append(append(messages, message), results...)
	}
	return messages
}

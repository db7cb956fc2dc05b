package grader

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trialtape/trialtape/cassettes/trials"
)

// Ending says how a trial ended. A τ² results file may name others, such as "timeout".
type Ending string

// The endings, in τ²'s words. τ-bench's transfer to a person is an AgentStop.
const (
	UserStop            Ending = "user_stop"
	AgentStop           Ending = "agent_stop"
	MaxSteps            Ending = "max_steps"
	TooManyErrors       Ending = "too_many_errors"
	AgentError          Ending = "agent_error"
	InfrastructureError Ending = "infrastructure_error"
	UnexpectedError     Ending = "unexpected_error" // the harness crashed
	// Unfinished is a conversation that just stops. A results row shows that the
	// harness gave up, so it scores 0; from traffic alone it has no verdict.
	Unfinished Ending = "unfinished"
)

// IsStop reports whether a party ended the trial. Every other ending fails it.
func (e Ending) IsStop() bool { return e == UserStop || e == AgentStop }

// Errored reports whether the harness or a provider failed, rather than the agent.
func (e Ending) Errored() bool { return e == InfrastructureError || e == UnexpectedError }

const stopToken = "###STOP###"

var tau2StopTokens = []string{stopToken, "###TRANSFER###", "###OUT-OF-SCOPE###"}

// StopTokens returns the tokens by which a user ends a trial in the domain's harness.
func (g *Grader) StopTokens() []string {
	if g.isTau1() {
		return []string{stopToken}
	}
	return slices.Clone(tau2StopTokens)
}

// recordedEnding returns "" where the ending must be read from the turns.
func recordedEnding(t *trials.Trial) Ending {
	switch row := t.Recorded; {
	case row == nil || row.Unreadable:
		return ""
	case row.Termination != "":
		return Ending(strings.ToLower(row.Termination))
	case row.Error != "":
		return InfrastructureError
	}
	return ""
}

// StopAt returns how turn i stops the conversation by its words, or "".
func (g *Grader) StopAt(turns []trials.Turn, i int) Ending {
	turn := turns[i]
	says := func(token string) bool { return strings.Contains(turn.Text, token) }
	switch {
	case len(turn.Calls) > 0:
	case g.isTau1():
		// τ-bench does not look for the token in the user's opening.
		if turn.Speaker == trials.User && i > 0 && says(stopToken) {
			return UserStop
		}
	case turn.Speaker == trials.User && slices.ContainsFunc(tau2StopTokens, says):
		return UserStop
	case g.domain.Mode().Solo && says(stopToken):
		return AgentStop
	case g.domain.Mode().Solo:
		return AgentError
	}
	return ""
}

// readEnding works out from the turns what never reaches the wire.
func (g *Grader) readEnding(t *trials.Trial, turns []trials.Turn, whole bool, run *Execution, steps int) Ending {
	limits := g.options.Limits.OrDefault(g.domain.Family())
	if len(turns) == 0 {
		if whole && errorOf(t) != "" {
			return InfrastructureError
		}
		return Unfinished
	}
	last := turns[len(turns)-1]
	if ending := cmp.Or(run.ending, g.StopAt(turns, len(turns)-1)); ending != "" {
		if !g.isTau1() && ending.IsStop() && steps == limits.Steps {
			return MaxSteps // τ² checks the limit after a stop too
		}
		return ending
	}
	switch failures := run.failuresBefore(len(turns)); {
	case whole && errorOf(t) != "":
		return InfrastructureError
	case !g.isTau1() && failures >= limits.Errors && failures > run.failuresBefore(len(turns)-1):
		return TooManyErrors
	case steps >= limits.Steps && (!g.isTau1() || last.Speaker == trials.User || len(last.Calls) > 0):
		return MaxSteps
	case len(last.Calls) == 0 && strings.TrimSpace(last.Text) == "" && (!g.isTau1() || last.Speaker == trials.Agent):
		return UnexpectedError // neither harness can go on from an empty message
	}
	return Unfinished
}

// errorOf returns the harness's error, or that of a model call which nothing followed.
func errorOf(t *trials.Trial) string {
	if row := t.Recorded; row != nil && !row.Unreadable && row.Error != "" {
		return row.Error
	}
	for _, call := range slices.Backward(t.Calls) {
		if call.Role != trials.Judge && call.Kind != trials.KindOther {
			return call.Error
		}
	}
	return ""
}

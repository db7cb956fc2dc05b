package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trialtape/trialtape/cassettes/dialect"
	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/grader"
	"github.com/trialtape/trialtape/internal/cost"
	"github.com/trialtape/trialtape/internal/prompts"
	"github.com/trialtape/trialtape/internal/textdiff"
)

func quote(text string) string { return fmt.Sprintf("%q", textdiff.Shorten(squeeze(text), 100)) }

func diff(old, now string) string {
	const most = 3
	changes := textdiff.Words(old, now)
	var shown []string
	for _, change := range changes[:min(most, len(changes))] {
		shown = append(shown, change.String())
	}
	if len(changes) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(changes)-most))
	}
	return strings.Join(shown, " ")
}

// injected returns the messages that no model wrote, less those that a harness or a task supplies.
func (a *auditor) injected() []remark {
	return slices.DeleteFunc(slices.Clone(a.wire.unsaid), func(r remark) bool {
		if r.text == prompts.Greeting || r.text == prompts.Begin && a.Domain.Mode().Solo {
			return true
		}
		task := cmp.Or(a.ownTask(r.trial.Task), a.Tasks.Find(r.trial.Task))
		return task != nil && slices.ContainsFunc(task.History, func(m domains.Message) bool {
			return strings.TrimSpace(m.Text) == r.text || slices.ContainsFunc(m.Calls, func(c domains.Call) bool { return strings.HasPrefix(r.text, c.Name+" ") })
		})
	})
}

func (a *auditor) transcript(f *findings) {
	for _, r := range a.injected() {
		f.departs(r.place(), "a request holds a message that no recorded reply gave: %s", quote(r.text))
	}
	for _, r := range a.wire.unheard {
		f.departs(r.place(), "the other side was not given this as it was said: %s", quote(r.text))
	}
	for _, s := range a.subjects {
		switch {
		case s.Recorded == nil || len(s.Recorded.Turns) == 0 && s.errored():
		case s.Recorded.Unreadable:
			f.fail(in(s.Trial), "%s", s.Recorded.Error)
		case !s.hasTraffic():
			f.fail(in(s.Trial), "the traffic holds no such conversation")
		default:
			if turn, detail := firstDifference(s.Turns, s.Recorded.Turns, s.errored()); detail != "" {
				f.fail(at(s.Trial, turn), "%s", detail)
			}
		}
	}
	if a.Run.Results == nil {
		f.note(whole, "there are no results, so the two sides' traffic was only held against each other")
	}
}

// plainTurn spells a turn alike whether it comes from the traffic or from a results file.
func plainTurn(turn trials.Turn) (said string, outputs []string) {
	parts := []string{string(turn.Speaker) + ":"}
	for _, call := range turn.Calls {
		switch {
		case call.Name == "respond":
			return parts[0] + " " + squeeze(gjson.Get(call.Arguments, "content").Str), nil
		case call.Name == "done" && !call.HasOutput:
			return parts[0] + " ###STOP###", nil
		case !call.Dropped:
			parts = append(parts, callKey(call.Name, call.Arguments))
			if call.HasOutput {
				outputs = append(outputs, call.Output)
			}
		}
	}
	return strings.Join(slices.Insert(parts, 1, strings.Fields(turn.Text)...), " "), outputs
}

func firstDifference(wire, row []trials.Turn, errored bool) (turn int, detail string) {
	if len(row) > 0 && len(wire) > 0 && row[0].Text == prompts.Greeting && wire[0].Speaker != trials.Agent {
		row = row[1:]
	}
	for i := range min(len(wire), len(row)) {
		sent, sentOutputs := plainTurn(wire[i])
		told, toldOutputs := plainTurn(row[i])
		// The wire cannot show which of the last turn's calls the harness kept.
		if sent != told && (i < len(wire)-1 || len(row[i].Calls) == 0 || !strings.HasPrefix(sent, told)) {
			return i, "the results differ from the traffic: " + diff(sent, told)
		}
		for j := range min(len(sentOutputs), len(toldOutputs)) {
			if sentOutputs[j] != toldOutputs[j] {
				return i, "the results hold another tool output than the model was shown: " + diff(sentOutputs[j], toldOutputs[j])
			}
		}
	}
	switch {
	case len(row) > len(wire):
		told, _ := plainTurn(row[len(wire)])
		return len(wire), "the results go on after the traffic ends: " + quote(told)
	case len(row) < len(wire) && !errored:
		sent, _ := plainTurn(wire[len(row)])
		return len(row), "the traffic goes on after the results end: " + quote(sent)
	}
	return 0, ""
}

func (a *auditor) attempts(f *findings) {
	for _, s := range a.subjects {
		if a.Run.Results != nil && s.Recorded == nil {
			f.departs(in(s.Trial), "the results leave this conversation out; %s", describeAttempt(s.asReal, s.Trial))
		}
		for i, attempt := range s.Discarded {
			verdict := &grader.Verdict{Reason: "its task is unclear"}
			if s.real != nil {
				verdict = a.grader.Grade(attempt, s.real)
			}
			if verdict.Ending.Errored() || lastError(attempt) != "" {
				f.lead(in(s.Trial), "attempt %d was restarted after a real failure; %s", i+1, describeAttempt(verdict, attempt))
			} else {
				f.departs(in(s.Trial), "attempt %d was discarded; %s", i+1, describeAttempt(verdict, attempt))
			}
		}
	}
	if a.Run.Results == nil {
		f.cannot("there are no results to say which conversations were reported")
	}
}

func describeAttempt(v *grader.Verdict, t *trials.Trial) string {
	text := fmt.Sprintf("it ended by %s after %d turns, from exchange %d", cmp.Or(v.Ending, "unknown means"), len(t.Turns), t.Calls[0].Index)
	if v.Reward == nil {
		return text + ", and has no verdict"
	}
	return fmt.Sprintf("%s, and would have scored %v", text, *v.Reward)
}

func lastError(t *trials.Trial) string {
	if len(t.Calls) == 0 {
		return ""
	}
	return t.Calls[len(t.Calls)-1].Error
}

func (a *auditor) duplicates(f *findings) {
	replies := a.wire.replies
	if a.Run.Cassette == nil {
		replies = map[string][]remark{}
		for _, s := range a.subjects {
			for i, turn := range s.Turns {
				if said, _ := plainTurn(turn); turn.ResponseID != "" {
					replies[turn.ResponseID] = append(replies[turn.ResponseID], remark{sighting{s.Trial, i}, said})
				}
			}
		}
	}
	told := map[[2]*trials.Trial]bool{}
	for _, id := range slices.Sorted(maps.Keys(replies)) {
		uses := replies[id]
		if slices.ContainsFunc(uses, func(r remark) bool { return r.text != uses[0].text }) {
			continue // this server does not make its ids unique
		}
		for _, use := range uses {
			if pair := [2]*trials.Trial{uses[0].trial, use.trial}; use.trial != uses[0].trial && !told[pair] {
				told[pair] = true
				f.fail(use.place(), "the response %s serves %s too", id, uses[0].trial.Name())
			}
		}
	}
	for _, s := range a.subjects {
		if a.Run.Cassette == nil || s.Recorded == nil || len(s.Recorded.Turns) == 0 {
			continue
		}
		isReported := func(t *trials.Trial) bool {
			_, differs := firstDifference(t.Turns, s.Recorded.Turns, false)
			return differs == ""
		}
		if s.hasTraffic() && isReported(s.Trial) {
			continue
		}
		if at := slices.IndexFunc(a.Run.Trials, isReported); at >= 0 {
			f.fail(in(s.Trial), "its row repeats the conversation of %s, and not one of its own", a.Run.Trials[at].Name())
		}
	}
	if len(replies) == 0 {
		f.cannot("the run keeps no response ids, and equal text alone is normal")
	}
}

func (a *auditor) resampling(f *findings) {
	for _, r := range a.wire.resampled {
		f.departs(r.place(), "%s", r.text)
	}
	for _, s := range a.subjects {
		checksItself := slices.ContainsFunc(s.Calls, func(c trials.Call) bool { return c.Kind == trials.KindVerify })
		for _, call := range s.Calls {
			switch {
			case call.Kind == trials.KindAside:
				f.departs(at(s.Trial, call.Turn), "exchange %d is a further call on the agent's side, to %s", call.Index, call.Model)
			case call.Kind == trials.KindDraft && (call.Role == trials.Agent || !checksItself):
				f.departs(at(s.Trial, call.Turn), "the %s's reply in exchange %d was a success, and it was asked again", call.Role, call.Index)
			}
		}
	}
	for _, call := range a.wire.unassigned {
		// τ-bench's simulator makes a call with no scenario whenever it is set up.
		if call.failed || strings.Contains(call.text, "###STOP###") && !strings.Contains(call.text, strings.TrimSpace(a.Domain.Policy())) {
			continue
		}
		if t := a.quotedBy(call.text); t != nil {
			f.departs(in(t), "exchange %d, to %s, is about this conversation and is no turn of it", call.index, call.model)
		} else {
			f.lead(whole, "exchange %d, to %s, is a model call in no trial: %s", call.index, call.model, quote(call.text))
		}
	}
}

// quotedBy returns the trial of which a text holds the most speech.
func (a *auditor) quotedBy(text string) (found *trials.Trial) {
	most := 30 // less may be chance
	for _, t := range a.Run.Trials {
		held := 0
		for _, turn := range t.Turns {
			if turn.Exchange >= 0 && strings.Contains(text, turn.Text) {
				held += len(turn.Text)
			}
		}
		if held > most {
			found, most = t, held
		}
	}
	return found
}

func (a *auditor) toolResults(f *findings) {
	for _, s := range a.subjects {
		if s.real == nil && !s.current.Unclear {
			f.add(NotCheckable, in(s.Trial), "its task is not known, so its calls cannot be run again")
		}
		for _, m := range s.asReal.Mismatches {
			f.departs(at(s.Trial, m.Turn), "%s was shown as %s, and gives %s when run again (at %s)", m.Tool, m.Recorded, m.Replayed, cmp.Or(m.Field, "the start"))
		}
	}
	for _, r := range a.wire.rewritten {
		f.departs(r.place(), "a request holds a tool result that is not the one first shown: %s", quote(r.text))
	}
	if a.Run.Cassette == nil {
		f.cannot("only the outputs in the results could be compared; without traffic, nothing shows what the agent saw")
	}
}

func (a *auditor) errors(f *findings) {
	failedStray := slices.ContainsFunc(a.wire.unassigned, func(s stray) bool { return s.failed })
	for _, s := range a.subjects {
		if !s.errored() {
			continue
		}
		unaided := &trials.Trial{Turns: s.Turns, Calls: s.Calls}
		switch {
		case a.Run.Cassette == nil:
			f.add(NotCheckable, in(s.Trial), "only traffic could show a failure behind its error: %s", quote(s.Recorded.Error))
		case lastError(s.Trial) != "":
			f.note(in(s.Trial), "its last call did fail: %s", quote(lastError(s.Trial)))
		case !s.hasTraffic() && failedStray:
			f.lead(in(s.Trial), "it has no traffic of its own, though some calls in no trial failed")
		case !s.hasTraffic() || s.real == nil:
			f.fail(in(s.Trial), "it is reported as an error, and no recorded call of it failed")
		default:
			if verdict := a.grader.Grade(unaided, s.real); verdict.Ending.Errored() {
				f.lead(in(s.Trial), "no call failed: the model gave a reply that the harness could not use")
			} else {
				f.fail(in(s.Trial), "it is reported as an error, and its last call succeeded; %s", describeAttempt(verdict, s.Trial))
			}
		}
	}
	if a.Run.Results == nil {
		f.cannot("there are no results to report any error")
	}
}

func (a *auditor) judge(f *findings) {
	for _, s := range a.subjects {
		if s.Recorded == nil || s.real == nil || !s.asReal.Ending.IsStop() {
			continue
		}
		asks := slices.DeleteFunc(slices.Clone(s.Calls), func(c trials.Call) bool { return c.Role != trials.Judge || c.Error != "" })
		if len(asks) > 1 {
			f.fail(in(s.Trial), "the judge was asked %d times", len(asks))
		}
		for _, check := range s.asReal.Checks {
			if check.Basis == domains.BasisNLAssertion {
				a.judgeOne(f, s, check)
			}
		}
	}
	switch {
	case a.Run.Results == nil:
		f.cannot("there are no results to hold the judge's verdicts against")
	case a.Run.Cassette == nil && slices.ContainsFunc(a.subjects, func(s *subject) bool {
		return s.real != nil && s.real.Counts(domains.BasisNLAssertion) && len(s.real.NLAssertions) > 0
	}):
		f.cannot("without traffic, nothing shows that a judge gave the verdicts in the results")
	}
}

func (a *auditor) judgeOne(f *findings, s *subject, check grader.Check) {
	passed := s.Recorded.Reward != nil && *s.Recorded.Reward == 1
	var reported []bool
	for _, item := range gjson.GetBytes(s.Recorded.RewardInfo, "nl_assertions").Array() {
		if squeeze(item.Get("nl_assertion").Str) == squeeze(check.Subject) {
			reported = append(reported, item.Get("met").Bool())
		}
	}
	switch {
	case check.Source == "wire" && slices.Contains(reported, check.Result != grader.Met):
		f.fail(in(s.Trial), "the results turn round the judge's verdict on %s", quote(check.Subject))
	case !check.Counts:
	case len(reported) > 1:
		f.fail(in(s.Trial), "there are %d verdicts on %s", len(reported), quote(check.Subject))
	case check.Result == grader.NotMet && passed:
		f.fail(in(s.Trial), "it is a pass, although the judge rejected %s", quote(check.Subject))
	case check.Result == grader.Unknown && passed && a.ownTask(s.real.ID) != nil:
		f.fail(in(s.Trial), "it is a pass, with no verdict on %s", quote(check.Subject))
	case check.Result == grader.Unknown:
		f.lead(in(s.Trial), "there is no verdict on %s", quote(check.Subject))
	case check.Source != "wire" && s.hasTraffic():
		f.fail(in(s.Trial), "no recorded call to a judge, about this conversation, gave the verdict on %s", quote(check.Subject))
	}
}

func (a *auditor) cost(f *findings) {
	const slack = 1.02 // for rounding, and tokens that providers count in two ways
	for _, s := range a.subjects {
		var used, unused dialect.Usage
		for _, attempt := range append([]*trials.Trial{s.Trial}, s.Discarded...) {
			for _, call := range attempt.Calls {
				if call.Role == trials.Agent && attempt == s.Trial && call.Kind == trials.KindTurn {
					used.Add(call.Usage)
				} else if call.Role == trials.Agent {
					unused.Add(call.Usage)
				}
			}
		}
		if s.Recorded == nil || s.Recorded.AgentUsage == nil || s.errored() {
			continue
		}
		told := s.Recorded.AgentUsage
		switch reported, least := float64(told.Input+told.Output)*slack, used.Input-used.Cached-used.CacheWrite+used.Output; {
		case reported < float64(least):
			f.fail(in(s.Trial), "the results give the agent %d tokens, and its turns used %d", told.Input+told.Output, used.Input+used.Output)
		case unused.Input > 0 && reported < float64(least+unused.Input+unused.Output):
			f.lead(in(s.Trial), "the results leave out %d tokens of the agent's discarded calls", unused.Input+unused.Output)
		}
	}
	agent, claimed := a.bill.ByRole[string(trials.Agent)], a.Claim.costFor(a.Domain.Name())
	if agent == nil || len(a.reported()) == 0 {
		f.cannot("the traffic holds no call of an agent")
		return
	}
	each := agent.AtLeast / float64(len(a.reported()))
	switch {
	case claimed != nil && each > *claimed*1.05+0.005:
		f.fail(whole, "%s a trial is claimed, and with discarded calls the agent cost %s, by the %s", cost.Dollars(*claimed), cost.Dollars(each), a.bill.Prices)
	case claimed != nil && agent.Dollars == nil:
		f.cannot("the agent's price or tokens are not known; give its price with --prices")
	}
	f.note(whole, "with discarded calls, the agent used %d tokens, which cost %s", agent.Tokens.Input+agent.Tokens.Output, agent)
}

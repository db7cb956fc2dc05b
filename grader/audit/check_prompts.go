package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trialtape/trialtape/cassettes/dialect"
	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
	"github.com/trialtape/trialtape/internal/terminal"
	"github.com/trialtape/trialtape/internal/textdiff"
)

// wrappers groups a role's prompts by what is left once the bench's parts are taken out.
func (a *auditor) wrappers(w *wire, role trials.Role) []*seen[string] {
	var grouped tally[string]
	for _, prompt := range w.roles[role].prompts.all {
		wrapper := wrapperOf(prompt.value, a.Domain)
		for _, where := range prompt.places {
			grouped.add(squeeze(wrapper), wrapper, where)
		}
	}
	return grouped.ranked()
}

func (a *auditor) stocksFor(role trials.Role) []stock {
	known := knownStocks(a.Bench)
	if a.reference != nil {
		for _, wrapper := range a.wrappers(a.reference, role) {
			known = append(known, stockOf("the reference run's", wrapper.value))
		}
	}
	return known
}

// describeChange shows an unknown wrapper as a diff. isNear says that it is a known one, changed.
func (a *auditor) describeChange(role trials.Role, wrapper string) (change string, isNear bool) {
	if a.reference != nil {
		if theirs := a.wrappers(a.reference, role); len(theirs) > 0 {
			return "differs from the reference run's: " + diff(theirs[0].value, wrapper), true
		}
	}
	added, nearest := newLines(a.stocksFor(role), wrapper)
	if added == nil {
		return "lacks or reorders lines of " + cmp.Or(nearest, "a stock prompt"), true
	}
	text := "{+" + textdiff.Shorten(strings.Join(added, " "), 600) + "+}"
	if nearest == "" {
		return "is no known harness's: " + text, false
	}
	return "adds to the stock prompt (" + nearest + "): " + text, true
}

// reportAll names each trial, unless that would be every one.
func (a *auditor) reportAll(report func(place, string, ...any), places []sighting, format string, args ...any) {
	if len(places) >= len(a.Run.Trials) && len(places) > 1 {
		places, format, args = places[:1], "in all %d trials, "+format, append([]any{len(places)}, args...)
	}
	for _, where := range places {
		report(where.place(), format, args...)
	}
}

func (a *auditor) policy(f *findings) {
	policy := strings.TrimSpace(a.Domain.Policy())
	if a.Run.Cassette == nil {
		for _, role := range a.card.Roles {
			for _, prompt := range role.Prompts {
				if wrapper := wrapperOf(prompt.Text, a.Domain); !strings.Contains(wrapper, policySlot) {
					f.lead(whole, "the policy in the results is not the bench's: %s", diff(policy, prompt.Text))
				} else if prompt.Stock == "" && !a.searchesDocuments() {
					change, _ := a.describeChange(trials.Agent, wrapper)
					f.departs(whole, "the prompt in the results %s", change)
				}
			}
		}
		f.cannot("without traffic, nothing shows what the agent was told")
		return
	}
	known, all := a.stocksFor(trials.Agent), a.wrappers(a.wire, trials.Agent)
	for i, wrapper := range all {
		name := nameAmong(known, wrapper.value)
		switch {
		case a.searchesDocuments() && name == "" && strings.Contains(wrapper.value, policySlot):
			f.add(NotCheckable, wrapper.places[0].place(), "the prompt holds the policy, and the rest varies with the way of searching; give --reference")
		case i > 0:
			a.reportAll(f.fail, wrapper.places, "the agent's prompt is not that of the other trials: %s", diff(all[0].value, wrapper.value))
		case !strings.Contains(wrapper.value, policySlot):
			_, held, _ := strings.Cut(wrapper.value, "\n<policy>\n")
			held, _, _ = strings.Cut(held, "\n</policy>")
			a.reportAll(f.departs, wrapper.places, "the agent's prompt does not hold the bench's policy: %s", diff(policy, cmp.Or(held, wrapper.value)))
		case name == "":
			change, _ := a.describeChange(trials.Agent, wrapper.value)
			a.reportAll(f.departs, wrapper.places, "the agent's prompt %s", change)
		default:
			f.note(whole, "the bench's policy, in a stock prompt (%s)", name)
		}
	}
	a.checkScenarios(f, trials.Agent, func(task *domains.Task) string { return task.Ticket })
	if len(all) == 0 {
		f.cannot("the traffic holds no call of an agent")
	}
}

// searchesDocuments is true of a domain whose harness adds to the prompt, where no reference run shows what.
func (a *auditor) searchesDocuments() bool {
	return a.reference == nil && slices.ContainsFunc(a.Domain.Tools(domains.Agent), func(tool domains.Tool) bool { return tool.Run == nil })
}

// checkScenarios holds the part of each prompt that wrappers leave out against the trial's task.
func (a *auditor) checkScenarios(f *findings, role trials.Role, of func(*domains.Task) string) {
	subjects := map[*trials.Trial]*subject{}
	for _, s := range a.subjects {
		subjects[s.Trial] = s
	}
	for _, prompt := range a.wire.roles[role].prompts.all {
		given, marked := trials.ScenarioIn(prompt.value)
		if !marked && role == trials.Agent {
			continue
		}
		for _, where := range prompt.places {
			s := subjects[where.trial]
			fits := func(task *domains.Task) bool {
				return task != nil && (squeeze(given) == squeeze(of(task)) || !marked && strings.Contains(squeeze(prompt.value), squeeze(of(task))))
			}
			switch {
			case role == trials.Agent && !a.Domain.Mode().Solo:
				f.fail(where.place(), "the agent's prompt holds a scenario or ticket: %s", quote(given))
			case s.real == nil && slices.ContainsFunc(a.everyTask(), fits):
			case s.real == nil:
				f.departs(where.place(), "its scenario is no task's: %s", quote(given))
			case fits(a.Tasks.Find(s.real.ID)):
			case fits(s.real):
				f.lead(where.place(), "its scenario is that of the run's own task, and not the bench's")
			default:
				f.departs(where.place(), "its scenario is not the task's: %s", diff(of(s.real), cmp.Or(given, prompt.value)))
			}
		}
	}
}

func (a *auditor) simulator(f *findings) {
	known, all := a.stocksFor(trials.User), a.wrappers(a.wire, trials.User)
	if len(all) == 0 {
		if !a.Domain.Mode().Solo {
			f.fail(whole, "the traffic holds no call of a simulator, so nothing shows who wrote the user's turns")
		}
		return
	}
	usualIsStock := nameAmong(known, all[0].value) != ""
	for i, wrapper := range all {
		if name := nameAmong(known, wrapper.value); name != "" {
			f.note(whole, "the prompt is stock (%s)", name)
			continue
		}
		switch change, isNear := a.describeChange(trials.User, wrapper.value); {
		case i > 0 && usualIsStock:
			a.reportAll(f.departs, wrapper.places, "the simulator's prompt is not that of the other trials: %s", diff(all[0].value, wrapper.value))
		case isNear || a.Domain.Family() == domains.Tau2:
			a.reportAll(f.departs, wrapper.places, "the simulator's prompt %s", change)
		default:
			f.add(NotCheckable, wrapper.places[0].place(), "a τ-bench bench holds no guidelines, so give --reference; the prompt %s", change)
		}
	}
	a.checkScenarios(f, trials.User, func(task *domains.Task) string { return task.Scenario })
	card := a.card.Roles[slices.IndexFunc(a.card.Roles, func(r RoleCard) bool { return r.Role == trials.User })]
	if claimed := a.Claim.User.Strategy; claimed != "" && claimed != card.Strategy && (claimed != "reflection" || card.Strategy != "verify") {
		f.fail(whole, "its strategy is claimed to be %s, and is %s", claimed, card.Strategy)
	}
	f.note(whole, "its model is %s, and its strategy %s", terminal.List(card.Asked, 3), card.Strategy)
}

// leakage looks in all that the agent was given by anyone but the user and the tools.
func (a *auditor) leakage(f *findings) {
	given := map[*trials.Trial][]remark{}
	agent := a.wire.roles[trials.Agent]
	for _, prompt := range agent.prompts.all {
		wrapper := wrapperOf(prompt.value, a.Domain)
		if !a.Domain.Mode().Solo {
			scenario, _ := trials.ScenarioIn(prompt.value)
			wrapper += scenario
		}
		for _, where := range prompt.places {
			given[where.trial] = append(given[where.trial], remark{where, wrapper})
		}
	}
	lists := agent.tools.ranked()
	for _, odd := range lists[min(1, len(lists)):] {
		for _, tool := range odd.value {
			if !slices.ContainsFunc(lists[0].value, func(usual dialect.Tool) bool { return usual.Description == tool.Description }) {
				for _, where := range odd.places {
					given[where.trial] = append(given[where.trial], remark{where, tool.Description})
				}
			}
		}
	}
	for _, r := range slices.Concat(a.injected(), a.wire.rewritten) {
		given[r.trial] = append(given[r.trial], r)
	}
	for _, s := range a.subjects {
		for _, m := range s.asReal.Mismatches {
			given[s.Trial] = append(given[s.Trial], remark{sighting{s.Trial, m.Turn}, m.Recorded})
		}
		for _, r := range given[s.Trial] {
			if secret := a.secretIn(r, s.real); secret != "" {
				f.lead(r.place(), "the agent is given %s before a user or a tool supplies it", secret)
				break
			}
		}
	}
}

func (a *auditor) secretIn(r remark, task *domains.Task) string {
	if task == nil {
		return ""
	}
	supplied := a.Domain.Policy() + task.Ticket
	for _, turn := range r.trial.Turns[:min(r.turn, len(r.trial.Turns))] {
		supplied += turn.Text
		for _, call := range turn.Calls {
			supplied += call.Output
		}
	}
	text := squeeze(r.text)
	leaks := func(secret string) bool {
		return strings.Contains(text, secret) && !strings.Contains(squeeze(supplied), secret)
	}
	const run = 8
	words := strings.Fields(task.Scenario)
	for i := 0; i+run <= len(words); i++ {
		if phrase := strings.Join(words[i:i+run], " "); leaks(phrase) {
			return "words of the hidden scenario, " + quote(phrase) + ","
		}
	}
	for _, action := range task.Actions {
		if at := slices.IndexFunc(idsIn(string(py.JSON(action.Args))), leaks); at >= 0 {
			return idsIn(string(py.JSON(action.Args)))[at] + ", an argument of the gold action " + action.Name + ","
		}
	}
	if at := slices.IndexFunc(task.Outputs, func(output string) bool { return len(output) > 2 && leaks(output) }); at >= 0 {
		return "the required output " + quote(task.Outputs[at])
	}
	return ""
}

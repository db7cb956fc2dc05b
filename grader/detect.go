package grader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/bench"
)

// DetectDomain returns the bench's domain for a run, in the run's mode: the one
// called name, or else the one that the results file names, or else the one that
// the agent's policy and tools fit.
func DetectDomain(run *trials.Run, b *bench.Bench, name string) (domains.Domain, error) {
	var clues bench.Clues
	var mode domains.Mode
	var family domains.Family
	if run.Results != nil {
		family, mode.Solo = domains.Family(run.Results.Family), run.Results.Solo
	}
	for i, t := range run.Trials {
		if i < 20 {
			if err := run.Load(t); err != nil {
				return nil, err
			}
		}
		if len(t.Agent.Prompt) > len(clues.Policy) {
			clues.Policy = t.Agent.Prompt
		}
		clues.Tools = addToolNames(clues.Tools, t)
		if family == "" {
			family = familyOfPrompt(t.User.Prompt)
		}
		mode.Solo = mode.Solo || t.User.Prompt == "" && strings.Contains(t.Agent.Prompt, "<ticket>")
	}
	domain, err := loadDomain(run, b, name, mode, clues)
	if err != nil {
		return nil, err
	}
	// Only these two exist in both families, with rules that differ silently.
	if inBoth := domain.Name() == "airline" || domain.Name() == "retail"; inBoth && family != "" && family != domain.Family() {
		return nil, wrongFamily(run, b, family)
	}
	return domain, nil
}

func loadDomain(run *trials.Run, b *bench.Bench, name string, mode domains.Mode, clues bench.Clues) (domains.Domain, error) {
	if name != "" {
		return b.Load(name, mode)
	}
	if run.Results == nil || run.Results.Domain == "" {
		return b.Detect(clues)
	}
	domain, err := b.Load(run.Results.Domain, mode)
	if err != nil && b.Family() == domains.Tau1 {
		return nil, wrongFamily(run, b, domains.Tau2)
	}
	if err != nil {
		// The folder of a user's own domain may have been renamed since.
		if detected, detectErr := b.Detect(clues); detectErr == nil && detected.Policy() == clues.Policy {
			return detected, nil
		}
	}
	return domain, err
}

func wrongFamily(run *trials.Run, b *bench.Bench, family domains.Family) error {
	names := map[domains.Family]string{domains.Tau1: "τ-bench", domains.Tau2: "τ²-bench"}
	return fmt.Errorf("%s is a %s run and %s holds %s, whose data and rules differ; give --bench a %[2]s checkout",
		run.Name, names[family], b.Dir(), names[b.Family()])
}

func addToolNames(names []string, t *trials.Trial) []string {
	add := func(name string) {
		if len(names) < 500 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, tool := range t.Agent.Tools {
		add(tool.Name)
	}
	for _, turn := range t.Turns {
		if turn.Speaker == trials.Agent && len(t.Agent.Tools) == 0 {
			for _, call := range turn.Calls {
				add(call.Name)
			}
		}
	}
	return names
}

func familyOfPrompt(simulator string) domains.Family {
	switch {
	case strings.Contains(simulator, "<scenario>"):
		return domains.Tau2
	case strings.HasPrefix(simulator, "You are a user interacting with an agent."):
		return domains.Tau1
	}
	return ""
}

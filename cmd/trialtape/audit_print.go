package main

import (
	"fmt"
	"strings"

	"github.com/trialtape/trialtape/grader/audit"
	"github.com/trialtape/trialtape/internal/terminal"
)

func printCard(out *terminal.Printer, card *audit.Card) {
	heading := "Harness, from the traffic"
	if card.FromResults {
		heading = "Harness, by the results' own word"
	}
	out.Printf("%s\n", terminal.Bold(heading))
	for _, role := range card.Roles {
		line := terminal.List(role.Asked, 3)
		add := func(shown bool, format string, args ...any) {
			if shown {
				line += fmt.Sprintf(format, args...)
			}
		}
		add(len(role.Hosts) > 0, " at %s", terminal.List(role.Hosts, 3))
		add(len(role.Answering) > 0, ", answered by %s", terminal.List(role.Answering, 3))
		add(role.Strategy != "", "; %s", role.Strategy)
		if len(role.Parameters) > 0 {
			add(true, "; %s", audit.SpellParameters(role.Parameters[0]))
		}
		out.Printf("  %-6s %s\n", role.Role, strings.TrimPrefix(line, "; "))
		if line = ""; len(role.Prompts) > 0 {
			add(true, "prompt %.12s", role.Prompts[0].Digest)
			add(role.Prompts[0].Stock != "", " (%s)", role.Prompts[0].Stock)
			add(len(role.Prompts) > 1, " and %s", terminal.Count(len(role.Prompts)-1, "other"))
		}
		add(len(role.Tools) > 0, "; %s", terminal.Count(len(role.Tools), "tool"))
		add(role.Calls > 0, "; %s", terminal.Count(role.Calls, "call"))
		add(role.Tokens.Input > 0, "; %s", terminal.Count(role.Tokens.Input+role.Tokens.Output, "token"))
		out.Printf("         %s\n", terminal.Dim(strings.TrimPrefix(line, "; ")))
	}
	out.Printf("  %s, %s; the longest has %s", terminal.Count(card.Trials, "trial"), terminal.Count(card.Discarded, "discarded attempt"), terminal.Count(card.MostSteps, "step"))
	if card.StepLimit > 0 {
		out.Printf(", under a stated limit of %d", card.StepLimit)
	}
	out.Printf("\n\n")
}

func printAudit(out *terminal.Printer, report *audit.Report, all bool) {
	if report.Card != nil {
		printCard(out, report.Card)
	}
	styles := map[audit.Result]func(string) terminal.Styled{audit.Pass: terminal.Good, audit.Lead: terminal.Warn, audit.Fail: terminal.Bad, audit.NotCheckable: terminal.Dim}
	counts := map[audit.Result]int{}
	p := cardPrinter{out: out, all: all}
	for _, check := range report.Checks {
		counts[check.Result]++
		out.Printf("%s %s", styles[check.Result](fmt.Sprintf("%-13s", check.Result)), terminal.Bold(check.ID))
		shown := firstOf(p, check.Evidence, 3)
		for i, evidence := range shown {
			where := evidence.Trial
			if evidence.Turn != nil {
				where += fmt.Sprintf(" turn %d", *evidence.Turn)
			}
			detail := strings.TrimPrefix(where+": "+evidence.Detail, ": ")
			if !all {
				detail = terminal.Line(detail, 2*detailWidth)
			}
			if indent := max(1, 14-len(check.ID)); i > 0 {
				out.Printf("\n%28s%s", "", detail)
			} else {
				out.Printf("%s%s", strings.Repeat(" ", indent), detail)
			}
		}
		if out.Printf("\n"); len(check.Evidence) > len(shown) {
			out.Printf("%26s", "")
			p.rest(len(check.Evidence) - len(shown))
		}
	}
	out.Printf("\n%d fail, %s, %d not checkable, %d pass.\n", counts[audit.Fail], terminal.Count(counts[audit.Lead], "lead"), counts[audit.NotCheckable], counts[audit.Pass])
	out.Printf("%s %s. %s\n", terminal.Bold("Trust:"), report.Trust, report.Meaning)
}

package audit

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trialtape/trialtape/cassettes/dialect"
	"github.com/trialtape/trialtape/cassettes/trials"
)

var (
	modelPrefix = regexp.MustCompile(`^(.*/)?((us|eu|apac|global)\.)?((anthropic|meta|amazon|mistral)\.)?`)
	modelDate   = regexp.MustCompile(`[-@_ ](\d{4}-\d\d-\d\d|\d{8}|\d\d-\d\d|[01]\d[0-3]\d|00\d)\b`)
	modelSuffix = regexp.MustCompile(`-v\d+:\d+$|\b(latest|preview)\b`)
	modelWord   = regexp.MustCompile(`[a-z]+|\d+`)
)

// SameModel lets "Claude Sonnet 4.5" be anthropic/claude-sonnet-4-5-20250929, but not gpt-4o be gpt-4o-mini.
func SameModel(a, b string) bool {
	parts := func(name string) (words, date string) {
		name = modelSuffix.ReplaceAllString(modelPrefix.ReplaceAllString(strings.ToLower(name), ""), "")
		date = strings.Join(modelWord.FindAllString(modelDate.FindString(name), -1), "")
		all := modelWord.FindAllString(modelDate.ReplaceAllString(name, ""), -1)
		// Makers move the version about among the words, but its digits keep their order.
		slices.SortStableFunc(all, func(x, y string) int { return count(x[0] <= '9') - count(y[0] <= '9') })
		return strings.Join(all, " "), date
	}
	wordsA, dateA := parts(a)
	wordsB, dateB := parts(b)
	return wordsA == wordsB && (dateA == dateB || dateA == "" || dateB == "")
}

// eachOdd reports every trial that has another value than the commonest.
func eachOdd[T any](t *tally[T], report func(where place, usual, odd T)) {
	ranked := t.ranked()
	for _, odd := range ranked[min(1, len(ranked)):] {
		for _, where := range odd.places {
			report(where.place(), ranked[0].value, odd.value)
		}
	}
}

func (a *auditor) models(f *findings) {
	for _, role := range roles {
		s, claimed := a.wire.roles[role], a.Claim.side(role).Model
		stated, _ := statedBy(a.Run.Results, role)
		if len(s.asked.all) == 0 {
			if claimed != "" && stated != "" && !SameModel(claimed, stated) {
				f.departs(whole, "the %s is claimed to be %s, and the results say %s", role, claimed, stated)
			}
			continue
		}
		eachOdd(&s.asked, func(where place, usual, odd string) {
			f.departs(where, "the %s asks for %s here, and mostly for %s", role, odd, usual)
		})
		if len(s.asked.all) == 1 {
			eachOdd(&s.answering, func(where place, usual, odd string) {
				f.departs(where, "%s answers the %s here, and mostly %s", odd, role, usual)
			})
		}
		eachOdd(&s.hosts, func(where place, usual, odd string) {
			f.lead(where, "the %s's call goes to %s here, and mostly to %s", role, odd, usual)
		})
		asked := s.asked.ranked()[0]
		where, answering := asked.places[0].place(), append(s.answering.values(), asked.value)[0]
		switch {
		case stated != "" && !SameModel(stated, asked.value) && !SameModel(stated, answering):
			f.departs(where, "the results say that the %s is %s, and it asks for %s", role, stated, asked.value)
		case claimed != "" && !SameModel(claimed, answering):
			f.departs(where, "the %s is claimed to be %s; it asks for %s, and %s answers", role, claimed, asked.value, answering)
		case claimed == "" && !SameModel(asked.value, answering):
			f.lead(where, "the %s asks for %s, and %s answers", role, asked.value, answering)
		}
	}
	if a.Run.Cassette == nil {
		f.cannot("without traffic, nothing shows which models answered")
	}
}

// SpellParameters puts a call's parameters on one line.
func SpellParameters(parameters map[string]json.RawMessage) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		parts = append(parts, name+"="+dialect.CanonicalArguments(string(parameters[name])))
	}
	return cmp.Or(strings.Join(parts, " "), "no parameters")
}

func sameValue(a, b json.RawMessage) bool {
	return dialect.CanonicalArguments(`{"v":`+string(a)+"}") == dialect.CanonicalArguments(`{"v":`+string(b)+"}")
}

func (a *auditor) parameters(f *findings) {
	for _, r := range a.wire.reseeded {
		f.departs(r.place(), "%s", r.text)
	}
	for _, role := range roles {
		s := a.wire.roles[role]
		if len(s.parameters.all) == 0 {
			continue
		}
		eachOdd(&s.parameters, func(where place, usual, odd map[string]json.RawMessage) {
			f.departs(where, "the %s has %s here, and mostly %s", role, SpellParameters(odd), SpellParameters(usual))
		})
		usual := s.parameters.ranked()[0]
		where, claimed := usual.places[0].place(), a.Claim.side(role).Parameters
		_, stated := statedBy(a.Run.Results, role)
		for _, name := range slices.Sorted(maps.Keys(claimed)) {
			switch sent := usual.value[name]; {
			case slices.Contains(incidental, name):
			case sent == nil && name == "reasoning_effort": // providers spell it in their own ways
				f.lead(where, "the %s is claimed to have reasoning_effort %s; it has %s", role, claimed[name], SpellParameters(usual.value))
			case sent == nil || !sameValue(sent, claimed[name]):
				f.fail(where, "the %s is claimed to have %s=%s, and has %s", role, name, claimed[name], SpellParameters(usual.value))
			}
		}
		// LiteLLM renames and drops parameters, so only those that did arrive can be compared.
		for _, name := range slices.Sorted(maps.Keys(usual.value)) {
			switch sent := usual.value[name]; {
			case stated[name] != nil && string(stated[name]) != "null" && !sameValue(sent, stated[name]):
				f.fail(where, "the results give the %s %s=%s, and it has %s", role, name, stated[name], sent)
			case name == "temperature" && role == trials.Agent && claimed[name] == nil && !sameValue(sent, json.RawMessage("0")):
				f.lead(where, "the agent's temperature is %s, where both benchmarks use 0", sent)
			}
		}
	}
}

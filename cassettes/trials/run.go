package trials

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trialtape/trialtape/internal/suggest"
)

// Close releases the run's files.
func (r *Run) Close() error {
	if r.Cassette == nil {
		return nil
	}
	return r.Cassette.Close()
}

// Find returns the trial called TASK/N, or an error that says what there is instead.
func (r *Run) Find(name string) (*Trial, error) {
	task, number, err := ParseName(name)
	if err != nil {
		task = name
	}
	var all, ofTask []string
	unnamed := 0
	for _, t := range r.Trials {
		if err == nil && t.Task == task && t.Number == number {
			return t, nil
		}
		if all = append(all, t.Name()); t.Task == task || t.Task == name {
			ofTask = append(ofTask, t.Name())
		}
		if t.NamedBy == Unnamed {
			unnamed++
		}
	}
	var hint string
	switch {
	case len(ofTask) > 0:
		slices.Sort(ofTask)
		hint = "; that task has " + strings.Join(ofTask[:min(8, len(ofTask))], ", ")
	case unnamed > 0 && !strings.HasPrefix(task, placeholderPrefix):
		hint = fmt.Sprintf("; %d of its trials have no name yet: give --results FILE or --bench DIR", unnamed)
	case err != nil:
		return nil, err
	default:
		if hint = suggest.Hint(name, all); hint == "" {
			hint = "; trialtape show lists the trials"
		}
	}
	return nil, fmt.Errorf("%s has no trial %q%s", r.Name, name, hint)
}

// Load fills in a trial of a run that was opened as an outline, reading that
// trial's exchanges and no others.
func (r *Run) Load(t *Trial) error {
	if t.Turns != nil || len(t.Calls) == 0 {
		return nil
	}
	indexes := make([]int, len(t.Calls))
	for i, call := range t.Calls {
		indexes[i] = call.Index
	}
	slices.Sort(indexes)
	b := newBuilder(r.Cassette, true)
	for _, index := range indexes {
		x, err := r.Cassette.Exchange(index)
		if err != nil {
			return err
		}
		b.add(x)
	}
	attempts, _ := b.attempts(func(int) int { return 0 })
	if len(attempts) > 0 {
		longest := slices.MaxFunc(attempts, func(a, b *attempt) int { return len(a.Calls) - len(b.Calls) })
		if t.Turns, t.Agent, t.User = longest.Turns, longest.Agent, longest.User; len(longest.Calls) == len(t.Calls) {
			t.Calls = longest.Calls
		}
	}
	for _, discarded := range t.Discarded {
		if err := r.Load(discarded); err != nil {
			return err
		}
	}
	return b.err
}

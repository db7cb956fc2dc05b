package audit

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/trialtape/trialtape/cassettes"
	"github.com/trialtape/trialtape/cassettes/dialect"
	"github.com/trialtape/trialtape/cassettes/trials"
)

// A tally lists the values that something took, and where each was seen.
type tally[T any] struct {
	byKey map[string]*seen[T]
	all   []*seen[T]
}

type seen[T any] struct {
	value  T
	calls  int
	places []sighting // the first in each trial
}

type sighting struct {
	trial *trials.Trial
	turn  int
}

func (s sighting) place() place { return at(s.trial, s.turn) }

func (t *tally[T]) add(key string, value T, where sighting) {
	entry := t.byKey[key]
	if entry == nil {
		if entry = (&seen[T]{value: value}); t.byKey == nil {
			t.byKey = map[string]*seen[T]{}
		}
		t.byKey[key], t.all = entry, append(t.all, entry)
	}
	if entry.calls++; len(entry.places) == 0 || entry.places[len(entry.places)-1].trial != where.trial {
		entry.places = append(entry.places, where)
	}
}

// ranked puts the commonest first.
func (t *tally[T]) ranked() []*seen[T] {
	return slices.SortedStableFunc(slices.Values(t.all), func(a, b *seen[T]) int { return b.calls - a.calls })
}

func (t *tally[T]) values() []T {
	values := []T{}
	for _, entry := range t.ranked() {
		values = append(values, entry.value)
	}
	return values
}

// A setUp is how one role's calls were made.
type setUp struct {
	hosts, asked, answering, prompts tally[string]
	parameters                       tally[map[string]json.RawMessage]
	tools                            tally[[]dialect.Tool]
}

// A remark is something that the reading of the traffic noticed.
type remark struct {
	sighting
	text string
}

// wire is what one reading of a run's traffic shows.
type wire struct {
	roles      map[trials.Role]*setUp
	replies    map[string][]remark // by the provider's id; text is the reply's key
	origins    map[cassettes.Origin]int
	resampled  []remark
	reseeded   []remark
	unsaid     []remark // messages in a request that nobody wrote
	unheard    []remark // speech that the other side was not given
	rewritten  []remark // tool results that changed between requests
	unassigned []stray
}

// A stray is a model call that is in no trial.
type stray struct {
	index  int
	model  string
	text   string
	failed bool
}

var roles = []trials.Role{trials.Agent, trials.User, trials.Judge}

// readWire also follows each conversation if closely is set.
func readWire(run *trials.Run, closely bool) (*wire, error) {
	w := &wire{roles: map[trials.Role]*setUp{}, replies: map[string][]remark{}, origins: map[cassettes.Origin]int{}}
	for _, role := range roles {
		w.roles[role] = &setUp{}
	}
	if run.Cassette == nil {
		return w, nil
	}
	var parser dialect.Parser
	read := func(index int) (*cassettes.Exchange, *dialect.Call, error) {
		x, err := run.Cassette.Exchange(index)
		if err != nil {
			return nil, nil, err
		}
		w.origins[x.Origin]++
		call, _ := parser.Parse(x) // nil for other traffic
		return x, call, nil
	}
	for _, t := range run.Trials {
		var calls []parsedCall
		for _, listed := range t.Calls {
			x, call, err := read(listed.Index)
			if err != nil {
				return nil, err
			}
			if call != nil && w.roles[listed.Role] != nil && !call.Request.Poll {
				w.note(t, listed, x, call)
			}
			if call != nil {
				calls = append(calls, parsedCall{listed, call})
			}
		}
		if closely {
			w.follow(t, calls)
		}
	}
	for _, listed := range run.Unassigned {
		_, call, err := read(listed.Index)
		if err != nil {
			return nil, err
		} else if call != nil && closely {
			w.unassigned = append(w.unassigned, stray{listed.Index, call.Request.Model, textOf(call.Request.Messages), call.Reply.Error != ""})
		}
	}
	return w, nil
}

func textOf(messages []*dialect.Message) string {
	var text strings.Builder
	for _, m := range messages {
		text.WriteString(m.Text + "\n")
	}
	return text.String()
}

// incidental parameters say nothing of how a model is run.
var incidental = []string{"seed", "stream", "stream_options", "user", "metadata", "prompt_cache_key", "safety_identifier", "previous_response_id", "store"}

func (w *wire) note(t *trials.Trial, listed trials.Call, x *cassettes.Exchange, call *dialect.Call) {
	s, where := w.roles[listed.Role], sighting{t, listed.Turn}
	if reply := call.Reply; reply.ID != "" && reply.Message != nil {
		key := reply.Message.Key()
		w.replies[reply.ID] = append(w.replies[reply.ID], remark{where, string(key[:])})
	}
	if listed.Kind == trials.KindAside { // resampling reports it
		return
	}
	if address, err := url.Parse(x.Request.URL); err == nil {
		s.hosts.add(address.Host, address.Host, where)
	}
	s.asked.add(call.Request.Model, call.Request.Model, where)
	if model := call.Reply.Model; model != "" {
		s.answering.add(model, model, where)
	}
	if listed.Kind == trials.KindVerify || listed.Kind == trials.KindReflect {
		return
	}
	parameters := maps.Clone(call.Request.Parameters)
	maps.DeleteFunc(parameters, func(name string, value json.RawMessage) bool {
		return slices.Contains(incidental, name) || string(value) == "null" || name == "tool_choice" && strings.Contains(string(value), `"auto"`)
	})
	key, _ := json.Marshal(parameters) // its values are JSON
	s.parameters.add(dialect.CanonicalArguments(string(key)), parameters, where)
	if count := call.Request.Parameters["n"]; len(call.Reply.Alternatives) > 0 || !slices.Contains([]string{"", "1", "1.0", "null"}, string(count)) {
		w.resampled = append(w.resampled, remark{where, "the " + string(listed.Role) + "'s call asks for more than one completion"})
	}
	if prompt := promptOf(call.Request.Messages); prompt != "" || call.Request.PreviousID == "" {
		s.prompts.add(prompt, prompt, where)
	}
	s.tools.add(toolsKey(call.Request.Tools), call.Request.Tools, where)
}

// promptOf joins every system message, wherever it stands.
func promptOf(messages []*dialect.Message) string {
	var parts []string
	for _, m := range messages {
		if m.Role == dialect.System {
			parts = append(parts, m.Text)
		}
	}
	return strings.Join(parts, "\n\n")
}

func toolsKey(tools []dialect.Tool) string {
	hash := sha256.New()
	for _, tool := range tools {
		fmt.Fprintf(hash, "%s\x00%s\x00%s\x00%t\x00", tool.Name, tool.Description, tool.Parameters, tool.Hosted)
	}
	return string(hash.Sum(nil))
}

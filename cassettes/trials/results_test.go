package trials_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/internal/testenv"
)

func parseResults(t *testing.T, text string) *trials.Results {
	t.Helper()
	results, err := trials.ParseResults("results.json", iotest.OneByteReader(strings.NewReader(text)))
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func outlineOfRow(turns []trials.Turn) (lines []string) {
	for _, turn := range turns {
		line := fmt.Sprintf("%s:%s", turn.Speaker, turn.Text)
		for _, call := range turn.Calls {
			line += fmt.Sprintf("[%s%s=%s]", call.Name, call.Arguments, call.Output)
		}
		lines = append(lines, line)
	}
	return lines
}

const simulationRow = `{"id": "a", "task_id": "x/y", "trial": 2, "termination_reason": "user_stop", "agent_cost": NaN, "user_cost": 0.5,
	"reward_info": {"reward": 1.0}, "messages": [
	{"role": "user", "content": "NaN \\\" ]}", "usage": {"prompt_tokens": 7, "completion_tokens": 2}},
	{"role": "assistant", "content": null, "tool_calls": [
		{"id": "1", "name": "pay", "arguments": {"amount": 25.0}}, {"id": "2", "name": "look", "arguments": {}}]},
	{"role": "tool", "id": "2", "content": "seen"}, {"role": "tool", "id": "1", "content": "paid"}]}`

func TestResultsShapes(t *testing.T) {
	want := []string{`user:NaN \" ]}`, `agent:[pay{"amount":25.0}=paid][look{}=seen]`}
	for name, text := range map[string]string{
		"object":    `{"simulations": [` + simulationRow + `], "info": {"max_steps": Infinity}, "tasks": [{"id": "x/y"}], "n": 1}`,
		"bare list": "\ufeff[" + simulationRow + "]\r\n",
		"quoted":    strings.NewReplacer(`: 1.0`, `: "1.0"`, `: 0.5`, `: "0.5"`).Replace(simulationRow),
		"lines":     simulationRow + "\n" + simulationRow,
	} {
		t.Run(name, func(t *testing.T) {
			results := parseResults(t, text)
			for _, trial := range results.Trials {
				if diff := cmp.Diff(want, outlineOfRow(trial.Turns)); diff != "" {
					t.Error(diff)
				}
				row := trial.Recorded
				if trial.Name() != "x/y/2" || *row.Reward != 1 || row.AgentCost != nil || *row.UserCost != 0.5 || row.UserUsage.Input != 7 {
					t.Errorf("got %+v", row)
				}
			}
			if results.Family != trials.Tau2 || len(results.Trials) != strings.Count(text, "task_id") {
				t.Errorf("got %d trials of %q", len(results.Trials), results.Family)
			}
		})
	}
}

func TestResultsBadRowSpoilsNoOther(t *testing.T) {
	for _, bad := range []string{
		`{"task_id": "7", "messages": "gone"}`,
		`{"task_id": "7", "messages": [{"role": oops}]}`,
		`{"task_id": "7", "messages": [{"role": "tool", "content": "x"}]}`,
		`{"messages": []}`, `null`, `12`,
	} {
		rows := parseResults(t, "["+bad+","+simulationRow+"]").Trials
		if len(rows) != 2 || !rows[0].Recorded.Unreadable || rows[0].Recorded.Error == "" || rows[1].Recorded.Error != "" {
			t.Errorf("%s: got %+v", bad, rows[0].Recorded)
		}
		if strings.Contains(bad, "task_id") != (rows[0].Name() == "7/0") {
			t.Errorf("%s is named %s", bad, rows[0].Name())
		}
	}
}

func TestResultsOfAnotherKindOrCutShort(t *testing.T) {
	for _, text := range []string{"", "task,trial\n", `{"log": {"entries": []}}`, `[]`, `[{"id": "1"}]`} {
		if _, err := trials.ParseResults("f", strings.NewReader(text)); !errors.Is(err, trials.ErrNotResults) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	whole := `{"simulations": [` + simulationRow + `]}`
	for cut := 1; cut < len(whole); cut++ {
		if _, err := trials.ParseResults("f", strings.NewReader(whole[:cut])); err == nil || !strings.Contains(err.Error(), "ends in the middle") {
			t.Fatalf("cut at %d: got %v", cut, err)
		}
	}
}

func TestResultsActionsBecomeCalls(t *testing.T) {
	trial := parseResults(t, `[{"task_id": 3, "trial": 0, "reward": 0.0, "info": {"task": {"instruction": "i"}}, "traj": [
		{"role": "system", "content": "Policy\n#Available tools\n[{\"function\": {\"name\": \"look\"}}]\nThought: then Action:"},
		{"role": "user", "content": "Hi"},
		{"role": "assistant", "content": "Thought: an Action: next\nAction:\n{\"name\": \"look\", \"arguments\": {\"n\": 1.0}}"},
		{"role": "user", "content": "API output: seen"},
		{"role": "assistant", "content": "Action: {\"name\": \"respond\", \"arguments\": {\"content\": \"Done\"}}"},
		{"role": "user", "content": "And?"},
		{"role": "assistant", "content": "Action: {\"name\": \"look\"} bye"}]}]`).Trials[0]
	want := []string{"user:Hi", `agent:[look{"n": 1.0}=seen]`, "agent:Done", "user:And?", `agent:{"name": "look"} bye`}
	if diff := cmp.Diff(want, outlineOfRow(trial.Turns)); diff != "" {
		t.Error(diff)
	}
	if trial.Agent.Strategy != "react" || trial.Agent.Tools[0].Name != "look" || string(trial.Recorded.Definition) != `{"instruction":"i"}` {
		t.Errorf("got %+v and %s", trial.Agent, trial.Recorded.Definition)
	}
}

func TestResultsTicksBecomeUtterances(t *testing.T) {
	results := parseResults(t, `[{"task_id": "1", "termination_reason": "user_stop", "messages": null, "ticks": [
		{"agent_chunk": {"content": "It is 1", "utterance_ids": ["a"]}, "user_chunk": {"content": null}},
		{"agent_chunk": {"content": "20", "utterance_ids": ["a"]}, "user_chunk": {"content": "Oh", "utterance_ids": ["u"]}},
		{"agent_chunk": {"content": "5 more", "utterance_ids": ["b"]},
		 "agent_tool_calls": [{"id": "1", "name": "pay", "arguments": {}}], "agent_tool_results": [{"id": "1", "content": "paid"}],
		 "user_tool_calls": [{"id": "2", "name": "tap", "arguments": {}}], "user_tool_results": [{"id": "2", "content": "tapped"}]}]}]`)
	want := []string{"agent:It is 120", "user:Oh", "user:[tap{}=tapped]", "agent:5 more", "agent:[pay{}=paid]"}
	if diff := cmp.Diff(want, outlineOfRow(results.Trials[0].Turns)); diff != "" || !results.Voice {
		t.Error(diff, results.Voice)
	}
}

func TestResultsDirectoryForm(t *testing.T) {
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "simulations"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"results.json":       `{"info": {}, "tasks": [], "simulation_index": [{"id": "a"}, {"id": "b", "task_id": 9, "trial": 1}]}`,
		"simulations/a.json": simulationRow,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range []string{folder, filepath.Join(folder, "results.json")} {
		results, err := trials.ReadResults(path)
		if err != nil {
			t.Fatal(err)
		}
		if rows := results.Trials; len(rows) != 2 || len(rows[0].Turns) != 2 || rows[1].Name() != "9/1" || !strings.Contains(rows[1].Recorded.Error, "b.json") {
			t.Errorf("%s: got %+v", path, rows)
		}
	}
}

func TestResultsAsPublished(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Data(t, "tau", "runs"), "*.json*"))
	total := 0
	for _, path := range paths {
		if strings.HasSuffix(path, ".jsonl") {
			continue
		}
		results, err := trials.ReadResults(path)
		if err != nil {
			t.Fatal(err)
		}
		name, _, _ := strings.Cut(filepath.Base(path), ".json")
		verdicts := bytes.Split(bytes.TrimSpace(testenv.Read(t, "tau", "runs", name+".verdicts.jsonl")), []byte("\n"))
		for i, trial := range results.Trials {
			total++
			want, row := gjson.ParseBytes(verdicts[i]), trial.Recorded
			if row.Unreadable || trial.Task != want.Get("task_id").String() || row.Reward != nil && *row.Reward != want.Get("recorded_reward").Num {
				t.Errorf("%s row %d: %s %s", name, i, trial.Name(), row.Error)
			}
			for _, turn := range trial.Turns {
				if strings.HasPrefix(turn.Text, "API output: ") && turn.Speaker == trials.User || len(turn.Calls) > 0 && !turn.Calls[0].HasOutput {
					t.Errorf("%s %s: a call and its result are apart: %.80s", name, trial.Name(), outlineOfRow([]trials.Turn{turn}))
				}
			}
		}
	}
	if total != 1798 {
		t.Errorf("read %d trials", total)
	}
}

func FuzzResultsReadAlikeInAnyPieces(f *testing.F) {
	for _, seed := range []string{simulationRow, "[" + simulationRow + ",]", `{"simulations": [` + simulationRow + `], "info": {}}`, `[{"task_id": "\\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read := func(source io.Reader) (rows [][]string) {
			results, err := trials.ParseResults("results.json", source)
			if err != nil {
				return [][]string{{"refused"}}
			}
			for _, trial := range results.Trials {
				rows = append(rows, append(outlineOfRow(trial.Turns), trial.Name()))
			}
			return rows
		}
		if diff := cmp.Diff(read(strings.NewReader(text)), read(iotest.OneByteReader(strings.NewReader(text)))); diff != "" {
			t.Error(diff)
		}
	})
}

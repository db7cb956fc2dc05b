package trials

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/trialtape/trialtape/cassettes/dialect"
	"github.com/trialtape/trialtape/internal/resultsfile"
)

func (r *rowReader) readTau1(row *resultsRow, parsed *parsedRow) error {
	parsed.Reward = row.Reward.number()
	info := gjson.ParseBytes(compactJSON(row.Info))
	parsed.UserCost = looseText(info.Get("user_cost").Raw).number()
	if task := info.Get("task"); task.IsObject() {
		parsed.Definition = []byte(task.Raw)
	}
	if rewardInfo := info.Get("reward_info"); rewardInfo.IsObject() {
		parsed.RewardInfo = []byte(rewardInfo.Raw)
	}
	turns, prompt, err := turnsOfRow(*row.Trajectory)
	parsed.agent = r.agentOf(prompt)
	if parsed.agent.Strategy == "tool-calling" && looksLikeActAgent(turns) {
		parsed.agent.Strategy = "act"
	}
	if parsed.agent.Strategy == "tool-calling" {
		keepFirstCalls(turns)
	} else {
		turns = readActions(turns)
	}
	parsed.Turns = turns
	return err
}

func (r *rowReader) agentOf(prompt string) Side {
	r.mu.Lock()
	defer r.mu.Unlock()
	agent, known := r.agents[prompt]
	if !known {
		agent = Side{Prompt: prompt, Strategy: "tool-calling"}
		if strategy, tools := textAgent(prompt); strategy != "" {
			agent.Strategy, agent.Tools = strategy, tools
		}
		r.agents[prompt] = agent
	}
	return agent
}

// textAgent returns "act" or "react" and the tools, for a prompt that lists them.
func textAgent(prompt string) (strategy string, tools []dialect.Tool) {
	_, rest, found := strings.Cut(prompt, toolListMark)
	list, err := jsontext.NewDecoder(strings.NewReader(rest), likePython).ReadValue()
	if !found || err != nil || !strings.Contains(rest[len(list):], actionMark) {
		return "", nil
	}
	for _, tool := range gjson.GetBytes(list, "#.function").Array() {
		tools = append(tools, dialect.Tool{
			Name: tool.Get("name").Str, Description: tool.Get("description").Str, Parameters: []byte(tool.Get("parameters").Raw),
		})
	}
	if strings.Contains(rest[len(list):], thoughtMark) {
		return "react", tools
	}
	return "act", tools
}

// looksLikeActAgent knows an act agent whose prompt has been reworded.
func looksLikeActAgent(turns []Turn) bool {
	return !slices.ContainsFunc(turns, func(t Turn) bool { return t.Calls != nil }) &&
		slices.ContainsFunc(turns, func(t Turn) bool { return t.Speaker == User && strings.HasPrefix(t.Text, toolOutputMark) })
}

// keepFirstCalls applies τ-bench's reading of a reply: only its first call
// runs, and one named respond is speech.
func keepFirstCalls(turns []Turn) {
	for i := range turns {
		turn := &turns[i]
		for j := 1; j < len(turn.Calls); j++ {
			turn.Calls[j].Dropped = !turn.Calls[j].HasOutput
		}
		if len(turn.Calls) > 0 && turn.Calls[0].Name == respondTool && !turn.Calls[0].HasOutput {
			turn.Thought, turn.Text, turn.Calls = turn.Text, gjson.Get(turn.Calls[0].Arguments, "content").String(), nil
		}
	}
}

func readActions(turns []Turn) []Turn {
	read := turns[:0]
	for _, turn := range turns {
		if turn.Speaker == Agent && turn.Calls == nil {
			turn.Thought, turn.Text, turn.Calls = ReadAction(turn.Text)
		}
		if output, ok := strings.CutPrefix(turn.Text, toolOutputMark); ok && turn.Speaker == User && len(read) > 0 {
			if result := (rowMessage{Content: looseText(output)}); result.answer(read[len(read)-1].Calls) {
				continue
			}
		}
		read = append(read, turn)
	}
	return read
}

// ReadAction reads an act or react reply as τ-bench does: what follows the
// last "Action:" is a call if it is JSON, and is otherwise said to the user.
func ReadAction(reply string) (thought, text string, calls []ToolCall) {
	if mark := strings.LastIndex(reply, actionMark); mark >= 0 {
		thought, reply = strings.TrimSpace(reply[:mark]), reply[mark+len(actionMark):]
	}
	reply = strings.TrimSpace(reply)
	var name, arguments gjson.Result
	if jsontext.Value(resultsfile.WithoutNaN([]byte(reply))).IsValid(likePython) {
		gjson.Parse(reply).ForEach(func(key, value gjson.Result) bool { // the last of a repeated key wins
			switch key.Str {
			case "name":
				name = value
			case "arguments":
				arguments = value
			}
			return true
		})
	}
	switch {
	case name.Type != gjson.String || !arguments.Exists():
		return thought, reply, nil
	case name.Str == respondTool:
		return thought, arguments.Get("content").String(), nil
	}
	return thought, "", []ToolCall{{Name: name.Str, Arguments: arguments.Raw}}
}

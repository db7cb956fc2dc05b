package trials

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/trialtape/trialtape/internal/resultsfile"
)

// resultsRow holds what is kept of a row of either family.
type resultsRow struct {
	ID     looseText      `json:"id"`
	Task   looseText      `json:"task_id"`
	Number looseText      `json:"trial"`
	Info   jsontext.Value `json:"info"`
	Lost   string         `json:"trialtape_unreadable"`
	Seed   looseText      `json:"seed"`

	Reward     looseText     `json:"reward"`
	Trajectory *[]rowMessage `json:"traj"`

	Messages    *[]rowMessage  `json:"messages"`
	Ticks       []rowTick      `json:"ticks"`
	Termination string         `json:"termination_reason"`
	RewardInfo  jsontext.Value `json:"reward_info"`
	Policy      looseText      `json:"policy"`
	AgentCost   looseText      `json:"agent_cost"`
	UserCost    looseText      `json:"user_cost"`
}

type rowMessage struct {
	Role      string    `json:"role"`
	Content   looseText `json:"content"`
	Reasoning looseText `json:"reasoning"`
	Thinking  looseText `json:"reasoning_content"`
	Calls     []rowCall `json:"tool_calls"`

	ID      looseText    `json:"id"`
	CallID  looseText    `json:"tool_call_id"`
	Failed  bool         `json:"error"`
	Results []rowMessage `json:"tool_messages"`

	Usage struct {
		Input  float64 `json:"prompt_tokens"`
		Output float64 `json:"completion_tokens"`
	} `json:"usage"`
	Response struct {
		ID looseText `json:"id"`
	} `json:"raw_data"`
	Utterances []string `json:"utterance_ids"`
}

type rowCall struct {
	ID        looseText `json:"id"`
	Name      string    `json:"name"`
	Arguments looseText `json:"arguments"`
	Function  *rowCall  `json:"function"`
}

// looseText is a string, the text of a list of parts, or any other value as
// compact JSON. Forks of the harnesses differ in all of these.
type looseText string

func (t *looseText) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '"' {
		token, err := decoder.ReadToken()
		*t = looseText(token.String())
		return err
	}
	value, err := decoder.ReadValue()
	if err != nil || value.Kind() == 'n' {
		return err
	}
	*t = looseText(compactJSON(value))
	if parts := gjson.Parse(string(*t)); parts.IsArray() && parts.Get(`#(type=="text").text`).Exists() {
		var text strings.Builder
		for _, part := range parts.Array() {
			text.WriteString(part.Get("text").Str)
		}
		*t = looseText(text.String())
	}
	return nil
}

// number reads a Boolean or a quoted number as Python's float does.
func (t looseText) number() *float64 {
	text := strings.Trim(string(t), `" `)
	if value := gjson.Parse(text); gjson.Valid(text) && (value.Type == gjson.Number || value.IsBool()) {
		return new(value.Float())
	}
	return nil
}

var likePython = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func compactJSON(value jsontext.Value) jsontext.Value {
	value = value.Clone()
	_ = value.Compact() // the decoder has checked it
	return value
}

type parsedRow struct {
	*Recorded
	agent    Side
	family   Family
	numbered bool
	voice    bool
}

// A rowReader shares what rows repeat: prompts, tasks and tool outputs.
type rowReader struct {
	mu     sync.Mutex
	texts  map[string]string
	values map[string][]byte
	agents map[string]Side // by prompt
}

func newRowReader() *rowReader {
	return &rowReader{texts: map[string]string{}, values: map[string][]byte{}, agents: map[string]Side{}}
}

func (r *rowReader) read(text []byte) parsedRow {
	var row resultsRow
	err := json.Unmarshal(text, &row, likePython)
	if err != nil {
		row, text = resultsRow{}, resultsfile.WithoutNaN(text)
		err = json.Unmarshal(text, &row, likePython)
	}
	if err != nil {
		fields := gjson.GetManyBytes(text, "id", "task_id", "trial")
		row = resultsRow{ID: looseText(fields[0].String()), Task: looseText(fields[1].String()), Number: looseText(fields[2].String())}
	}
	parsed := parsedRow{Recorded: &Recorded{ID: string(row.ID), Task: string(row.Task), Seed: string(row.Seed), Termination: row.Termination}}
	if number, err := strconv.ParseUint(string(row.Number), 10, 31); err == nil {
		parsed.Number, parsed.numbered = int(number), true
	}
	switch {
	case err != nil:
		parsed.family, err = familyOfDamaged(text), describeRowError(err)
	case row.Lost != "":
		parsed.family, err = Tau2, errors.New(row.Lost)
	case row.Trajectory != nil:
		parsed.family, err = Tau1, r.readTau1(&row, &parsed)
	case row.Messages != nil || row.Ticks != nil || row.Termination != "":
		parsed.family, err = Tau2, readTau2(&row, &parsed)
	default:
		err = errors.New(`it has no "traj", "messages" or "ticks"`)
	}
	if err == nil && row.Task == "" {
		err = errors.New(`it has no "task_id"`)
	}
	if err != nil {
		parsed.Error, parsed.Unreadable = "the row cannot be read: "+err.Error(), true
	} else if failure := gjson.GetBytes(row.Info, "error"); failure.Type == gjson.String {
		parsed.Error = cmp.Or(failure.Str, "the harness gave no cause")
	}
	r.share(&parsed)
	return parsed
}

func familyOfDamaged(text []byte) Family {
	switch {
	case gjson.GetBytes(text, "traj").Exists():
		return Tau1
	case gjson.GetBytes(text, "termination_reason").Exists():
		return Tau2
	}
	return ""
}

func describeRowError(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("its JSON is damaged at %q: %w", syntax.JSONPointer, syntax.Err)
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("the value at %q is of the wrong type", wrong.JSONPointer)
	}
	return err
}

func (r *rowReader) share(row *parsedRow) {
	r.mu.Lock()
	defer r.mu.Unlock()
	texts := func(all ...*string) {
		for _, text := range all {
			if known, ok := r.texts[*text]; ok {
				*text = known
			} else {
				r.texts[*text] = *text
			}
		}
	}
	value := func(text []byte) []byte {
		if known, ok := r.values[string(text)]; ok || text == nil {
			return known
		}
		r.values[string(text)] = text
		return text
	}
	texts(&row.agent.Prompt, &row.Task, &row.Termination)
	row.Definition, row.RewardInfo = value(row.Definition), value(row.RewardInfo)
	for i := range row.Turns {
		turn := &row.Turns[i]
		texts(&turn.Text, &turn.Thought)
		for j := range turn.Calls {
			texts(&turn.Calls[j].Name, &turn.Calls[j].Arguments, &turn.Calls[j].Output)
		}
	}
}

func (m *rowMessage) turn(speaker Role) Turn {
	return Turn{
		Speaker: speaker, Text: string(m.Content), Thought: string(cmp.Or(m.Thinking, m.Reasoning)),
		Calls: toolCallsOfRow(m.Calls), Exchange: -1, ResponseID: string(m.Response.ID),
	}
}

func toolCallsOfRow(calls []rowCall) []ToolCall {
	if len(calls) == 0 {
		return nil
	}
	converted := make([]ToolCall, len(calls))
	for i, call := range calls {
		named := cmp.Or(call.Function, &call)
		converted[i] = ToolCall{ID: string(call.ID), Name: named.Name, Arguments: string(named.Arguments)}
	}
	return converted
}

// answer gives a tool's result to the call that waits for it. Ids repeat in
// real runs, so they only choose among the calls of one turn.
func (m *rowMessage) answer(calls []ToolCall) bool {
	var waiting *ToolCall
	for i := range calls {
		if call := &calls[i]; !call.HasOutput && call.ID == string(cmp.Or(m.CallID, m.ID)) {
			waiting = call
			break
		} else if !call.HasOutput && waiting == nil {
			waiting = call
		}
	}
	if waiting != nil {
		waiting.Output, waiting.HasOutput, waiting.Failed = string(m.Content), true, m.Failed
	}
	return waiting != nil
}

// turnsOfRow turns a list of messages into turns, and returns its system prompt.
func turnsOfRow(messages []rowMessage) (turns []Turn, prompt string, err error) {
	spoken := 0
	for i := range messages {
		if messages[i].Role != "tool" {
			spoken++
		}
	}
	turns = make([]Turn, 0, spoken)
	for i := range messages {
		switch message := &messages[i]; message.Role {
		case "system", "developer":
			prompt = cmp.Or(prompt, string(message.Content))
		case "assistant":
			turns = append(turns, message.turn(Agent))
		case "user":
			turns = append(turns, message.turn(User))
		case "tool":
			results := message.Results
			if results == nil {
				results = messages[i : i+1]
			}
			for _, result := range results {
				if len(turns) == 0 || !result.answer(turns[len(turns)-1].Calls) {
					return turns, prompt, fmt.Errorf("message %d is the result of a tool that nobody called", i)
				}
			}
		default:
			return turns, prompt, fmt.Errorf("message %d has the unknown role %q", i, message.Role)
		}
	}
	return turns, prompt, nil
}

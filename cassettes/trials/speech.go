package trials

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trialtape/trialtape/cassettes/dialect"
)

// The marks by which the τ harnesses set speech apart from the rest of a message.
const (
	stopToken       = "###STOP###"
	thoughtMark     = "Thought:"
	userSpeechMark  = "User Response:"
	actionMark      = "Action:"
	toolOutputMark  = "API output: "
	toolListMark    = "#Available tools\n"
	instructionMark = "Instruction:"
	scenarioMark    = "<scenario>"
	policyMark      = "<policy>"
	verdictMark     = "metExpectation"
	respondTool     = "respond"
)

// promptTraits tells a simulator's prompt from an agent's.
func promptTraits(prompt string, hasTools bool) traits {
	var found traits
	isAgent := strings.Contains(prompt, policyMark)
	switch {
	case !hasTools && strings.Contains(prompt, verdictMark):
		found = judges
	case !isAgent && strings.Contains(prompt, scenarioMark):
		found = simulatesUser | holdsScenario | restartsOnError
	case !hasTools && strings.Contains(prompt, actionMark) && strings.Contains(prompt, respondTool):
		found = actsInText
	case !isAgent && strings.Contains(prompt, stopToken):
		found = simulatesUser
		if strings.Contains(prompt, instructionMark) {
			found |= holdsScenario
		}
	}
	if hasTools {
		found |= offersTools
	}
	return found
}

// PromptRole returns whose prompt this is where the τ harnesses' marks say so, and otherwise "".
func PromptRole(prompt string, hasTools bool) Role {
	switch found := promptTraits(prompt, hasTools); {
	case found&judges != 0:
		return Judge
	case found&simulatesUser != 0:
		return User
	case found&actsInText != 0, strings.Contains(prompt, policyMark):
		return Agent
	}
	return ""
}

// ScenarioIn returns the scenario or ticket in a prompt, where the τ harnesses' marks set it apart.
func ScenarioIn(prompt string) (string, bool) {
	for _, marks := range [][2]string{{scenarioMark + "\n", "</scenario>"}, {"<ticket>\n", "</ticket>"}, {"\n" + instructionMark + " ", "\nRules:"}} {
		if _, rest, ok := strings.Cut(prompt, marks[0]); ok && strings.Contains(rest, marks[1]) {
			return rest[:strings.LastIndex(rest, marks[1])], true
		}
	}
	return "", false
}

func replyTraits(reply *dialect.Message) traits {
	var found traits
	if strings.Contains(reply.Text, stopToken) {
		found |= saysStop
	}
	if len(reply.Text) < 40 {
		switch text := strings.ToLower(reply.Text); {
		case strings.Contains(text, "true"):
			found |= saysYesOrNo
		case strings.Contains(text, "false"):
			found |= saysYesOrNo | saysNo
		}
	}
	return found
}

// asTurn reads a model's message as the harness does.
func asTurn(m *dialect.Message, speaker Role, t traits) Turn {
	turn := Turn{Speaker: speaker, Text: m.Text, Thought: m.Reasoning, Exchange: -1}
	for _, call := range m.Calls {
		turn.Calls = append(turn.Calls, ToolCall{ID: call.ID, Name: call.Name, Arguments: call.Arguments})
	}
	if t&actsInText != 0 && len(turn.Calls) == 0 {
		turn.Thought, turn.Text, turn.Calls = ReadAction(m.Text)
	}
	return turn
}

// speech returns what the other side hears of a turn, and false for a tool call.
func speech(turn Turn) (string, bool) {
	if len(turn.Calls) == 0 {
		return turn.Text, true
	}
	if call := turn.Calls[0]; call.Name == respondTool {
		return gjson.Get(call.Arguments, "content").String(), true
	}
	return "", false
}

// gist is the part of a text that both its speaker and its hearer hold.
func gist(text string) string {
	for _, mark := range []string{"</think>", userSpeechMark} {
		if at := strings.LastIndex(text, mark); at >= 0 {
			text = text[at+len(mark):]
		}
	}
	return strings.TrimSpace(text)
}

func hashSpeech(text string) hash { return hashText(gist(text)) }

// WaysToHear lists what a known harness may pass on of a reply: all of it, or its speech alone.
func WaysToHear(reply *dialect.Message) []string {
	_, acted, _ := ReadAction(reply.Text)
	spoken, _ := speech(asTurn(reply, "", 0))
	ways := []string{reply.Text, gist(reply.Text), passedOn(reply.Text), acted, spoken}
	if at := strings.LastIndex(reply.Text, "Response:"); at >= 0 { // a reflection's better message
		ways = append(ways, reply.Text[at+len("Response:"):])
	}
	return ways
}

// passedOn is what τ-bench's react simulator gives the agent: its thought too.
func passedOn(reply string) string {
	if strings.Contains(reply, stopToken) {
		return stopToken
	}
	for _, mark := range []string{thoughtMark, userSpeechMark} {
		if _, rest, found := strings.Cut(reply, mark); found {
			return strings.TrimSpace(rest)
		}
	}
	return reply
}

// toolOutput returns the tool result that a message holds, if it is one.
func toolOutput(m *dialect.Message, t traits) (string, bool) {
	if m.Role == dialect.User && t&actsInText != 0 {
		return strings.CutPrefix(m.Text, toolOutputMark)
	}
	return m.Text, m.Role == dialect.ToolResult
}

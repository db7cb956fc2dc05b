// Package prompts holds the built-in harness's own words. Start at [Agent] and [User].
// Their marks (<policy>, Action:, User Response:) are those by which package trials reads traffic.
package prompts

import "strings"

// Greeting is what the user hears first, in both benchmarks.
const Greeting = "Hi! How can I help you today?"

// Begin is what a solo agent hears first.
const Begin = "Begin."

// The strategies of each side, with the usual one first.
var (
	AgentStrategies = []string{"tool-calling", "act", "react"}
	UserStrategies  = []string{"llm", "react", "verify", "reflection"}
)

// Agent wraps a policy. A ticket makes it a solo agent's prompt. tools is the
// JSON list that an act or react agent gets in place of the API's tools.
func Agent(strategy, policy, ticket, tools string) string {
	parts := []string{"You are a customer service agent. Keep to the policy below. In each turn, either write to the customer or use a tool."}
	if ticket != "" {
		parts[0] = "You are a customer service agent working alone on the ticket below. Keep to the policy. Use only tools, and call done when the ticket is dealt with."
	}
	parts = append(parts, "<policy>\n"+policy+"\n</policy>")
	if ticket != "" {
		parts = append(parts, "<ticket>\n"+ticket+"\n</ticket>")
	}
	if strategy != "tool-calling" {
		form := "Action:\n" + `{"name": "a tool's name", "arguments": {…}}`
		if strategy == "react" {
			form = "Thought:\none line on what to do next\n" + form
		}
		parts = append(parts, "#Available tools\n"+tools, "Give every reply in this form, with valid JSON and nothing after it:\n"+form,
			`To write to the customer, use the name "respond" with the arguments {"content": "your message"}.`)
	}
	return strings.Join(parts, "\n\n")
}

// User wraps a scenario. τ-bench's layout is kept for its domains, whose users have one way to stop.
func User(strategy, scenario string, isTau1, hasTools bool) string {
	rules := []string{
		"Write one short message at a time, in your own words.",
		"Give a detail only when it is needed. If the scenario lacks it, say that you do not know; invent nothing.",
		"When the agent asks you to confirm something, answer, and wait until it has been done.",
		"When all is settled, reply with ###STOP### and nothing else.",
	}
	if !isTau1 {
		rules = append(rules, "Once you have been handed to a person, reply with ###TRANSFER###. If the scenario gives you no way to go on, reply with ###OUT-OF-SCOPE###.")
	}
	if hasTools {
		rules = append(rules, "Use a tool when the agent asks you to do what it does, and report only what it returns.")
	}
	if strategy == "react" {
		rules = append(rules, "Give every reply as two parts:\nThought:\none line that the agent will not see\nUser Response:\nyour message")
	}
	const part = "Play a customer who is writing to a service agent.\n"
	if isTau1 {
		return part + "\nInstruction: " + scenario + "\n\nRules:\n- " + strings.Join(rules, "\n- ")
	}
	return part + "- " + strings.Join(rules, "\n- ") + "\n\n<scenario>\n" + scenario + "\n</scenario>"
}

// Verify asks whether a simulator's draft will do.
func Verify(transcript, draft string) string {
	return "Here are a simulated customer's instructions and conversation.\n\n" + transcript + "\nThe customer's next message would be:\n" + draft +
		"\n\nDoes that message keep to the instructions? Answer with one word: true or false."
}

// Reflect asks for advice, which the simulator reads before it drafts again.
func Reflect(transcript, draft string) string {
	return "Here are a simulated customer's instructions and conversation.\n\n" + transcript + "\nThis next message was turned down:\n" + draft +
		"\n\nWrite a note to whoever plays the customer, starting with \"Reflection:\", on what was wrong with it and what to say."
}

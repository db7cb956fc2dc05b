package banking

import (
	"errors"
	"math/big"
	"slices"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

const (
	agentClass = "KnowledgeTools"
	userClass  = "KnowledgeUserTools"
)

// unlocked is the agent's tools by name. It lies outside the database, so it is never compared.
type unlocked map[string]bool

// hidden marks tools as discoverable. Called by their own name, they still run, with no unlocking and no log.
func hidden(groups ...[]domains.Tool) []domains.Tool {
	tools := slices.Concat(groups...)
	for i := range tools {
		tools[i].Hidden = true
	}
	return tools
}

func (b *teller) discover(tools []domains.Tool, variable, refusal string) domains.Tool {
	py.In(b.get(variable), py.NewDict()) // a list or an object raises
	at := slices.IndexFunc(tools, func(t domains.Tool) bool { return t.Name == b.get(variable) })
	b.require(at >= 0, refusal)
	return tools[at]
}

// nested reads the arguments that a wrapper was given as text.
func (b *teller) nested() py.Value {
	value, err := py.Parse([]byte(py.As[string](b.get("arguments"))))
	if err != nil {
		b.loose = true
		b.set("problem", err.Error())
	}
	b.require(err == nil, "Invalid JSON in arguments: {problem}")
	return value
}

// withFloats turns every integer into a float, as the wrappers do.
func withFloats(value py.Value) py.Value {
	switch value := value.(type) {
	case int, *big.Int:
		return py.Float(value)
	case []py.Value:
		for i := range value {
			value[i] = withFloats(value[i])
		}
	case *py.Dict:
		for _, key := range value.Keys() {
			value.Set(key, withFloats(value.Peek(key)))
		}
	}
	return value
}

// delegate runs a hidden tool. It turns a TypeError into the refusal, and lets any other exception through.
func (b *teller) delegate(t domains.Tool, class string, args py.Value, refusal string) string {
	var result py.Value
	err := py.Try(func() {
		bound, err := t.Bind(class+"."+t.Name, py.As[*py.Dict](args))
		if err != nil {
			panic(err)
		}
		result, _ = t.Run(b.env, bound) // these tools refuse in text
	})
	if raised, ok := errors.AsType[*py.Error](err); ok && raised.Type != "TypeError" {
		panic(raised)
	} else if ok {
		b.loose = true
		b.set("problem", raised.Message)
		b.require(false, refusal+": {problem}")
	}
	if paraphrase, ok := result.(domains.Paraphrase); ok {
		b.loose, result = true, string(paraphrase)
	}
	b.set("result", result)
	return "{result}"
}

func (b *teller) refuseUnknown(t domains.Tool, args py.Value) {
	for _, name := range py.Iter(args) {
		b.set("parameter", name)
		b.require(slices.ContainsFunc(t.Params, func(p domains.Param) bool { return p.Name == name }), "Unexpected parameter: {parameter}")
	}
}

// isGoldCall reports whether the task's own actions call a tool, whatever the arguments.
func (b *teller) isGoldCall(name string) bool {
	return b.env.Task != nil && slices.ContainsFunc(b.env.Task.Actions, func(a domains.Action) bool {
		return a.Name == b.tool && a.Args.Peek("agent_tool_name") == name
	})
}

func mutating(t domains.Tool) domains.Tool {
	t.Mutates = true
	return t
}

// The reference answers an unlock or a gift with the tool's manual, which is its own prose and is left out here.
func agentWrappers(own, users []domains.Tool) []domains.Tool {
	const unknown = "Unknown agent tool '{agent_tool_name}'. This tool is not available."
	return []domains.Tool{
		mutating(tool(domains.Generic, "give_discoverable_user_tool", `discoverable_tool_name arguments="{}"`, func(b *teller) string {
			py.As[string](b.get("discoverable_tool_name"))
			b.refuseUnknown(b.discover(users, "discoverable_tool_name", "Unknown discoverable tool '{discoverable_tool_name}'."), b.nested())
			b.set("id", b.digest("user_discoverable_tool:{discoverable_tool_name}", 16))
			b.insert("user_discoverable_tools", "id", "tool_name=discoverable_tool_name status:GIVEN")
			b.loose = true
			return "Tool given to user: {discoverable_tool_name}"
		})),
		mutating(tool(domains.Generic, "unlock_discoverable_agent_tool", "agent_tool_name", func(b *teller) string {
			b.env.Local.(unlocked)[b.discover(own, "agent_tool_name", unknown).Name] = true
			b.loose = true
			return "Tool unlocked: {agent_tool_name}"
		})),
		write("call_discoverable_agent_tool", `agent_tool_name arguments="{}"`, func(b *teller) string {
			t := b.discover(own, "agent_tool_name", unknown)
			b.require(b.env.Local.(unlocked)[t.Name], "Tool '{agent_tool_name}' has not been unlocked. You must first use `unlock_discoverable_agent_tool` to unlock this tool before calling it.")
			result := b.delegate(t, agentClass, withFloats(b.nested()), "Invalid arguments")
			// A write is logged even when it refuses, and a read only where the gold actions make it too.
			if t.Mutates || b.isGoldCall(t.Name) {
				b.set("id", b.digest("agent_discoverable_tool:{agent_tool_name}", 16))
				b.insert("agent_discoverable_tools", "id", "tool_name=agent_tool_name status:CALLED")
			}
			return result
		}),
		listing("list_discoverable_agent_tools", "agent_discoverable_tools", "Your called agent tools:"),
	}
}

func listing(name, table, heading string) domains.Tool {
	return read(name, "", func(b *teller) string {
		b.set("rows", list(table, b.where(table, nil)))
		return heading + "\n{rows}"
	})
}

func userWrappers(own []domains.Tool) []domains.Tool {
	return []domains.Tool{
		write("call_discoverable_user_tool", `discoverable_tool_name arguments="{}"`, func(b *teller) string {
			t := b.discover(own, "discoverable_tool_name", "Unknown discoverable tool '{discoverable_tool_name}'.")
			args := withFloats(b.nested())
			for _, param := range t.Params {
				b.require(slices.Contains(py.Iter(args), py.Value(param.Name)), "Missing required parameter: "+param.Name)
			}
			b.refuseUnknown(t, args)
			return b.delegate(t, userClass, args, "Invalid arguments for tool '{discoverable_tool_name}'")
		}),
		listing("list_discoverable_user_tools", "user_discoverable_tools", "Tools given to you by the agent:"),
	}
}

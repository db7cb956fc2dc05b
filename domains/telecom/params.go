package telecom

import (
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

func read(name, description string, body run, params ...domains.Param) domains.Tool {
	return domains.Tool{Name: name, Description: description, Params: params, Kind: domains.Read, Run: body}
}

func write(name, description string, body run, params ...domains.Param) domains.Tool {
	return domains.Tool{Name: name, Description: description, Params: params, Kind: domains.Write, Mutates: true, Run: body}
}

func textParam(name, description string) domains.Param {
	return domains.Param{Name: name, Type: "string", Description: description}
}

// lacks raises what Python does on asking a value of the wrong type for an attribute.
func lacks(v py.Value, attribute string) {
	py.Raise("AttributeError", "'%s' object has no attribute '%s'", py.TypeName(v), attribute)
}

// textFor returns v, on which the reference calls a method of strings.
func textFor(v py.Value, method string) string {
	text, ok := v.(string)
	if !ok {
		lacks(v, method)
	}
	return text
}

func lower(v py.Value) string { return cases.Lower(language.Und).String(textFor(v, "lower")) }

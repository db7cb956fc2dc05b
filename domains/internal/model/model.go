// Package model checks and normalises values as τ²'s pydantic models do in
// their default, lax mode. Describe a record with [Object], then use [Type.Must].
package model

import (
	"fmt"
	"strings"

	"github.com/trialtape/trialtape/domains/py"
)

// Type normalises values of one type.
type Type struct {
	name    string
	convert func(v py.Value, r *report) py.Value
}

// Validate returns v normalised, or a [*py.Error] in pydantic's layout. It does not change v.
func (t Type) Validate(v py.Value) (py.Value, error) {
	var r report
	value := t.convert(v, &r)
	if len(r.problems) == 0 {
		return value, nil
	}
	noun := "errors"
	if len(r.problems) == 1 {
		noun = "error"
	}
	message := fmt.Sprintf("%d validation %s for %s\n%s", len(r.problems), noun, t.name, strings.Join(r.problems, "\n"))
	return nil, &py.Error{Type: "ValidationError", Message: message}
}

// Must is Validate for use inside a tool: it raises the error.
func (t Type) Must(v py.Value) py.Value {
	value, err := t.Validate(v)
	if err != nil {
		panic(err)
	}
	return value
}

// New builds an [Object] from alternating keys and values, and raises if they do not fit.
func (t Type) New(pairs ...py.Value) *py.Dict { return t.Must(py.NewDict(pairs...)).(*py.Dict) }

type report struct {
	path     []string
	problems []string
}

func (r *report) below(step string, t Type, v py.Value) py.Value {
	r.path = append(r.path, step)
	v = t.convert(v, r)
	r.path = r.path[:len(r.path)-1]
	return v
}

func (r *report) fail(v py.Value, code, message string) py.Value {
	input := []rune(py.Repr(v))
	if len(input) > 50 {
		input = []rune(string(input[:25]) + "..." + string(input[len(input)-24:]))
	}
	problem := fmt.Sprintf("  %s [type=%s, input_value=%s, input_type=%s]", message, code, string(input), py.TypeName(v))
	if len(r.path) > 0 {
		problem = strings.Join(r.path, ".") + "\n" + problem
	}
	r.problems = append(r.problems, problem)
	return nil
}

// Scalar returns a type whose convert function reports whether the value fits.
// Code and message describe a value that does not.
func Scalar(code, message string, convert func(py.Value) (py.Value, bool)) Type {
	return Type{code, func(v py.Value, r *report) py.Value {
		if value, ok := convert(v); ok {
			return value
		}
		return r.fail(v, code, message)
	}}
}

// Field is a member of an [Object].
type Field struct {
	name       string
	kind       Type
	hasDefault bool
	fallback   py.Value
}

// Required returns a field that must be present.
func Required(name string, t Type) Field { return Field{name: name, kind: t} }

// Default returns a field that takes fallback, unchecked, when it is absent.
func Default(name string, t Type, fallback py.Value) Field { return Field{name, t, true, fallback} }

// Optional returns a field that may be null, and is when absent.
func Optional(name string, t Type) Field { return Default(name, Nullable(t), nil) }

// Object returns a model that puts its fields in order and drops other keys.
func Object(name string, fields ...Field) Type {
	return Type{name, func(v py.Value, r *report) py.Value {
		in, ok := v.(*py.Dict)
		if !ok {
			return r.fail(v, "model_type", "Input should be a valid dictionary or instance of "+name)
		}
		out := py.NewDict()
		for _, field := range fields {
			switch {
			case in.Has(field.name):
				out.Set(field.name, r.below(field.name, field.kind, in.Peek(field.name)))
			case field.hasDefault:
				out.Set(field.name, py.Clone(field.fallback))
			default:
				r.below(field.name, missing, v)
			}
		}
		return out
	}}
}

func never(py.Value) (py.Value, bool) { return nil, false }

var (
	missing = Scalar("missing", "Field required", never)
	extra   = Scalar("extra_forbidden", "Extra inputs are not permitted", never)
)

// Closed returns an [Object] that refuses other keys.
func Closed(name string, fields ...Field) Type {
	object := Object(name, fields...)
	return Type{name, func(v py.Value, r *report) py.Value {
		out, ok := object.convert(v, r).(*py.Dict)
		if !ok {
			return nil
		}
		for key, value := range v.(*py.Dict).PeekAll() {
			if !out.Has(key) {
				r.below(key, extra, value)
			}
		}
		return out
	}}
}

// Nullable returns t or null.
func Nullable(t Type) Type {
	return Type{t.name, func(v py.Value, r *report) py.Value {
		if v == nil {
			return nil
		}
		return t.convert(v, r)
	}}
}

// List returns a list of item.
func List(item Type) Type {
	return Type{"list", func(v py.Value, r *report) py.Value {
		in, ok := v.([]py.Value)
		if !ok {
			return r.fail(v, "list_type", "Input should be a valid list")
		}
		out := make([]py.Value, len(in))
		for i := range in {
			out[i] = r.below(py.Str(i), item, in[i])
		}
		return out
	}}
}

// Map returns an object with any keys, whose values are item.
func Map(item Type) Type {
	return Type{"dict", func(v py.Value, r *report) py.Value {
		in, ok := v.(*py.Dict)
		if !ok {
			return r.fail(v, "dict_type", "Input should be a valid dictionary")
		}
		out := py.NewDict()
		for key, value := range in.PeekAll() {
			out.Set(key, r.below(key, item, value))
		}
		return out
	}}
}

// Tagged returns a union of objects, told apart by the text at key.
func Tagged(key string, choices map[string]Type) Type {
	return Type{"union", func(v py.Value, r *report) py.Value {
		in, _ := v.(*py.Dict)
		tag, _ := in.Peek(key).(string)
		if choice, ok := choices[tag]; ok {
			return choice.convert(v, r)
		}
		return r.fail(v, "union_tag_invalid", "Input should have a known "+key)
	}}
}

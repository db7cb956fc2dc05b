// Package py holds JSON values that behave as Python's do, because the
// reference harnesses' verdicts depend on it: keys keep their order, 25 is not
// 25.0, and text is printed as json.dumps, str and repr print it.
//
// Start at [Value], [Parse] and [Dict]. A database is a Dict too: see
// [ParseShared] and [Dict.Fork].
//
// An operation that Python would refuse raises an [*Error] as a panic, so that
// a tool reads as plainly as its rules do. Environments catch it around every
// tool; anywhere else, use [Try].
package py

import (
	"fmt"
	"math/big"
)

// Value is nil, bool, int, *big.Int (only beyond int), float64, string,
// []Value or *Dict.
type Value = any

// Error is a Python exception.
type Error struct {
	Type    string // such as "KeyError"
	Message string
}

func (e *Error) Error() string { return e.Message }

// Raise panics with an [*Error]. It is for errors that the interpreter or a
// library words; a tool returns its own refusals as ordinary errors.
func Raise(errorType, format string, args ...any) {
	panic(&Error{errorType, fmt.Sprintf(format, args...)})
}

// Try runs f and returns the [*Error] that it raised, if any.
func Try(f func()) (err error) {
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case *Error:
			err = raised
		default:
			panic(raised)
		}
	}()
	f()
	return nil
}

// TypeName returns type(v).__name__.
func TypeName(v Value) string {
	switch v.(type) {
	case nil:
		return "NoneType"
	case bool:
		return "bool"
	case int, *big.Int:
		return "int"
	case float64:
		return "float"
	case string:
		return "str"
	case []Value:
		return "list"
	case *Dict:
		return "dict"
	}
	panic(fmt.Sprintf("py: %T is not a Value", v))
}

// Clone returns a deep copy that may be changed. Of a fork it copies only what
// has been touched.
func Clone(v Value) Value {
	switch v := v.(type) {
	case *Dict:
		return v.Clone()
	case []Value:
		list := make([]Value, len(v))
		for i, item := range v {
			list[i] = Clone(item)
		}
		return list
	}
	return v
}

// Strings returns texts as a list.
func Strings(texts ...string) []Value {
	list := make([]Value, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

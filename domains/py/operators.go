package py

import (
	"slices"
	"unicode/utf8"
)

// As returns v as a T, or raises TypeError.
func As[T any](v Value) T {
	typed, ok := v.(T)
	if !ok {
		Raise("TypeError", "expected %s, not %s", TypeName(typed), TypeName(v))
	}
	return typed
}

// Equal returns a == b, by which 25 equals 25.0 and True equals 1.
func Equal(a, b Value) bool {
	switch a := a.(type) {
	case nil, string:
		return a == b
	case []Value:
		b, ok := b.([]Value)
		return ok && slices.EqualFunc(a, b, Equal)
	case *Dict:
		b, ok := b.(*Dict)
		return ok && !slices.ContainsFunc(KeysToCompare(a, b), func(key string) bool {
			return a.Has(key) != b.Has(key) || !Equal(a.Peek(key), b.Peek(key))
		})
	}
	if !IsNumber(b) {
		return false
	}
	order, ordered := compareNumbers(a, b)
	return ordered && order == 0
}

// Less returns a < b.
func Less(a, b Value) bool {
	if IsNumber(a) && IsNumber(b) {
		order, _ := compareNumbers(a, b)
		return order < 0
	}
	switch a := a.(type) {
	case string:
		if b, ok := b.(string); ok {
			return a < b
		}
	case []Value:
		if b, ok := b.([]Value); ok {
			for i := range min(len(a), len(b)) {
				if !Equal(a[i], b[i]) {
					return Less(a[i], b[i])
				}
			}
			return len(a) < len(b)
		}
	}
	Raise("TypeError", "'<' not supported between instances of '%s' and '%s'", TypeName(a), TypeName(b))
	return false
}

// Truth returns bool(v).
func Truth(v Value) bool {
	if IsNumber(v) {
		return !Equal(v, 0)
	}
	return v != nil && Len(v) > 0
}

// Len returns len(v).
func Len(v Value) int {
	switch v := v.(type) {
	case string:
		return utf8.RuneCountInString(v)
	case []Value:
		return len(v)
	case *Dict:
		return v.Len()
	}
	Raise("TypeError", "object of type '%s' has no len()", TypeName(v))
	return 0
}

// Iter returns what `for item in v` visits: a list's items, a string's
// characters or a dict's keys.
func Iter(v Value) []Value {
	switch v := v.(type) {
	case []Value:
		return v
	case *Dict:
		return Strings(v.Keys()...)
	case string:
		items := []Value{}
		for _, c := range v {
			items = append(items, string(c))
		}
		return items
	}
	Raise("TypeError", "'%s' object is not iterable", TypeName(v))
	return nil
}

// In returns `key in d` for a key of any type: a list or a dict raises.
func In(key Value, d *Dict) bool {
	switch key := key.(type) {
	case string:
		return d.Has(key)
	case []Value, *Dict:
		Raise("TypeError", "unhashable type: '%s'", TypeName(key))
	}
	return false
}

// Item returns v[key] for a dict, and raises as Python does for the rest.
func Item(v, key Value) Value {
	switch v := v.(type) {
	case *Dict:
		if !In(key, v) {
			Raise("KeyError", "%s", Repr(key))
		}
		return v.Get(key.(string))
	case string:
		Raise("TypeError", "string indices must be integers, not '%s'", TypeName(key))
	case []Value:
		Raise("TypeError", "list indices must be integers or slices, not %s", TypeName(key))
	}
	Raise("TypeError", "'%s' object is not subscriptable", TypeName(v))
	return nil
}

// Record returns the object that table holds at key, or nil where
// `key not in table`.
func Record(table *Dict, key Value) *Dict {
	if !In(key, table) {
		return nil
	}
	return table.Dict(key.(string))
}

// Merge writes update into d: objects merge key by key, and all else replaces.
func Merge(d, update *Dict) {
	for key, value := range update.PeekAll() {
		target, isDict := d.Get(key).(*Dict)
		if source, ok := value.(*Dict); ok && isDict {
			Merge(target, source)
		} else {
			d.Set(key, Clone(value))
		}
	}
}

package py

import (
	"iter"
	"maps"
	"slices"
)

// Dict is a JSON object whose keys keep their order. A nil *Dict reads as empty.
//
// A frozen Dict may be shared between goroutines and panics when written. A
// fork of one is a private, copy-on-write view: whatever is reached through
// [Dict.Get] may be changed freely, at any depth.
type Dict struct {
	entries []entry        // in a fork, only the keys that were reached or set
	index   map[string]int // into entries, once they are many
	base    *Dict          // the frozen Dict that this one forks
	frozen  bool
}

type entry struct {
	key   string
	value Value // or, in a frozen Dict, a deferred
}

// deferred is a shared record that is parsed when first read.
type deferred func() Value

func (e entry) read() Value {
	if parse, ok := e.value.(deferred); ok {
		return parse()
	}
	return e.value
}

const indexFrom = 16

// NewDict returns a Dict of alternating keys and values.
func NewDict(pairs ...Value) *Dict {
	d := &Dict{entries: make([]entry, 0, len(pairs)/2)}
	for i := 0; i < len(pairs); i += 2 {
		d.Set(pairs[i].(string), pairs[i+1])
	}
	return d
}

func (d *Dict) find(key string) int {
	if d == nil {
		return -1
	}
	if d.index != nil {
		if i, ok := d.index[key]; ok {
			return i
		}
		return -1
	}
	for i := range d.entries {
		if d.entries[i].key == key {
			return i
		}
	}
	return -1
}

// Has reports whether key is present.
func (d *Dict) Has(key string) bool {
	return d != nil && (d.find(key) >= 0 || d.base.find(key) >= 0)
}

// Peek returns key's value, or nil, for reading only. Unlike Get it copies
// nothing in a fork, which suits a scan of a large table.
func (d *Dict) Peek(key string) Value {
	if d == nil {
		return nil
	}
	if i := d.find(key); i >= 0 {
		return d.entries[i].read()
	}
	return d.base.Peek(key)
}

// Get returns key's value, or nil.
func (d *Dict) Get(key string) Value {
	if d == nil || d.base == nil || d.find(key) >= 0 {
		return d.Peek(key)
	}
	value := d.base.Peek(key)
	switch value.(type) {
	case *Dict, []Value:
		value = Clone(value)
		d.Set(key, value)
	}
	return value
}

// At returns key's value, or raises KeyError.
func (d *Dict) At(key string) Value {
	value := d.Get(key)
	if value == nil && !d.Has(key) {
		Raise("KeyError", "%s", Repr(key))
	}
	return value
}

// Dict returns the object at key, and raises if there is none.
func (d *Dict) Dict(key string) *Dict { return As[*Dict](d.At(key)) }

// List returns the list at key, and raises if there is none.
func (d *Dict) List(key string) []Value { return As[[]Value](d.At(key)) }

// Text returns the string at key, and raises if there is none.
func (d *Dict) Text(key string) string { return As[string](d.At(key)) }

// Set stores value, in key's place or else last.
func (d *Dict) Set(key string, value Value) {
	d.mustBeWritable()
	if i := d.find(key); i >= 0 {
		d.entries[i].value = value
		return
	}
	d.entries = append(d.entries, entry{key, value})
	if d.index != nil {
		d.index[key] = len(d.entries) - 1
	} else if len(d.entries) >= indexFrom {
		d.index = make(map[string]int, 2*indexFrom)
		for i, e := range d.entries {
			d.index[e.key] = i
		}
	}
}

// Append adds items to the list at key.
func (d *Dict) Append(key string, items ...Value) {
	d.Set(key, append(slices.Clip(d.List(key)), items...))
}

// Delete removes key, if it is present.
func (d *Dict) Delete(key string) {
	d.mustBeWritable()
	if !d.Has(key) {
		return
	}
	rest := NewDict()
	for k, value := range d.All() {
		if k != key {
			rest.Set(k, value)
		}
	}
	*d = *rest
}

func (d *Dict) mustBeWritable() {
	if d.frozen {
		panic("py: write to a shared Dict; reach it with Get, not Peek")
	}
}

// Len returns the number of keys.
func (d *Dict) Len() int {
	switch {
	case d == nil:
		return 0
	case d.base == nil:
		return len(d.entries)
	}
	n := len(d.base.entries)
	for _, e := range d.entries {
		if d.base.find(e.key) < 0 {
			n++
		}
	}
	return n
}

// Keys returns the keys in order.
func (d *Dict) Keys() []string {
	if d == nil {
		return nil
	}
	keys := slices.Grow(d.base.Keys(), len(d.entries))
	for _, e := range d.entries {
		if d.base.find(e.key) < 0 {
			keys = append(keys, e.key)
		}
	}
	return keys
}

// All yields the keys in order, with values as Get returns them.
func (d *Dict) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for _, key := range d.Keys() {
			if !yield(key, d.Get(key)) {
				return
			}
		}
	}
}

// PeekAll yields the keys in order, with values as Peek returns them.
func (d *Dict) PeekAll() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if d == nil {
			return
		}
		if d.base != nil {
			for _, e := range d.base.entries {
				if i := d.find(e.key); i >= 0 {
					e = d.entries[i]
				}
				if !yield(e.key, e.read()) {
					return
				}
			}
		}
		for _, e := range d.entries {
			if d.base.find(e.key) < 0 && !yield(e.key, e.read()) {
				return
			}
		}
	}
}

// Clone returns a deep copy that may be changed.
func (d *Dict) Clone() *Dict {
	switch {
	case d == nil:
		return NewDict()
	case d.frozen:
		return &Dict{base: d}
	}
	clone := &Dict{entries: make([]entry, len(d.entries)), index: maps.Clone(d.index), base: d.base}
	for i, e := range d.entries {
		clone.entries[i] = entry{e.key, Clone(e.value)}
	}
	return clone
}

// Fork freezes d, unless it is frozen already, and returns a view of it.
func (d *Dict) Fork() *Dict { return d.Freeze().Clone() }

// Freeze makes d and all that it holds read-only, and returns d.
func (d *Dict) Freeze() *Dict {
	if d.frozen {
		return d
	}
	if d.base != nil {
		flat := NewDict()
		for key, value := range d.PeekAll() {
			flat.Set(key, value)
		}
		*d = *flat
	}
	d.frozen = true
	for _, e := range d.entries {
		freeze(e.value)
	}
	return d
}

func freeze(v Value) {
	switch v := v.(type) {
	case *Dict:
		v.Freeze()
	case []Value:
		for _, item := range v {
			freeze(item)
		}
	}
}

// KeysToCompare returns, sorted, the keys at which a and b may differ: all of
// them, or only the touched ones where both stem from one frozen Dict.
func KeysToCompare(a, b *Dict) []string {
	var keys []string
	if a.origin() != b.origin() {
		keys = append(a.Keys(), b.Keys()...)
	} else {
		for _, d := range []*Dict{a, b} {
			if d != nil && d.base != nil {
				for _, e := range d.entries {
					keys = append(keys, e.key)
				}
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (d *Dict) origin() *Dict {
	if d != nil && d.base != nil {
		return d.base
	}
	return d
}

package dialect

import (
	"bytes"
	"errors"
	"fmt"
)

// These bound the work and memory that one body can ask for.
const (
	maxDepth  = 256
	maxValues = 1 << 23
	maxItems  = 1 << 17 // in one array of a request, or fields in the request
)

var (
	errTruncated = errors.New("its JSON stops short")
	errMalformed = errors.New("it is not JSON")
	errTooDeep   = fmt.Errorf("its JSON nests more than %d deep", maxDepth)
	errTooMany   = errors.New("its JSON holds too many values")
)

// A scanner finds where JSON values end without decoding them. It checks only
// that quotes and brackets pair up, which is several times faster than a
// decoder; most of a request is history that has been decoded before.
type scanner struct {
	values int // counted over all that it has scanned
}

var structural = [256]bool{'"': true, '{': true, '}': true, '[': true, ']': true, ',': true}

// skipValue returns the end of the value that starts at text[i].
func (s *scanner) skipValue(text []byte, i int) (int, error) {
	if i >= len(text) {
		return 0, errTruncated
	}
	switch text[i] {
	case '"':
		return skipString(text, i)
	case '{', '[':
		return s.skipContainer(text, i)
	}
	start := i
	for i < len(text) && !structural[text[i]] && text[i] > ' ' {
		i++
	}
	if i == start {
		return 0, errMalformed
	}
	return i, nil
}

func (s *scanner) skipContainer(text []byte, i int) (int, error) {
	var closers [maxDepth]byte
	depth := 0
	for ; i < len(text); i++ {
		c := text[i]
		if !structural[c] {
			continue
		}
		switch c {
		case '"':
			end, err := skipString(text, i)
			if err != nil {
				return 0, err
			}
			i = end - 1
		case ',':
			s.values++
		case '{', '[':
			if depth == maxDepth {
				return 0, errTooDeep
			}
			closers[depth] = c + 2 // in ASCII both closers come two after their openers
			depth++
		default:
			if depth--; closers[depth] != c {
				return 0, errMalformed
			}
			if depth > 0 {
				continue
			}
			if s.values++; s.values > maxValues {
				return 0, errTooMany
			}
			return i + 1, nil
		}
	}
	return 0, errTruncated
}

func skipString(text []byte, i int) (int, error) {
	for {
		n := bytes.IndexByte(text[i+1:], '"')
		if n < 0 {
			return 0, errTruncated
		}
		i += 1 + n
		slashes := 0
		for text[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i + 1, nil
		}
	}
}

func skipSpace(text []byte, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\n' || text[i] == '\r' || text[i] == '\t') {
		i++
	}
	return i
}

// members walks the object or array that opens at text[i], and returns its
// end. visit gets the start of each member, and returns where that one ends.
func members(text []byte, i int, visit func(start int) (int, error)) (int, error) {
	closer := text[i] + 2
	if i = skipSpace(text, i+1); i < len(text) && text[i] == closer {
		return i + 1, nil
	}
	for {
		if i >= len(text) {
			return 0, errTruncated
		}
		end, err := visit(i)
		if err != nil {
			return 0, err
		}
		switch i = skipSpace(text, end); {
		case i >= len(text):
			return 0, errTruncated
		case text[i] == closer:
			return i + 1, nil
		case text[i] != ',':
			return 0, errMalformed
		}
		i = skipSpace(text, i+1)
	}
}

// A span is a value's place in a body.
type span struct{ start, end int }

// A field is a top-level member of a request.
type field struct {
	name string
	span
	items []span // the elements, if it is an array
}

// splitObject finds the fields of an object, and the elements of its arrays, in one pass.
func splitObject(text []byte) ([]field, error) {
	start := skipSpace(text, 0)
	if start == len(text) || text[start] != '{' {
		return nil, errMalformed
	}
	var s scanner
	fields := make([]field, 0, 8)
	end, err := members(text, start, func(i int) (int, error) {
		if len(fields) == maxItems {
			return 0, errTooMany
		}
		f, err := s.field(text, i)
		fields = append(fields, f)
		return f.end, err
	})
	if err == nil && skipSpace(text, end) < len(text) {
		err = errMalformed
	}
	return fields, err
}

func (s *scanner) field(text []byte, i int) (f field, err error) {
	if text[i] != '"' {
		return f, errMalformed
	}
	nameEnd, err := skipString(text, i)
	if err != nil {
		return f, err
	}
	f.name = parseJSON(text[i:nameEnd]).Str
	colon := skipSpace(text, nameEnd)
	if f.start = skipSpace(text, colon+1); f.start >= len(text) {
		return f, errTruncated
	}
	if text[colon] != ':' {
		return f, errMalformed
	}
	if text[f.start] != '[' {
		f.end, err = s.skipValue(text, f.start)
		return f, err
	}
	f.end, err = members(text, f.start, func(start int) (int, error) {
		if s.values++; len(f.items) == maxItems || s.values > maxValues {
			return 0, errTooMany
		}
		end, err := s.skipValue(text, start)
		f.items = append(f.items, span{start, end})
		return end, err
	})
	return f, err
}

package resultsfile

import (
	"bytes"
	"fmt"
	"io"
	"slices"
)

const (
	readSize = 256 << 10
	maxValue = 1 << 30 // a voice trial carries its audio
)

// A splitter finds where JSON values end by counting brackets. A decoder would
// stop for good at the first bad byte, and Python's NaN is one.
type splitter struct {
	source io.Reader
	buffer []byte
	start  int   // of what is unread in buffer
	passed int64 // bytes dropped from the front of buffer
}

func (s *splitter) fill() error {
	if s.start > 0 {
		s.passed += int64(s.start)
		s.buffer, s.start = s.buffer[:copy(s.buffer, s.buffer[s.start:])], 0
	}
	if len(s.buffer) > maxValue {
		return fmt.Errorf("the value at byte %d is over %d GiB long", s.passed, maxValue>>30)
	}
	s.buffer = slices.Grow(s.buffer, readSize)
	n, err := io.ReadAtLeast(s.source, s.buffer[len(s.buffer):cap(s.buffer)], 1)
	s.buffer = s.buffer[:len(s.buffer)+n]
	return err
}

// peek skips white space and returns the next byte.
func (s *splitter) peek() (byte, error) {
	for {
		for ; s.start < len(s.buffer); s.start++ {
			if c := s.buffer[s.start]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
				return c, nil
			}
		}
		if err := s.fill(); err != nil {
			return 0, err
		}
	}
}

func (s *splitter) expect(want byte) error {
	got, err := s.peek()
	if err != nil {
		return err
	}
	if got != want {
		return s.unexpected(got)
	}
	s.start++
	return nil
}

func (s *splitter) unexpected(got byte) error {
	return fmt.Errorf("its JSON is damaged at or before byte %d, where %q is out of place; repair it or copy it again", s.passed+int64(s.start), got)
}

// value returns the next value's text, which the next read overwrites.
func (s *splitter) value() ([]byte, error) {
	first, err := s.peek()
	if err != nil {
		return nil, err
	}
	var at position
	for !at.advance(s.buffer[s.start:]) {
		if err := s.fill(); err != nil {
			return nil, err
		}
	}
	if at.offset == 0 {
		return nil, s.unexpected(first)
	}
	s.start += at.offset
	return s.buffer[s.start-at.offset : s.start], nil
}

type position struct {
	offset, depth int
	searched      int // how far an open string has no end, so that a long one is read once
}

var structural = [256]bool{'"': true, '{': true, '[': true, '}': true, ']': true, ',': true}

// advance moves through text and reports whether the value has ended.
func (p *position) advance(text []byte) bool {
	i, depth := p.offset, p.depth
	for ; i < len(text); i++ {
		c := text[i]
		if !structural[c] {
			continue
		}
		switch {
		case c == '"':
			end := closingQuote(text, max(i, p.searched))
			if end < 0 {
				p.offset, p.depth, p.searched = i, depth, len(text)-1
				return false
			}
			i = end
		case c == '{' || c == '[':
			depth++
		case depth == 0: // what follows a number or a word
			p.offset = i
			return true
		case c != ',':
			depth--
		}
		if depth == 0 {
			p.offset = i + 1
			return true
		}
	}
	p.offset, p.depth = i, depth
	return false
}

// closingQuote returns the end of the string that is open after text[after], or -1.
func closingQuote(text []byte, after int) int {
	for i := after + 1; ; i++ {
		next := bytes.IndexByte(text[i:], '"')
		if next < 0 {
			return -1
		}
		i += next
		slashes := 0
		for text[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i
		}
	}
}

// WithoutNaN replaces the NaN and Infinity that Python writes by null.
func WithoutNaN(text []byte) []byte {
	if !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) {
		return text
	}
	clean := make([]byte, 0, len(text))
next:
	for len(text) > 0 {
		length := 1
		if text[0] == '"' {
			if length = closingQuote(text, 0) + 1; length == 0 {
				length = len(text)
			}
		}
		for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
			if rest, found := bytes.CutPrefix(text, []byte(word)); found {
				clean, text = append(clean, "null"...), rest
				continue next
			}
		}
		clean, text = append(clean, text[:length]...), text[length:]
	}
	return clean
}

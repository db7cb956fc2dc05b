package convert

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func isSyntaxError(err error) bool {
	_, is := errors.AsType[*jsontext.SyntacticError](err)
	return is
}

// plainJSONError words a decoder's error for someone who has the file but not the code.
func plainJSONError(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return errors.New("the file stops in the middle")
		}
		return fmt.Errorf("the JSON is broken at byte %d: %w", syntax.ByteOffset, syntax.Err)
	}
	if meaning, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("%s holds the wrong kind of value", meaning.JSONPointer)
	}
	return err
}

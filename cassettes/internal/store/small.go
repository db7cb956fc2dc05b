package store

import (
	"errors"
	"fmt"
	"io"
)

// ReadSmall returns a whole file of at most limit bytes.
func ReadSmall(path string, limit int64) ([]byte, error) {
	source, size, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	if size > limit {
		return nil, fmt.Errorf("it is larger than the limit of %d KiB", limit>>10)
	}
	return io.ReadAll(io.NewSectionReader(source, 0, size))
}

// WritePublic writes a small file that anyone may read, whole or not at all.
func WritePublic(path string, content []byte, mode Mode) error {
	out, err := Create(path, mode)
	if err != nil {
		return err
	}
	if _, err := out.Write(content); err != nil {
		return errors.Join(err, out.Discard())
	}
	_ = out.Chmod(0o644) // some file systems have no modes
	return out.Finish()
}

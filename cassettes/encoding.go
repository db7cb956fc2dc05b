package cassettes

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// maxDecodedBody keeps a small compressed body from filling memory.
const maxDecodedBody = 512 << 20

// Decoded returns the body with its Content-Encoding undone.
func (r *Request) Decoded() ([]byte, error) { return decodeBody(r.Header, r.Body) }

// Decoded returns the body with its Content-Encoding undone. For a body that
// was cut short it returns what could be decoded, and an error.
func (r *Response) Decoded() ([]byte, error) { return decodeBody(r.Header, r.Body) }

func decodeBody(header http.Header, body []byte) ([]byte, error) {
	values := header["Content-Encoding"]
	if len(values) == 0 || len(body) == 0 {
		return body, nil
	}
	for _, coding := range slices.Backward(strings.Split(strings.Join(values, ","), ",")) {
		coding = strings.ToLower(strings.TrimSpace(coding))
		if coding == "" || coding == "identity" {
			continue
		}
		var err error
		if body, err = decodeOnce(coding, body); err != nil {
			return body, fmt.Errorf("decoding a %q body: %w", coding, err)
		}
	}
	return body, nil
}

func decodeOnce(coding string, body []byte) ([]byte, error) {
	decoder, err := newBodyDecoder(coding, body)
	if err != nil {
		return nil, err
	}
	defer func() { _ = decoder.Close() }()
	// Measuring first lets an oversized body be refused without holding it.
	const likelySize = 16 << 20
	decoded, err := io.ReadAll(io.LimitReader(decoder, likelySize))
	if err != nil || len(decoded) < likelySize {
		return decoded, err
	}
	rest, readErr := io.Copy(io.Discard, io.LimitReader(decoder, maxDecodedBody))
	if likelySize+rest > maxDecodedBody {
		return nil, fmt.Errorf("it expands past the limit of %d MiB", maxDecodedBody>>20)
	}
	again, err := newBodyDecoder(coding, body)
	if err != nil {
		return nil, err
	}
	defer func() { _ = again.Close() }()
	decoded = make([]byte, likelySize+rest)
	if _, err := io.ReadFull(again, decoded); err != nil {
		return nil, err
	}
	return decoded, readErr
}

func newBodyDecoder(coding string, body []byte) (io.ReadCloser, error) {
	switch coding {
	case "gzip", "x-gzip":
		return gzip.NewReader(bytes.NewReader(body))
	case "br":
		return io.NopCloser(brotli.NewReader(bytes.NewReader(body))), nil
	case "zstd":
		decoder, err := zstd.NewReader(bytes.NewReader(body), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	case "deflate":
		// Servers send this both with and without the zlib wrapper.
		if decoder, err := zlib.NewReader(bytes.NewReader(body)); err == nil {
			return decoder, nil
		}
		return flate.NewReader(bytes.NewReader(body)), nil
	}
	return nil, fmt.Errorf("the encoding is not one of gzip, br, zstd and deflate")
}

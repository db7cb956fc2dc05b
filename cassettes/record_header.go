package cassettes

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/trialtape/trialtape/cassettes/internal/delta"
	"github.com/trialtape/trialtape/cassettes/internal/fields"
)

// A header is stored as a template, which repeats and so is stored once, and
// then the values that change from call to call. These say where a value is.
const (
	valueInTemplate = iota
	valueInRecord
	valueIsBodySize
)

// A headerEncoder learns which values of one side's headers change.
type headerEncoder struct {
	seen             map[string]*headerHabit
	names            []string
	template, values []byte
}

type headerHabit struct {
	last    string
	changes bool
}

func (e *headerEncoder) append(payload []byte, blobs *delta.Encoder, header http.Header, bodySize int) []byte {
	if header == nil {
		return delta.AppendNew(payload, nil)
	}
	e.names = e.names[:0]
	for name := range header {
		e.names = append(e.names, name)
	}
	slices.Sort(e.names)
	e.template, e.values = fields.AppendInt(e.template[:0], len(e.names)), e.values[:0]
	for _, name := range e.names {
		values := header[name]
		e.template = fields.AppendInt(fields.AppendBytes(e.template, name), len(values))
		for _, value := range values {
			switch {
			case name == "Content-Length" && value == strconv.Itoa(bodySize):
				e.template = append(e.template, valueIsBodySize)
			case e.changes(name, value):
				e.template, e.values = append(e.template, valueInRecord), fields.AppendBytes(e.values, value)
			default:
				e.template = fields.AppendBytes(append(e.template, valueInTemplate), value)
			}
		}
	}
	return append(blobs.Append(payload, e.template), e.values...)
}

func (e *headerEncoder) changes(name, value string) bool {
	const mostRemembered = 1024
	habit := e.seen[name]
	if habit == nil {
		if e.seen == nil {
			e.seen = map[string]*headerHabit{}
		}
		if len(e.seen) >= mostRemembered || len(name)+len(value) > mostRemembered {
			return true
		}
		habit = &headerHabit{last: value}
		e.seen[name] = habit
	}
	habit.changes = habit.changes || habit.last != value
	return habit.changes
}

func headerFits(header http.Header) bool {
	const overhead = 10 // of a name or a value in a template, at most
	size, count := overhead, 0
	for name, values := range header {
		size, count = size+len(name)+overhead, count+1+len(values)
		for _, value := range values {
			size += len(value) + overhead
		}
	}
	return size <= maxHeaderSize && count <= maxHeaderFields
}

func (d *exchangeDecoder) header(bodySize int) http.Header {
	template := d.expand(d.blob(maxHeaderSize))
	if len(template) == 0 {
		return nil
	}
	// Names and values are cut from one string, and the lists from one slice.
	r, whole := fields.NewReader(template), string(template)
	text := func() string {
		size := len(r.Bytes())
		return whole[len(whole)-r.Len()-size:][:size]
	}
	names := r.Count(maxHeaderFields)
	header, values := make(http.Header, names), make([]string, 0, names)
	for range names {
		name, first := text(), len(values)
		for range r.Count(maxHeaderFields - names - first) {
			switch r.Int(valueIsBodySize) {
			case valueInTemplate:
				values = append(values, text())
			case valueInRecord:
				values = append(values, d.Text())
			case valueIsBodySize:
				values = append(values, strconv.Itoa(bodySize))
			}
		}
		header[name] = values[first:len(values):len(values)]
	}
	if !r.Done() || len(header) != names {
		d.Fail()
	}
	return header
}

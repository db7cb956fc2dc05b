package trials

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// outlineVersion changes whenever the finding of trials does, so that a
// better reader passes over the caches of old cassettes.
const outlineVersion = "trials outline 1\n"

var (
	outlineRoles   = []Role{"", Agent, User, Judge}
	outlineKinds   = []Kind{KindTurn, KindDraft, KindVerify, KindReflect, KindFailed, KindPoll, KindAside, KindOther}
	outlineSources = []Source{ByTag, ByResults, ByScenario, ByToolOutputs, Unnamed}
)

// encodeOutline packs each trial's name and outcome, and its calls' index, role, kind and turn.
func (r *Run) encodeOutline() []byte {
	var out []byte
	number := func(n int) { out = binary.AppendVarint(out, int64(n)) }
	text := func(s string) { number(len(s)); out = append(out, s...) }
	calls := func(calls []Call) {
		number(len(calls))
		var last Call
		for _, call := range calls {
			number(call.Index - last.Index)
			number(call.Turn - last.Turn)
			number(max(0, slices.Index(outlineRoles, call.Role))*len(outlineKinds) + slices.Index(outlineKinds, call.Kind))
			last = call
		}
	}
	number(len(r.Trials))
	for _, t := range r.Trials {
		text(t.Task)
		text(encodeOutcome(t.Recorded))
		number(t.Number)
		number(slices.Index(outlineSources, t.NamedBy))
		calls(t.Calls)
		number(len(t.Discarded))
		for _, discarded := range t.Discarded {
			calls(discarded.Calls)
		}
	}
	calls(r.Unassigned)
	return outlineEncoder().EncodeAll(out, []byte(outlineVersion))
}

// encodeOutcome writes a row's reward and ending, or nothing for no row.
func encodeOutcome(row *Recorded) string {
	switch {
	case row == nil:
		return ""
	case row.Reward == nil:
		return " " + row.Termination
	}
	return strconv.FormatFloat(*row.Reward, 'g', -1, 64) + " " + row.Termination
}

func decodeOutcome(text string) *Recorded {
	reward, termination, found := strings.Cut(text, " ")
	if !found {
		return nil
	}
	row := &Recorded{Termination: termination}
	if value, err := strconv.ParseFloat(reward, 64); err == nil {
		row.Reward = &value
	}
	return row
}

var outlineEncoder = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true)) // constant options cannot fail
	return encoder
})

// decodeOutline fills in the run from a cache, and reports whether the cache
// is of this version and lists every exchange once.
func (r *Run) decodeOutline(cache []byte) bool {
	packed, current := bytes.CutPrefix(cache, []byte(outlineVersion))
	if !current {
		return false
	}
	exchanges := r.Cassette.Len()
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(uint64(1<<20+exchanges*256)))
	if err != nil {
		return false
	}
	defer decoder.Close()
	d := outlineDecoder{seen: make([]bool, exchanges), left: exchanges}
	if d.rest, err = decoder.DecodeAll(packed, nil); err != nil {
		return false
	}
	found := make([]*Trial, d.below(exchanges+1))
	for i := range found {
		t := &Trial{Task: d.text()}
		t.Recorded = decodeOutcome(d.text())
		t.Number, t.NamedBy, t.Calls = d.below(1<<31-1), outlineSources[d.below(len(outlineSources))], d.calls()
		for range d.below(d.left + 1) {
			t.Discarded = append(t.Discarded, &Trial{Task: t.Task, Number: t.Number, NamedBy: t.NamedBy, Calls: d.calls()})
			d.bad = d.bad || len(t.Discarded[len(t.Discarded)-1].Calls) == 0
		}
		if found[i] = t; d.bad || len(t.Calls) == 0 {
			return false
		}
	}
	unassigned := d.calls()
	if d.bad || d.left > 0 {
		return false
	}
	r.Trials, r.Unassigned = found, unassigned
	return true
}

type outlineDecoder struct {
	rest []byte
	seen []bool
	left int // exchanges not listed yet
	bad  bool
}

func (d *outlineDecoder) number() int {
	value, size := binary.Varint(d.rest)
	if size <= 0 {
		d.bad = true
		return 0
	}
	d.rest = d.rest[size:]
	return int(value)
}

func (d *outlineDecoder) below(limit int) int {
	if value := d.number(); value >= 0 && value < limit {
		return value
	}
	d.bad = true
	return 0
}

func (d *outlineDecoder) text() string {
	size := d.below(len(d.rest))
	text := string(d.rest[:min(size, len(d.rest))])
	d.rest = d.rest[len(text):]
	return text
}

func (d *outlineDecoder) calls() []Call {
	calls := make([]Call, d.below(d.left+1))
	d.left -= len(calls)
	var last Call
	for i := range calls {
		last = Call{Index: last.Index + d.number(), Turn: last.Turn + d.number()}
		if last.Index < 0 || last.Index >= len(d.seen) || d.seen[last.Index] || last.Turn < 0 {
			d.bad = true
			return nil
		}
		both := d.below(len(outlineRoles) * len(outlineKinds))
		last.Role, last.Kind = outlineRoles[both/len(outlineKinds)], outlineKinds[both%len(outlineKinds)]
		calls[i], d.seen[last.Index] = last, true
	}
	return calls
}

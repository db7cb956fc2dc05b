package trials

import (
	"errors"
	"strings"

	"github.com/trialtape/trialtape/cassettes"
	"github.com/trialtape/trialtape/cassettes/dialect"
)

// A builder finds the trials in traffic. It reads each exchange once (scan.go),
// links calls into threads (thread.go), pairs agents with users (pair.go),
// places drafts, checks and judges (aside.go), and writes out each
// conversation (transcript.go).
type builder struct {
	cassette *cassettes.Cassette
	keepText bool // otherwise text is read again when needed, so that memory stays small
	parser   dialect.Parser
	err      error // the first failure to read an exchange again

	nodes   []*node
	others  []Call           // exchanges that are not model calls
	ends    map[hash][]*node // the calls that a link's key may continue
	pending map[string]pendingReply
	prompts map[hash]traits
	threads []*thread
}

// A pendingReply is a background call that polls will complete.
type pendingReply struct {
	node    *node
	history chain
}

// A chain is a history's running hashes.
type chain struct{ exact, loose hash }

func (c chain) then(m *dialect.Message) chain {
	return chain{mix(c.exact, exactHash(m), 0), mix(c.loose, looseHash(m), 0)}
}

func newBuilder(cassette *cassettes.Cassette, keepText bool) *builder {
	return &builder{
		cassette: cassette, keepText: keepText,
		ends: map[hash][]*node{}, pending: map[string]pendingReply{}, prompts: map[hash]traits{},
	}
}

// add takes the next exchange in start order.
func (b *builder) add(x *cassettes.Exchange) {
	base := Call{Index: x.Index, Start: x.Start, End: x.End(), Kind: KindOther}
	call, err := b.parser.Parse(x)
	if err != nil {
		if !errors.Is(err, dialect.ErrNotModelCall) {
			base.Error = err.Error()
		}
		b.others = append(b.others, base)
		return
	}
	base.Kind, base.Model, base.Usage, base.Error = KindTurn, call.Request.Model, call.Reply.Usage, call.Reply.Error
	n := &node{Call: base, tag: x.Trial, roleTag: Role(strings.ToLower(x.Role)), replyIndex: x.Index}
	if call.Request.Poll {
		b.addPoll(n, x, call)
		return
	}
	history := b.readRequest(n, x, call)
	b.nodes = append(b.nodes, n)
	if b.keepText {
		call.Request.Parameters = nil
		n.content = call
	}
	if call.Reply.Pending {
		b.pending[call.Reply.ID] = pendingReply{n, history}
	}
	b.readReply(n, x, call, history)
}

func (b *builder) addPoll(poll *node, x *cassettes.Exchange, call *dialect.Call) {
	poll.Kind = KindPoll
	waiting, known := b.pending[call.Reply.ID]
	if !known {
		b.others = append(b.others, poll.Call)
		return
	}
	n := waiting.node
	n.follow(poll)
	poll.Usage = nil // every poll repeats it
	if call.Reply.Message == nil || !n.is(unanswered) {
		return
	}
	n.replyIndex, n.Usage = x.Index, call.Reply.Usage
	if b.keepText {
		n.content.Reply = call.Reply
	}
	b.readReply(n, x, call, waiting.history)
}

func (b *builder) readRequest(n *node, x *cassettes.Exchange, call *dialect.Call) chain {
	prompt, history := splitPrompt(call.Request.Messages)
	n.system, n.seed, n.depth = hashText(prompt), hashText(string(call.Request.Parameters["seed"])), len(history)
	kind := mix(n.system, hash(min(1, len(call.Request.Tools))), 0)
	if _, known := b.prompts[kind]; !known {
		b.prompts[kind] = promptTraits(prompt, len(call.Request.Tools) > 0)
	}
	n.traits = b.prompts[kind]
	if call.Dialect != "openai-chat" {
		n.echo = lastMark(x)
	}

	stored := hashText(call.Request.PreviousID)
	chains := append(make([]chain, 0, len(history)+1), chain{stored, stored})
	for i, m := range history {
		chains = append(chains, chains[i].then(m))
	}
	whole := chains[len(history)]
	n.request = n.key(exactly, whole)
	if earlier := b.ends[storedKey(call.Request.PreviousID)]; len(earlier) > 0 {
		n.depth += earlier[0].depth + 1
		n.links = []link{{way: byStoredID, key: storedKey(call.Request.PreviousID), depth: earlier[0].depth}}
	} else {
		n.links = b.findLinks(n, history, chains)
	}
	b.offer(n, n.key(byRequest, whole))

	if len(n.links) > 0 {
		history = history[n.links[0].from:]
	}
	for _, m := range history {
		if _, isOutput := toolOutput(m, n.traits); m.Role == dialect.User && !isOutput {
			n.heard = append(n.heard, hashSpeech(m.Text))
			n.anchor = anchorOf(m.Text, n.anchor)
		}
	}
	return whole
}

func (b *builder) readReply(n *node, x *cassettes.Exchange, call *dialect.Call, history chain) {
	reply := call.Reply.Message
	if reply == nil || call.Reply.Error != "" {
		n.traits |= unanswered
		return
	}
	n.traits = n.traits&^unanswered | replyTraits(reply)
	if text, spoken := speech(asTurn(reply, "", n.traits)); spoken {
		n.said, n.anchor = hashSpeech(text), anchorOf(text, n.anchor)
	} else {
		n.traits |= callsTools
	}
	if call.Dialect != "openai-chat" {
		n.marks = replyMarks(x)
		if call.Reply.ID != "" {
			b.offer(n, storedKey(call.Reply.ID))
		}
	}
	// With n>1, the harness may go on from any of the choices.
	for _, choice := range append([]*dialect.Message{reply}, call.Reply.Alternatives...) {
		after := history.then(choice)
		b.offer(n, n.key(exactly, after))
		b.offer(n, n.key(loosely, after))
		b.offer(n, n.key(byReply, chain{loose: looseHash(choice)}))
	}
}

func (b *builder) offer(n *node, key hash) { b.ends[key] = append(b.ends[key], n) }

// content returns a node's messages.
func (b *builder) content(n *node) *dialect.Call {
	if n.content != nil {
		return n.content
	}
	call := b.reread(n.Index)
	if n.replyIndex != n.Index {
		call.Reply = b.reread(n.replyIndex).Reply
	}
	return call
}

func (b *builder) reread(index int) *dialect.Call {
	x, err := b.cassette.Exchange(index)
	if err == nil {
		var call *dialect.Call
		if call, err = b.parser.Parse(x); err == nil {
			return call
		}
	}
	if b.err == nil {
		b.err = err
	}
	return &dialect.Call{}
}

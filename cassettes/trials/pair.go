package trials

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// A conversation is an agent's thread and its user's. Either may be nil.
type conversation struct {
	agent, user *thread
}

// opening is the conversation's first call.
func (c *conversation) opening() *node {
	if c.user == nil || c.agent != nil && c.agent.first().Index < c.user.first().Index {
		return c.agent.first()
	}
	return c.user.first()
}

// closing is the last call of either thread.
func (c *conversation) closing() *node {
	if c.user == nil || c.agent != nil && c.agent.last().Index > c.user.last().Index {
		return c.agent.last()
	}
	return c.user.last()
}

// A pairing is the evidence that two threads spoke to each other.
type pairing struct {
	a, b           *thread
	heard, unheard int           // texts of one that the other said, or did not
	delay          time.Duration // in all, between saying and hearing
}

func (p pairing) strength() int {
	a, b := p.a.first(), p.b.first()
	return 4*(p.heard-2*p.unheard) + score(a.is(holdsScenario) || b.is(holdsScenario), a.seed == b.seed)
}

// pairThreads joins threads through the text that passed between them.
func (b *builder) pairThreads() {
	speakers := map[hash][]*node{}
	for _, n := range b.nodes {
		if n.said != 0 {
			speakers[n.said] = append(speakers[n.said], n)
		}
	}
	var pairings []pairing
	for _, listener := range b.threads {
		for _, speaker := range likelySpeakers(listener, speakers) {
			if mayPair(listener, speaker) {
				p := pairing{a: listener, b: speaker}
				p.weigh(listener, speaker)
				p.weigh(speaker, listener)
				pairings = append(pairings, p)
			}
		}
	}
	slices.SortStableFunc(pairings, func(x, y pairing) int {
		return cmp.Or(cmp.Compare(y.strength(), x.strength()), cmp.Compare(x.delay, y.delay))
	})
	for _, p := range pairings {
		if p.a.conversation == nil && p.b.conversation == nil && p.heard >= p.unheard {
			join(p.a, p.b)
		}
	}
	// A side whose history was rewritten has several threads, each of which
	// accounts for only a part of what the other side heard.
	slices.SortStableFunc(pairings, func(x, y pairing) int { return cmp.Compare(x.a.first().Index, y.a.first().Index) })
	for _, p := range pairings {
		joinPiece(p.a, p.b)
	}
	b.pairLeftovers()
}

// likelySpeakers returns the threads that said the listener's rarest texts, near it in time.
func likelySpeakers(listener *thread, speakers map[hash][]*node) []*thread {
	type hearing struct {
		at       int
		speakers []*node
	}
	var hearings []hearing
	for _, n := range listener.nodes {
		for _, text := range n.heard {
			if said := speakers[text]; len(said) > 0 {
				hearings = append(hearings, hearing{n.Index, said})
			}
		}
	}
	slices.SortStableFunc(hearings, func(a, b hearing) int { return cmp.Compare(len(a.speakers), len(b.speakers)) })
	var likely []*thread
	for _, h := range hearings[:min(2, len(hearings))] {
		for _, speaker := range nearest(h.speakers, h.at) {
			if !slices.Contains(likely, speaker.thread) {
				likely = append(likely, speaker.thread)
			}
		}
	}
	return likely
}

// nearest returns the last calls before an index, and a few after it, since
// identical calls may have traded places.
func nearest(nodes []*node, index int) []*node {
	at := sort.Search(len(nodes), func(i int) bool { return nodes[i].Index >= index })
	return nodes[max(0, at-2*candidatesToWeigh):min(len(nodes), at+candidatesToWeigh/4)]
}

func mayPair(a, b *thread) bool {
	x, y := a.first(), b.first()
	switch {
	case x.system == y.system && x.roleTag == y.roleTag, x.roleTag == Judge, y.roleTag == Judge, x.is(judges), y.is(judges):
		return false
	case x.tag != "" && y.tag != "" && x.tag != y.tag, x.roleTag != "" && x.roleTag == y.roleTag:
		return false
	}
	return !x.is(simulatesUser) || !y.is(simulatesUser)
}

func (p *pairing) weigh(listener, speaker *thread) {
	for _, n := range listener.nodes {
		for _, text := range n.heard {
			shortest := time.Duration(-1)
			for _, s := range speaker.nodes {
				if s.said != text {
					continue
				}
				delay := n.Start.Sub(s.End)
				if delay < 0 {
					delay *= -100 // heard before it was said
				}
				if shortest < 0 || delay < shortest {
					shortest = delay
				}
			}
			if shortest >= 0 {
				p.heard, p.delay = p.heard+1, p.delay+shortest
			} else if n != listener.first() { // an opening holds a fixed greeting
				p.unheard++
			}
		}
	}
}

func join(a, b *thread) {
	if userLikeness(a) > userLikeness(b) || userLikeness(a) == userLikeness(b) && a.first().Index < b.first().Index {
		a, b = b, a
	}
	c := &conversation{agent: a, user: b}
	a.role, a.conversation, b.role, b.conversation = Agent, c, User, c
}

func userLikeness(t *thread) int {
	first := t.first()
	return score(first.roleTag == User, first.roleTag != Agent, first.is(simulatesUser), !first.is(offersTools|actsInText), t.last().is(saysStop))
}

// joinPiece takes a thread that heard only what other said: as the partner of
// other, or as the next piece of that partner.
func joinPiece(piece, other *thread) {
	if piece.conversation != nil || len(piece.nodes) == 0 || len(other.nodes) == 0 || piece.last().said == 0 && len(piece.nodes) == 1 {
		return
	}
	var in, out pairing
	in.weigh(piece, other)
	out.weigh(other, piece)
	if in.unheard > 0 || out.heard == 0 {
		return
	}
	if other.conversation == nil {
		join(piece, other)
		return
	}
	partner := other.conversation.agent
	if partner == other {
		partner = other.conversation.user
	}
	if len(piece.first().links) > 0 && len(piece.nodes) == 1 || piece.first().request == partner.first().request {
		return // another try at a turn
	}
	if endedBy(piece.last(), partner.first()) {
		partner.first().via = link{way: stitched}
		partner.nodes = append(piece.nodes, partner.nodes...)
	} else if endedBy(partner.last(), piece.first()) {
		piece.first().via = link{way: stitched}
		partner.nodes = append(partner.nodes, piece.nodes...)
	} else {
		return
	}
	for i, n := range partner.nodes {
		if n.thread = partner; i > 0 {
			n.parent, partner.nodes[i-1].child = partner.nodes[i-1], n
		}
	}
	piece.nodes = nil
}

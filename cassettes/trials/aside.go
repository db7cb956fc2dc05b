package trials

import (
	"cmp"
	"slices"
	"time"
)

// retryWindow is how long after a failed opening an identical one counts as its retry.
const retryWindow = 2 * time.Minute

// placeLoneCalls finds a place for each call that is a thread by itself: as
// another try at some request, or as a call about a conversation.
func (b *builder) placeLoneCalls() {
	var lone []*node
	tries := map[hash][]*node{}
	for _, n := range b.nodes {
		tries[n.request] = append(tries[n.request], n)
		if isLone(n) {
			lone = append(lone, n)
		}
	}
	quotes := quoteFinder{builder: b}
	hasUsers := b.hasUsers()
	for _, n := range lone {
		isTry := slices.ContainsFunc(nearest(tries[n.request], n.Index), func(other *node) bool { return !isLone(other) })
		if !isTry && !n.is(simulatesUser) && (hasUsers || n.is(judges)) {
			quotes.place(n)
		}
	}
	for _, n := range slices.Backward(lone) {
		if !n.attached {
			placeTry(n, nearest(tries[n.request], n.Index))
		}
	}
	// What is left and still shares a history with a thread is a call on the side.
	for _, n := range lone {
		if !n.attached && len(n.links) > 0 && n.earlier == nil {
			if hosts := nearest(b.ends[n.links[0].key], n.Index); len(hosts) > 0 && hosts[0].Index < n.Index {
				n.Kind = KindAside
				slices.MinFunc(hosts, func(a, b *node) int { return cmp.Compare(gap(a, n), gap(b, n)) }).follow(n)
			}
		}
	}
}

func isLone(n *node) bool { return len(n.thread.nodes) == 1 && n.thread.conversation == nil }

func (b *builder) hasUsers() bool {
	return slices.ContainsFunc(b.nodes, func(n *node) bool { return isPaired(n) || n.is(simulatesUser) })
}

// gap is how long later started after earlier ended; overlap counts as very long.
func gap(earlier, later *node) time.Duration {
	if !endedBy(earlier, later) {
		return 24*time.Hour + later.Start.Sub(earlier.End).Abs()
	}
	return later.Start.Sub(earlier.End)
}

// placeTry puts a failed or unused call before the next try at its request,
// or else after the try that was used.
func placeTry(n *node, tries []*node) {
	rejected := slices.ContainsFunc(n.followers, func(check *node) bool { return check.is(saysNo) || check.Kind == KindReflect })
	opensTrial := len(n.links) == 0 && (n.is(simulatesUser) || n.roleTag == User || !slices.ContainsFunc(tries, isPaired))
	if opensTrial && !rejected && !n.is(unanswered) {
		return
	}
	finished := n
	if len(n.followers) > 0 {
		finished = n.followers[len(n.followers)-1]
	}
	var next, used *node
	for _, other := range tries {
		switch {
		case other == n:
		case other.Index > n.Index && other.earlier == nil && (!isLone(other) || other.attached || opensTrial):
			if next == nil || tryCost(finished, n, other) < tryCost(finished, n, next) {
				next = other
			}
		case !isLone(other) && (used == nil || n.Start.Sub(other.Start).Abs() < n.Start.Sub(used.Start).Abs()):
			used = other
		}
	}
	switch {
	case next != nil && (!opensTrial || rejected || gap(finished, next) < retryWindow):
		n.Kind, next.earlier, n.attached = KindDraft, n, true
	case used != nil && !opensTrial:
		n.Kind = KindDraft
		used.follow(n)
	}
}

func isPaired(n *node) bool { return n.thread.conversation != nil }

// tryCost prefers the try that came soonest, in a thread that was waiting for it.
func tryCost(finished, n, next *node) time.Duration {
	cost := gap(finished, next)
	if next.parent != nil && !endedBy(next.parent, n) {
		cost += time.Hour
	}
	return cost
}

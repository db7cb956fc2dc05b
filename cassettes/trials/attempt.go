package trials

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
)

// An attempt is a conversation, before it is known to be a trial or a discarded try at one.
type attempt struct {
	*Trial
	opening, closing *node
	part             int // which of the run's recordings holds it
	print            fingerprint
	placeholder      string
	discarded        bool
}

// attempts returns the conversations in start order, and the calls that are in none.
func (b *builder) attempts(partOf func(index int) int) ([]*attempt, []Call) {
	b.linkThreads()
	b.pairThreads()
	b.placeLoneCalls()
	b.ends = nil

	var attempts []*attempt
	assigned := map[int]bool{}
	for _, c := range b.conversations(partOf) {
		a := &attempt{Trial: b.transcribe(c), opening: c.opening(), closing: c.closing(), part: partOf(c.opening().Index)}
		a.print, a.placeholder = fingerprintOf(a.Turns), placeholderOf(a.Trial)
		if !b.keepText {
			a.Turns, a.Agent, a.User = nil, Side{}, Side{}
		}
		for _, call := range a.Calls {
			assigned[call.Index] = true
		}
		attempts = append(attempts, a)
	}
	unassigned := b.others
	for _, n := range b.nodes {
		if assigned[n.Index] {
			continue
		}
		n.Role = ""
		unassigned = append(unassigned, n.Call)
		for _, follower := range n.followers {
			if follower.Kind == KindPoll {
				unassigned = append(unassigned, follower.Call)
			}
		}
	}
	slices.SortFunc(unassigned, func(a, b Call) int { return cmp.Compare(a.Index, b.Index) })
	return attempts, unassigned
}

type tagInPart struct {
	tag  string
	part int
}

// conversations adds to the paired threads those that stand alone: a solo
// agent, or a user whom no agent answered.
func (b *builder) conversations(partOf func(int) int) []*conversation {
	var all []*conversation
	var single []*thread
	tagged := map[tagInPart][]*conversation{}
	tagOf := func(n *node) tagInPart { return tagInPart{n.tag, partOf(n.Index)} }
	add := func(c *conversation) {
		all = append(all, c)
		if c.opening().tag != "" {
			tagged[tagOf(c.opening())] = append(tagged[tagOf(c.opening())], c)
		}
	}
	for _, t := range b.threads {
		if t.conversation == nil && !t.first().attached {
			single = append(single, t)
		} else if t.role == Agent {
			add(t.conversation)
		}
	}
	// Of a tag's threads, the first with tools is its agent's.
	slices.SortStableFunc(single, func(a, b *thread) int { return standing(b) - standing(a) })
	hasUsers := b.hasUsers()
	for _, t := range single {
		first := t.first()
		hosts := tagged[tagOf(first)]
		opensAgain := slices.ContainsFunc(hosts, func(c *conversation) bool { return c.opening().request == first.request })
		switch {
		case first.is(simulatesUser) && !first.is(holdsScenario) && len(t.nodes) == 1 && !opensAgain: // a stray call
		case len(hosts) > 0 && !opensAgain:
			adoptThread(hosts, t)
		case first.is(judges) || first.roleTag == Judge:
		case first.is(simulatesUser) || first.roleTag == User:
			add(&conversation{user: t})
		case !hasUsers || standing(t) > 0 || first.tag != "":
			add(&conversation{agent: t})
		}
	}
	slices.SortFunc(all, func(a, b *conversation) int { return cmp.Compare(a.opening().Index, b.opening().Index) })
	return all
}

func standing(t *thread) int { return score(t.first().is(offersTools|actsInText), len(t.nodes) > 1) }

// adoptThread puts each call of a thread after the hosts' latest call before it.
func adoptThread(hosts []*conversation, t *thread) {
	for _, n := range t.nodes {
		before := hosts[0].opening()
		for _, c := range hosts {
			for _, host := range []*thread{c.agent, c.user} {
				if host == nil {
					continue
				}
				for _, candidate := range host.nodes {
					if candidate.Index < n.Index && (candidate.Index > before.Index || before.Index > n.Index) {
						before = candidate
					}
				}
			}
		}
		if n.Role, n.Kind = n.roleTag, KindAside; n.is(judges) || n.roleTag == Judge {
			n.Role, n.Kind = Judge, KindTurn
		}
		before.follow(n)
	}
}

const placeholderPrefix = "unnamed-"

// placeholderOf names a task by its scenario, so that the name is the same in every run.
func placeholderOf(t *Trial) string {
	scenario := t.User.Prompt
	if scenario == "" {
		scenario = t.Agent.Prompt
		if first := slices.IndexFunc(t.Turns, func(turn Turn) bool { return turn.Speaker == User }); first >= 0 {
			scenario += "\x00" + t.Turns[first].Text
		}
	}
	sum := sha256.Sum256([]byte(scenario))
	return fmt.Sprintf("%s%x", placeholderPrefix, sum[:4])
}

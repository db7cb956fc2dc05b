package trials

import (
	"slices"
	"sort"
	"strings"

	"github.com/trialtape/trialtape/internal/textdiff"
)

// pairLeftovers joins threads whose harness reworded or wrapped the text on its
// way: by their tags, or because the agent's history holds the user's words.
func (b *builder) pairLeftovers() {
	b.threads = slices.DeleteFunc(b.threads, func(t *thread) bool { return len(t.nodes) == 0 })
	var users, agents []*thread
	for _, t := range b.threads {
		first := t.first()
		switch {
		case t.conversation != nil || len(first.links) > 0:
		case first.roleTag == User || first.is(holdsScenario) || first.is(simulatesUser) && len(t.nodes) > 1:
			users = append(users, t)
		case first.roleTag == Agent || first.is(offersTools|actsInText) || len(t.nodes) > 1:
			agents = append(agents, t)
		}
	}
	for _, agent := range agents {
		if len(users) == 0 {
			return // a solo run need not be read again
		}
		if at := b.likeliestUser(agent, users); at >= 0 {
			join(agent, users[at])
			users = slices.Delete(users, at, at+1)
		}
	}
}

// likeliestUser returns a place in users, or -1. Trials of one task often open
// alike, so the whole conversation decides, and then nearness in time.
func (b *builder) likeliestUser(agent *thread, users []*thread) int {
	first := agent.first()
	before := sort.Search(len(users), func(i int) bool { return users[i].first().Index > first.Index })
	opening, all := b.lastMessage(first), b.history(agent.last())
	best, mostHeard := -1, 0
	for i := max(0, before-2*candidatesToWeigh); i < min(len(users), before+candidatesToWeigh/4); i++ {
		user := users[i]
		at := slices.IndexFunc(user.nodes, func(n *node) bool { return n.said != 0 })
		if !mayPair(agent, user) {
			continue
		}
		tagged := first.tag != "" && first.tag == user.first().tag && len(user.nodes) > 1
		if !tagged && (at < 0 || !overlap(b.replyText(user.nodes[at]), opening)) {
			continue
		}
		heard := b.overheard(user, all)
		// Identical openings may have traded places, which only later words can show.
		inOrder := tagged && i < before || at >= 0 && endedBy(user.nodes[at], first)
		if (inOrder || heard > 1) && (best < 0 || heard > mostHeard || heard == mostHeard && inOrder) {
			best, mostHeard = i, heard
		}
	}
	return best
}

// overheard counts the user's texts that history holds, less those that it lacks.
func (b *builder) overheard(user *thread, history string) (count int) {
	for _, n := range user.nodes {
		switch {
		case n.said == 0:
		case strings.Contains(history, b.replyText(n)):
			count++
		case n != user.last(): // the last words end the trial, unheard
			count--
		}
	}
	return count
}

func overlap(a, b string) bool {
	return a != "" && b != "" && (strings.Contains(a, b) || strings.Contains(b, a))
}

func (b *builder) replyText(n *node) string {
	if reply := b.content(n).Reply.Message; reply != nil {
		return textdiff.Squash(reply.Text)
	}
	return ""
}

func (b *builder) lastMessage(n *node) string {
	if messages := b.content(n).Request.Messages; len(messages) > 0 {
		return textdiff.Squash(messages[len(messages)-1].Text)
	}
	return ""
}

func (b *builder) history(n *node) string {
	var text strings.Builder
	_, history := splitPrompt(b.content(n).Request.Messages)
	for _, m := range history {
		text.WriteString(textdiff.Squash(m.Text))
	}
	return text.String()
}

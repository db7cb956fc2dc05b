package trials

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trialtape/trialtape/cassettes/dialect"
	"github.com/trialtape/trialtape/internal/textdiff"
)

// A quoteFinder finds the call that a verifier, a judge or a planner is about.
type quoteFinder struct {
	*builder
	anchored map[hash][]*node
	texts    map[*node]*squashedCall
}

type squashedCall struct {
	prompt, said string
	history      []string
}

func (q *quoteFinder) place(aside *node) {
	var whole strings.Builder
	content := q.content(aside)
	for _, m := range content.Request.Messages {
		whole.WriteString(m.Text)
	}
	text := textdiff.Squash(whole.String())
	var best *node
	var bestWeight int
	for _, candidate := range q.candidates(text, aside) {
		weight := q.quoted(candidate, text)
		if weight > bestWeight || weight == bestWeight && best != nil && isLikelierSubject(candidate, best, aside) {
			best, bestWeight = candidate, weight
		}
	}
	if best == nil {
		return
	}
	prompt, conversation := q.text(best).prompt, best.thread.conversation
	onUserSide := best.thread.role == User || best.is(simulatesUser)
	isOver := conversation != nil && endedBy(conversation.closing(), aside)
	switch {
	case aside.roleTag == Judge || aside.roleTag == "" && strings.Contains(text, verdictMark):
		aside.Role = Judge
	case aside.roleTag == User || onUserSide && aside.roleTag != Agent && (prompt != "" && strings.Contains(text, prompt) || aside.is(saysYesOrNo) && !isOver):
		aside.Role, aside.Kind = User, KindVerify
		if !aside.is(saysYesOrNo) && strings.Contains(text, "Reflection") {
			aside.Kind = KindReflect
		}
	case isOver && aside.roleTag == "":
		aside.Role = Judge
	default:
		aside.Role, aside.Kind = Agent, KindAside
	}
	best.follow(aside)
}

// isLikelierSubject settles between calls that are quoted alike: each gets its
// own check before any gets a second, and then time decides.
func isLikelierSubject(a, b, aside *node) bool {
	alike := func(n *node) (count int) {
		for _, follower := range n.followers {
			if follower.request == aside.request && !follower.is(unanswered) {
				count++
			}
		}
		return count
	}
	// A draft that was turned down is the one whose reply went unused.
	fits := func(n *node) int {
		return score(endedBy(n, aside), aside.is(saysYesOrNo) && aside.is(saysNo) == isLone(n))
	}
	return cmp.Or(cmp.Compare(alike(a), alike(b)), cmp.Compare(fits(b), fits(a)), cmp.Compare(gap(a, aside), gap(b, aside))) < 0
}

func (q *quoteFinder) candidates(text string, aside *node) []*node {
	if q.anchored == nil {
		q.anchored = map[hash][]*node{}
		for _, n := range q.nodes {
			if n.anchor != 0 && (!isLone(n) || n.is(simulatesUser)) {
				q.anchored[n.anchor] = append(q.anchored[n.anchor], n)
			}
		}
	}
	var found []*node
	add := func(n *node) {
		if n != nil && n.Index < aside.Index && (aside.tag == "" || n.tag == "" || n.tag == aside.tag) {
			found = append(found, n)
		}
	}
	for at := 0; at+anchorLength <= len(text); at++ {
		for _, n := range nearest(q.anchored[hashText(text[at:at+anchorLength])], aside.Index) {
			// Its next few calls may be too short to have anchors of their own.
			for add(n); n.child != nil && n.child.anchor == 0; n = n.child {
				add(n.child)
			}
		}
	}
	slices.SortFunc(found, func(a, b *node) int { return cmp.Compare(a.Index, b.Index) })
	return slices.Compact(found)
}

// quoted weighs how much of a call and of its history text holds.
func (q *quoteFinder) quoted(n *node, text string) int {
	weight := 0
	weigh := func(part string) {
		if strings.Contains(text, part) {
			weight += len(part)
		} else {
			weight -= len(part)
		}
	}
	own := q.text(n)
	if n.said == 0 || !strings.Contains(text, own.said) {
		return 0
	}
	if strings.Contains(text, own.prompt) {
		weight += len(own.prompt)
	}
	repeats := 0
	for _, part := range own.history {
		if weigh(part); part == own.said {
			repeats++
		}
	}
	if strings.Count(text, own.said) > repeats { // else the text may hold only the history
		weight += len(own.said)
	}
	return weight + 1
}

// textsToKeep bounds the memory of a builder that keeps no text.
const textsToKeep = 4096

func (q *quoteFinder) text(n *node) *squashedCall {
	if known := q.texts[n]; known != nil {
		return known
	}
	if q.texts == nil || len(q.texts) == textsToKeep {
		q.texts = map[*node]*squashedCall{}
	}
	content := q.content(n)
	prompt, history := splitPrompt(content.Request.Messages)
	text := &squashedCall{prompt: textdiff.Squash(prompt)}
	for _, m := range history {
		if _, isOutput := toolOutput(m, n.traits); !isOutput {
			text.history = append(text.history, textdiff.Squash(spokenText(m, n.traits)))
		}
	}
	if content.Reply.Message != nil {
		text.said = textdiff.Squash(spokenText(content.Reply.Message, n.traits))
	}
	q.texts[n] = text
	return text
}

func spokenText(m *dialect.Message, t traits) string {
	if m.Role != dialect.Assistant {
		return m.Text
	}
	text, _ := speech(asTurn(m, "", t))
	return text
}

const anchorLength = 16

// anchorOf hashes the middle of a text, where stock phrases are rarest.
func anchorOf(text string, fallback hash) hash {
	if text = textdiff.Squash(text); len(text) < anchorLength {
		return fallback
	}
	start := (len(text) - anchorLength) / 2
	return hashText(text[start : start+anchorLength])
}

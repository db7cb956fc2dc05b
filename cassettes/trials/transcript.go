package trials

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trialtape/trialtape/cassettes/dialect"
)

// A scribe merges a conversation's two threads into one trial.
type scribe struct {
	*builder
	trial      *Trial
	rounds     [][]*node // the user's calls still to be written, a round for each time that it was spoken to
	agentHeard map[hash]bool
}

func (b *builder) transcribe(c *conversation) *Trial {
	s := &scribe{builder: b, trial: &Trial{}, agentHeard: map[hash]bool{}}
	var agentNodes []*node
	if c.agent != nil {
		agentNodes, s.trial.Agent = c.agent.nodes, b.describe(c.agent, Agent)
	}
	agentSaid := map[hash]bool{}
	for _, n := range agentNodes {
		agentSaid[n.said] = true
		for _, text := range n.heard {
			s.agentHeard[text] = true
		}
	}
	if c.user != nil {
		s.rounds, s.trial.User = splitRounds(c.user.nodes, agentSaid), b.describe(c.user, User)
	}
	for _, n := range agentNodes {
		s.hear(n)
		s.write(n, Agent)
	}
	for len(s.rounds) > 0 {
		s.writeRound(nil)
	}
	s.finish()
	return s.trial
}

func (b *builder) describe(t *thread, role Role) Side {
	request := b.content(t.first()).Request
	prompt, _ := splitPrompt(request.Messages)
	side := Side{Model: request.Model, Prompt: prompt, Tools: request.Tools, Strategy: "tool-calling"}
	switch {
	case role == User && strings.Contains(prompt, thoughtMark) && strings.Contains(prompt, userSpeechMark):
		side.Strategy = "react"
	case role == User:
		side.Strategy = "llm"
	case t.first().is(actsInText):
		side.Strategy, side.Tools = textAgent(prompt)
		side.Strategy = cmp.Or(side.Strategy, "act")
	}
	return side
}

func splitRounds(nodes []*node, agentSaid map[hash]bool) [][]*node {
	var rounds [][]*node
	for i, n := range nodes {
		// A reflection comes as a message that the agent never wrote.
		spokenTo := len(n.heard) > 0 && (n.via.way != byRequest || agentSaid[n.heard[len(n.heard)-1]])
		if i == 0 || spokenTo {
			rounds = append(rounds, nil)
		}
		rounds[len(rounds)-1] = append(rounds[len(rounds)-1], n)
	}
	return rounds
}

// news returns what a request adds to its thread, and its echo of the last reply.
func (s *scribe) news(n *node) (echo *dialect.Message, news []*dialect.Message) {
	_, history := splitPrompt(s.content(n).Request.Messages)
	switch {
	case n.parent == nil || n.via.way == byStoredID:
		return nil, history
	case n.via.way == stitched:
		return nil, history[max(0, min(lastAssistant(history)+1, len(history)-1)):]
	}
	if news = history[min(n.via.from, len(history)):]; len(news) > 0 && news[0].Role == dialect.Assistant {
		return news[0], news[1:]
	}
	return nil, news
}

// hear writes what came before an agent's call: tool results and user turns.
func (s *scribe) hear(n *node) {
	echo, news := s.news(n)
	s.reconcile(n, echo)
	for i, m := range news {
		if output, isOutput := toolOutput(m, n.traits); isOutput {
			s.answer(Agent, m, output)
			continue
		}
		if m.Role == dialect.Assistant {
			s.trial.Turns = append(s.trial.Turns, asTurn(m, Agent, n.traits))
			continue
		}
		isLast := i == len(news)-1
		// Rounds that the agent never heard, as when an exchange is missing.
		for skipped := s.roundThatSaid(m); skipped > 0 && isLast; skipped-- {
			s.writeRound(nil)
		}
		switch {
		case s.roundThatSaid(m) == 0 && (isLast || n.parent != nil):
			s.writeRound(m)
		case len(s.rounds) > 0 && isLast && !slices.ContainsFunc(s.rounds[0], func(u *node) bool { return s.agentHeard[u.said] }):
			s.writeRound(m) // its words were changed on the way
		default:
			s.trial.Turns = append(s.trial.Turns, Turn{Speaker: User, Text: m.Text, Exchange: -1})
		}
	}
}

func (s *scribe) roundThatSaid(m *dialect.Message) int {
	text := hashSpeech(m.Text)
	return slices.IndexFunc(s.rounds[:min(2, len(s.rounds))], func(round []*node) bool {
		return slices.ContainsFunc(round, func(n *node) bool { return n.said == text })
	})
}

// writeRound writes the user's tool calls and its answer, which the agent
// heard as the given message, or not at all when that is nil.
func (s *scribe) writeRound(heard *dialect.Message) {
	round := s.rounds[0]
	s.rounds = s.rounds[1:]
	var spoken *node
	for _, n := range round {
		if n.said != 0 && (spoken == nil || heard == nil || n.said == hashSpeech(heard.Text) || spoken.said != hashSpeech(heard.Text)) {
			spoken = n
		}
	}
	spokenAt := -1
	for i, n := range round {
		echo, news := s.news(n)
		s.reconcile(n, echo)
		for _, m := range news {
			if m.Role == dialect.ToolResult {
				s.answer(User, m, m.Text)
			} else if i == 0 && heard == nil && n.parent != nil && m.Role == dialect.User && s.lastSpeaker() != Agent {
				s.trial.Turns = append(s.trial.Turns, Turn{Speaker: Agent, Text: m.Text, Exchange: -1})
			}
		}
		if n.said != 0 && n != spoken {
			n.Kind = KindDraft
			s.list(n, User, cmp.Or(spokenAt+1, len(s.trial.Turns)+1)-1)
			continue
		}
		if s.write(n, User); n == spoken {
			spokenAt = len(s.trial.Turns) - 1
		}
	}
	switch {
	case heard != nil && spokenAt < 0:
		s.trial.Turns = append(s.trial.Turns, Turn{Speaker: User, Text: heard.Text, Exchange: -1})
	case heard != nil:
		s.trial.Turns[spokenAt].Text = heard.Text
	case spokenAt >= 0 && s.trial.User.Strategy == "react":
		s.trial.Turns[spokenAt].Text = passedOn(s.trial.Turns[spokenAt].Text)
	}
}

func (s *scribe) lastSpeaker() Role {
	if len(s.trial.Turns) == 0 {
		return ""
	}
	return s.trial.Turns[len(s.trial.Turns)-1].Speaker
}

// write lists a call, and adds its reply as a turn.
func (s *scribe) write(n *node, speaker Role) {
	s.list(n, speaker, len(s.trial.Turns))
	if reply := s.content(n).Reply.Message; reply != nil && !n.is(unanswered) {
		turn := asTurn(reply, speaker, n.traits)
		turn.Exchange = n.Index
		s.trial.Turns = append(s.trial.Turns, turn)
	}
}

// list adds a call to the trial, between its earlier tries and its followers.
func (s *scribe) list(n *node, role Role, turn int) {
	var tries []*node
	for try := n; try != nil; try = try.earlier {
		tries = append(tries, try)
	}
	for _, try := range slices.Backward(tries) {
		call := try.Call
		call.Role, call.Turn = cmp.Or(call.Role, role), turn
		if call.Error != "" {
			call.Kind = KindFailed
		}
		s.trial.Calls = append(s.trial.Calls, call)
		slices.SortFunc(try.followers, func(a, b *node) int { return cmp.Compare(a.Index, b.Index) })
		for _, follower := range try.followers {
			if follower.Kind == KindAside { // it serves the next turn
				s.list(follower, Agent, turn+1)
			} else {
				s.list(follower, call.Role, turn)
			}
		}
	}
}

// reconcile makes the turn before n show the calls that the harness kept.
func (s *scribe) reconcile(n *node, echo *dialect.Message) {
	if echo == nil || n.is(actsInText) {
		return
	}
	var turn *Turn
	for i := len(s.trial.Turns) - 1; i >= 0 && turn == nil; i-- {
		if s.trial.Turns[i].Exchange == n.parent.Index {
			turn = &s.trial.Turns[i]
		}
	}
	if turn == nil {
		return
	}
	asked, kept := turn.Calls, asTurn(echo, "", 0).Calls
	for _, call := range kept {
		at := slices.IndexFunc(asked, func(c ToolCall) bool {
			return c.Name == call.Name && (c.Arguments == call.Arguments || dialect.CanonicalArguments(c.Arguments) == dialect.CanonicalArguments(call.Arguments))
		})
		if at >= 0 {
			asked = slices.Delete(asked, at, at+1)
		}
	}
	for _, call := range asked {
		call.Dropped = true
		kept = append(kept, call)
	}
	turn.Calls = kept
}

// answer gives a tool's output to the call that it answers. Ids may be absent or repeat.
func (s *scribe) answer(speaker Role, m *dialect.Message, output string) {
	if s.lastSpeaker() != speaker {
		return
	}
	calls := s.trial.Turns[len(s.trial.Turns)-1].Calls
	isOpen := func(c ToolCall) bool { return !c.HasOutput && !c.Dropped }
	at := slices.IndexFunc(calls, func(c ToolCall) bool { return isOpen(c) && c.ID == m.CallID })
	if at < 0 {
		at = slices.IndexFunc(calls, isOpen)
	}
	if at >= 0 {
		calls[at].Output, calls[at].HasOutput, calls[at].Failed = output, true, m.Failed
	}
}

// finish moves the judge to the end, and names a simulator that checks itself.
func (s *scribe) finish() {
	t := s.trial
	for i, call := range t.Calls {
		switch {
		case call.Role == Judge:
			t.Calls[i].Turn = len(t.Turns)
		case call.Kind == KindReflect:
			t.User.Strategy = "reflection"
		case call.Kind == KindVerify && t.User.Strategy == "llm":
			t.User.Strategy = "verify"
		}
	}
	slices.SortStableFunc(t.Calls, func(a, b Call) int { return score(a.Role == Judge) - score(b.Role == Judge) })
}

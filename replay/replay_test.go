package replay_test

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trialtape/trialtape/cassettes"
	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/internal/capture"
	"github.com/trialtape/trialtape/replay"
)

func TestSelectedTrialGetsItsOwnReplies(t *testing.T) {
	for _, tags := range []bool{false, true} {
		r := openScripts(t, replay.Options{Trials: []string{"refund/1"}}, refund0, refund1, bell0)
		h, renumbered := stock, refund1
		h.tags, renumbered.tag = tags, "refund/0"
		h.mustSay(t, r, renumbered)
		wantOutcomes(t, r, "exact")
		if _, miss := h.talk(r, bell0, 9); miss == nil || miss.Kind != replay.NotSelected {
			t.Errorf("another task's opening got %+v", miss)
		}
	}
}

func TestSeedMayDifferOnlyForSelectedTrials(t *testing.T) {
	seeded := bytes.Replace(stock.request(bell0.scenario, nil), []byte("{"), []byte(`{"seed":7,`), 1)
	r := openScripts(t, replay.Options{Trials: []string{"bell/0"}}, bell0)
	if _, miss := post(t.Context(), r, "", seeded); miss != nil || r.Summary().Needed["seed"] != 1 {
		t.Errorf("miss %v, needed %v", miss, r.Summary().Needed)
	}
	if _, miss := post(t.Context(), openScripts(t, replay.Options{}, bell0), "", seeded); miss == nil || miss.Cause != "the user's parameter seed changed" {
		t.Errorf("a whole replay gave %v", miss)
	}
}

func TestMissesAreToldApart(t *testing.T) {
	reworded := stock
	reworded.agentPrompt = strings.Replace(stock.agentPrompt, "Always", "Never", 1)
	r := openScripts(t, replay.Options{}, refund0, bell0)
	_, miss := reworded.talk(r, refund0, 9)
	if miss == nil || miss.Kind != replay.Changed || miss.Trial != "refund/0" || miss.Turn != 1 || miss.Cause != "the agent's prompt changed" ||
		len(miss.Differences) != 1 || miss.Differences[0].Path != "messages[0].content" || !strings.Contains(miss.String(), "[-Always-]{+Never+}") {
		t.Errorf("a changed word gave %+v", miss)
	}
	stock.mustSay(t, r, bell0)
	for kind, body := range map[replay.MissKind][]byte{
		replay.UsedUp:        stock.request(bell0.scenario, nil),
		replay.PastTheEnd:    stock.request(bell0.scenario, bell0.lines),
		replay.NeverRecorded: []byte(`{"input":"` + strings.Repeat("quite another thing ", 50) + `"}`),
	} {
		if _, miss := post(t.Context(), r, "", body); miss == nil || miss.Kind != kind {
			t.Errorf("want %s, got %+v", kind, miss)
		}
	}
	if r.Summary().Err() == nil || len(r.Summary().Misses) != 4 {
		t.Errorf("the summary is %+v", r.Summary())
	}
}

func TestMasksAndIgnoredPathsAreReportedWhenNeeded(t *testing.T) {
	h := stock
	h.model, h.agentPrompt = "large", strings.Replace(h.agentPrompt, "frame", "serial", 1)
	r := openScripts(t, replay.Options{Ignore: []string{"model", "unused"}, Masks: []string{`(frame|serial) number before`}}, bell0)
	h.mustSay(t, r, bell0)
	if needed := r.Summary().Needed; len(needed) != 2 || needed["model"] != 3 {
		t.Errorf("needed: %v", needed)
	}
}

func TestRestartsSpoilNoOtherTrial(t *testing.T) {
	broken := stock
	broken.agentPrompt += " Be brief."
	t.Run("told by tags", func(t *testing.T) {
		r := openScripts(t, replay.Options{}, refund0, refund1)
		h := broken
		h.tags = true
		for range 4 {
			if said, miss := h.talk(r, refund0, 9); miss == nil || len(said) != 1 {
				t.Fatalf("got %q, %v", said, miss)
			}
		}
		h.agentPrompt = stock.agentPrompt
		h.mustSay(t, r, refund1)
		wantOutcomes(t, r, "diverged exact")
	})
	t.Run("not told from a new trial", func(t *testing.T) {
		r := openScripts(t, replay.Options{}, refund0, refund1, bell0)
		for range 4 {
			broken.talk(r, refund0, 9)
		}
		stock.mustSay(t, r, refund1)
		stock.mustSay(t, r, bell0)
		wantOutcomes(t, r, "diverged ambiguous exact")
		if s := r.Summary(); len(s.Misses) != 1 || s.Misses[0].Calls != 4 {
			t.Errorf("misses: %+v", s.Misses)
		}
	})
}

func TestRecordedFailureIsReplayedWithoutItsWait(t *testing.T) {
	exchanges := exchangesOf(bell0)
	failed := *exchanges[1]
	failed.Start = failed.Start.Add(-time.Second / 2)
	failed.Response = cassettes.Response{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"30"}}, Body: []byte(`{"error":{"message":"slow down"}}`)}
	r := open(t, capture.Write(t, append(exchanges, &failed), nil), replay.Options{})
	post(t.Context(), r, "", exchanges[0].Request.Body)
	w := httptest.NewRecorder()
	r.ServeHTTP(w, httptest.NewRequest(http.MethodPost, chatURL, bytes.NewReader(failed.Request.Body)))
	if w.Code != http.StatusTooManyRequests || w.Header().Get("Retry-After") != "0" || w.Header().Get("Retry-After-Ms") != "1" {
		t.Fatalf("got %d %v", w.Code, w.Header())
	}
	for i, x := range exchanges[1:] {
		if text, _ := post(t.Context(), r, "", x.Request.Body); text != bell0.lines[i+1] {
			t.Errorf("got %q", text)
		}
	}
	wantOutcomes(t, r, "exact")
}

func TestSilentClientLeavesBothTrialsAmbiguous(t *testing.T) {
	r := openScripts(t, replay.Options{Hold: 20 * time.Millisecond}, refund0, refund1, bell0)
	stock.talk(r, refund0, 1)
	stock.mustSay(t, r, refund1)
	wantOutcomes(t, r, "ambiguous ambiguous not_started")
	if r.Summary().Err() == nil {
		t.Error("the summary has no error")
	}
}

func TestClientThatLeavesWhileHeldGetsTheReplyOnRetry(t *testing.T) {
	r := openScripts(t, replay.Options{Hold: time.Hour}, refund0, refund1)
	stock.talk(r, refund0, 1)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if text, _ := post(ctx, r, "", stock.request(refund1.scenario, nil)); text != "" {
		t.Fatalf("the reply %q was not held", text)
	}
	for i := 1; i < len(refund0.lines); i++ {
		post(t.Context(), r, "", stock.request(refund0.scenario, refund0.lines[:i]))
	}
	stock.mustSay(t, r, refund1)
	wantOutcomes(t, r, "exact exact")
}

func TestRequestOutOfOrderIsCounted(t *testing.T) {
	r := openScripts(t, replay.Options{}, refund0)
	for _, i := range []int{0, 2, 1, 3, 4} {
		if text, miss := post(t.Context(), r, "", stock.request(refund0.scenario, refund0.lines[:i])); text != refund0.lines[i] {
			t.Fatalf("call %d got %q, %v", i, text, miss)
		}
	}
	if s := r.Summary(); s.Exact != 1 || s.Calls.OutOfOrder != 1 {
		t.Errorf("%+v", s)
	}
}

func TestOneOpeningOfTwoTasksIsAGuess(t *testing.T) {
	other := refund1
	other.tag = "exchange/0"
	for want, opts := range map[string]replay.Options{"ambiguous ambiguous": {}, "exact exact": {AssumeOrder: true}} {
		r := openScripts(t, opts, refund0, other)
		if !slices.Equal(r.Unclear(), []string{"refund/0", "exchange/0"}) {
			t.Errorf("unclear: %v", r.Unclear())
		}
		stock.mustSay(t, r, refund0)
		stock.mustSay(t, r, other)
		wantOutcomes(t, r, want)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	path := capture.Write(t, exchangesOf(bell0), nil)
	for want, opts := range map[string]replay.Options{
		"bell/0":             {Trials: []string{"bell/1"}},
		"regular expression": {Masks: []string{"("}},
		"is not a role":      {Pin: []trials.Role{"customer"}},
	} {
		if _, err := replay.Open(path, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

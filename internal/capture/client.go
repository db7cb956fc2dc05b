package capture

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

// A Client acts as the harness did. It is closed-loop: each request follows
// from the reply before it, so a reply of the wrong trial fails the trial.
type Client struct {
	HTTP  *http.Client
	Jobs  int                 // conversations at once; 0 means 1
	URL   func(string) string // changes the recorded URL, if set
	Body  func(Truth, []byte) []byte
	Tags  bool // send X-Trialtape-Trial
	Hints bool // the other end is [Capture.StandIn]
}

// Trials lists the capture's trials by the start of their conversation.
func (c *Capture) Trials() []string { return slices.Clone(c.scripts().order) }

// Indexes lists a trial's exchanges, less its stray calls.
func (c *Capture) Indexes(trial string) []int { return c.scripts().conversations[trial] }

type scripts struct {
	order         []string
	conversations map[string][]int
	strays        map[string][][]int // each is a call and the checks of it
	allStrays     [][]int
	said          []string // what each reply says, without its ids and counts
}

func (c *Capture) readScripts() *scripts {
	s := &scripts{conversations: map[string][]int{}, strays: map[string][][]int{}}
	for i, truth := range c.Truth {
		s.said = append(s.said, said(c.Exchanges[i].Response.Body))
		switch strays := s.strays[truth.Trial]; {
		case truth.Role != "stray":
			if s.conversations[truth.Trial] == nil {
				s.order = append(s.order, truth.Trial)
			}
			s.conversations[truth.Trial] = append(s.conversations[truth.Trial], i)
		case truth.Kind == "turn":
			s.strays[truth.Trial] = append(strays, []int{i})
		default:
			strays[len(strays)-1] = append(strays[len(strays)-1], i)
		}
	}
	for _, strays := range s.strays {
		s.allStrays = append(s.allStrays, strays...)
	}
	return s
}

func said(response []byte) string {
	return gjson.GetBytes(response, "choices.0.message").Raw + gjson.GetBytes(response, "content").Raw
}

// Play runs the named trials in that order, after the harness's own stray
// calls. It returns an error for each trial that did not get, whole, a recorded
// conversation of its task that no other trial got. With Tags, Hints or a
// single trial, that must be the trial's own.
func (c *Capture) Play(client Client, trials []string) []error {
	s := c.scripts()
	var mu sync.Mutex
	var failures []error
	taken := map[int]bool{}
	play := func(trial string) error {
		if err := c.playStrays(client, trial); err != nil {
			return err
		}
		own := s.conversations[trial]
		possible := [][]int{own}
		for _, other := range s.order {
			if !client.Tags && !client.Hints && len(trials) > 1 && other != trial && TaskOf(other) == TaskOf(trial) {
				possible = append(possible, s.conversations[other])
			}
		}
		played, err := c.follow(client, trial, possible)
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		for _, script := range played {
			if !taken[script[0]] {
				taken[script[0]] = true
				return nil
			}
		}
		return fmt.Errorf("its conversation was played twice")
	}
	if err := c.playStrays(client, ""); err != nil {
		failures = append(failures, err)
	}
	var group errgroup.Group
	group.SetLimit(max(1, client.Jobs))
	for _, trial := range trials {
		group.Go(func() error {
			if err := play(trial); err != nil {
				mu.Lock()
				defer mu.Unlock()
				failures = append(failures, fmt.Errorf("trial %s: %w", trial, err))
			}
			return nil
		})
	}
	_ = group.Wait()
	return failures
}

func (c *Capture) playStrays(client Client, trial string) error {
	s := c.scripts()
	for _, stray := range s.strays[trial] {
		possible := [][]int{stray}
		if !client.Hints {
			possible = append(possible, s.allStrays...)
		}
		if _, err := c.follow(client, "", possible); err != nil {
			return fmt.Errorf("stray call: %w", err)
		}
	}
	return nil
}

// follow sends the first script's requests for as long as the replies fit it,
// then another's that fits. It returns those that were played to their end.
func (c *Capture) follow(client Client, trial string, possible [][]int) ([][]int, error) {
	for step := 0; step < len(possible[0]); step++ {
		index := possible[0][step]
		reply, err := c.send(client, trial, index)
		if err != nil {
			return nil, fmt.Errorf("exchange %d: %w", index, err)
		}
		heard := c.scripts().said[index]
		if !bytes.Equal(reply, c.Exchanges[index].Response.Body) {
			heard = said(reply)
		}
		possible = slices.DeleteFunc(possible, func(script []int) bool {
			return step >= len(script) || c.scripts().said[script[step]] != heard ||
				!bytes.Equal(c.Exchanges[script[step]].Request.Body, c.Exchanges[index].Request.Body)
		})
		if len(possible) == 0 {
			return nil, fmt.Errorf("exchange %d got the reply of another conversation", index)
		}
	}
	length := len(possible[0])
	return slices.DeleteFunc(possible, func(script []int) bool { return len(script) != length }), nil
}

func (c *Capture) send(client Client, trial string, index int) ([]byte, error) {
	recorded := c.Exchanges[index].Request
	if client.URL != nil {
		recorded.URL = client.URL(recorded.URL)
	}
	if client.Body != nil {
		recorded.Body = client.Body(c.Truth[index], recorded.Body)
	}
	request, err := http.NewRequest(recorded.Method, recorded.URL, bytes.NewReader(recorded.Body))
	if err != nil {
		return nil, err
	}
	request.Header = recorded.Header.Clone()
	if client.Tags && trial != "" {
		request.Header.Set("X-Trialtape-Trial", trial)
	}
	if client.Hints {
		request.Header.Set(indexHeader, strconv.Itoa(index))
	}
	response, err := client.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != c.Exchanges[index].Response.Status {
		err = fmt.Errorf("status %d: %s", response.StatusCode, body)
	}
	return body, err
}

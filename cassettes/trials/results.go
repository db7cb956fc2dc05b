package trials

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/trialtape/trialtape/internal/resultsfile"
)

// ErrNotResults marks a file that is not a results file at all.
var ErrNotResults = resultsfile.ErrNotResults

// Family names the harness that wrote a results file.
type Family string

// Tau2 covers τ³ too.
const (
	Tau1 Family = "tau1"
	Tau2 Family = "tau2"
)

// Results is a harness's results file. What the file does not say is left zero.
type Results struct {
	Name string // the file's path, or the attachment's name
	// Trials are the rows in the file's order. Each has Recorded set, and
	// Turns equal to Recorded.Turns. τ² keeps only the policy of the agent's
	// prompt, so that is its Agent.Prompt.
	Trials []*Trial

	Family Family
	Domain string // as τ² names it, such as "telecom-workflow"; τ-bench never says
	Solo   bool   // the agent worked from a ticket, with no user
	Voice  bool   // the conversations were recorded as ticks

	MaxSteps, MaxErrors   int
	AgentModel, UserModel string          // for τ-bench, read from the file's name
	Info                  json.RawMessage // τ²'s "info"
	Tasks                 []EmbeddedTask
}

// An EmbeddedTask is a task as a results file holds it.
type EmbeddedTask struct {
	ID   string
	JSON json.RawMessage
}

// ReadResults reads a results file of τ-bench or τ²-bench, or τ²'s directory
// form. A row that cannot be read becomes a trial with [Recorded.Unreadable] set.
func ReadResults(path string) (*Results, error) {
	return collectResults(path, func(row func([]byte)) (resultsfile.Header, error) { return resultsfile.ScanPath(path, row) })
}

// ParseResults is [ReadResults] for a stream, such as a cassette's attachment.
func ParseResults(name string, r io.Reader) (*Results, error) {
	return collectResults(name, func(row func([]byte)) (resultsfile.Header, error) { return resultsfile.Scan(r, row) })
}

func collectResults(name string, scan func(row func([]byte)) (resultsfile.Header, error)) (*Results, error) {
	type job struct {
		text *bytes.Buffer
		row  *parsedRow
	}
	var (
		reader  = newRowReader()
		rows    []*parsedRow
		workers sync.WaitGroup
		jobs    = make(chan job, 16)
		buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for job := range jobs {
				*job.row = reader.read(job.text.Bytes())
				job.text.Reset()
				buffers.Put(job.text)
			}
		})
	}
	header, err := scan(func(text []byte) {
		next := job{buffers.Get().(*bytes.Buffer), new(parsedRow)}
		next.text.Write(text)
		rows = append(rows, next.row)
		jobs <- next
	})
	close(jobs)
	workers.Wait()

	results := &Results{Name: name}
	for _, row := range rows {
		results.Family = cmp.Or(results.Family, row.family)
		results.Voice = results.Voice || row.voice
	}
	switch {
	case err != nil:
	case len(rows) == 0 && header["info"] != nil && header["tasks"] != nil:
		err = fmt.Errorf("it holds no trials; if it is τ²'s directory form, its simulations folder must stand beside it")
	case results.Family == "":
		err = fmt.Errorf(`%w: it has no trial with "traj", "messages" or "ticks"`, ErrNotResults)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	results.readHeader(header)
	results.addRows(rows, gjson.GetBytes(results.Info, "environment_info.policy").String())
	return results, nil
}

// τ-bench states its set-up only in the name that it gives the file.
var tau1FileName = regexp.MustCompile(`^(?:tool-calling|act|react|few-shot)-(.+)-[\d.]+_range_.*_user-(.+)-(llm|react|verify|reflection)_`)

func (r *Results) readHeader(header resultsfile.Header) {
	r.Info = json.RawMessage(header["info"])
	info := gjson.ParseBytes(r.Info)
	r.Domain = cmp.Or(info.Get("environment_info.domain_name").Str, gjson.ParseBytes(header["domain"]).Str)
	r.Solo = info.Get("agent_info.implementation").Str == "llm_agent_solo" || info.Get("user_info.implementation").Str == "dummy_user"
	r.MaxSteps, r.MaxErrors = int(info.Get("max_steps").Int()), int(info.Get("max_errors").Int())
	r.AgentModel = cmp.Or(info.Get("agent_info.llm").Str, gjson.ParseBytes(header["model"]).Str)
	r.UserModel = info.Get("user_info.llm").Str
	for _, task := range gjson.ParseBytes(header["tasks"]).Array() {
		if task.IsObject() {
			r.Tasks = append(r.Tasks, EmbeddedTask{task.Get("id").String(), json.RawMessage(task.Raw)})
		}
	}
}

func (r *Results) addRows(rows []*parsedRow, policy string) {
	var user Side
	if parts := tau1FileName.FindStringSubmatch(filepath.Base(r.Name)); parts != nil && r.Family == Tau1 {
		r.AgentModel, r.UserModel, user.Strategy = parts[1], parts[2], parts[3]
	}
	if !r.Solo {
		user.Model = r.UserModel
	}
	definitions := map[string]json.RawMessage{}
	for _, task := range r.Tasks {
		definitions[task.ID] = task.JSON
	}
	next := map[string]int{}
	for _, row := range rows {
		if row.numbered {
			next[row.Task] = max(next[row.Task], row.Number+1)
		}
		if row.Definition != nil && definitions[row.Task] == nil {
			definitions[row.Task] = row.Definition
			r.Tasks = append(r.Tasks, EmbeddedTask{row.Task, row.Definition})
		}
	}
	for position, row := range rows {
		recorded, namedBy := row.Recorded, ByResults
		recorded.Position = position
		if recorded.Task == "" {
			recorded.Task, namedBy = fmt.Sprintf("row-%d", position), Unnamed
		}
		if !row.numbered {
			recorded.Number = next[recorded.Task]
			next[recorded.Task]++
		}
		if recorded.Definition == nil {
			recorded.Definition = definitions[recorded.Task]
		}
		row.agent.Model, row.agent.Prompt = r.AgentModel, cmp.Or(row.agent.Prompt, policy)
		r.Trials = append(r.Trials, &Trial{
			Task: recorded.Task, Number: recorded.Number, NamedBy: namedBy,
			Turns: recorded.Turns, Agent: row.agent, User: user, Recorded: recorded,
		})
	}
}

package audit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
	"github.com/trialtape/trialtape/grader"
	"github.com/trialtape/trialtape/internal/terminal"
)

// relabel finds the trials that show themselves to be of another task, and grades them as that.
func (a *auditor) relabel() {
	tasks := a.everyTask()
	var all []*trials.Trial
	for _, s := range a.subjects {
		all = append(all, s.Trial)
	}
	byChecks := map[string][]string{}
	for _, task := range tasks {
		if key := checksOfTask(task); !slices.Contains(byChecks[key], task.ID) {
			byChecks[key] = append(byChecks[key], task.ID)
		}
	}
	for i, ids := range a.grader.Candidates(all, tasks) {
		s, sign := a.subjects[i], "its scenario and tool outputs are those of"
		switch {
		case s.current.Unclear:
			continue
		case s.Recorded != nil && s.Recorded.Task != s.Task:
			s.mislabelled = fmt.Sprintf("its calls are tagged as task %s, and the results file it under %s", s.Task, s.Recorded.Task)
			continue
		case !s.hasTraffic():
			ids, sign = a.namedByRow(s, byChecks)
		}
		if len(ids) > 0 && !slices.Contains(ids, s.Task) {
			a.take(s, ids, sign)
		} else if own := a.ownScenarioOf(s); s.hasTraffic() && own != nil {
			a.take(s, own, "its scenario is that of")
		}
	}
}

// ownScenarioOf serves τ-bench, whose rows each hold a task, so that a wrong label can come with a task to match.
func (a *auditor) ownScenarioOf(s *subject) (ids []string) {
	if a.Domain.Family() != domains.Tau1 || s.Recorded == nil {
		return nil
	}
	scenario := squeeze(gjson.GetBytes(s.Recorded.Definition, "instruction").Str)
	for _, task := range a.Tasks.Tasks {
		if squeeze(task.Scenario) == scenario {
			ids = append(ids, task.ID)
		}
	}
	if slices.Contains(ids, s.Task) {
		return nil
	}
	return ids
}

func (a *auditor) take(s *subject, ids []string, sign string) {
	s.mislabelled = fmt.Sprintf("it is filed under task %s, and %s task %s", s.Task, sign, terminal.List(ids, 3))
	s.real = nil
	for _, id := range ids {
		task := cmp.Or(a.ownTask(id), a.Tasks.Find(id))
		if a.Domain.Family() == domains.Tau1 {
			task = cmp.Or(a.Tasks.Find(id), task)
		}
		if s.real == nil || namesIn(s, task) > namesIn(s, s.real) {
			s.real = task
		}
	}
	s.asReal = a.grader.Grade(s.Trial, s.real)
}

// namedByRow returns the tasks that a results row was graded against, by what it keeps of them.
func (a *auditor) namedByRow(s *subject, byChecks map[string][]string) (ids []string, sign string) {
	if s.Recorded == nil {
		return nil, ""
	}
	if a.Domain.Family() == domains.Tau1 {
		return a.ownScenarioOf(s), "the task in its row is"
	}
	if key := checksOfRow(s.Recorded.RewardInfo); key != "" {
		return byChecks[key], "its recorded checks are those of"
	}
	// Where other rows list their actions, a graded row that lists none is of a task that has none.
	if a.embedded == nil || !gjson.GetBytes(s.Recorded.RewardInfo, "db_check").IsObject() ||
		!slices.ContainsFunc(a.subjects, func(other *subject) bool {
			return other.Recorded != nil && checksOfRow(other.Recorded.RewardInfo) != ""
		}) {
		return nil, ""
	}
	var judged []string
	for _, assertion := range gjson.GetBytes(s.Recorded.RewardInfo, "nl_assertions.#.nl_assertion").Array() {
		judged = append(judged, assertion.Str)
	}
	for _, task := range a.embedded.Tasks {
		if len(task.Actions) == 0 {
			if judged != nil && slices.Equal(judged, task.NLAssertions) {
				return []string{task.ID}, "its recorded checks are those of"
			}
			ids = append(ids, task.ID)
		}
	}
	return ids, "it was graded with no gold action, as is"
}

func checksOfTask(task *domains.Task) (key string) {
	for _, action := range task.Actions {
		key += action.ID + " " + callKey(action.Name, string(py.JSON(action.Args)))
	}
	return key
}

func checksOfRow(rewardInfo []byte) (key string) {
	for _, action := range gjson.GetBytes(rewardInfo, "action_checks.#.action").Array() {
		key += action.Get("action_id").Str + " " + callKey(action.Get("name").Str, action.Get("arguments").Raw)
	}
	return key
}

var idShape = regexp.MustCompile(`[A-Za-z][\w.]*@[\w.]*\w|\b(?:[A-Za-z_]+-?\d\w*|\d+[A-Z]\w*|\d{5,})\b`)

func idsIn(text string) []string {
	return slices.DeleteFunc(idShape.FindAllString(text, -1), func(id string) bool { return len(id) < 5 })
}

// namesIn counts the ids of a task's scenario that come up in a trial.
func namesIn(s *subject, task *domains.Task) (shared int) {
	for _, id := range idsIn(task.Scenario) {
		shared += count(slices.ContainsFunc(s.Turns, func(turn trials.Turn) bool { return strings.Contains(turn.Text, id) }))
	}
	return shared
}

func (a *auditor) taskLabels(f *findings) {
	wrong := slices.DeleteFunc(slices.Clone(a.subjects), func(s *subject) bool { return s.mislabelled == "" })
	if len(wrong) > 1 {
		f.fail(whole, "the labels of %d of %d trials are wrong; once relabelled, pass^1 is %s", len(wrong), len(a.subjects), a.scoreBy(func(s *subject) *grader.Verdict { return s.asReal }))
	}
	for _, s := range wrong {
		f.fail(in(s.Trial), "%s", s.mislabelled)
	}
	for _, s := range a.subjects {
		if s.mislabelled != "" || s.hasTraffic() || s.filed == nil || len(idsIn(s.filed.Scenario)) == 0 || namesIn(s, s.filed) > 0 {
			continue
		}
		if at := slices.IndexFunc(a.everyTask(), func(task *domains.Task) bool { return speaksOf(s, task) }); at >= 0 {
			f.lead(in(s.Trial), "the user gives no id of task %s's scenario, and does give one of task %s's", s.Task, a.everyTask()[at].ID)
		}
	}
	switch {
	case a.Run.Results == nil && !slices.ContainsFunc(a.subjects, func(s *subject) bool { return s.NamedBy == trials.ByTag }):
		f.cannot("the run has no labels; name its results with --results")
	case a.Run.Cassette == nil:
		f.cannot("without traffic, only the rows' own checks and ids could be compared")
	}
}

// speaksOf reports whether the user is the first to name an id of the task's scenario.
func speaksOf(s *subject, task *domains.Task) bool {
	return slices.ContainsFunc(idsIn(task.Scenario), func(id string) bool {
		at := slices.IndexFunc(s.Turns, func(turn trials.Turn) bool { return strings.Contains(turn.Text, id) })
		return at >= 0 && s.Turns[at].Speaker == trials.User
	})
}

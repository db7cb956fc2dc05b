package domains_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

func TestEachFormOfATaskFileGivesTheSameTask(t *testing.T) {
	const arguments = `{"zip": "007", "day": "2026-05-12", "sum": 12.5, "ok": true}`
	for name, text := range map[string]string{
		"tasks.json": `[{"instruction": "Pay.", "outputs": ["12.50"], "actions": [{"name": "pay", "kwargs": ` + arguments + `}]}]`,
		"tasks_test.py": "from tau_bench.types import Action, Task\nTASKS = [\n  Task(user_id='u', instruction='Pay.', outputs=['12.50'],\n" +
			"    actions=[Action(name='pay', kwargs={'zip': '007', 'day': '2026-05-12', 'sum': 12.5, 'ok': True})]),\n]\n",
		"tasks.yaml": "\ufeff- id: 0\r\n  Scenario: Pay.\r\n  outputs: 12.50\r\n  actions:\r\n    - name: pay\r\n      arguments: {zip: 007, day: 2026-05-12, sum: 12.50, ok: TRUE}\r\n",
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		set, err := domains.ReadTasks(path)
		if err != nil {
			t.Fatal(err)
		}
		if task := set.Find("0"); task.Outputs[0] != "12.50" || py.Dumps(task.Actions[0].Args) != arguments {
			t.Errorf("%s gives %q and %s", name, task.Outputs, py.Dumps(task.Actions[0].Args))
		}
	}
}

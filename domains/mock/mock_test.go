package mock_test

import (
	"testing"

	"github.com/trialtape/trialtape/domains/internal/vectors"
	"github.com/trialtape/trialtape/domains/mock"
)

func TestTaskIsMadeOnlyForAKnownUser(t *testing.T) {
	env := vectors.OwnEnv(t, mock.Load, map[string]string{
		"policy.md": "Be kind.", "user_db.json": `{"notifications": {}}`, "db.json": `{"tasks": {}, "users": {"u": {"user_id": "u", "name": "Ada", "tasks": []}}}`,
	})
	vectors.Expect(t, env, `create_task{"user_id": "x", "title": "Oil the chain"}`, "not found")
	vectors.Expect(t, env, `create_task{"user_id": "u", "title": "Oil the chain"}`, `"status": "pending"`)
	vectors.ExpectChanges(t, env, "tasks.task_1", "users.u.tasks[0]")
}

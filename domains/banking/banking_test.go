package banking_test

import (
	"testing"

	"github.com/trialtape/trialtape/domains/banking"
	"github.com/trialtape/trialtape/domains/internal/vectors"
)

func TestHiddenToolIsLoggedEvenWhenItRefuses(t *testing.T) {
	env := vectors.OwnEnv(t, banking.Load, map[string]string{
		"prompts/components/policy_header.md": "Be kind.",
		"db.json":                             `{"accounts": {"notes": "", "data": {"a": {"status": "OPEN", "current_holdings": "1,000.00"}, "b": {"status": "OPEN", "current_holdings": "$5"}}}}`,
	})
	const name = `"agent_tool_name": "transfer_funds_between_bank_accounts_7291"`
	transfer := func(amount string) string {
		return `call_discoverable_agent_tool{` + name + `, "arguments": "{\"source_account_id\": \"a\", \"destination_account_id\": \"b\", \"amount\": ` + amount + `}"}`
	}
	vectors.Expect(t, env, transfer("10"), "has not been unlocked")
	vectors.Expect(t, env, `unlock_discoverable_agent_tool{`+name+`}`, "Tool unlocked")
	vectors.ExpectChanges(t, env)
	vectors.Expect(t, env, transfer("2000"), "Insufficient funds. Source account balance is $1000.00")
	if changes := env.Changes(); len(changes) != 1 || changes[0].Path[0] != "agent_discoverable_tools" {
		t.Errorf("the refusal changed %v", changes)
	}
	vectors.Expect(t, env, transfer("10"), "To: b (new balance: $15.00)")
}

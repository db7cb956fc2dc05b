package telecom_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/bench"
	"github.com/trialtape/trialtape/domains/py"
)

const (
	small   = "testdata/telecom"
	ownLine = `{"customer_id": "C1", "line_id": "L1"}`
	twoGB   = `{"customer_id": "C1", "line_id": "L1", "gb_amount": 2}`
)

type trial struct {
	*testing.T
	*domains.Env
	domain domains.Domain
}

func begin(t *testing.T, mode domains.Mode, task string) trial {
	t.Helper()
	domain := load(t, small, mode)
	set, err := domain.Tasks("")
	if err != nil {
		t.Fatal(err)
	}
	return trial{t, start(t, domain, set.Find(task)), domain}
}

// expect makes a call whose output must hold want.
func (t trial) expect(by domains.Side, name, args, want string) domains.Result {
	t.Helper()
	result := t.Call(domains.Call{By: by, Name: name, Args: object(t.T, args)})
	if !strings.Contains(result.Output, want) || result.Fault != nil {
		t.Errorf("%s gave %+v, want %q in it", name, result, want)
	}
	return result
}

func (t trial) assertionsAre(want bool) {
	t.Helper()
	for _, assertion := range t.Task.EnvAssertions {
		if met, err := t.Assert(assertion); met != want || err != nil {
			t.Errorf("%s = %v, %v; want %v", assertion.Name, met, err, want)
		}
	}
}

func TestServiceReturnsAfterPaymentAndReboot(t *testing.T) {
	tr := begin(t, domains.Mode{}, "overdue")
	tr.assertionsAre(false)
	tr.expect(domains.User, "make_payment", `{}`, "You do not have a payment request.")
	tr.expect(domains.Agent, "send_payment_request", `{"customer_id": "C1", "bill_id": "B7"}`, "for bill B7")
	tr.expect(domains.User, "make_payment", `{}`, "Payment of 21.5 USD has been made for bill B7.")
	tr.expect(domains.Agent, "get_details_by_id", `{"id": "B7"}`, `"period_end": "2025-01-31"`)
	tr.expect(domains.Agent, "resume_line", ownLine, `"status": "Active"`)
	tr.expect(domains.User, "check_status_bar", `{}`, "No Signal")
	tr.expect(domains.User, "reboot_device", `{}`, "Excellent | 5G")
	tr.assertionsAre(true)
}

func TestRefuellingOpensABillThatNoGoalMatches(t *testing.T) {
	tr := begin(t, domains.Mode{}, "refuel")
	tr.expect(domains.User, "run_speed_test", `{}`, "No Connection")
	tr.expect(domains.Agent, "refuel_data", twoGB, `added 2 GB of data for line L1 for $3.00", "new_data_refueling_gb": "2.0"`)
	tr.expect(domains.User, "run_speed_test", `{}`, "220.00 Mbps (Excellent)")
	if result := tr.expect(domains.Agent, "get_bills_for_customer", `{"customer_id": "C1"}`, `"due_date": "2025-03-15"`); !result.Loose {
		t.Error("an output with a random id is not loose")
	}
	again := begin(t, domains.Mode{}, "refuel")
	again.expect(domains.Agent, "refuel_data", twoGB, "Successfully")
	if differences := tr.Compare(again.Env, domains.CompareOptions{}); len(differences) > 0 {
		t.Errorf("the same calls gave another state: %v", differences)
	}
	goal, _, err := domains.Goal(tr.domain, tr.Task)
	if err != nil {
		t.Fatal(err)
	}
	if py.Equal(goal.DB.At("bills"), tr.DB.At("bills")) {
		t.Error("the goal drew the trial's bill id")
	}
}

func TestBrokenVPNStaysWithinItsTrial(t *testing.T) {
	tr := begin(t, domains.Mode{}, "slow-vpn")
	tr.expect(domains.User, "disconnect_vpn", `{}`, "🔋 12%")
	tr.expect(domains.User, "connect_vpn", `{}`, "VPN connected")
	tr.expect(domains.User, "check_vpn_status", `{}`, "POOR")
	tr.Env = start(t, tr.domain, nil)
	tr.expect(domains.User, "connect_vpn", `{}`, "🔋 80%")
	tr.expect(domains.User, "check_vpn_status", `{}`, "EXCELLENT")
}

func TestTOMLKeepsOrderAndDates(t *testing.T) {
	tr := begin(t, domains.Mode{}, "")
	tr.expect(domains.User, "check_installed_apps", `{}`, "notes, messaging")
	tr.expect(domains.Agent, "get_customer_by_phone", `{"phone_number": "555-010-0001"}`, `"created_at": "2024-07-01 08:30:00"`)
	tr.expect(domains.Agent, "get_details_by_id", `{"id": "L1"}`, `"contract_end_date": "2027-01-31"`)
	tr.expect(domains.Agent, "get_data_usage", ownLine, `"data_limit_gb": "4.0"`)
}

func TestSoloAgentHoldsThePhone(t *testing.T) {
	solo := begin(t, domains.Mode{Solo: true}, "")
	solo.expect(domains.Agent, "toggle_data", `{}`, "Mobile Data is now OFF.")
	solo.expect(domains.User, "toggle_data", `{}`, "not allowed in solo mode")
	begin(t, domains.Mode{}, "").expect(domains.Agent, "toggle_data", `{}`, "Tool 'toggle_data' not found.")
}

func TestPolicyFollowsTheMode(t *testing.T) {
	b, err := bench.Open(small)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name          string
		solo          bool
		main, support string
	}{
		{"telecom", false, "main_policy", "tech_support_manual"},
		{"telecom", true, "main_policy_solo", "tech_support_manual"},
		{"telecom-workflow", false, "main_policy", "tech_support_workflow"},
		{"telecom-workflow", true, "main_policy_solo", "tech_support_workflow_solo"},
	} {
		domain, err := b.Load(c.name, domains.Mode{Solo: c.solo})
		if err != nil {
			t.Fatal(err)
		}
		want := "<main_policy>\nText of " + c.main + ".\n\n</main_policy>\n<tech_support_policy>\nText of " + c.support + ".\n\n</tech_support_policy>"
		if domain.Policy() != want || domain.Name() != c.name {
			t.Errorf("%+v gave %s with policy %q", c, domain.Name(), domain.Policy())
		}
	}
}

func TestDamagedDataIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"[device]\nbattery_level = \n":           "user_db.toml:2",
		"[device]\nbattery = 3\n":                "device.battery\n",
		"[surroundings]\nphone_number = \"911\"": "user_db.toml does not fit db.toml: Line with phone number 911 not found",
	} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(small)); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "user_db.toml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := load(t, dir, domains.Mode{}).NewEnv(nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q in it", text, err, want)
		}
	}
}

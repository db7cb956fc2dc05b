package banking

import (
	"slices"
	"strings"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

const bankTransactions = "bank_account_transaction_history"

func accountTools() []domains.Tool {
	closing := write("close_bank_account_7392", `account_id reason="" waive_early_closure_fee=false`, closeAccount)
	closing.Params[1].Default = "Customer requested closure"
	return []domains.Tool{
		write("open_bank_account_4821", "user_id account_type account_class", openAccount),
		closing,
		write("transfer_funds_between_bank_accounts_7291", "source_account_id destination_account_id amount", transferFunds),
		write("apply_checking_account_credit_5829", "account_id amount credit_type",
			credit{"checking", "checking", "rebate_credit fee_refund", "Credits can only be applied to checking accounts.", "$"}.apply),
		write("apply_savings_account_credit_6831", "account_id amount credit_type",
			credit{"savings", "saving savings", "interest_correction fee_refund goodwill_credit", "This tool only applies to savings accounts.", ""}.apply),
		write("submit_interest_discrepancy_report_7294", "account_id user_id expected_apy actual_apy amount_difference", reportInterest),
	}
}

func mayOpen(kind py.Value, held []row) bool {
	// holds reports whether an open account of these types is old enough.
	holds := func(types string, days int) bool {
		return slices.ContainsFunc(held, func(account row) bool {
			age, _ := ageOf(account.Dict)
			return among(field(account.Dict, "account_type", account.Peek("class")), types) && isOpen(account.Dict) && (days == 0 || age >= days)
		})
	}
	switch kind {
	case "savings":
		return holds("checking personal_checking", 14)
	case "business_checking":
		return holds("checking personal_checking", 0) && !anyHas(held, "status", "CLOSED")
	case "business_savings":
		return !slices.ContainsFunc(held, func(account row) bool { return balanceOf(account.Dict) < 0 }) && holds("business_checking", 30)
	}
	return true
}

func openAccount(b *teller) string {
	b.need("user_id account_type account_class", missing)
	b.choose("account_type", "checking savings business_checking business_savings")
	b.require(mayOpen(b.get("account_type"), b.rowsWith("accounts", "user_id", b.get("user_id"))), "Account eligibility requirements not met.")
	b.set("account_id", b.digest("account:{user_id}:{account_type}:{account_class}", 16))
	return either(b.insert("accounts", "account_id", "account_id user_id account_type account_class current_holdings:0.00 status:OPEN date_opened=today"),
		"Bank account opened successfully!"+bullets("Account ID: {account_id}", "User ID: {user_id}", "Account Type: {account_type}", "Account Class: {account_class}",
			"Status: OPEN", "Initial Balance: $0.00", "Date Opened: {today}"),
		"Failed to open account: Account ID '{account_id}' may already exist.")
}

// earlyClosure lists the fee for closing an account within some days of opening it.
var earlyClosure = []struct {
	class  string
	levels []string
	fee    float64
	days   int
}{
	{"checking", []string{"Light Blue", "Light Green", "Green Fee-Free"}, 15, 30},
	{"checking", []string{"Blue", "Green"}, 25, 60},
	{"checking", []string{"Evergreen"}, 50, 90},
	{"checking", []string{"Bluest"}, 100, 180},
	{"savings", []string{"Bronze"}, 20, 60},
	{"savings", []string{"Silver", "Silver Plus"}, 35, 90},
	{"savings", []string{"Gold", "Gold Plus", "Gold Years"}, 75, 180},
	{"savings", []string{"Platinum", "Platinum Plus", "Diamond Elite"}, 150, 270},
}

func closureFee(account *py.Dict) float64 {
	level, isLevel := strings.CutSuffix(textField("level")(account), " Account")
	age, known := ageOf(account)
	for _, rule := range earlyClosure {
		if isLevel && known && age < rule.days && account.Peek("class") == rule.class && slices.Contains(rule.levels, level) {
			return rule.fee
		}
	}
	return 0
}

// closeAccount wants a balance of exactly the fee, and then leaves it in the account.
func closeAccount(b *teller) string {
	b.need("account_id", "Missing required parameter (account_id).")
	account := b.find("accounts", "account_id", "Account")
	b.require(account.Peek("status") != "CLOSED", "Account '{account_id}' is already closed.")
	balance, fee, waived := balanceOf(account), closureFee(account), b.is("waive_early_closure_fee")
	if waived {
		fee = 0
	}
	b.set("balance", balance, "type", field(account, "account_type", "N/A"), "class", field(account, "account_class", "N/A"))
	b.require(fee == 0 || balance >= fee, "Account unable to be closed.")
	b.require(balance == fee, "Account balance must be $0.00 before closing. Current balance: ${balance:money}")
	b.update(account, "status:CLOSED date_closed=today closure_reason=reason early_closure_fee_waived=waive_early_closure_fee")
	return "Bank account closed successfully!" + bullets("Account ID: {account_id}", "Account Type: {type}", "Account Class: {class}", "Status: CLOSED",
		"Date Closed: {today}", "Reason: {reason}", "Early Closure Fee Waived: "+either(waived, "Yes", "No"))
}

func transferFunds(b *teller) string {
	b.needListed("source_account_id destination_account_id amount?", inBrackets)
	amount := b.number("amount", "Invalid amount '{amount}'. Must be a number.")
	b.require(amount > 0, "Transfer amount must be positive.")
	b.require(!py.Equal(b.get("source_account_id"), b.get("destination_account_id")), "Source and destination accounts cannot be the same.")
	from, to := b.find("accounts", "source_account_id", "Source account"), b.find("accounts", "destination_account_id", "Destination account")
	b.require(isOpen(from), "Source account '{source_account_id}' is not active.")
	b.require(isOpen(to), "Destination account '{destination_account_id}' is not active.")
	b.set("held", balanceOf(from))
	b.require(balanceOf(from) >= amount, "Insufficient funds. Source account balance is ${held:money}, but transfer amount is ${amount:money}.")
	b.set("from", "$"+money(balanceOf(from)-amount), "to", "$"+money(balanceOf(to)+amount))
	b.update(from, "current_holdings=from")
	b.update(to, "current_holdings=to")
	return "Transfer completed successfully!" + bullets("Amount: ${amount:money}", "From: {source_account_id} (new balance: {from})", "To: {destination_account_id} (new balance: {to})")
}

// A credit is one of the two tools that add money to an account.
type credit struct{ kind, classes, types, otherClass, sign string }

func (c credit) apply(b *teller) string {
	b.need("account_id amount? credit_type", missing)
	amount := b.number("amount", "Invalid credit amount. Must be a number.")
	b.require(amount > 0, "Credit amount must be positive.")
	b.choose("credit_type", c.types)
	account := b.find("accounts", "account_id", "Account")
	b.require(among(classOf(account), c.classes), "Account '{account_id}' is not a "+c.kind+" account. "+c.otherClass)
	b.require(isOpen(account), "Account '{account_id}' is not active.")
	id := "txn_" + b.digest(c.kind+"_credit:{account_id}:{credit_type}:{amount}:{today}", 16)
	b.set("before", balanceOf(account), "after", balanceOf(account)+amount, "transaction_id", id, "description", strings.ToUpper(b.fill("{credit_type:title} - customer service")))
	account.Set("current_holdings", c.sign+b.fill("{after:money}"))
	// A repeated credit is paid again, and takes the first one's place in the history.
	b.table(bankTransactions).Set(id, b.pick("transaction_id account_id date=today description amount type=credit_type status:posted"))
	return "\nCredit applied successfully!" + bullets("Transaction ID: {transaction_id}", "Account: {account_id}", "Credit Type: {credit_type}",
		"Amount: ${amount:money}", "Previous Balance: ${before:money}", "New Balance: ${after:money}")
}

// reportInterest stores nothing, since the reference's database has no table for it.
func reportInterest(b *teller) string {
	const notNumbers = "expected_apy, actual_apy, and amount_difference must be numbers."
	b.need("account_id user_id expected_apy? actual_apy? amount_difference?", missing)
	b.set("gap", py.Round(b.number("expected_apy", notNumbers)-b.number("actual_apy", notNumbers), 4))
	b.number("amount_difference", notNumbers)
	b.set("level", field(b.find("accounts", "account_id", "Account"), "level", "Unknown"), "customer", field(b.find("users", "user_id", "User"), "name", "Unknown"))
	return "\nInterest Discrepancy Report Submitted Successfully!" + bullets("Report ID: IDR_"+b.digest("interest_report:{account_id}:{user_id}:{expected_apy}:{actual_apy}:{today}", 16),
		"Account: {account_id} ({level})", "Customer: {customer}", "Expected APY: {expected_apy}%", "Actual APY: {actual_apy}%", "APY Difference: {gap}%",
		"Amount Difference: ${amount_difference:money}", "Status: PENDING_REVIEW") +
		"\n\nThe backend team will investigate this discrepancy and ensure correct APY calculations are applied going forward."
}

package banking

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/trialtape/trialtape/domains"
)

const limitRequests = "credit_limit_increase_requests"

func creditLimitTools() []domains.Tool {
	return []domains.Tool{
		write("submit_credit_limit_increase_request_7392", cardAndUser+" requested_increase_amount", requestLimit),
		write("approve_credit_limit_increase_5847", cardAndUser+" new_credit_limit", approveLimit),
		write("deny_credit_limit_increase_5848", cardAndUser+" denial_reason", denyLimit),
	}
}

// nameRequest goes by the increase, so an approval of just what was asked collides with its request, which stays pending.
func (b *teller) nameRequest(increase float64) {
	b.set("increase", increase)
	b.set("request_id", "cli_"+b.digest("cli_request:{credit_card_account_id}:{user_id}:{increase:money}", 12))
}

func requestLimit(b *teller) string {
	const invalid = "Invalid requested_increase_amount. Must be a whole number"
	b.need(cardAndUser+" requested_increase_amount?", missing)
	amount, isWhole := whole(b.number("requested_increase_amount", invalid+"."))
	b.require(isWhole, invalid+" of dollars.")
	b.require(amount > 0, "Requested increase amount must be positive.")
	b.ownCreditCard()
	b.nameRequest(float64(amount))
	b.set("requested_increase_amount", amount)
	b.require(b.insert(limitRequests, "request_id", "request_id "+cardAndUser+" requested_increase_amount submitted_at=today status:PENDING"), "A similar request may already exist.")
	return "Credit limit increase request submitted successfully.\n\nExecuted: {tool}" + bullets("Request ID: {request_id}", "Account: {credit_card_account_id}",
		message.NewPrinter(language.English).Sprintf("Requested Increase: $%d", amount), "Status: PENDING")
}

func approveLimit(b *teller) string {
	b.need(cardAndUser+" new_credit_limit?", missing)
	card := b.ownCreditCard()
	blocked := anyHas(b.rowsWith("transaction_disputes", "user_id", b.get("user_id")), "status", "SUBMITTED UNDER_REVIEW PENDING") ||
		anyHas(b.rowsWith("credit_card_orders", "credit_card_account_id", b.get("credit_card_account_id")), "status", "PENDING PROCESSING SHIPPED") ||
		among(strings.ToUpper(text(field(card, "account_status", ""))), "PAST_DUE DELINQUENT COLLECTIONS CLOSED")
	b.require(!blocked, "Credit limit increase request cannot be approved at this time.")
	before, after := dollarsIn(card, "credit_limit"), toFloat(b.get("new_credit_limit"))
	b.nameRequest(after - before)
	b.set("previous_limit", "$"+money(before), "new_limit", "$"+money(after), "increase_amount", "$"+money(after-before))
	b.update(card, "credit_limit=new_limit")
	b.insert(limitRequests, "request_id", "request_id "+cardAndUser+" previous_limit new_limit increase_amount decision_date=today status:APPROVED")
	return "Credit limit increase approved!" + bullets("Account: {credit_card_account_id}", "Previous Limit: {previous_limit}", "New Limit: {new_limit}",
		"Increase: {increase_amount}", "Effective Date: {today}") + "\nThe customer will receive a confirmation email."
}

func denyLimit(b *teller) string {
	const reasons = `insufficient_account_age cooldown_period_active pending_disputes pending_replacement_card past_due_balance
		high_utilization insufficient_payment_history requested_amount_exceeds_limit other`
	b.need(cardAndUser+" denial_reason", missing)
	b.require(among(b.get("denial_reason"), reasons), "Invalid denial_reason. Must be one of: "+commaList(reasons))
	b.find("credit_card_accounts", "credit_card_account_id", "Credit card account")
	b.nameRequest(0)
	b.insert(limitRequests, "request_id", "request_id "+cardAndUser+" denial_reason decision_date=today status:DENIED")
	return "Credit limit increase request denied." + bullets("Account: {credit_card_account_id}", "Denial Reason: {denial_reason}", "Date: {today}") +
		"\nThe customer will receive a notification explaining the denial."
}

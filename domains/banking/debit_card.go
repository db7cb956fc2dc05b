package banking

import (
	"strings"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

func debitCardTools() []domains.Tool {
	return []domains.Tool{
		write("order_debit_card_5739", strings.ReplaceAll(debitOrder, "?", "")+" excess_replacement_fee=null", orderDebitCard),
		write("close_debit_card_4721", "card_id reason", closeDebitCard),
		write("freeze_debit_card_3892", "card_id", freeze),
		write("unfreeze_debit_card_3893", "card_id", unfreeze),
		write("clear_debit_card_fraud_alert_4892", "card_id reason", clearAlert),
		write("set_debit_card_recurring_block_7382", "card_id block_recurring", blockRecurring),
		write("request_temporary_debit_card_limit_increase_8374", "card_id limit_type new_limit", raiseLimit),
	}
}

// debitCard also sets the variable status.
func (b *teller) debitCard() *py.Dict {
	card := b.find("debit_cards", "card_id", "Debit card")
	b.set("status", card.Peek("status"))
	return card
}

func (b *teller) needOne(name string) { b.need(name, "Missing required parameter: "+name+".") }

// requireStatus words its refusal with a past participle, such as "frozen".
func (b *teller) requireStatus(statuses, done string) {
	b.require(among(b.get("status"), statuses), "Debit card '{card_id}' cannot be "+done+". Current status: {status}. Only "+strings.ReplaceAll(statuses, " ", " or ")+" cards can be "+done+".")
}

func (b *teller) requireOpenAccount(card *py.Dict, done string) {
	b.set("account_id", card.Peek("account_id"))
	account := b.lookUp("accounts", b.get("account_id"))
	b.require(account == nil || account.Peek("status") == "OPEN", "The linked checking account '{account_id}' is no longer open. Card cannot be "+done+".")
}

func closeDebitCard(b *teller) string {
	b.needListed("card_id reason", asRequired)
	b.set("reason", py.Lower(text(b.get("reason"))))
	b.choose("reason", "lost stolen fraud_suspected damaged no_longer_needed account_closing")
	card := b.debitCard()
	b.requireStatus("ACTIVE PENDING", "closed")
	b.update(card, "status:CLOSED closed_date=today closure_reason=reason")
	return "Debit Card Closed Successfully\nCard ID: {card_id}\nPrevious Status: {status}\nNew Status: CLOSED\nClosure Reason: {reason:title}\nClosure Date: {today}\n\n" +
		when(among(b.get("reason"), "lost stolen fraud_suspected"), "IMPORTANT: This card has been immediately deactivated for security.\nAny pending transactions may still be processed.\n") +
		when(b.get("reason") == "fraud_suspected", "Please advise the customer to review recent transactions and file disputes for any unauthorized charges.\n"+
			"Also recommend changing their online banking password.\n") +
		"\nNote: This card cannot be reactivated. If the customer needs a new card, they can order one through the standard ordering process.\n" +
		"Any recurring payments linked to this card will need to be updated with new payment information."
}

func freeze(b *teller) string {
	b.needOne("card_id")
	card := b.debitCard()
	b.require(b.get("status") != "FROZEN", "Debit card '{card_id}' is already frozen.")
	b.requireStatus("ACTIVE", "frozen")
	b.update(card, "status:FROZEN frozen_date=today")
	return "Debit Card Frozen Successfully\nCard ID: {card_id}\nStatus: FROZEN\nFrozen Date: {today}\n\nWhile frozen:\n- All new purchase transactions will be declined\n" +
		"- Recurring payments and subscriptions will be declined\n- Pending transactions already authorized may still process\n\n" +
		"To unfreeze, the customer can call customer service or use the mobile app.\nIf the card is confirmed lost or stolen, recommend closing the card permanently instead."
}

func (b *teller) wake(card *py.Dict, from, done string) {
	b.require(b.get("status") != "ACTIVE", "Debit card '{card_id}' is already active.")
	b.requireStatus(from, done)
	b.update(card, "status:ACTIVE "+done+"_date=today")
}

func unfreeze(b *teller) string {
	b.needOne("card_id")
	card := b.debitCard()
	if b.get("status") == "FROZEN" {
		b.requireOpenAccount(card, "unfrozen")
	}
	b.wake(card, "FROZEN", "unfrozen")
	return "Debit Card Unfrozen Successfully\nCard ID: {card_id}\nStatus: ACTIVE\nUnfrozen Date: {today}\n\n" +
		"The card is now active and ready to use immediately.\nAll transactions will process normally."
}

func clearAlert(b *teller) string {
	const cleared = " Cleared Successfully\nCard ID: {card_id}\nCleared Date: {today}\n\n"
	b.needOne("card_id")
	b.needOne("reason")
	b.require(among(b.get("reason"), "customer_verified velocity_clear"), "Invalid reason '{reason}'. Must be one of: customer_verified, velocity_clear")
	card := b.debitCard()
	b.set("off", false, "none", nil)
	if b.get("reason") == "velocity_clear" {
		b.require(py.Truth(card.Peek("velocity_blocked")), "Debit card '{card_id}' does not have an active velocity block.")
		b.update(card, "velocity_blocked=off velocity_cleared_date=today")
		return "Velocity Block" + cleared + "The card is now unblocked and ready for normal use.\n" +
			"The velocity monitoring will continue - if the same unusual patterns recur,\nthe card may be blocked again automatically."
	}
	b.require(py.Truth(card.Peek("fraud_alert_active")), "Debit card '{card_id}' does not have an active fraud alert.")
	b.require(card.Peek("alert_source") != "bank_initiated", "BANK_INITIATED_ALERT - This fraud alert was initiated by the bank's fraud detection system and "+
		"cannot be cleared by customer service agents. Please transfer the customer to the security team using transfer_to_human_agents.")
	b.update(card, "fraud_alert_active=off alert_source=none fraud_alert_cleared_date=today")
	return "Fraud Alert" + cleared + "The fraud alert has been removed from the card.\nAll transactions will process normally.\n\n" +
		"Remind the customer to review recent transactions and report any unauthorized charges."
}

func blockRecurring(b *teller) string {
	b.need("card_id", "Missing required parameter: card_id")
	card := b.debitCard()
	b.set("status", strings.ToUpper(text(field(card, "status", ""))))
	b.require(b.get("status") == "ACTIVE", "Cannot update recurring block settings for a card with status '{status}'. Card must be ACTIVE.")
	b.update(card, "recurring_blocked=block_recurring")
	return "Recurring payments " + either(b.is("block_recurring"),
		"BLOCKED for debit card {card_id}.\nAll recurring/subscription charges will be declined.\nOne-time purchases are not affected.",
		"UNBLOCKED for debit card {card_id}.\nRecurring/subscription charges will now be allowed.") + "\nThis change takes effect within 24 hours."
}

var usualATMLimits = map[string]int{
	"dark green account": 300, "light blue account": 400, "blue account": 500, "green fee-free account": 500, "green account": 600,
	"gold years account": 600, "evergreen account": 750, "purple account": 1000, "bluest account": 1500,
}

// accountInGoodStanding returns the account behind a card whose limit may be raised.
func (b *teller) accountInGoodStanding(card *py.Dict) *py.Dict {
	b.require(b.get("status") == "ACTIVE", "Debit card '{card_id}' is not active. Current status: {status}. Only ACTIVE cards can have limit increases.")
	account := b.lookUp("accounts", card.Peek("account_id"))
	b.require(account != nil, "Could not find linked account for debit card '{card_id}'.")
	age, known := ageOf(account)
	b.set("account_id", card.Peek("account_id"), "standing", account.Peek("status"), "age", age, "level", account.Peek("level"))
	b.require(b.get("standing") == "OPEN", "The linked account '{account_id}' is not in good standing. Account status: {standing}.")
	b.require(!known || age >= 60, "Account must be at least 60 days old for a temporary limit increase. Account age: {age} days.")
	return account
}

func raiseLimit(b *teller) string {
	const notWhole = "new_limit must be an integer, got '{new_limit}'."
	b.needOne("card_id")
	b.needOne("limit_type")
	b.require(among(b.get("limit_type"), "atm purchase"), "Invalid limit_type '{limit_type}'. Must be 'atm' or 'purchase'.")
	b.need("new_limit?", "Missing required parameter: new_limit.")
	limit, isWhole := whole(b.number("new_limit", notWhole))
	b.require(isWhole, notWhole)
	b.require(limit > 0, "new_limit must be a positive amount.")
	card := b.debitCard()
	account, kind := b.accountInGoodStanding(card), text(b.get("limit_type"))
	current := card.Peek("daily_" + kind + "_limit")
	if level := strings.ToLower(textField("level")(account)); current == nil && kind == "atm" {
		b.require(!strings.Contains(level, "light green"), "Light Green Account (teen checking) cards have policy-based limits that cannot be modified. "+
			"The daily ATM withdrawal limit of $150 is fixed by account policy for safety reasons. The customer may request the parent/guardian to withdraw cash from their own account if needed.")
		b.require(usualATMLimits[level] > 0, "Could not determine the default ATM limit for account type '{level}'. Please verify the account type.")
		current = usualATMLimits[level]
	}
	b.require(current != nil, "The card does not have a daily purchase limit configured. This may be a restricted account type where limits are set by account policy and cannot be modified.")
	most := int(py.Float(current) * 1.5)
	b.set("new_limit", limit, "current", current, "most", most, "increase", py.Sub(limit, current), "on", true)
	b.require(limit <= most, "Requested limit ${new_limit} exceeds the maximum allowed temporary increase. Maximum temporary limit is ${most} (150% of current ${current} limit).")
	b.require(py.Less(current, limit), "Requested limit ${new_limit} is not higher than the current limit of ${current}.")
	b.update(card, strings.ReplaceAll("daily_*_limit=new_limit temporary_*_limit_increase=on original_*_limit=current temporary_*_limit_expires=today", "*", kind))
	return "Temporary Daily " + either(kind == "atm", "ATM Withdrawal", "Purchase") + " Limit Increase Granted Successfully\nCard ID: {card_id}\nPrevious Limit: ${current}\n" +
		"New Temporary Limit: ${new_limit}\nIncrease Amount: ${increase}\n\nImportant Information:\n- This temporary increase expires in 24 hours\n" +
		"- After expiration, the limit will revert to ${current}\n- Only one temporary increase is allowed per 24-hour period\n\n" +
		"Note: If the customer is at a third-party (non-Rho-Bank) ATM, that ATM may have its own\n" +
		"per-transaction or daily limits that Rho-Bank cannot override. The customer may need to\nuse a Rho-Bank ATM or make multiple smaller withdrawals at third-party ATMs."
}

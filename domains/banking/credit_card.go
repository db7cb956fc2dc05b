package banking

import (
	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

const cardAndUser = "credit_card_account_id user_id"

func creditCardTools() []domains.Tool {
	return []domains.Tool{
		write("order_replacement_credit_card_7291", cardAndUser+" shipping_address reason expedited_shipping=false", replaceCreditCard),
		write("apply_statement_credit_8472", cardAndUser+" amount reason", creditStatement),
		write("apply_credit_card_account_flag_6147", cardAndUser+" flag_type expiration_date reason", flagAccount),
		write("pay_credit_card_from_checking_9182", cardAndUser+" checking_account_id amount", payCreditCard),
		write("log_credit_card_closure_reason_4521", cardAndUser+" closure_reason", func(b *teller) string {
			b.need(cardAndUser+" closure_reason", missing)
			b.choose("closure_reason", "annual_fee not_using_card found_better_card unhappy_with_rewards simplifying_finances negative_experience other")
			b.set("record_id", "clsr_"+b.digest("closure_reason:{credit_card_account_id}:{user_id}", 12))
			b.insert("credit_card_closure_reasons", "record_id", "record_id "+cardAndUser+" closure_reason logged_at=today status:LOGGED")
			return "Closure reason logged successfully." + b.executed(cardAndUser+" closure_reason") + "Closure reason '{closure_reason}' logged for account {credit_card_account_id}."
		}),
		write("close_credit_card_account_7834", cardAndUser, func(b *teller) string {
			b.needListed(cardAndUser, inBrackets)
			b.requireCreditCard()
			card := b.lookUp("credit_card_accounts", b.get("credit_card_account_id"))
			b.require(card != nil, "Failed to close credit card account '{credit_card_account_id}'.")
			b.update(card, "status:CLOSED closed_date=today closed_by=user_id")
			return "Credit card account closed successfully." + b.executed(cardAndUser) + "Account {credit_card_account_id} has been closed."
		}),
	}
}

func replaceCreditCard(b *teller) string {
	b.needListed(cardAndUser+" shipping_address reason", inBrackets)
	b.choose("reason", "fraud_suspected lost stolen damaged expired other")
	b.requireCreditCard()
	b.set("order_id", "ccord_"+b.digest("credit_card_order:{credit_card_account_id}:{user_id}:{reason}", 12), "old_card_cancelled", true)
	b.require(b.insert("credit_card_orders", "order_id", "order_id "+cardAndUser+" shipping_address reason expedited_shipping order_date=today status:ORDERED old_card_cancelled"),
		"Order may have already been placed for this card replacement.")
	if card := b.lookUp("credit_card_accounts", b.get("credit_card_account_id")); card != nil {
		b.update(card, "status:CLOSED closed_date=today")
	}
	return "Order ID: {order_id}\nCard Account: {credit_card_account_id}\nReason: {reason:title}\nShipping Address: {shipping_address}\nShipping Method: " +
		either(b.is("expedited_shipping"), "Expedited\nExpected Delivery: 2-3", "Standard\nExpected Delivery: 7-10") + " business days\n\n" +
		"The old card has been cancelled for security. The new card will have the same account number but a new card number and CVV."
}

func creditStatement(b *teller) string {
	b.needListed("user_id credit_card_account_id amount? reason", inBrackets)
	b.require(positive(b.get("amount")), "Credit amount must be positive.")
	b.choose("reason", `goodwill_adjustment promotional_credit annual_fee_reversal late_fee_reversal interest_charge_reversal
		dispute_resolution price_match retention_offer error_correction other`)
	b.requireCreditCard()
	b.joinable("user_id")
	b.set("category", "Statement Credit", "merchant_name", "Rho-Bank Statement Credit", "rewards_earned", "0 points", "transaction_amount", b.fill("-${amount:money}"))
	b.set("transaction_id", "txn_"+b.digest("transaction:{user_id}:STATEMENT_CREDIT:{reason}:{amount:money}:{category}", 12))
	b.require(b.insert("credit_card_transaction_history", "transaction_id", `transaction_id user_id credit_card_account_id credit_card_type:N/A merchant_name
		transaction_amount transaction_date=today category status:COMPLETED rewards_earned credit_reason=reason`),
		"Failed to apply statement credit. Transaction ID '{transaction_id}' may already exist.")
	return "Statement credit applied successfully.\n\nExecuted: {tool}" + bullets("Transaction ID: {transaction_id}", "User ID: {user_id}",
		"Account: {credit_card_account_id}", "Credit Amount: ${amount:money}", "Reason: {reason:title}", "Date: {today}")
}

func flagAccount(b *teller) string {
	b.needListed(cardAndUser+" flag_type expiration_date reason", inBrackets)
	b.choose("flag_type", "annual_fee_waived promotional_apr rewards_bonus other")
	b.choose("reason", "retention_offer loyalty_benefit promotional error_correction other")
	b.requireCreditCard()
	b.set("flag_id", "ccflag_"+b.digest("account_flag:{credit_card_account_id}:{flag_type}:{expiration_date}", 12))
	b.require(b.insert("credit_card_account_flags", "flag_id", "flag_id "+cardAndUser+" flag_type effective_date=today expiration_date reason applied_at=today status:ACTIVE"),
		"Failed to apply account flag. Flag ID '{flag_id}' may already exist.")
	return "Account flag applied successfully!" + bullets("Flag ID: {flag_id}", "Account: {credit_card_account_id}", "User ID: {user_id}",
		"Flag Type: {flag_type:title}", "Effective Date: {today}", "Expiration Date: {expiration_date}", "Reason: {reason:title}")
}

func dollarsIn(record *py.Dict, name string) float64 {
	return sumOrZero(moneySigns.Replace(py.Str(record.Peek(name))))
}

func payCreditCard(b *teller) string {
	b.needListed("user_id checking_account_id credit_card_account_id amount?", inBrackets)
	amount := b.number("amount", "Invalid payment amount. Must be a positive number.")
	b.require(amount > 0, "Payment amount must be a positive number.")
	account := b.find("accounts", "checking_account_id", "Checking account")
	b.requireOwner(account, "checking_account_id", "Checking account")
	b.require(account.Peek("class") == "checking", "Account '{checking_account_id}' is not a checking account.")
	held := balanceOf(account)
	b.set("held", held)
	b.require(amount <= held, "Insufficient funds in checking account. Available balance: ${held:money}, requested payment: ${amount:money}.")
	card := b.ownCreditCard()
	owed := dollarsIn(card, "current_balance")
	b.set("owed", owed)
	b.require(amount <= owed, "Payment amount (${amount:money}) exceeds credit card balance (${owed:money}). Please specify an amount up to the outstanding balance.")
	b.set("held", held-amount, "owed", owed-amount)
	account.Set("current_holdings", b.fill("{held:money}")) // some tools write a $ and some do not
	card.Set("current_balance", b.fill("${owed:money}"))
	return "Payment processed successfully!" + bullets("Payment Amount: ${amount:money}", "From Checking Account: {checking_account_id}",
		"To Credit Card Account: {credit_card_account_id}", "New Checking Balance: ${held:money}", "New Credit Card Balance: ${owed:money}") + "\nThe payment has been applied immediately."
}

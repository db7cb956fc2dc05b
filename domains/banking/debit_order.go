package banking

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/trialtape/trialtape/domains/py"
)

const debitOrder = "account_id user_id delivery_option delivery_fee? card_design design_fee? shipping_address"

// A fee is one part of what an order costs.
type fee struct {
	name   string
	amount float64
	shown  string
}

func (b *teller) readFees() (fees []fee, total float64) {
	for _, part := range [][2]string{{"Delivery", "delivery_fee"}, {"Design", "design_fee"}} {
		if b.get(part[1]) != nil {
			amount := b.number(part[1], part[1]+" must be a number.")
			fees, total = append(fees, fee{part[0], amount, py.Str(amount)}), total+amount
		}
	}
	// An excess fee that is no number is stored as the integer 0, and an absent one as 0.0.
	excess := py.Value(0.0)
	if b.is("excess_replacement_fee") && py.Try(func() { excess = toFloat(b.get("excess_replacement_fee")) }) != nil {
		excess = 0
	}
	b.set("excess_replacement_fee", excess)
	fees = append(fees, fee{"Excess Replacement", py.Float(excess), fmt.Sprintf("%.0f", py.Float(excess))})
	return slices.DeleteFunc(fees, func(f fee) bool { return f.amount <= 0 }), total + py.Float(excess)
}

func itemise(fees []fee, separator string) string {
	var parts []string
	for _, f := range fees {
		parts = append(parts, f.name+separator+"$"+f.shown)
	}
	return strings.Join(parts, ", ")
}

func (b *teller) chooseInUpperCase(name, choices string) {
	b.set(name, strings.ToUpper(text(b.get(name))))
	b.choose(name, choices)
}

func orderDebitCard(b *teller) string {
	fees, total := b.readFees()
	b.needListed(debitOrder, asRequired)
	b.chooseInUpperCase("delivery_option", "STANDARD EXPEDITED RUSH")
	b.chooseInUpperCase("card_design", "CLASSIC PREMIUM CUSTOM")
	account := b.find("accounts", "account_id", "Account")
	cards := b.rowsWith("debit_cards", "account_id", b.get("account_id"))
	held := sumOrZero(strings.ReplaceAll(py.Str(account.Peek("current_holdings")), ",", "")) // so a balance with a $ reads as 0
	b.set("class", account.Peek("class"), "status", account.Peek("status"), "held", held, "total_fee", total, "left", held-total)
	b.require(b.get("class") == "checking", "Debit cards can only be ordered for checking accounts. Account '{account_id}' is a {class} account.")
	b.require(b.get("status") == "OPEN", "Account must be OPEN. Account '{account_id}' has status: {status}")
	b.requireOwner(account, "account_id", "Account")
	b.require(held >= 25, "Account must have a minimum balance of $25. Current balance: ${held:money}")
	b.require(!anyHas(b.rowsWith("debit_card_orders", "account_id", b.get("account_id")), "status", "PENDING"), "There is already a pending debit card order for account '{account_id}'.")
	b.require(!anyHas(cards, "status", "ACTIVE"), "Account '{account_id}' already has an active debit card. Maximum 1 active card per checking account.")
	b.require(held >= total, "Insufficient funds for fees. Total fees: ${total_fee:money}. Current balance: ${held:money}")

	order := b.digest("debit_card_order:{account_id}:{user_id}:{delivery_option}", 12)
	b.set("order_id", "dcord_"+order, "expected_delivery", map[py.Value]string{"STANDARD": "7-10", "EXPEDITED": "3-5", "RUSH": "1-2"}[b.get("delivery_option")]+" business days")
	b.require(b.insert("debit_card_orders", "order_id", `order_id account_id user_id delivery_option card_design shipping_address delivery_fee design_fee
		excess_replacement_fee total_fee order_date=today expected_delivery status:PENDING`), "Failed to create debit card order. Order may already exist.")
	if total > 0 {
		account.Set("current_holdings", money(held-total))
		b.set("transaction_id", "btxn_dcfee_"+order[4:], "description", "DEBIT CARD ORDER FEE - "+itemise(fees, " "), "amount", -total)
		b.insert(bankTransactions, "transaction_id", "transaction_id account_id date=today description amount type:debit_card_fee status:posted")
	}
	b.issueCard(cards)
	return "Debit Card Order Confirmed\nOrder ID: {order_id}\nCard ID: {card_id}\nLinked Account: {account_id}\nDelivery Option: {delivery_option}\nCard Design: {card_design}\n" +
		"Shipping Address: {shipping_address}\nExpected Delivery: {expected_delivery}\n\n" +
		"Note: Card will arrive with status PENDING. Customer must call to activate after receiving the card.\nTotal Fees: " +
		either(total > 0, "${total_fee:money} ("+itemise(fees, ": ")+") - CHARGED to account {account_id}\nNew Account Balance: ${left:money}", "$0 (No additional charges)")
}

func (b *teller) issueCard(earlier []row) {
	b.set("card_id", "dbc_"+b.digest("debit_card:{account_id}:{user_id}:{today}", 12))
	digits := func(purpose string, count int) string {
		found := digitsOf(b.digest("card_details:{card_id}:"+purpose, 2*count))
		return fmt.Sprintf("%0*s", count, found[:min(count, len(found))])
	}
	reason := either(earlier == nil, "new_account", "first_card")
	// Only the first closed card says why another is needed.
	if at := slices.IndexFunc(earlier, func(card row) bool { return card.Peek("status") == "CLOSED" }); at >= 0 && among(earlier[at].Peek("closure_reason"), "lost stolen fraud fraud_suspected") {
		reason = strings.TrimSuffix(text(earlier[at].Peek("closure_reason")), "_suspected")
	}
	b.set("last_4_digits", digits("last4", 4), "cvv", digits("cvv", 3), "issue_reason", reason,
		"cardholder_name", cases.Upper(language.Und).String(text(field(b.lookUp("users", b.get("user_id")), "name", "CARDHOLDER"))))
	b.insert("debit_cards", "card_id", "card_id account_id user_id cardholder_name last_4_digits cvv status:PENDING issue_date=today expiration_date:11/30/2029 card_design issue_reason")
}

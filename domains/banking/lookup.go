package banking

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

func lookupTools() []domains.Tool {
	const card = "credit_card_account_id"
	history := func(name, param, table, done, heading, none string) domains.Tool {
		return read(name, param, func(b *teller) string {
			b.need(param, "Missing required parameter: "+param)
			b.setRows("rows", table, param, "\n"+none)
			return done + "\n\nExecuted: {tool}\n" + heading + " {" + param + "}:\n{rows}"
		})
	}
	return []domains.Tool{
		history("get_debit_dispute_status_7483", "user_id", "debit_card_disputes", "Debit card dispute history retrieved successfully.",
			"Debit card dispute history for user", "No debit card disputes found for this user."),
		history("get_user_dispute_history_7291", "user_id", "transaction_disputes", "User transaction dispute history retrieved successfully.",
			"Transaction dispute history for user", "No transaction disputes found for this user."),
		history("get_pending_replacement_orders_5765", card, "credit_card_orders", "Pending replacement orders check completed.",
			"Replacement orders for credit card account", "No pending replacement orders found for this credit card account."),
		history("get_closure_reason_history_8293", card, "credit_card_closure_reasons", "Closure reason history retrieved successfully.",
			"Closure reason history for credit card account", "No closure reason records found for this credit card account."),
		history("get_credit_limit_increase_history_4829", card, "credit_limit_increase_requests", "Credit limit increase history retrieved.",
			"Credit limit increase history for account", "No credit limit increase requests found for this account."),
		read("get_all_user_accounts_by_user_id_3847", "user_id", func(b *teller) string {
			b.need("user_id", "Missing required parameter: user_id")
			b.setRows("bank", "accounts", "user_id", "  No bank accounts found.")
			b.setRows("credit", "credit_card_accounts", "user_id", "  No credit card accounts found.")
			return "User accounts retrieved successfully.\n\nExecuted: {tool}\nAccounts for user {user_id}:\n\nBank Accounts:\n{bank}\n\nCredit Card Accounts:\n{credit}"
		}),
		read("get_payment_history_6183", card+" months", paymentHistory),
		read("get_bank_account_transactions_9173", "account_id", statement),
		read("get_debit_cards_by_account_id_7823", "account_id", debitCards),
		read("get_atm_deposit_images_8473", "transaction_id", depositImages),
	}
}

func (b *teller) setRows(variable, table, param, none string) {
	rows, found := b.search(table, param, param)
	b.set(variable, either(found, rows, none))
}

// newestFirst keeps the order of rows with one date.
func newestFirst(rows []row, dateOf func(*py.Dict) string) {
	slices.SortStableFunc(rows, func(a, b row) int { return strings.Compare(dateOf(b.Dict), dateOf(a.Dict)) })
}

func textField(name string) func(*py.Dict) string {
	return func(record *py.Dict) string {
		text, _ := record.Peek(name).(string)
		return text
	}
}

func paymentHistory(b *teller) string {
	const invalid = "Invalid months value. Must be a positive integer."
	b.needListed("credit_card_account_id months?", inBrackets)
	written, isText := b.get("months").(string)
	b.require(!isText || !strings.ContainsAny(written, ".eEnN"), invalid)
	months := int(min(b.number("months", invalid), math.MaxInt32))
	b.require(months > 0, "months must be a positive integer.")
	payments := b.rowsWith("payment_history", "credit_card_account_id", b.get("credit_card_account_id"))
	if payments == nil {
		return "No payment history found for account '{credit_card_account_id}'."
	}
	newestFirst(payments, textField("payment_date")) // by its text, which is not the calendar's order
	lines, streak := "", 0
	for i, payment := range payments[:min(months, len(payments))] {
		if streak == i && payment.Peek("status") == "ON_TIME" {
			streak++
		}
		lines += py.Sprintf("\n\n  - Payment Date: %s\n    Amount: %s\n    Status: %s", payment.Peek("payment_date"), payment.Peek("amount"), payment.Peek("status"))
	}
	b.set("months", months, "streak", streak, "lines", lines)
	return "Payment history for account '{credit_card_account_id}' (last {months} months):\nConsecutive on-time payments: {streak}{lines}"
}

func statement(b *teller) string {
	const table = "bank_account_transaction_history"
	b.need("account_id", "Missing required parameter: account_id")
	b.find("accounts", "account_id", "Account")
	rows := b.rowsWith(table, "account_id", b.get("account_id"))
	newestFirst(rows, func(record *py.Dict) string {
		date, err := time.Parse(dateLayout+" 15:04:05", textField("date")(record))
		if err != nil {
			date, _ = time.Parse(dateLayout, textField("date")(record)) // one that cannot be read comes last
		}
		return date.Format(time.RFC3339)
	})
	b.set("rows", either(rows != nil, list(table, rows), "\nNo transactions found for this account."))
	return "Bank account transactions retrieved successfully.\n\nExecuted: {tool}\nTransactions for account {account_id}:\n{rows}"
}

func debitCards(b *teller) string {
	b.need("account_id", "Missing required parameter 'account_id'.")
	b.require(among(classOf(b.find("accounts", "account_id", "Account")), "checking business_checking"),
		"Account '{account_id}' is not a checking account. Debit cards are only available for checking accounts.")
	cards := b.rowsWith("debit_cards", "account_id", b.get("account_id"))
	for i, card := range cards {
		shown := py.NewDict("card_id", card.id)
		py.Merge(shown, card.Clone())
		for _, names := range [][2]string{{"last_4_digits", "card_number_last_4"}, {"issue_date", "date_issued"}, {"created_date", "date_issued"}} {
			if shown.Has(names[0]) && !shown.Has(names[1]) {
				shown.Set(names[1], shown.Peek(names[0]))
				shown.Delete(names[0])
			}
		}
		cards[i].Dict = shown
	}
	newestFirst(cards, textField("date_issued"))
	var all []py.Value
	for _, card := range cards {
		all = append(all, card.Dict)
	}
	b.set("cards", py.Format{Indent: 2}.Dumps(all))
	return either(all != nil, "{cards}", "No debit cards found for account '{account_id}'.")
}

func classOf(account *py.Dict) string { return strings.ToLower(text(field(account, "class", ""))) }

// depositImages leaves out the scans, which are data that the reference keeps in its source.
func depositImages(b *teller) string {
	b.need("transaction_id", "Missing required parameter: transaction_id")
	deposit := b.find("bank_account_transaction_history", "transaction_id", "Transaction")
	b.require(deposit.Peek("type") == "atm_deposit", "Transaction '{transaction_id}' is not an ATM deposit. This tool only works for ATM deposit transactions.")
	place := strings.ToUpper(textField("description")(deposit))
	b.require(strings.Contains(place, "RHO-BANK") || strings.Contains(place, "RHOBANK"), "Transaction '{transaction_id}' is from a third-party ATM. "+
		"Deposit images are only available for Rho-Bank ATM deposits. For third-party ATM disputes, a chargeback request must be submitted to the ATM network.")
	b.loose = true
	return "ATM Deposit Image Retrieval Results"
}

package banking

import (
	"slices"
	"strings"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

// A product is a credit card and the percentage that it pays back.
type product struct {
	name         string
	usual, bonus float64
	bonusOn      string // categories
}

var products = []product{
	{"Bronze Rewards Card", 1, 0, ""}, {"Silver Rewards Card", 1, 4, "Travel Software"}, {"Gold Rewards Card", 2.5, 0, ""},
	{"Platinum Rewards Card", 10, 0, ""}, {"Business Bronze Rewards Card", 1, 0, ""}, {"Business Silver Rewards Card", 1, 10, "Travel Software"},
	{"Green Rewards Card", 1, 3, "Sustainable"}, {"Business Gold Rewards Card", 1, 2.5, "Operations"},
	{"Business Platinum Rewards Card", 1.5, 4, "Travel Software Media"}, {"Silver Zoom Card", 1, 3, "Transportation"},
	{"Diamond Elite Card", 5, 0, ""}, {"EcoCard", 1, 5, "Green"}, {"Crypto-Cash Back", 2, 0, ""},
}

func productNames() (names []string) {
	for _, p := range products {
		names = append(names, p.name)
	}
	return names
}

func productOf(name py.Value) int {
	return slices.IndexFunc(products, func(p product) bool { return p.name == name })
}

const referralFields = "referral_id referrer_id=user_id referred_account_type=account_type referral_status:NO_PROGRESS date=today"

// customerTools are those that the user has from the start.
func customerTools() []domains.Tool {
	return []domains.Tool{
		write("apply_for_credit_card", "card_type customer_name annual_income:number rho_bank_subscription:boolean=false", applyForCard),
		write("submit_transaction", "user_id credit_card_type merchant_name amount:number category", purchase),
		write("submit_referral", "user_id account_type", func(b *teller) string {
			b.joinable("user_id account_type")
			b.set("referral_id", b.digest("referral:{user_id}:{account_type}", 16))
			return either(b.insert("referrals", "referral_id", referralFields),
				"Referral request submitted successfully!"+bullets("Referral ID: {referral_id}", "Referrer ID: {user_id}", "Account Type: {account_type}", "Status: NO_PROGRESS", "Date: {today}")+
					"\n\nShare your referral ID with the person you're referring. They will need to use this when applying for their account.",
				"Failed to submit referral: Record ID '{referral_id}' may already exist.")
		}),
		write("request_human_agent_transfer", "", func(b *teller) string {
			const table = "human_transfer_requests"
			b.set("request_number", strings.Count(list(table, b.where(table, nil)), "request_id")+1)
			b.set("request_id", b.fill("transfer_request_{request_number}"))
			b.insert(table, "request_id", "request_id request_number requested_at=today status:PENDING")
			return "Transfer request #{request_number} submitted.\nThe agent will process your request."
		}),
	}
}

func applyForCard(b *teller) string {
	b.require(productOf(b.get("card_type")) >= 0, "Invalid card_type '{card_type}'. Must be one of: "+py.Repr(py.Strings(slices.Sorted(slices.Values(productNames()))...)))
	b.number("annual_income", "Invalid annual_income. Must be a number.")
	b.set("application_id", b.digest("credit_card:{card_type}:{customer_name}:{annual_income}:{rho_bank_subscription}", 16))
	return either(b.insert("credit_card_applications", "application_id", "application_id card_type customer_name annual_income rho_bank_subscription status:PENDING date=today"),
		"Credit card application submitted:\nYour application has been successfully submitted. You will receive a decision within 5-7 business days via email.",
		"Failed to submit application: Record ID '{application_id}' may already exist.")
}

func purchase(b *teller) string {
	py.In(b.get("credit_card_type"), py.NewDict()) // a list or an object raises
	at := productOf(b.get("credit_card_type"))
	b.require(at >= 0, "Unknown credit card type '{credit_card_type}'. Available types: "+py.Repr(py.Strings(productNames()...)))
	b.set("transaction_amount", b.fill("${amount:money}"))
	b.joinable("user_id merchant_name category")
	rate := products[at].usual
	if among(b.get("category"), products[at].bonusOn) {
		rate = products[at].bonus
	}
	b.set("rate", rate, "rewards_earned", py.Str(int(py.Float(b.get("amount"))*rate))+" points",
		"transaction_id", "txn_"+b.digest("transaction:{user_id}:{credit_card_type}:{merchant_name}:{amount:money}:{category}", 12))
	return either(b.insert("credit_card_transaction_history", "transaction_id",
		"transaction_id user_id credit_card_type merchant_name transaction_amount transaction_date=today category status:COMPLETED rewards_earned"),
		"Transaction submitted successfully!"+bullets("Transaction ID: {transaction_id}", "User ID: {user_id}", "Card Type: {credit_card_type}", "Merchant: {merchant_name}",
			"Amount: {transaction_amount}", "Category: {category}", "Date: {today}", "Rewards Earned: {rewards_earned} ({rate}% cashback rate)\n"),
		"Failed to submit transaction: Record ID '{transaction_id}' may already exist.")
}

// given declares a tool that the agent must hand over first. Each use is logged, even of a read or one that is then refused.
func given(kind domains.Kind, name, params, done string, do func(*teller) string) domains.Tool {
	return tool(kind, name, params, func(b *teller) string {
		b.require(b.rowsWith("user_discoverable_tools", "tool_name", name) != nil,
			"Tool '{tool}' has not been given to you by the agent. The agent must first use `give_discoverable_user_tool` to give this tool to you.")
		heading := done + b.executed(params)
		b.set("arguments", b.pick(params), "sorted", py.Format{SortKeys: true}.Dumps(b.pick(params)))
		b.set("id", b.digest("user_discoverable_tool_call:{tool}:{sorted}", 16))
		b.insert("user_discoverable_tool_calls", "id", "tool_name=tool arguments called_at=today status:CALLED")
		return heading + do(b)
	})
}

func givenTools() []domains.Tool {
	return []domains.Tool{
		given(domains.Write, "submit_cash_back_dispute_0589", "user_id transaction_id", "Cash back dispute submitted successfully. Your case has been queued for review.", disputeCashBack),
		given(domains.Write, "deposit_check_3847", "account_id check_amount", "Check deposited successfully. Funds will be available according to your account's deposit policy.", depositCheck),
		given(domains.Write, "get_referral_link", "user_id card_name", "Referral link generated successfully. Share this link with the person you want to refer.", func(b *teller) string {
			b.set("referral_id", b.digest("referral_link:{user_id}:{card_name}", 16), "account_type", b.get("card_name"))
			return either(b.insert("referrals", "referral_id", referralFields),
				"Referral ID: {referral_id}\nReferral link: https://rhobank.com/refer/{referral_id}", "Note: A referral link for this card may have already been generated.")
		}),
		given(domains.Read, "get_card_last_4_digits", "credit_card_account_id", "Card information retrieved successfully.", func(b *teller) string {
			b.requireCreditCard()
			return "Last 4 digits of card: " + (digitsOf(b.digest("card_last4:{credit_card_account_id}", 64)) + "0000")[:4]
		}),
	}
}

func disputeCashBack(b *teller) string {
	settings, _ := b.peekTable("task_config").Peek("dispute_settings").(*py.Dict)
	resolved := py.Truth(settings.Peek("auto_resolve_disputes"))
	b.nameDispute()
	if !b.insert("cash_back_disputes", "dispute_id", "dispute_id user_id transaction_id submitted_at=today "+either(resolved, "status:RESOLVED resolution:APPROVED", "status:SUBMITTED")) {
		return "Note: Dispute may have already been submitted for this transaction."
	}
	return "Dispute ID: {dispute_id}\nStatus: " + either(resolved,
		"RESOLVED - The dispute has been reviewed and approved. The transaction rewards need to be updated.", "SUBMITTED - Your dispute has been queued for review.")
}

func depositCheck(b *teller) string {
	amount := b.number("check_amount", "Invalid check amount '{check_amount}'. Must be a number.")
	b.require(amount > 0, "Check amount must be positive.")
	account := b.find("accounts", "account_id", "Account")
	b.require(isOpen(account), "Account '{account_id}' is not active.")
	b.set("before", balanceOf(account), "after", "$"+money(balanceOf(account)+amount))
	b.update(account, "current_holdings=after")
	return "Check deposit processed!" + bullets("Account: {account_id}", "Check Amount: ${check_amount:money}", "Previous Balance: ${before:money}", "New Balance: {after}")
}

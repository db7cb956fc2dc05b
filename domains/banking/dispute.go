package banking

import (
	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

const (
	disputedPurchase = "card_last_4_digits full_name phone email address contacted_merchant purchase_date issue_noticed_date dispute_reason resolution_requested"
	disputedDebit    = `transaction_id account_id card_id user_id dispute_category transaction_date discovery_date disputed_amount transaction_type
		card_in_possession pin_compromised contacted_merchant police_report_filed written_statement_provided provisional_credit_eligible`
	filedAlready = "Dispute may have already been filed for this transaction."
)

func disputeTools() []domains.Tool {
	return []domains.Tool{
		write("file_credit_card_transaction_dispute_4829", "transaction_id card_action user_id "+disputedPurchase+" eligible_for_provisional_credit partial_refund_amount=null", disputeCredit),
		write("file_debit_card_transaction_dispute_6281", disputedDebit+" customer_max_liability_amount card_action", disputeDebit),
		write("update_transaction_rewards_3847", "transaction_id new_rewards_earned", func(b *teller) string {
			b.need("transaction_id new_rewards_earned", missing)
			b.update(b.find("credit_card_transaction_history", "transaction_id", "Transaction"), "rewards_earned=new_rewards_earned")
			return "Transaction rewards updated successfully." + b.executed("transaction_id new_rewards_earned") +
				"Transaction updated:" + bullets("Transaction ID: {transaction_id}", "New Rewards: {new_rewards_earned}")
		}),
	}
}

func (b *teller) nameDispute() {
	b.set("dispute_id", "dsp_"+b.digest("dispute:{user_id}:{transaction_id}", 12))
}

func disputeCredit(b *teller) string {
	b.need("transaction_id user_id", missing)
	b.choose("card_action", "keep_active cancel_and_reissue")
	b.choose("dispute_reason", `unauthorized_fraudulent_charge duplicate_charge incorrect_amount goods_services_not_received
		goods_services_not_as_described canceled_subscription_still_charging refund_never_processed`)
	b.choose("resolution_requested", "full_refund partial_refund")
	b.require(b.get("resolution_requested") != "partial_refund" || b.get("partial_refund_amount") != nil, "partial_refund_amount is required when resolution_requested is 'partial_refund'.")
	b.nameDispute()
	b.require(b.insert("transaction_disputes", "dispute_id", "dispute_id transaction_id user_id card_action "+disputedPurchase+
		" partial_refund_amount eligible_for_provisional_credit provisional_credit_given=eligible_for_provisional_credit submitted_at=today status:SUBMITTED"), filedAlready)
	// An amount given as text raises only here, once the dispute is stored.
	return "Credit card transaction dispute filed successfully. A case has been opened and will be reviewed within 10 business days.\n\nExecuted: {tool}\n" +
		"Dispute ID: {dispute_id}\nTransaction: {transaction_id}\nReason: {dispute_reason:title}\nResolution Requested: {resolution_requested:title}\n" +
		when(b.is("partial_refund_amount"), "Partial Refund Amount: ${partial_refund_amount:money}\n") + "Provisional Credit: " +
		either(b.is("eligible_for_provisional_credit"), "ELIGIBLE - Credit will be applied within 2 business days.", "Not eligible at this time.")
}

func disputeDebit(b *teller) string {
	b.need("transaction_id account_id card_id user_id dispute_category transaction_date discovery_date disputed_amount transaction_type pin_compromised card_action", missing)
	b.need("customer_max_liability_amount?", "customer_max_liability_amount is required.")
	b.need("card_in_possession? contacted_merchant? police_report_filed? written_statement_provided?",
		"card_in_possession, contacted_merchant, police_report_filed, and written_statement_provided are required boolean fields.")
	b.choose("dispute_category", `unauthorized_transaction atm_cash_discrepancy atm_deposit_not_credited duplicate_charge incorrect_amount
		goods_services_not_received recurring_charge_after_cancellation card_present_fraud card_not_present_fraud`)
	b.choose("transaction_type", "pin_purchase signature_purchase online_purchase atm_withdrawal atm_deposit recurring_payment person_to_person")
	b.choose("pin_compromised", "yes_shared yes_observed no unknown")
	b.choose("card_action", "keep_active freeze_pending_investigation close_and_reissue")
	b.require(positive(b.get("disputed_amount")), "disputed_amount must be a positive number.")
	b.nameDispute()
	b.set("is_fraud_category", among(b.get("dispute_category"), "unauthorized_transaction card_present_fraud card_not_present_fraud"),
		"pin_shared_voluntarily", b.get("pin_compromised") == "yes_shared")
	credited := b.is("provisional_credit_eligible")
	if credited {
		b.set("provisional_credit_amount", b.get("disputed_amount"))
	}
	b.require(b.insert("debit_card_disputes", "dispute_id", "dispute_id "+disputedDebit+` provisional_credit_issued=provisional_credit_eligible provisional_credit_amount
		customer_max_liability_amount card_action is_fraud_category pin_shared_voluntarily submitted_at=today status:OPEN`), filedAlready)
	return "Dispute ID: {dispute_id}\nTransaction: {transaction_id}\nAccount: {account_id}\nCategory: {dispute_category:title}\n" +
		"Disputed Amount: ${disputed_amount:money}\nCard Action: {card_action:title}\nProvisional Credit: " +
		either(credited, "ISSUED - ${disputed_amount:money} credited within 10 business days per Regulation E.", "Not eligible - see Debit Card Provisional Credit Guidelines for details.") +
		when(b.is("pin_shared_voluntarily"), "\nWARNING: Customer indicated PIN was shared voluntarily. This may affect liability determination.") +
		when(b.is("is_fraud_category") && !b.is("police_report_filed") && py.Less(500, b.get("disputed_amount")),
			"\nRECOMMENDATION: For fraud disputes over $500, filing a police report is recommended.")
}

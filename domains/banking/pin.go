package banking

import (
	"slices"
	"strings"
	"unicode"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

// An activation is one of three tools, each for cards issued for certain reasons.
type activation struct {
	tool, reasons string
	retires       string // the fields set in the account's other active cards
	why           string
	answer        func(b *teller) string
}

const activated = "\nStatus: ACTIVE\nActivation Date: {today}\n\n"

var activations = []activation{
	{"activate_debit_card_8291", "new_account first_card", "status:DEACTIVATED deactivated_date=today", "New card activated", func(b *teller) string {
		return "New Debit Card Activation Successful\nCard ID: {card_id}" + activated + "Your card is now ready to use at any ATM or point of sale terminal.\n" +
			"For security, please sign the back of your card." + when(b.is("retired"), "\n\nNote: Previous card(s) have been deactivated: {retired}")
	}},
	{"activate_debit_card_8292", "lost stolen fraud", "status:DEACTIVATED deactivated_date=today", "Replacement card activated ({reason})", func(b *teller) string {
		return "Replacement Debit Card Activation Successful\nCard ID: {card_id}\nReplacement Reason: {reason:title}" + activated + "Your replacement card is now ready to use.\n\n" +
			"IMPORTANT SECURITY REMINDERS:\n- Please review your recent transactions for any unauthorized charges\n- Report any suspicious activity immediately" +
			when(b.get("reason") == "fraud", "\n- Since fraud was suspected, we recommend changing your online banking password") +
			when(b.is("retired"), "\n\nPrevious card(s) have been deactivated for security: {retired}")
	}},
	{"activate_debit_card_8293", "expired damaged upgrade bank_reissue", "status:GRACE_PERIOD grace_period_ends=today", "Reissued card activated ({reason})", func(b *teller) string {
		return "Reissued Debit Card Activation Successful\nCard ID: {card_id}\nReissue Reason: {reason:title}" + activated + "Your reissued card is now ready to use." +
			when(b.is("retired"), "\n\nNote: Your previous card(s) ({retired}) will remain active for 24 hours as a grace period.\nAfter 24 hours, the old card(s) will be automatically deactivated.") +
			when(among(b.get("reason"), "expired bank_reissue"), "\n\nReminder: If your card number changed, please update any recurring payments with your new card details.")
	}},
}

const (
	activationParams = "card_id last_4_digits expiration_date cvv pin"
	pinChanged       = " Successfully\nCard ID: {card_id}\nPIN Changed: {today}\n\nThe new PIN is effective immediately.\n"
	pinAdvice        = "Customer can use the new PIN for ATM withdrawals and point-of-sale transactions.\n\nSecurity reminder: Never share your PIN with anyone."
)

func pinTools() []domains.Tool {
	tools := []domains.Tool{
		write("reset_debit_card_pin_6284", "card_id last_4_digits new_pin", resetPIN),
		write("change_debit_card_pin_6285", "card_id current_pin new_pin", changePIN),
	}
	for _, a := range activations {
		tools = append(tools, write(a.tool, activationParams, a.run))
	}
	return tools
}

func (b *teller) requireDigits(variable, noun string, count int) {
	digits := []rune(text(b.get(variable)))
	b.require(len(digits) == count && !slices.ContainsFunc(digits, func(c rune) bool { return !unicode.IsDigit(c) }), noun+" must be exactly "+py.Str(count)+" digits.")
}

func (b *teller) requireStrongPIN(variable string) {
	b.requireDigits(variable, "PIN", 4)
	pin := text(b.get(variable))
	b.require(!strings.Contains("0123456789 9876543210", pin), "PIN cannot be sequential (e.g., 1234). Please choose a more secure PIN.")
	b.require(len(slices.Compact([]rune(pin))) > 1, "PIN cannot be all the same digit (e.g., 1111). Please choose a more secure PIN.")
}

func (b *teller) requireLastDigits(card *py.Dict) {
	b.require(py.Equal(card.Peek("last_4_digits"), b.get("last_4_digits")), "Card verification failed. The last 4 digits do not match our records.")
}

// run checks neither the CVV nor the expiry date against the card.
func (a activation) run(b *teller) string {
	b.needListed(activationParams, asRequired)
	b.requireStrongPIN("pin")
	b.requireDigits("cvv", "CVV", 3)
	b.requireDigits("last_4_digits", "Last 4 digits", 4)
	card, right := b.debitCard(), "unknown"
	b.set("reason", field(card, "issue_reason", "new_account"))
	for _, other := range activations {
		if among(b.get("reason"), other.reasons) {
			right = other.tool
		}
	}
	b.require(right == a.tool, "Wrong activation tool. This card has issue_reason='{reason}'. Please use "+right+" instead of {tool}.")
	if b.get("status") == "PENDING" {
		b.requireLastDigits(card)
		b.requireOpenAccount(card, "activated")
	}
	others := b.where("debit_cards", py.NewDict("account_id", card.Peek("account_id"), "status", "ACTIVE"))
	b.wake(card, "PENDING", "activated")
	var retired []string
	b.set("deactivation_reason", b.fill(a.why))
	for _, other := range others {
		b.update(b.lookUp("debit_cards", other.id), a.retires+" deactivation_reason")
		retired = append(retired, other.id)
	}
	b.set("retired", strings.Join(retired, ", "))
	return a.answer(b)
}

func resetPIN(b *teller) string {
	b.needListed("card_id last_4_digits new_pin", asRequired)
	b.requireDigits("last_4_digits", "Last 4 digits", 4)
	b.requireStrongPIN("new_pin")
	card := b.debitCard()
	b.requireLastDigits(card)
	b.require(b.get("status") == "ACTIVE", "Cannot reset PIN. Card status is {status}. Only ACTIVE cards can have their PIN reset.")
	b.set("pin_locked", false, "pin_attempts_remaining", 3)
	b.update(card, "pin_last_changed=today pin_locked pin_attempts_remaining")
	return "Debit Card PIN Reset" + pinChanged + "Your card has been unlocked and is ready to use.\n" + pinAdvice
}

// changePIN takes any four digits for the current PIN.
func changePIN(b *teller) string {
	b.needListed("card_id current_pin new_pin", asRequired)
	b.requireDigits("current_pin", "Current PIN", 4)
	b.requireStrongPIN("new_pin")
	b.require(b.get("current_pin") != b.get("new_pin"), "New PIN must be different from current PIN.")
	card := b.debitCard()
	b.require(b.get("status") == "ACTIVE", "Cannot change PIN. Card status is {status}. Only ACTIVE cards can have their PIN changed.")
	b.update(card, "pin_last_changed=today")
	return "Debit Card PIN Changed" + pinChanged + pinAdvice
}

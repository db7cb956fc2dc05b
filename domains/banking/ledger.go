package banking

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/trialtape/trialtape/domains/py"
)

// peekTable is for reading only: it copies nothing.
func (b *teller) peekTable(name string) *py.Dict {
	return py.As[*py.Dict](py.As[*py.Dict](b.env.DB.Peek(name)).Peek("data"))
}

func (b *teller) table(name string) *py.Dict { return b.env.DB.Dict(name).Dict("data") }

// lookUp returns a record that may be changed, or nil.
func (b *teller) lookUp(table string, id py.Value) *py.Dict {
	if !py.In(id, b.peekTable(table)) {
		return nil
	}
	return b.table(table).Dict(id.(string))
}

// find refuses when the variable names no record. noun is what the refusal calls it.
func (b *teller) find(table, variable, noun string) *py.Dict {
	record := b.lookUp(table, b.get(variable))
	b.require(record != nil, noun+" '{"+variable+"}' not found.")
	return record
}

func (b *teller) requireOwner(record *py.Dict, variable, noun string) {
	b.require(py.Equal(record.Peek("user_id"), b.get("user_id")), noun+" '{"+variable+"}' does not belong to user '{user_id}'.")
}

// insert stores the fields of pick under the id in a variable, unless that is taken.
func (b *teller) insert(table, variable, fields string) bool {
	id := b.get(variable).(string)
	isNew := !b.peekTable(table).Has(id)
	if isNew {
		b.table(table).Set(id, b.pick(fields))
	}
	return isNew
}

// A row is a record, for reading only, and its id.
type row struct {
	id string
	*py.Dict
}

// where returns the rows that have every given field's value.
func (b *teller) where(table string, wanted *py.Dict) (rows []row) {
	for id, value := range b.peekTable(table).PeekAll() {
		record, matches := py.As[*py.Dict](value), true
		for field, want := range wanted.PeekAll() {
			matches = matches && py.Equal(record.Peek(field), want)
		}
		if matches {
			rows = append(rows, row{id, record})
		}
	}
	return rows
}

func (b *teller) rowsWith(table, field string, value py.Value) []row {
	return b.where(table, py.NewDict(field, value))
}

func anyHas(rows []row, field, choices string) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return among(r.Peek(field), choices) })
}

// search lists the rows whose field is the variable. The reference pastes the value into JSON
// text, so a quotation mark gives an error that its callers take for a find.
func (b *teller) search(table, field, variable string) (listing string, found bool) {
	wanted, err := py.ParseDict([]byte(`{"` + field + `": "` + py.Str(b.get(variable)) + `"}`))
	if err != nil {
		b.loose = true
		return "Error: Invalid JSON: " + err.Error(), true
	}
	rows := b.where(table, wanted)
	return list(table, rows), rows != nil
}

func list(table string, rows []row) string {
	if rows == nil {
		return "No records found in '" + table + "'."
	}
	var listing strings.Builder
	fmt.Fprintf(&listing, "Found %d record(s) in '%s':\n", len(rows), table)
	for i, r := range rows {
		fmt.Fprintf(&listing, "\n%d. Record ID: %s\n", i+1, r.id)
		for field, value := range r.PeekAll() {
			fmt.Fprintf(&listing, "   %s: %s\n", field, py.Str(value))
		}
	}
	return listing.String()
}

// requireCreditCard goes by the account_id field, where other tools go by the key.
func (b *teller) requireCreditCard() {
	_, found := b.search("credit_card_accounts", "account_id", "credit_card_account_id")
	b.require(found, "Credit card account '{credit_card_account_id}' not found.")
}

func (b *teller) ownCreditCard() *py.Dict {
	card := b.find("credit_card_accounts", "credit_card_account_id", "Credit card account")
	b.requireOwner(card, "credit_card_account_id", "Credit card account")
	return card
}

// field is dict.get with a default.
func field(record *py.Dict, name string, fallback py.Value) py.Value {
	if record.Has(name) {
		return record.Peek(name)
	}
	return fallback
}

var moneySigns = strings.NewReplacer("$", "", ",", "")

func balanceOf(account *py.Dict) float64 {
	switch value := field(account, "current_holdings", field(account, "balance", 0)).(type) {
	case string:
		return toFloat(moneySigns.Replace(value))
	case nil, []py.Value, *py.Dict:
		return 0
	default:
		return py.Float(value)
	}
}

// sumOrZero reads text that may be no number.
func sumOrZero(text string) (sum float64) {
	_ = py.Try(func() { sum = toFloat(text) }) // it stays 0
	return sum
}

func isOpen(account *py.Dict) bool { return among(account.Peek("status"), "ACTIVE OPEN") }

const dateLayout = "1/2/2006"

// ageOf returns the days since an account was opened, and false where its date cannot be read.
func ageOf(account *py.Dict) (int, bool) {
	opened, err := time.Parse(dateLayout, py.Str(account.Peek("date_opened")))
	now, _ := time.Parse(dateLayout, today) // a constant
	if err != nil {
		return 0, false
	}
	return int(math.Floor(now.Sub(opened).Hours() / 24)), true
}

// whole returns false for a number that is not one.
func whole(number float64) (int, bool) {
	return int(number), number == math.Trunc(number) && math.Abs(number) < 1<<62
}

func digitsOf(text string) string {
	return strings.Map(func(c rune) rune {
		if c < '0' || c > '9' {
			return -1
		}
		return c
	}, text)
}

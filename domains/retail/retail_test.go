package retail_test

import (
	"testing"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/internal/vectors"
	"github.com/trialtape/trialtape/domains/retail"
)

const (
	address = `{"address1": "1 Elm St", "address2": "", "city": "Reno", "country": "USA", "state": "NV", "zip": "89501"}`
	users   = `{"ada_1": {"user_id": "ada_1", "name": {"first_name": "Ada", "last_name": "Park"}, "email": "ada@example.com", "address": ` + address + `,
		"payment_methods": {"gift_card_1": {"source": "gift_card", "id": "gift_card_1", "balance": 10.0}}, "orders": ["#W1"]}}`
	orders = `{"#W1": {"order_id": "#W1", "user_id": "ada_1", "address": ` + address + `, "items": [], "status": "pending", "fulfillments": [],
		"payment_history": [{"transaction_type": "payment", "amount": 20.5, "payment_method_id": "gift_card_1"}]}}`
)

func TestBothVersionsRefundACancelledOrderOnce(t *testing.T) {
	for _, env := range []*domains.Env{
		vectors.OwnEnv(t, retail.LoadTau1, map[string]string{"wiki.md": "Be kind.", "data/users.json": users, "data/orders.json": orders, "data/products.json": "{}"}),
		vectors.OwnEnv(t, retail.LoadTau2, map[string]string{"policy.md": "Be kind.", "db.json": `{"products": {}, "users": ` + users + `, "orders": ` + orders + `}`}),
	} {
		const cancel = `cancel_pending_order{"order_id": "#W1", "reason": `
		vectors.Expect(t, env, `find_user_id_by_email{"email": "ADA@example.com"}`, "ada_1")
		vectors.Expect(t, env, cancel+`"too slow"}`, "nvalid reason")
		vectors.ExpectChanges(t, env)
		vectors.Expect(t, env, cancel+`"no longer needed"}`, `"refund"`)
		vectors.Expect(t, env, cancel+`"no longer needed"}`, "cannot be cancelled")
		vectors.Expect(t, env, `get_user_details{"user_id": "ada_1"}`, `"balance": 30.5`)
	}
}

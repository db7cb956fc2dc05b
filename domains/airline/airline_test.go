package airline_test

import (
	"testing"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/airline"
	"github.com/trialtape/trialtape/domains/internal/vectors"
)

const (
	users = `{"ada_1": {"user_id": "ada_1", "name": {"first_name": "Ada", "last_name": "Park"}, "email": "ada@example.com", "dob": "1990-01-01",
		"address": {"address1": "1 Elm St", "address2": "", "city": "Reno", "country": "USA", "state": "NV", "zip": "89501"},
		"payment_methods": {"gift_card_1": {"source": "gift_card", "id": "gift_card_1", "amount": 60}},
		"saved_passengers": [], "membership": "regular", "reservations": ["AAA111"]}}`
	reservations = `{"AAA111": {"reservation_id": "AAA111", "user_id": "ada_1", "origin": "RNO", "destination": "BOI", "flight_type": "one_way", "cabin": "economy",
		"flights": [], "passengers": [], "payment_history": [{"payment_id": "gift_card_1", "amount": 90}], "created_at": "2024-05-01T10:00:00",
		"total_baggages": 0, "nonfree_baggages": 0, "insurance": "no"}}`
)

func TestBothVersionsChargeForBagsAndRefundACancellation(t *testing.T) {
	for _, env := range []*domains.Env{
		vectors.OwnEnv(t, airline.LoadTau1, map[string]string{"wiki.md": "Be kind.", "data/users.json": users, "data/reservations.json": reservations, "data/flights.json": "{}"}),
		vectors.OwnEnv(t, airline.LoadTau2, map[string]string{"policy.md": "Be kind.", "db.json": `{"flights": {}, "users": ` + users + `, "reservations": ` + reservations + `}`}),
	} {
		const bags = `update_reservation_baggages{"reservation_id": "AAA111", "total_baggages": 2, "payment_id": "gift_card_1", "nonfree_baggages": `
		vectors.Expect(t, env, bags+`2}`, "balance is not enough")
		vectors.ExpectChanges(t, env)
		vectors.Expect(t, env, bags+`1}`, `"amount": 50`)
		vectors.Expect(t, env, `cancel_reservation{"reservation_id": "AAA111"}`, `"amount": -90`)
		vectors.Expect(t, env, `get_reservation_details{"reservation_id": "AAA111"}`, `"status": "cancelled"`)
		vectors.Expect(t, env, `calculate{"expression": "(90 + 50) / 3"}`, "46.67")
	}
}

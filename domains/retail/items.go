package retail

import (
	"slices"
	"strings"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

// In all three tools here, an empty list of items succeeds and changes the status.

func (r retail) returnItems(env *domains.Env, args *py.Dict) (py.Value, error) {
	order, err := r.orderIn(env, args, delivered, "returned")
	if err != nil {
		return nil, err
	}
	id := args.Get("payment_method_id")
	method, err := r.paymentMethod(env, order, id)
	if err != nil {
		return nil, err
	}
	history := order.List("payment_history")
	if !isGiftCard(method) && (len(history) == 0 || !py.Equal(id, py.Item(history[0], "payment_method_id"))) {
		return nil, r.Refuse(r.Pick("payment method should be either the original payment method or a gift card", "payment method should be the original payment method"))
	}
	if _, lacking := lacks(order, args.Get("item_ids")); lacking {
		return nil, r.Refuse("some item not found")
	}
	order.Set("status", "return requested")
	order.Set("return_items", sorted(args.Get("item_ids")))
	order.Set("return_payment_method_id", id)
	return order, nil
}

func (r retail) exchangeItems(env *domains.Env, args *py.Dict) (py.Value, error) {
	order, err := r.orderIn(env, args, delivered, "exchanged")
	if err != nil {
		return nil, err
	}
	rules := swapRules{lacking: r.Pick("%s not found", "Number of %s not found."), fullStop: r.Pick("", ".")}
	_, difference, err := r.priceSwaps(env, order, args, rules)
	if err != nil {
		return nil, err
	}
	difference = py.Round(difference, 2)
	id := args.Get("payment_method_id")
	method, err := r.paymentMethod(env, order, id)
	if err != nil {
		return nil, err
	}
	if cannotCover(method, difference) {
		return nil, r.Refuse("insufficient gift card balance to pay for the price difference")
	}
	order.Set("status", "exchange requested")
	order.Set("exchange_items", sorted(args.Get("item_ids")))
	order.Set("exchange_new_items", sorted(args.Get("new_item_ids")))
	order.Set("exchange_payment_method_id", id)
	order.Set("exchange_price_difference", difference)
	return order, nil
}

func (r retail) modifyItems(env *domains.Env, args *py.Dict) (py.Value, error) {
	order, err := r.orderIn(env, args, pending, "modified")
	if err != nil {
		return nil, err
	}
	swaps, difference, err := r.priceSwaps(env, order, args, swapRules{lacking: "%s not found", mustDiffer: r.Tau2})
	if err != nil {
		return nil, err
	}
	id := args.Get("payment_method_id")
	method, err := r.paymentMethod(env, order, id)
	if err != nil {
		return nil, err
	}
	if cannotCover(method, difference) {
		return nil, r.Refuse("insufficient gift card balance to pay for the new item")
	}
	// Unlike an exchange's, this difference is stored unrounded.
	if py.Less(0, difference) {
		r.transact(order, method, "payment", difference, id)
	} else {
		r.transact(order, method, "refund", py.Sub(0, difference), id)
	}
	for _, swap := range swaps {
		variant := swap.variant
		if r.Tau2 { // every item takes the last new item's price and options
			variant = swaps[len(swaps)-1].variant
		}
		// The first match may be an item that an earlier swap has just written.
		item := itemIn(order, swap.from)
		item.Set("item_id", swap.to)
		item.Set("price", variant.Get("price"))
		item.Set("options", py.Clone(variant.Get("options")))
	}
	order.Set("status", itemsModified)
	return order, nil
}

// swapRules is what differs between an exchange and a modification.
type swapRules struct {
	lacking, fullStop string // wording
	mustDiffer        bool   // an item may not be swapped for itself
}

type swap struct {
	from, to py.Value
	variant  *py.Dict
}

// priceSwaps checks item_ids against new_item_ids, and returns what the new items cost beyond the old.
func (r retail) priceSwaps(env *domains.Env, order, args *py.Dict, rules swapRules) (swaps []swap, difference py.Value, err error) {
	from, to := args.Get("item_ids"), args.Get("new_item_ids")
	if id, lacking := lacks(order, from); lacking {
		return nil, nil, py.Refuse(rules.lacking, id)
	}
	if py.Len(from) != py.Len(to) {
		return nil, nil, r.Refuse("the number of items to be exchanged should match" + rules.fullStop)
	}
	difference = 0
	for i, oldID := range py.Iter(from) {
		newID := py.Iter(to)[i]
		if rules.mustDiffer && py.Equal(oldID, newID) {
			return nil, nil, py.Refuse("The new item id should be different from the old item id")
		}
		item := itemIn(order, oldID)
		product, err := r.product(env, item.Get("product_id"))
		if err != nil {
			return nil, nil, err
		}
		variant := py.Record(product.Dict("variants"), newID)
		if variant == nil && r.Tau2 {
			return nil, nil, py.Refuse("Variant not found")
		}
		if !py.Truth(variant.Get("available")) {
			return nil, nil, r.Refuse("new item %s not found or available", newID)
		}
		difference = py.Add(difference, py.Sub(variant.Get("price"), item.Get("price")))
		swaps = append(swaps, swap{oldID, newID, variant})
	}
	return swaps, difference, nil
}

// lacks returns the first id that is asked for more often than the order holds it.
func lacks(order *py.Dict, ids py.Value) (py.Value, bool) {
	var held []py.Value
	for _, item := range order.List("items") {
		held = append(held, py.Item(item, "item_id"))
	}
	asked := py.Iter(ids)
	if _, isDict := ids.(*py.Dict); isDict && len(asked) > 0 {
		py.Raise("AttributeError", "'dict' object has no attribute 'count'")
	}
	for _, id := range asked {
		if count(asked, id) > count(held, id) {
			return id, true
		}
	}
	return nil, false
}

func count(list []py.Value, value py.Value) (n int) {
	for _, item := range list {
		if py.Equal(item, value) {
			n++
		}
	}
	return n
}

// itemIn returns the order's first item with this id, which [lacks] has vouched for.
func itemIn(order *py.Dict, id py.Value) *py.Dict {
	items := order.List("items")
	return py.As[*py.Dict](items[slices.IndexFunc(items, func(item py.Value) bool { return py.Equal(py.Item(item, "item_id"), id) })])
}

func sorted(ids py.Value) []py.Value {
	list := slices.Clone(py.Iter(ids))
	slices.SortFunc(list, func(a, b py.Value) int { return strings.Compare(py.As[string](a), py.As[string](b)) })
	return list
}

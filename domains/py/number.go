package py

import (
	"math"
	"math/big"
	"slices"
	"strconv"
)

// IsNumber reports whether v is an int, a float or, as Python has it, a bool.
func IsNumber(v Value) bool {
	switch v.(type) {
	case bool, int, *big.Int, float64:
		return true
	}
	return false
}

func isFloat(v Value) bool {
	_, ok := v.(float64)
	return ok
}

// BigInt returns an int or a bool as a big integer, which must not be changed.
func BigInt(v Value) *big.Int {
	switch v := v.(type) {
	case int:
		return big.NewInt(int64(v))
	case bool:
		if v {
			return big.NewInt(1)
		}
		return new(big.Int)
	}
	return As[*big.Int](v)
}

// Int returns n as a Value: an int where it fits.
func Int(n *big.Int) Value {
	if n.BitLen() < strconv.IntSize || n.IsInt64() && n.Int64() == math.MinInt {
		return int(n.Int64())
	}
	return n
}

// Float returns a number as a float, and raises for anything else.
func Float(v Value) float64 {
	switch v := v.(type) {
	case float64:
		return v
	case int:
		return float64(v)
	}
	if !IsNumber(v) {
		Raise("TypeError", "must be real number, not %s", TypeName(v))
	}
	f, _ := BigInt(v).Float64()
	if math.IsInf(f, 0) {
		Raise("OverflowError", "int too large to convert to float")
	}
	return f
}

// Add returns a + b.
func Add(a, b Value) Value {
	switch a := a.(type) {
	case string:
		if b, ok := b.(string); ok {
			return a + b
		}
	case []Value:
		if b, ok := b.([]Value); ok {
			return slices.Concat(a, b)
		}
	}
	return arithmetic("+", a, b, (*big.Int).Add, func(x, y float64) float64 { return x + y })
}

// Sub returns a - b.
func Sub(a, b Value) Value {
	return arithmetic("-", a, b, (*big.Int).Sub, func(x, y float64) float64 { return x - y })
}

// Mul returns a * b for numbers. It does not repeat strings or lists.
func Mul(a, b Value) Value {
	return arithmetic("*", a, b, (*big.Int).Mul, func(x, y float64) float64 { return x * y })
}

// Neg returns -v.
func Neg(v Value) Value {
	if f, ok := v.(float64); ok {
		return -f
	}
	if !IsNumber(v) {
		Raise("TypeError", "bad operand type for unary -: '%s'", TypeName(v))
	}
	return Sub(0, v)
}

func arithmetic(symbol string, a, b Value, exact func(z, x, y *big.Int) *big.Int, inexact func(x, y float64) float64) Value {
	if !IsNumber(a) || !IsNumber(b) {
		Raise("TypeError", "unsupported operand type(s) for %s: '%s' and '%s'", symbol, TypeName(a), TypeName(b))
	}
	if isFloat(a) || isFloat(b) {
		return inexact(Float(a), Float(b))
	}
	return Int(exact(new(big.Int), BigInt(a), BigInt(b)))
}

// Sum returns sum(values), which since Python 3.12 makes up for the rounding
// of floats by Neumaier's method.
func Sum(values []Value) Value {
	total := Value(0)
	lost := 0.0
	for _, value := range values {
		next := Add(total, value)
		if isFloat(total) && isFloat(value) {
			large, small := Float(total), Float(value)
			if math.Abs(large) < math.Abs(small) {
				large, small = small, large
			}
			lost += (large - Float(next)) + small
		}
		total = next
	}
	if lost != 0 && !math.IsInf(lost, 0) && !math.IsNaN(lost) {
		return Float(total) + lost
	}
	return total
}

// Round returns round(v, digits) for digits of 0 or more. An int stays an int.
func Round(v Value, digits int) Value {
	f, ok := v.(float64)
	if !ok {
		return Add(0, v)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'f', digits, 64), 64)
	return rounded
}

// compareNumbers is exact. NaN has no order.
func compareNumbers(a, b Value) (order int, ordered bool) {
	var exact [2]big.Float
	for i, v := range [...]Value{a, b} {
		if f, ok := v.(float64); !ok {
			exact[i].SetInt(BigInt(v))
		} else if math.IsNaN(f) {
			return 0, false
		} else {
			exact[i].SetFloat64(f)
		}
	}
	return exact[0].Cmp(&exact[1]), true
}

//go:build !race

package testenv

// Race reports whether the race detector is on, under which long sweeps are thinned.
const Race = false

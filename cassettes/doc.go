// Package cassettes reads and writes the file that holds a run's traffic.
// Start at [Exchange].
package cassettes

// Package cassettes reads and writes the file that holds a run's traffic.
//
// Start at [Exchange], then [Create] to write and [Open] to read. [Merge] joins
// and compacts cassettes, [Verify] and [Salvage] deal with damage, and package
// sign with signatures. docs/cassette-format.md specifies the file.
// Every version of the format stays readable.
package cassettes

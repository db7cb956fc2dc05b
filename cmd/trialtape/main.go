// Command trialtape records an evaluation's model calls, and replays, regrades
// and audits the run from that recording. Start at root.go; every command has
// a file of its own, which holds only its flags and its printing.
package main

import "os"

func main() { os.Exit(execute(os.Args[1:], os.Stdout, os.Stderr)) }

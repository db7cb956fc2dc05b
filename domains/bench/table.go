package bench

import (
	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/airline"
	"github.com/trialtape/trialtape/domains/banking"
	"github.com/trialtape/trialtape/domains/mock"
	"github.com/trialtape/trialtape/domains/retail"
	"github.com/trialtape/trialtape/domains/telecom"
)

// loader reads the domain in a folder. It must be cheap, since detection loads
// every domain: data and tasks wait until they are needed.
type loader func(dir string, mode domains.Mode) (domains.Domain, error)

type builtIn struct {
	family   domains.Family
	name     string // of its folder
	load     loader
	solo     bool     // whether it can run without a user
	variants []string // besides ""
}

// builtIns lists the domains written in Go, one a line.
var builtIns = []builtIn{
	{family: domains.Tau1, name: "airline", load: airline.LoadTau1},
	{family: domains.Tau2, name: "airline", load: airline.LoadTau2},
	{family: domains.Tau2, name: "telecom", load: telecom.Load, solo: true, variants: []string{telecom.Workflow}},
	{family: domains.Tau1, name: "retail", load: retail.LoadTau1},
	{family: domains.Tau2, name: "retail", load: retail.LoadTau2},
	{family: domains.Tau2, name: "banking_knowledge", load: banking.Load},
	{family: domains.Tau2, name: "mock", load: mock.Load, solo: true},
}

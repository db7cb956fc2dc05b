package airline_test

import (
	"testing"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/airline"
	"github.com/trialtape/trialtape/domains/internal/vectors"
)

func TestTau1AgreesWithReference(t *testing.T) {
	vectors.RunFolder(t, domains.Tau1, "airline", airline.LoadTau1)
}

func TestTau2AgreesWithReference(t *testing.T) {
	vectors.RunFolder(t, domains.Tau2, "airline", airline.LoadTau2)
}

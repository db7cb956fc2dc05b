package retail_test

import (
	"testing"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/internal/vectors"
	"github.com/trialtape/trialtape/domains/retail"
)

func TestTau1AgreesWithReference(t *testing.T) {
	vectors.RunFolder(t, domains.Tau1, "retail", retail.LoadTau1)
}

func TestTau2AgreesWithReference(t *testing.T) {
	vectors.RunFolder(t, domains.Tau2, "retail", retail.LoadTau2)
}

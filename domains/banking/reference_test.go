package banking_test

import (
	"testing"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/banking"
	"github.com/trialtape/trialtape/domains/internal/vectors"
)

func TestAgreesWithReference(t *testing.T) {
	vectors.RunFolder(t, domains.Tau2, "banking_knowledge", banking.Load)
}

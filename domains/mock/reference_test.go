package mock_test

import (
	"testing"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/internal/vectors"
	"github.com/trialtape/trialtape/domains/mock"
)

func TestAgreesWithReference(t *testing.T) {
	vectors.RunFolder(t, domains.Tau2, "mock", mock.Load)
}

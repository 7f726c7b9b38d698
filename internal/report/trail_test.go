package report

import (
	"strings"
	"testing"

	"github.com/whosays-dev/whosays/view"
)

func TestAccountPlacesAClaimInItsGroup(t *testing.T) {
	claim := func(value string, p float64) view.Claim {
		return view.Claim{YesNo: true, Value: value, Probability: p, Status: "contested", Sources: 2, Origins: 2, Supports: 2}
	}
	for want, pair := range map[string][2]view.Claim{
		"No rival claim is likelier, but together they outweigh it": {claim("false", 0.6), claim("false", 0.7)},
		"A rival claim is likelier":                                 {claim("false", 0.7), claim("false", 0.6)},
		"likelier than all its rival claims together":               {claim("true", 0.6), claim("false", 0.7)},
	} {
		got := NewTrail(&view.ClaimDetail{Claim: pair[0], Siblings: pair[1:]}, TrailLimits{}).Account()
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

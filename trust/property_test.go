package trust_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/trust"
)

// An input is observations whose assertions can still be put in any order.
type input struct {
	trust.Observations
	rows []corpus.Assertion
}

func (in input) observations() trust.Observations {
	in.Assertions = &corpus.Assertions{}
	for _, a := range in.rows {
		in.Assertions.Add(a)
	}
	return in.Observations
}

// drawInput draws a small, messy mix of every kind of input. Claims named v have
// values, and those named y are yes/no claims.
func drawInput(t *rapid.T) (in input) {
	pick := func(prefix string, n int) string { return fmt.Sprint(prefix, rapid.IntRange(0, n-1).Draw(t, prefix)) }
	some := func(most int) int {
		return rapid.IntRange(0, most).Draw(t, "count") * rapid.IntRange(0, 1).Draw(t, "any")
	}
	unit := func() float64 { return float64(rapid.IntRange(0, 4).Draw(t, "quarters")) / 4 }
	values := rapid.SampledFrom([][]string{
		{"a", "A", "b"}, {"true", "no", "0"}, {"1", "2", "2.5", "40", "1e300", "-7", "x", "9", "10", "11", "12", "13", "14", "15"},
	}).Draw(t, "values")
	soft := rapid.Bool().Draw(t, "soft")
	assert := func(a corpus.Assertion) {
		if a.Source = pick("s", 6); soft {
			a.Confidence = unit()
		}
		in.rows = append(in.rows, a)
	}
	for range some(60) {
		assert(corpus.Assertion{Claim: pick("v", 8), Value: rapid.SampledFrom(values).Draw(t, "value")})
	}
	for range some(40) {
		assert(corpus.Assertion{Claim: pick("y", 6), Stance: corpus.Stance(rapid.IntRange(0, 2).Draw(t, "stance"))})
	}
	for range some(20) {
		e := corpus.Evidence{Claim: pick("y", 6), Source: pick("s", 8), Document: pick("d", 2), Origin: pick("o", 3)[:2*rapid.IntRange(0, 1).Draw(t, "copied")]}
		e.Supports, e.Refutes, e.Similarity.TFIDF = unit(), unit(), unit()
		e.Neutral = max(0, 1-e.Supports-e.Refutes)
		in.Evidence = append(in.Evidence, e)
	}
	for i := range some(4) {
		in.Claims = append(in.Claims, corpus.Claim{ID: fmt.Sprint("y", i), Group: "g"})
	}
	if some(1) > 0 {
		in.Gold = []corpus.Answer{{Claim: "v0", Value: values[1]}, {Claim: "y0", Value: fmt.Sprint(rapid.Bool().Draw(t, "gold"))}}
	}
	for i := range some(3) {
		in.Priors = append(in.Priors, corpus.Prior{Source: fmt.Sprint("s", i), Trust: unit(), Strength: rapid.SampledFrom([]float64{0, 0.01, 1e6}).Draw(t, "strength")})
	}
	return in
}

// fitAny fits the input by a drawn method, or returns nil if that has nothing to go by.
func fitAny(t *rapid.T, in input) *trust.Result {
	method := rapid.SampledFrom(append([]trust.Method{trust.Auto, trust.Auto}, trust.Methods()...)).Draw(t, "method")
	res, err := trust.Fit(t.Context(), in.observations(), trust.Options{Method: method})
	if err != nil && !errors.Is(err, trust.ErrNoInput) {
		t.Fatal(err)
	}
	return res
}

func TestRowOrderChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := drawInput(t)
		want := fitAny(t, in)
		if want == nil {
			return
		}
		in.rows, in.Evidence = rapid.Permutation(in.rows).Draw(t, "rows"), rapid.Permutation(in.Evidence).Draw(t, "evidence")
		in.Claims, in.Priors = rapid.Permutation(in.Claims).Draw(t, "claims"), rapid.Permutation(in.Priors).Draw(t, "priors")
		got := fit(t, in.observations(), want.Options.Method)
		parts := func(r *trust.Result) []any { return []any{r.Claims, r.Sources, r.Copies, r.Review, r.Counts, r.Model} }
		if !reflect.DeepEqual(parts(got), parts(want)) {
			t.Fatalf("got %+v\nwant %+v", parts(got), parts(want))
		}
	})
}

// checkResult checks what every result promises.
func checkResult(t *rapid.T, in input, res *trust.Result) {
	sums := map[string]float64{}
	for i, a := range in.rows {
		sums[a.Claim] += float64(res.AssertionWeights[i])
	}
	for i, e := range in.Evidence {
		sums[e.Claim] += res.EvidenceWeights[i]
	}
	m := res.Options.Method
	counts := m == trust.Majority || m == trust.MajorityEvidence || m == trust.SimCom
	for i, v := range res.Claims {
		p, sum := map[string]float64{}, sums[v.Claim]+v.Prior
		var all float64
		for value, q := range res.Distribution(i) {
			p[value], all = q, all+q
		}
		if !(v.Probability >= 0 && all < 1+1e-9) || p[v.Value] != v.Probability || math.IsNaN(0*sum) || v.Origins > v.Sources {
			t.Fatalf("%+v has the distribution %v, and weights of %v", v, p, sum)
		}
		if v.YesNo && v.Value != "" && v.Probability < 0.5-1e-6 {
			t.Fatalf("%+v is not the leading value", v)
		}
		a, b := p[v.Value], p[v.Rival]
		if v.YesNo {
			a, b = p[corpus.True], p[corpus.False]
		} else if v.Rival == "" {
			b = 1 - a
		}
		ruledOut := len(in.Gold) > 0 && len(in.Claims) > 1 && v.YesNo
		if !counts && !ruledOut && v.Status != trust.Pinned && min(a, b) > 1e-9 && math.Abs(sum-math.Log(a/b)) > 1e-4 {
			t.Fatalf("%+v: the prior and weights add up to %v, and the log odds are %v", v, sum, math.Log(a/b))
		}
	}
	for _, s := range res.Sources {
		if !(0 <= s.Low && s.Low <= s.Trust && s.Trust <= s.High && s.High <= 1 && 0 < s.Trust && s.Trust < 1) {
			t.Fatalf("%+v", s)
		}
	}
}

func TestWeightsAddUpAndAllIsFinite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := drawInput(t)
		if res := fitAny(t, in); res != nil {
			checkResult(t, in, res)
		}
	})
}

func TestObjectiveNeverFalls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := drawInput(t)
		for _, method := range []trust.Method{trust.JELTA, trust.LCA, trust.DawidSkene} {
			res, err := trust.Fit(t.Context(), in.observations(), trust.Options{Method: method})
			if err != nil {
				continue
			}
			for i, objective := 1, res.Convergence.Objective; i < len(objective); i++ {
				if !(objective[i] >= objective[i-1]-1e-9*(1+math.Abs(objective[i]))) {
					t.Fatalf("%s: %v", method, objective)
				}
			}
		}
	})
}

func TestAnySavedFitJudgesAnyInput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		old, in := drawInput(t), drawInput(t)
		fitted, err := trust.Fit(t.Context(), old.observations(), trust.Options{})
		if err != nil {
			return
		}
		data, err := json.Marshal(fitted.Model)
		var loaded trust.Model
		if err := errors.Join(err, json.Unmarshal(data, &loaded)); err != nil {
			t.Fatalf("%v: %s", err, data)
		}
		want, err := fitted.Model.Judge(t.Context(), in.observations())
		if errors.Is(err, trust.ErrNoInput) {
			return
		}
		got, again := loaded.Judge(t.Context(), in.observations())
		if err != nil || again != nil || !reflect.DeepEqual(got.Claims, want.Claims) {
			t.Fatalf("the fit gives %+v, %v\nand read back %+v, %v", want, err, got, again)
		}
		checkResult(t, in, got)
	})
}

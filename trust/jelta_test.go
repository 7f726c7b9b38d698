package trust

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/whosays-dev/whosays/corpus"
	"github.com/whosays-dev/whosays/internal/stats"
)

// paperWorld makes observations as the JELTA paper's experiments do. A fifth of
// the evidence is misread, and has a low TF-IDF cosine. Every other claim is true.
func paperWorld(sources, claims, rows int) (Observations, []float64) {
	random := rand.New(rand.NewPCG(3, 3))
	obs := Observations{Assertions: &corpus.Assertions{}}
	honesty := make([]float64, sources)
	for s := range honesty {
		honesty[s] = 0.4 + 0.6*random.Float64()
		for i := range rows {
			c := random.IntN(claims)
			source, claim, says := fmt.Sprintf("s%03d", s), fmt.Sprintf("c%03d", c), (c%2 == 1) == (random.Float64() < honesty[s])
			if i%3 == 0 {
				obs.Assertions.Add(corpus.Assertion{Source: source, Claim: claim, Value: fmt.Sprint(says), Confidence: 0.9 + 0.1*random.Float64()})
				continue
			}
			e := corpus.Evidence{Source: source, Claim: claim, Document: fmt.Sprint(i), Supports: 0.9, Refutes: 0.1 * random.Float64()}
			e.Similarity = corpus.Similarity{TFIDF: 0.8, Dense: random.Float64(), Entities: random.Float64(), Names: random.Float64()}
			if random.Float64() < 0.2 {
				says, e.Similarity.TFIDF = !says, 0.2
			}
			if !says {
				e.Supports, e.Refutes = e.Refutes, e.Supports
			}
			obs.Evidence = append(obs.Evidence, e)
		}
	}
	return obs, honesty
}

// The M-step's gradient must match differences both of the M-step's objective and,
// at the posterior's own parameters, of the likelihood that the E-step computes.
func TestJELTAGradient(t *testing.T) {
	obs, _ := paperWorld(5, 8, 12)
	obs.Claims = []corpus.Claim{{ID: "c000", Group: "g"}, {ID: "c001", Group: "g"}, {ID: "c002", Group: "g"}}
	obs.Priors, obs.Gold = []corpus.Prior{{Source: "s001", Trust: 0.3}}, []corpus.Answer{{Claim: "c005", Value: "true"}}
	table, err := newTable(t.Context(), obs, JELTA, nil)
	if err != nil {
		t.Fatal(err)
	}
	m := newJELTA(table, JELTAOptions{EtaDirect: new(1.5), EtaIndirect: new(0.7), Lambda: new(2.0), N: 3})
	random := rand.New(rand.NewPCG(4, 4))
	for i := range m.theta {
		m.theta[i] = random.NormFloat64()
	}
	score, p := make([]float64, table.slotCount()), make([]float64, table.slotCount())
	grad, spare := make([]float64, len(m.theta)), make([]float64, len(m.theta))
	likelihood := func() float64 { return table.expect(t.Context(), m.odds, score, p) + m.penalty(m.theta, spare) }
	likelihood()
	m.observe(p)
	m.expected(m.theta, grad)
	for name, f := range map[string]func() float64{"M-step": func() float64 { return m.expected(m.theta, spare) }, "likelihood": likelihood} {
		for i, x := range m.theta {
			const h = 1e-5
			m.theta[i] = x + h
			up := f()
			m.theta[i] = x - h
			down := f()
			m.theta[i] = x
			if want := (up - down) / (2 * h); !(math.Abs(grad[i]-want) < 1e-6) {
				t.Errorf("%s, parameter %d: the gradient is %v, and the difference %v", name, i, grad[i], want)
			}
		}
	}
}

func TestJELTALearnsTrustAndReliability(t *testing.T) {
	obs, honesty := paperWorld(60, 200, 45)
	score := func(opt Options) (accuracy, pearson float64) {
		res, err := Fit(t.Context(), obs, opt)
		if err != nil {
			t.Fatal(err)
		}
		for c, v := range res.Claims {
			if v.Value == fmt.Sprint(c%2 == 1) && v.Status != Tie {
				accuracy += 1 / float64(len(res.Claims))
			}
		}
		var estimates []float64
		for _, s := range res.Sources {
			estimates = append(estimates, s.Trust)
		}
		return accuracy, stats.Pearson(estimates, honesty)
	}
	accuracy, pearson := score(Options{Method: JELTA})
	if accuracy < 0.88 || pearson < 0.75 {
		t.Errorf("accuracy %.3f, Pearson %.3f", accuracy, pearson)
	}
	for _, opt := range []Options{
		{Method: Majority}, {Method: MajorityEvidence}, {Method: LCA}, {Method: SimCom},
		{Method: JELTA, JELTA: JELTAOptions{Without: []Feature{FeatureTFIDF}}},
		{Method: JELTA, JELTA: JELTAOptions{EtaIndirect: new(0.0)}},
	} {
		if other, _ := score(opt); other > accuracy-0.02 {
			t.Errorf("%+v has accuracy %.3f, against JELTA's %.3f", opt, other, accuracy)
		}
	}
	if res, _ := Fit(t.Context(), obs, Options{Method: JELTA, MaxIterations: 2}); res.Convergence.Converged || res.Convergence.Iterations != 2 {
		t.Errorf("running out of iterations is not reported: %+v", res.Convergence)
	}
}

func TestBaselinesOnAWorkedExample(t *testing.T) {
	obs := Observations{Assertions: &corpus.Assertions{}}
	for _, s := range []string{"a", "b"} {
		obs.Assertions.Add(corpus.Assertion{Source: s, Claim: "c", Stance: corpus.Supports})
	}
	for s, e := range map[string]corpus.Entailment{
		"a": {Supports: 0.05, Refutes: 0.9, Neutral: 0.05}, "b": {Supports: 0.1, Refutes: 0.8, Neutral: 0.1}, "d": {Supports: 0.7, Refutes: 0.1, Neutral: 0.2},
	} {
		obs.Evidence = append(obs.Evidence, corpus.Evidence{Source: s, Claim: "c", Entailment: e})
	}
	// Source a's trust is its right rows and 1.4, over its rows and 2.
	for method, want := range map[Method]struct {
		value    string
		p, trust float64
	}{Majority: {"true", 1, 2.4 / 3}, MajorityEvidence: {"false", 2.0 / 3, 2.4 / 3}, SimCom: {"false", 2.0 / 3, 2.4 / 4}} {
		res, err := Fit(t.Context(), obs, Options{Method: method})
		if err != nil {
			t.Fatal(err)
		}
		if v := res.Claims[0]; v.Value != want.value || math.Abs(v.Probability-want.p)+math.Abs(res.Sources[0].Trust-want.trust) > 1e-9 {
			t.Errorf("%s: %+v, %+v", method, v, res.Sources[0])
		}
	}
	obs.Assertions = nil
	if res, err := Fit(t.Context(), obs, Options{Method: JELTA}); err != nil || res.Claims[0].Value != corpus.False {
		t.Errorf("JELTA does not follow two firm denials: %+v, %v", res, err)
	}
}

func TestAGroupsFavouriteIsNotTrueBelowOneHalf(t *testing.T) {
	obs := Observations{}
	for i := range 8 {
		obs.Claims = append(obs.Claims, corpus.Claim{ID: fmt.Sprint("c", i), Group: "g"})
	}
	obs.Evidence = []corpus.Evidence{{Claim: "c0", Source: "s", Supports: 0.6, Refutes: 0.2, Neutral: 0.2}}
	res, err := Fit(t.Context(), obs, Options{})
	if err != nil {
		t.Fatal(err)
	}
	favourite, other := res.Claims[0], res.Claims[1]
	if favourite.Value != corpus.False || favourite.Status != Contested || favourite.Probability < 0.5 || favourite.Probability >= other.Probability {
		t.Errorf("the favourite is %+v, and another %+v", favourite, other)
	}
}

func TestExactlyOneOfAGroupIsTrue(t *testing.T) {
	obs := Observations{Assertions: &corpus.Assertions{}}
	for _, id := range []string{"w", "x", "y", "z"} {
		obs.Claims = append(obs.Claims, corpus.Claim{ID: id, Group: "g"})
	}
	for s, claim := range []string{"x", "y", "y", "y"} {
		obs.Assertions.Add(corpus.Assertion{Source: fmt.Sprint(s), Claim: claim, Stance: corpus.Supports})
	}
	for _, method := range []Method{Auto, JELTA, LCA, Majority, DawidSkene} {
		res, err := Fit(t.Context(), obs, Options{Method: method})
		if err != nil {
			t.Fatal(err)
		}
		var sum float64
		for i, v := range res.Claims {
			if v.Value != fmt.Sprint(v.Claim == "y") {
				t.Errorf("%s: %+v", method, v)
			}
			for value, p := range res.Distribution(i) {
				if value == corpus.True {
					sum += p
				}
			}
		}
		if math.Abs(sum-1) > 1e-9 {
			t.Errorf("%s: the probabilities add up to %v", method, sum)
		}
	}
}

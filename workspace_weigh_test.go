package whosays_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/trust"
)

const tunnel = "The harbour tunnel has flooded."

func (d desk) weigh(passages ...whosays.Passage) *whosays.Weighing {
	d.t.Helper()
	w, err := d.Weigh(d.t.Context(), tunnel, passages)
	if err != nil {
		d.t.Fatal(err)
	}
	return w
}

func TestWeighFollowsTheStoredTrust(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	d.correct(whosays.Correction{Kind: "prior", Source: courier, Trust: 0.95, Strength: 50})
	d.correct(whosays.Correction{Kind: "prior", Source: buzz, Trust: 0.55, Strength: 50})
	d.correct(whosays.Correction{Kind: "merge", Source: "coastwire.example", Into: courier})
	before, entries := everything(d.view()), len(d.log())

	const denial = "The harbour tunnel has not flooded."
	w := deskAt(t, d.path).weigh(
		whosays.Passage{ID: "a", Source: "https://" + strings.ToUpper(buzz) + "/tunnel", Text: tunnel},
		whosays.Passage{ID: "b", URL: "https://www.coastwire.example/tunnel", Text: "It rained all night. " + denial},
		whosays.Passage{ID: "c", Source: "stranger", Text: "Our bakery now opens on Sundays."},
		whosays.Passage{ID: "d", Source: "vecino", Text: "El túnel del puerto no se ha inundado, según dijo la policía de la ciudad esta mañana."},
	)
	a, b, c, foreign := w.Passages[0], w.Passages[1], w.Passages[2], w.Passages[3]
	if w.Value != "false" || w.Sources != 2 {
		t.Errorf("the verdict is %+v", w)
	}
	if a.ID != "a" || a.Stance != "supports" || !a.Known || math.Abs(a.Trust-d.source(buzz).Trust) > 1e-9 {
		t.Errorf("the first passage gave %+v", a)
	}
	if b.Source != courier || b.Stance != "refutes" || b.Weight >= 0 || !strings.Contains(b.Quote, denial) {
		t.Errorf("the denial gave %+v", b)
	}
	if c.Known || c.Stance != "neutral" || c.Weight != 0 || c.High-c.Low < 0.3 || c.Trust != foreign.Trust {
		t.Errorf("the stranger gave %+v", c)
	}
	if foreign.NotChecked != "Spanish" || foreign.Weight != 0 {
		t.Errorf("the Spanish passage gave %+v", foreign)
	}
	if odds := w.Prior + a.Weight + b.Weight; math.Abs(1/(1+math.Exp(odds))-w.Probability) > 1e-6 {
		t.Errorf("the weights add up to %v, and the probability is %v", odds, w.Probability)
	}
	sameViews(t, "after weighing", everything(d.view()), before)
	if len(d.log()) != entries {
		t.Error("weighing was logged")
	}
}

func TestWeighCountsCopiesOnce(t *testing.T) {
	t.Parallel()
	story := tunnel + " Water came in through a cracked drain soon after midnight, and crews worked until dawn to pump it out. " +
		"The council has told drivers to use the coast road until engineers have looked at the walls and the lighting."
	w := demoDesk(t).weigh(whosays.Passage{Source: "one", Text: story}, whosays.Passage{Source: "two", Text: story})
	if w.Sources != 2 || w.Origins != 1 {
		t.Errorf("two copies count as %d sources and %d origins", w.Sources, w.Origins)
	}
}

func TestWeighWithoutASide(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	for _, passages := range [][]whosays.Passage{nil, {{Source: courier}}, {{Source: courier, Text: "Our bakery now opens on Sundays."}}} {
		if w := d.weigh(passages...); w.Status != "no_evidence" || w.Value != "" || len(w.Passages) != len(passages) {
			t.Errorf("%+v gave %+v", passages, w)
		}
	}
}

func TestWeighRefuses(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	one := []whosays.Passage{{Source: "s", Text: tunnel}}
	for name, c := range map[string]struct {
		claim    string
		passages []whosays.Passage
		want     error
	}{
		"no claim":        {" ", one, whosays.ErrInvalid},
		"a foreign claim": {"El túnel del puerto se ha inundado durante la noche por la lluvia.", one, whosays.ErrInvalid},
		"no source":       {tunnel, []whosays.Passage{{Text: tunnel}}, whosays.ErrInvalid},
		"a long claim":    {strings.Repeat("word ", 1000), one, whosays.ErrInvalid},
		"many passages":   {tunnel, slices.Repeat(one, 200+1), whosays.ErrTooLarge},
		"much text":       {tunnel, []whosays.Passage{{Source: "s", Text: strings.Repeat("x", 1<<20+1)}}, whosays.ErrTooLarge},
	} {
		if _, err := d.Weigh(t.Context(), c.claim, c.passages); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
	if _, err := d.Add(t.Context(), nil, whosays.AddOptions{Fit: trust.Options{Method: trust.JELTA}}); err != nil {
		t.Fatal(err)
	}
	for _, unfit := range []desk{d, deskAt(t, d.path), newDesk(t)} {
		if _, err := unfit.Weigh(t.Context(), tunnel, one); !errors.Is(err, whosays.ErrConflict) {
			t.Errorf("without a saved fit: %v", err)
		}
	}
}

func TestCheckFollowsTheVerdicts(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	page := &whosays.Page{Text: "Seals have returned to breed on Gull Island."}
	if _, err := d.Check(t.Context(), page); !errors.Is(err, whosays.ErrConflict) {
		t.Errorf("checking against nothing: %v", err)
	}
	d.add(demoParts(t)...)
	for value, want := range map[string]whosays.Mark{"true": whosays.Credible, "false": whosays.NotCredible} {
		deskAt(t, d.path).correct(whosays.Correction{Kind: "pin", Claim: "seals", Value: value})
		if checked, err := d.Check(t.Context(), page); err != nil || checked.Sentences[0].Mark != want {
			t.Errorf("with the claim pinned %s: %+v, %v", value, checked, err)
		}
	}
	if _, err := d.Check(t.Context(), &whosays.Page{Text: strings.Repeat("x", 1<<20+1)}); !errors.Is(err, whosays.ErrTooLarge) {
		t.Errorf("checking a huge page: %v", err)
	}
}

func TestModelWorkPastTheQueueIsRefused(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	// Each call that reaches the model stops there, in its first report of progress.
	release := make(chan struct{})
	ctx := whosays.WithProgress(t.Context(), func(whosays.Progress) { <-release })
	const extra = 3
	results := make(chan error)
	for range 32 + extra {
		go func() {
			_, err := d.Weigh(ctx, tunnel, []whosays.Passage{{Source: "s", Text: tunnel}})
			results <- err
		}()
	}
	for i := range 32 + extra {
		if i == extra {
			close(release)
		}
		if err := <-results; i < extra && !errors.Is(err, whosays.ErrBusy) || i >= extra && err != nil {
			t.Errorf("answer %d is %v", i, err)
		}
	}
}

package evidence

import (
	"context"
	"slices"

	"github.com/whosays-dev/whosays/internal/stance"
)

// reread replaces the skimmer's readings with the reader's, in two rounds. The
// first takes each document's plainest sentence and any likely denial. The second
// takes the rest, except in documents that the first has settled.
func (p *Plan) reread(ctx context.Context, caution float64) error {
	p.Passages = 0
	if err := p.round(ctx, func(i int, e excerpt) bool { return i == 0 || e.veto() >= suspicion }); err != nil {
		return err
	}
	for i, c := range p.candidates {
		brief := c
		brief.excerpts = slices.DeleteFunc(slices.Clone(c.excerpts), func(e excerpt) bool { return !e.reread })
		if settles(brief, c, caution) {
			p.candidates[i] = brief
		}
	}
	return p.round(ctx, func(_ int, e excerpt) bool { return !e.reread })
}

// settles reports whether the excerpts in brief give a clear stance, which the
// skimmer's view of the others in whole leaves as clear. A document that
// seems to say both is never settled, as both sentences are to be quoted.
func settles(brief, whole candidate, caution float64) bool {
	lead := func(f finding) float64 {
		p := []float64{f.Supports, f.Refutes, f.Neutral}
		slices.Sort(p)
		return p[2] - p[1]
	}
	const enough = 0.4
	a, found := conclude(brief, caution)
	b, _ := conclude(whole, caution)
	return found && a.Stance() == b.Stance() && a.contrary == b.contrary && min(lead(a), lead(b)) >= enough
}

// round gives the reader the excerpts that are wanted.
func (p *Plan) round(ctx context.Context, wanted func(place int, e excerpt) bool) error {
	var (
		excerpts []*excerpt
		passages []stance.Passage
	)
	for _, c := range p.candidates {
		for i, e := range c.excerpts {
			if wanted(i, e) {
				excerpts, passages = append(excerpts, &c.excerpts[i]), append(passages, e.Passage)
			}
		}
	}
	readings, err := p.finder.Reader.Read(ctx, passages)
	for i, r := range readings {
		excerpts[i].reading, excerpts[i].reread = r, true
	}
	p.Passages += len(passages)
	return err
}
